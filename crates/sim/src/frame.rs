//! The part of the state that native code reads and writes.

use crate::word::Word;
use topdeck_machine::Reg;

pub const OUTPUT_CAPACITY: usize = 256;

#[repr(C)]
pub struct Frame {
    pub registers: [Word; Reg::COUNT],
    /// The steps that native code may still take before it must come back at the next loop.
    pub fuel: i64,
    /// The entries on the return stack, and how many it has room for.
    pub depth: u64,
    pub stack_room: u64,
    pub output_count: u64,
    /// Always 0. It stands in for a half whose page is not there.
    pub blank: u64,
    /// 0 or 1.
    pub flag: u8,
    /// Dividend and divisor for [`divide`], which replaces them with quotient and remainder.
    pub division: [Word; 2],
    /// What native code has written since it was entered.
    pub output: [u64; OUTPUT_CAPACITY],
}

impl Default for Frame {
    fn default() -> Frame {
        Frame {
            registers: [0; Reg::COUNT],
            fuel: 0,
            depth: 0,
            stack_room: 0,
            output_count: 0,
            blank: 0,
            flag: 0,
            division: [0; 2],
            output: [0; OUTPUT_CAPACITY],
        }
    }
}

/// Called by native code, since Cranelift has no division of 128 bits. The divisor is not 0.
pub extern "C" fn divide(operands: &mut [Word; 2]) {
    let [dividend, divisor] = *operands;
    let quotient = dividend / divisor;
    *operands = [quotient, dividend - quotient * divisor];
}
