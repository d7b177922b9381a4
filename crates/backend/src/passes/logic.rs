//! Rewrites ands, ors and exclusive ors of variables, each of which costs tens of steps, so that fewer are left.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::int::*;
use crate::ir::BinaryOp::*;
use crate::ir::*;

/// The truth tables of three operands, a bit for each of their eight cases.
const OPERANDS: [u8; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];
/// Sums are made this much wider than their terms, so that they cannot wrap.
const CARRY_BITS: u32 = 8;
/// Trees are followed to this depth.
const DEEPEST: u32 = 12;

pub fn simplify_logic(function: &mut Function) {
    let (uses, def_blocks) = (function.use_counts(), function.def_blocks());
    let is_logic = |inst: &&Inst| matches!(inst.op, Op::Binary(And | Or | Xor, _)) && function.width(inst.args[0]) > 1;
    let is_dear = |inst: &&Inst| function.constant(inst.args[1]).is_none_or(|it| is_not(inst, it, function));
    let operations: FxHashMap<_, _> =
        function.insts().filter(is_logic).filter(is_dear).map(|inst| (inst.results[0], inst.clone())).collect();
    if operations.is_empty() {
        return;
    }
    let shaped = function.insts().filter(|inst| may_be_a_mask(function, inst)).map(|inst| inst.results[0]).collect();
    let logic = Logic { operations, uses, def_blocks, shaped };
    function.rewrite(|builder, inst| {
        let value = match inst.op {
            Op::Compare(predicate) => logic.test(builder, predicate, inst.args[0], inst.args[1]),
            _ => logic.by_parities(builder, *inst.results.first()?),
        };
        Some(smallvec![value?])
    });
}

fn is_not(inst: &Inst, constant: &Int, function: &Function) -> bool {
    matches!(inst.op, Op::Binary(Xor, _)) && *constant == mask(function.width(inst.args[0]))
}

/// Lowering finds cheaper ways for such an operand, from its shape or its range.
fn may_be_a_mask(function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(Shl | LShr | AShr | Sub, _) | Op::SExt | Op::ZExt | Op::Select => true,
        Op::Binary(Add | And, _) => function.is_constant(inst.args[1]),
        _ => false,
    }
}

struct Logic {
    operations: FxHashMap<Value, Inst>,
    uses: SecondaryMap<Value, u32>,
    def_blocks: SecondaryMap<Value, Block>,
    shaped: rustc_hash::FxHashSet<Value>,
}

impl Logic {
    /// The operation on two variables that gives a value, if nothing else needs it.
    fn private(&self, function: &Function, value: Value) -> Option<(BinaryOp, [Value; 2])> {
        let Inst { op: Op::Binary(op, _), args, .. } = self.operations.get(&value)? else { return None };
        (self.uses[value] == 1 && !function.is_constant(args[1])).then(|| (*op, [args[0], args[1]]))
    }

    /// A sign comes from the operands' signs, and an or is zero if a sum is.
    fn test(&self, builder: &mut Builder, predicate: Predicate, a: Value, b: Value) -> Option<Value> {
        let (width, number) = (builder.width(a), |it| builder.function.constant(it).cloned());
        match predicate {
            Predicate::Equal | Predicate::NotEqual if number(b) == Some(Int::ZERO) => {
                self.private(builder.function, a).filter(|found| found.0 == Or)?;
                // Each level of the tree may carry one bit.
                let sum = self.sum_of_or(builder, a, width + DEEPEST, DEEPEST);
                Some(builder.compare_with(predicate, sum, 0))
            }
            Predicate::Less(View::Signed) if number(b) == Some(Int::ZERO) => self.sign(builder, a),
            Predicate::Less(View::Signed) if number(a) == Some(mask(width)) => {
                let sign = self.sign(builder, b)?;
                Some(builder.with(Xor, sign, 1))
            }
            Predicate::Less(View::Unsigned) if number(b).is_some_and(|it| it.magnitude().count_ones() == 1) => {
                let (_, operands) = self.private(builder.function, a).filter(|found| found.0 == Or)?;
                let [x, y] = operands.map(|operand| builder.compare(predicate, operand, b));
                Some(builder.binary(And, x, y))
            }
            _ => None,
        }
    }

    fn sum_of_or(&self, builder: &mut Builder, value: Value, width: u32, depth: u32) -> Value {
        match self.private(builder.function, value) {
            Some((Or, operands)) if depth > 0 => {
                let [a, b] = operands.map(|operand| self.sum_of_or(builder, operand, width, depth - 1));
                builder.with_flags(Add, WrapFlags::NUW, a, b)
            }
            _ => builder.resize(value, width, View::Unsigned),
        }
    }

    fn sign(&self, builder: &mut Builder, value: Value) -> Option<Value> {
        let (op, operands) = self.private(builder.function, value)?;
        let [a, b] = operands.map(|operand| builder.is_negative(operand));
        Some(if op == Xor { builder.compare(Predicate::NotEqual, a, b) } else { builder.binary(op, a, b) })
    }

    /// Any function of three bits is a weighted sum of their exclusive ors, and its Walsh transform gives the weights.
    /// So a choice or a majority, as hashes have them, takes two exclusive ors in place of three or more operations.
    fn by_parities(&self, builder: &mut Builder, root: Value) -> Option<Value> {
        self.operations.get(&root)?;
        let (mut operands, mut cost) = (Vec::new(), 0);
        let table = self.truth_table(builder.function, root, root, &mut operands, &mut cost, DEEPEST)?;
        let parity =
            |subset: usize| (0..3).filter(|bit| subset >> bit & 1 == 1).fold(0, |all, bit| all ^ OPERANDS[bit]);
        let weights: [i32; 8] = std::array::from_fn(|subset| 4 - (table ^ parity(subset)).count_ones() as i32);
        let pairs = [0b011, 0b101, 0b110].into_iter().filter(|&pair| weights[pair] != 0).collect::<Vec<_>>();
        if pairs.len() + if weights[0b111] == 0 { 0 } else { 1 + usize::from(pairs.is_empty()) } >= cost {
            return None;
        }

        let (width, mut parities) = (builder.width(root), [None; 8]);
        operands.iter().enumerate().for_each(|(bit, &operand)| parities[1 << bit] = Some(operand));
        let first_pair = pairs.first().copied().unwrap_or(0b011);
        let for_triple = [first_pair, 0b111].into_iter().filter(|_| weights[0b111] != 0);
        for subset in pairs.iter().copied().chain(for_triple) {
            let part = if subset == 0b111 { first_pair } else { 1 << subset.trailing_zeros() };
            let (a, b) = parities[part].zip(parities[subset ^ part]).expect("its parts come first");
            parities[subset].get_or_insert_with(|| builder.binary(Xor, a, b));
        }
        let unit = weights[1..].iter().fold(4, |unit, &weight| num_integer::gcd(unit, weight));
        let mut terms: Vec<_> = (1..8).filter(|&subset| weights[subset] != 0).collect();
        terms.sort_by_key(|&subset| weights[subset] < 0);
        let mut sum = builder.constant(width + CARRY_BITS, mask(width) * (i32::from(table & 1) * 4 / unit));
        for subset in terms {
            let wide = builder.resize(parities[subset]?, width + CARRY_BITS, View::Unsigned);
            let term = builder.with(Mul, wide, weights[subset].abs() / unit);
            sum = builder.with_flags(if weights[subset] < 0 { Sub } else { Add }, WrapFlags::NUW, sum, term);
        }
        let whole = builder.with(UDiv, sum, 4 / unit);
        Some(builder.resize(whole, width, View::Unsigned))
    }

    /// Gathers the operands of a tree, and counts its dear operations.
    fn truth_table(
        &self,
        function: &Function,
        root: Value,
        value: Value,
        operands: &mut Vec<Value>,
        cost: &mut usize,
        depth: u32,
    ) -> Option<u8> {
        let is_inner = value == root || self.uses[value] == 1 && self.def_blocks[value] == self.def_blocks[root];
        let Some(Inst { op, args, .. }) = self.operations.get(&value).filter(|_| is_inner && depth > 0) else {
            if !operands.contains(&value) {
                operands.push(value);
            }
            let table = OPERANDS.get(operands.iter().position(|&known| known == value)?);
            return table.copied().filter(|_| !self.shaped.contains(&value) && !function.is_constant(value));
        };
        let a = self.truth_table(function, root, args[0], operands, cost, depth - 1)?;
        if function.is_constant(args[1]) {
            return Some(!a);
        }
        let b = self.truth_table(function, root, args[1], operands, cost, depth - 1)?;
        *cost += 1;
        Some(match op {
            Op::Binary(And, _) => a & b,
            Op::Binary(Or, _) => a | b,
            _ => a ^ b,
        })
    }
}
