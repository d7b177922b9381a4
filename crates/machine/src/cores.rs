//! The parallel machine: many card machines that play one deck and meet in shared memory. `docs/cores.md` has the model.
//!
//! Between barriers no core can see what another does, so each plays on alone until it must wait. That makes every
//! result independent of how the cores are scheduled.
//!
//! ```
//! use topdeck_machine::cores::{Sizes, play};
//! use topdeck_machine::{Limits, Outcome, Script, assembly};
//!
//! // 2 << 24 is the window that adds to shared cell 0.
//! let text = "Add1 r1\nNumBuild 11\nNumBuild 34\nNumBuild 24\nNumBuild 128\nStore r0, r1\nHaltD";
//! let program = assembly::assemble(&assembly::parse(text, "count.s")?)?;
//! let sizes = Sizes { cores: 5, private_cells: 16, shared_cells: 4 };
//! let game = play(&program, sizes, Limits::DEFAULT, 0, &mut Script::default());
//! assert_eq!((game.outcome, game.shared[0]), (Ok(Outcome::Draw), 5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bus;
mod fault;
mod plain;
mod saved;
mod schedule;

pub use bus::{Addition, Bus, CellView, Pending, Wait, wrap};
pub use fault::{Fault, Reason, Stop};
pub use plain::PlainCores;
pub use saved::{SavedCore, SavedCores};
pub use schedule::{Cores, Ending, Pause, Schedule, Waits, run};

use crate::{Io, Limits, Outcome, Program, State};

pub const MAX_CORES: u32 = 4096;

/// An address is `window << WINDOW_BITS | offset`.
pub const WINDOW_BITS: u32 = 24;
/// The most cells of private memory, and of shared memory.
pub const WINDOW_CELLS: u32 = 1 << WINDOW_BITS;
/// The private memory of a core when nothing sets it. An overflowing stack faults in the gap above.
pub const DEFAULT_PRIVATE_CELLS: u64 = WINDOW_CELLS as u64 / 16 * 15;

pub const WINDOW_PRIVATE: u32 = 0;
pub const WINDOW_SHARED: u32 = 1;
pub const WINDOW_ADD32: u32 = 2;
pub const WINDOW_ADD64: u32 = 3;
pub const WINDOW_FETCH32: u32 = 4;
pub const WINDOW_FETCH64: u32 = 5;
pub const WINDOW_PORTS: u32 = 6;

/// Offsets in [`WINDOW_PORTS`]. The barrier is stored to, and the others are loaded.
pub const PORT_CORE: u32 = 0;
pub const PORT_CORES: u32 = 1;
pub const PORT_BARRIER: u32 = 2;
pub const PORT_FETCHED: u32 = 3;

/// The shared cells that describe the framebuffer: its first cell, and its size in pixels of `0xRRGGBB`.
pub const FRAME_START: u32 = 0;
pub const FRAME_WIDTH: u32 = 1;
pub const FRAME_HEIGHT: u32 = 2;
/// The first shared cell after those.
pub const FRAME_CELLS: u32 = 3;

/// The address of an offset in a window.
pub const fn address(window: u32, offset: u32) -> u32 {
    window << WINDOW_BITS | offset
}

/// How large a parallel machine is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// From 1 to [`MAX_CORES`].
    pub cores: u32,
    /// For each core. Neither memory may be larger than [`WINDOW_CELLS`].
    pub private_cells: u32,
    pub shared_cells: u32,
}

/// Everything about a game of many cores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub outcome: Result<Outcome, Stop>,
    /// The core whose halt or stop ended the game. Its r1 is the status of a win for Bob.
    pub core: u32,
    /// The sum over all cores.
    pub steps: u64,
    pub states: Vec<State>,
    pub shared: Vec<u64>,
}

/// Plays a program on the plain interpreter, which defines the machine. The limits are for each core.
pub fn play(program: &Program, sizes: Sizes, limits: Limits, seed: u64, io: &mut dyn Io) -> Game {
    let mut cores = PlainCores::new(program, sizes, limits, seed);
    let Ending { outcome, core, steps, shared, .. } = run(&mut cores, sizes, io);
    Game { outcome, core, steps, states: (0..sizes.cores).map(|core| cores.state(core)).collect(), shared }
}
