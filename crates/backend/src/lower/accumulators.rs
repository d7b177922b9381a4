//! Finds the values that go round a loop and are only added to there, so that they can grow unreduced until the loop
//! is left. Each addition in such a *family* has one operand in it and one bounded term, so its members cannot pass
//! their bound in fewer than 2^60 steps.

use crate::analysis::Loops;
use crate::ir::{BinaryOp, Block, ExitKind, Function, Inst, Op, Value};

/// The most bits of a term.
pub const TERM_BITS: u32 = 66;
/// The most bits of an accumulator.
pub const SUM_BITS: u32 = 126;
/// Larger families are not worth the search.
const MAX_FAMILY: usize = 64;

/// For each value, the first member of its family. `wraps` says which values would otherwise need reducing.
pub fn accumulators(function: &Function, loops: &Loops, wraps: impl Fn(Value) -> bool) -> Vec<Option<Value>> {
    enum Use {
        /// The sum, and the other operand.
        Added(Value, Value),
        Passed(Value),
        Other,
    }
    let mut uses: Vec<Vec<(Block, Use)>> = (0..function.value_count()).map(|_| Vec::new()).collect();
    for block in function.block_ids() {
        for Inst { op, args, results, .. } in &function[block].insts {
            for (index, arg) in args.iter().enumerate() {
                let kind =
                    if *op == Op::plain(BinaryOp::Add) { Use::Added(results[0], args[1 - index]) } else { Use::Other };
                uses[arg.index()].push((block, kind));
            }
        }
        let exit = &function[block].exit;
        for (index, arg) in exit.args.iter().enumerate() {
            let kind = if exit.kind == ExitKind::Jump {
                Use::Passed(function[exit.targets[0]].params[index])
            } else {
                Use::Other
            };
            uses[arg.index()].push((block, kind));
        }
    }
    let homes = function.homes();
    let mut marks = vec![None; function.value_count()];
    for (index, cycle) in loops.all.iter().enumerate().rev() {
        for &start in function[cycle.header].params.iter().filter(|&&param| function.width(param) <= 64 && wraps(param))
        {
            let (mut family, mut addends, mut gain, mut next) = (vec![start], Vec::new(), 0.0, 0);
            while let Some(member) = family.get(next).filter(|_| family.len() <= MAX_FAMILY) {
                for (block, kind) in &uses[member.index()] {
                    match *kind {
                        Use::Added(joined, _) | Use::Passed(joined) if loops.contains(index, homes[joined.index()]) => {
                            if let Use::Added(_, addend) = *kind {
                                addends.push(addend);
                                gain += loops.frequency(*block);
                            }
                            if !family.contains(&joined) {
                                family.push(joined);
                            }
                        }
                        _ => gain -= 2.0 * loops.frequency(*block),
                    }
                }
                next += 1;
            }
            let is_apart = family.iter().all(|member| marks[member.index()].is_none() && !addends.contains(member));
            if gain > 0.0 && family.len() <= MAX_FAMILY && is_apart {
                family.iter().for_each(|member| marks[member.index()] = Some(start));
            }
        }
    }
    marks
}
