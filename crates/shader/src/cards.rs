//! The card machine, with one core or many, and its cartridges.

mod cartridge;
mod cell_map;
mod code;
mod core_grid;
mod fuse;
mod mode;
mod notes;
mod op;
mod questions;
pub mod records;
mod sizing;
mod snapshot;
mod start;
mod tailored;
mod traces;
mod view;

pub use cartridge::{Settings, annex_quads, cards_cartridge, cartridge, deck_of, holds_deck, program_of};
pub use mode::Mode;
pub use questions::answers;
pub use sizing::{DeckOptions, ExactSizes, PackedDeck, SizingError, Usage};
pub use snapshot::{Core, Game};
pub use tailored::Tailored;

use core_grid::CoreGrid;
use records::{Census, Deck};
use topdeck_machine::{END_OF_INPUT, cores};

use crate::builder::{Area, Builder, Plan, Texts, list, record};
use crate::console::{Devices, Interface, Loading, Machine};
use crate::validate::require;
use crate::{Design, Encoding, GraphError, MAX_SIDE, Record, RegionId, Role};

/// A quad for each cell. Each core's cells are followed by its return stack and the shared writes that it keeps.
pub const MEMORY: RegionId = RegionId::new("memory");
/// Two quads for each shared cell, as `routing.wgsl` lays them out.
pub const SHARED: RegionId = RegionId::new("shared");

/// The most dispatches of a core in one tick. Mesa cuts a shader's loops off at 65,535 trips in all.
pub const MAX_WORK_A_ROUND: u32 = 16_384;
/// In a frame.
pub const MAX_ROUNDS: u32 = 64;
/// A cartridge of this many instructions and their operations is all but full.
pub const MAX_INSTRUCTIONS: u32 = 650_000;

/// Of all cores together, unless that leaves each with less than the least.
const MOST_KEPT_WRITES: u32 = 1 << 16;
const LEAST_KEPT_WRITES: u32 = 64;

/// With the rest of a core, the first two caches make two tiles of 8×4 quads, and Mesa pays for each. A graphics card
/// plays a third tile at no cost, unless many cores fill it already, and a larger cache ends fewer rounds early.
const CACHE_CELLS: u32 = 28;
const CACHE_CELLS_OF_MANY: u32 = 20;
const CACHE_CELLS_ON_GRAPHICS_CARD: u32 = 256;
const CACHE_CELLS_ON_QUEST: u32 = 56;
/// Compiled code on Mesa gains by this one if the small one fills within so many steps.
const CACHE_CELLS_IF_CROWDED: u32 = 128;
const CROWDED_STEPS: u64 = 2400;

const MOST_TERMINAL_ROUNDS: u32 = 4;

/// The census counts the cores in groups of so many.
const CORES_A_GROUP: u32 = 64;
/// The rows of the machine's buffer that are left for its dice, its output and the like.
const ROWS_FOR_SMALL_REGIONS: u32 = 24;

const MESSAGES: Texts = &[
    ("NO_DECK", "the cartridge holds no deck: its {detail} cards do not make whole instructions"),
    ("ANNEX_TOO_LARGE", "the program is too large: this computer keeps {detail} bytes of checks and messages"),
    ("DEADLOCK", "the barrier can never complete, because core {second} has halted, at instruction {first}"),
];

const SHADERS: [&str; 12] = [
    include_str!("../wgsl/core/ticks.wgsl"),
    include_str!("../wgsl/cards/wide.wgsl"),
    include_str!("../wgsl/cards/core.wgsl"),
    include_str!("../wgsl/cards/tick.wgsl"),
    include_str!("../wgsl/cards/arithmetic.wgsl"),
    include_str!("../wgsl/cards/memory.wgsl"),
    include_str!("../wgsl/cards/start.wgsl"),
    include_str!("../wgsl/cards/dice.wgsl"),
    include_str!("../wgsl/cards/numbers.wgsl"),
    include_str!("../wgsl/cards/watches.wgsl"),
    include_str!("../wgsl/cards/questions.wgsl"),
    include_str!("../wgsl/cards/notices.wgsl"),
];

/// The parameters of a card computer. Start from [`CardsDesign::default`] or [`CardsDesign::with_cores`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CardsDesign {
    /// Its `source_bytes` follows from `instructions`.
    pub devices: Devices,
    /// The longest deck.
    pub instructions: u32,
    /// The room for a deck's watches and notices, in units of 16 bytes. [`annex_quads`] tells what a cartridge needs.
    pub annex_quads: u32,
    /// `None` for the plain machine, which has no shared memory.
    pub cores: Option<u32>,
    /// Of each core.
    pub cells: u32,
    pub call_depth: u32,
    pub shared_cells: u32,
    /// How many of its shared writes each core keeps by itself, room permitting. Only races depend on it.
    pub kept_writes: u32,
    /// The most dispatches of each of many cores in a round. One core may spend all of a frame's in any of its rounds.
    pub work_a_round: u32,
    /// In a frame.
    pub rounds: u32,
    /// A multiple of 4, up to 512.
    pub cache_cells: u32,
}

impl Default for CardsDesign {
    fn default() -> Self {
        Self {
            devices: Devices::default(),
            instructions: 16_384,
            annex_quads: 16_384,
            cores: None,
            cells: 49_152,
            call_depth: 65_536,
            shared_cells: 0,
            kept_writes: 0,
            work_a_round: MAX_WORK_A_ROUND,
            rounds: 4,
            cache_cells: CACHE_CELLS,
        }
    }
}

impl CardsDesign {
    /// The usual computer of many cores.
    pub fn with_cores(cores: u32) -> Self {
        Self {
            cores: Some(cores),
            cells: 512,
            call_depth: 256,
            shared_cells: 16_384,
            kept_writes: (MOST_KEPT_WRITES / cores.max(1)).max(LEAST_KEPT_WRITES),
            work_a_round: 512,
            rounds: 1,
            cache_cells: CACHE_CELLS_OF_MANY,
            ..Self::default()
        }
    }

    /// The same computer with the cache that suits a graphics card.
    pub fn for_graphics_card(self) -> Self {
        let cache_cells = match (self.cores, self.devices.encoding) {
            (Some(_), _) => self.cache_cells,
            (None, Encoding::Rgba32Uint) => CACHE_CELLS_ON_GRAPHICS_CARD,
            (None, Encoding::Rgba8) => CACHE_CELLS_ON_QUEST,
        };
        Self { cache_cells, ..self }
    }

    /// The same computer with the cache that suits compiled code on Mesa, given how many steps take the small one to fill.
    pub fn for_software(self, steps_to_fill: u64) -> Self {
        let is_crowded = self.cores.is_none() && steps_to_fill < CROWDED_STEPS;
        Self { cache_cells: if is_crowded { CACHE_CELLS_IF_CROWDED } else { self.cache_cells }, ..self }
    }

    /// The most cells that a machine's buffer has room for, in its cores' memories and stacks and, twice over, in
    /// shared memory.
    pub fn max_cells(&self) -> u32 {
        // The memories take whole rows, so none of them lies beside the cores' blocks.
        let side = MAX_SIDE / self.devices.encoding.quad_side();
        side.saturating_sub(CoreGrid::of(self).size().1 + ROWS_FOR_SMALL_REGIONS) * side
    }

    /// The cells that count towards [`CardsDesign::max_cells`].
    pub fn all_cells(&self) -> u64 {
        let own = u64::from(self.cells) + u64::from(self.call_depth.div_ceil(4) + u32::from(self.cores.is_some()));
        u64::from(self.core_count()) * own + 2 * u64::from(self.shared_cells)
    }

    /// The cells in which a core keeps its shared writes. `all_cells` counts one, and the rest take what is left.
    fn kept_cells(&self) -> u32 {
        let spare = u64::from(self.max_cells()).saturating_sub(self.all_cells()) as u32 / self.core_count();
        self.kept_writes.clamp(1, MOST_KEPT_WRITES).min(1 + spare).min(self.shared_cells)
    }

    /// Its memory, its return stack and its kept writes.
    fn cells_a_core(&self) -> u32 {
        self.cells + self.call_depth.div_ceil(4) + self.kept_cells()
    }

    /// The instructions of any source that the devices let in.
    fn room(&self) -> u32 {
        self.source_bytes() / 3
    }

    fn source_bytes(&self) -> u32 {
        (3 * self.instructions).next_multiple_of(16)
    }

    fn core_count(&self) -> u32 {
        self.cores.unwrap_or(1)
    }

    /// Of each core in a round.
    fn shared_writes(&self) -> u32 {
        if self.cores.is_some() { 16 } else { 0 }
    }

    fn outbox_bytes(&self) -> u32 {
        match self.cores {
            Some(_) => 64,
            None if self.cache_cells < CACHE_CELLS_ON_GRAPHICS_CARD => 128,
            None => 512,
        }
    }

    /// Of each core in a frame.
    fn dice_words(&self) -> u32 {
        (4096 / self.core_count().next_power_of_two()).clamp(32, 1024)
    }

    fn add_machine(&self, builder: &mut Builder, output: Area, has_traces: bool) {
        SHADERS.iter().for_each(|shader| builder.include(shader));
        mode::declare(builder, self.cores.is_some());
        questions::declare(builder);
        builder.texts(MESSAGES);
        let grid = CoreGrid::of(self);
        grid.declare(builder);
        builder.constants(records::SHADER_CONSTANTS);
        builder.constants(&[
            ("CELLS", self.cells),
            ("CELLS_A_CORE", self.cells_a_core()),
            ("CALL_DEPTH", self.call_depth),
            ("SHARED_CELLS", self.shared_cells),
            ("SHARED_WRITES", self.shared_writes()),
            ("WORK", self.work_a_round),
            ("ROUNDS", self.rounds),
            ("MOST_TRIPS", MAX_WORK_A_ROUND),
            ("STEPS_A_FRAME", self.work_a_round * self.rounds),
            ("CACHE_SETS", self.cache_cells / 4),
            ("OUTBOX_BYTES", self.outbox_bytes()),
            ("DICE_WORDS", self.dice_words()),
            ("END_OF_INPUT", END_OF_INPUT),
        ]);
        match self.cores {
            Some(_) => self.declare_sharing(builder),
            None => builder.include(include_str!("../wgsl/cards/alone.wgsl")),
        }
        let (width, height) = grid.size();
        let (core, mut plan) = (records::Core::REGION.grid(width, height), Plan::of(output));
        plan.device("refill_dice", list("dice", self.core_count() * (1 + self.dice_words() / 4)));
        for _ in 0..self.rounds {
            plan.pass("tick", core, Role::Tick).stand_in(has_traces.then_some("interpreting_tick"));
            plan.pass("commit", MEMORY.list(self.core_count() * self.cells_a_core()), Role::Commit);
            if self.cores.is_some() {
                self.route_writes(&mut plan);
            }
            plan.pass("route_output", output, Role::Route);
        }
        builder.buffer("machine", plan.device("serve_streams", core).pass("route_output", output, Role::Route));
    }

    fn route_writes(&self, plan: &mut Plan) {
        let (cores, writes) = (self.core_count(), self.core_count() * self.shared_writes());
        for level in 0..writes.next_power_of_two().ilog2() {
            plan.pass_with("merge_writes", Some(level), list("writes", writes), Role::Route);
        }
        plan.pass("count_group", list("groups", 2 * cores.div_ceil(CORES_A_GROUP)), Role::Route);
        plan.pass("take_census", record::<Census>(), Role::Route);
        plan.pass("deliver", SHARED.list(2 * self.shared_cells), Role::Route);
        plan.pass("serve_fetches", list("tickets", cores), Role::Route);
    }

    fn declare_sharing(&self, builder: &mut Builder) {
        builder.include(include_str!("../wgsl/cards/together.wgsl"));
        builder.include(include_str!("../wgsl/cards/sharing.wgsl"));
        builder.include(include_str!("../wgsl/cards/routing.wgsl"));
        builder.include(include_str!("../wgsl/cards/census.wgsl"));
        builder.enumeration("VERDICT", &["Running", "Publish", "Serve", "Over", "Limit", "Deadlock"]);
        builder.constants(&[
            ("CORES_A_GROUP", CORES_A_GROUP),
            ("KEPT_CELLS", self.kept_cells()),
            ("WINDOW_BITS", cores::WINDOW_BITS),
            ("WINDOW_SHARED", cores::WINDOW_SHARED),
            ("WINDOW_ADD32", cores::WINDOW_ADD32),
            ("WINDOW_FETCH32", cores::WINDOW_FETCH32),
            ("WINDOW_PORTS", cores::WINDOW_PORTS),
            ("PORT_CORE", cores::PORT_CORE),
            ("PORT_CORES", cores::PORT_CORES),
            ("PORT_BARRIER", cores::PORT_BARRIER),
            ("PORT_FETCHED", cores::PORT_FETCHED),
        ]);
    }
}

impl Design for CardsDesign {
    fn devices(&self) -> Devices {
        Devices { source_bytes: self.source_bytes(), takes_lines: true, ..self.devices }
    }

    fn work(&self) -> u32 {
        self.work_a_round * self.rounds
    }

    fn rounds(&self) -> u32 {
        self.rounds
    }
}

impl Machine for CardsDesign {
    fn interface(&self) -> Result<Interface, GraphError> {
        let Self { instructions, cells, call_depth, work_a_round, rounds, cache_cells, .. } = *self;
        let count_fits = (1..=cores::MAX_CORES).contains(&self.core_count());
        require(count_fits, format!("a computer has 1 to {} cores", cores::MAX_CORES))?;
        let deck_fits = (2..=MAX_INSTRUCTIONS).contains(&instructions);
        require(deck_fits, format!("a shader holds a deck of at most {MAX_INSTRUCTIONS} instructions"))?;
        require(self.annex_quads <= 1 << 20, "a shader keeps at most 16 MiB of watches and notices")?;
        require(cells > 0 && call_depth > 0, "a core has at least one cell, and room for one call")?;
        require(self.cores.is_some() == (self.shared_cells > 0), "many cores have shared cells, and one has none")?;
        let work_fits = (1..=MAX_WORK_A_ROUND).contains(&work_a_round) && (1..=MAX_ROUNDS).contains(&rounds);
        require(work_fits, format!("a frame is 1 to {MAX_ROUNDS} rounds of 1 to {MAX_WORK_A_ROUND} dispatches"))?;
        let cache_fits = cache_cells.is_multiple_of(4) && (4..=512).contains(&cache_cells);
        require(cache_fits, "the cache is 4 to 512 cells, in fours")?;
        let (wanted, most) = (self.all_cells(), self.max_cells());
        require(
            wanted <= most.into(),
            format!("the memories would take {wanted} cells, and this shader holds {most}"),
        )?;
        let annex_words = cartridge::WORDS_AN_ANNEX_QUAD * self.annex_quads;
        let folded_words = cartridge::FOLDED_HEADER + 4 * self.room() + annex_words;
        let id = cartridge::machine_id(self.cores);
        Ok(Interface { id, loading: Loading::Cartridge, folded_words, panes: view::panes(self) })
    }

    fn prepare(&self, builder: &mut Builder, program: &mut Plan) {
        builder.include(include_str!("../wgsl/cards/code.wgsl"));
        cartridge::declare_format(builder);
        op::declare_format(builder);
        builder.constants(&[("ANNEX_AT", 2 * self.room()), ("ANNEX_QUADS", self.annex_quads)]);
        program.device("read_deck", Deck::REGION.list(cartridge::PARTS_AT / 4));
        program.device("read_code", list("code", 2 * self.room() + self.annex_quads));
    }

    fn add_buffers(&self, builder: &mut Builder, output: Area) {
        Tailored::new(*self).add_buffers(builder, output);
    }

    /// A game may draw its whole screen many times a second, so the terminal keeps up with the ticks.
    fn terminal_rounds(&self) -> u32 {
        self.rounds.min(MOST_TERMINAL_ROUNDS)
    }

    fn view(&self, builder: &mut Builder, _screen: &mut Plan) {
        view::declare(self, builder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_cells_fit_their_buffer() {
        for encoding in [Encoding::Rgba32Uint, Encoding::Rgba8] {
            for (cores, shared_cells) in [(0, 0), (3, 100_000), (100, 16_384), (1024, 70_000), (4096, 16)] {
                let mut computer = if cores == 0 { CardsDesign::default() } else { CardsDesign::with_cores(cores) };
                (computer.devices.encoding, computer.devices.visible) = (encoding, false);
                (computer.cells, computer.shared_cells) = (0, shared_cells);
                computer.cells = (computer.max_cells() - computer.all_cells() as u32) / computer.core_count();
                assert_eq!(computer.graph().err().map(|error| error.to_string()), None, "{computer:?}");
            }
        }
    }
}
