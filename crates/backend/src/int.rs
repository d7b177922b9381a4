//! Unbounded integers, and the arithmetic on them that the passes share.

use dashu_int::ops::{BitTest, DivEuclid, RemEuclid, UnsignedAbs};

pub type Int = dashu_int::IBig;

pub fn pow2(exponent: u32) -> Int {
    Int::ONE << exponent as usize
}

/// The largest unsigned value of a width.
pub fn mask(width: u32) -> Int {
    pow2(width) - 1
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub trait IntExt {
    fn is_negative(&self) -> bool;
    fn magnitude(&self) -> Int;
    /// The bits needed for the magnitude.
    fn bits(&self) -> u32;
    /// Division by a positive number, rounded down.
    fn floor_div(&self, divisor: &Int) -> Int;
    /// Division by a positive number, rounded up.
    fn ceil_div(&self, divisor: &Int) -> Int;
    /// The remainder that is not negative.
    fn modulo(&self, divisor: &Int) -> Int;
    /// The low bits, read as unsigned.
    fn unsigned(&self, width: u32) -> Int;
    /// The low bits, read as two's complement.
    fn signed(&self, width: u32) -> Int;
    fn to_u64(&self) -> Option<u64>;
    fn to_i64(&self) -> Option<i64>;
    /// The base-144 digits that `NumBuild` needs, most significant first.
    fn digits(&self) -> Vec<u8>;
}

impl IntExt for Int {
    fn is_negative(&self) -> bool {
        *self < Int::ZERO
    }

    fn magnitude(&self) -> Int {
        self.unsigned_abs().into()
    }

    fn bits(&self) -> u32 {
        self.unsigned_abs().bit_len() as u32
    }

    fn floor_div(&self, divisor: &Int) -> Int {
        self.div_euclid(divisor)
    }

    fn ceil_div(&self, divisor: &Int) -> Int {
        -(-self).floor_div(divisor)
    }

    fn modulo(&self, divisor: &Int) -> Int {
        self.rem_euclid(divisor).into()
    }

    fn unsigned(&self, width: u32) -> Int {
        self & mask(width)
    }

    fn signed(&self, width: u32) -> Int {
        let low = self.unsigned(width);
        if low.bits() == width { low - pow2(width) } else { low }
    }

    fn to_u64(&self) -> Option<u64> {
        self.try_into().ok()
    }

    fn to_i64(&self) -> Option<i64> {
        self.try_into().ok()
    }

    fn digits(&self) -> Vec<u8> {
        let mut rest = self.unsigned_abs();
        let mut digits = Vec::new();
        loop {
            digits.push(&rest % 144u8);
            rest /= 144u8;
            if rest.is_zero() {
                digits.reverse();
                return digits;
            }
        }
    }
}
