//! Checks that a program is well formed: definitions dominate uses, widths agree, and edges have the promised shape.

use super::*;
use crate::analysis::Cfg;

pub fn verify(program: &Program) -> Result<(), String> {
    program
        .functions
        .iter()
        .try_for_each(|function| verify_function(program, function).map_err(|cause| format!("{cause}, in\n{function}")))
}

fn verify_function(program: &Program, function: &Function) -> Result<(), String> {
    let cfg = Cfg::new(function);
    if !cfg.predecessors(Block::ENTRY).is_empty() {
        return Err("the entry has a predecessor".into());
    }
    let mut homes: Vec<Option<Block>> = vec![None; function.value_count()];
    for &block in &cfg.order {
        let define = |homes: &mut [Option<Block>], values: &[Value]| {
            let repeated = values.iter().find(|value| homes[value.index()].replace(block).is_some());
            repeated.map_or(Ok(()), |value| Err(format!("v{} is defined twice", value.0)))
        };
        let check_uses = |homes: &[Option<Block>], values: &[Value]| {
            let available = |value: Value| homes[value.index()].is_some_and(|home| cfg.dominates(home, block));
            let missing = values.iter().find(|&&value| !function.is_constant(value) && !available(value));
            missing.map_or(Ok(()), |value| Err(format!("v{} is not available in b{}", value.0, block.0)))
        };
        define(&mut homes, &function[block].params)?;
        for inst in &function[block].insts {
            check_uses(&homes, &inst.args)?;
            define(&mut homes, &inst.results)?;
            if !widths_agree(program, &inst.op, &function.widths(&inst.args), &function.widths(&inst.results)) {
                return Err(format!("the widths of `{}` in b{} do not agree", inst.op, block.0));
            }
        }
        check_uses(&homes, &function[block].exit.args)?;
        if !exit_is_sound(function, &cfg, &function[block].exit) {
            return Err(format!("the exit of b{} does not suit its arguments or targets", block.0));
        }
    }
    Ok(())
}

fn widths_agree(program: &Program, op: &Op, args: &[u32], results: &[u32]) -> bool {
    let all = |width: u32| args.iter().chain(results).all(|&other| other == width);
    let shape = (args.len(), results.len());
    let pointer = program.pointer_width;
    match op {
        Op::Binary(..) => shape == (2, 1) && args[0] != NATURAL && all(args[0]),
        Op::Compare(_) | Op::Order(_) => shape == (2, 1) && args[0] == args[1] && results[0] == 1,
        Op::Select => shape == (3, 1) && args == [1, results[0], results[0]],
        Op::ZExt | Op::SExt => shape == (1, 1) && args[0] < results[0],
        Op::Trunc => shape == (1, 1) && args[0] > results[0],
        Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros => shape == (1, 1) && all(args[0]),
        Op::Offset { .. } => shape == (2, 1) && all(pointer),
        Op::PtrToInt | Op::IntToPtr | Op::Alloca { .. } => shape == (1, 1) && all(pointer),
        Op::Address(_) | Op::StackSave => shape == (0, 1) && all(pointer),
        Op::Load => shape == (1, 1) && args[0] == pointer,
        Op::Store | Op::LongJump => shape == (2, 0) && args[0] == pointer,
        Op::Copy { .. } | Op::Blind(_) | Op::StackRestore => all(pointer),
        Op::Fill => args == [pointer, 8, pointer],
        Op::LoadCell(_) | Op::SetJump | Op::Ask(_) => shape == (1, 1),
        Op::StoreCell(_) => shape == (2, 0),
        Op::FrameAddress(_) | Op::Boundary(_) | Op::Input(_) => shape == (0, 1),
        Op::Output { .. } | Op::CheckAllocas | Op::Check(_) => shape == (1, 0),
        Op::Sum | Op::Product | Op::SubCond => shape == (2, 1) && all(NATURAL),
        Op::DivRem => shape == (2, 2) && all(NATURAL),
        Op::AnyLess { .. } => args.len().is_multiple_of(2) && results.len() == 1 && all(NATURAL),
        Op::Call(callee) => {
            let callee = &program[*callee];
            args == callee.widths(callee.params()) && results == callee.result_widths
        }
    }
}

fn exit_is_sound(function: &Function, cfg: &Cfg, exit: &Exit) -> bool {
    let (args, targets) = (function.widths(&exit.args), &exit.targets);
    let private =
        targets.iter().all(|&target| cfg.predecessors(target).len() == 1 && function[target].params.is_empty());
    match &exit.kind {
        ExitKind::Jump => targets.len() == 1 && args == function.widths(&function[targets[0]].params),
        ExitKind::Branch => private && targets.len() == 2 && args == [1],
        ExitKind::BranchLess => private && targets.len() == 2 && !args.is_empty() && args.len().is_multiple_of(2),
        ExitKind::Switch(cases) => private && args.len() == 1 && cases.iter().all(|case| case.1 < targets.len()),
        ExitKind::Table(entries) => private && args.len() == 1 && entries.iter().all(|&entry| entry < targets.len()),
        ExitKind::Return => targets.is_empty() && args == function.result_widths,
        ExitKind::BobWins => targets.is_empty() && args.len() == 1,
        ExitKind::Draw | ExitKind::AliceWins | ExitKind::Abort(_) | ExitKind::Unreachable => targets.is_empty(),
    }
}
