//! Addition, multiplication, division and shifts.

use super::Lowering;
use super::accumulators::{SUM_BITS, TERM_BITS};
use super::form::{Form, limit};
use crate::analysis::Interval;
use crate::int::*;
use crate::ir::{Value, View, WrapFlags};

/// The bits by which a few additions may lengthen a product.
const CARRY_BITS: u32 = 4;
/// A constant with more bits takes more than three digits.
const LONG_OFFSET_BITS: u32 = 21;

impl Lowering<'_> {
    /// Forms of both values that are exact in one view, if they are at hand.
    pub fn try_exact_pair(&mut self, a: Value, b: Value, view: View) -> Option<(Form, Form)> {
        self.try_exact(a, view).zip(self.try_exact(b, view))
    }

    pub fn add(&mut self, a: Value, b: Value, flags: WrapFlags) -> Form {
        let width = self.source.width(a);
        for view in View::BOTH.into_iter().filter(|&view| flags.holds_in(view)) {
            if let Some((a, b)) = self.try_exact_pair(a, b, view) {
                return self.sum(a, b, width).within(&Interval::full(width, view));
            }
        }
        let (a, b) = (self.form(a), self.form(b));
        self.sum(a, b, width)
    }

    pub fn sum(&mut self, mut a: Form, mut b: Form, width: u32) -> Form {
        if a.node_bounds().high + b.node_bounds().high >= limit(width) {
            (a, b) = (self.shrunk(a, width), self.shrunk(b, width));
        }
        Form { node: self.out.sum(a.node, b.node), offset: a.offset + b.offset, bounds: a.bounds.plus(&b.bounds) }
    }

    pub fn accumulator_form(&self, node: Value, offset: Int) -> Form {
        Form { node, bounds: Interval::new(0, mask(SUM_BITS)).shifted(&offset), offset }
    }

    /// An accumulator as a natural with no offset. Offsets only ever grow, so this is an addition.
    pub fn running_total(&mut self, accumulator: Value) -> Value {
        let form = self.form(accumulator);
        self.unbiased(form, self.source.width(accumulator)).node
    }

    pub fn accumulate(&mut self, accumulator: Value, term: Value) -> Form {
        let (total, term) = (self.running_total(accumulator), self.congruent(term, TERM_BITS));
        let node = self.out.sum(total, term.node);
        self.accumulator_form(node, Int::ZERO)
    }

    /// Adds a multiple of the modulus that is no less than the term, and takes the term off.
    pub fn accumulate_negated(&mut self, accumulator: Value, term: Value) -> Form {
        let (total, term) = (self.running_total(accumulator), self.congruent(term, TERM_BITS));
        let lift = self.out.number(pow2(term.bounds.high.bit_length().max(self.source.width(accumulator))));
        let lifted = self.out.sum(total, lift);
        let node = self.out.difference(lifted, term.node);
        self.accumulator_form(node, Int::ZERO)
    }

    /// `wanted` is the offset that the difference's users would like, modulo 2^width.
    pub fn subtract(&mut self, a: Value, b: Value, flags: WrapFlags, wanted: &Int) -> Form {
        let width = self.source.width(a);
        for view in View::BOTH {
            let Some((x, y)) = self.try_exact_pair(a, b, view) else { continue };
            let cannot_wrap = view == View::Unsigned && flags.contains(WrapFlags::NUW);
            if cannot_wrap || self.ranges.facts.is_ordered(b, a, view, self.block) {
                let bounds = x.bounds.minus(&y.bounds);
                let bounds = Interval::new(bounds.low.max(Int::ZERO), bounds.high.max(Int::ZERO));
                if let Some(number) = y.bounds.single() {
                    return x.plus(&-number).within(&bounds);
                }
                let x = if x.offset > y.offset { self.rebased(x, &y.offset) } else { x };
                return Form { node: self.out.difference(x.node, y.node), offset: x.offset - y.offset, bounds };
            }
            if flags.holds_in(view) {
                return self.difference(x, y, width, wanted).within(&Interval::full(width, view));
            }
        }
        let (a, b) = (self.form(a), self.form(b));
        self.difference(a, b, width, wanted)
    }

    /// Lifts `a` until taking `b` cannot go below zero.
    pub fn difference(&mut self, mut a: Form, mut b: Form, width: u32, wanted: &Int) -> Form {
        if let Some(number) = b.bounds.single() {
            return a.plus(&-number);
        }
        // A lift as large as an unreduced product is a dear constant.
        if b.node_bounds().high.bit_length() > if self.level.for_size() { width + 1 } else { 2 * width + CARRY_BITS } {
            b = self.shrunk(b, width);
        }
        if a.node_bounds().high + b.node_bounds().high + pow2(width) >= limit(width) {
            (a, b) = (self.shrunk(a, width), self.shrunk(b, width));
        }
        let needed = b.node_bounds().high - a.node_bounds().low;
        let offset = &a.offset - &b.offset;
        let lift = match needed > Int::ZERO {
            true => (&offset - wanted - &needed).mod_floor(&pow2(width)) + needed,
            false => Int::ZERO,
        };
        Form {
            node: self.out.lifted_difference(a.node, &lift, b.node),
            offset: offset - lift,
            bounds: a.bounds.minus(&b.bounds),
        }
    }

    pub fn multiply(&mut self, a: Value, b: Value, flags: WrapFlags, wanted: &Int) -> Form {
        let width = self.source.width(a);
        if flags.contains(WrapFlags::NUW)
            && let Some((x, y)) = self.try_exact_pair(a, b, View::Unsigned)
            && x.offset.is_zero()
            && (y.offset.is_zero() || y.bounds.single().is_some())
        {
            let y = self.rebased(y, &Int::ZERO);
            let product = Form::plain(self.out.product(x.node, y.node), x.bounds.times(&y.bounds));
            return product.within(&Interval::full(width, View::Unsigned));
        }
        for (value, other) in [(a, b), (b, a)] {
            if let Some(factor) = self.range(other).signed.single() {
                let form = self.form(value);
                return self.scale(form, factor, width, wanted);
            }
        }
        let room = limit(width).bit_length() - 1;
        let x = self.congruent(a, room / 2);
        let y = if a == b { x.clone() } else { self.congruent(b, room - x.bounds.high.bit_length()) };
        self.product(x, y, width)
    }

    /// Multiplies by a constant of either sign.
    pub fn scale(&mut self, form: Form, factor: &Int, width: u32, wanted: &Int) -> Form {
        if factor.is_negative() && factor.bit_length() <= width / 2 {
            let (zero, opposite) = (self.constant_form(Int::ZERO), self.scale(form, &-factor, width, wanted));
            return self.difference(zero, opposite, width, wanted);
        }
        let factor = factor.unsigned(width);
        let fits = |form: &Form| form.node_bounds().high * &factor < limit(width);
        let form = if fits(&form) { form } else { self.shrunk(form, width) };
        if !fits(&form) {
            let (x, y) =
                (self.unbiased(form, width), Form::plain(self.out.number(factor.clone()), Interval::point(factor)));
            return self.product(x, y, width);
        }
        let bounds = form.bounds.times(&Interval::point(factor.clone()));
        Form { offset: form.offset * &factor, node: self.out.times(form.node, factor), bounds }
    }

    /// Multiplies forms with no offset.
    fn product(&mut self, mut a: Form, mut b: Form, width: u32) -> Form {
        let fits = |a: &Form, b: &Form| &a.bounds.high * &b.bounds.high < limit(width);
        if !fits(&a, &b) {
            (a, b) = (self.shrunk(a, width), self.shrunk(b, width));
        }
        if fits(&a, &b) {
            return Form::plain(self.out.product(a.node, b.node), a.bounds.times(&b.bounds));
        }
        // In halves, leaving out the parts that wrap away.
        let half = width.div_ceil(2);
        let ([a_high, a_low], [b_high, b_low]) =
            (self.out.divide_by(a.node, pow2(half)), self.out.divide_by(b.node, pow2(half)));
        let crossed = [self.out.product(a_high, b_low), self.out.product(a_low, b_high)];
        let middle = self.out.sum(crossed[0], crossed[1]);
        let [_, middle] = self.out.divide_by(middle, pow2(width - half));
        let (high, low) = (self.out.times(middle, pow2(half)), self.out.product(a_low, b_low));
        Form::plain(self.out.sum(high, low), Interval::new(0, mask(2 * half + 1)))
    }

    /// Quotient, rounded down, and remainder of an exact form by a positive constant.
    pub fn divide_form(&mut self, value: Value, form: Form, divisor: &Int) -> [Form; 2] {
        // An offset that the divisor divides passes straight to the quotient.
        let offset = match form.bounds.low.is_negative() {
            // A long one would make each constant that the quotient meets long too.
            false if form.offset.is_negative() && form.offset.bit_length() > LONG_OFFSET_BITS => Int::ZERO,
            _ if form.offset.mod_floor(divisor).is_zero() => form.offset.clone(),
            true => form.offset.div_floor(divisor) * divisor,
            false => Int::ZERO,
        };
        let form = self.settled(value, form, &offset);
        let bounds = form.bounds.over(&Interval::point(divisor.clone()));
        if let Some(quotient) = bounds.single() {
            return [self.constant_form(quotient.clone()), form.plus(&-(quotient * divisor))];
        }
        let [quotient, remainder] = self.out.divide_by(form.node, divisor.clone());
        [
            Form { node: quotient, offset: offset / divisor, bounds },
            Form::plain(remainder, Interval::new(0, divisor - 1)),
        ]
    }

    /// Unsigned quotient and remainder. Dividing by zero is left for the machine to refuse.
    pub fn divide(&mut self, a: Value, b: Value) -> [Form; 2] {
        let divisor = self.canonical(b);
        if let Some(divisor) = divisor.bounds.single().filter(|divisor| !divisor.is_zero()) {
            let form = self.exact(a, View::Unsigned);
            return self.divide_form(a, form, divisor);
        }
        let dividend = self.canonical(a);
        let [quotient, remainder] = self.out.divide(dividend.node, divisor.node);
        let largest_remainder = (divisor.bounds.high.max(2.into()) - 1u8).min(dividend.bounds.high.clone());
        [
            Form::plain(quotient, Interval::new(0, dividend.bounds.high)),
            Form::plain(remainder, Interval::new(0, largest_remainder)),
        ]
    }

    /// Two to the power of a shift count. The count is taken modulo the width, because LLVM runs shifts early whose
    /// results it will not use, and those must not divide by zero.
    pub fn power(&mut self, count: Value) -> Form {
        let width = self.source.width(count);
        let mut count = self.exact(count, View::Unsigned);
        if let Some(count) = count.bounds.single() {
            let power = pow2(count.mod_floor(&width.into()).to_u64().unwrap_or(0) as u32);
            return Form::plain(self.out.number(power.clone()), Interval::point(power));
        }
        if count.bounds.high >= width.into() {
            let node = self.rebased(count, &Int::ZERO).node;
            count = Form::plain(self.out.divide_by(node, width.into())[1], Interval::new(0, width - 1));
        }
        let [low, high] = [&count.bounds.low, &count.bounds.high].map(|bound| pow2(bound.to_u64().unwrap_or(0) as u32));
        let table = self.support.powers();
        let address = self.rebased(count.plus(&table.into()), &Int::ZERO);
        Form::plain(self.out.look_up(0, address.node), Interval { low, high })
    }

    pub fn shift_left(&mut self, a: Value, count: Value) -> Form {
        let (width, power) = (self.source.width(a), self.power(count));
        if let Some(factor) = power.bounds.single() {
            let form = self.form(a);
            return self.scale(form, factor, width, &Int::ZERO);
        }
        let form = self.congruent(a, limit(width).bit_length() - 1 - power.bounds.high.bit_length());
        self.product(form, power, width)
    }

    pub fn shift_right(&mut self, a: Value, count: Value, view: View) -> Form {
        let (form, power) = (self.exact(a, view), self.power(count));
        if let Some(divisor) = power.bounds.single() {
            let [quotient, _] = self.divide_form(a, form, divisor);
            return quotient;
        }
        let bounds = form.bounds.over(&power.bounds);
        if !form.bounds.low.is_negative() {
            let form = self.settled(a, form, &Int::ZERO);
            return Form::plain(self.out.divide(form.node, power.node)[0], bounds);
        }
        // Every power divides the bias, so the quotient is too large by bias / power.
        let bias = pow2(self.source.width(a) - 1);
        let (form, bias_node) = (self.rebased(form, &-&bias), self.out.number(bias.clone()));
        let [quotient, excess] = [form.node, bias_node].map(|node| self.out.divide(node, power.node)[0]);
        let missing = self.out.difference(bias_node, excess);
        Form { node: self.out.sum(quotient, missing), offset: -bias, bounds }
    }
}
