//! Packs constant output into long numbers that one small function prints.
//!
//! Written out, a character costs a constant and an `Output`. As a digit of a long number it costs one `NumBuild`.

use topdeck_machine::Instruction::*;
use topdeck_machine::Reg;

use super::cost::{self, CALL_SIZE};
use super::values::{Knowledge, analyse};
use super::{Context, for_each_function};
use crate::ir::FuncId;
use crate::mir::effects::Liveness;
use crate::mir::*;
use crate::{Error, Options};

/// Holds the characters still to be printed, the next in its lowest digit.
const PACKED: Reg = Reg::R6;
/// Holds all of ASCII but for the zero, which would end the loop, and is itself one digit.
const BASE: u128 = 128;
/// The characters that a number below 2¹²⁸ holds.
const PER_NUMBER: usize = 18;
/// The printing loop, with its jump.
const LOOP_SIZE: usize = 6;
/// In a program of more instructions than this, most calls need a second digit.
const LARGE_PROGRAM: usize = 400;

/// Instructions that do nothing but print known characters and put constants in registers.
struct Run {
    function: FuncId,
    block: usize,
    insts: std::ops::Range<usize>,
    characters: Vec<u128>,
    /// The registers that hold nothing of use where it starts.
    free: RegSet,
    /// The instructions that go away with its outputs.
    size: usize,
}

impl Run {
    fn numbers(&self) -> impl Iterator<Item = u128> {
        self.characters.chunks(PER_NUMBER).map(|chunk| chunk.iter().rfold(0, |number, digit| number * BASE + digit))
    }

    fn saving(&self, scratch: Reg, call_size: usize) -> usize {
        let needed = R0 | FLAG | bit(PACKED) | bit(scratch);
        let packed = self.numbers().map(|number| cost::digit_count(&number.into()) + 1 + call_size).sum();
        if self.free & needed == needed { self.size.saturating_sub(packed) } else { 0 }
    }
}

pub fn pack(program: &mut Program, options: &Options) -> Result<(), Error> {
    let mut runs = Vec::new();
    for_each_function(program, options.level, |function, context| find_runs(function, context, &mut runs));
    let is_large = program.blocks().map(|block| cost::size(&block.insts)).sum::<usize>() > LARGE_PROGRAM;
    // A function with one call is inlined, and then needs neither the call nor a return.
    let is_called_once = matches!(&runs[..], [run] if run.characters.len() <= PER_NUMBER);
    let call_size = if is_called_once { 0 } else { CALL_SIZE + usize::from(is_large) };
    let saving = |scratch: Reg| runs.iter().map(|run| run.saving(scratch, call_size)).sum::<usize>();
    let best = registers()
        .filter(|&register| register != Reg::R0 && register != PACKED)
        .max_by_key(|&scratch| saving(scratch));
    let Some(scratch) = best.filter(|&scratch| saving(scratch) > LOOP_SIZE + usize::from(!is_called_once)) else {
        return Ok(());
    };
    runs.retain(|run| run.saving(scratch, call_size) > 0);
    let printer = add_printer(program, scratch);
    for run in runs.iter().rev() {
        let insts = &mut program.functions[run.function].blocks[run.block].insts;
        let loc = insts[run.insts.start].1;
        let print = |number| [constant(number), Inst::Plain(Move(PACKED, Reg::R0)), Inst::Call(printer)];
        // The constants stay, since later instructions may read them. Most are now dead.
        let kept = insts[run.insts.clone()].iter().filter(|(inst, _)| !matches!(inst, Inst::Plain(Output(_))));
        let new: Vec<_> = run.numbers().flat_map(print).map(|inst| (inst, loc)).chain(kept.cloned()).collect();
        insts.splice(run.insts.clone(), new);
    }
    Ok(())
}

fn find_runs(function: &Function, context: Context, runs: &mut Vec<Run>) {
    let liveness = Liveness::new(function, context.signatures);
    for (index, (block, knowledge)) in function.blocks.iter().zip(analyse(function, context)).enumerate() {
        let Some(mut knowledge) = knowledge else { continue };
        let live = liveness.through(block, context.signatures);
        let empty_at = |start: usize| {
            let (insts, characters) = (start..start, Vec::new());
            Run { function: context.id, block: index, insts, characters, free: !live[start], size: 0 }
        };
        let mut run = empty_at(0);
        for (position, (inst, _)) in block.insts.iter().enumerate() {
            if !extend(&mut run, inst, &knowledge) {
                runs.extend(Some(std::mem::replace(&mut run, empty_at(position + 1))).filter(is_long));
            }
            knowledge.apply(inst, context);
        }
        runs.extend(Some(run).filter(is_long));
    }
}

fn is_long(run: &Run) -> bool {
    run.characters.len() > CALL_SIZE + 1
}

/// Returns whether the instruction can be part of the run.
fn extend(run: &mut Run, inst: &Inst, knowledge: &Knowledge) -> bool {
    match *inst {
        Inst::Plain(Output(register)) => {
            let Some(character @ 1..BASE) = knowledge.number(register) else { return false };
            run.characters.push(character);
            run.size += 1;
        }
        Inst::Constant(ref number) => run.size += usize::from(*number < BASE.into()),
        Inst::Plain(Move(_, Reg::R0)) => run.size = run.size.saturating_sub(1),
        _ => return false,
    }
    run.insts.end += 1;
    true
}

fn add_printer(program: &mut Program, scratch: Reg) -> FuncId {
    let name = "print_packed";
    let loc = program.add_loc(name);
    let rest = [Move(scratch, PACKED), Divide(scratch), Output(scratch), FIsZero(PACKED)];
    let insts = [constant(BASE)].into_iter().chain(rest.map(Inst::Plain)).map(|inst| (inst, loc)).collect();
    let printing = Block::repeat_until_set(insts, 0, loc);
    let blocks = vec![printing, Block::new(Vec::new(), Terminator::Return, loc, 1.0)];
    let signature = Signature { reads: bit(PACKED), clobbers: bit(PACKED) | bit(scratch) };
    program.functions.push(Function::new(name.into(), blocks, signature, 0))
}
