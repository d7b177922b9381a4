//! The interpreter's inner loop, for the steps that need no more than 64 bits and no host. Those are nearly all.

use crate::interpreter::Interpreter;
use crate::word::Word;
use topdeck_machine::{Instruction, Reg};

impl Interpreter<'_> {
    /// Plays until step `last`, an entry point of native code, or an instruction that needs more. It keeps the same
    /// profile as any other step.
    #[inline(always)]
    pub fn play_narrow(&mut self, last: u64) {
        let (wide, mut address, mut played) = (self.wide, self.address, self.steps);
        let (mut chaining, mut combining) = (self.chaining, self.combining);
        while played < last {
            let site = &mut self.code.sites[address];
            let properties = site.properties;
            if !wide.is_empty() {
                site.wide_inputs = site.wide_inputs.with(wide);
                if properties.operands.without(wide) != properties.operands {
                    break;
                }
            }
            if site.watches != 0 && !self.only_passes_checks(address) {
                break;
            }
            let Some(next) = self.step_narrow(address, chaining, combining) else { break };
            self.code.sites[address].count += 1;
            (chaining, combining) = (properties.chains, properties.combining_after(combining));
            (address, played) = (next, played + 1);
            if self.code.sites[address].is_entry() {
                break;
            }
        }
        (self.address, self.steps, self.chaining, self.combining) = (address, played, chaining, combining);
    }

    /// Gives the next address, or `None` with the game unchanged.
    #[inline(always)]
    fn step_narrow(&mut self, address: usize, chaining: bool, combining: bool) -> Option<usize> {
        use Instruction::*;
        let Interpreter { code, frame, memory, stack, .. } = self;
        let (instruction, next) = (code.sites[address].instruction?, code.after(address));
        let (registers, flag) = (&mut frame.registers, &mut frame.flag);
        let r = |register: Reg| registers[register.index()] as u64;
        let operand = |immediate: u8| Word::from(if immediate == 0 { r(Reg::R0) } else { immediate.into() });
        let was_set = *flag != 0;
        let mut write_flag = |value: bool| *flag = (value | (combining & was_set)).into();
        let mut subtract = |value: u64, amount: u64| {
            write_flag(value < amount);
            code.sites[address].has_borrowed |= value < amount;
            value.checked_sub(amount).unwrap_or(value)
        };
        let (register, result) = match instruction {
            NumBuild(digit) if !chaining => (Reg::R0, digit.into()),
            NumBuild(digit) => (Reg::R0, r(Reg::R0).checked_mul(Instruction::BASE.into())?.checked_add(digit.into())?),
            Add(a, b) => (a, r(a).checked_add(r(b))?),
            Add1(a) => (a, r(a).checked_add(1)?),
            Mult(a, b) => (a, r(a).checked_mul(r(b))?),
            SubCond(a, b) => (a, subtract(r(a), r(b))),
            Sub1Cond(a) => (a, subtract(r(a), 1)),
            Move(a, b) => (a, r(b)),
            Zero(a) => (a, 0),
            SetF(a) => (a, was_set.into()),
            SetNF(a) => (a, (!was_set).into()),
            Halve(a) => {
                write_flag(r(a) % 2 == 1);
                (a, r(a) / 2)
            }
            Divide(a) => {
                let (quotient, remainder) = (r(a).checked_div(r(Reg::R0))?, r(a) % r(Reg::R0));
                code.record_divisor(address, r(Reg::R0).into());
                write_flag(remainder != 0);
                registers[Reg::R6.index()] = quotient.into();
                (a, remainder)
            }
            Load(a, cell) => {
                let value = memory.load_from_page(r(cell))?.try_into().ok()?;
                code.record_mode(address, memory.mode(r(cell).into()));
                (a, value)
            }
            Store(cell, a) => {
                memory.load_from_page(r(cell))?;
                memory.store(r(cell).into(), r(a).into()).ok()?;
                code.record_mode(address, memory.mode(r(cell).into()));
                return Some(next);
            }
            FLess(a, b) => {
                write_flag(r(a) < r(b));
                return Some(next);
            }
            FIsZero(a) => {
                write_flag(r(a) == 0);
                return Some(next);
            }
            Jump(condition, ..) if !condition.holds(was_set) => return Some(next),
            Jump(_, _, distance) => return Some(code.take_transfer(address, instruction, operand(distance))?.target),
            CallFwd | CallBwd | CallBwdR => {
                let top = stack.get_mut(frame.depth as usize)?;
                let transfer = code.take_transfer(address, instruction, operand(0))?;
                (*top, frame.depth) = (transfer.pushes?, frame.depth + 1);
                return Some(transfer.target);
            }
            Return(length) => {
                frame.depth = frame.depth.checked_sub(1)?;
                let distance = Word::from(stack[frame.depth as usize]).saturating_sub(operand(length));
                return Some(code.take_transfer(address, instruction, distance)?.target);
            }
            _ => return None,
        };
        registers[register.index()] = result.into();
        Some(next)
    }
}
