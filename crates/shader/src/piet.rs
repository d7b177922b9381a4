//! The Piet machine. Its cartridge is the plain picture, which [`blocks`](crate::blocks) analyses.

use heck::ToSnakeCase;
use topdeck_piet::{BadRoll, Codels, Command};

use crate::blocks::Capacity;
use crate::builder::{Area, Builder, Plan, Texts, record};
use crate::console::{Devices, Interface, Loading, Machine, Panes};
use crate::validate::require;
use crate::{Design, Encoding, GraphError, MAX_SIDE, Picture, Purpose, ReadBack, Record, Rect, RegionId, Role, Sizing};

/// The stack from its bottom up, two words to an entry.
pub const STACK: RegionId = RegionId::new("stack");

const MAX_STACK_ENTRIES: u32 = 1_000_000;
const MAX_WORK: u32 = MAX_ROUNDS * 16_384;

/// Rounds are short, as each prints only an outbox and does only one deep roll. Past the most, they grow instead.
const USUAL_WORK_A_ROUND: u32 = 4096;
const MAX_ROUNDS: u32 = 64;
/// A frame with little work still has a few rounds, of at least this much.
const SHORT_ROUND: u32 = 512;
const FEW_ROUNDS: u32 = 4;

const PLACEHOLDER_SIDE: u32 = 4;
/// Small pictures share one size of computer, so that the driver finds its shaders in its cache.
const LEAST_SIDE: u32 = 512;

/// With the registers and the default cache, a tick fits 32 quads: one 8×4 tile of a GPU.
const OUTBOX_BYTES: u32 = 64;

const SHADERS: [&str; 5] = [
    include_str!("../wgsl/core/ticks.wgsl"),
    include_str!("../wgsl/piet/wide.wgsl"),
    include_str!("../wgsl/piet/machine.wgsl"),
    include_str!("../wgsl/piet/commands.wgsl"),
    include_str!("../wgsl/piet/streams.wgsl"),
];

layouts! {
    /// The machine's registers. The cache, two entries to a quad, and the outbox follow them.
    pub struct Core in "core" {
        session,
        /// Of the analysis that this session runs, or 0 until one is ready.
        serial,
        mode, phase,
        /// The latest, or the one in hand.
        command,
        /// The heading is twice the direction pointer plus the codel chooser.
        x, y, heading,
        /// The cache holds the stack's entries from `base` up to `depth`.
        depth, base,
        roll_depth, roll_count,
        /// What a phase keeps between its trips. Each step and each command starts with zeros.
        count, held_low, held_high, spare_x, spare_y, spare_z,
        bytes_read, bytes_written, spent, steps_low, steps_high,
        /// Ticks cut short by a full cache, or by a roll too deep for it.
        stalls,
    }

    /// What the display needs for each pixel of the picture. `percent` is the progress of its analysis.
    pub struct Viewport in "viewport" { width, height, x, y, heading, percent, codel_size, unknown_colours }
}

enumeration! {
    /// The three after the first end a tick, and the rest end the program.
    enum Mode { Running, WantsRoom, DeepRoll, WantsInput, Halted, NumberFault, StackFault }
}

const LABELS: Texts = &[
    ("MACHINE", "PIET · tick and commit"),
    ("NO_PAINTING", "PAINTING"),
    ("PAINTING", "PAINTING · {first}×{second} codels of {detail} px"),
    ("READING", "PAINTING · reading the picture, {detail}%"),
    ("STACK", "STACK · {first} of {second} entries, top first"),
    ("REGISTERS", "REGISTERS"),
    ("REGISTERS_AND_NOTE", "REGISTERS · unknown colours count as white"),
    ("CODEL", "codel"),
    ("PLACE", "({first}, {second})"),
    ("COMMAND", "command"),
    ("STEPS", "steps"),
    ("MILLIONS", "{detail} million"),
    ("STALLS", "stalls"),
    ("DP", "DP"),
    ("DP_RIGHT", "→ right"),
    ("DP_DOWN", "↓ down"),
    ("DP_LEFT", "← left"),
    ("DP_UP", "↑ up"),
    ("CC", "CC"),
    ("CC_LEFT", "left"),
    ("CC_RIGHT", "right"),
];

const MESSAGES: Texts = &[
    ("STACK_LIMIT", "the stack grows past {detail} entries, at codel ({first}, {second})"),
    ("NUMBER_LIMIT", "a number does not fit the shader's signed 64 bits, at codel ({first}, {second})"),
];

/// What may be asked of a Piet computer. A size that is `None` is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The deepest stack.
    pub stack_entries: Option<u64>,
    /// What a roll with an impossible depth does.
    pub bad_roll: BadRoll,
    /// Makes room for any picture of so many codels.
    pub codels: Option<u32>,
}

/// Why no computer takes the pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizingError {
    /// [`Options::codels`] is more than the `most` that the encoding allows.
    #[error("a shader computer for this target has room for at most {most} codels")]
    TooMuchRoom { most: u32 },
    /// The cartridge at `index` has more than the `most` codels that the encoding allows.
    #[error("a shader computer for this target takes a picture of at most {most} codels")]
    TooManyCodels { index: usize, most: u32 },
    /// The cartridge at `index` is wider or taller than [`MAX_SIDE`].
    #[error("a shader computer takes a picture of at most {MAX_SIDE} codels a side")]
    SideTooLong { index: usize },
}

/// Where a running machine stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The column and row of its codel.
    pub codel: (u32, u32),
    /// Ticks cut short by a full cache, or by a roll too deep for it.
    pub stalls: u32,
    /// The limit that stopped the program, if one has.
    pub limit: Option<Limit>,
}

/// What a program may run out of in a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The stack's entries.
    Stack,
    /// A number's 64 bits.
    Number,
}

/// The parameters of a Piet computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PietDesign {
    pub devices: Devices,
    /// The largest picture.
    pub capacity: Capacity,
    pub stack_entries: u32,
    pub bad_roll: BadRoll,
    /// The most steps in a frame, which are spread over rounds. A step of many parts counts as several.
    pub work: u32,
    /// A power of two from 4 to 256.
    pub cache_entries: u32,
}

impl Default for PietDesign {
    fn default() -> Self {
        let (devices, capacity, work) = (Devices::default(), Capacity::default(), 8 * USUAL_WORK_A_ROUND);
        Self { devices, capacity, stack_entries: 32_768, bad_roll: BadRoll::default(), work, cache_entries: 32 }
    }
}

impl PietDesign {
    /// A computer for all of `cartridges`, each made by [`cartridge`].
    pub fn fit(cartridges: &[Picture], sizing: Sizing, options: Options) -> Result<Self, SizingError> {
        let (usual, most) = (Self::default(), Capacity::most(sizing.encoding).codels);
        let (work, spare_codels) = match (sizing.purpose, sizing.encoding) {
            (Purpose::Run, _) => (usual.work, 4096),
            (Purpose::Page, _) => (usual.work / 2, 65_536),
            (Purpose::World, Encoding::Rgba32Uint) => (4096, 32_768),
            (Purpose::World, Encoding::Rgba8) => (1024, 32_768),
        };
        let mut codels = options.codels.unwrap_or(spare_codels);
        if codels > most {
            return Err(SizingError::TooMuchRoom { most });
        }
        for (index, &Picture { width, height, .. }) in cartridges.iter().enumerate() {
            if width.max(height) > MAX_SIDE {
                return Err(SizingError::SideTooLong { index });
            }
            if width * height > most {
                return Err(SizingError::TooManyCodels { index, most });
            }
            codels = codels.max(width * height);
        }
        let stack_entries = options.stack_entries.map_or(usual.stack_entries, |it| it.try_into().unwrap_or(u32::MAX));
        let (devices, work) = (sizing.devices(), sizing.work.unwrap_or(work));
        Ok(Self { devices, stack_entries, bad_roll: options.bad_roll, work, ..usual }.sized_for(codels))
    }

    /// The same computer, surveying no more pixels than it must if `picture` is the only one that it is shown.
    pub fn only_for(mut self, picture: &Picture) -> Self {
        self.capacity.side = picture.width.max(picture.height).next_power_of_two().max(LEAST_SIDE);
        self
    }

    /// Reads the machine's state from a host that runs it.
    pub fn snapshot<H: ReadBack>(&self, host: &H) -> Result<Snapshot, H::Error> {
        let core: Core = host.record()?;
        let limit = match Mode::ALL.get(core.mode as usize) {
            Some(Mode::NumberFault) => Some(Limit::Number),
            Some(Mode::StackFault) => Some(Limit::Stack),
            _ => None,
        };
        Ok(Snapshot { codel: (core.x, core.y), stalls: core.stalls, limit })
    }

    /// The same computer with room for `codels` codels, as far as one texture goes.
    pub fn sized_for(self, codels: u32) -> Self {
        let most = Capacity::most(self.devices.encoding);
        Self { capacity: Capacity { codels: codels.clamp(1, most.codels), ..most }, ..self }
    }
}

impl Design for PietDesign {
    fn devices(&self) -> Devices {
        Devices { takes_lines: true, ..self.devices }
    }

    fn work(&self) -> u32 {
        self.work
    }

    fn rounds(&self) -> u32 {
        self.work.div_ceil(USUAL_WORK_A_ROUND).clamp((self.work / SHORT_ROUND).min(FEW_ROUNDS), MAX_ROUNDS)
    }
}

/// Whether a computer would find the same codels in `picture` as it is, with no need for a [`cartridge`].
pub fn fits_slot(picture: &Picture) -> bool {
    picture.width.max(picture.height) <= MAX_SIDE && !may_pass_for_none(picture)
}

/// The smallest picture in which a computer finds these codels.
pub fn cartridge(codels: &Codels) -> Picture {
    let mut picture @ Picture { width, height, .. } = codels.to_plain_pixels();
    if may_pass_for_none(&picture) {
        picture.rgba.extend([0, 0, 0, u8::MAX].repeat((width * (PLACEHOLDER_SIDE + 1 - height)) as usize));
        picture.height = PLACEHOLDER_SIDE + 1;
    }
    picture
}

/// Whether a computer may take the picture for the tiny black or grey one that hosts bind to an empty slot.
pub fn may_pass_for_none(picture: &Picture) -> bool {
    let corner = &picture.pixel(0, 0)[..3];
    picture.width.max(picture.height) <= PLACEHOLDER_SIDE && corner == [corner[0]; 3] && corner[0] < u8::MAX
}

impl Machine for PietDesign {
    fn interface(&self) -> Result<Interface, GraphError> {
        let stack_fits = (1..=MAX_STACK_ENTRIES).contains(&self.stack_entries);
        require(stack_fits, format!("a shader's stack has 1 to {MAX_STACK_ENTRIES} entries"))?;
        require((1..=MAX_WORK).contains(&self.work), format!("a frame's work is 1 to {MAX_WORK} steps"))?;
        let cache_fits = self.cache_entries.is_power_of_two() && (4..=256).contains(&self.cache_entries);
        require(cache_fits, "the cache is a power of two, 4 to 256 entries")?;
        self.capacity.check(self.devices.encoding)?;
        let right = |y, height| Rect { y, height, ..Panes::USUAL.program };
        let panes = Panes { program: right(4, 29), registers: right(35, 3), ..Panes::USUAL };
        Ok(Interface { id: *b"PIET", loading: Loading::Picture, folded_words: 0, panes })
    }

    fn add_buffers(&self, builder: &mut Builder, output: Area) {
        self.capacity.add_buffers(builder);
        SHADERS.iter().for_each(|shader| builder.include(shader));
        builder.enumeration("COMMAND", &Command::ALL.map(|command| format!("{command:?}")));
        builder.enumeration("MODE", Mode::NAMES);
        builder.constants(&[
            ("STACK_ENTRIES", self.stack_entries),
            ("BAD_ROLLS_POP", (self.bad_roll == BadRoll::Pop).into()),
            ("STEPS_A_FRAME", self.work),
            ("WORK", self.work / self.rounds()),
            ("CACHE_ENTRIES", self.cache_entries),
            ("OUTBOX_BYTES", OUTBOX_BYTES),
        ]);
        let core = Core::REGION.list(self.cache_entries / 2 + OUTBOX_BYTES / 16);
        let (stack, mut plan) = (STACK.list(self.stack_entries.div_ceil(2)), Plan::of(output));
        for _ in 0..self.rounds() {
            plan.pass("tick", core, Role::Tick).pass("commit", stack, Role::Commit);
            plan.pass("route_output", output, Role::Route);
        }
        builder.buffer("machine", &plan);
    }

    fn view(&self, builder: &mut Builder, screen: &mut Plan) {
        builder.include(include_str!("../wgsl/piet/view.wgsl"));
        builder.texts(&[LABELS, MESSAGES].concat());
        builder.text_table("ROM_COMMANDS", Command::ALL.map(command_label));
        screen.device("fit_viewport", record::<Viewport>());
    }
}

/// `InNumber` is shown as `in (number)`.
fn command_label(command: Command) -> String {
    let name = format!("{command:?}").to_snake_case();
    match name.split_once('_') {
        Some((direction, kind)) => format!("{direction} ({kind})"),
        None if command == Command::Nothing => "none".into(),
        None => name,
    }
}
