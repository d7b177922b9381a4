//! Random programs on wrapping integers, with branches, loops and calls, that always end and keep their promises.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::int::*;
use crate::ir::{BinaryOp::*, *};

const WIDTHS: [u32; 10] = [1, 3, 8, 16, 32, 32, 33, 64, 65, 120];
const ARRAY: Field = Field(2);
const ARRAY_MIDDLE: u32 = 120;
const ORDERS: [Predicate; 4] = [
    Predicate::Less(View::Signed),
    Predicate::Less(View::Unsigned),
    Predicate::LessOrEqual(View::Signed),
    Predicate::LessOrEqual(View::Unsigned),
];

/// Mostly small numbers and those near a power of two, of either sign.
fn number(random: &mut ChaCha8Rng, width: u32) -> Int {
    let magnitude: Int = match random.random_range(0..4) {
        0 => random.random_range(0..12).into(),
        1 => pow2(random.random_range(0..=width)) + random.random_range(-2..=2),
        2 => pow2(width - 1) + random.random_range(-2..=2),
        _ => Int::from(random.random::<u128>()) >> random.random_range(0..128usize),
    };
    if random.random_bool(0.3) { -magnitude } else { magnitude }.unsigned(width)
}

pub fn inputs(random: &mut ChaCha8Rng) -> Vec<Int> {
    (0..40).map(|index| number(random, WIDTHS[(index * 7) % WIDTHS.len()].max(32))).collect()
}

pub fn program(random: &mut ChaCha8Rng) -> Program {
    let widths = [0; 2].map(|_| *WIDTHS.choose(random).unwrap());
    let mut program = Program::new(32);
    program.fields.push(Default::default());
    for name in ["inner", "outer", "main"] {
        let is_main = name == "main";
        let signature: &[u32] = if is_main { &[] } else { &widths };
        let mut function = Function::new(name, signature, signature);
        let callee = program.functions.len().checked_sub(1).map(FuncId::new);
        let scope = function.params().to_vec();
        let mut writer = Writer { random, widths, callee, scope, counters: Vec::new() };
        let builder = &mut Builder::new(&mut function, Block::ENTRY);
        writer.scope.extend(widths.map(|width| builder.value(Op::Input(Source::Alice), &[], width)));
        writer.statements(builder, 2);
        let results = writer.state(builder);
        if is_main {
            results.iter().for_each(|&result| builder.effect(Op::Output { error: false }, &[result]));
        }
        builder.terminate(
            if is_main { TerminatorKind::Draw } else { TerminatorKind::Return },
            &results[..signature.len()],
            &[],
        );
        program.entry = program.functions.push(function);
    }
    program
}

struct Writer<'a> {
    random: &'a mut ChaCha8Rng,
    widths: [u32; 2],
    callee: Option<FuncId>,
    scope: Vec<Value>,
    /// Those of the loops at hand, which stay within a few of zero.
    counters: Vec<Value>,
}

impl Writer<'_> {
    fn view(&mut self) -> View {
        *View::BOTH.choose(self.random).unwrap()
    }

    fn variable(&mut self, builder: &mut Builder, width: u32) -> Value {
        let recent = &self.scope[self.scope.len().saturating_sub(5)..];
        let value = *recent.choose(self.random).unwrap();
        builder.resize(value, width, self.view())
    }

    fn operand(&mut self, builder: &mut Builder, width: u32) -> Value {
        if self.random.random_bool(0.4) {
            builder.constant(width, number(self.random, width))
        } else {
            self.variable(builder, width)
        }
    }

    fn state(&mut self, builder: &mut Builder) -> Values {
        self.widths.into_iter().map(|width| self.variable(builder, width)).collect()
    }

    fn condition(&mut self, builder: &mut Builder) -> Value {
        let width = *self.widths.choose(self.random).unwrap();
        let (a, b) = (self.variable(builder, width), self.operand(builder, width));
        let predicate = *[&ORDERS[..], &[Predicate::Equal, Predicate::NotEqual]].concat().choose(self.random).unwrap();
        let condition = builder.compare(predicate, a, b);
        if self.random.random_bool(0.8) {
            return condition;
        }
        let other = self.condition(builder);
        builder.binary(*[And, Or, Xor].choose(self.random).unwrap(), condition, other)
    }

    /// Writes statements in a scope of their own, and returns two values from it.
    fn nested(&mut self, builder: &mut Builder, depth: u32, known: &[Value]) -> Values {
        let outer = self.scope.len();
        self.scope.extend(known);
        self.statements(builder, depth);
        let state = self.state(builder);
        self.scope.truncate(outer);
        state
    }

    fn statements(&mut self, builder: &mut Builder, depth: u32) {
        for _ in 0..self.random.random_range(1..7) {
            let values = match (self.random.random_range(0..12), self.callee) {
                (0 | 1, _) if depth > 0 => self.branch(builder, depth - 1),
                (2 | 3, _) if depth > 0 => self.counted_loop(builder, depth - 1),
                (4, Some(callee)) if depth == 2 => {
                    let args = self.state(builder);
                    builder.emit(Op::Call(callee), &args, &self.widths)
                }
                (5 | 6, _) => self.exchange(builder),
                _ => Values::from_slice(&[self.expression(builder)]),
            };
            if self.random.random_bool(0.3) {
                builder.effect(Op::Output { error: false }, &values[..1]);
            }
            self.scope.extend(values);
        }
    }

    /// Swaps a value with an element of the one array, whose middle is index 0.
    fn exchange(&mut self, builder: &mut Builder) -> Values {
        let mut address = builder.constant(32, ARRAY_MIDDLE);
        for scale in [8, 1].into_iter().skip(self.random.random_range(0..2)) {
            let short = self.operand(builder, 3);
            let other = builder.resize(short, 32, View::Signed);
            let index = self.counters.choose(self.random).copied().filter(|_| self.random.random_bool(0.8));
            address =
                builder.value(Op::Offset { scale, flags: WrapFlags::NSW }, &[address, index.unwrap_or(other)], 32);
        }
        let (old, new) =
            (builder.value(Op::LoadCell(ARRAY), &[address], self.widths[0]), self.operand(builder, self.widths[0]));
        builder.effect(Op::StoreCell(ARRAY), &[address, new]);
        Values::from_slice(&[old])
    }

    fn branch(&mut self, builder: &mut Builder, depth: u32) -> Values {
        let arms: Vec<Block> = if self.random.random_bool(0.8) {
            let condition = self.condition(builder);
            builder.branch(condition).into()
        } else {
            let (value, first) = (self.variable(builder, 8), number(self.random, 8));
            let arms: Vec<Block> = (0..4).map(|_| builder.function.add_block(&[])).collect();
            let stride: u32 = self.random.random_range(1..20);
            let cases = (0..self.random.random_range(1..12u32))
                .map(|case| ((&first + case * stride).unsigned(8), self.random.random_range(0..4)));
            builder.terminate(TerminatorKind::Switch(cases.collect()), &[value], &arms);
            arms
        };
        let join = builder.function.add_block(&self.widths);
        for arm in arms {
            builder.block = arm;
            let state = self.nested(builder, depth, &[]);
            builder.jump(join, &state);
        }
        builder.enter(join)
    }

    /// A signed counter that runs up or down, with a sum and two other values.
    fn counted_loop(&mut self, builder: &mut Builder, depth: u32) -> Values {
        let [first, last] = [0; 2].map(|_| {
            let short = self.operand(builder, 3);
            builder.resize(short, 32, View::Signed)
        });
        let (step, total) = (if self.random.random() { 1 } else { -1 }, self.operand(builder, self.widths[0]));
        let initial = [&[first, total], &self.state(builder)[..]].concat();
        builder.repeat(&initial, |builder, state| {
            self.counters.push(state[0]);
            let others = self.nested(builder, depth, &[state[0], state[2], state[3]]);
            self.counters.pop();
            let total = builder.binary(Add, state[1], others[0]);
            let stride = builder.constant(32, step);
            let next = builder.with_flags(
                Add,
                if self.random.random() { WrapFlags::NSW } else { WrapFlags::empty() },
                state[0],
                stride,
            );
            let (low, high) = if step > 0 { (next, last) } else { (last, next) };
            (Values::from_slice(&[next, total, others[0], others[1]]), builder.compare(ORDERS[0], low, high))
        })
    }

    fn expression(&mut self, builder: &mut Builder) -> Value {
        let width = *self.widths.choose(self.random).unwrap();
        let (a, b) = (self.variable(builder, width), self.operand(builder, width));
        let (a, b) = if self.random.random_bool(0.15) { (b, a) } else { (a, b) };
        let bitwise = *[And, Or, Xor].choose(self.random).unwrap();
        match self.random.random_range(0..16) {
            0..6 => builder.binary(*[Add, Add, Sub, Mul].choose(self.random).unwrap(), a, b),
            6 | 7 => builder.binary(*[Shl, LShr, AShr].choose(self.random).unwrap(), a, b),
            8 | 9 => {
                let (is_zero, one) = (builder.compare_with(Predicate::Equal, b, 0), builder.constant(width, 1));
                let divisor = builder.select(is_zero, one, b);
                // The least `int` over -1 stops the run.
                let is_least = builder.compare_with(Predicate::Equal, a, 1u64 << 31);
                let a = if width == 32 { builder.select(is_least, one, a) } else { a };
                builder.binary(*[UDiv, URem, SDiv, SRem].choose(self.random).unwrap(), a, divisor)
            }
            10 | 11 => builder.binary(bitwise, a, b),
            12 => {
                let seed = builder.constant(width, *[1, -1].choose(self.random).unwrap());
                let shifted = builder.binary(Shl, seed, b);
                let mask = builder.with(*[Add, Xor, And].choose(self.random).unwrap(), shifted, -1);
                builder.binary(bitwise, a, if self.random.random() { mask } else { shifted })
            }
            13 => builder.value(
                [Op::CountOnes, Op::LeadingZeros, Op::TrailingZeros].choose(self.random).unwrap().clone(),
                &[a],
                width,
            ),
            14 => self.condition(builder),
            _ => {
                let condition = self.condition(builder);
                builder.select(condition, a, b)
            }
        }
    }
}
