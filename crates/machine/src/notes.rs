//! Notes: comments in cards and assembly that keep what a run from source knows. `docs/formats.md` has the format.
//!
//! A note stands before its instruction and holds no address, so it moves with its cards when a deck is edited. A watch
//! also names its instruction, so that it cannot come to stand before another one unnoticed.

mod read;
mod syntax;
mod write;

pub use read::{read_assembly, read_cards};
pub use write::{before_instructions, for_items, to_cards};

use crate::Footprint;
use crate::assembly::{Item, Listing};

/// What the notes say of the whole deck.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    pub footprint: Option<Footprint>,
    pub settings: Settings,
}

/// What the deck was built for. A run uses these unless it is told otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub numbers: bool,
    pub cores: Option<u32>,
    /// This and the next two are in cells.
    pub shared: Option<u32>,
    pub memory: Option<u64>,
    pub stack: Option<u64>,
}

/// The two kinds of text that hold notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Cards,
    Assembly,
}

impl Format {
    /// What a note's line starts with.
    fn mark(self) -> &'static str {
        match self {
            Format::Cards => "#@",
            Format::Assembly => ";@",
        }
    }
}

/// How a watch names its instruction. Labels are left out, so that they can be renamed.
fn name_of(item: &Item) -> String {
    match item {
        Item::Instruction(instruction) => instruction.to_string(),
        Item::Undefined(triple) => triple.to_string(),
        _ => Listing::default().line(item).split_whitespace().next().unwrap_or_default().into(),
    }
}
