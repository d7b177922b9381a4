//! Jump threading: a path that has just made a join's test goes straight to its outcome.
//!
//! LLVM misses this where the join loads again what the path has compared, as after `while (*a && *a == *b)`.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::int::*;
use crate::ir::*;

/// The most instructions of a join that is passed over.
const LONGEST_JOIN: usize = 4;

pub fn thread_jumps(function: &mut Function) {
    let (cfg, uses) = (Cfg::new(function), function.use_counts());
    let mut threads = Vec::new();
    for &join in &cfg.order {
        let (data, predecessors) = (&function[join], cfg.predecessors(join));
        let is_private = |value: Value| uses[value] as usize == data.uses().filter(|&used| used == value).count();
        if predecessors.len() > 1
            && data.terminator.kind == TerminatorKind::Branch
            && data.insts.len() + data.params.len() <= 2 * LONGEST_JOIN
            && predecessors.iter().all(|&edge| cfg.rank(edge) < cfg.rank(join))
            && data.definitions().all(is_private)
        {
            threads.extend(predecessors.iter().filter_map(|&edge| Some((edge, join, outcome(function, &cfg, edge)?))));
        }
    }
    let mut landings = FxHashMap::default();
    for (edge, join, side) in threads {
        // A branch's target has no other predecessor, so a new block stands in for it.
        let landing = *landings.entry((join, side)).or_insert_with(|| {
            let (block, loc) = (function.add_block(&[]), function[join].terminator.loc);
            let landing = std::mem::replace(&mut function[join].terminator.targets[side], block);
            Builder { function, block, loc }.jump(landing, &[]);
            landing
        });
        let loc = function[edge].terminator.loc;
        Builder { function, block: edge, loc }.jump(landing, &[]);
    }
}

/// Which target the join after an empty block is sure to take, if play comes by that block.
fn outcome(function: &Function, cfg: &Cfg, edge: Block) -> Option<usize> {
    let (&[source], BlockData { insts, terminator: jump, .. }) = (cfg.predecessors(edge), &function[edge]) else {
        return None;
    };
    let (before, join) = (&function[source], &function[jump.targets[0]]);
    if !insts.is_empty() || before.terminator.kind != TerminatorKind::Branch {
        return None;
    }
    let known = before.insts.iter().rev().take_while(|inst| inst.op.is_removable() || matches!(inst.op, Op::Check(_)));
    let mut names: FxHashMap<_, _> = join.params.iter().copied().zip(jump.args.iter().copied()).collect();
    for inst in &join.insts {
        let args: Values = inst.args.iter().map(|arg| *names.get(arg).unwrap_or(arg)).collect();
        // Another core may have written a cell of no field.
        let is_same = |earlier: &&Inst| {
            let is_alike = earlier.op == inst.op && earlier.args == args && inst.op != Op::LoadCell(Field::ANY);
            is_alike && function.widths(&earlier.results) == function.widths(&inst.results)
        };
        let earlier = known.clone().take(2 * LONGEST_JOIN).find(is_same)?;
        names.extend(inst.results.iter().copied().zip(earlier.results.iter().copied()));
    }
    let condition = *names.get(&join.terminator.args[0]).unwrap_or(&join.terminator.args[0]);
    let side = usize::from(before.terminator.targets[0] != edge);
    let settled = function.constant(condition).map(|truth| usize::from(truth.is_zero()));
    settled.or((condition == before.terminator.args[0]).then_some(side))
}
