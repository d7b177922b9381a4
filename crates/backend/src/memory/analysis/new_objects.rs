//! Finds the objects that come into being in frames and on the heap, and what is stored in each before it could be
//! read. The rest of such an object may hold what an earlier one left there.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::analysis::{CallGraph, Cfg};
use crate::int::*;
use crate::ir::*;
use crate::memory::idioms::constant_offset;

/// The bytes of a new object that are stored before any could be loaded.
#[derive(Default)]
pub struct Stored(Vec<Range<u64>>);

impl Stored {
    pub fn covers(&self, bytes: Range<u64>) -> bool {
        let reach =
            |reached: u64, range: &Range<u64>| if range.start <= reached { reached.max(range.end) } else { reached };
        self.0.iter().fold(bytes.start, reach) >= bytes.end
    }

    /// Whether a cell is written whole. A store to a part of a word keeps the rest of what its cell held.
    pub fn covers_at_once(&self, bytes: Range<u64>) -> bool {
        self.0.iter().any(|range| range.start <= bytes.start && bytes.end <= range.end)
    }
}

/// The objects that come into being in one function.
#[derive(Default)]
pub struct NewObjects {
    /// Those of the frame, each with the block at whose start it is cleared.
    pub variables: Vec<(Object, Block, Stored)>,
    /// Those of the heap, by the result of their call.
    pub blocks: FxHashMap<Value, Stored>,
}

impl NewObjects {
    pub fn of(program: &Program, calls: &CallGraph, id: FuncId) -> NewObjects {
        let (function, cfg) = (&program[id], Cfg::new(&program[id]));
        let (mut found, mut first_uses) = (NewObjects::default(), FxHashMap::<Object, Block>::default());
        for &block in &cfg.order {
            for (index, inst) in function[block].insts.iter().enumerate() {
                match inst.op {
                    Op::Address(object) if program.objects[object].owner.is_some() => {
                        let first = first_uses.entry(object).or_insert(block);
                        *first = cfg.common_dominator(*first, block);
                    }
                    Op::Call(callee) if program[callee].allocator == Some(Allocator::Allocate) => {
                        let stored = first_stores(function, block, index, |it| std::ptr::eq(it, inst));
                        found.blocks.insert(inst.results[0], stored);
                    }
                    _ => {}
                }
            }
        }
        // The variables of other functions have cells of their own.
        if calls.is_recursive(id) {
            let may_repeat = blocks_on_cycles(function, &cfg);
            for (object, first) in first_uses {
                let mut block = first;
                while may_repeat[cfg.rank(block) as usize] {
                    block = cfg.idom(block);
                }
                let start = function[first].insts.iter().position(|inst| inst.op == Op::Address(object));
                let stored = start.map(|start| first_stores(function, first, start, |it| it.op == Op::Address(object)));
                found.variables.push((object, block, stored.unwrap_or_default()));
            }
            found.variables.sort_by_key(|variable| variable.0);
        }
        found
    }
}

/// By rank, whether some edge leads back over a block. Every block on a cycle has one.
fn blocks_on_cycles(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let mut lowest_target = u32::MAX;
    let is_spanned = |&block: &Block| {
        lowest_target =
            function[block].terminator.targets.iter().map(|&target| cfg.rank(target)).fold(lowest_target, u32::min);
        lowest_target <= cfg.rank(block)
    };
    let mut spanned: Vec<bool> = cfg.order.iter().rev().map(is_spanned).collect();
    spanned.reverse();
    spanned
}

/// Follows straight code from an instruction, and past a test for null, until something might load from the object.
fn first_stores(function: &Function, block: Block, start: usize, gives_address: impl Fn(&Inst) -> bool) -> Stored {
    /// Objects are filled soon if at all, and this keeps the search linear.
    const REACH: usize = 256;
    let (mut stored, mut offsets) = (Vec::new(), FxHashMap::<Value, u64>::default());
    let (mut block, mut start, mut has_escaped) = (block, start, false);
    'straight: loop {
        let mut successor = None;
        for (count, inst) in function[block].insts[start..].iter().enumerate() {
            let offset = |index: usize| inst.args.get(index).and_then(|arg| offsets.get(arg)).copied();
            let length = || function.small_constant(inst.args[2]);
            match (&inst.op, offset(0)) {
                _ if count == REACH => break 'straight,
                _ if gives_address(inst) => _ = offsets.insert(inst.results[0], 0),
                (&Op::Offset { scale, .. }, Some(from)) => {
                    match constant_offset(function, inst.args[1], scale).and_then(|step| from.checked_add_signed(step))
                    {
                        Some(to) => _ = offsets.insert(inst.results[0], to),
                        None => has_escaped = true,
                    }
                }
                (Op::Store, Some(at)) => {
                    has_escaped |= offset(1).is_some();
                    stored.push(at..at + u64::from(function.width(inst.args[1]) / 8));
                }
                (Op::Fill | Op::Copy { .. }, Some(at)) if offset(1).is_none() && !has_escaped => {
                    stored.extend(length().map(|length| at..at.saturating_add(length)));
                }
                (&Op::Compare(test @ (Predicate::Equal | Predicate::NotEqual)), Some(0))
                    if function.constant(inst.args[1]).is_some_and(Int::is_zero) =>
                {
                    let terminator = &function[block].terminator;
                    if terminator.kind == TerminatorKind::Branch && terminator.args[0] == inst.results[0] {
                        successor = Some(terminator.targets[usize::from(test == Predicate::Equal)]);
                    }
                }
                (op, _) => {
                    has_escaped |= inst.args.iter().any(|arg| offsets.contains_key(arg));
                    if has_escaped && !op.is_pure() && *op != Op::Store {
                        break 'straight;
                    }
                }
            }
        }
        let Some(next) = successor else { break };
        (block, start) = (next, 0);
    }
    stored.sort_by_key(|range| range.start);
    Stored(stored)
}
