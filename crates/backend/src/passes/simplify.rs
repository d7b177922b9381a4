//! Removes what other passes leave behind: settled branches, unreachable blocks, parameters that always get the same
//! value, unused values and needless jumps.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::int::*;
use crate::ir::{Block, Function, Op, SecondaryMap, Terminator, TerminatorKind, Value, eval, resolve};

pub fn simplify(function: &mut Function) {
    loop {
        settle_branches(function);
        drop_unreachable(function);
        if !forward_values(function) {
            break;
        }
    }
    drop_unused(function);
    merge_blocks(function);
    drop_unreachable(function);
}

fn settle_branches(function: &mut Function) {
    for block in function.block_ids() {
        let terminator = &function[block].terminator;
        let Some(args) = terminator.args.iter().map(|&arg| function.constant(arg).cloned()).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let taken = match &terminator.kind {
            TerminatorKind::Branch => usize::from(args[0].is_zero()),
            TerminatorKind::BranchLess => usize::from(!eval::any_less(&args)),
            TerminatorKind::Switch(cases) => cases.iter().find(|case| case.0 == args[0]).map_or(0, |case| case.1),
            _ => continue,
        };
        function[block].terminator =
            Terminator::new(TerminatorKind::Jump, &[], &[terminator.targets[taken]], terminator.loc);
    }
}

/// Also numbers the blocks in reverse postorder.
fn drop_unreachable(function: &mut Function) {
    let cfg = Cfg::new(function);
    function.blocks = cfg.order.iter().map(|&block| std::mem::take(&mut function[block])).collect();
    for target in function.blocks.values_mut().flat_map(|block| &mut block.terminator.targets) {
        *target = Block(cfg.rank(*target));
    }
}

/// Replaces parameters that get only one value, and instructions on constants. Says whether any use changed.
fn forward_values(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let uses = function.use_counts();
    let mut replacements = FxHashMap::default();
    for &block in &cfg.order {
        for (index, &param) in function[block].params.iter().enumerate() {
            let args = cfg
                .predecessors(block)
                .iter()
                .map(|&source| resolve(&replacements, function[source].terminator.args[index]));
            let mut others = args.filter(|&arg| arg != param);
            if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
                replacements.insert(param, only);
            }
        }
        for index in 0..function[block].insts.len() {
            let inst = &function[block].insts[index];
            let &[result] = inst.results.as_slice() else { continue };
            let args: crate::ir::Values = inst.args.iter().map(|&arg| resolve(&replacements, arg)).collect();
            if inst.op == Op::Sum && function.small_constant(args[1]) == Some(0) {
                replacements.insert(result, args[0]);
            } else if let Some(number) = eval::fold(function, &inst.op, &args, function.width(result)) {
                replacements.insert(result, function.add_constant(function.width(result), number));
            }
        }
    }
    function.substitute(&replacements);
    replacements.keys().any(|value| uses[*value] > 0)
}

fn drop_unused(function: &mut Function) {
    let used = used_values(function);
    let is_used = |value: &Value| used[*value];
    for block in function.block_ids() {
        let terminator = &function[block].terminator;
        if terminator.kind == TerminatorKind::Jump {
            let pairs = terminator.args.iter().zip(&function[terminator.targets[0]].params);
            function[block].terminator.args = pairs.filter(|(_, param)| is_used(param)).map(|(&arg, _)| arg).collect();
        }
        function[block].insts.retain(|inst| !inst.op.is_removable() || inst.results.iter().any(is_used));
    }
    function.blocks.values_mut().skip(1).for_each(|block| block.params.retain(is_used));
}

fn used_values(function: &Function) -> SecondaryMap<Value, bool> {
    let definitions = function.definitions();
    let mut sources: SecondaryMap<Value, Vec<Value>> = SecondaryMap::new();
    let mut pending: Vec<Value> =
        function.insts().filter(|inst| !inst.op.is_removable()).flat_map(|inst| inst.args.clone()).collect();
    function.jump_arguments().for_each(|(arg, param)| sources[param].push(arg));
    let terminators = function.blocks.values().map(|block| &block.terminator);
    pending.extend(terminators.filter(|it| it.kind != TerminatorKind::Jump).flat_map(|it| &it.args));
    let mut used = SecondaryMap::new();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut used[value], true) {
            pending.extend(&sources[value]);
            pending.extend(definitions[value].into_iter().flat_map(|inst| &inst.args));
        }
    }
    used
}

/// Joins each block to the one that alone jumps to it.
fn merge_blocks(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in &cfg.order {
        while let Terminator { kind: TerminatorKind::Jump, args, targets, .. } = &function[block].terminator
            && args.is_empty()
            && cfg.predecessors(targets[0]).len() == 1
        {
            let target = targets[0];
            let next = std::mem::take(&mut function[target]);
            function[block].insts.extend(next.insts);
            function[block].terminator = next.terminator;
        }
    }
}
