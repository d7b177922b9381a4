//! The card machine of Yin and Churchill.

pub mod assembly;
mod instruction;

pub use instruction::{Condition, Direction, Instruction, Reg};
