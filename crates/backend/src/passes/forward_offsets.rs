//! Infers wrap flags on offsets, so that lowering need not reduce their sums.

use crate::analysis::{Cfg, FunctionRanges};
use crate::ir::*;
use crate::{Error, Options};

/// Pointers lie at least this far below the top of the address space.
const MOST_BYTES: i64 = 1 << 30;
/// A counter that starts and steps by no more than this many bytes cannot pass over that gap.
const MOST_STEP: u64 = 1 << 20;

pub fn infer_forward_offsets(program: &mut Program, _: &Options) -> Result<(), Error> {
    for function in program.functions.values_mut() {
        restore_flags(function, program.pointer_width);
        mark_forward(function);
    }
    Ok(())
}

/// LLVM drops the flags of offsets that it reorders or splits, since the parts may wrap where their sum does not.
/// A part cannot wrap if it leads a modest way forward from a pointer that has not wrapped either.
fn restore_flags(function: &mut Function, pointer_width: u32) {
    let is_bare = |inst: &Inst| matches!(inst.op, Op::Offset { scale: 1.., flags } if flags.is_empty());
    if !function.insts().any(is_bare) {
        return;
    }
    let ranges = FunctionRanges::alone(function, pointer_width);
    let (is_compared, is_modest) = (compared(function, &ranges.facts.cfg.order), modest(function, &ranges));
    let mut is_exact = SecondaryMap::new();
    // A pointer that has wrapped is checked before it is passed on, or else all that is made from it wraps too.
    function.blocks.values().flat_map(|data| &data.params).for_each(|&param| is_exact[param] = true);
    for &block in &ranges.facts.cfg.order {
        for position in 0..function[block].insts.len() {
            let inst = &function[block].insts[position];
            match inst.op {
                Op::Address(_) | Op::Alloca { .. } | Op::Load | Op::Call(_) => {
                    inst.results.iter().for_each(|&result| is_exact[result] = true)
                }
                Op::Offset { scale, .. } if is_bare(inst) => {
                    let result = inst.results[0];
                    if is_modest[result] && is_exact[inst.args[0]] && !is_compared[result] {
                        is_exact[result] = true;
                        function[block].insts[position].op = Op::Offset { scale, flags: WrapFlags::NSW };
                    }
                }
                Op::Offset { flags, .. } => is_exact[inst.results[0]] = !flags.is_empty(),
                _ => {}
            }
        }
    }
}

/// The offsets that lead a modest way forward: by the range of their index, or because it is a counter that walks
/// through memory with an access at every step.
fn modest(function: &Function, ranges: &FunctionRanges) -> SecondaryMap<Value, bool> {
    let (cfg, mut is_modest) = (&ranges.facts.cfg, SecondaryMap::new());
    let (counters, mut accessed_in) = (counters(function, cfg), SecondaryMap::<Value, Option<Block>>::new());
    for &block in cfg.order.iter().rev() {
        for inst in function[block].insts.iter().rev() {
            match inst.op {
                Op::Load | Op::Store => accessed_in[inst.args[0]] = Some(block),
                Op::Offset { scale: scale @ 1.., .. } => {
                    let (result, index) = (inst.results[0], ranges.at(function, inst.args[1], block));
                    let walks =
                        counters[inst.args[1]].zip(accessed_in[result]).is_some_and(|((latch, step), access)| {
                            step <= MOST_STEP / scale.unsigned_abs() && cfg.dominates(access, latch)
                        });
                    if walks || !index.may_be_negative() && index.signed.high <= (MOST_BYTES / scale).into() {
                        is_modest[result] = true;
                        accessed_in[inst.args[0]] = accessed_in[inst.args[0]].or(accessed_in[result]);
                    }
                }
                _ => {}
            }
        }
    }
    is_modest
}

/// For each loop's parameter that starts at a constant and rises by another: the latch, and the larger of the two.
fn counters(function: &Function, cfg: &Cfg) -> SecondaryMap<Value, Option<(Block, u64)>> {
    let (definitions, mut counters) = (function.definitions(), SecondaryMap::new());
    for &header in &cfg.order {
        let &[a, b] = cfg.predecessors(header) else { continue };
        let (entry, latch) = if cfg.dominates(header, a) { (b, a) } else { (a, b) };
        for (position, &param) in function[header].params.iter().enumerate() {
            let [start, next] = [entry, latch].map(|block| function[block].terminator.args[position]);
            let step = definitions[next]
                .filter(|inst| matches!(inst.op, Op::Binary(BinaryOp::Add, _)) && inst.args[0] == param)
                .and_then(|inst| function.small_constant(inst.args[1]));
            counters[param] = step.zip(function.small_constant(start)).map(|(step, start)| (latch, step.max(start)));
        }
    }
    counters
}

/// The pointers that lead to a comparison, which may be a test for wrapping.
fn compared(function: &Function, order: &[Block]) -> SecondaryMap<Value, bool> {
    let mut is_compared = SecondaryMap::new();
    for inst in order.iter().flat_map(|&block| &function[block].insts).rev() {
        match inst.op {
            Op::Compare(_) | Op::Order(_) | Op::PtrToInt => inst.args.iter().for_each(|&arg| is_compared[arg] = true),
            Op::Offset { .. } => is_compared[inst.args[0]] |= is_compared[inst.results[0]],
            _ => {}
        }
    }
    is_compared
}

/// An index from the very start of an object cannot be negative if the place that it gives is read or written.
fn mark_forward(function: &mut Function) {
    let mut other_uses = function.use_counts();
    let mut is_start = SecondaryMap::new();
    for inst in function.insts() {
        match inst.op {
            Op::Address(_) => is_start[inst.results[0]] = true,
            Op::Load | Op::Store => other_uses[inst.args[0]] -= 1,
            _ => {}
        }
    }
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
