//! The interpreter that defines the language.
//!
//! A step is one try at leaving a colour block, with all its turns and any slide through white. The last one, which
//! finds no way out, counts too. A command that cannot be done leaves the stack as it is.

use std::io::{BufRead, Write};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::io::{read_char, read_number};
use crate::route::{Move, Routes};
use crate::stack::Stack;
use crate::{BadRoll, Cause, Codel, Codels, Command, Io, Limits, Pointer};

/// Why a run came back without an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Halted,
    /// The interpreter reached the step limit, and can go on under a higher one.
    Limit,
}

/// A command that passed a limit, or whose input or output failed.
#[derive(Debug, thiserror::Error)]
#[error("{cause}, at codel ({}, {})", .codel.x, .codel.y)]
pub struct RunError {
    pub cause: Cause,
    /// The one that the command's move enters.
    pub codel: Codel,
}

/// Runs a program on unbounded integers.
pub struct Interpreter<'a> {
    pub bad_roll: BadRoll,
    routes: Routes<'a>,
    pointer: Pointer,
    stack: Stack,
    steps: u64,
    halted: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(codels: &'a Codels, limits: Limits) -> Self {
        let (routes, stack) = (Routes::new(codels), Stack::new(limits));
        Self { bad_roll: BadRoll::default(), routes, pointer: Pointer::default(), stack, steps: 0, halted: false }
    }

    /// Runs until the program ends or [`Self::steps`] reaches `limit`. A step that fails is not counted.
    pub fn run(&mut self, io: &mut Io<impl BufRead, impl Write>, limit: u64) -> Result<Stop, RunError> {
        while !self.halted {
            if self.steps >= limit {
                return Ok(Stop::Limit);
            }
            match self.routes.next(self.pointer) {
                Some(next) => self.enter(&next, io).map_err(|cause| RunError { cause, codel: next.to.codel })?,
                None => self.halted = true,
            }
            self.steps += 1;
        }
        Ok(Stop::Halted)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn pointer(&self) -> Pointer {
        self.pointer
    }

    /// From the bottom up.
    pub fn stack(&self) -> &[BigInt] {
        self.stack.values()
    }

    fn enter(&mut self, next: &Move, io: &mut Io<impl BufRead, impl Write>) -> Result<(), Cause> {
        let (stack, mut heading) = (&mut self.stack, next.to.heading);
        let mut pushed = None;
        match next.command {
            Command::Nothing => {}
            Command::Push => pushed = Some(next.size.into()),
            Command::Pop => drop(stack.pop()),
            Command::Add => stack.combine(|a, b| Some(a + b))?,
            Command::Subtract => stack.combine(|a, b| Some(a - b))?,
            Command::Multiply => stack.combine(|a, b| Some(a * b))?,
            Command::Divide => stack.combine(BigInt::checked_div)?,
            Command::Mod => stack.combine(|a, b| (!b.is_zero()).then(|| a.mod_floor(b)))?,
            Command::Not => pushed = stack.pop().map(|value| value.is_zero().into()),
            Command::Greater => stack.combine(|a, b| Some((a > b).into()))?,
            Command::Pointer => heading = heading.turned(stack.pop().map_or(0, modulo_four)),
            Command::Switch => heading = heading.switched(stack.pop().map_or(0, modulo_four)),
            Command::Duplicate => pushed = stack.values().last().cloned(),
            Command::Roll => stack.roll(self.bad_roll),
            Command::InNumber => pushed = read_number(io, &stack.limits)?,
            Command::InChar => pushed = read_char(io)?.map(|character| u32::from(character).into()),
            Command::OutNumber => stack.pop().map_or(Ok(()), |value| write!(io.output, "{value}"))?,
            Command::OutChar => {
                if let Some(character) = stack.values().last().and_then(BigInt::to_u32).and_then(char::from_u32) {
                    stack.pop();
                    write!(io.output, "{character}")?;
                }
            }
        }
        pushed.map_or(Ok(()), |value| stack.push(value))?;
        self.pointer = Pointer { heading, ..next.to };
        Ok(())
    }
}

fn modulo_four(value: BigInt) -> u8 {
    value.mod_floor(&4.into()).to_u8().expect("it is less than four")
}
