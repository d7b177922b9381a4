//! LLVM's integer intrinsics, in terms of our operations.
//!
//! Operands of up to 64 bits never lead to a value of 2^128 or more.

use crate::int::*;
use crate::ir::BinaryOp::*;
use crate::ir::{BinaryOp, Builder, Op, Predicate, Value, Values, View, WrapFlags};

/// The intrinsic of this name, for one lane.
pub fn intrinsic(b: &mut Builder, name: &str, args: &[Value], width: u32) -> Option<Value> {
    let view = view_of(name);
    Some(match (name, args) {
        ("smin" | "umin", &[x, y]) => minimum(b, view, x, y),
        ("smax" | "umax", &[x, y]) => maximum(b, view, x, y),
        ("abs", &[x, _]) => magnitude(b, x).0,
        ("scmp" | "ucmp", &[x, y]) => order(b, view, x, y, width),
        ("ctpop", &[x]) => b.value(Op::CountOnes, &[x], width),
        ("ctlz", &[x, _]) => b.value(Op::LeadingZeros, &[x], width),
        ("cttz", &[x, _]) => b.value(Op::TrailingZeros, &[x], width),
        ("bswap", &[x]) => reverse(b, x, 8),
        ("bitreverse", &[x]) => reverse(b, x, 1),
        ("fshl" | "fshr", &[high, low, count]) => funnel_shift(b, name == "fshl", high, low, count),
        ("sadd.sat" | "uadd.sat", &[x, y]) => saturating(b, Add, view, x, y),
        ("ssub.sat" | "usub.sat", &[x, y]) => saturating(b, Sub, view, x, y),
        ("sshl.sat" | "ushl.sat", &[x, y]) => saturating(b, Shl, view, x, y),
        _ => return None,
    })
}

/// LLVM's names start with `s` or `u`.
pub fn view_of(name: &str) -> View {
    if name.starts_with('s') { View::Signed } else { View::Unsigned }
}

pub fn minimum(b: &mut Builder, view: View, x: Value, y: Value) -> Value {
    let is_less = b.compare(Predicate::Less(view), x, y);
    b.select(is_less, x, y)
}

pub fn maximum(b: &mut Builder, view: View, x: Value, y: Value) -> Value {
    let is_greater = b.compare(Predicate::Less(view), y, x);
    b.select(is_greater, x, y)
}

/// The magnitude, and whether the value is negative.
fn magnitude(b: &mut Builder, x: Value) -> (Value, Value) {
    let is_negative = b.is_negative(x);
    (b.negate_if(is_negative, x), is_negative)
}

/// -1, 0 or 1.
fn order(b: &mut Builder, view: View, x: Value, y: Value, width: u32) -> Value {
    let is_greater = b.compare(Predicate::Less(view), y, x);
    let (otherwise, minus_one) = (b.resize(is_greater, width, View::Unsigned), b.constant(width, -1));
    let is_less = b.compare(Predicate::Less(view), x, y);
    b.select(is_less, minus_one, otherwise)
}

/// Cuts a value into parts of these widths, lowest first.
pub fn split(b: &mut Builder, whole: Value, widths: &[u32]) -> Values {
    let mut end = 0;
    let part = |&width: &u32| {
        end += width;
        b.extract_bits(whole, end - width, width)
    };
    widths.iter().map(part).collect()
}

/// The same bits in parts of other widths, joining no more at a time than it must.
pub fn regroup(b: &mut Builder, values: &[Value], widths: &[u32]) -> Values {
    let mut rest = values.iter().copied();
    let mut current = rest.next().map(|value| (value, 0));
    let mut results = Values::new();
    for &width in widths {
        let (mut parts, mut missing) = (Values::new(), width);
        while let Some((value, used)) = current.filter(|_| missing > 0) {
            let taken = missing.min(b.width(value) - used);
            parts.push(b.extract_bits(value, used, taken));
            missing -= taken;
            current = if used + taken < b.width(value) {
                Some((value, used + taken))
            } else {
                rest.next().map(|next| (next, 0))
            };
        }
        results.push(b.concatenate(&parts, width));
    }
    results
}

/// Reverses the order of the groups of this many bits.
fn reverse(b: &mut Builder, x: Value, group: u32) -> Value {
    let width = b.width(x);
    let (mut rest, mut parts) = (x, Vec::new());
    for _ in 0..width / group {
        parts.push(b.resize(rest, group, View::Unsigned));
        rest = b.with(LShr, rest, group);
    }
    parts.reverse();
    b.concatenate(&parts, width)
}

fn funnel_shift(b: &mut Builder, is_left: bool, high: Value, low: Value, count: Value) -> Value {
    let width = b.width(high);
    let count = b.with(URem, count, width);
    if let Some(count) = b.function.small_constant(count) {
        let left = match (count as u32, is_left) {
            (0, true) => return high,
            (0, false) => return low,
            (count, true) => count,
            (count, false) => width - count,
        };
        // For a rotation these are the quotient and remainder of one division.
        let lower = b.with(LShr, low, width - left);
        let kept = b.with(And, high, mask(width - left));
        let upper = b.with(Shl, kept, left);
        return b.join(upper, lower);
    }
    if high == low && width <= 32 && width.is_power_of_two() {
        // What a product carries out of the width comes back in below.
        let count = if is_left { count } else { b.negate(count) };
        let count = b.with(URem, count, width);
        let [wide, count] = [high, count].map(|value| b.resize(value, 2 * width, View::Unsigned));
        let product = b.binary(Shl, wide, count);
        let [kept, carried] = [b.with(And, product, mask(width)), b.with(LShr, product, width)];
        let whole = b.join(kept, carried);
        return b.resize(whole, width, View::Unsigned);
    }
    // The other part moves by `width - count`, in two shifts because that may be the whole width.
    let most = b.constant(width, width - 1);
    let rest = b.with_flags(Sub, WrapFlags::NUW, most, count);
    let (upper, lower) = if is_left {
        let low = b.with(LShr, low, 1);
        (b.binary(Shl, high, count), b.binary(LShr, low, rest))
    } else {
        let high = b.with(Shl, high, 1);
        (b.binary(Shl, high, rest), b.binary(LShr, low, count))
    };
    b.join(upper, lower)
}

/// The wrapped result, and whether it differs from the true one.
pub fn overflowing(b: &mut Builder, op: BinaryOp, view: View, x: Value, y: Value) -> (Value, Value) {
    if op == Mul {
        return overflowing_product(b, view, x, y);
    }
    let result = b.binary(op, x, y);
    let less = Predicate::Less(view);
    let overflows = match (op, view) {
        (Add, View::Unsigned) => b.compare(less, result, x),
        (Sub, View::Unsigned) => b.compare(less, x, y),
        (Add | Sub, View::Signed) => {
            // The result must lie on the side of `x` that the sign of `y` says.
            let went_back = if op == Add { b.compare(less, result, x) } else { b.compare(less, x, result) };
            let is_negative = b.is_negative(y);
            b.compare(Predicate::NotEqual, went_back, is_negative)
        }
        _ => {
            let restored = b.binary(if view == View::Signed { AShr } else { LShr }, result, y);
            b.compare(Predicate::NotEqual, restored, x)
        }
    };
    (result, overflows)
}

fn overflowing_product(b: &mut Builder, view: View, x: Value, y: Value) -> (Value, Value) {
    let width = b.width(x);
    let whole_product = |b: &mut Builder, x, y| {
        let [x, y] = [x, y].map(|factor| b.resize(factor, 2 * width, View::Unsigned));
        b.with_flags(Mul, WrapFlags::NUW, x, y)
    };
    if view == View::Unsigned {
        let (product, largest) = (whole_product(b, x, y), b.constant(2 * width, mask(width)));
        return (b.resize(product, width, view), b.compare(Predicate::Less(view), largest, product));
    }
    let ((x_size, x_is_negative), (y_size, y_is_negative)) = (magnitude(b, x), magnitude(b, y));
    let product = whole_product(b, x_size, y_size);
    let is_negative = b.compare(Predicate::NotEqual, x_is_negative, y_is_negative);
    let [below, above] = [pow2(width - 1), mask(width - 1)].map(|limit| b.constant(2 * width, limit));
    let largest = b.select(is_negative, below, above);
    (b.binary(Mul, x, y), b.compare(Predicate::Less(View::Unsigned), largest, product))
}

fn saturating(b: &mut Builder, op: BinaryOp, view: View, x: Value, y: Value) -> Value {
    let width = b.width(x);
    let (result, overflows) = overflowing(b, op, view, x, y);
    let limit = match view {
        View::Unsigned => b.constant(width, if op == Sub { 0 } else { -1 }),
        View::Signed => {
            let [least, greatest] = [pow2(width - 1), mask(width - 1)].map(|limit| b.constant(width, limit));
            let is_negative = b.is_negative(x);
            b.select(is_negative, least, greatest)
        }
    };
    b.select(overflows, limit, result)
}
