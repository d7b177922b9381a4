//! Bits that are shifted down and then masked or truncated. Those above them are dropped anyway, so the value need not be
//! reduced first.

use rustc_hash::FxHashSet;

use super::Lowering;
use super::form::Form;
use crate::analysis::Interval;
use crate::int::*;
use crate::ir::{BinaryOp, Function, Inst, Op, Value, View};

/// The shifts whose only use keeps none of the bits that they shift in. That use does their work.
pub fn field_shifts(function: &Function) -> FxHashSet<Value> {
    let (uses, definitions, def_blocks) = (function.use_counts(), function.definitions(), function.def_blocks());
    let shift = |Inst { op, args, results, .. }: &Inst| {
        let kept = match op {
            Op::Trunc => function.width(results[0]),
            Op::Binary(BinaryOp::And, _) => {
                function.constant(args[1]).filter(|it| **it == mask(it.bit_length()))?.bit_length()
            }
            _ => return None,
        };
        let shift =
            definitions[args[0]].filter(|it| matches!(it.op, Op::Binary(BinaryOp::LShr | BinaryOp::AShr, _)))?;
        let top = function.small_constant(shift.args[1])?.checked_add(kept.into())?;
        let is_private = uses[args[0]] == 1 && def_blocks[args[0]] == def_blocks[results[0]];
        (is_private && kept > 0 && top <= function.width(args[0]).into()).then_some(args[0])
    };
    function.insts().filter_map(shift).collect()
}

impl Lowering<'_> {
    /// Takes the operands of the mask or the truncation.
    pub fn bit_field(&mut self, args: &[Value], result: Value) -> Form {
        let (_, value, count) = self.shape(args[0]).expect("a shift has two operands");
        let exact = View::BOTH.into_iter().find_map(|view| self.try_exact(value, view));
        let form = exact.unwrap_or_else(|| self.congruent(value, u128::BITS - 1));
        let power = self.power(count).bounds.low;
        let [quotient, _] = self.divide_form(value, form, &power);
        let Some(ones) = args.get(1).and_then(|&ones| self.source.constant(ones)) else {
            return self.truncate(quotient, self.source.width(result));
        };
        let low = self.reduce(quotient, &Interval::new(0, ones.clone()), ones.bit_length());
        self.rebased(low, &Int::ZERO)
    }
}
