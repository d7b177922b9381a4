//! Turns the unwinding of exceptions into ordinary returns.
//!
//! A function that can end either way gets one more result, which says whether it has unwound. One that can only
//! unwind needs none. With every call direct, some functions turn out never to unwind, and their callers test nothing.

use rustc_hash::FxHashMap;

use crate::analysis::CallGraph;
use crate::ir::*;
use crate::{Error, Options};

/// The ways in which a call can end.
#[derive(Clone, Copy, Default, PartialEq)]
struct Exits {
    returns: bool,
    unwinds: bool,
}

impl Exits {
    fn needs_flag(self) -> bool {
        self.returns && self.unwinds
    }
}

pub fn lower_unwinding(program: &mut Program, _: &Options) -> Result<(), Error> {
    if !program.insts().any(|inst| matches!(inst.op, Op::Unwind | Op::Unwound)) {
        return Ok(());
    }
    let mut exits = SecondaryMap::new();
    for group in &CallGraph::new(program).groups {
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &id in group.iter().rev() {
                let found = find_exits(&program[id], &exits);
                is_settled &= std::mem::replace(&mut exits[id], found) == found;
            }
        }
    }
    for (id, function) in &mut program.functions {
        lower_function(function, exits[id], &exits);
    }
    Ok(())
}

fn callee(inst: &Inst) -> Option<FuncId> {
    if let Op::Call(callee) = inst.op { Some(callee) } else { None }
}

/// Follows only the edges that are open, given how the callees can end.
fn find_exits(function: &Function, exits: &SecondaryMap<FuncId, Exits>) -> Exits {
    if function.is_dispatcher {
        return Exits { returns: true, unwinds: function.insts().filter_map(callee).any(|id| exits[id].unwinds) };
    }
    let (mut found, mut is_seen, mut pending) = (Exits::default(), SecondaryMap::new(), vec![Block::ENTRY]);
    while let Some(block) = pending.pop() {
        if std::mem::replace(&mut is_seen[block], true) {
            continue;
        }
        let BlockData { insts, terminator, .. } = &function[block];
        found.returns |= terminator.kind == TerminatorKind::Return;
        match (insts.last().map(|inst| &inst.op), insts.iter().rev().find_map(callee)) {
            (Some(Op::Unwind), _) => found.unwinds = true,
            (Some(Op::Unwound), Some(id)) => {
                pending.extend(exits[id].unwinds.then_some(terminator.targets[0]));
                pending.extend(exits[id].returns.then_some(terminator.targets[1]));
            }
            _ => pending.extend(&terminator.targets),
        }
    }
    found
}

fn lower_function(function: &mut Function, own: Exits, exits: &SecondaryMap<FuncId, Exits>) {
    let [no, yes] = [0, 1].map(|flag| function.add_constant(1, flag));
    let widths = function.result_widths.clone();
    let mut unwinding_results: Values = widths.into_iter().map(|width| function.add_constant(width, 0)).collect();
    if own.needs_flag() {
        function.result_widths.push(1);
        unwinding_results.push(yes);
    }
    let (mut replacements, mut exit) = (FxHashMap::default(), None);
    for block in function.block_ids() {
        let mut has_unwound = no;
        for mut inst in std::mem::take(&mut function[block].insts) {
            match inst.op {
                Op::Call(id) if exits[id].needs_flag() => {
                    has_unwound = function.add_value(1);
                    inst.results.push(has_unwound);
                }
                Op::Call(id) => has_unwound = if exits[id].unwinds { yes } else { no },
                Op::Unwound => {
                    replacements.insert(inst.results[0], has_unwound);
                    let pad = function[block].terminator.targets[0];
                    Builder::prepend(function, pad, inst.loc, |b| b.effect(Op::Cold, &[]));
                    continue;
                }
                Op::Unwind => {
                    if own.unwinds {
                        let exit = *exit.get_or_insert_with(|| function.add_block(&[]));
                        function[block].terminator = Terminator::new(TerminatorKind::Jump, &[], &[exit], inst.loc);
                    }
                    continue;
                }
                _ => {}
            }
            function[block].insts.push(inst);
        }
        if own.needs_flag() && function[block].terminator.kind == TerminatorKind::Return {
            // A dispatcher ends as its callee did.
            let flag = if function.is_dispatcher { has_unwound } else { no };
            function[block].terminator.args.push(flag);
        }
    }
    if let Some(exit) = exit {
        Builder::new(function, exit).terminate(TerminatorKind::Return, &unwinding_results, &[]);
    }
    function.substitute(&replacements);
}
