//! Turns a region into one Cranelift function.
//!
//! The code handles only what the interpreter has seen happen. Before an instruction changes anything, *guards* check
//! that this is such a case; if not, a cold *exit* writes the state to the frame and the interpreter plays it.
//!
//! The frame is also brought up to date on the way into every join. So an exit writes only what has changed since,
//! and a join takes as parameters just the low halves of the registers that will be read.

mod arithmetic;
mod cells;
mod control;
mod instructions;
mod path;

use crate::code::{Code, Site};
use crate::frame::Frame;
use crate::memory::Shape;
use crate::region::{Region, Start};
use crate::word::Registers;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Switch};
use path::{Half, Path, Slot};
use std::mem::offset_of;

/// A way into the function. Its index is the function's last argument.
pub struct EntryPoint {
    pub start: Start,
    /// The registers that may be wide.
    pub wide: Registers,
}

/// A way out of the function, which returns its index.
#[derive(Clone, Copy)]
pub struct Exit {
    pub address: usize,
    pub combining: bool,
    pub chaining: bool,
    /// The watches that the interpreter must pass over, or it would put a question twice.
    pub watches_done: usize,
    /// The steps taken that are not yet subtracted from the fuel.
    pub steps: u32,
    /// Whether other native code may take over at once. After a failed guard it would only fail again.
    pub between_blocks: bool,
}

/// The function's parameters are the frame, the low and the high plane, the return stack, the `Asker` and the
/// entry point.
pub fn translate(
    code: &Code,
    region: &Region,
    shape: Shape,
    mut builder: FunctionBuilder<'_>,
    target: TargetFrontendConfig,
) -> (Vec<EntryPoint>, Vec<Exit>) {
    let first = builder.create_block();
    builder.append_block_params_for_function_params(first);
    builder.switch_to_block(first);
    let &[frame, low, high, stack, asker, entry_point] = builder.block_params(first) else {
        unreachable!("the signature is fixed")
    };
    let fuel = builder.ins().load(I64, MemFlagsData::trusted(), frame, offset_of!(Frame, fuel) as i32);
    let mut translator = Translator {
        builder,
        code,
        region,
        shape,
        frame,
        low,
        high,
        stack,
        asker,
        joins: vec![None; region.blocks.len()],
        path: Path::at(region.blocks[0].start, Registers::default(), fuel),
        block: 0,
        guard_exit: None,
        pending_blocks: Vec::new(),
        pending_exits: Vec::new(),
    };
    let entry_points = translator.prologue(entry_point, fuel);
    while let Some((label, block, path)) = translator.pending_blocks.pop() {
        translator.builder.switch_to_block(label);
        (translator.block, translator.path) = (block, path);
        translator.block_body();
    }
    let exits = translator.exits();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(target);
    (entry_points, exits)
}

struct Translator<'a, 'b> {
    builder: FunctionBuilder<'b>,
    code: &'a Code<'a>,
    region: &'a Region,
    shape: Shape,
    frame: Value,
    low: Value,
    high: Value,
    stack: Value,
    asker: Value,
    /// For each block of the region that is a join.
    joins: Vec<Option<Block>>,
    /// The state before the instruction being translated, and the region's block that holds it.
    path: Path,
    block: usize,
    /// The exit that the guards of this instruction share.
    guard_exit: Option<Block>,
    pending_blocks: Vec<(Block, usize, Path)>,
    pending_exits: Vec<(Block, Path, bool)>,
}

impl Translator<'_, '_> {
    /// The instruction being translated.
    fn site(&self) -> Site {
        self.code.sites[self.path.address]
    }

    /// Makes every join an entry point.
    fn prologue(&mut self, entry_point: Value, fuel: Value) -> Vec<EntryPoint> {
        let joins = (0..self.region.blocks.len()).filter(|&index| self.region.blocks[index].is_join);
        let joins: Vec<(usize, Block)> = joins.map(|index| (index, self.builder.create_block())).collect();
        let mut switch = Switch::new();
        for (number, &(index, stub)) in joins.iter().enumerate() {
            switch.set_entry(number as u128, stub);
            self.declare_join(index);
        }
        switch.emit(&mut self.builder, entry_point, joins[0].1);

        let enter = |(index, stub): (usize, Block)| {
            let start = self.region.blocks[index].start;
            let wide = self.code.sites[start.address].wide_inputs;
            self.builder.switch_to_block(stub);
            self.path = Path::at(start, wide, fuel);
            self.jump_to_join(index);
            EntryPoint { start, wide }
        };
        joins.into_iter().map(enter).collect()
    }

    fn declare_join(&mut self, index: usize) {
        let block = &self.region.blocks[index];
        let label = self.builder.create_block();
        let fuel = self.builder.append_block_param(label, I64);
        let mut path = Path::at(block.start, self.code.sites[block.start.address].wide_inputs, fuel);
        for register in block.live.iter() {
            path.learn(Slot::Low(register), Half::any(self.builder.append_block_param(label, I64)));
        }
        self.joins[index] = Some(label);
        self.pending_blocks.push((label, index, path));
    }

    fn jump_to_join(&mut self, index: usize) {
        let block = &self.region.blocks[index];
        let wide = self.code.sites[block.start.address].wide_inputs;
        self.guard_exit = None;
        for register in Registers::all().filter(|&register| !wide.contains(register)) {
            self.read_narrow_high(register);
        }
        self.write_back();
        let steps = self.constant(self.path.steps.into());
        let mut arguments = vec![BlockArg::Value(self.builder.ins().isub(self.path.fuel, steps))];
        for register in block.live.iter() {
            let low = self.get(Slot::Low(register));
            arguments.push(self.value(low).into());
        }
        self.builder.ins().jump(self.joins[index].expect("joins are declared first"), &arguments);
    }

    fn block_body(&mut self) {
        let block = &self.region.blocks[self.block];
        if block.checks_fuel {
            let zero = self.constant(0);
            let has_fuel = self.builder.ins().icmp(IntCC::SignedGreaterThanOrEqual, self.path.fuel, zero);
            self.guard_exit = Some(self.exit(true));
            self.guard(Half::truth(has_fuel));
        }
        for _ in 0..block.length {
            self.guard_exit = None;
            let instruction = self.site().instruction.expect("a block holds only defined instructions");
            self.check_watches();
            if self.transfer(instruction) {
                return;
            }
            self.compute(instruction);
            self.path.advance(self.code, self.code.after(self.path.address));
        }
        self.jump_to_successor();
    }

    /// Ends the current Cranelift block with a jump to wherever the path stands.
    fn jump_to_successor(&mut self) {
        let start = Start { address: self.path.address, combining: self.path.combining };
        let blocks = &self.region.blocks;
        let label = match blocks[self.block].successors.iter().copied().find(|&next| blocks[next].start == start) {
            Some(next) if blocks[next].is_join => return self.jump_to_join(next),
            Some(next) => {
                let label = self.builder.create_block();
                self.pending_blocks.push((label, next, self.path.clone()));
                label
            }
            None => self.exit(blocks[self.block].length > 0),
        };
        self.builder.ins().jump(label, &[]);
    }

    /// A block that leaves the function in the present state.
    fn exit(&mut self, between_blocks: bool) -> Block {
        let label = self.builder.create_block();
        self.builder.set_cold_block(label);
        self.pending_exits.push((label, self.path.clone(), between_blocks));
        label
    }

    fn guard_exit(&mut self) -> Block {
        let exit = self.guard_exit.unwrap_or_else(|| self.exit(false));
        *self.guard_exit.insert(exit)
    }

    /// Leaves the instruction to the interpreter unless the condition holds.
    fn guard(&mut self, condition: Half) {
        self.guard_on(condition, true);
    }

    fn guard_on(&mut self, condition: Half, wanted: bool) {
        if condition != Half::Constant(wanted.into()) {
            let (condition, exit, rest) = (self.value(condition), self.guard_exit(), self.builder.create_block());
            let (if_true, if_false) = if wanted { (rest, exit) } else { (exit, rest) };
            self.builder.ins().brif(condition, if_true, &[], if_false, &[]);
            self.builder.switch_to_block(rest);
        }
    }

    fn exits(&mut self) -> Vec<Exit> {
        let pending = std::mem::take(&mut self.pending_exits);
        let leave = self.builder.create_block();
        self.builder.set_cold_block(leave);
        let [fuel, number] = [(); 2].map(|()| self.builder.append_block_param(leave, I64));
        self.builder.switch_to_block(leave);
        self.builder.ins().store(MemFlagsData::trusted(), fuel, self.frame, offset_of!(Frame, fuel) as i32);
        self.builder.ins().return_(&[number]);

        let emit = |((label, path, between_blocks), number): ((Block, Path, bool), u64)| {
            self.builder.switch_to_block(label);
            self.path = path;
            self.write_back();
            let number = self.constant(number);
            self.builder.ins().jump(leave, &[self.path.fuel.into(), number.into()]);
            let Path { address, combining, chaining, watches_done, steps, .. } = self.path;
            Exit { address, combining, chaining, watches_done, steps, between_blocks }
        };
        pending.into_iter().zip(0..).map(emit).collect()
    }
}
