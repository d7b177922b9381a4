//! Finds the values that are carried by a loop and are only added to or subtracted from there, so that they can grow
//! unreduced until the loop is left. Each addition in such a *family* has one operand in it and one bounded term, so its
//! members cannot pass their bound in fewer than 2^60 steps.

use crate::analysis::Loops;
use crate::ir::{BinaryOp, Block, Function, Inst, Op, SecondaryMap, TerminatorKind, Value};

/// The most bits of a term.
pub const TERM_BITS: u32 = 66;
/// The most bits of an accumulator.
pub const SUM_BITS: u32 = 126;
/// Larger families are not worth the search.
const MAX_FAMILY: usize = 64;
/// Any use but an addition must reduce the long sum, which is weighed against the one reduction that each addition saves.
const REDUCTIONS_FOR_OTHER_USE: f32 = 2.0;

/// For each value, the first member of its family. `wraps` says which values would otherwise need reducing.
pub fn accumulators(
    function: &Function,
    loops: &Loops,
    wraps: impl Fn(Value) -> bool,
) -> SecondaryMap<Value, Option<Value>> {
    #[derive(Clone)]
    enum Use {
        /// The sum, and the other operand.
        Added(Value, Value),
        Passed(Value),
        Other,
    }
    let mut uses: SecondaryMap<Value, Vec<(Block, Use)>> = SecondaryMap::new();
    for block in function.block_ids() {
        for Inst { op, args, results, .. } in &function[block].insts {
            for (index, arg) in args.iter().enumerate() {
                let adds = *op == Op::plain(BinaryOp::Add) || *op == Op::plain(BinaryOp::Sub) && index == 0;
                let kind = if adds { Use::Added(results[0], args[1 - index]) } else { Use::Other };
                uses[*arg].push((block, kind));
            }
        }
        let terminator = &function[block].terminator;
        for (index, arg) in terminator.args.iter().enumerate() {
            let kind = if terminator.kind == TerminatorKind::Jump {
                Use::Passed(function[terminator.targets[0]].params[index])
            } else {
                Use::Other
            };
            uses[*arg].push((block, kind));
        }
    }
    let def_blocks = function.def_blocks();
    let mut marks: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    for (index, cycle) in loops.all.iter().enumerate().rev() {
        for &start in function[cycle.header].params.iter().filter(|&&param| function.width(param) <= 64 && wraps(param))
        {
            let (mut family, mut addends, mut gain, mut next) = (vec![start], Vec::new(), 0.0, 0);
            while let Some(member) = family.get(next).filter(|_| family.len() <= MAX_FAMILY) {
                for (block, kind) in &uses[*member] {
                    match *kind {
                        Use::Added(joined, _) | Use::Passed(joined) if loops.contains(index, def_blocks[joined]) => {
                            if let Use::Added(_, addend) = *kind {
                                addends.push(addend);
                                gain += loops.frequency(*block);
                            }
                            if !family.contains(&joined) {
                                family.push(joined);
                            }
                        }
                        _ => gain -= REDUCTIONS_FOR_OTHER_USE * loops.frequency(*block),
                    }
                }
                next += 1;
            }
            let is_apart = family.iter().all(|&member| marks[member].is_none() && !addends.contains(&member));
            if gain > 0.0 && family.len() <= MAX_FAMILY && is_apart {
                family.iter().for_each(|&member| marks[member] = Some(start));
            }
        }
    }
    marks
}
