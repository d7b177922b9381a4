//! A machine, as the devices need to know it. What it must define in WGSL is listed in `devices/machine.wgsl`.

use super::{Loading, SOURCE_COLUMNS, TERMINAL_COLUMNS, TERMINAL_ROWS};
use crate::builder::{Area, Builder, Plan};
use crate::{GraphError, Rect};

pub(crate) trait Machine: std::fmt::Debug + Send + Sync {
    /// Fails if the shaders cannot work with the machine's sizes.
    fn interface(&self) -> Result<Interface, GraphError>;

    /// Adds passes that inspect a new picture before the control decides whether to load it.
    fn inspect(&self, _builder: &mut Builder, _program: &mut Plan) {}

    /// Adds the passes that make a new program ready to run.
    fn prepare(&self, _builder: &mut Builder, _program: &mut Plan) {}

    /// Adds the machine's own buffers. One of them runs `route_output` on `output`.
    fn add_buffers(&self, builder: &mut Builder, output: Area);

    /// How many times a frame the terminal draws its strokes.
    fn terminal_rounds(&self) -> u32 {
        1
    }

    /// Includes the shaders and texts of the machine's panes, and adds any passes that they need.
    fn view(&self, builder: &mut Builder, screen: &mut Plan);
}

#[derive(Clone, Copy)]
pub(crate) struct Interface {
    /// As in the header of its cartridges.
    pub id: [u8; 4],
    pub loading: Loading,
    /// The longest folded form that a cartridge may bring.
    pub folded_words: u32,
    pub panes: Panes,
}

/// The machine's part of the screen, in character cells. Panes lie two rows or three columns apart, and an empty one
/// is hidden.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Panes {
    pub program: Rect,
    pub memory: Rect,
    pub registers: Rect,
}

impl Panes {
    pub const USUAL: Self = Self {
        program: Rect { x: 86, y: 4, width: SOURCE_COLUMNS, height: TERMINAL_ROWS },
        memory: Rect { x: 3, y: 30, width: TERMINAL_COLUMNS, height: 8 },
        registers: Rect { x: 86, y: 30, width: SOURCE_COLUMNS, height: 8 },
    };

    pub(super) fn declare(self, builder: &mut Builder) {
        for (name, rect) in [("PROGRAM", self.program), ("MEMORY", self.memory), ("REGISTER", self.registers)] {
            let Rect { x, y, width, height } = rect;
            builder.include(&format!("const {name}_PANE = vec4u({x}u, {y}u, {width}u, {height}u);"));
        }
    }
}
