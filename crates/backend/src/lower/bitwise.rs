//! And, or and exclusive or, which the machine lacks.
//!
//! Any of the three gives the others, because `a + b = (a xor b) + 2 (a and b)`. Masks of a known shape are divisions.
//! The rest goes to the routines and tables of `support`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::form::{Form, limit};
use super::support::Routine;
use crate::analysis::Interval;
use crate::analysis::graph::reachable;
use crate::int::*;
use crate::ir::{BinaryOp, EntityRef, Function, Inst, NATURAL, Op, Value, View};

/// A mask with more runs of ones than this is dearer to divide out than to look up.
const MAX_RUNS: usize = 4;

/// The runs of ones in a number, as first bit and length, lowest first.
fn runs(number: &Int) -> Vec<(u32, u32)> {
    let (mut runs, mut rest, mut position) = (Vec::new(), number.clone(), 0);
    while let Some(gap) = rest.trailing_zeros() {
        rest >>= gap;
        let length = (&rest + 1u8).trailing_zeros().unwrap_or(0);
        rest >>= length;
        runs.push(((position + gap) as u32, length as u32));
        position += gap + length;
    }
    runs
}

pub fn is_ragged(mask: &Int) -> bool {
    runs(mask).len() > MAX_RUNS
}

/// The values that have at most one bit set, as a mask has that a loop moves along.
pub fn single_bits(function: &Function) -> FxHashSet<Value> {
    let mut sources: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    function.jump_arguments().for_each(|(arg, param)| sources.entry(param).or_default().push(arg));
    let definitions = function.definitions();
    let negates = |value: Value, other: Value| {
        matches!(definitions[value], Some(Inst { op: Op::Binary(BinaryOp::Sub, _), args, .. })
            if args[1] == other && function.small_constant(args[0]) == Some(0))
    };
    for Inst { op, args, results, .. } in function.insts() {
        if matches!(op, Op::Binary(BinaryOp::And, _)) && (negates(args[0], args[1]) || negates(args[1], args[0])) {
            sources.insert(results[0], Vec::new());
        } else if matches!(op, Op::Binary(BinaryOp::Shl | BinaryOp::LShr, _) | Op::ZExt | Op::Trunc) {
            sources.insert(results[0], vec![args[0]]);
        }
    }
    // Each is taken to be one until it is seen to come from a value that is not.
    let edges = sources.iter().flat_map(|(to, from)| from.iter().map(|from| (from.index(), to.index())));
    let is_bit = |value: Value| function.constant(value).is_some_and(|number| number.magnitude().count_ones() <= 1);
    let others = function.values().filter(|&value| !is_bit(value) && !sources.contains_key(&value));
    let others = reachable(function.value_count(), edges, others.map(Value::index));
    sources.keys().copied().filter(|value| !others[value.index()]).collect()
}

impl Lowering<'_> {
    pub fn bitwise(&mut self, op: BinaryOp, a: Value, b: Value, wanted: &Int) -> Form {
        let (a, b) = if self.range(a).unsigned.single().is_some() { (b, a) } else { (a, b) };
        let width = self.source.width(a);
        if op == BinaryOp::Xor && self.is_number(b, -1) {
            let (ones, form) = (self.constant_form(Int::NEG_ONE), self.form(a));
            return self.difference(ones, form, width, wanted);
        }
        if let Some(common) = self.shaped_and(a, b).or_else(|| self.shaped_and(b, a)) {
            return self.given_and(op, a, b, common);
        }
        if op == BinaryOp::And {
            // x & ~y is x - (x & y), and y is usually the narrower.
            for (value, other) in [(a, b), (b, a)] {
                if let Some((BinaryOp::Xor, inner, ones)) = self.shape(other)
                    && self.source.is_constant(ones)
                    && self.is_number(ones, -1)
                {
                    let common = self.bitwise(op, value, inner, wanted);
                    return self.without(value, common);
                }
            }
        }
        if let Some(form) = self.with_lowest_bit(op, a, b).or_else(|| self.with_lowest_bit(op, b, a)) {
            return form;
        }
        let (x, y) = (self.canonical(a), self.canonical(b));
        let high = match op {
            BinaryOp::And => (&x.bounds.high).min(&y.bounds.high).clone(),
            _ => mask((&x.bounds.high).max(&y.bounds.high).bit_length()),
        };
        let is_at_hand =
            |xor: &Value| op != BinaryOp::Xor && self.ranges.facts.cfg.dominates(self.def_blocks[*xor], self.block);
        let node = match self.xors.get(&[a.min(b), a.max(b)]).copied().filter(is_at_hand) {
            Some(xor) => {
                let xor = self.canonical(xor).node;
                self.given_xor(op, &x, &y, xor)
            }
            None => self.by_shortcut(op, [a, b], [&x, &y]).unwrap_or_else(|| self.in_general(op, &x, &y)),
        };
        Form::plain(node, Interval::new(0, high))
    }

    /// By the tables or the routines, for canonical forms.
    pub fn in_general(&mut self, op: BinaryOp, x: &Form, y: &Form) -> Value {
        self.support.note_combination();
        if !self.support.combines_by_xor() {
            let common = self.combine(x, y);
            return if op == BinaryOp::And { common } else { self.without_common(op, x, y, common) };
        }
        let is_short = (&x.bounds.high).min(&y.bounds.high).bit_length() <= 8;
        let is_in_line = self.xors_in_line() && (op == BinaryOp::Xor || is_short || self.support.spread_table == 0);
        let xor = if is_in_line { self.xor_by_bytes(&[x.clone(), y.clone()]) } else { self.combine(x, y) };
        self.given_xor(op, x, y, xor)
    }

    fn given_xor(&mut self, op: BinaryOp, x: &Form, y: &Form, xor: Value) -> Value {
        if op == BinaryOp::Xor {
            return xor;
        }
        let sum = self.out.sum(x.node, y.node);
        let twice = if op == BinaryOp::And { self.out.difference(sum, xor) } else { self.out.sum(sum, xor) };
        self.out.divide_by(twice, 2.into())[0]
    }

    fn combine(&mut self, x: &Form, y: &Form) -> Value {
        let routine = self.support.routine(Routine::Combine);
        self.out.builder.value(Op::Call(routine), &[x.node, y.node], NATURAL)
    }

    /// `x & -x` is the lowest bit that is set, and `x & (x - 1)` is the others.
    fn with_lowest_bit(&mut self, op: BinaryOp, value: Value, other: Value) -> Option<Form> {
        let keeps_lowest = match self.shape(other).filter(|_| op == BinaryOp::And && !self.level.for_size())? {
            (BinaryOp::Sub, zero, same) if same == value && self.is_number(zero, 0) => true,
            (BinaryOp::Add, same, step) if same == value && self.is_number(step, -1) => false,
            _ => return None,
        };
        let (form, routine) = (self.canonical(value), self.support.routine(Routine::LowestBit));
        let known = self.lowest_bits.get(&value).filter(|it| self.ranges.facts.cfg.dominates(it.0, self.block));
        let lowest =
            known.map(|it| it.1).unwrap_or_else(|| self.out.builder.value(Op::Call(routine), &[form.node], NATURAL));
        self.lowest_bits.insert(value, (self.block, lowest));
        let node = if keeps_lowest { lowest } else { self.out.difference(form.node, lowest) };
        Some(Form::plain(node, Interval::new(0, form.bounds.high)))
    }

    /// Any of the operations, from the bits that the operands have in common.
    fn given_and(&mut self, op: BinaryOp, a: Value, b: Value, common: Form) -> Form {
        if op == BinaryOp::And {
            return common;
        }
        if common.bounds.high.is_zero() {
            let (x, y) = (self.form(a), self.form(b));
            return self.sum(x, y, self.source.width(a));
        }
        let (x, y) = (self.canonical(a), self.canonical(b));
        let common = self.rebased(common, &Int::ZERO).node;
        let high = mask((&x.bounds.high).max(&y.bounds.high).bit_length());
        Form::plain(self.without_common(op, &x, &y, common), Interval::new(0, high))
    }

    /// An or or an exclusive or. The subtractions come first, so that nothing is larger than the result or an operand.
    fn without_common(&mut self, op: BinaryOp, x: &Form, y: &Form, common: Value) -> Value {
        let x_alone = self.out.difference(x.node, common);
        let rest = if op == BinaryOp::Or { y.node } else { self.out.difference(y.node, common) };
        self.out.sum(x_alone, rest)
    }

    /// The value less some of its own bits.
    fn without(&mut self, value: Value, bits: Form) -> Form {
        let (whole, bits) = (self.canonical(value), self.rebased(bits, &Int::ZERO));
        Form::plain(self.out.difference(whole.node, bits.node), Interval::new(0, whole.bounds.high))
    }

    pub fn shape(&self, value: Value) -> Option<(BinaryOp, Value, Value)> {
        match self.definitions[value]? {
            Inst { op: Op::Binary(op, _), args, .. } => Some((*op, args[0], args[1])),
            _ => None,
        }
    }

    pub fn is_number(&self, value: Value, number: i8) -> bool {
        self.range(value).signed.single() == Some(&number.into())
    }

    /// The count, if the value is this number shifted left.
    fn shifted(&self, value: Value, number: i8) -> Option<Value> {
        self.shape(value)
            .filter(|&(op, first, _)| op == BinaryOp::Shl && self.is_number(first, number))
            .map(|shape| shape.2)
    }

    /// The count, if the value is all the bits below it.
    fn ones_below(&self, value: Value) -> Option<Value> {
        match self.shape(value).filter(|shape| self.is_number(shape.2, -1))? {
            (BinaryOp::Add, power, _) => self.shifted(power, 1),
            (BinaryOp::Xor, high_ones, _) => self.shifted(high_ones, -1),
            _ => None,
        }
    }

    /// Whether an operation with this value may need few lookups or none.
    pub fn is_easy(&self, value: Value) -> bool {
        let range = self.range(value);
        let shapes = [self.shifted(value, 1), self.shifted(value, -1), self.ones_below(value)];
        range.unsigned.single().is_some()
            || range.unsigned.high.is_one()
            || range.signed == Interval::new(-1, 0)
            || self.single_bits.contains(&value)
            || shapes.iter().any(Option::is_some)
    }

    /// `value & mask`, if the mask has a shape that division can cut out.
    fn shaped_and(&mut self, value: Value, mask: Value) -> Option<Form> {
        let range = self.range(mask);
        if let Some(mask) = range.unsigned.single() {
            return self.and_constant(value, mask);
        }
        if range.unsigned.high.is_one() {
            let (bit, low) = (self.canonical(mask), self.low_bits(value, 1));
            return Some(Form::plain(self.out.product(low.node, bit.node), Interval::new(0, 1)));
        }
        if range.signed == Interval::new(-1, 0) {
            let (form, all) = (self.canonical(value), self.compare_to_zero(mask));
            return Some(Form::plain(self.out.product(form.node, all), Interval::new(0, form.bounds.high)));
        }
        if let Some(count) = self.shifted(mask, 1) {
            let (form, power) = (self.canonical(value), self.power(count));
            let [above, _] = self.out.divide(form.node, power.node);
            let [_, bit] = self.out.divide_by(above, 2.into());
            let in_place = self.out.product(bit, power.node);
            self.out.note_witness(in_place, bit);
            return Some(Form::plain(in_place, Interval::new(0, power.bounds.high)));
        }
        if self.single_bits.contains(&mask) && !self.level.for_size() {
            let (form, bit) = (self.canonical(value), self.canonical(mask));
            let test = self.out.below(bit.node, Int::ONE);
            let is_none = if bit.bounds.low.is_zero() { self.out.truth(test) } else { self.out.number(0) };
            let divisor = self.out.sum(bit.node, is_none);
            let [above, _] = self.out.divide(form.node, divisor);
            let [_, is_set] = self.out.divide_by(above, 2.into());
            return Some(Form::plain(self.out.product(is_set, bit.node), Interval::new(0, bit.bounds.high)));
        }
        let (count, keeps_low) =
            self.ones_below(mask).map(|count| (count, true)).or(self.shifted(mask, -1).map(|count| (count, false)))?;
        let (form, power) = (self.canonical(value), self.power(count));
        let [high, low] = self.out.divide(form.node, power.node);
        Some(Form::plain(
            if keeps_low { low } else { self.out.product(high, power.node) },
            Interval::new(0, form.bounds.high),
        ))
    }

    /// 1 if the value is not zero.
    fn compare_to_zero(&mut self, value: Value) -> Value {
        let test = self.is_among(value, &Interval::new(0, 0));
        self.out.truth(test.negate_if(true))
    }

    fn low_bits(&mut self, value: Value, bits: u32) -> Form {
        let form = self.form(value);
        let low = self.reduce(form, &Interval::new(0, mask(bits)), bits);
        self.rebased(low, &Int::ZERO)
    }

    fn and_constant(&mut self, value: Value, wanted_bits: &Int) -> Option<Form> {
        let range = self.range(value);
        let value_bits = range.unsigned.high.bit_length();
        let wanted_bits = wanted_bits.unsigned(value_bits);
        if is_ragged(&wanted_bits) && self.support.has_tables() {
            return None;
        }
        let runs = runs(&wanted_bits);
        // Bits above the mask are dropped anyway, so the value need not be exact unless the mask reaches its top.
        let mut rest = match runs.as_slice() {
            [] => return Some(self.constant_form(Int::ZERO)),
            [(0, length)] if *length < value_bits => return Some(self.low_bits(value, *length)),
            _ if wanted_bits.bit_length() == value_bits || self.try_exact(value, View::Unsigned).is_some() => {
                self.canonical(value)
            }
            _ => self.congruent(value, limit(range.width).bit_length() - 1),
        };
        let (mut position, mut kept, mut witness) = (0, self.out.number(0), self.out.number(0));
        for (first, length) in runs {
            let [from_run, _] = self.out.divide_by(rest.node, pow2(first - position));
            let high = rest.bounds.high >> (first - position) as usize;
            let [above, run] = if high.bit_length() <= length {
                [self.out.number(0), from_run]
            } else {
                self.out.divide_by(from_run, pow2(length))
            };
            let in_place = self.out.times(run, pow2(first));
            (kept, witness) = (self.out.sum(kept, in_place), self.out.sum(witness, run));
            (position, rest) = (first + length, Form::plain(above, Interval::new(0, high >> length as usize)));
        }
        self.out.note_witness(kept, witness);
        Some(Form::plain(kept, Interval::new(0, wanted_bits)))
    }

    pub fn count_bits(&mut self, op: &Op, value: Value) -> Form {
        let (width, form) = (self.source.width(value), self.canonical(value));
        let (routine, argument) = match op {
            Op::CountOnes => (Routine::CountOnes, form.node),
            Op::LeadingZeros => (Routine::BitLength, form.node),
            // A bit above the top ends the search in zero.
            _ if form.bounds.low.is_zero() => (Routine::TrailingZeros, self.out.shift(form.node, &pow2(width))),
            _ => (Routine::TrailingZeros, form.node),
        };
        let routine = self.support.routine(routine);
        let mut count = self.out.builder.value(Op::Call(routine), &[argument], NATURAL);
        if *op == Op::LeadingZeros {
            let all = self.out.number(width);
            count = self.out.difference(all, count);
        }
        Form::plain(count, Interval::new(0, width))
    }
}
