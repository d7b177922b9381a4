//! What the three engines share: how they are run, and how they stop.

use std::io::{self, BufRead, Write};

use crate::Position;

/// A program's input and output.
pub type Io<'a> = topdeck_text::Io<&'a mut dyn BufRead, &'a mut dyn Write>;

/// Why a run came back without an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Halted,
    /// The engine reached the step limit, and can go on under a higher one.
    Limit,
}

/// The end at which the pointer left the tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Side {
    #[error("left of cell 0")]
    Left,
    #[error("right of cell {last_cell}")]
    Right { last_cell: usize },
}

/// What ends a run for good.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("the pointer leaves the tape at {position}, {side}")]
    LeftTape { position: Position, side: Side },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// One way to run a program.
pub trait Engine {
    /// Runs until the program ends or [`Engine::steps`] reaches `limit`. A fault ends the run for good.
    fn run(&mut self, io: &mut Io, limit: u64) -> Result<Stop, RunError>;

    /// Steps finished, in the engine's own unit: commands, dispatches or frames.
    fn steps(&self) -> u64;

    fn tape(&self) -> &[u32];

    /// Where the next step starts, unless the program has ended.
    fn position(&self) -> Option<Position>;
}

/// Where `<` or `>` takes the pointer, or the side on which it would leave a tape of `cells`.
pub(crate) fn shift(pointer: usize, symbol: u8, cells: usize) -> Result<usize, Side> {
    match symbol {
        b'<' => pointer.checked_sub(1).ok_or(Side::Left),
        _ if pointer + 1 < cells => Ok(pointer + 1),
        _ => Err(Side::Right { last_cell: pointer }),
    }
}
