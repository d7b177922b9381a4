//! Exclusive or by tables, in line: each byte is spread to base 3, and the sum of two spread bytes is looked up.
//!
//! The bytes are taken from the top. Each is then a quotient that is looked up where `Divide` leaves it, and the
//! remainder stays in its register. A chain such as `a ^ b ^ c` is done in one sweep, which shares the divisors.

use rustc_hash::FxHashSet;

use super::Lowering;
use super::form::Form;
use crate::analysis::Interval;
use crate::int::*;
use crate::ir::{BinaryOp, Function, Inst, Op, Value};

/// Each operand of a sweep holds a register all through it.
const MOST_OPERANDS: usize = 5;

/// The exclusive ors of variables whose only use is in another, in the same block.
pub fn inner_xors(function: &Function) -> FxHashSet<Value> {
    let (uses, mut inner) = (function.use_counts(), FxHashSet::default());
    let is_xor = |inst: &&Inst| matches!(inst.op, Op::Binary(BinaryOp::Xor, _)) && !function.is_constant(inst.args[1]);
    for data in function.blocks.values() {
        let mut earlier = FxHashSet::default();
        for inst in data.insts.iter().filter(is_xor) {
            inner.extend(inst.args.iter().filter(|&&arg| uses[arg] == 1 && earlier.contains(&arg)));
            earlier.insert(inst.results[0]);
        }
    }
    inner
}

impl Lowering<'_> {
    pub fn xors_in_line(&self) -> bool {
        self.support.combines_by_xor() && self.support.is_hot(self.id, self.loops.frequency(self.block))
    }

    /// Whether an exclusive or belongs to a chain that is done in one sweep.
    pub fn is_chained(&self, args: &[Value], result: Value) -> bool {
        args.iter().any(|arg| self.chains.contains_key(arg))
            || self.inner_xors.contains(&result) && self.xors_in_line() && !args.iter().any(|&arg| self.is_easy(arg))
    }

    /// Gives nothing if the result's user is to do the work.
    pub fn chained_xor(&mut self, args: &[Value], result: Value) -> Option<Form> {
        let operands: Vec<_> =
            args.iter().flat_map(|&arg| self.chains.get(&arg).cloned().unwrap_or(vec![arg])).collect();
        if self.inner_xors.contains(&result) && operands.len() < MOST_OPERANDS {
            self.chains.insert(result, operands);
            return None;
        }
        let forms: Vec<_> = operands.into_iter().map(|operand| self.canonical(operand)).collect();
        let bits = forms.iter().map(|form| form.bounds.high.bit_length()).max().unwrap_or(0);
        self.support.note_combination();
        Some(Form::plain(self.xor_by_bytes(&forms), Interval::new(0, mask(bits))))
    }

    /// Takes two or more canonical forms.
    pub fn xor_by_bytes(&mut self, forms: &[Form]) -> Value {
        let mut operands: Vec<_> = forms.iter().map(|it| (it.bounds.high.bit_length().div_ceil(8), it.node)).collect();
        operands.sort_by_key(|operand| std::cmp::Reverse(operand.0));
        // Above the second longest operand, the longest is the result.
        let shared = operands[1].0;
        let mut whole = self.out.number(0);
        if operands[0].0 > shared {
            [whole, operands[0].1] = self.out.divide_by(operands[0].1, pow2(8 * shared));
        }
        for position in (0..shared).rev() {
            let (mut result, mut spread) = (whole, None);
            for (_, rest) in operands.iter_mut().filter(|operand| operand.0 > position) {
                let mut byte = *rest;
                if position > 0 {
                    [byte, *rest] = self.out.divide_by(byte, pow2(8 * position));
                }
                let own = self.spread(byte);
                let Some(earlier) = spread else {
                    spread = Some(own);
                    continue;
                };
                let index = self.out.sum(earlier, own);
                result = self.out.look_up(0, index);
                spread = Some(self.spread(result));
            }
            whole = self.out.join_byte(whole, result);
        }
        whole
    }

    fn spread(&mut self, byte: Value) -> Value {
        match self.out.known(byte) {
            Some(byte) => self.out.number(self.support.spread(&byte)),
            None => self.out.look_up(self.support.spread_table, byte),
        }
    }
}
