//! What the designs of all machines have in common, and what they are sized for.

use crate::console::{self, Devices, Machine};
use crate::{Encoding, Graph, GraphError};

/// The sizes and settings of one computer: a machine with the shared devices.
///
/// Each machine's design has a function `fit`, which chooses them for some programs.
#[expect(private_bounds, reason = "machines are built from this crate's own parts")]
pub trait Design: Machine {
    /// The most dispatches of a core in a frame.
    fn work(&self) -> u32;

    /// The rounds that a frame's work is spread over.
    fn rounds(&self) -> u32;

    /// The computer's validated pass graph.
    fn graph(&self) -> Result<Graph, GraphError> {
        console::assemble(self)
    }
}

/// Where a computer is to run. That decides the default work in a frame, and the room left for other programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// One run, as fast as can be.
    #[default]
    Run,
    /// A web page.
    Page,
    /// A VRChat world, which has 11 ms for a frame.
    World,
}

/// What every machine is sized by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizing {
    /// Where the computer is to run.
    pub purpose: Purpose,
    /// How its textures hold state.
    pub encoding: Encoding,
    /// Leaves out the console, so that only a host's link sees the machine.
    pub headless: bool,
    /// Whether the shaders are known to run on a CPU, which pays for every pixel, and not on a graphics card.
    pub software_renderer: bool,
    /// The most dispatches of a core in a frame, if not the machine's default for the purpose.
    pub work: Option<u32>,
}

impl Sizing {
    pub(crate) fn devices(&self) -> Devices {
        Devices { encoding: self.encoding, visible: !self.headless, ..Devices::default() }
    }
}
