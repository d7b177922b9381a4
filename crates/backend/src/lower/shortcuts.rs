//! Operations whose operands are likely to make them easy, which a few steps find out at run time.
//!
//! An and with a variable is mostly by a mask such as `size - 1`, and so a remainder. An or with a shifted value mostly
//! adds a field to others, and so is a sum.

use super::Lowering;
use super::form::Form;
use super::naturals::Test;
use crate::int::*;
use crate::ir::{BinaryOp, NATURAL, Op, Value};

impl Lowering<'_> {
    /// Takes the operands and their canonical forms.
    pub fn by_shortcut(&mut self, op: BinaryOp, values: [Value; 2], forms: [&Form; 2]) -> Option<Value> {
        if self.level.for_size() || forms.iter().any(|form| form.bounds.single().is_some()) {
            return None;
        }
        let general = |this: &mut Self| this.in_general(op, forms[0], forms[1]);
        match op {
            BinaryOp::And if forms.iter().all(|form| form.bounds.high.bit_length() > 8) => {
                let side = self.likely_mask(values)?;
                let mut modulus = self.out.shift(forms[side].node, &Int::ONE);
                // Only a power of two divides a greater one.
                let greater = self.out.number(pow2(forms[side].bounds.high.bit_length().next_multiple_of(16)));
                let [_, excess] = self.out.divide(greater, modulus);
                let mut test = self.out.below(excess, Int::ONE);
                if self.depth(values[side]) < self.loops.depth(self.block) {
                    // The loop then needs one value for both the test and the division.
                    let is_mask = self.out.truth(test);
                    modulus = self.out.product(modulus, is_mask);
                    test = self.out.below(modulus, Int::ONE).negate_if(true);
                }
                let remainder = |this: &mut Self| this.out.divide(forms[1 - side].node, modulus)[1];
                Some(self.unless_rare(&test, remainder, general))
            }
            BinaryOp::Or => {
                let count = |side: usize| {
                    let whole = self.definitions[values[side]].filter(|inst| inst.op == Op::Trunc).map(|it| it.args[0]);
                    self.shape(whole.unwrap_or(values[side])).filter(|it| it.0 == BinaryOp::Shl).map(|it| (side, it.2))
                };
                let (side, count) = count(1).or(count(0))?;
                let power = self.power(count).node;
                let test = self.out.less(forms[1 - side].node, power);
                Some(self.unless_rare(&test, |this| this.out.sum(forms[0].node, forms[1].node), general))
            }
            _ => None,
        }
    }

    /// The operand that is a size less one, or that a loop does not change, or that is fetched for this.
    fn likely_mask(&self, values: [Value; 2]) -> Option<usize> {
        let likelihood = |side: usize| match self.shape(values[side]) {
            Some((BinaryOp::Add, _, step)) if self.is_number(step, -1) => 3,
            _ if self.depth(values[side]) < self.depth(values[1 - side]) => 2,
            _ => u8::from(self.is_fetched(values[side]) && !self.is_fetched(values[1 - side])),
        };
        (0..2).max_by_key(|&side| likelihood(side)).filter(|&side| likelihood(side) > 0)
    }

    /// Whether a value is all or a part of a cell that is not an element of an array.
    fn is_fetched(&self, value: Value) -> bool {
        self.definitions[value].is_some_and(|inst| match inst.op {
            Op::ZExt | Op::Trunc => self.is_fetched(inst.args[0]),
            Op::Binary(BinaryOp::LShr, _) => self.source.is_constant(inst.args[1]) && self.is_fetched(inst.args[0]),
            Op::LoadCell(_) => self.definitions[inst.args[0]].is_none_or(|address| {
                !matches!(address.op, Op::Offset { .. }) || self.source.is_constant(address.args[1])
            }),
            _ => false,
        })
    }

    /// A number that may lie a little below zero, as `count - 1` does, wrapped. Adding the modulus and taking it off
    /// again would be four steps, and testing is two.
    pub fn wrap_by_test(&mut self, form: &Form, bits: u32) -> Option<Value> {
        let is_near = form.offset.is_negative() && form.offset.bit_length() < 7 && form.bounds.high < pow2(bits);
        if !is_near || form.bounds.high.bit_length() < 16 || self.level.for_size() || self.loops.depth(self.block) == 0
        {
            return None;
        }
        let test = self.out.below(form.node, -&form.offset).negate_if(true);
        let shifted = |by: Int| move |this: &mut Self| this.out.shift(form.node, &by);
        Some(self.unless_rare(&test, shifted(form.offset.clone()), shifted(pow2(bits) + &form.offset)))
    }

    /// Gives the first result if the test holds, as it mostly does. Neither arm may make a form.
    fn unless_rare(
        &mut self,
        test: &Test,
        usual: impl FnOnce(&mut Self) -> Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let [holds, fails, after] =
            [&[][..], &[], &[NATURAL]].map(|params| self.out.builder.function.add_block(params));
        self.out.branch(test, [holds, fails]);
        self.out.builder.block = holds;
        let quick = usual(self);
        self.out.builder.jump(after, &[quick]);
        self.out.builder.block = fails;
        self.out.builder.effect(Op::Cold, &[]);
        let slow = rare(self);
        self.out.builder.jump(after, &[slow]);
        self.out.builder.enter(after)[0]
    }
}
