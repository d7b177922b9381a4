//! Random programs of naturals that end: any graph of blocks, with fuel for the edges that go back, and any graph of
//! calls, with fuel for the calls that may recur.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::ir::*;

/// The cells that the programs use as globals.
pub const CELLS: u64 = 8;
/// The first two variables are the fuel for calls and for loops.
const FUELS: usize = 2;

pub struct Shape {
    pub functions: usize,
    pub blocks: usize,
    pub instructions: usize,
    pub variables: usize,
}

pub fn program(seed: u64, shape: &Shape) -> Program {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut program = Program::new(32);
    let signatures: Vec<(usize, usize)> = (0..shape.functions)
        .map(|index| {
            let most = if random.random_bool(0.2) { 14 } else { 3 };
            if index == 0 { (0, 0) } else { (random.random_range(1..=most), random.random_range(0..=most)) }
        })
        .collect();
    let recurs = random.random_bool(0.6);
    for (index, &(params, results)) in signatures.iter().enumerate() {
        let mut function = Function::new(&format!("f{index}"), &vec![NATURAL; params], &vec![NATURAL; results]);
        function.frame_cells = if recurs && random.random_bool(0.3) { random.random_range(1..6) } else { 0 };
        let out = Builder::new(&mut function, Block::ENTRY);
        Author { out, random: &mut random, signatures: &signatures, index, recurs, variables: Vec::new() }.write(shape);
        drop_trivial_params(&mut function);
        program.functions.push(function);
    }
    program
}

struct Author<'a> {
    out: Builder<'a>,
    random: &'a mut ChaCha8Rng,
    signatures: &'a [(usize, usize)],
    index: usize,
    recurs: bool,
    variables: Vec<Value>,
}

impl Author<'_> {
    fn write(&mut self, shape: &Shape) {
        let params = self.out.function.params().to_vec();
        self.variables = vec![params.first().copied().unwrap_or_else(|| self.number(2)), self.number(3)];
        self.variables.extend(params.iter().skip(1));
        for _ in 0..self.random.random_range(1..=shape.variables) {
            let input = self.one(Op::Input(Source::Alice), &[]);
            self.variables.push(input);
        }
        for cell in 0..self.out.function.frame_cells {
            let args = [self.one(Op::FrameAddress(cell), &[]), self.operand()];
            self.out.effect(Op::StoreCell(Field::ANY), &args);
        }
        let widths = vec![NATURAL; self.variables.len()];
        let count = self.random.random_range(shape.blocks.div_ceil(2)..=shape.blocks);
        let nodes: Vec<Block> = (0..count).map(|_| self.out.function.add_block(&widths)).collect();
        self.out.jump(nodes[0], &self.variables);
        for (at, &node) in nodes.iter().enumerate() {
            self.variables = self.out.enter(node).to_vec();
            (0..self.random.random_range(0..=shape.instructions)).for_each(|_| self.instruction());
            self.terminate(&nodes[at.saturating_sub(6)..=at], &nodes[at + 1..count.min(at + 4)]);
        }
    }

    fn number(&mut self, number: u64) -> Value {
        self.out.constant(NATURAL, number)
    }

    fn one(&mut self, op: Op, args: &[Value]) -> Value {
        self.out.emit(op, args, &[NATURAL])[0]
    }

    fn operand(&mut self) -> Value {
        if self.random.random_bool(0.75) {
            return *self.variables.choose(self.random).unwrap();
        }
        let number = *[0, 1, 2, 3, 100, 256, 5_000_000_077].choose(self.random).unwrap();
        self.number(number)
    }

    fn operands(&mut self, count: usize) -> Vec<Value> {
        (0..count).map(|_| self.operand()).collect()
    }

    fn pairs(&mut self) -> Vec<Value> {
        let count = *[1, 1, 1, 2, 2, 8].choose(self.random).unwrap();
        self.operands(2 * count)
    }

    fn remainder(&mut self, dividend: Value, divisor: u64) -> Value {
        let args = [dividend, self.number(divisor)];
        self.out.emit(Op::DivRem, &args, &[NATURAL; 2])[1]
    }

    fn assign(&mut self, value: Value) {
        let at = self.random.random_range(FUELS..self.variables.len());
        self.variables[at] = value;
    }

    fn address(&mut self) -> Value {
        let (frame_cells, index) = (self.out.function.frame_cells, self.operand());
        match self.random.random_range(0..4) {
            0 if frame_cells > 0 => self.one(Op::FrameAddress(u64::from(index.0) % frame_cells), &[]),
            1 if frame_cells > 0 => {
                let args = [self.one(Op::FrameAddress(0), &[]), self.remainder(index, frame_cells)];
                self.one(Op::Sum, &args)
            }
            2 => self.number(u64::from(index.0) % CELLS),
            _ => self.remainder(index, CELLS),
        }
    }

    fn instruction(&mut self) {
        let (a, b) = (self.operand(), self.operand());
        let value = match self.random.random_range(0..20) {
            0..5 => self.one(Op::Sum, &[a, b]),
            5..7 => {
                let product = self.one(Op::Product, &[a, b]);
                self.remainder(product, 1009)
            }
            7..10 => self.one(Op::SubCond, &[a, b]),
            10..13 => return self.divide(a, b),
            13 => {
                let (pairs, negated) = (self.pairs(), self.random.random_bool(0.5));
                self.one(Op::AnyLess { negated }, &pairs)
            }
            14 => {
                let address = self.address();
                self.one(Op::LoadCell(Field::ANY), &[address])
            }
            15 => {
                let address = self.address();
                return self.out.effect(Op::StoreCell(Field::ANY), &[address, a]);
            }
            16 => return self.output(a),
            17 => return self.call(),
            _ => a,
        };
        self.assign(value);
    }

    fn divide(&mut self, dividend: Value, divisor: Value) {
        let args = [divisor, self.number(1)];
        let is_positive = self.out.function.is_constant(divisor) && divisor != self.number(0);
        let divisor = if is_positive { divisor } else { self.one(Op::Sum, &args) };
        for result in self.out.emit(Op::DivRem, &[dividend, divisor], &[NATURAL; 2]) {
            if self.random.random_bool(0.7) {
                self.assign(result);
            }
        }
        if self.random.random_bool(0.3) {
            self.assign(divisor);
        }
    }

    fn output(&mut self, value: Value) {
        self.out.effect(Op::Output { error: false }, &[value]);
    }

    /// Goes on in a block that is reached if the fuel is not spent, and gives the other block and the fuel left.
    fn burn(&mut self, fuel: Value) -> (Block, Value) {
        let targets = [self.out.function.add_block(&[]), self.out.function.add_block(&[])];
        let args = [fuel, self.number(1)];
        self.out.terminate(TerminatorKind::BranchLess, &args, &targets);
        self.out.block = targets[1];
        (targets[0], self.one(Op::SubCond, &args))
    }

    fn call(&mut self) {
        let callees = if self.recurs { 1 } else { self.index + 1 }..self.signatures.len();
        if callees.is_empty() {
            return;
        }
        let callee = self.random.random_range(callees);
        let (params, results) = self.signatures[callee];
        let before = self.variables.clone();
        let skip = (callee <= self.index || self.random.random_bool(0.5)).then(|| self.burn(before[0]));
        let mut args = self.operands(params);
        args[0] = skip.map_or(before[0], |(_, fuel)| fuel);
        for result in self.out.emit(Op::Call(FuncId::new(callee)), &args, &vec![NATURAL; results]) {
            self.assign(result);
        }
        if let Some((skip, _)) = skip {
            let join = self.out.function.add_block(&vec![NATURAL; before.len()]);
            self.out.jump(join, &self.variables);
            self.out.block = skip;
            self.out.jump(join, &before);
            self.variables = self.out.enter(join).to_vec();
        }
    }

    fn terminate(&mut self, behind: &[Block], ahead: &[Block]) {
        if self.random.random_bool(0.35) {
            let (onward, fuel) = self.burn(self.variables[1]);
            let mut args = self.variables.clone();
            args[1] = fuel;
            if self.random.random_bool(0.2) {
                args[FUELS..].rotate_left(1);
            }
            self.out.jump(*behind.choose(self.random).unwrap(), &args);
            self.out.block = onward;
        }
        let Some(&next) = ahead.first() else { return self.leave() };
        let (kind, args, count) = match self.random.random_range(0..6) {
            0 => return self.out.jump(next, &self.variables),
            1 => {
                let index = self.operand();
                (TerminatorKind::Table(vec![0, 2, 1, 0]), vec![self.remainder(index, 4)], 3)
            }
            _ => (TerminatorKind::BranchLess, self.pairs(), 2),
        };
        let arms: Vec<Block> = (0..count).map(|_| self.out.function.add_block(&[])).collect();
        self.out.terminate(kind, &args, &arms);
        for (at, &arm) in arms.iter().enumerate() {
            self.out.block = arm;
            match at {
                0 => self.out.jump(next, &self.variables),
                _ if self.index > 0 && self.random.random_bool(0.1) => self.leave(),
                _ => self.out.jump(*ahead.choose(self.random).unwrap(), &self.variables),
            }
        }
    }

    fn leave(&mut self) {
        self.variables.clone().into_iter().skip(self.index % 3 * 2).for_each(|variable| self.output(variable));
        let results = self.operands(self.signatures[self.index].1);
        self.out.terminate(if self.index == 0 { TerminatorKind::Draw } else { TerminatorKind::Return }, &results, &[]);
    }
}

/// Removes the parameters that only ever get one value, so that values live through many blocks.
fn drop_trivial_params(function: &mut Function) {
    let mut jumps = vec![Vec::new(); function.blocks.len()];
    for block in function.block_ids().filter(|&block| function[block].terminator.kind == TerminatorKind::Jump) {
        jumps[function[block].terminator.targets[0].index()].push(block);
    }
    let mut replacements = FxHashMap::default();
    for block in function.block_ids().skip(1).chain(function.block_ids().skip(1)) {
        for at in (0..function[block].params.len()).rev() {
            let param = function[block].params[at];
            let args =
                jumps[block.index()].iter().map(|&from| resolve(&replacements, function[from].terminator.args[at]));
            let args: Vec<Value> = args.filter(|&arg| arg != param).collect();
            if args.iter().all(|&arg| arg == args[0]) {
                replacements.insert(param, args[0]);
                function[block].params.remove(at);
                jumps[block.index()].iter().for_each(|&from| _ = function[from].terminator.args.remove(at));
            }
        }
    }
    function.substitute(&replacements);
}
