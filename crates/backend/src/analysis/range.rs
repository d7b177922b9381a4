//! What is known of an integer's value: an interval for each way of reading its bits.

use crate::int::*;
use crate::ir::View;

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: Int,
    pub high: Int,
}

impl Interval {
    pub fn new(low: impl Into<Int>, high: impl Into<Int>) -> Interval {
        Interval { low: low.into(), high: high.into() }
    }

    pub fn point(number: Int) -> Interval {
        Interval { low: number.clone(), high: number }
    }

    /// All that a width can hold.
    pub fn full(width: u32, view: View) -> Interval {
        match view {
            View::Unsigned => Interval::new(0, mask(width)),
            View::Signed => Interval::new(-pow2(width - 1), mask(width - 1)),
        }
    }

    pub fn single(&self) -> Option<&Int> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn meet(&self, other: &Interval) -> Option<Interval> {
        let (low, high) = ((&self.low).max(&other.low), (&self.high).min(&other.high));
        (low <= high).then(|| Interval::new(low.clone(), high.clone()))
    }

    pub fn join(&self, other: &Interval) -> Interval {
        Interval::new((&self.low).min(&other.low).clone(), (&self.high).max(&other.high).clone())
    }

    pub fn shifted(&self, by: &Int) -> Interval {
        Interval::new(&self.low + by, &self.high + by)
    }

    pub fn plus(&self, other: &Interval) -> Interval {
        Interval::new(&self.low + &other.low, &self.high + &other.high)
    }

    pub fn minus(&self, other: &Interval) -> Interval {
        Interval::new(&self.low - &other.high, &self.high - &other.low)
    }

    pub fn times(&self, other: &Interval) -> Interval {
        self.corners(other, |a, b| a * b)
    }

    /// Division, rounded down, by positive numbers.
    pub fn over(&self, other: &Interval) -> Interval {
        self.corners(other, Int::div_floor)
    }

    fn corners(&self, other: &Interval, op: impl Fn(&Int, &Int) -> Int) -> Interval {
        let mut corners = [
            op(&self.low, &other.low),
            op(&self.low, &other.high),
            op(&self.high, &other.low),
            op(&self.high, &other.high),
        ];
        corners.sort_unstable();
        let [low, _, _, high] = corners;
        Interval { low, high }
    }

    /// What these numbers become in a width.
    fn wrapped(&self, width: u32, view: View) -> Interval {
        let full = Interval::full(width, view);
        let low = crate::ir::eval::read(&self.low.unsigned(width), width, view);
        let high = &low + &self.high - &self.low;
        if high <= full.high { Interval { low, high } } else { full }
    }
}

/// The values that lie in both intervals. Neither interval can be narrowed by the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub width: u32,
    pub unsigned: Interval,
    pub signed: Interval,
}

impl Range {
    pub fn full(width: u32) -> Range {
        Range { width, unsigned: Interval::full(width, View::Unsigned), signed: Interval::full(width, View::Signed) }
    }

    /// The low bits of any of these numbers.
    pub fn wrapping(numbers: &Interval, width: u32) -> Range {
        Range { width, unsigned: numbers.wrapped(width, View::Unsigned), signed: numbers.wrapped(width, View::Signed) }
    }

    pub fn constant(number: &Int, width: u32) -> Range {
        Range { width, unsigned: Interval::point(number.clone()), signed: Interval::point(number.signed(width)) }
    }

    pub fn view(&self, view: View) -> &Interval {
        match view {
            View::Unsigned => &self.unsigned,
            View::Signed => &self.signed,
        }
    }

    pub fn may_be_negative(&self) -> bool {
        self.signed.low.is_negative()
    }

    pub fn join(&self, other: &Range) -> Range {
        Range {
            width: self.width,
            unsigned: self.unsigned.join(&other.unsigned),
            signed: self.signed.join(&other.signed),
        }
    }

    pub fn meet(&self, other: &Range) -> Option<Range> {
        Range::tighten(self.width, &self.unsigned.meet(&other.unsigned)?, &self.signed.meet(&other.signed)?)
    }

    /// The values that also lie within `bounds` when read in a view.
    pub fn restrict(&self, view: View, bounds: &Interval) -> Option<Range> {
        match view {
            View::Unsigned => Range::tighten(self.width, &self.unsigned.meet(bounds)?, &self.signed),
            View::Signed => Range::tighten(self.width, &self.unsigned, &self.signed.meet(bounds)?),
        }
    }

    fn tighten(width: u32, unsigned: &Interval, signed: &Interval) -> Option<Range> {
        let modulus = pow2(width);
        let from_zero = unsigned.meet(signed).map(|both| Range { width, unsigned: both.clone(), signed: both });
        let negative = unsigned.meet(&signed.shifted(&modulus));
        let negative = negative.map(|unsigned| Range { width, signed: unsigned.shifted(&-modulus), unsigned });
        match (from_zero, negative) {
            (Some(from_zero), Some(negative)) => Some(from_zero.join(&negative)),
            (from_zero, negative) => from_zero.or(negative),
        }
    }

    /// A range that holds both, with each bound that moved pushed on to one of a few stops, so that growth ends.
    pub fn widen(&self, grown: &Range) -> Range {
        let half = pow2(self.width - 1);
        let [unsigned, signed] = View::BOTH.map(|view| {
            let (old, new, full) = (self.view(view), grown.view(view), Interval::full(self.width, view));
            let low_stop = [Int::ZERO, Int::NEG_ONE].into_iter().find(|stop| *stop <= new.low);
            let high_stop = [Int::from(255), &half - 1].into_iter().filter(|stop| *stop >= new.high).min();
            let low = if new.low >= old.low { old.low.clone() } else { low_stop.unwrap_or(full.low) };
            let high = if new.high <= old.high {
                old.high.clone()
            } else {
                high_stop.unwrap_or(full.high.clone()).min(full.high)
            };
            Interval { low, high }
        });
        Range::tighten(self.width, &unsigned, &signed).unwrap_or_else(|| Range::full(self.width))
    }
}
