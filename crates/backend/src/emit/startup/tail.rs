//! The calls that end the start-up code, and the functions of routines.mir that they need.

use rustc_hash::FxHashMap;
use topdeck_machine::Instruction::Move;
use topdeck_machine::Reg;

use crate::ir::{FuncId, SourceLoc};
use crate::mir::*;

const ROUTINES: &str = include_str!("routines.mir");

/// A call of a routine, with the numbers that it takes in registers and in its text.
pub struct Call {
    pub routine: &'static str,
    pub arguments: Vec<(Reg, u64)>,
    pub symbols: Vec<(&'static str, u128)>,
}

/// Adds the routines to the program, and gives the instructions that call them.
pub fn write(program: &mut Program, calls: &[Call], loc: SourceLoc) -> Insts {
    let (mut ids, mut insts) = (FxHashMap::<&str, FuncId>::default(), Vec::new());
    for call in calls {
        let id = *ids.entry(call.routine).or_insert_with(|| program.functions.push(routine(call, loc)));
        let set = |&(register, number): &(Reg, u64)| [constant(number), Inst::Plain(Move(register, Reg::R0))];
        insts.extend(call.arguments.iter().flat_map(set).chain([Inst::Call(id)]).map(|inst| (inst, loc)));
    }
    insts
}

fn routine(call: &Call, loc: SourceLoc) -> Function {
    let heading = format!("function @{} ", call.routine);
    let text = ROUTINES.split("\n\n").find(|text| text.contains(&heading)).expect("routines.mir has the function");
    let text =
        call.symbols.iter().fold(text.to_string(), |text, (name, number)| text.replace(name, &number.to_string()));
    let parsed: Program = text.parse().expect("routines.mir is well formed");
    let mut function = parsed.functions[ENTRY].clone();
    for block in &mut function.blocks {
        block.insts.iter_mut().for_each(|inst| inst.1 = loc);
        block.terminator_loc = loc;
    }
    function
}
