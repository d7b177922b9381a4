//! Infers wrap flags on offsets, so that lowering need not reduce their sums.

use crate::analysis::FunctionRanges;
use crate::ir::*;
use crate::{Error, Options};

pub fn infer_forward_offsets(program: &mut Program, _: &Options) -> Result<(), Error> {
    for function in program.functions.values_mut() {
        restore_flags(function, program.pointer_width);
        mark_forward(function);
    }
    Ok(())
}

/// For each value, how many of its uses are not as the address of a load or a store.
fn other_uses(function: &Function) -> SecondaryMap<Value, u32> {
    let mut other_uses = function.use_counts();
    function
        .insts()
        .filter(|inst| matches!(inst.op, Op::Load | Op::Store))
        .for_each(|inst| other_uses[inst.args[0]] -= 1);
    other_uses
}

/// LLVM drops the flags of offsets that it reorders, since a partial sum may then lie before address 0. That cannot be
/// if the index is not negative, or if the sum only leads back to an address that is accessed.
fn restore_flags(function: &mut Function, pointer_width: u32) {
    let is_bare = |inst: &Inst| matches!(inst.op, Op::Offset { scale: 1.., flags } if flags.is_empty());
    if !function.insts().any(is_bare) {
        return;
    }
    let (ranges, mut other_uses) = (FunctionRanges::alone(function, pointer_width), other_uses(function));
    let mut is_compared = SecondaryMap::new();
    // Uses come before definitions.
    for &block in ranges.facts.cfg.order.iter().rev() {
        for position in (0..function[block].insts.len()).rev() {
            let inst = &function[block].insts[position];
            match inst.op {
                Op::Compare(_) | Op::Order(_) | Op::PtrToInt => {
                    inst.args.iter().for_each(|&arg| is_compared[arg] = true)
                }
                Op::Offset { scale, .. } => {
                    let (result, index) = (inst.results[0], ranges.at(function, inst.args[1], block));
                    let is_accessed = other_uses[result] == 0;
                    other_uses[inst.args[0]] -= u32::from(is_accessed && scale > 0 && index.signed.high <= 0.into());
                    is_compared[inst.args[0]] |= is_compared[result];
                    if is_bare(inst) && (is_accessed || !index.may_be_negative() && !is_compared[result]) {
                        function[block].insts[position].op = Op::Offset { scale, flags: WrapFlags::NSW };
                    }
                }
                _ => {}
            }
        }
    }
}

/// An index from the very start of an object cannot be negative if the place that it gives is read or written.
fn mark_forward(function: &mut Function) {
    let (other_uses, mut is_start) = (other_uses(function), SecondaryMap::new());
    function.insts().filter(|inst| matches!(inst.op, Op::Address(_))).for_each(|inst| is_start[inst.results[0]] = true);
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Op::Offset { scale: 1.., flags } = &mut inst.op
            && flags.holds_in(View::Signed)
            && is_start[inst.args[0]]
            && other_uses[inst.results[0]] == 0
        {
            *flags = WrapFlags::all();
        }
    }
}
