//! The stack of unbounded integers, and the limits that a real computer sets it.

use std::io;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// How far the stack may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    pub stack_entries: usize,
    /// The most bits in one number, without its sign.
    pub number_bits: u64,
    /// The most bytes in the digits of all numbers together.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { stack_entries: 1 << 24, number_bits: 1 << 24, memory_bytes: 1 << 30 }
    }
}

impl Limits {
    pub(crate) fn check_bits(&self, bits: u64) -> Result<(), Cause> {
        if bits > self.number_bits { Err(Cause::NumberLimit(self.number_bits)) } else { Ok(()) }
    }
}

/// What a roll does when its depth is negative, or more than the stack holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BadRoll {
    #[default]
    Ignore,
    /// Its depth and count are gone all the same, as in npiet.
    Pop,
}

/// Why a command was not carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    #[error("the stack grows past {0} entries")]
    StackLimit(usize),
    #[error("a number grows past {0} bits")]
    NumberLimit(u64),
    #[error("the stack's numbers take more than {0} bytes")]
    MemoryLimit(u64),
    #[error("cannot read the input or write the output: {0}")]
    Io(#[from] io::Error),
}

pub(crate) struct Stack {
    pub limits: Limits,
    values: Vec<BigInt>,
    bits: u64,
}

impl Stack {
    pub fn new(limits: Limits) -> Self {
        Self { limits, values: Vec::new(), bits: 0 }
    }

    pub fn values(&self) -> &[BigInt] {
        &self.values
    }

    pub fn pop(&mut self) -> Option<BigInt> {
        self.values.pop().inspect(|value| self.bits -= value.bits())
    }

    pub fn push(&mut self, value: BigInt) -> Result<(), Cause> {
        self.limits.check_bits(value.bits())?;
        if self.values.len() >= self.limits.stack_entries {
            return Err(Cause::StackLimit(self.limits.stack_entries));
        }
        if (self.bits + value.bits()) / 8 > self.limits.memory_bytes {
            return Err(Cause::MemoryLimit(self.limits.memory_bytes));
        }
        self.bits += value.bits();
        self.values.push(value);
        Ok(())
    }

    /// Replaces the top two values with what `operation` makes of the lower and the upper one, if it makes anything.
    pub fn combine(&mut self, operation: impl Fn(&BigInt, &BigInt) -> Option<BigInt>) -> Result<(), Cause> {
        let Some(result) = self.values.last_chunk().and_then(|[lower, upper]| operation(lower, upper)) else {
            return Ok(());
        };
        self.limits.check_bits(result.bits())?;
        self.drop_two();
        self.push(result)
    }

    pub fn roll(&mut self, bad_roll: BadRoll) {
        let [below @ .., depth, count] = &mut self.values[..] else { return };
        match depth.to_usize().and_then(|depth| below.len().checked_sub(depth)) {
            Some(start) if !depth.is_zero() => {
                below[start..].rotate_right(count.mod_floor(depth).to_usize().expect("it is less than the depth"));
            }
            None if bad_roll == BadRoll::Ignore => return,
            _ => {}
        }
        self.drop_two();
    }

    fn drop_two(&mut self) {
        self.pop();
        self.pop();
    }
}
