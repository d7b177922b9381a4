//! Writes signed division as unsigned division of magnitudes.
//!
//! The tests of sign become branches, which the range analysis settles wherever it knows the sign.

use smallvec::smallvec;

use crate::int::IntExt;
use crate::ir::{BinaryOp, Builder, Function, Op, Value};

pub fn expand_signed_division(function: &mut Function) {
    function.rewrite(|builder, inst| {
        let unsigned = match inst.op {
            Op::Binary(BinaryOp::SDiv, _) => BinaryOp::UDiv,
            Op::Binary(BinaryOp::SRem, _) => BinaryOp::URem,
            _ => return None,
        };
        let (dividend, divisor) = (inst.args[0], inst.args[1]);
        let width = builder.width(divisor);
        let by_magnitude = |builder: &mut Builder, magnitude: Value| {
            let negative = builder.is_negative(dividend);
            let of_negative = |builder: &mut Builder| {
                let dividend = builder.negate(dividend);
                let result = builder.binary(unsigned, dividend, magnitude);
                smallvec![builder.negate(result)]
            };
            builder.either(negative, of_negative, |builder| smallvec![builder.binary(unsigned, dividend, magnitude)])
        };
        if builder.function.constant(divisor).is_some_and(|divisor| !divisor.signed(width).is_negative()) {
            return Some(by_magnitude(builder, divisor));
        }
        let negative = builder.is_negative(divisor);
        let magnitude = builder.negate_if(negative, divisor);
        let result = by_magnitude(builder, magnitude)[0];
        Some(smallvec![if unsigned == BinaryOp::UDiv { builder.negate_if(negative, result) } else { result }])
    });
}
