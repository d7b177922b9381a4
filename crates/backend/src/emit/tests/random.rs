//! Random functions that always end, full of the patterns that the passes look for.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use topdeck_machine::Instruction::{self, *};
use topdeck_machine::Reg;

use crate::ir::{EntityRef, FuncId, SourceLoc};
use crate::mir::*;
use crate::tests::MEMORY;

/// The functions keep to the cells below this.
pub const CELLS: u64 = 40;
/// Counts the backward jumps that are left.
const FUEL: Reg = Reg::new(7);
const NUMBERS: [u128; 17] = [
    0,
    0,
    1,
    1,
    2,
    7,
    143,
    255,
    256,
    65_536,
    1_000_003,
    (1 << 32) - 1,
    1 << 32,
    (1 << 32) - 48,
    1 << 63,
    (1 << 64) - 1,
    1 << 64,
];

pub fn program(seed: u64) -> Program {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut program = Program::default();
    (program.map.size, program.statics.end) = (MEMORY, CELLS);
    for _ in 0..random.random_range(0..30) {
        program.statics.image.store([(random.random_range(0..CELLS), random.random_range(0..100).into())]);
    }
    let count = random.random_range(1..5);
    let mut maker = Maker { random, phrases: Vec::new(), count, usable: 6 };
    let functions: Vec<Function> = (0..count).rev().map(|index| maker.function(index)).collect();
    program.functions = functions.into_iter().rev().collect();
    program
}

struct Maker {
    random: ChaCha8Rng,
    /// Used again, so that there is something to share.
    phrases: Vec<Vec<Inst>>,
    count: usize,
    /// The highest register that the function at hand works in. It only grows, so a callee clobbers no more.
    usable: u8,
}

fn plain<const N: usize>(instructions: [Instruction; N]) -> Vec<Inst> {
    instructions.map(Inst::Plain).into()
}

impl Maker {
    fn function(&mut self, index: usize) -> Function {
        self.usable = 6 - index.min(3) as u8;
        let length = self.random.random_range(1..14);
        let mut blocks: Vec<Block> = (0..length).map(|block| self.block(index, block, length)).collect();
        if length > 4 {
            let first = self.random.random_range(0..length - 3);
            blocks.splice(first..first + 3, self.diamond(first));
        }
        blocks.push(self.last_block(index));
        if index == 0 {
            let inputs = (1..=6).map(|register| Inst::Plain(AInput(Reg::new(register))));
            let insts = [constant(30), Inst::Plain(Move(FUEL, Reg::R0))].into_iter().chain(inputs);
            blocks[0].insts.splice(0..0, insts.map(|inst| (inst, SourceLoc::UNKNOWN)));
        }
        let clobbers: RegSet = ((2 << self.usable) - 1) | R0 | bit(Reg::R6) | bit(FUEL);
        let (name, signature) = (["r1", "a b", "a_b", "7"][index], Signature { reads: clobbers & !R0, clobbers });
        let mut function = Function::new(name.into(), blocks, signature, ALL_REGISTERS);
        function.estimate_odds();
        function
    }

    /// A branch at `first` whose two arms may start or end alike.
    fn diamond(&mut self, first: usize) -> [Block; 3] {
        let ((a, b), head, tail) = (self.pair(), self.phrase(), self.phrase());
        let is_shared: [bool; 2] = self.random.random();
        let [set, clear] = [(); 2].map(|()| {
            let parts = [(is_shared[0], head.clone()), (true, self.phrase()), (is_shared[1], tail.clone())];
            let insts = parts.into_iter().filter(|part| part.0).flat_map(|part| part.1).collect();
            self.finish(insts, Terminator::Jump(first + 3))
        });
        [self.finish(plain([FLess(a, b)]), Terminator::Branch { set: first + 1, clear: first + 2 }), set, clear]
    }

    fn last_block(&mut self, function: usize) -> Block {
        let shown =
            (1..=6).filter(|_| function == 0 && self.random.random()).map(|register| Output(Reg::new(register)));
        let insts = shown.map(Inst::Plain).collect();
        self.finish(insts, if function == 0 { Terminator::Halt(HaltD) } else { Terminator::Return })
    }

    fn finish(&mut self, insts: Vec<Inst>, end: Terminator) -> Block {
        let insts =
            insts.into_iter().filter(|inst| !moves_onto_itself(inst)).map(|inst| (inst, SourceLoc::UNKNOWN)).collect();
        let frequency = *[0.01, 1.0, 8.0, 64.0].choose(&mut self.random).unwrap();
        Block::new(insts, end, SourceLoc::UNKNOWN, frequency)
    }

    fn pair(&mut self) -> (Reg, Reg) {
        let (first, distance) = (self.random.random_range(0..self.usable), self.random.random_range(1..self.usable));
        (Reg::new(first + 1), Reg::new((first + distance) % self.usable + 1))
    }

    fn block(&mut self, function: usize, index: usize, last: usize) -> Block {
        let mut insts = Vec::new();
        for _ in 0..*[0, 0, 1, 2, 3, 6].choose(&mut self.random).unwrap() {
            if function + 1 < self.count && self.random.random_ratio(1, 10) {
                insts.push(Inst::Call(FuncId::new(self.random.random_range(function + 1..self.count))));
            }
            insts.extend(self.phrase());
        }
        let mut ahead = || self.random.random_range(index + 1..=last.min(index + 3));
        let (set, clear, next, (a, b)) = (ahead(), ahead(), index + 1, self.pair());
        let (test, end) = match self.random.random_range(0..24) {
            0..5 => (Vec::new(), Terminator::Jump(set)),
            5..9 => (plain([FLess(a, b)]), Terminator::Branch { set, clear: next }),
            9..12 => (plain([FIsZero(a)]), Terminator::Branch { set, clear: next }),
            12 => (plain([FLess(a, b), FLess(b, a)]), Terminator::Branch { set, clear }),
            13 => (plain([Halve(a), SetF(b), FIsZero(b)]), Terminator::Branch { set, clear }),
            14 => (plain([FLess(a, b), SetNF(b), FIsZero(b)]), Terminator::Branch { set, clear }),
            15..17 => {
                ([vec![constant(7)], plain([FLess(a, Reg::R0)])].concat(), Terminator::Branch { set, clear: next })
            }
            17..21 if index > 0 => {
                (plain([Sub1Cond(FUEL)]), Terminator::Branch { set: next, clear: self.random.random_range(1..=index) })
            }
            21 => (
                [vec![constant(3)], plain([Divide(Reg::R1)])].concat(),
                Terminator::Table(Reg::R1, vec![set, clear, next]),
            ),
            22 if index > 4 => (Vec::new(), [Terminator::Halt(HaltB), Terminator::Abort(None)][index % 2].clone()),
            _ if function > 0 => (Vec::new(), Terminator::Return),
            _ => (Vec::new(), Terminator::Jump(next)),
        };
        self.finish([insts, test].concat(), end)
    }

    fn phrase(&mut self) -> Vec<Inst> {
        if !self.phrases.is_empty() && self.random.random_ratio(1, 3) {
            return self.phrases.choose(&mut self.random).unwrap().clone();
        }
        let ((a, b), r0) = (self.pair(), Reg::R0);
        let number = *NUMBERS.choose(&mut self.random).unwrap();
        let cell = u128::from(self.random.random_range(0..4u8));
        let after = |number: u128, rest: Vec<Inst>| [vec![constant(number)], rest].concat();
        let index = after(8, plain([Move(Reg::R1, a), Divide(Reg::R1)]));
        let phrase = match self.random.random_range(0..26) {
            0..3 => plain([Move(a, b)]),
            3 => plain([Add(a, b), Move(b, a)]),
            4 => plain([SubCond(a, b)]),
            5 => plain([Add1(a), Sub1Cond(a)]),
            6 => plain([Sub1Cond(a)]),
            7 => plain([Zero(a)]),
            8 => plain([FLess(a, b), Halve(a), SetF(b)]),
            9 => plain([FIsZero(a), SetNF(b), SetF(a)]),
            10 | 11 => plain([Output(a)]),
            12 | 13 => after(number, plain([Move(a, r0)])),
            14 => after(number, plain([Add(a, r0), Output(a)])),
            15 => after(7, plain([SubCond(a, r0)])),
            16 => after(number, plain([Add(r0, a), Move(b, r0)])),
            17 => [after(number, plain([Mult(Reg::R1, r0)])), after(1_000_003, plain([Divide(Reg::R1)]))].concat(),
            18 => after(cell, plain([Load(a, r0)])),
            19 => after(cell, plain([Store(r0, a)])),
            20 => [index, after(cell, plain([Add(r0, Reg::R1), Move(b, r0), Load(a, b)]))].concat(),
            21 => {
                let store = |offset| after(offset, plain([Add(r0, Reg::R1), Store(r0, b)]));
                [index, store(cell), store(1), after(2, plain([Add(r0, Reg::R1), Load(a, r0)]))].concat()
            }
            23 => [
                index,
                plain([Move(Reg::R6, Reg::new(2)), Halve(Reg::R6), Store(Reg::R1, Reg::new(2)), Zero(Reg::new(2))]),
            ]
            .concat(),
            24 => {
                let text = (0..self.random.random_range(4..24)).map(|_| self.random.random_range(0..130));
                [
                    text.flat_map(|character| after(character, plain([Output(r0)]))).collect(),
                    plain([Zero(Reg::R6), Move(a, r0)]),
                ]
                .concat()
            }
            22 => after(number, vec![Inst::OutputError(r0)]),
            _ => plain([AInput(a)]),
        };
        self.phrases.push(phrase.clone());
        phrase
    }
}
