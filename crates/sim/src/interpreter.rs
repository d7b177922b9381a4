//! The quick interpreter. It plays any instruction on words where it can, and profiles it for the compiler.

use crate::Tuning;
use crate::code::{Code, Site};
use crate::frame::Frame;
use crate::memory::Memory;
use crate::word::{BIG, Registers, Word, is_wide, to_word};
use num_bigint::BigUint;
use num_integer::Integer;
use std::borrow::Cow;
use topdeck_machine::assembly::Watch;
use topdeck_machine::{Cause, Dice, Instruction, Io, Limits, Outcome, Player, Question, Reg, State, Stream};

pub struct Interpreter<'a> {
    pub code: Code<'a>,
    pub frame: Frame,
    pub memory: Memory,
    /// Its length is the room; [`Frame::depth`] entries are in use.
    pub stack: Vec<u32>,
    /// The values of the registers that hold [`BIG`].
    pub big: [BigUint; Reg::COUNT],
    pub wide: Registers,
    pub address: usize,
    pub combining: bool,
    pub chaining: bool,
    /// How many of this instruction's watches native code has been through.
    pub watches_done: usize,
    pub steps: u64,
    pub limits: Limits,
    pub dice: Dice,
}

/// Is offered each instruction before the interpreter, so that a core can send some to the bus.
pub trait Interceptor {
    type Error: From<Cause>;

    /// Says whether it has executed the instruction.
    #[inline(always)]
    fn intercept(&mut self, _: &mut Interpreter, _: Instruction) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Whether the core must pause after the instruction.
    #[inline(always)]
    fn has_paused(&self) -> bool {
        false
    }
}

/// A machine of one core intercepts nothing.
pub struct SingleCore;

impl Interceptor for SingleCore {
    type Error = Cause;
}

impl<'a> Interpreter<'a> {
    pub fn new(code: Code<'a>, limits: Limits, dice: Dice, tuning: Tuning) -> Interpreter<'a> {
        Interpreter {
            code,
            frame: Frame::default(),
            memory: Memory::new(tuning, limits.memory_bytes),
            stack: Vec::new(),
            big: Default::default(),
            wide: Registers::default(),
            address: 0,
            combining: false,
            chaining: false,
            watches_done: 0,
            steps: 0,
            limits,
            dice,
        }
    }

    /// Plays at least one step and at most `steps`, and stops early at an entry point of native code. An instruction
    /// that fails leaves the state as it was.
    #[inline(never)]
    pub fn play<I: Interceptor>(
        &mut self,
        steps: u64,
        io: &mut dyn Io,
        interceptor: &mut I,
    ) -> Result<Option<Outcome>, I::Error> {
        use Instruction::*;
        let last = self.steps + steps;
        loop {
            let before = self.steps;
            if self.code.survey.is_none() {
                self.play_narrow(last);
            }
            let address = self.address;
            if self.steps == last || self.steps > before && self.code.sites[address].is_entry() {
                return Ok(None);
            }
            let site = &mut self.code.sites[address];
            site.wide_inputs = site.wide_inputs.with(self.wide);
            let Site { instruction, watches, properties, .. } = *site;
            let stream =
                if watches == 0 || self.only_passes_checks(address) { Stream::Output } else { self.watch(io)? };
            let Some(instruction) = instruction else { return Err(self.undefined().into()) };

            let watches = self.code.watches(address);
            if let Some(survey) = &mut self.code.survey {
                survey.before(address, &self.code.sites[address], watches, &self.frame.registers, &self.memory);
            }
            let mut outcome = None;
            let mut next = self.code.after(address);
            if properties.is_sequential {
                if !interceptor.intercept(self, instruction)? && self.compute_on_words(instruction).is_none() {
                    self.compute_on_any(instruction, stream, io)?;
                }
                if let Some(register) = instruction.printed_in_row(watches) {
                    io.output(stream, &Watch::in_row(&self.value(register)))?;
                }
            } else {
                match instruction {
                    Jump(condition, _, distance) if condition.holds(self.flag()) => {
                        next = self.transfer(instruction, self.jump_distance(instruction, distance))?;
                    }
                    Jump(..) => {}
                    Return(length) if self.frame.depth > 0 => {
                        self.frame.depth -= 1;
                        let popped = Word::from(self.stack[self.frame.depth as usize]);
                        next = self.transfer(instruction, popped.saturating_sub(self.operand(length)))?;
                    }
                    Return(_) | HaltD => (outcome, next) = (Some(Outcome::Draw), address),
                    HaltA => (outcome, next) = (Some(Outcome::Alice), address),
                    HaltB => (outcome, next) = (Some(Outcome::Bob), address),
                    _ => next = self.transfer(instruction, self.word(Reg::R0))?,
                }
            }
            if let Some(survey) = &mut self.code.survey {
                let return_stack = &self.stack[..self.frame.depth as usize];
                survey.after(address, &self.code.sites[address], &self.frame.registers, return_stack);
            }
            self.code.sites[address].count += 1;
            (self.address, self.steps) = (next, self.steps + 1);
            (self.chaining, self.combining) = (properties.chains, properties.combining_after(self.combining));
            if outcome.is_some() || interceptor.has_paused() || self.code.sites[next].is_entry() {
                return Ok(outcome);
            }
        }
    }

    /// Gives `None`, with nothing changed, if words are not enough or more is involved than arithmetic.
    #[inline(always)]
    fn compute_on_words(&mut self, instruction: Instruction) -> Option<()> {
        use Instruction::*;
        let small = |word: Word| (word != BIG).then_some(word);
        let r = |register| small(self.word(register));
        match instruction {
            Add(a, b) => self.set(a, small(self.word(a).checked_add(self.word(b))?)?),
            Add1(a) => self.set(a, small(r(a)? + 1)?),
            Mult(a, b) => self.set(a, small(self.word(a).checked_mul(self.word(b))?)?),
            SubCond(a, b) => self.subtract(a, r(a)?, self.word(b)),
            Sub1Cond(a) => self.subtract(a, r(a)?, 1),
            Halve(a) => {
                let value = r(a)?;
                self.set(a, value / 2);
                self.write_flag(value % 2 == 1);
            }
            Divide(a) => {
                let (quotient, remainder) = self.divide(r(a)?, r(Reg::R0)?)?;
                self.set(Reg::R6, quotient);
                self.set(a, remainder);
            }
            DivCeil(a, b) => {
                let (quotient, remainder) = self.divide(r(a)?, r(b)?)?;
                self.set(a, quotient + Word::from(remainder != 0));
            }
            Move(a, b) => self.set(a, r(b)?),
            Zero(a) => self.set(a, 0),
            NumBuild(digit) if self.chaining => {
                let shifted = r(Reg::R0)?.checked_mul(Instruction::BASE.into())?;
                self.set(Reg::R0, small(shifted.checked_add(digit.into())?)?);
            }
            NumBuild(digit) => self.set(Reg::R0, digit.into()),
            Load(a, address) => {
                let address = r(address)?;
                self.code.record_mode(self.address, self.memory.mode(address));
                self.set(a, small(self.memory.load(address))?);
            }
            Store(address, a) => {
                let address = r(address)?;
                self.memory.store(address, r(a)?).ok()?;
                self.code.record_mode(self.address, self.memory.mode(address));
            }
            FLess(a, b) => self.write_flag(r(a)? < self.word(b)),
            FIsZero(a) => self.write_flag(self.word(a) == 0),
            SetF(a) => self.set(a, self.flag().into()),
            SetNF(a) => self.set(a, (!self.flag()).into()),
            _ => return None,
        }
        Some(())
    }

    #[inline(never)]
    fn compute_on_any(&mut self, instruction: Instruction, stream: Stream, io: &mut dyn Io) -> Result<(), Cause> {
        use Instruction::*;
        let r = |register| self.value(register);
        let checked = |value| self.limits.check_number(value);
        let divide = |a, b| if self.word(b) == 0 { Err(Cause::DivisionByZero) } else { Ok(r(a).div_rem(&r(b))) };
        let (register, result, flag) = match instruction {
            Add(a, b) => (a, checked(&*r(a) + &*r(b))?, None),
            Add1(a) => (a, checked(&*r(a) + 1u8)?, None),
            Mult(a, b) => (a, checked(&*r(a) * &*r(b))?, None),
            SubCond(a, b) if r(a) < r(b) => (a, r(a).into_owned(), Some(true)),
            SubCond(a, b) => (a, &*r(a) - &*r(b), Some(false)),
            Sub1Cond(a) => (a, &*r(a) - 1u8, Some(false)),
            Halve(a) => (a, &*r(a) >> 1, Some(r(a).is_odd())),
            Divide(a) => {
                let (quotient, remainder) = divide(a, Reg::R0)?;
                let inexact = remainder.bits() > 0;
                self.set_any(Reg::R6, quotient);
                (a, remainder, Some(inexact))
            }
            DivCeil(a, b) => {
                let (quotient, remainder) = divide(a, b)?;
                (a, quotient + u8::from(remainder.bits() > 0), Some(remainder.bits() > 0))
            }
            Move(a, b) => (a, r(b).into_owned(), None),
            NumBuild(digit) => (Reg::R0, checked(&*r(Reg::R0) * Instruction::BASE + digit)?, None),
            Load(a, address) => (a, self.memory.load_any(&r(address)), None),
            AInput(a) => (a, io.input(Player::Alice)?, None),
            BInput(a) => (a, io.input(Player::Bob)?, None),
            Rand6(a) => (a, self.dice.roll(6).into(), None),
            Rand20(a) => (a, self.dice.roll(20).into(), None),
            Output(a) => return io.output(stream, &r(a)),
            Store(address, a) => {
                let [address, value] = [address, a].map(|register| register_value(&self.frame, &self.big, register));
                return self.memory.store_any(&address, &value);
            }
            FLess(a, b) => {
                self.write_flag(r(a) < r(b));
                return Ok(());
            }
            _ => unreachable!("words are enough for {instruction}"),
        };
        self.set_any(register, result);
        if let Some(flag) = flag {
            self.write_flag(flag);
        }
        Ok(())
    }

    /// Whether the instruction's watches have nothing to do. Most loads and stores of a compiled deck have one.
    #[inline(always)]
    pub fn only_passes_checks(&self, address: usize) -> bool {
        self.code.watches(address).iter().all(|watch| match *watch {
            Watch::StackLimit { register, limit } => self.word(register) <= limit.into(),
            Watch::Bounds { register, bounds } => bounds.admits(self.saturated(register)),
            _ => false,
        })
    }

    #[cold]
    fn watch(&mut self, io: &mut dyn Io) -> Result<Stream, Cause> {
        let mut stream = Stream::Output;
        for watch in &self.code.watches(self.address)[std::mem::take(&mut self.watches_done)..] {
            match *watch {
                Watch::StackLimit { register, limit } if self.saturated(register) > limit => {
                    return Err(Cause::StackExhausted);
                }
                Watch::Bounds { register, bounds } if !bounds.admits(self.saturated(register)) => {
                    return Err(Cause::Trap(bounds.trap));
                }
                Watch::StackLimit { .. } | Watch::Bounds { .. } | Watch::Row => {}
                Watch::Ask { register, question } => {
                    if question == Question::WriteBack {
                        io.note_write_back_point(self.state_without_memory());
                    }
                    if let Some(answer) = io.answer(question, self.saturated(register))? {
                        self.set_any(register, answer.into());
                    }
                }
                Watch::Abort(ref reason) => io.abort(reason, self.address, &self.return_stack()),
                Watch::ErrorOutput => stream = Stream::Error,
            }
        }
        Ok(stream)
    }

    /// Takes up a game that has not yet begun at `state`.
    pub fn restore(&mut self, state: &State) -> Result<(), Cause> {
        state.memory.iter().try_for_each(|(address, value)| self.memory.store_any(address, value))?;
        if let Some(survey) = &mut self.code.survey {
            for (address, number) in &state.memory {
                let cell = address.try_into().unwrap_or(u64::MAX);
                survey.touch(cell);
                survey.note_number(cell, to_word(number));
            }
            survey.depth = survey.depth.max(state.return_stack.len() as u64);
        }
        if state.return_stack.len() > self.limits.call_depth {
            return Err(Cause::DepthLimit(self.limits.call_depth));
        }
        self.limits.steps = self.limits.steps.map(|limit| limit.max(state.steps));
        self.set_all_but_cells(state);
        Ok(())
    }

    pub fn rewind(&mut self, state: &State, limits: Limits) {
        (self.limits, self.memory.byte_limit, self.watches_done) = (limits, limits.memory_bytes, 0);
        self.set_all_but_cells(state);
    }

    fn set_all_but_cells(&mut self, state: &State) {
        (self.frame.registers, self.big) = (state.registers.each_ref().map(to_word), state.registers.clone());
        Registers::all().for_each(|register| self.wide.set(register, is_wide(self.frame.registers[register.index()])));
        self.stack = state.return_stack.iter().map(|&entry| entry as u32).collect();
        (self.frame.depth, self.frame.flag) = (self.stack.len() as u64, state.flag.into());
        (self.address, self.steps, self.combining, self.chaining) =
            (state.address, state.steps, state.combining, state.chaining);
    }

    pub fn state(&self) -> State {
        State { memory: self.memory.cells().collect(), ..self.state_without_memory() }
    }

    pub fn state_without_memory(&self) -> State {
        let Interpreter { combining, chaining, address, steps, .. } = *self;
        let registers = std::array::from_fn(|index| self.value(Reg::new(index as u8)).into_owned());
        let (return_stack, flag) = (self.return_stack(), self.flag());
        State { registers, return_stack, flag, combining, chaining, address, steps, ..State::default() }
    }

    fn return_stack(&self) -> Vec<usize> {
        self.stack[..self.frame.depth as usize].iter().map(|&entry| entry as usize).collect()
    }

    #[inline(always)]
    fn saturated(&self, register: Reg) -> u64 {
        self.word(register).try_into().unwrap_or(u64::MAX)
    }

    #[cold]
    fn undefined(&self) -> Cause {
        Cause::Undefined(self.code.triples[self.address % self.code.triples.len()])
    }

    #[inline(always)]
    fn word(&self, register: Reg) -> Word {
        self.frame.registers[register.index()]
    }

    fn value(&self, register: Reg) -> Cow<'_, BigUint> {
        register_value(&self.frame, &self.big, register)
    }

    #[inline(always)]
    pub fn set(&mut self, register: Reg, word: Word) {
        self.frame.registers[register.index()] = word;
        self.wide.set(register, is_wide(word));
        if is_wide(word) {
            self.code.sites[self.address].wide_result = true;
        }
    }

    fn set_any(&mut self, register: Reg, value: BigUint) {
        self.set(register, to_word(&value));
        self.big[register.index()] = value;
    }

    #[inline(always)]
    fn flag(&self) -> bool {
        self.frame.flag != 0
    }

    #[inline(always)]
    fn write_flag(&mut self, value: bool) {
        self.frame.flag = (value || (self.combining && self.flag())).into();
    }

    #[inline(always)]
    fn subtract(&mut self, register: Reg, value: Word, amount: Word) {
        self.set(register, value.checked_sub(amount).unwrap_or(value));
        self.write_flag(value < amount);
        self.code.sites[self.address].has_borrowed |= value < amount;
    }

    /// Also writes the flag.
    fn divide(&mut self, dividend: Word, divisor: Word) -> Option<(Word, Word)> {
        let quotient = dividend.checked_div(divisor)?;
        let remainder = dividend - quotient * divisor;
        self.code.record_divisor(self.address, divisor);
        self.write_flag(remainder != 0);
        Some((quotient, remainder))
    }

    #[inline(always)]
    fn operand(&self, immediate: u8) -> Word {
        if immediate == 0 { self.word(Reg::R0) } else { immediate.into() }
    }

    #[inline(always)]
    fn jump_distance(&self, jump: Instruction, distance: u8) -> Word {
        match (jump, self.operand(distance)) {
            // Only a forward jump depends on the exact value of a distance that is far past the ring.
            (Instruction::Jump(_, topdeck_machine::Direction::Forward, _), BIG) => {
                to_word(&(&*self.value(Reg::R0) % self.code.sites.len()))
            }
            (_, distance) => distance,
        }
    }

    /// Gives the next address.
    #[inline(always)]
    fn transfer(&mut self, instruction: Instruction, operand: Word) -> Result<usize, Cause> {
        let transfer = self.code.transfer(self.address, instruction, operand).ok_or(Cause::CallDistance)?;
        if let Some(entry) = transfer.pushes {
            let depth = self.frame.depth as usize;
            if depth == self.stack.len() {
                self.grow_stack()?;
            }
            self.stack[depth] = entry;
            self.frame.depth += 1;
        }
        self.code.record_transfer(self.address, operand);
        Ok(transfer.target)
    }

    #[cold]
    fn grow_stack(&mut self) -> Result<(), Cause> {
        let (room, limit) = (self.stack.len(), self.limits.call_depth);
        if room == limit {
            return Err(Cause::DepthLimit(limit));
        }
        self.stack.resize((2 * room + 1).min(limit), 0);
        Ok(())
    }
}

fn register_value<'a>(frame: &Frame, big: &'a [BigUint; Reg::COUNT], register: Reg) -> Cow<'a, BigUint> {
    match frame.registers[register.index()] {
        BIG => Cow::Borrowed(&big[register.index()]),
        word => Cow::Owned(word.into()),
    }
}
