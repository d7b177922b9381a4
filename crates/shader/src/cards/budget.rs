//! How much of its decks a computer compiles. A shader compiler's time grows faster than the code.

use crate::{Purpose, Sizing};

/// Whoever opens a page or builds a world must wait for its shaders.
const IN_AN_EXPORT: usize = 3000;
/// A run gets an instruction for so many steps of its trial, which take Mesa about as long to interpret as that does to
/// compile.
const STEPS_AN_INSTRUCTION: u64 = 5000;
const MOST_IN_A_RUN: usize = 10_000;
/// An inlined instruction costs a compiler several times as much as an outlined one.
const INLINED: usize = 1200;
const INLINED_ON_GRAPHICS_CARD: usize = 4000;

/// In instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    pub instructions: usize,
    /// How many of those may be in traces that search the cache by themselves.
    pub inlined: usize,
}

impl Budget {
    /// The usual one for all of a computer's decks together, after a trial of so many steps.
    pub fn of(sizing: Sizing, steps: u64) -> Budget {
        if sizing.purpose != Purpose::Run {
            return Budget { instructions: IN_AN_EXPORT, inlined: INLINED };
        }
        let inlined = if sizing.software_renderer { INLINED } else { INLINED_ON_GRAPHICS_CARD };
        Budget { instructions: ((steps / STEPS_AN_INSTRUCTION) as usize).clamp(inlined, MOST_IN_A_RUN), inlined }
    }
}
