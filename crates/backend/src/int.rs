//! Unbounded integers, and the arithmetic on them that the passes share.

pub use num_integer::Integer as _;
pub use num_traits::{One as _, Signed as _, ToPrimitive as _, Zero as _};
use topdeck_machine::Instruction;

pub type Int = num_bigint::BigInt;

pub fn pow2(exponent: u32) -> Int {
    Int::ONE << exponent
}

/// The largest unsigned value of a width.
pub fn mask(width: u32) -> Int {
    pow2(width) - 1
}

pub trait IntExt {
    /// The bits needed for the magnitude.
    fn bit_length(&self) -> u32;
    /// The low bits, read as unsigned.
    fn unsigned(&self, width: u32) -> Int;
    /// The low bits, read as two's complement.
    fn signed(&self, width: u32) -> Int;
    /// The base-144 digits that `NumBuild` needs, most significant first.
    fn digits(&self) -> Vec<u8>;
}

impl IntExt for Int {
    fn bit_length(&self) -> u32 {
        self.bits() as u32
    }

    fn unsigned(&self, width: u32) -> Int {
        if !self.is_negative() && self.bit_length() <= width { self.clone() } else { self & mask(width) }
    }

    fn signed(&self, width: u32) -> Int {
        let low = self.unsigned(width);
        if low.bit_length() == width { low - pow2(width) } else { low }
    }

    fn digits(&self) -> Vec<u8> {
        self.magnitude().to_radix_be(Instruction::BASE.into())
    }
}
