//! How a game talks to the world.

use super::{Cause, Question, State};
use num_bigint::BigUint;
use std::collections::VecDeque;

/// What an input instruction gives when no input is left.
pub const END_OF_INPUT: u32 = u32::MAX;

/// Who is asked for input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Alice,
    Bob,
}

/// Standard output or standard error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// The host of a game: its input, its output and its answers.
pub trait Io {
    fn input(&mut self, player: Player) -> Result<BigUint, Cause>;
    fn output(&mut self, stream: Stream, value: &BigUint) -> Result<(), Cause>;
    /// Several outputs to [`Stream::Output`] at once, for a simulator that gathers them.
    fn output_many(&mut self, values: &[u64]) -> Result<(), Cause> {
        values.iter().try_for_each(|&value| self.output(Stream::Output, &value.into()))
    }
    /// The program is about to abort at this instruction. Play goes on to its exit.
    fn abort(&mut self, reason: &str, address: usize, return_stack: &[usize]);
    /// The answer to a question about this number, if the host has one.
    fn answer(&mut self, _question: Question, _number: u64) -> Result<Option<u64>, Cause> {
        Ok(None)
    }
    /// The game is about to ask [`Question::WriteBack`] in this state, which has no cells.
    fn note_write_back_point(&mut self, _state: State) {}
    /// Whether someone wants the game to stop. It then stops with [`Cause::Interrupted`].
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// Input that is fixed beforehand, and a record of the output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub inputs: VecDeque<BigUint>,
    pub outputs: Vec<(Stream, BigUint)>,
    pub aborts: Vec<String>,
}

impl Script {
    pub fn new(inputs: impl IntoIterator<Item = BigUint>) -> Script {
        Script { inputs: inputs.into_iter().collect(), ..Script::default() }
    }

    pub fn from_bytes(input: &[u8]) -> Script {
        Script::new(input.iter().map(|&byte| byte.into()))
    }

    pub fn numbers(&self, stream: Stream) -> impl Iterator<Item = &BigUint> {
        self.outputs.iter().filter(move |output| output.0 == stream).map(|output| &output.1)
    }

    pub fn bytes(&self, stream: Stream) -> Vec<u8> {
        self.numbers(stream).map(|value| value.iter_u32_digits().next().unwrap_or(0) as u8).collect()
    }
}

impl Io for Script {
    fn input(&mut self, _: Player) -> Result<BigUint, Cause> {
        Ok(self.inputs.pop_front().unwrap_or_else(|| END_OF_INPUT.into()))
    }

    fn output(&mut self, stream: Stream, value: &BigUint) -> Result<(), Cause> {
        self.outputs.push((stream, value.clone()));
        Ok(())
    }

    fn abort(&mut self, reason: &str, _: usize, _: &[usize]) {
        self.aborts.push(reason.into());
    }
}
