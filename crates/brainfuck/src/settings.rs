//! The choices in which Brainfuck dialects differ.

use std::str::FromStr;

/// The tape's length unless told otherwise. The traditional 30,000 cells are too few for real programs.
pub const DEFAULT_CELLS: u32 = 65_536;

/// A text that names no choice of this setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("a cell has 8, 16 or 32 bits")]
    CellBits,
    #[error("at the end of input a cell is `unchanged`, or becomes `0` or `-1`")]
    EndOfInput,
}

/// The width of a cell. Cells wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellBits {
    #[default]
    Eight = 8,
    Sixteen = 16,
    ThirtyTwo = 32,
}

impl CellBits {
    pub const ALL: [Self; 3] = [Self::Eight, Self::Sixteen, Self::ThirtyTwo];

    /// The largest value of a cell.
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self as u32)
    }
}

impl FromStr for CellBits {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|bits| text.parse() == Ok(*bits as u32)).ok_or(SettingError::CellBits)
    }
}

/// What `,` does once the input has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EndOfInput {
    #[default]
    Unchanged,
    Zero,
    MinusOne,
}

impl EndOfInput {
    pub const ALL: [Self; 3] = [Self::Unchanged, Self::Zero, Self::MinusOne];

    /// The new value of `cell`, before it is cut to the cell's width.
    pub fn apply(self, cell: u32) -> u32 {
        match self {
            Self::Unchanged => cell,
            Self::Zero => 0,
            Self::MinusOne => u32::MAX,
        }
    }
}

impl FromStr for EndOfInput {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "unchanged" | "same" => Ok(Self::Unchanged),
            "0" | "zero" => Ok(Self::Zero),
            "-1" | "minus-one" => Ok(Self::MinusOne),
            _ => Err(SettingError::EndOfInput),
        }
    }
}

/// The dialect that a program is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub cell_bits: CellBits,
    pub end_of_input: EndOfInput,
}
