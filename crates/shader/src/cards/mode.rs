//! What a core is doing, or why it stopped.

use std::fmt::Write;
use std::sync::LazyLock;

use topdeck_machine::assembly::Trap;

use crate::builder::Builder;
use crate::console::Texts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    Running,
    WantsInput,
    /// It has taken as many steps as the link allows.
    Limit,
    ReadingNumber,
    WritingNumber,
    AtBarrier,
    Fetching,
    Draw,
    Alice,
    Bob,
    TooWide,
    BeyondMemory,
    TooDeep,
    StackExhausted,
    Undefined,
    DivisionByZero,
    CallDistance,
    NotANumber,
    BeyondShared,
    TooWideToShare,
    NoSuchAddress,
    NotFirstCore,
    /// It has forgotten what it wrote to a cell that other cores wrote to as well.
    Race,
    Trapped(Trap),
}

/// Cartridges store these numbers. The traps' modes follow those of [`MODES`], in the same order.
pub(super) fn number_of_trap(trap: Trap) -> u32 {
    Trap::ALL.iter().position(|&it| it == trap).expect("all traps are listed") as u32
}

pub(super) fn trap_numbered(number: u32) -> Option<Trap> {
    Trap::ALL.get(number as usize).copied()
}

// The census has a bit for each mode.
const _: () = assert!(MODES.len() + Trap::ALL.len() <= 32);

struct Entry {
    mode: Mode,
    name: &'static str,
    /// The start of a fault's message.
    cause: Option<&'static str>,
    /// The WGSL for its `{detail}`.
    detail: &'static str,
}

const fn state(mode: Mode, name: &'static str) -> Entry {
    Entry { mode, name, cause: None, detail: "0u" }
}

/// What follows a fault's cause, on one core and on many.
const PLACES: [&str; 2] = [", at instruction {first}", ", on core {second} at instruction {first}"];

const fn fault(mode: Mode, name: &'static str, cause: &'static str, detail: &'static str) -> Entry {
    Entry { mode, name, cause: Some(cause), detail }
}

/// In the order of their numbers, which the shaders compare: those that a tick resumes, the waits, the ends, the faults.
#[rustfmt::skip]
const MODES: [Entry; 23] = [
    state(Mode::Running, "RUNNING"),
    state(Mode::WantsInput, "WANTS_INPUT"),
    state(Mode::Limit, "LIMIT"),
    state(Mode::ReadingNumber, "READING_NUMBER"),
    state(Mode::WritingNumber, "WRITING_NUMBER"),
    state(Mode::AtBarrier, "AT_BARRIER"),
    state(Mode::Fetching, "FETCHING"),
    state(Mode::Draw, "DRAW"),
    state(Mode::Alice, "ALICE"),
    state(Mode::Bob, "BOB"),
    fault(Mode::TooWide, "TOO_WIDE", "a number has grown past the shader's 128 bits", "0u"),
    fault(Mode::BeyondMemory, "BEYOND_MEMORY", "an address lies beyond the shader's memory of {detail} cells", "CELLS"),
    fault(Mode::TooDeep, "TOO_DEEP", "stack exhausted: calls are nested more than {detail} deep", "CALL_DEPTH"),
    fault(Mode::StackExhausted, "STACK_EXHAUSTED", "stack exhausted", "0u"),
    fault(Mode::Undefined, "UNDEFINED", "undefined instruction", "0u"),
    fault(Mode::DivisionByZero, "DIVISION_BY_ZERO", "division by zero", "0u"),
    fault(Mode::CallDistance, "CALL_DISTANCE", "undefined call: r0 is no distance that it can go in this deck", "0u"),
    fault(Mode::NotANumber, "NOT_A_NUMBER", "a player must name a whole number of 0 or more", "0u"),
    fault(Mode::BeyondShared, "BEYOND_SHARED", "an address lies beyond the shared memory of {detail} cells", "SHARED_CELLS"),
    fault(Mode::TooWideToShare, "TOO_WIDE_TO_SHARE", "a number is too large for a shared cell's 64 bits", "0u"),
    fault(Mode::NoSuchAddress, "NO_SUCH_ADDRESS", "an address is neither memory nor a port for this access", "0u"),
    fault(Mode::NotFirstCore, "NOT_FIRST_CORE", "only core 0 may use input and output", "0u"),
    fault(Mode::Race, "RACE", "a race: several cores have written the shared cell since the last barrier", "0u"),
];

impl Mode {
    pub(super) fn numbered(number: u32) -> Mode {
        let trapped = || trap_numbered(number - MODES.len() as u32).map_or(Mode::Undefined, Mode::Trapped);
        MODES.get(number as usize).map_or_else(trapped, |entry| entry.mode)
    }

    /// Whether the deck might have gone on in a larger machine.
    pub fn is_limit(self) -> bool {
        matches!(self, Mode::TooWide | Mode::BeyondMemory | Mode::TooDeep | Mode::BeyondShared)
    }
}

/// The name, the cause and the detail of each.
fn faults() -> impl Iterator<Item = (String, String, &'static str)> {
    let own = MODES.iter().filter_map(|entry| Some((entry.name.into(), entry.cause?.into(), entry.detail)));
    own.chain(Trap::ALL.map(|trap| (format!("TRAP_{}", number_of_trap(trap)), trap.to_string(), "0u")))
}

pub(super) fn messages(many_cores: bool) -> Texts<'static> {
    const OTHERS: [(&str, &str); 3] = [
        ("NO_DECK", "the cartridge holds no deck: its {detail} cards do not make whole instructions"),
        ("ANNEX_TOO_LARGE", "the program is too large: this computer keeps {detail} bytes of checks and messages"),
        ("DEADLOCK", "the barrier can never complete, because core {second} has halted, at instruction {first}"),
    ];
    static FAULTS: LazyLock<[Vec<(String, String)>; 2]> =
        LazyLock::new(|| PLACES.map(|place| faults().map(|(name, cause, _)| (name, cause + place)).collect()));
    static MESSAGES: LazyLock<[Vec<(&str, &str)>; 2]> = LazyLock::new(|| {
        FAULTS
            .each_ref()
            .map(|faults| faults.iter().map(|(name, text)| (name.as_str(), text.as_str())).chain(OTHERS).collect())
    });
    &MESSAGES[usize::from(many_cores)]
}

/// Declares the modes, and `complaint_of(mode)`: a fault's message and its detail.
pub(super) fn declare(builder: &mut Builder) {
    builder.enumeration("MODE", &MODES.map(|entry| entry.name));
    for number in 0..Trap::ALL.len() {
        builder.constants(&[(&format!("MODE_TRAP_{number}"), (MODES.len() + number) as u32)]);
    }
    builder.constants(&[("TRAPS", Trap::ALL.len() as u32)]);
    let mut wgsl = String::from("fn complaint_of(mode: u32) -> vec2u { var complaint = vec2u(); ");
    for (name, _, detail) in faults() {
        let _ = write!(wgsl, "complaint = select(complaint, vec2u(TEXT_{name}, {detail}), mode == MODE_{name}); ");
    }
    builder.include(&(wgsl + "return complaint; }"));
}
