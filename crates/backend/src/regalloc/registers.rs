//! Sets of registers.

use topdeck_machine::Reg;

use crate::mir::{RegSet, bit};

/// All but r0.
pub const ALLOCATABLE: RegSet = 0xffe;

/// The allocatable registers of a set, in the order in which they are given out. One order for all functions keeps
/// what a callee changes clear of what its callers keep. r6 is last because `Divide` needs it.
pub fn members(set: RegSet) -> impl Iterator<Item = Reg> + Clone {
    [1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 6].into_iter().map(Reg::new).filter(move |&register| set & bit(register) != 0)
}

pub fn set_of(registers: impl IntoIterator<Item = Reg>) -> RegSet {
    registers.into_iter().fold(0, |set, register| set | bit(register))
}
