//! What each pure operation computes. Constant folding and the interpreter both use this.

use super::{BinaryOp, Function, Op, Predicate, Value, View, farthest_pointer};
use crate::int::*;

/// The number that unsigned bits stand for in a view.
pub fn read(bits: &Int, width: u32, view: View) -> Int {
    match view {
        View::Unsigned => bits.clone(),
        View::Signed => bits.signed(width),
    }
}

/// The result of an operation all of whose arguments are constants.
pub fn fold(function: &Function, op: &Op, args: &[Value], width: u32) -> Option<Int> {
    let operand_width = function.width(*args.first()?);
    let numbers = args.iter().map(|&arg| function.constant(arg).cloned()).collect::<Option<Vec<_>>>()?;
    // An offset that wraps in spite of its wrap flags is left for lowering, which has the run stop there.
    let has_flags = matches!(op, Op::Offset { flags, .. } if !flags.is_empty());
    evaluate(op, &numbers, operand_width, width)
        .filter(|number| !has_flags || *number <= farthest_pointer(width).into())
}

/// The result of a pure operation that has one. Gives `None` for other operations, and for division by zero.
pub fn evaluate(op: &Op, args: &[Int], operand_width: u32, width: u32) -> Option<Int> {
    Some(match (op, args) {
        (Op::Binary(op, _), [a, b]) => binary(*op, a, b, width)?.unsigned(width),
        (Op::Compare(predicate) | Op::Order(predicate), [a, b]) => compare(*predicate, a, b, operand_width).into(),
        (Op::Select, [condition, a, b]) => if condition.is_zero() { b } else { a }.clone(),
        (Op::ZExt | Op::Trunc, [a]) => a.unsigned(width),
        (Op::SExt, [a]) => a.signed(operand_width).unsigned(width),
        (Op::CountOnes, [a]) => a.magnitude().count_ones().into(),
        (Op::LeadingZeros, [a]) => (width - a.bit_length()).into(),
        (Op::TrailingZeros, [a]) => a.trailing_zeros().unwrap_or(width.into()).into(),
        (Op::Offset { scale, .. }, [base, index]) => (base + index * scale).unsigned(width),
        (Op::Sum, [a, b]) => a + b,
        (Op::Product, [a, b]) => a * b,
        (Op::SubCond, [a, b]) => {
            if a < b {
                a.clone()
            } else {
                a - b
            }
        }
        (Op::AnyLess { negated }, pairs) => (any_less(pairs) != *negated).into(),
        _ => return None,
    })
}

pub fn any_less(pairs: &[Int]) -> bool {
    pairs.chunks(2).any(|pair| pair[0] < pair[1])
}

fn binary(op: BinaryOp, a: &Int, b: &Int, width: u32) -> Option<Int> {
    let count = || b.mod_floor(&width.into()).to_u64().unwrap_or(0) as usize;
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem if b.is_zero() => return None,
        BinaryOp::UDiv => a / b,
        BinaryOp::URem => a % b,
        BinaryOp::SDiv => a.signed(width) / b.signed(width),
        BinaryOp::SRem => a.signed(width) % b.signed(width),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << count(),
        BinaryOp::LShr => a >> count(),
        BinaryOp::AShr => a.signed(width) >> count(),
    })
}

fn compare(predicate: Predicate, a: &Int, b: &Int, width: u32) -> bool {
    match predicate {
        Predicate::Equal => a == b,
        Predicate::NotEqual => a != b,
        Predicate::Less(view) => read(a, width, view) < read(b, width, view),
        Predicate::LessOrEqual(view) => read(a, width, view) <= read(b, width, view),
    }
}
