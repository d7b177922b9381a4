//! The plain interpreter. It is the definition of the machine, so it is written to be read.

use super::{Cause, Dice, Io, Limits, Outcome, Player, Question, State, Stop, Stream};
use crate::assembly::Watch;
use crate::{Direction, Instruction, Program, Reg, Triple};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use std::sync::Arc;

type Site<'a> = (Result<Instruction, Triple>, &'a [Watch]);

/// Plays a deck one step at a time, on unbounded numbers.
#[derive(Clone)]
pub struct Interpreter<'a> {
    ring: Arc<[Site<'a>]>,
    state: State,
    limits: Limits,
    dice: Dice,
    memory_bytes: u64,
    largest: BigUint,
}

enum Next {
    /// Skips this many instructions.
    Forward(usize),
    End(Outcome),
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program, limits: Limits, dice: Dice) -> Interpreter<'a> {
        let triples = program.deck.ring().into_iter().enumerate();
        let ring =
            triples.map(|(address, triple)| (triple.decode().ok_or(triple), program.watches_at(address))).collect();
        Interpreter { ring, state: State::default(), limits, dice, memory_bytes: 0, largest: BigUint::ZERO }
    }

    /// A copy that rolls other dice.
    pub(crate) fn with_dice(&self, dice: Dice) -> Interpreter<'a> {
        Interpreter { dice, ..self.clone() }
    }

    /// Takes up the game at `state`. That fails if the state passes a limit.
    pub fn restore(&mut self, state: &State) -> Result<(), Cause> {
        if state.return_stack.len() > self.limits.call_depth {
            return Err(Cause::DepthLimit(self.limits.call_depth));
        }
        self.limits.steps = self.limits.steps.map(|limit| limit.max(state.steps));
        (self.state, self.memory_bytes) = (State { memory: Default::default(), ..state.clone() }, 0);
        state.memory.iter().try_for_each(|(address, value)| self.store(address.clone(), value.clone()))
    }

    /// Goes back to an earlier state in all but the cells, to play on within other limits.
    pub fn rewind(&mut self, state: &State, limits: Limits) {
        (self.state, self.limits) = (State { memory: std::mem::take(&mut self.state.memory), ..state.clone() }, limits);
    }

    /// As the rolls so far have left them.
    pub fn dice(&self) -> &Dice {
        &self.dice
    }

    /// Where the game stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// [`Interpreter::state`] with no cells.
    pub fn state_without_memory(&self) -> State {
        let State { registers, return_stack, .. } = &self.state;
        State {
            registers: registers.clone(),
            return_stack: return_stack.clone(),
            memory: Default::default(),
            ..self.state
        }
    }

    pub fn into_state(self) -> State {
        self.state
    }

    /// The largest value that any register has held.
    pub fn largest(&self) -> &BigUint {
        &self.largest
    }

    /// Plays until the game ends, faults or reaches a limit.
    pub fn run(&mut self, io: &mut dyn Io) -> Result<Outcome, Stop> {
        loop {
            if let Some(outcome) = self.step(io)? {
                return Ok(outcome);
            }
        }
    }

    /// Plays one instruction, and gives the outcome if that ended the game.
    pub fn step(&mut self, io: &mut dyn Io) -> Result<Option<Outcome>, Stop> {
        let State { address, steps, .. } = self.state;
        self.try_step(io, |_, _| Ok(false)).map_err(|cause| Stop { cause, address, step: steps + 1 })
    }

    /// `intercept` is offered the instruction first, and says whether it has executed it.
    pub(crate) fn try_step<E: From<Cause>>(
        &mut self,
        io: &mut dyn Io,
        intercept: impl FnOnce(Instruction, &mut [BigUint; Reg::COUNT]) -> Result<bool, E>,
    ) -> Result<Option<Outcome>, E> {
        use Instruction::*;
        if io.is_interrupted() {
            return Err(Cause::Interrupted.into());
        }
        if self.limits.steps == Some(self.state.steps) {
            return Err(Cause::StepLimit(self.state.steps).into());
        }
        let (instruction, watches) = self.ring[self.state.address];
        let stream = self.watch(watches, io)?;
        let instruction = instruction.map_err(Cause::Undefined)?;
        let is_done = intercept(instruction, &mut self.state.registers)?;
        let next = if is_done { Next::Forward(0) } else { self.execute(instruction, stream, io)? };
        if let Some(register) = instruction.printed_in_row(watches) {
            io.output(stream, &Watch::in_row(self.get(register)))?;
        }

        self.state.steps += 1;
        self.state.chaining = matches!(instruction, NumBuild(_));
        match instruction {
            FLess(..) | FIsZero(_) => self.state.combining = true,
            SetF(_) | SetNF(_) | Jump(..) | CallFwd | CallBwd | CallBwdR | Return(_) => self.state.combining = false,
            _ => {}
        }
        match next {
            Next::Forward(distance) => self.state.address = (self.state.address + 1 + distance) % self.ring.len(),
            Next::End(outcome) => return Ok(Some(outcome)),
        }
        Ok(None)
    }

    /// Gives the stream that the instruction would print to.
    fn watch(&mut self, watches: &[Watch], io: &mut dyn Io) -> Result<Stream, Cause> {
        let mut stream = Stream::Output;
        for watch in watches {
            match watch {
                Watch::StackLimit { register, limit } if self.saturated(*register) > *limit => {
                    return Err(Cause::StackExhausted);
                }
                Watch::Bounds { register, bounds } if !bounds.admits(self.saturated(*register)) => {
                    return Err(Cause::Trap(bounds.trap));
                }
                Watch::StackLimit { .. } | Watch::Bounds { .. } | Watch::Row => {}
                Watch::Ask { register, question } => {
                    if *question == Question::WriteBack {
                        io.note_write_back_point(self.state_without_memory());
                    }
                    if let Some(answer) = io.answer(*question, self.saturated(*register))? {
                        self.set(*register, answer.into());
                    }
                }
                Watch::Abort(reason) => io.abort(reason, self.state.address, &self.state.return_stack),
                Watch::ErrorOutput => stream = Stream::Error,
            }
        }
        Ok(stream)
    }

    fn execute(&mut self, instruction: Instruction, stream: Stream, io: &mut dyn Io) -> Result<Next, Cause> {
        use Instruction::*;
        let r = |register: Reg| &self.state.registers[register.index()];
        match instruction {
            Add(a, b) => self.set(a, self.limits.check_number(r(a) + r(b))?),
            Add1(a) => self.set(a, self.limits.check_number(r(a) + 1u8)?),
            Mult(a, b) => self.set(a, self.limits.check_number(r(a) * r(b))?),
            SubCond(a, b) => self.subtract(a, r(b).clone()),
            Sub1Cond(a) => self.subtract(a, 1u8.into()),
            Halve(a) => {
                let (half, odd) = (r(a) >> 1, r(a).is_odd());
                self.set(a, half);
                self.write_flag(odd);
            }
            Divide(a) => {
                let (quotient, remainder) = divide(r(a), r(Reg::R0))?;
                self.write_flag(!remainder.is_zero());
                self.set(Reg::R6, quotient);
                self.set(a, remainder);
            }
            DivCeil(a, b) => {
                let (quotient, remainder) = divide(r(a), r(b))?;
                self.write_flag(!remainder.is_zero());
                self.set(a, quotient + u8::from(!remainder.is_zero()));
            }
            Move(a, b) => self.set(a, r(b).clone()),
            Zero(a) => self.set(a, BigUint::ZERO),
            NumBuild(digit) => {
                let higher_digits = if self.state.chaining { r(Reg::R0) * Instruction::BASE } else { BigUint::ZERO };
                self.set(Reg::R0, self.limits.check_number(higher_digits + digit)?);
            }
            Load(a, address) => self.set(a, self.state.memory.get(r(address)).cloned().unwrap_or_default()),
            Store(address, a) => self.store(r(address).clone(), r(a).clone())?,
            FLess(a, b) => self.write_flag(r(a) < r(b)),
            FIsZero(a) => self.write_flag(r(a).is_zero()),
            SetF(a) => self.set(a, self.state.flag.into()),
            SetNF(a) => self.set(a, (!self.state.flag).into()),
            AInput(a) => self.set(a, io.input(Player::Alice)?),
            BInput(a) => self.set(a, io.input(Player::Bob)?),
            Output(a) => io.output(stream, r(a))?,
            Rand6(a) => self.roll(a, 6),
            Rand20(a) => self.roll(a, 20),
            Jump(condition, direction, distance) if condition.holds(self.state.flag) => {
                return Ok(self.jump(direction, distance));
            }
            Jump(..) => {}
            CallFwd | CallBwd | CallBwdR => return self.call(instruction),
            Return(length) => return Ok(self.return_to_caller(length)),
            HaltD => return Ok(Next::End(Outcome::Draw)),
            HaltA => return Ok(Next::End(Outcome::Alice)),
            HaltB => return Ok(Next::End(Outcome::Bob)),
        }
        Ok(Next::Forward(0))
    }

    fn get(&self, register: Reg) -> &BigUint {
        &self.state.registers[register.index()]
    }

    fn saturated(&self, register: Reg) -> u64 {
        self.get(register).to_u64().unwrap_or(u64::MAX)
    }

    fn set(&mut self, register: Reg, value: BigUint) {
        if value > self.largest {
            self.largest = value.clone();
        }
        self.state.registers[register.index()] = value;
    }

    fn write_flag(&mut self, value: bool) {
        self.state.flag = value || (self.state.combining && self.state.flag);
    }

    fn subtract(&mut self, register: Reg, amount: BigUint) {
        let too_much = amount > *self.get(register);
        if !too_much {
            self.state.registers[register.index()] -= amount;
        }
        self.write_flag(too_much);
    }

    fn roll(&mut self, register: Reg, sides: u32) {
        let roll = self.dice.roll(sides);
        self.set(register, roll.into());
    }

    fn store(&mut self, address: BigUint, value: BigUint) -> Result<(), Cause> {
        const BYTES_FOR_A_CELL: u64 = 128;
        let bytes =
            |value: &BigUint| if value.is_zero() { 0 } else { BYTES_FOR_A_CELL + (address.bits() + value.bits()) / 8 };
        let total = self.memory_bytes + bytes(&value) - self.state.memory.get(&address).map_or(0, bytes);
        if total > self.limits.memory_bytes {
            return Err(Cause::MemoryLimit(self.limits.memory_bytes));
        }
        self.memory_bytes = total;
        if value.is_zero() {
            self.state.memory.remove(&address);
        } else {
            self.state.memory.insert(address, value);
        }
        Ok(())
    }

    /// The operand of a jump or a return, where 0 stands for r0.
    fn operand(&self, immediate: u8) -> BigUint {
        if immediate == 0 { self.get(Reg::R0).clone() } else { immediate.into() }
    }

    fn jump(&self, direction: Direction, distance: u8) -> Next {
        let (n, d) = (self.ring.len(), self.operand(distance));
        Next::Forward(match direction {
            Direction::Forward => (d % n).to_usize().expect("a remainder is less than the divisor"),
            Direction::Backward => d.to_usize().and_then(|d| n.checked_sub(d)).unwrap_or(0),
        })
    }

    fn call(&mut self, instruction: Instruction) -> Result<Next, Cause> {
        let effect = self.get(Reg::R0).to_usize().and_then(|d| instruction.call_effect(d, self.ring.len()));
        let (forward, pushed) = effect.ok_or(Cause::CallDistance)?;
        if self.state.return_stack.len() >= self.limits.call_depth {
            return Err(Cause::DepthLimit(self.limits.call_depth));
        }
        self.state.return_stack.push(pushed);
        Ok(Next::Forward(forward))
    }

    fn return_to_caller(&mut self, length: u8) -> Next {
        let length = self.operand(length).to_usize().unwrap_or(usize::MAX);
        match self.state.return_stack.pop() {
            Some(pushed) => Next::Forward(pushed.saturating_sub(length)),
            None => Next::End(Outcome::Draw),
        }
    }
}

fn divide(dividend: &BigUint, divisor: &BigUint) -> Result<(BigUint, BigUint), Cause> {
    if divisor.is_zero() { Err(Cause::DivisionByZero) } else { Ok(dividend.div_rem(divisor)) }
}
