//! Jumps, calls and returns. Each becomes a branch over the operands that it has been seen with.

use super::Translator;
use super::path::{Half, Number, Slot};
use crate::frame::Frame;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData};
use cranelift_frontend::Switch;
use std::mem::offset_of;
use topdeck_machine::{Condition, Instruction, Reg};

const DEPTH: usize = offset_of!(Frame, depth);
const ENTRY_SIZE: usize = size_of::<u32>();

impl Translator<'_, '_> {
    /// Translates the instruction if it is one that ends a block, and says whether it was.
    pub(super) fn transfer(&mut self, instruction: Instruction) -> bool {
        match instruction {
            Instruction::Jump(condition, _, distance) => self.jump(instruction, condition, distance),
            Instruction::CallFwd | Instruction::CallBwd | Instruction::CallBwdR => self.call(instruction),
            Instruction::Return(length) => self.return_to_caller(instruction, length),
            _ => return false,
        }
        true
    }

    fn jump(&mut self, instruction: Instruction, condition: Condition, distance: u8) {
        let flag = if condition == Condition::Always { Half::ZERO } else { self.get(Slot::Flag) };
        let follow = |this: &mut Self, flag: bool| {
            if condition.holds(flag) {
                let distance = this.operand(distance);
                this.branch_on(instruction, distance, |_, _| {});
            } else {
                this.path.advance(this.code, this.code.after(this.path.address));
                this.jump_to_successor();
            }
        };
        let Half::Variable { value, .. } = flag else { return follow(self, flag != Half::ZERO) };
        let (if_set, if_clear) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(value, if_set, &[], if_clear, &[]);
        self.fork([(if_set, true), (if_clear, false)], |this, flag| {
            this.path.learn(Slot::Flag, Half::Constant(flag.into()));
            follow(this, flag);
        });
    }

    fn call(&mut self, instruction: Instruction) {
        let (distance, depth) = (self.operand(0), self.load_counter(DEPTH));
        let room = self.load_counter(offset_of!(Frame, stack_room));
        let has_room = self.compare(IntCC::UnsignedLessThan, depth, room);
        self.guard(has_room);
        self.branch_on(instruction, distance, |this, pushes| {
            let place = this.element(this.stack, depth, ENTRY_SIZE);
            let entry = this.builder.ins().iconst(I32, i64::from(pushes.expect("a call pushes")));
            this.builder.ins().store(MemFlagsData::trusted(), entry, place, 0);
            this.store_counter(DEPTH, depth, 1);
        });
    }

    fn return_to_caller(&mut self, instruction: Instruction, length: u8) {
        let (length, depth) = (self.operand(length), self.load_counter(DEPTH));
        self.guard(depth);
        let above = self.element(self.stack, depth, ENTRY_SIZE);
        let entry = self.builder.ins().load(I32, MemFlagsData::trusted(), above, -(ENTRY_SIZE as i32));
        let entry = Half::at_most(self.builder.ins().uextend(I64, entry), u32::MAX.into());
        // An entry below a length that is as small as this wraps around to no operand that was ever seen.
        let length = self.guard_at_most(length, u32::MAX.into());
        let (entry, length) = (self.value(entry), self.value(length));
        let distance = Half::any(self.builder.ins().isub(entry, length));
        self.branch_on(instruction, distance, |this, _| this.store_counter(DEPTH, depth, -1));
    }

    fn operand(&mut self, immediate: u8) -> Half {
        if immediate == 0 { self.read_narrow(Reg::R0) } else { Half::Constant(immediate.into()) }
    }

    /// `change_stack` gets what a call pushes.
    fn branch_on(&mut self, instruction: Instruction, operand: Half, change_stack: impl Fn(&mut Self, Option<u32>)) {
        let address = self.path.address;
        let operands =
            Number::narrow(operand).as_constant().map_or_else(|| self.code.operands(address), |only| vec![only as u64]);
        let mut switch = Switch::new();
        let mut arms = Vec::new();
        for seen in operands {
            if let Some(transfer) = self.code.transfer(address, instruction, seen.into()) {
                let arm = self.builder.create_block();
                switch.set_entry(seen.into(), arm);
                arms.push((arm, transfer));
            }
        }
        match (operand, arms.first()) {
            (Half::Constant(_), Some(&(arm, _))) => drop(self.builder.ins().jump(arm, &[])),
            _ => {
                let (operand, otherwise) = (self.value(operand), self.guard_exit());
                switch.emit(&mut self.builder, operand, otherwise);
            }
        }
        self.fork(arms, |this, transfer| {
            change_stack(this, transfer.pushes);
            this.path.advance(this.code, transfer.target);
            this.jump_to_successor();
        });
    }

    /// Translates each arm from the present state.
    fn fork<Case>(&mut self, arms: impl IntoIterator<Item = (Block, Case)>, translate: impl Fn(&mut Self, Case)) {
        let (path, guard_exit) = (self.path.clone(), self.guard_exit);
        for (arm, case) in arms {
            self.builder.switch_to_block(arm);
            (self.path, self.guard_exit) = (path.clone(), guard_exit);
            translate(self, case);
        }
    }
}
