//! Appends instructions to a function.

use super::*;

pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub block: Block,
    pub loc: SourceLoc,
}

impl<'a> Builder<'a> {
    pub fn new(function: &'a mut Function, block: Block) -> Builder<'a> {
        Builder { function, block, loc: SourceLoc::UNKNOWN }
    }

    /// Builds code ahead of all that the block holds.
    pub fn prepend<T>(
        function: &mut Function,
        block: Block,
        loc: SourceLoc,
        build: impl FnOnce(&mut Builder) -> T,
    ) -> T {
        let (insts, terminator) = (std::mem::take(&mut function[block].insts), function[block].terminator.clone());
        let mut builder = Builder { function, block, loc };
        let (built, last) = (build(&mut builder), builder.block);
        function[last].insts.extend(insts);
        function[last].terminator = terminator;
        built
    }

    pub fn width(&self, value: Value) -> u32 {
        self.function.width(value)
    }

    pub fn constant(&mut self, width: u32, number: impl Into<Int>) -> Value {
        self.function.add_constant(width, number)
    }

    /// A constant as wide as `like`.
    pub fn constant_like(&mut self, like: Value, number: impl Into<Int>) -> Value {
        self.constant(self.width(like), number)
    }

    pub fn push(&mut self, inst: Inst) {
        self.function[self.block].insts.push(inst);
    }

    pub fn emit(&mut self, op: Op, args: &[Value], result_widths: &[u32]) -> Values {
        let results: Values = result_widths.iter().map(|&width| self.function.add_value(width)).collect();
        self.push(Inst::new(op, args, &results, self.loc));
        results
    }

    pub fn effect(&mut self, op: Op, args: &[Value]) {
        self.emit(op, args, &[]);
    }

    /// An instruction with one result, or the constant that it comes to.
    pub fn value(&mut self, op: Op, args: &[Value], width: u32) -> Value {
        match eval::fold(self.function, &op, args, width) {
            Some(number) => self.constant(width, number),
            None => self.emit(op, args, &[width])[0],
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.with_flags(op, WrapFlags::empty(), a, b)
    }

    pub fn with_flags(&mut self, op: BinaryOp, flags: WrapFlags, a: Value, b: Value) -> Value {
        self.value(Op::Binary(op, flags), &[a, b], self.width(a))
    }

    /// A binary operation whose second operand is a number.
    pub fn with(&mut self, op: BinaryOp, a: Value, number: impl Into<Int>) -> Value {
        let b = self.constant_like(a, number);
        self.binary(op, a, b)
    }

    /// The union of two values that have no set bit in common.
    pub fn join(&mut self, a: Value, b: Value) -> Value {
        self.with_flags(BinaryOp::Add, WrapFlags::NUW, a, b)
    }

    pub fn negate(&mut self, a: Value) -> Value {
        let zero = self.constant_like(a, 0);
        self.binary(BinaryOp::Sub, zero, a)
    }

    pub fn compare(&mut self, predicate: Predicate, a: Value, b: Value) -> Value {
        self.value(Op::Compare(predicate), &[a, b], 1)
    }

    pub fn compare_with(&mut self, predicate: Predicate, a: Value, number: impl Into<Int>) -> Value {
        let b = self.constant_like(a, number);
        self.compare(predicate, a, b)
    }

    pub fn is_negative(&mut self, a: Value) -> Value {
        self.compare_with(Predicate::Less(View::Signed), a, 0)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Op::Select, &[condition, if_true, if_false], self.width(if_true))
    }

    pub fn negate_if(&mut self, condition: Value, a: Value) -> Value {
        let negated = self.negate(a);
        self.select(condition, negated, a)
    }

    /// Truncates or extends.
    pub fn resize(&mut self, a: Value, width: u32, view: View) -> Value {
        match (width.cmp(&self.width(a)), view) {
            (std::cmp::Ordering::Equal, _) => a,
            (std::cmp::Ordering::Less, _) => self.value(Op::Trunc, &[a], width),
            (_, View::Unsigned) => self.value(Op::ZExt, &[a], width),
            (_, View::Signed) => self.value(Op::SExt, &[a], width),
        }
    }

    /// The `width` bits of `a` that start at bit `from`.
    pub fn extract_bits(&mut self, a: Value, from: u32, width: u32) -> Value {
        let shifted = if from == 0 { a } else { self.with(BinaryOp::LShr, a, from) };
        self.resize(shifted, width, View::Unsigned)
    }

    /// Joins values end to end, the first lowest, into one of this width.
    pub fn concatenate(&mut self, parts: &[Value], width: u32) -> Value {
        let mut whole = None;
        for &part in parts.iter().rev() {
            let wide = self.resize(part, width, View::Unsigned);
            whole = Some(match whole {
                None => wide,
                Some(high) => {
                    let shifted = self.with(BinaryOp::Shl, high, self.width(part));
                    self.join(shifted, wide)
                }
            });
        }
        whole.unwrap_or_else(|| self.constant(width, 0))
    }

    /// An address a fixed distance further on in the same object.
    pub fn offset(&mut self, address: Value, distance: u64) -> Value {
        if distance == 0 {
            return address;
        }
        let distance = self.constant_like(address, distance);
        self.value(Op::Offset { scale: 1, flags: WrapFlags::all() }, &[address, distance], self.width(address))
    }

    pub fn load(&mut self, address: Value, width: u32) -> Value {
        self.value(Op::Load, &[address], width)
    }

    pub fn store(&mut self, address: Value, value: Value) {
        self.effect(Op::Store, &[address, value]);
    }

    pub fn terminate(&mut self, kind: TerminatorKind, args: &[Value], targets: &[Block]) {
        self.function[self.block].terminator = Terminator::new(kind, args, targets, self.loc);
    }

    pub fn abort(&mut self, reason: &str) {
        self.terminate(TerminatorKind::Abort(Some(reason.into())), &[], &[]);
    }

    pub fn unwind(&mut self) {
        self.effect(Op::Unwind, &[]);
        self.terminate(TerminatorKind::Unreachable, &[], &[]);
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        self.terminate(TerminatorKind::Jump, args, &[target]);
    }

    /// Ends the block, and returns the new blocks for true and for false.
    pub fn branch(&mut self, condition: Value) -> [Block; 2] {
        let targets = [self.function.add_block(&[]), self.function.add_block(&[])];
        self.terminate(TerminatorKind::Branch, &[condition], &targets);
        targets
    }

    /// Builds an arm that `leave` must terminate, and goes on where the condition does not hold.
    pub fn leave_if(&mut self, condition: Value, leave: impl FnOnce(&mut Self)) {
        let [yes, no] = self.branch(condition);
        self.block = yes;
        leave(self);
        self.block = no;
    }

    /// Goes on in `block`, and returns its parameters.
    pub fn enter(&mut self, block: Block) -> Values {
        self.block = block;
        self.function[block].params.as_slice().into()
    }

    /// Builds `if condition { then } else { otherwise }`, and returns the values of the arm taken.
    pub fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Values,
        otherwise: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        let [yes, no] = self.branch(condition);
        self.block = yes;
        let values = then(self);
        let join = self.function.add_block(&self.function.widths(&values));
        self.jump(join, &values);
        self.block = no;
        let values = otherwise(self);
        self.jump(join, &values);
        self.enter(join)
    }

    /// Builds a copy of a function's body in place of a call, and returns its results. The function has no frame, and
    /// its blocks stand after those that dominate them.
    pub fn inline(&mut self, callee: &Function, args: &[Value]) -> Values {
        let add_block = |block: &BlockData| self.function.add_block(&callee.widths(&block.params));
        let blocks: PrimaryMap<Block, Block> = callee.blocks.values().map(add_block).collect();
        let after = self.function.add_block(&callee.result_widths);
        let mut copies = FxHashMap::default();
        for value in callee.values() {
            copies.extend(callee.constant(value).map(|it| (value, self.constant(callee.width(value), it.clone()))));
        }
        self.jump(blocks[Block::ENTRY], args);
        for (block, BlockData { params, insts, terminator }) in &callee.blocks {
            copies.extend(params.iter().copied().zip(self.enter(blocks[block])));
            for inst in insts {
                let args: Values = inst.args.iter().map(|arg| copies[arg]).collect();
                let results = self.emit(inst.op.clone(), &args, &callee.widths(&inst.results));
                copies.extend(inst.results.iter().copied().zip(results));
            }
            let args: Values = terminator.args.iter().map(|arg| copies[arg]).collect();
            match &terminator.kind {
                TerminatorKind::Return => self.jump(after, &args),
                kind => self.terminate(
                    kind.clone(),
                    &args,
                    &Vec::from_iter(terminator.targets.iter().map(|&it| blocks[it])),
                ),
            }
        }
        self.enter(after)
    }

    /// Builds a loop that runs at least once. `body` takes the state, and gives the next one and whether to go on.
    pub fn repeat(&mut self, initial: &[Value], body: impl FnOnce(&mut Self, &[Value]) -> (Values, Value)) -> Values {
        let header = self.function.add_block(&self.function.widths(initial));
        self.jump(header, initial);
        let state = self.enter(header);
        let (next, again) = body(self, &state);
        let [back, done] = self.branch(again);
        self.block = back;
        self.jump(header, &next);
        self.block = done;
        next
    }
}
