//! The range of each operation's result, and what a comparison says about its operands.

use super::{Interval, Range};
use crate::int::*;
use crate::ir::{BinaryOp, Op, Predicate, Source, View, WrapFlags};

pub fn transfer(op: &Op, args: &[Range], width: u32) -> Range {
    let wrap = |numbers: &Interval| Range::wrapping(numbers, width);
    match (op, args) {
        (Op::Binary(op, flags), [a, b]) => binary(*op, *flags, a, b),
        (Op::Compare(predicate), [a, b]) => {
            decide(*predicate, a, b).map_or(Range::full(1), |truth| Range::constant(&truth.into(), 1))
        }
        (Op::ZExt, [a]) => wrap(&a.unsigned),
        (Op::SExt, [a]) => wrap(&a.signed),
        (Op::Trunc, [a]) => in_both_views(width, WrapFlags::empty(), |view| a.view(view).clone()),
        (Op::CountOnes, [a]) => wrap(&Interval::new(0, a.unsigned.high.bit_length())),
        (Op::LeadingZeros, [a]) => {
            wrap(&Interval::new(width - a.unsigned.high.bit_length(), width - a.unsigned.low.bit_length()))
        }
        (Op::TrailingZeros, [a]) => {
            wrap(&Interval::new(0, if a.unsigned.low.is_zero() { width } else { a.unsigned.high.bit_length() - 1 }))
        }
        (Op::Offset { scale, flags }, [base, index]) => {
            let view = if flags.contains(WrapFlags::NUW) && *scale >= 0 { View::Unsigned } else { View::Signed };
            let sum = base.unsigned.plus(&index.view(view).times(&Interval::point((*scale).into())));
            let promised = sum.meet(&Interval::full(width, View::Unsigned)).filter(|_| flags.holds_in(view));
            wrap(&promised.unwrap_or(sum))
        }
        (Op::Input(Source::Rand6), _) => wrap(&Interval::new(0, 5)),
        (Op::Input(Source::Rand20), _) => wrap(&Interval::new(0, 19)),
        _ => Range::full(width),
    }
}

/// The range of an operation that commutes with wrapping, from its exact results in each view.
fn in_both_views(width: u32, flags: WrapFlags, exact: impl Fn(View) -> Interval) -> Range {
    let [unsigned, signed] = View::BOTH.map(|view| {
        let numbers = exact(view);
        let promised = numbers.meet(&Interval::full(width, view)).filter(|_| flags.holds_in(view));
        Range::wrapping(&promised.unwrap_or(numbers), width)
    });
    unsigned.meet(&signed).unwrap_or_else(|| Range::full(width))
}

fn binary(op: BinaryOp, flags: WrapFlags, a: &Range, b: &Range) -> Range {
    let width = a.width;
    let wrap = |numbers: Interval| Range::wrapping(&numbers, width);
    let (x, y) = (&a.unsigned, &b.unsigned);
    let divisors = || Interval::new(y.low.clone().max(Int::ONE), y.high.clone().max(Int::ONE));
    let factors = || match (y.low.to_u64(), y.high.to_u64()) {
        (Some(low), Some(high)) if high < width.into() => Interval::new(pow2(low as u32), pow2(high as u32)),
        _ => Interval::new(1, pow2(width - 1)),
    };
    let union = || mask(x.high.bit_length().max(y.high.bit_length())).min(&x.high + &y.high);
    let is_all_ones = |range: &Range| range.signed.single() == Some(&Int::NEG_ONE);
    match op {
        BinaryOp::Add => in_both_views(width, flags, |view| a.view(view).plus(b.view(view))),
        BinaryOp::Sub => in_both_views(width, flags, |view| a.view(view).minus(b.view(view))),
        BinaryOp::Mul => in_both_views(width, flags, |view| a.view(view).times(b.view(view))),
        BinaryOp::Shl => in_both_views(width, WrapFlags::empty(), |view| a.view(view).times(&factors())),
        // A division that may be by zero must be played, so its result is never one known number.
        BinaryOp::UDiv if y.low.is_zero() => wrap(Interval::new(0, x.high.clone().max(Int::ONE))),
        BinaryOp::URem if y.low.is_zero() => {
            wrap(Interval::new(0, x.high.clone().min(divisors().high - 1).max(Int::ONE)))
        }
        BinaryOp::UDiv => wrap(x.over(&divisors())),
        BinaryOp::URem if x.high < y.low => a.clone(),
        BinaryOp::URem => wrap(Interval::new(0, x.high.clone().min(divisors().high - 1))),
        BinaryOp::LShr => wrap(x.over(&factors())),
        BinaryOp::AShr => wrap(a.signed.over(&factors())),
        BinaryOp::And => wrap(Interval::new(0, (&x.high).min(&y.high).clone())),
        BinaryOp::Or => wrap(Interval::new((&x.low).max(&y.low).clone(), union())),
        BinaryOp::Xor if is_all_ones(b) => binary(BinaryOp::Sub, WrapFlags::empty(), b, a),
        BinaryOp::Xor => wrap(Interval::new(0, union())),
        BinaryOp::SDiv | BinaryOp::SRem => Range::full(width),
    }
}

/// The outcome of a comparison, if the ranges leave only one.
pub fn decide(predicate: Predicate, a: &Range, b: &Range) -> Option<bool> {
    if assume(predicate, a, b, true).is_none() {
        Some(false)
    } else if assume(predicate.converse_negation(), b, a, true).is_none() {
        Some(true)
    } else {
        None
    }
}

/// The values in `own` for which the predicate can hold, with `other` on the other side.
pub fn assume(predicate: Predicate, own: &Range, other: &Range, own_is_left: bool) -> Option<Range> {
    let ordered = |view: View, gap: u8| {
        let (own_bounds, other) = (own.view(view), other.view(view));
        let bounds = match own_is_left {
            true => Interval::new(own_bounds.low.clone(), &other.high - gap),
            false => Interval::new(&other.low + gap, own_bounds.high.clone()),
        };
        own.restrict(view, &bounds)
    };
    match predicate {
        Predicate::Equal => own.meet(other),
        Predicate::NotEqual => View::BOTH.into_iter().try_fold(own.clone(), |range, view| {
            let Some(excluded) = other.view(view).single() else { return Some(range) };
            let Interval { low, high } = range.view(view);
            range.restrict(view, &Interval::new(low + u8::from(low == excluded), high - u8::from(high == excluded)))
        }),
        Predicate::Less(view) => ordered(view, 1),
        Predicate::LessOrEqual(view) => ordered(view, 0),
    }
}
