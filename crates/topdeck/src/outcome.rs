//! How a run ended, on any machine and any engine.

use crate::error::Excerpt;
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::time::Duration;
use std::{fmt, io};
use topdeck_machine::assembly::Origin;
use topdeck_machine::cores::{Reason, Waits};
use topdeck_machine::{Program, Reg, SavedGame, Triple};
use topdeck_shader::{Picture, cards, piet};

/// All that is known of a run that has ended.
#[derive(Debug)]
pub struct Outcome {
    /// Why it ended.
    pub ending: Ending,
    /// The steps that were completed, on all cores together.
    pub steps: u64,
    /// Of play, by the wall clock.
    pub time: Duration,
    /// Where a program that did not reach its end stood, if that is known.
    pub place: Option<Place>,
    /// For a deck.
    pub game: Option<Game>,
    /// What ran the shaders, or `None` for the CPU.
    pub adapter: Option<String>,
    /// The shaders' work: `frames`, `rounds`, `passes`, `texels` and, where a machine counts them, `stalls`,
    /// `played_rounds` and the instructions that were `compiled`.
    pub counts: Vec<(&'static str, u64)>,
    /// The shader computer's console, if it was asked for.
    pub screenshot: Option<Picture>,
}

/// Why a run ended.
#[derive(Debug)]
pub enum Ending {
    /// A program that is no deck reached its end.
    Halted,
    /// A deck's game was drawn, as it is when a C program exits with 0.
    Draw,
    /// Alice won.
    Alice,
    /// Bob won. A C program's exit status is in r1.
    Bob,
    /// A game that was to be saved has come to its limit on steps, or to the end of its input.
    Paused,
    /// The host asked for the end.
    Interrupted,
    /// The program reached a limit, or did what it may not.
    Stopped(Stop),
}

impl Ending {
    /// Whether the program was stopped before its end, and not to be saved.
    pub fn is_cut_short(&self) -> bool {
        matches!(self, Ending::Stopped(_) | Ending::Interrupted)
    }
}

/// A limit or a fault. Those of a shader computer come with the message on its console.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    /// On the CPU, a deck has this among the reasons of `Deck` instead.
    #[error("the program has taken all its steps")]
    Steps,
    /// `step` counts from 1, on the core that stopped.
    #[error("{reason}")]
    Deck { reason: Reason, step: u64 },
    #[error("{message}")]
    DeckOnShader { mode: cards::Mode, message: String },
    #[error(transparent)]
    Brainfuck(topdeck_brainfuck::RunError),
    #[error(transparent)]
    Piet(topdeck_piet::RunError),
    #[error("{message}")]
    PietOnShader { limit: piet::Limit, message: String },
    #[error("{0}")]
    Console(String),
    #[error("the program's alarm has run out, but a signal only reaches a deck that waits, reads or looks at a clock")]
    MissedAlarm,
    #[error(
        "the game cannot be saved while the program has a file open, is in a call about one, or has changed its folder"
    )]
    OpenFiles,
    #[error("the program's stores to a shared mapping could not all be written to its file")]
    MappingsLost,
    #[error("cannot read the input or write the output: {0}")]
    Io(io::Error),
    /// The program ended, and the last of its output was lost.
    #[error("cannot write the output: {0}")]
    Output(io::Error),
}

impl Stop {
    /// Whether the program might have gone on under higher limits.
    pub fn is_limit(&self) -> bool {
        match self {
            Stop::Steps | Stop::Piet(_) | Stop::PietOnShader { .. } => true,
            Stop::Deck { reason, .. } => reason.is_limit(),
            Stop::DeckOnShader { mode, .. } => mode.is_limit(),
            Stop::Brainfuck(_)
            | Stop::Console(_)
            | Stop::MissedAlarm
            | Stop::OpenFiles
            | Stop::MappingsLost
            | Stop::Io(_)
            | Stop::Output(_) => false,
        }
    }
}

/// Where a program stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In a deck.
    Instruction { address: usize, triple: Triple, trace: Trace },
    /// In Brainfuck.
    Command(Excerpt),
    /// In Piet.
    Codel { x: u32, y: u32 },
}

/// Where an instruction came from. It displays as words to follow a message, and as nothing if that is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// Its function, file and line.
    pub origin: Option<Origin>,
    /// For code that has no lines, such as the C library, the nearest caller that has one.
    pub caller: Option<Origin>,
}

impl Trace {
    pub(crate) fn new(program: &Program, address: usize, return_stack: &[usize]) -> Trace {
        let caller = program.caller_with_line(address, return_stack).cloned();
        Trace { origin: program.origin(address).cloned(), caller }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.origin.iter().try_for_each(|origin| write!(out, " in {origin}"))?;
        self.caller.iter().try_for_each(|caller| write!(out, ", called from {caller}"))
    }
}

/// How a deck's game stood at its end.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// Those of the core that ended the game.
    pub registers: [BigUint; Reg::COUNT],
    /// The cells that are not 0, if they were asked for and are at most 32.
    pub cells: Option<BTreeMap<BigUint, BigUint>>,
    /// How often each instruction was played, if that was asked for.
    pub profile: Vec<u64>,
    /// Whether `malloc` refused a block.
    pub heap_was_refused: bool,
    /// How many cores played, or `None` for the plain machine.
    pub cores: Option<u32>,
    /// The one that ended the game.
    pub core: u32,
    /// For many cores on the CPU.
    pub waits: Option<Waits>,
    /// If that was asked for, and the game could go on.
    pub saved: Option<SavedGame>,
}
