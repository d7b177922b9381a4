//! Builds operations on naturals, leaving out those that change nothing.

use rustc_hash::FxHashMap;

use crate::int::*;
use crate::ir::{Block, Builder, Field, NATURAL, Op, TerminatorKind, Value, Values};
use crate::passes::LONGEST_WAIT;

pub struct Naturals<'a> {
    pub builder: Builder<'a>,
    /// The values that are another times a constant.
    multiples: FxHashMap<Value, (Value, Int)>,
    /// The values that have had a constant added, so that a second one can join the first.
    shifts: FxHashMap<Value, (Shifted, Int)>,
    /// For some values, one that takes less work and is zero exactly when the first is.
    witnesses: FxHashMap<Value, Value>,
    /// The values that have been joined from a rest and a low byte, so that splitting them again nearby is free.
    joined: FxHashMap<Value, (Block, usize, [Value; 2])>,
}

/// `base - less`, to which a constant was added.
#[derive(Clone)]
struct Shifted {
    base: Value,
    less: Option<Value>,
}

/// Whether, in some pair, the first is less than the second. With no pair, that is false.
#[derive(Clone, Default)]
pub struct Test {
    pub pairs: Values,
    pub negated: bool,
}

impl Test {
    pub fn negate_if(self, negate: bool) -> Test {
        Test { negated: self.negated != negate, ..self }
    }
}

impl<'a> Naturals<'a> {
    pub fn new(builder: Builder<'a>) -> Naturals<'a> {
        let (multiples, shifts, witnesses, joined) = Default::default();
        Naturals { builder, multiples, shifts, witnesses, joined }
    }

    pub fn number(&mut self, number: impl Into<Int>) -> Value {
        self.builder.constant(NATURAL, number)
    }

    pub fn known(&self, value: Value) -> Option<Int> {
        self.builder.function.constant(value).cloned()
    }

    /// The operands with any constant second.
    fn ordered(&self, a: Value, b: Value) -> (Value, Value) {
        if self.builder.function.is_constant(a) { (b, a) } else { (a, b) }
    }

    pub fn sum(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.ordered(a, b);
        if self.known(b) == Some(Int::ZERO) { a } else { self.builder.value(Op::Sum, &[a, b], NATURAL) }
    }

    /// `a - b`, or `a` if that would be negative.
    pub fn difference(&mut self, a: Value, b: Value) -> Value {
        match self.known(b) == Some(Int::ZERO) {
            true => a,
            false if a == b => self.number(0),
            false => self.builder.value(Op::SubCond, &[a, b], NATURAL),
        }
    }

    /// Adds a number of either sign. The result must not be negative.
    pub fn shift(&mut self, a: Value, by: &Int) -> Value {
        // A step of one or two needs no constant, so it is better taken from the value at hand.
        let earlier = self.shifts.get(&a).filter(|_| by.bit_length() > 2).cloned();
        let (from, by) =
            earlier.map_or((Shifted { base: a, less: None }, by.clone()), |(from, first)| (from, first + by));
        let magnitude = self.number(by.abs());
        let moved =
            if by.is_negative() { self.difference(from.base, magnitude) } else { self.sum(from.base, magnitude) };
        let result = from.less.map_or(moved, |less| self.difference(moved, less));
        if by.bit_length() > 2 && self.known(result).is_none() {
            self.shifts.insert(result, (from, by));
        }
        result
    }

    /// `a + lift - b`, which must not be negative.
    pub fn lifted_difference(&mut self, a: Value, lift: &Int, b: Value) -> Value {
        let lifted = self.shift(a, lift);
        let result = self.difference(lifted, b);
        if result != lifted && self.known(result).is_none() && (!lift.is_zero() || self.known(a).is_some()) {
            self.shifts.insert(result, (Shifted { base: a, less: Some(b) }, lift.clone()));
        }
        result
    }

    pub fn product(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.ordered(a, b);
        match self.known(b) {
            Some(factor) => self.times(a, factor),
            None => self.builder.value(Op::Product, &[a, b], NATURAL),
        }
    }

    pub fn times(&mut self, a: Value, factor: Int) -> Value {
        if factor.is_one() {
            return a;
        }
        let constant = self.number(factor.clone());
        if factor.is_zero() {
            return constant;
        }
        let product = self.builder.value(Op::Product, &[a, constant], NATURAL);
        if self.known(product).is_none() {
            self.multiples.insert(product, (a, factor));
            self.note_witness(product, a);
        }
        product
    }

    pub fn note_witness(&mut self, value: Value, witness: Value) {
        if self.known(value).is_none() {
            self.witnesses.insert(value, self.witness(witness));
        }
    }

    fn witness(&self, value: Value) -> Value {
        self.witnesses.get(&value).copied().unwrap_or(value)
    }

    fn position(&self) -> usize {
        self.builder.function[self.builder.block].insts.len()
    }

    /// `rest * 256 + byte`
    pub fn join_byte(&mut self, rest: Value, byte: Value) -> Value {
        let raised = self.times(rest, 256.into());
        let whole = self.sum(raised, byte);
        if self.known(whole).is_none() {
            self.joined.insert(whole, (self.builder.block, self.position(), [rest, byte]));
        }
        whole
    }

    /// Quotient and remainder by a power of 256, if they are the bytes that the value was joined from.
    fn split_joined(&mut self, a: Value, divisor: &Int) -> Option<[Value; 2]> {
        let is_near =
            |block: Block, since: usize| block == self.builder.block && self.position() <= since + LONGEST_WAIT;
        let &(.., [rest, byte]) = self.joined.get(&a).filter(|joined| is_near(joined.0, joined.1))?;
        let (higher, excess) = divisor.div_rem(&256.into());
        if !excess.is_zero() {
            return None;
        }
        let [quotient, low] = if higher.is_one() { [rest, self.number(0)] } else { self.split_joined(rest, &higher)? };
        Some([quotient, self.join_byte(low, byte)])
    }

    /// Quotient and remainder.
    pub fn divide(&mut self, a: Value, divisor: Value) -> [Value; 2] {
        if let Some(divisor) = self.known(divisor).filter(|divisor| !divisor.is_zero()) {
            if let Some(a) = self.known(a) {
                return [self.number(&a / &divisor), self.number(a % divisor)];
            }
            if let Some(parts) = self.split_joined(a, &divisor) {
                return parts;
            }
            let (base, factor) = self.multiples.get(&a).cloned().unwrap_or((a, Int::ONE));
            if factor.mod_floor(&divisor).is_zero() {
                return [self.times(base, factor / divisor), self.number(0)];
            }
        }
        let results = self.builder.emit(Op::DivRem, &[a, divisor], &[NATURAL; 2]);
        [results[0], results[1]]
    }

    pub fn divide_by(&mut self, a: Value, divisor: Int) -> [Value; 2] {
        let divisor = self.number(divisor);
        self.divide(a, divisor)
    }

    /// The entry of a table that no longer changes.
    pub fn look_up(&mut self, table: u64, index: Value) -> Value {
        let address = self.shift(index, &table.into());
        self.builder.value(Op::LoadCell(Field::TABLE), &[address], NATURAL)
    }

    pub fn less(&mut self, a: Value, b: Value) -> Test {
        if a == b {
            return Test::default();
        }
        // Zero has a test of its own, which needs no constant.
        if self.known(a) == Some(Int::ZERO) && self.known(b).is_none() {
            return self.below(b, Int::ONE).negate_if(true);
        }
        Test { pairs: Values::from_slice(&[a, b]), negated: false }
    }

    pub fn below(&mut self, a: Value, bound: Int) -> Test {
        let a = if bound.is_one() { self.witness(a) } else { a };
        Test { pairs: Values::from_slice(&[a, self.number(bound)]), negated: false }
    }

    /// Ends the block, and goes to the first target if the test holds.
    pub fn branch(&mut self, test: &Test, [holds, fails]: [Block; 2]) {
        let [less, otherwise] = if test.negated { [fails, holds] } else { [holds, fails] };
        match test.pairs.is_empty() {
            true => self.builder.jump(otherwise, &[]),
            false => self.builder.terminate(TerminatorKind::BranchLess, &test.pairs, &[less, otherwise]),
        }
    }

    /// 1 if the test holds, else 0.
    pub fn truth(&mut self, test: Test) -> Value {
        match test.pairs.is_empty() {
            true => self.number(test.negated),
            false => self.builder.value(Op::AnyLess { negated: test.negated }, &test.pairs, NATURAL),
        }
    }
}
