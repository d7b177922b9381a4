//! Checks that machine code is well formed.

use super::effects::{Liveness, block_effects, with_operands};
use super::*;
use crate::ir::verify::Flaw;

fn flaw(function: &Function, block: usize, cause: String) -> Flaw {
    Flaw { function: function.name.clone(), block, cause, listing: String::new() }
}

pub fn verify(program: &Program) -> Result<(), Flaw> {
    let signatures = program.signatures();
    for (_, function) in program.in_use() {
        for (index, block) in function.blocks.iter().enumerate() {
            verify_block(program, function, block, &signatures).map_err(|cause| flaw(function, index, cause))?;
        }
    }
    Ok(())
}

/// Also checks that no register is read before it has a value. That holds only until functions are inlined, since one
/// that preserves a register reads it, whatever it holds.
pub fn verify_allocation(program: &Program) -> Result<(), Flaw> {
    verify(program)?;
    let signatures = program.signatures();
    for (_, function) in program.in_use().filter(|&(id, _)| id != ENTRY) {
        let Signature { reads, clobbers } = function.signature;
        let unset = Liveness::new(function, &signatures).on_entry[0] & clobbers & !reads;
        if let Some(register) = registers().find(|&register| unset & bit(register) != 0) {
            return Err(flaw(function, 0, format!("{register} may be read before it is written, and is no parameter")));
        }
    }
    Ok(())
}

fn verify_block(program: &Program, function: &Function, block: &Block, signatures: &Signatures) -> Result<(), String> {
    use Instruction::*;
    for (inst, _) in &block.insts {
        let is_sound = match *inst {
            Inst::Plain(NumBuild(_) | Jump(..) | CallFwd | CallBwd | CallBwdR | Return(_) | HaltD | HaltA | HaltB) => {
                false
            }
            Inst::Plain(plain) => {
                with_operands(plain, |read| read, |written| written).is_some() && !moves_onto_itself(inst)
            }
            Inst::Call(id) => id != ENTRY && program.functions.get(id).is_some_and(|callee| !callee.blocks.is_empty()),
            _ => true,
        };
        if !is_sound {
            return Err(format!("{inst:?} cannot stand in a block"));
        }
    }
    if block.targets().any(|target| target >= function.blocks.len()) {
        return Err("a target does not exist".into());
    }
    let at_end = if matches!(block.terminator, Terminator::Branch { .. }) { FLAG } else { 0 };
    let at_start = block_effects(&block.insts, signatures).iter().rfold(at_end, |live, inst| inst.live_before(live));
    if at_start & FLAG != 0 { Err("the flag is read before it is written".into()) } else { Ok(()) }
}
