//! Arithmetic on halves and numbers. Constants are folded and upper bounds are kept, which removes most guards.

use super::Translator;
use super::path::{Half, Number};
use crate::frame::{self, Frame};
use crate::word::{BIG, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData, Signature, Value};
use std::mem::offset_of;

const TRUE: Half = Half::Constant(1);

impl Translator<'_, '_> {
    fn values(&mut self, a: Half, b: Half) -> (Value, Value) {
        (self.value(a), self.value(b))
    }

    fn concatenate(&mut self, number: Number) -> Value {
        let (low, high) = self.values(number.low, number.high);
        self.builder.ins().iconcat(low, high)
    }

    /// Takes a value of 128 bits apart.
    fn split(&mut self, value: Value, max: Word) -> Number {
        let (low, high) = self.builder.ins().isplit(value);
        bounded(low, high, max)
    }

    pub(super) fn compare(&mut self, condition: IntCC, a: Half, b: Half) -> Half {
        let (a, b) = self.values(a, b);
        Half::truth(self.builder.ins().icmp(condition, a, b))
    }

    pub(super) fn less(&mut self, a: Number, b: Number) -> Half {
        if a.is_narrow() && b.is_narrow() {
            return match () {
                _ if a.low.max() < b.low.min() => TRUE,
                _ if a.low.min() >= b.low.max() => Half::ZERO,
                _ => self.compare(IntCC::UnsignedLessThan, a.low, b.low),
            };
        }
        let (a, b) = (self.concatenate(a), self.concatenate(b));
        Half::truth(self.builder.ins().icmp(IntCC::UnsignedLessThan, a, b))
    }

    /// `condition` is `Equal` or `NotEqual`.
    pub(super) fn compare_with_zero(&mut self, condition: IntCC, a: Number) -> Half {
        match self.or(a.low, a.high) {
            Half::Constant(bits) => Half::Constant(((bits == 0) == (condition == IntCC::Equal)).into()),
            bits => self.compare(condition, bits, Half::ZERO),
        }
    }

    fn or(&mut self, a: Half, b: Half) -> Half {
        match (a, b) {
            (Half::Constant(a), Half::Constant(b)) => Half::Constant(a | b),
            (Half::ZERO, other) | (other, Half::ZERO) => other,
            _ => {
                let (x, y) = self.values(a, b);
                Half::at_most(self.builder.ins().bor(x, y), u64::MAX >> (a.max() | b.max()).leading_zeros())
            }
        }
    }

    pub(super) fn either(&mut self, a: Half, b: Half) -> Half {
        if a == TRUE || b == TRUE { TRUE } else { self.or(a, b) }
    }

    pub(super) fn truth_as_number(&mut self, truth: Half) -> Number {
        Number::narrow(match truth {
            Half::Constant(_) => truth,
            Half::Variable { value, .. } => Half::at_most(self.builder.ins().uextend(I64, value), 1),
        })
    }

    /// Gives the half with its new bound.
    pub(super) fn guard_at_most(&mut self, half: Half, max: u64) -> Half {
        if half.max() <= max {
            return half;
        }
        let fits = self.compare(IntCC::UnsignedLessThanOrEqual, half, Half::Constant(max));
        self.guard(fits);
        Half::at_most(self.value(half), max)
    }

    pub(super) fn guard_not_big(&mut self, number: Number) {
        if number.max() == BIG {
            let (low, high) = self.values(number.low, number.high);
            let both = Half::any(self.builder.ins().band(low, high));
            self.guard_at_most(both, u64::MAX - 1);
        }
    }

    pub(super) fn add(&mut self, a: Number, b: Number) -> Number {
        let max = a.max().checked_add(b.max());
        match (a.as_constant(), b.as_constant(), max) {
            (Some(_), Some(_), Some(sum)) if sum != BIG => return Number::constant(sum),
            (Some(0), _, _) => return b,
            (_, Some(0), _) => return a,
            _ => {}
        }
        let narrow_max = max.and_then(|max| u64::try_from(max).ok());
        if a.is_narrow() && b.is_narrow() && (narrow_max.is_some() || !self.site().wide_result) {
            let (x, y) = self.values(a.low, b.low);
            let sum = Half::at_most(self.builder.ins().iadd(x, y), narrow_max.unwrap_or(u64::MAX));
            if narrow_max.is_none() {
                let wrapped = self.compare(IntCC::UnsignedLessThan, sum, b.low);
                self.guard_on(wrapped, false);
            }
            return Number::narrow(sum);
        }
        let (x, y) = (self.concatenate(a), self.concatenate(b));
        let sum = self.builder.ins().iadd(x, y);
        let sum = self.split(sum, max.unwrap_or(BIG));
        if max.is_none() {
            let wrapped = self.less(sum, b);
            self.guard_on(wrapped, false);
        }
        self.guard_not_big(sum);
        sum
    }

    /// Gives `a` unchanged where it is less than `b`, and whether it is.
    pub(super) fn subtract(&mut self, a: Number, b: Number) -> (Number, Half) {
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant()) {
            return (Number::constant(a.checked_sub(b).unwrap_or(a)), Half::Constant((a < b).into()));
        }
        let mut borrow = self.less(a, b);
        if !self.site().has_borrowed {
            self.guard_on(borrow, false);
            borrow = Half::ZERO;
        }
        let (x, y) = if a.is_narrow() { self.values(a.low, b.low) } else { (self.concatenate(a), self.concatenate(b)) };
        let difference = self.builder.ins().isub(x, y);
        let result = match borrow {
            Half::ZERO => difference,
            Half::Constant(_) => x,
            Half::Variable { value, .. } => self.builder.ins().select(value, x, difference),
        };
        let result = if a.is_narrow() {
            Number::narrow(Half::at_most(result, a.low.max()))
        } else {
            self.split(result, a.max())
        };
        (result, borrow)
    }

    pub(super) fn multiply(&mut self, a: Number, b: Number) -> Number {
        let max = a.max().checked_mul(b.max());
        if let (Some(_), Some(_), Some(product)) = (a.as_constant(), b.as_constant(), max.filter(|&max| max != BIG)) {
            return Number::constant(product);
        }
        let fits_a_half = max.is_some_and(|max| max <= u64::MAX.into());
        if a.is_narrow() && b.is_narrow() && (fits_a_half || !self.site().wide_result) {
            return Number::narrow(self.multiply_halves(a.low, b.low));
        }
        if !a.is_narrow() && !b.is_narrow() {
            let [a_fits, b_fits] = [a, b].map(|factor| self.compare(IntCC::Equal, factor.high, Half::ZERO));
            let one_fits = self.either(a_fits, b_fits);
            self.guard(one_fits);
        }
        let [x, y] = [a.low, b.low].map(|half| {
            let value = self.value(half);
            self.builder.ins().uextend(I128, value)
        });
        let lows = self.builder.ins().imul(x, y);
        let lows = self.split(lows, Word::from(a.low.max()) * Word::from(b.low.max()));
        // At least one of the two is 0.
        let crossed = (self.multiply_halves(a.high, b.low), self.multiply_halves(a.low, b.high));
        let crossed = self.or(crossed.0, crossed.1);
        self.add(lows, Number { low: Half::ZERO, high: crossed })
    }

    /// Guards against a product that is no half.
    fn multiply_halves(&mut self, a: Half, b: Half) -> Half {
        let (a, b) = match (a, b) {
            (Half::ZERO, _) | (_, Half::ZERO) => return Half::ZERO,
            (other, Half::Constant(factor)) | (Half::Constant(factor), other) => {
                (self.guard_at_most(other, u64::MAX / factor), Half::Constant(factor))
            }
            _ => (a, b),
        };
        let (x, y) = self.values(a, b);
        if let Some(max) = a.max().checked_mul(b.max()) {
            return Half::at_most(self.builder.ins().imul(x, y), max);
        }
        let (product, overflows) = self.builder.ins().umul_overflow(x, y);
        self.guard_on(Half::truth(overflows), false);
        Half::any(product)
    }

    /// Gives the quotient and the remainder.
    pub(super) fn divide(&mut self, a: Number, b: Number) -> (Number, Number) {
        match (a.as_constant(), b.as_constant().filter(|&divisor| divisor > 0)) {
            (Some(a), Some(b)) => return (Number::constant(a / b), Number::constant(a % b)),
            (_, Some(b)) if a.max() < b => return (Number::constant(0), a),
            (_, Some(b)) if b.is_power_of_two() => return self.split_at_bit(a, b.ilog2()),
            _ => {}
        }
        let is_zero = self.compare_with_zero(IntCC::Equal, b);
        self.guard_on(is_zero, false);
        let quotient_max = a.max() / b.as_constant().unwrap_or(1).max(1);
        let remainder_max = a.max().min(b.max().saturating_sub(1));
        if a.is_narrow() && b.is_narrow() {
            let (x, y) = self.values(a.low, b.low);
            let quotient = self.builder.ins().udiv(x, y);
            let taken = self.builder.ins().imul(quotient, y);
            let remainder = self.builder.ins().isub(x, taken);
            let narrow = |value, max: Word| Number::narrow(Half::at_most(value, max as u64));
            return (narrow(quotient, quotient_max), narrow(remainder, remainder_max));
        }
        let [quotient_low, quotient_high, remainder_low, remainder_high] =
            self.call_divide([a.low, a.high, b.low, b.high]);
        (bounded(quotient_low, quotient_high, quotient_max), bounded(remainder_low, remainder_high, remainder_max))
    }

    fn call_divide(&mut self, halves: [Half; 4]) -> [Value; 4] {
        let offset = self.constant(offset_of!(Frame, division) as u64);
        let operands = self.builder.ins().iadd(self.frame, offset);
        for (half, offset) in halves.into_iter().zip([0, 8, 16, 24]) {
            let value = self.value(half);
            self.builder.ins().store(MemFlagsData::trusted(), value, operands, offset);
        }
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params.push(AbiParam::new(I64));
        let signature = self.builder.import_signature(signature);
        let function = self.constant((frame::divide as *const ()).expose_provenance() as u64);
        self.builder.ins().call_indirect(signature, function, &[operands]);
        [0, 8, 16, 24].map(|offset| self.builder.ins().load(I64, MemFlagsData::trusted(), operands, offset))
    }

    /// The bits from `bit` up, and those below it.
    fn split_at_bit(&mut self, a: Number, bit: u32) -> (Number, Number) {
        if let Some(bit) = bit.checked_sub(u64::BITS) {
            let (above, below) = self.split_half(a.high, bit);
            return (Number::narrow(above), Number { low: a.low, high: below });
        }
        let ((low_above, remainder), (high, high_below)) = (self.split_half(a.low, bit), self.split_half(a.high, bit));
        let mut low = low_above;
        if high_below != Half::ZERO {
            let (x, y) = self.values(high_below, Half::Constant((u64::BITS - bit).into()));
            let carried = Half::at_most(self.builder.ins().ishl(x, y), high_below.max() << (u64::BITS - bit));
            low = self.or(low, carried);
        }
        (Number { low, high }, Number::narrow(remainder))
    }

    fn split_half(&mut self, half: Half, bit: u32) -> (Half, Half) {
        let mask = (1 << bit) - 1;
        match half {
            Half::Constant(value) => (Half::Constant(value >> bit), Half::Constant(value & mask)),
            Half::Variable { value, max } => {
                let (shift, bits) = self.values(Half::Constant(bit.into()), Half::Constant(mask));
                let (above, below) = (self.builder.ins().ushr(value, shift), self.builder.ins().band(value, bits));
                (Half::at_most(above, max >> bit), Half::at_most(below, max.min(mask)))
            }
        }
    }
}

fn bounded(low: Value, high: Value, max: Word) -> Number {
    Number {
        low: Half::at_most(low, max.try_into().unwrap_or(u64::MAX)),
        high: Half::at_most(high, (max >> 64) as u64),
    }
}
