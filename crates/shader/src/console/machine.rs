//! A machine, as the devices need to know it. Its side of the bargain in WGSL is listed in `devices/machine.wgsl`.

use super::{Devices, Loading, SOURCE_COLUMNS, TERMINAL_COLUMNS, TERMINAL_ROWS, Texts};
use crate::builder::{Builder, Plan};
use crate::{GraphError, Rect};

pub(crate) trait Machine {
    /// Refuses sizes that the shaders cannot work with.
    fn check(&self) -> Result<(), GraphError>;

    fn devices(&self) -> Devices;

    fn id(&self) -> [u8; 4];

    fn loading(&self) -> Loading;

    /// Texts for the screen. `MACHINE` is the title.
    fn labels(&self) -> Vec<(&'static str, &'static str)>;

    /// Texts that a host may have to report too, with blanks for `{detail}`, `{first}` and `{second}`. For editable
    /// source the last two are `{line}` and `{column}`.
    fn messages(&self) -> Texts<'static>;

    /// The longest folded form that a cartridge may bring.
    fn folded_words(&self) -> u32 {
        0
    }

    /// Whether typed keys are echoed and reach the machine a line at a time, as on a terminal.
    fn takes_lines(&self) -> bool {
        false
    }

    fn panes(&self) -> Panes {
        Panes::default()
    }

    /// Adds passes that look at the picture before the control does.
    fn watch(&self, _builder: &mut Builder, _program: &mut Plan) {}

    /// Adds the passes that make a new program ready to run.
    fn prepare(&self, builder: &mut Builder, program: &mut Plan);

    /// Adds the machine's own buffers. One of them takes `output`, and runs `route_output` on its region `output`.
    fn add_buffers(&self, builder: &mut Builder, output: Plan);

    /// Includes the shaders that draw the machine's panes, and adds any passes that they need.
    fn view(&self, builder: &mut Builder, screen: &mut Plan);
}

/// The machine's part of the screen, in character cells. Panes lie two rows or three columns apart, and an empty one
/// is hidden.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Panes {
    pub program: Rect,
    pub memory: Rect,
    pub registers: Rect,
}

impl Default for Panes {
    fn default() -> Self {
        Self {
            program: Rect { x: 86, y: 4, width: SOURCE_COLUMNS, height: TERMINAL_ROWS },
            memory: Rect { x: 3, y: 30, width: TERMINAL_COLUMNS, height: 8 },
            registers: Rect { x: 86, y: 30, width: SOURCE_COLUMNS, height: 8 },
        }
    }
}

impl Panes {
    pub(super) fn declare(self, builder: &mut Builder) {
        for (name, rect) in [("PROGRAM", self.program), ("MEMORY", self.memory), ("REGISTER", self.registers)] {
            let Rect { x, y, width, height } = rect;
            builder.include(&format!("const {name}_PANE = vec4u({x}u, {y}u, {width}u, {height}u);"));
        }
    }
}
