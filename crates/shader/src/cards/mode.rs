//! What a core is doing, or why it stopped.

use heck::ToShoutySnakeCase;
use topdeck_machine::Outcome;
use topdeck_machine::assembly::Trap;
use topdeck_machine::cores::{Pause, Wait};

use crate::builder::Builder;

/// Defines [`Mode`], and lists each with its name and with the start of its message, which only a fault has.
macro_rules! modes {
    ($($(#[$doc:meta])* $mode:ident $(: $cause:literal)?,)*) => {
        /// What a core is doing, or why it stopped.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Mode { $($(#[$doc])* $(#[doc = $cause])? $mode,)* Trapped(Trap) }

        const MODES: &[(Mode, &str, &str)] = &[$((Mode::$mode, stringify!($mode), concat!($($cause)?))),*];
    };
}

// The shaders compare their numbers: first those that a tick resumes, then the waits, the ends and the faults.
modes! {
    Running, WantsInput,
    /// It has taken as many steps as the link allows.
    Limit,
    ReadingNumber, WritingNumber, AtBarrier, Fetching,
    Draw, Alice, Bob,
    TooWide: "a number has grown past the shader's 128 bits",
    BeyondMemory: "an address lies beyond the shader's memory of {detail} cells",
    TooManyWide: "numbers of more than 32 bits have filled the shader's {detail} cells for them",
    TooDeep: "stack exhausted: calls are nested more than {detail} deep",
    StackExhausted: "stack exhausted",
    Undefined: "undefined instruction",
    DivisionByZero: "division by zero",
    CallDistance: "undefined call: r0 is no distance that it can go in this deck",
    NotANumber: "a player must name a whole number of 0 or more",
    BeyondShared: "an address lies beyond the shared memory of {detail} cells",
    TooWideToShare: "a number is too large for a shared cell's 64 bits",
    NoSuchAddress: "an address is neither memory nor a port for this access",
    NotFirstCore: "only core 0 may use input and output",
    Race: "a race: several cores have written the shared cell since the last barrier",
}

// The census has a bit for each mode.
const _: () = assert!(MODES.len() + Trap::ALL.len() <= 32);

const PAUSES: [(Mode, Pause); 5] = [
    (Mode::AtBarrier, Pause::Waiting(Wait::Barrier)),
    (Mode::Fetching, Pause::Waiting(Wait::Fetch)),
    (Mode::Draw, Pause::Halted(Outcome::Draw)),
    (Mode::Alice, Pause::Halted(Outcome::Alice)),
    (Mode::Bob, Pause::Halted(Outcome::Bob)),
];

/// Cartridges store these numbers. The traps' modes follow those of [`MODES`], in the same order.
pub(super) fn number_of_trap(trap: Trap) -> u32 {
    Trap::ALL.iter().position(|&it| it == trap).expect("all traps are listed") as u32
}

pub(super) fn trap_numbered(number: u32) -> Option<Trap> {
    Trap::ALL.get(number as usize).copied()
}

impl Mode {
    pub(super) fn numbered(number: u32) -> Mode {
        let trapped = || trap_numbered(number - MODES.len() as u32).map_or(Mode::Undefined, Mode::Trapped);
        MODES.get(number as usize).map_or_else(trapped, |entry| entry.0)
    }

    /// It must not be a trap's.
    pub(super) fn number(self) -> u32 {
        MODES.iter().position(|entry| entry.0 == self).expect("all other modes are listed") as u32
    }

    pub(super) fn of_pause(pause: Option<Pause>) -> Mode {
        PAUSES.iter().find(|entry| Some(entry.1) == pause).map_or(Mode::Running, |entry| entry.0)
    }

    /// A core that has failed has none, and will try its instruction again.
    pub(super) fn pause(self) -> Option<Pause> {
        PAUSES.iter().find(|entry| entry.0 == self).map(|entry| entry.1)
    }

    /// Whether the deck might have gone on in a larger machine.
    pub fn is_limit(self) -> bool {
        matches!(self, Mode::TooWide | Mode::BeyondMemory | Mode::TooManyWide | Mode::TooDeep | Mode::BeyondShared)
    }
}

/// Declares the modes and their messages, and `fault_message(mode)`: a fault's message and its detail.
pub(super) fn declare(builder: &mut Builder, has_many_cores: bool) {
    let place = if has_many_cores { "on core {second} at instruction {first}" } else { "at instruction {first}" };
    let own = MODES.iter().map(|&(mode, name, cause)| (mode, name.to_shouty_snake_case(), cause.to_owned()));
    let traps = Trap::ALL.map(|trap| (Mode::Trapped(trap), format!("TRAP_{}", number_of_trap(trap)), trap.to_string()));
    let mut wgsl = String::from("fn fault_message(mode: u32) -> vec2u { var found = vec2u(); ");
    for ((mode, name, cause), number) in own.chain(traps).zip(0..) {
        builder.constant(&format!("MODE_{name}"), number);
        let detail = match mode {
            _ if cause.is_empty() => continue,
            Mode::BeyondMemory => "CELLS",
            Mode::TooManyWide => "WIDE_CELLS",
            Mode::TooDeep => "CALL_DEPTH",
            Mode::BeyondShared => "SHARED_CELLS",
            _ => "0u",
        };
        builder.texts(&[(&name, format!("{cause}, {place}"))]);
        wgsl += &format!("found = select(found, vec2u(TEXT_{name}, {detail}), mode == MODE_{name}); ");
    }
    builder.include(&(wgsl + "return found; }"));
    builder.constant("TRAPS", Trap::ALL.len() as u32);
}
