//! Offsets from pointers, and the checks that keep an address among those that exist.

use std::cmp::Ordering;

use topdeck_machine::assembly::{Bounds, Trap};

use super::Lowering;
use super::form::Form;
use crate::analysis::Interval;
use crate::int::*;
use crate::ir::{Function, Op, SecondaryMap, Value, View, WrapFlags, farthest_pointer};

/// A pointer cannot move forward often enough by offsets of fewer bits than this to wrap.
const SMALL_OFFSET_BITS: u32 = 24;
/// A negative index of more bits than this may wrap when it is scaled, and come back into its array.
const WRAPPING_INDEX_BITS: u32 = 24;

/// How sure it is that a value is loaded from or stored to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Accessed {
    Perhaps,
    /// It has no other use, or is accessed in the very block that computes it.
    WhereverUsed,
    /// Before any branch or call could decide otherwise.
    AtOnce,
}

pub fn accessed(function: &Function) -> SecondaryMap<Value, Accessed> {
    let (def_blocks, mut other_uses) = (function.def_blocks(), function.use_counts());
    let mut accessed = SecondaryMap::with_default(Accessed::Perhaps);
    // A run is the part of a block between two calls.
    let (mut run, mut run_of) = (0, SecondaryMap::new());
    for block in function.block_ids() {
        run += 1;
        for inst in &function[block].insts {
            inst.results.iter().for_each(|&result| run_of[result] = run);
            run += usize::from(matches!(inst.op, Op::Call(_)));
            if let Op::LoadCell(_) | Op::StoreCell(_) = inst.op {
                let address = inst.args[0];
                other_uses[address] -= 1;
                if run_of[address] == run {
                    accessed[address] = Accessed::AtOnce;
                } else if other_uses[address] == 0 || def_blocks[address] == block {
                    accessed[address] = accessed[address].max(Accessed::WhereverUsed);
                }
            }
        }
    }
    accessed
}

impl Lowering<'_> {
    /// Folding may have left an address that is above all memory.
    pub fn check_fixed_address(&mut self, op: &Op, args: &[Value]) {
        let most = self.whole.highest_address;
        let is_access = matches!(op, Op::LoadCell(_) | Op::StoreCell(_));
        if is_access && self.source.constant(args[0]).is_some_and(|address| *address > most.into()) {
            let address = self.form(args[0]);
            self.check(&address, Bounds { least: 0, most, trap: Trap::StrayPointer });
        }
    }

    /// An address. With a wrap flag the sum is the address itself, and so needs no reducing. Programs overflow even so,
    /// so a simulator checks it. An address that is sure to be accessed needs that only if its index is large enough to
    /// wrap when scaled: any other lies in memory, or faults.
    pub fn offset(&mut self, args: &[Value], result: Value, scale: i64, flags: WrapFlags) -> Form {
        let (base, index) = (args[0], args[1]);
        let (width, range) = (self.source.width(base), self.range(index));
        let depths = [base, index].map(|value| self.depth(value));
        let is_small =
            range.unsigned.high.bit_length() + scale.unsigned_abs().max(1).ilog2() < SMALL_OFFSET_BITS && scale >= 0;
        let is_guarded = !flags.is_empty() && self.accessed[result] == Accessed::Perhaps && !is_small;
        let exact_index = match (flags.contains(WrapFlags::NUW) && scale >= 0, flags.contains(WrapFlags::NSW)) {
            (true, true) => range.signed.meet(&range.unsigned).map(|forward| self.fit(index, &forward)),
            (true, false) => Some(self.exact(index, View::Unsigned)),
            (false, true) => self.try_exact(index, View::Signed),
            (false, false) => None,
        };
        let (base, index, is_exact) = match exact_index {
            Some(index) => (self.exact(base, View::Unsigned), index, true),
            None => (self.form(base), self.form(index), false),
        };
        let distance = self.scale(index, &scale.unsigned_abs().into(), width, &Int::ZERO);
        let address = match depths[0].cmp(&depths[1]) {
            _ if scale < 0 => self.difference(base, distance, width, &Int::ZERO),
            Ordering::Less if is_exact => self.sum_with_invariant(base, distance, width),
            Ordering::Greater if is_exact => self.sum_with_invariant(distance, base, width),
            _ => self.sum(base, distance, width),
        };
        let addresses = Interval::full(width, View::Unsigned);
        let is_checkable = is_exact && address.offset.bit_length() < u64::BITS;
        let address = if is_guarded && !is_checkable { self.reduce(address, &addresses, width) } else { address };
        if is_guarded {
            self.check(&address, Bounds { least: 0, most: farthest_pointer(width), trap: Trap::StrayPointer });
        }
        let may_wrap = self.ranges.defined(self.source, args[1]).signed.low.bit_length() > WRAPPING_INDEX_BITS;
        if is_checkable && may_wrap && self.accessed[result] == Accessed::AtOnce {
            self.check(&address, Bounds { least: 0, most: self.whole.highest_address, trap: Trap::StrayPointer });
        }
        if is_exact { address.within(&addresses) } else { address }
    }

    /// Gives both offsets to the term that a loop does not change, so that they are added outside the loop.
    fn sum_with_invariant(&mut self, invariant: Form, variant: Form, width: u32) -> Form {
        let moved = invariant.plus(&variant.offset);
        if self.level.for_size() || invariant.bounds.single().is_some() || moved.bounds.low.is_negative() {
            return self.sum(invariant, variant, width);
        }
        let moved = self.rebased(moved, &Int::ZERO);
        self.sum(moved, variant.plus(&-&variant.offset), width)
    }
}
