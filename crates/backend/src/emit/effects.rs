//! What each step reads and writes, and which registers are live where.

use topdeck_machine::Instruction::*;
use topdeck_machine::{Instruction, Reg};

use super::body::{Block, Body, Signature};
use crate::code::{End, RegSet, STACK_POINTER, Step, bit};
use crate::ir::Place;

/// The flag, as a thirteenth member of a set of registers.
pub const FLAG: RegSet = 1 << Reg::COUNT;
pub const R0: RegSet = 1;
pub const ALL_REGISTERS: RegSet = FLAG - 1;

#[derive(Clone, Copy, Debug)]
pub struct Effects {
    pub reads: RegSet,
    pub writes: RegSet,
    /// What is written so that the old contents no longer matter.
    pub replaces: RegSet,
    /// Whether the step matters even if nothing reads what it writes.
    pub is_observable: bool,
}

/// The effects while combining is off.
pub fn effects(step: &Step, signatures: &[Signature]) -> Effects {
    let (reads, writes, is_observable) = match *step {
        Step::Plain(instruction) => return instruction_effects(instruction),
        Step::Constant(_) | Step::Boundary(_) => (0, R0, false),
        Step::Call(id) => (signatures[id.index()].reads, signatures[id.index()].clobbers | FLAG, true),
        Step::OutputError(register) | Step::CheckAllocas(register) | Step::Check(register, _) => {
            (bit(register), 0, true)
        }
        Step::Ask(register, _) => (bit(register), bit(register), true),
        Step::CheckStack(_) => (bit(STACK_POINTER), 0, true),
    };
    Effects { reads, writes, replaces: writes, is_observable }
}

fn instruction_effects(instruction: Instruction) -> Effects {
    let (reads, writes, is_observable) = match instruction {
        Add(a, b) | Mult(a, b) => (bit(a) | bit(b), bit(a), false),
        SubCond(a, b) | DivCeil(a, b) => (bit(a) | bit(b), bit(a) | FLAG, false),
        Sub1Cond(a) | Halve(a) => (bit(a), bit(a) | FLAG, false),
        AInput(a) | BInput(a) | Rand6(a) | Rand20(a) => (0, bit(a), true),
        SetF(a) | SetNF(a) => (FLAG, bit(a), false),
        Add1(a) => (bit(a), bit(a), false),
        Output(a) => (bit(a), 0, true),
        Divide(a) => (bit(a) | R0, bit(a) | bit(Reg::R6) | FLAG, false),
        Move(a, b) | Load(a, b) => (bit(b), bit(a), false),
        Zero(a) => (0, bit(a), false),
        Store(a, b) => (bit(a) | bit(b), 0, true),
        FLess(a, b) => (bit(a) | bit(b), FLAG, false),
        FIsZero(a) => (bit(a), FLAG, false),
        NumBuild(_) | Jump(..) | CallFwd | CallBwd | CallBwdR | Return(_) | HaltD | HaltA | HaltB => {
            unreachable!("`{instruction}` is no plain step")
        }
    };
    Effects { reads, writes, replaces: writes, is_observable }
}

pub fn combines_after(step: &Step, before: bool) -> bool {
    match step {
        Step::Plain(FLess(..) | FIsZero(_)) => true,
        Step::Plain(SetF(_) | SetNF(_)) | Step::Call(_) => false,
        _ => before,
    }
}

/// The effects of each step of a block. While combining is on, what writes the flag only adds to it.
pub fn block_effects(steps: &[(Step, Place)], signatures: &[Signature]) -> Vec<Effects> {
    let mut combining = false;
    let in_context = |(step, _): &(Step, Place)| {
        let mut effects = effects(step, signatures);
        if combining && !matches!(step, Step::Call(_)) {
            effects.replaces &= !FLAG;
        }
        combining = combines_after(step, combining);
        effects
    };
    steps.iter().map(in_context).collect()
}

impl Effects {
    pub fn is_dead(self, live_after: RegSet) -> bool {
        !self.is_observable && self.writes & live_after == 0
    }

    pub fn live_before(self, live_after: RegSet) -> RegSet {
        live_after & !self.replaces | self.reads
    }

    pub fn touches(self) -> RegSet {
        self.reads | self.writes
    }
}

/// What is live on entry to each block.
pub struct Liveness {
    pub on_entry: Vec<RegSet>,
    at_return: RegSet,
}

impl Liveness {
    pub fn new(body: &Body, signatures: &[Signature]) -> Liveness {
        Liveness::solve(body, signatures, Effects::live_before)
    }

    /// As it will be once all dead steps are gone, those that only feed each other round a loop included.
    pub fn without_dead_steps(body: &Body, signatures: &[Signature]) -> Liveness {
        Liveness::solve(body, signatures, |step, live| if step.is_dead(live) { live } else { step.live_before(live) })
    }

    fn solve(body: &Body, signatures: &[Signature], before: impl Fn(Effects, RegSet) -> RegSet) -> Liveness {
        let mut liveness = Liveness { on_entry: vec![0; body.blocks.len()], at_return: body.live_out };
        let effects: Vec<_> = body.blocks.iter().map(|block| block_effects(&block.steps, signatures)).collect();
        let predecessors = body.predecessors();
        // Kept up as targets change, since a table would otherwise gather from all its targets for each of them.
        let mut at_end: Vec<RegSet> = body.blocks.iter().map(|block| liveness.at_end(block)).collect();
        let mut pending: Vec<usize> = (0..body.blocks.len()).collect();
        let mut is_pending = vec![true; body.blocks.len()];
        while let Some(index) = pending.pop() {
            is_pending[index] = false;
            let live =
                effects[index].iter().rev().fold(at_end[index], |live, &step| before(step, live)) & ALL_REGISTERS;
            if std::mem::replace(&mut liveness.on_entry[index], live) != live {
                for &block in &predecessors[index] {
                    at_end[block] |= live;
                    if !std::mem::replace(&mut is_pending[block], true) {
                        pending.push(block);
                    }
                }
            }
        }
        liveness
    }

    /// What is live after the last step of a block.
    pub fn at_end(&self, block: &Block) -> RegSet {
        let read = match block.end {
            End::Branch { .. } => FLAG,
            End::Table(index, _) => bit(index),
            End::Return => self.at_return,
            End::Halt(HaltB) => bit(Reg::R1),
            _ => 0,
        };
        block.targets().fold(read, |live, target| live | self.on_entry[target])
    }

    /// What is live before each step of a block, and last what is live at its end.
    pub fn through(&self, block: &Block, signatures: &[Signature]) -> Vec<RegSet> {
        let mut live = vec![self.at_end(block); block.steps.len() + 1];
        for (index, step) in block_effects(&block.steps, signatures).into_iter().enumerate().rev() {
            live[index] = step.live_before(live[index + 1]);
        }
        live
    }
}

/// Removes the steps whose results nothing reads. A comparison with no reader is one, so combining never stays on.
pub fn remove_dead_steps(body: &mut Body, signatures: &[Signature]) -> bool {
    let liveness = Liveness::without_dead_steps(body, signatures);
    let mut changed = false;
    for block in &mut body.blocks {
        let mut live = liveness.at_end(block);
        let mut is_dead = Vec::with_capacity(block.steps.len());
        for step in block_effects(&block.steps, signatures).into_iter().rev() {
            let dead = step.is_dead(live);
            live = if dead { live } else { step.live_before(live) };
            changed |= dead;
            is_dead.push(dead);
        }
        block.steps.retain(|_| is_dead.pop() == Some(false));
    }
    changed
}

/// The instruction with `new` for each operand that it only reads, and `new_written` for the one that it writes.
/// `None` if the result has no cards. A move onto itself is let through, for the caller to drop.
pub fn with_operands(
    instruction: Instruction,
    new: impl Fn(Reg) -> Reg,
    new_written: impl Fn(Reg) -> Reg,
) -> Option<Instruction> {
    let result = match instruction {
        Add(a, b) => Add(new_written(a), new(b)),
        SubCond(a, b) => SubCond(new_written(a), new(b)),
        Mult(a, b) => Mult(new_written(a), new(b)),
        DivCeil(a, b) => DivCeil(new_written(a), new(b)),
        Move(a, b) => Move(new_written(a), new(b)),
        Load(a, b) => Load(new_written(a), new(b)),
        Sub1Cond(a) => Sub1Cond(new_written(a)),
        AInput(a) => AInput(new_written(a)),
        BInput(a) => BInput(new_written(a)),
        SetF(a) => SetF(new_written(a)),
        SetNF(a) => SetNF(new_written(a)),
        Rand6(a) => Rand6(new_written(a)),
        Rand20(a) => Rand20(new_written(a)),
        Add1(a) => Add1(new_written(a)),
        Halve(a) => Halve(new_written(a)),
        Divide(a) => Divide(new_written(a)),
        Zero(a) => Zero(new_written(a)),
        Output(a) => Output(new(a)),
        FIsZero(a) => FIsZero(new(a)),
        Store(a, b) => Store(new(a), new(b)),
        FLess(a, b) => FLess(new(a), new(b)),
        other => other,
    };
    match result {
        SubCond(a, b) | DivCeil(a, b) | FLess(a, b) if a == b => None,
        Divide(Reg::R0 | Reg::R6) => None,
        _ => Some(result),
    }
}

/// Whether combining is on after the first steps of a block.
pub fn combines_at_end(steps: &[(Step, Place)]) -> bool {
    let decides = |step: &&Step| combines_after(step, false) == combines_after(step, true);
    steps.iter().rev().map(|(step, _)| step).find(decides).is_some_and(|step| combines_after(step, false))
}

/// Whether the steps may also run on a path that does not need them, where these registers are live. Comparisons
/// are let through. A load must have a constant address, since any other may lie outside a simulator's memory.
pub fn can_run_early(steps: &[(Step, Place)], live: RegSet) -> bool {
    steps.iter().enumerate().all(|(position, (step, _))| {
        let is_harmless = match step {
            Step::Constant(_) | Step::Plain(Move(..) | Zero(_) | Add(..) | Add1(_) | FLess(..) | FIsZero(_)) => true,
            Step::Plain(Load(_, Reg::R0)) => matches!(steps[..position], [.., (Step::Constant(_), _)]),
            _ => false,
        };
        is_harmless && effects(step, &[]).writes & live == 0
    })
}
