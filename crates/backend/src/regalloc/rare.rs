//! Has a function that hardly ever runs save what it changes, so that its callers need not make room for it.

use topdeck_machine::{Instruction, Reg};

use super::registers::members;
use crate::ir::{SourceLoc, StaticCells};
use crate::mir::{Block, Inst, RegSet, Terminator, bit};

/// Returns the registers that still change. The function must have no results, and no jump to its first block.
pub fn preserve_registers(blocks: &mut [Block], changed: RegSet, statics: &mut StaticCells) -> RegSet {
    let cells: Vec<(Reg, u64)> =
        members(changed & !bit(Reg::R0)).map(|register| (register, statics.allocate(1))).collect();
    let each = |access: fn(Reg) -> Instruction| {
        let insts = cells
            .iter()
            .flat_map(move |&(register, cell)| [Inst::Constant(cell.into()), Inst::Plain(access(register))]);
        insts.map(|inst| (inst, SourceLoc::UNKNOWN))
    };
    blocks[0].insts.splice(0..0, each(|register| Instruction::Store(Reg::R0, register)));
    for block in blocks.iter_mut().filter(|block| block.terminator == Terminator::Return) {
        block.insts.extend(each(|register| Instruction::Load(register, Reg::R0)));
    }
    bit(Reg::R0)
}
