//! Comparisons, as tests of which natural is less.

use super::Lowering;
use super::form::Form;
use super::naturals::Test;
use crate::analysis::Interval;
use crate::int::*;
use crate::ir::{Predicate, Value, View};

impl Lowering<'_> {
    pub fn compare(&mut self, predicate: Predicate, a: Value, b: Value) -> Test {
        match predicate {
            Predicate::Equal => self.equal(a, b),
            Predicate::Less(view) => self.less(a, b, view),
            Predicate::NotEqual | Predicate::LessOrEqual(_) => {
                self.compare(predicate.converse_negation(), b, a).negate_if(true)
            }
        }
    }

    fn equal(&mut self, a: Value, b: Value) -> Test {
        for (value, other) in [(a, b), (b, a)] {
            let other = self.range(other).unsigned;
            if other.single().is_some() {
                return self.is_among(value, &other);
            }
        }
        let mut cost = |view| [a, b].iter().filter(|&&value| self.try_exact(value, view).is_none()).count();
        let view = if cost(View::Signed) < cost(View::Unsigned) { View::Signed } else { View::Unsigned };
        for (low, high) in [(a, b), (b, a)] {
            if self.ranges.facts.is_ordered(low, high, view, self.block) {
                return self.less(low, high, view).negate_if(true);
            }
        }
        let (x, y) = (self.operand(a, view), self.operand(b, view));
        let [x, y] = self.align([a, b], x, y);
        Test { pairs: if x == y { Default::default() } else { [x, y, y, x].into() }, negated: true }
    }

    fn less(&mut self, a: Value, b: Value, view: View) -> Test {
        let (left, right) = (self.range(a), self.range(b));
        let full = Interval::full(left.width, view);
        if let Some(bound) = right.view(view).single() {
            return self.is_among(a, &Interval::new(full.low, bound - 1));
        }
        if let Some(bound) = left.view(view).single() {
            return self.is_among(b, &Interval::new(bound + 1, full.high));
        }
        for (counter, bound, extra) in [(a, b, 0), (b, a, 1)] {
            if let Some(test) = self.less_than_clamped(counter, bound, extra, view) {
                return test.negate_if(extra == 1);
            }
        }
        let (x, y) = (self.operand(a, view), self.operand(b, view));
        if &x.offset + 1 == y.offset {
            return self.out.less(y.node, x.node).negate_if(true);
        }
        let [x, y] = self.align([a, b], x, y);
        self.out.less(x, y)
    }

    /// `a < b + extra`, where `b` may lie below all that the node of `a` can stand for. Such a `b` may as well give
    /// zero. That leaves `a`, which is often a counter, as it is.
    fn less_than_clamped(&mut self, a: Value, b: Value, extra: u8, view: View) -> Option<Test> {
        let counter = self.try_exact(a, view)?;
        let counter = self.ready_to_cross(a, counter);
        let (in_reach, bound) = match self.try_exact(b, view) {
            Some(form) if self.depth(b) < self.depth(a) && !self.level.for_size() => {
                let gap = &counter.offset - &form.offset - extra;
                if &form.bounds.low + extra >= counter.offset {
                    return None;
                }
                let gap_node = self.out.number(gap.clone());
                (self.out.below(form.node, gap).negate_if(true), self.out.difference(form.node, gap_node))
            }
            None if view == View::Signed
                && !self.range(a).may_be_negative()
                && self.try_exact(b, View::Unsigned).is_some() =>
            {
                let lift = -&counter.offset + extra;
                if lift.is_negative() {
                    return None;
                }
                let bound = self.canonical(b).node;
                (self.out.below(bound, pow2(self.source.width(b) - 1)), self.out.shift(bound, &lift))
            }
            _ => return None,
        };
        let factor = self.out.truth(in_reach);
        let clamped = self.out.product(bound, factor);
        Some(self.out.less(counter.node, clamped))
    }

    /// In how many of the loops at hand the value changes.
    pub fn depth(&self, value: Value) -> u32 {
        self.loops.shared_depth(self.block, self.def_blocks[value])
    }

    /// An exact form. If the value will cross a jump anyway, it takes the offset that it needs there.
    fn operand(&mut self, value: Value, view: View) -> Form {
        let form = self.exact(value, view);
        self.ready_to_cross(value, form)
    }

    fn ready_to_cross(&mut self, value: Value, form: Form) -> Form {
        let Some(param) = self.destinations[value] else { return form };
        let crossing = self.crossing(param);
        let is_near = (&form.offset - &crossing.offset).bit_length() < 8;
        if is_near && form.bounds.low >= crossing.offset { self.settled(value, form, &crossing.offset) } else { form }
    }

    /// The nodes of both forms at one offset. The one from the shallower loop is moved if it can be, since that work
    /// can be hoisted.
    fn align(&mut self, values: [Value; 2], x: Form, y: Form) -> [Value; 2] {
        let [x_depth, y_depth] = values.map(|value| self.depth(value));
        let offset = match x_depth.cmp(&y_depth) {
            std::cmp::Ordering::Less if x.bounds.low >= y.offset => y.offset.clone(),
            std::cmp::Ordering::Greater if y.bounds.low >= x.offset => x.offset.clone(),
            _ => (&x.offset).min(&y.offset).clone(),
        };
        [self.rebased(x, &offset).node, self.rebased(y, &offset).node]
    }

    /// Whether the value is congruent to one of these numbers, which are fewer than its width holds.
    pub fn is_among(&mut self, value: Value, numbers: &Interval) -> Test {
        if numbers.low > numbers.high {
            return Test::default();
        }
        let width = self.source.width(value);
        let modulus = pow2(width);
        let form = self.form(value);
        let mut form = self.ready_to_cross(value, form);
        // The answer changes at numbers congruent to either edge. Two changes cost no more than reducing would.
        let changes = |bounds: &Interval| {
            let firsts = [numbers.low.clone(), &numbers.high + 1]
                .map(|edge| (edge - &bounds.low - 1u8).mod_floor(&modulus) + &bounds.low + 1u8);
            let mut all: Vec<Int> =
                firsts.iter().flat_map(|first| [0u8, 1].map(|turns| first + &modulus * turns)).collect();
            all.retain(|change| *change <= bounds.high);
            all.sort();
            all
        };
        if changes(&form.bounds).len() > 2 {
            form = self.shrunk(form, width);
            self.remember(value, &form);
            form = self.form(value);
        }
        let holds_at_first = (&form.bounds.low - &numbers.low).mod_floor(&modulus) <= &numbers.high - &numbers.low;
        let changes = changes(&form.bounds);
        let Some(first) = changes.first() else { return Test::default().negate_if(holds_at_first) };
        let mut as_at_first = self.out.below(form.node, first - &form.offset);
        if let Some(second) = changes.get(1) {
            as_at_first.pairs.extend([self.out.number(second - &form.offset - 1u8), form.node]);
        }
        as_at_first.negate_if(!holds_at_first)
    }
}
