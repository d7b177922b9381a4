//! Writes signed division as unsigned division of magnitudes.
//!
//! The tests of sign become branches, which the range analysis settles wherever it knows the sign. Each division gives
//! quotient and remainder, so that the other comes free if the same block asks for it.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use topdeck_machine::assembly::{Bounds, Trap};

use crate::int::*;
use crate::ir::{BinaryOp, Builder, Function, Op, Value, Values};

/// On a 32-bit x86, narrower integers are promoted and wider ones divided in software, so their quotients wrap.
const TRAPPING_WIDTH: u32 = 32;

pub fn expand_signed_division(function: &mut Function) {
    let def_blocks = function.def_blocks();
    let mut done = FxHashMap::default();
    function.rewrite(|builder, inst| {
        let wanted = match inst.op {
            Op::Binary(BinaryOp::SDiv, _) => 0,
            Op::Binary(BinaryOp::SRem, _) => 1,
            _ => return None,
        };
        let (dividend, divisor) = (inst.args[0], inst.args[1]);
        let both = done.entry((def_blocks[inst.results[0]], dividend, divisor));
        Some(smallvec![both.or_insert_with(|| divide(builder, dividend, divisor))[wanted]])
    });
}

/// Quotient and remainder.
fn divide(builder: &mut Builder, dividend: Value, divisor: Value) -> Values {
    let width = builder.width(divisor);
    if builder.function.constant(divisor).is_some_and(|divisor| !divisor.signed(width).is_negative()) {
        return by_magnitude(builder, dividend, divisor);
    }
    let negative = builder.is_negative(divisor);
    let magnitude = builder.negate_if(negative, divisor);
    let results = by_magnitude(builder, dividend, magnitude);
    let negated = |builder: &mut Builder| {
        if width == TRAPPING_WIDTH {
            // The quotient so far is the least integer only if the dividend is, and the divisor is -1.
            let above_least = builder.with(BinaryOp::Add, results[0], pow2(width - 1));
            builder
                .effect(Op::Check(Bounds { least: 1, most: u64::MAX, trap: Trap::DivisionOverflow }), &[above_least]);
        }
        smallvec![builder.negate(results[0])]
    };
    smallvec![builder.either(negative, negated, |_| smallvec![results[0]])[0], results[1]]
}

fn by_magnitude(builder: &mut Builder, dividend: Value, magnitude: Value) -> Values {
    let unsigned = |builder: &mut Builder, dividend| {
        [BinaryOp::UDiv, BinaryOp::URem]
            .into_iter()
            .map(|op| builder.binary(op, dividend, magnitude))
            .collect::<Values>()
    };
    let of_negative = |builder: &mut Builder| {
        let dividend = builder.negate(dividend);
        unsigned(builder, dividend).into_iter().map(|result| builder.negate(result)).collect()
    };
    let negative = builder.is_negative(dividend);
    builder.either(negative, of_negative, |builder| unsigned(builder, dividend))
}
