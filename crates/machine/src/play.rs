//! Playing a deck: what every simulator shares, and the plain interpreter that defines the machine.

mod dice;
mod interpreter;
mod io;
mod question;

pub use dice::Dice;
pub use interpreter::Interpreter;
pub use io::{END_OF_INPUT, Io, Player, Script, Stream};
pub use question::{Question, StreamKind, TerminalMode};

use crate::assembly::Trap;
use crate::{Program, Reg, Triple};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::time::Duration;

/// Who won a game that reached its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Draw,
    Alice,
    Bob,
}

/// Where a game stands between two steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub registers: [BigUint; Reg::COUNT],
    /// The cells that are not 0.
    pub memory: BTreeMap<BigUint, BigUint>,
    pub return_stack: Vec<usize>,
    pub flag: bool,
    pub combining: bool,
    pub chaining: bool,
    /// The next instruction, or the one that ended the game.
    pub address: usize,
    /// The steps that were completed.
    pub steps: u64,
}

/// A game that was put aside, with what its host knew of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedGame {
    pub state: State,
    /// See [`Dice::position`].
    pub dice_position: u64,
    pub terminal_mode: TerminalMode,
    /// As in [`Question::CatchSignals`].
    pub caught_signals: u64,
    /// By the number of the stream.
    pub is_closed: [bool; 3],
    /// What the program's clock had reached, and how much of that it had waited.
    pub elapsed: Duration,
    pub idle: Duration,
    /// The line that the program had begun to print, if that is short and plain. An exported console shows it again.
    pub prompt: String,
    /// On many cores, each of them, and `state` and `dice_position` are the first's. Without this, all cores are alike.
    pub cores: Option<crate::cores::SavedCores>,
}

impl SavedGame {
    /// In bytes.
    pub const LONGEST_PROMPT: usize = 64;

    /// Those of all cores, and the copy of the first's.
    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        let cores = self.cores.iter_mut().flat_map(|saved| &mut saved.cores);
        cores.map(|core| &mut core.state).chain([&mut self.state])
    }
}

/// The machine is unbounded and a computer is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub steps: Option<u64>,
    /// Roughly the bytes that the simulator may spend on cells.
    pub memory_bytes: u64,
    /// The most bits in a sum, product or constant. Numbers of up to 128 bits are always allowed.
    pub number_bits: u64,
    /// The most entries on the return stack.
    pub call_depth: usize,
}

impl Limits {
    pub const DEFAULT: Limits =
        Limits { steps: None, memory_bytes: 2 << 30, number_bits: 1 << 24, call_depth: 1 << 24 };

    pub fn with_steps(steps: u64) -> Limits {
        Limits { steps: Some(steps), ..Limits::DEFAULT }
    }

    pub fn check_number(&self, value: BigUint) -> Result<BigUint, Cause> {
        let bits = self.number_bits.max(u128::BITS.into());
        if value.bits() > bits { Err(Cause::NumberLimit(bits)) } else { Ok(value) }
    }
}

/// Why an instruction was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("the game is still going after {0} steps")]
    StepLimit(u64),
    #[error("the deck's memory takes more than {}", size(*.0))]
    MemoryLimit(u64),
    #[error("this computer has no more memory for the deck's cells")]
    OutOfMemory,
    #[error("a number has grown past {0} bits")]
    NumberLimit(u64),
    #[error("stack exhausted: calls are nested more than {0} deep")]
    DepthLimit(usize),
    #[error("stack exhausted")]
    StackExhausted,
    #[error("{0}")]
    Trap(Trap),
    #[error("undefined instruction ({}, {}, {})", .0.0[0], .0.0[1], .0.0[2])]
    Undefined(Triple),
    #[error("division by zero")]
    DivisionByZero,
    #[error("undefined call: r0 is no distance that it can go in this deck")]
    CallDistance,
    #[error("{player:?} must name a whole number of 0 or more, not {word:?}")]
    NotANumber { player: Player, word: String },
    /// This and the next hold the system's own words, since an `io::Error` can be neither copied nor compared.
    #[error("cannot read the input: {0}")]
    Read(String),
    #[error("cannot write the output: {0}")]
    Write(String),
    #[error("interrupted")]
    Interrupted,
}

/// One core's part of the memory may be less than a MiB.
fn size(bytes: u64) -> String {
    if bytes < 1 << 20 { format!("{bytes} bytes") } else { format!("{} MiB", bytes >> 20) }
}

impl Cause {
    /// Whether the deck might have gone on with higher [`Limits`].
    pub fn is_limit(&self) -> bool {
        matches!(self, Cause::StepLimit(_) | Cause::MemoryLimit(_) | Cause::NumberLimit(_) | Cause::DepthLimit(_))
    }
}

/// A game that stopped before its end. The state is as it was before the instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}, at instruction {address} in step {step}")]
pub struct Stop {
    pub cause: Cause,
    pub address: usize,
    /// Counted from 1.
    pub step: u64,
}

/// Everything about a game that was played from a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub outcome: Result<Outcome, Stop>,
    pub output: Vec<u8>,
    pub error_output: Vec<u8>,
    /// The reasons of the aborts that were reached.
    pub aborts: Vec<String>,
    pub steps: u64,
    pub registers: [BigUint; Reg::COUNT],
    pub memory: BTreeMap<BigUint, BigUint>,
    /// The largest value that any register held.
    pub largest: BigUint,
}

/// Plays a program on the plain interpreter with byte I/O and dice of seed 0.
pub fn play(program: &Program, input: &[u8], max_steps: u64) -> Game {
    let mut script = Script::from_bytes(input);
    let mut interpreter = Interpreter::new(program, Limits::with_steps(max_steps), Dice::new(0));
    let outcome = interpreter.run(&mut script);
    let largest = interpreter.largest().clone();
    let State { steps, registers, memory, .. } = interpreter.into_state();
    let (output, error_output) = (script.bytes(Stream::Output), script.bytes(Stream::Error));
    Game { outcome, output, error_output, aborts: script.aborts, steps, registers, memory, largest }
}
