//! The card machine, with one core or many, and its cartridges.

mod abridgement;
mod budget;
mod cartridge;
mod cell_map;
mod code;
mod core_grid;
mod demand;
mod fuse;
mod memory;
mod mode;
mod notes;
mod op;
mod pace;
mod questions;
pub mod records;
mod saving;
mod sharing;
mod sizing;
mod snapshot;
mod software;
mod start;
mod tailored;
mod traces;
mod view;

pub use abridgement::Abridgement;
pub use budget::Budget;
pub use cartridge::{Settings, annex_quads, cards_cartridge, cartridge, deck_of, holds_deck, program_of};
pub use mode::Mode;
pub use questions::answers;
pub use sizing::{DeckOptions, ExactSizes, PackedDeck, SizingError, Usage};
pub use snapshot::{Core, Game};
pub use software::FrameFreedom;
pub use tailored::Tailored;

use core_grid::CoreGrid;
use memory::CoreMemory;
use records::{Census, Deck};
use topdeck_machine::{END_OF_INPUT, cores};
use topdeck_sim::Survey;

use crate::builder::{Area, Builder, Plan, Texts, list, record};
use crate::console::{Devices, Interface, Loading, Machine};
use crate::validate::require;
use crate::{Design, Encoding, GraphError, MAX_SIDE, Record, RegionId, Role};

/// Each core's cells, return stack and kept shared writes. [`CardsDesign::cells_of`] reads it.
pub const MEMORY: RegionId = RegionId::new("memory");
/// Two quads for each shared cell, as `routing.wgsl` lays them out.
pub const SHARED: RegionId = RegionId::new("shared");
/// What each core's latest fetch gave.
const TICKETS: RegionId = RegionId::new("tickets");

/// The most dispatches of a core in one tick. Mesa cuts a shader's loops off at 65,535 trips in all.
pub const MAX_WORK_A_ROUND: u32 = 16_384;
/// In a frame. A core's record has six bits to count them.
pub const MAX_ROUNDS: u32 = 64;
/// A cartridge of this many instructions and their operations is all but full.
pub const MAX_INSTRUCTIONS: u32 = 650_000;

/// Of all cores together, unless that leaves each with less than the least.
const MOST_KEPT_WRITES: u32 = 1 << 16;
const LEAST_KEPT_WRITES: u32 = 64;

/// With the rest of a core, the first two caches make 64 quads, and Mesa pays for every eight. A graphics card
/// plays more at no cost, unless many cores fill it already, and a larger cache ends fewer rounds early.
const CACHE_LINES: u32 = Survey::CACHES[0];
const CACHE_LINES_OF_MANY: u32 = 18;
/// With half the shared writes, this makes 48 quads.
const LEAST_CACHE_LINES_OF_MANY: u32 = 12;
const CACHE_LINES_OF_SOME: u32 = 40;
const CACHE_LINES_OF_FEW: u32 = 50;
const CACHE_LINES_ON_GRAPHICS_CARD: u32 = Survey::CACHES[4];
const CACHE_LINES_ON_QUEST: u32 = Survey::CACHES[2];
const MOST_CACHE_LINES: u32 = 512;

/// Committing so many lines takes about as long as drawing one patch.
const LINES_A_PATCH: u32 = 16;

/// A small outbox fills the tiles that a small cache leaves.
const SMALL_OUTBOX_BYTES: u32 = 128;
const LARGE_OUTBOX_BYTES: u32 = 512;

const MOST_TERMINAL_ROUNDS: u32 = 4;

/// The census counts the cores in groups of so many.
const CORES_A_GROUP: u32 = 64;
/// Of shared memory, in the directory of a round's writes.
const CELLS_A_CHAPTER: u32 = 64;
/// The rows of the machine's buffer that are left for its dice, its routing and the like.
const ROWS_FOR_SMALL_REGIONS: u32 = 24;

const MESSAGES: Texts = &[
    ("NO_DECK", "the cartridge holds no deck: its {detail} cards do not make whole instructions"),
    ("DECK_TOO_LONG", "the deck is too long: this computer holds {detail} instructions. Export a computer for it"),
    ("TOO_FEW_CELLS", "the deck needs {detail} cells of memory, more than this computer has. Export a computer for it"),
    (
        "TOO_FEW_SHARED_CELLS",
        "the deck needs {detail} shared cells, more than this computer has. Export a computer for it",
    ),
    ("ANNEX_TOO_LARGE", "the program is too large: this computer keeps {detail} bytes of checks and messages"),
    ("DEADLOCK", "the barrier can never complete, because core {second} has halted, at instruction {first}"),
];

const SHADERS: [&str; 14] = [
    include_str!("../wgsl/core/ticks.wgsl"),
    include_str!("../wgsl/cards/wide.wgsl"),
    include_str!("../wgsl/cards/core.wgsl"),
    include_str!("../wgsl/cards/tick.wgsl"),
    include_str!("../wgsl/cards/operation.wgsl"),
    include_str!("../wgsl/cards/arithmetic.wgsl"),
    include_str!("../wgsl/cards/cache.wgsl"),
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
    /// How many of those have room for a number of more than 32 bits. They get it in pages of 16, as they need it.
    pub wide_cells: u32,
    pub call_depth: u32,
    pub shared_cells: u32,
    /// How many of its shared writes each core keeps by itself, room permitting. Only races depend on it.
    pub kept_writes: u32,
    /// The most dispatches of each of many cores in a round. One core may spend all of a frame's in any of its rounds.
    pub work_a_round: u32,
    /// In a frame.
    pub rounds: u32,
    /// Of four words each. An even number, up to 512.
    pub cache_lines: u32,
    /// The most output in a round, if the ring holds as much. A power of two from 128, and on many cores at most 512.
    pub outbox_bytes: u32,
    /// Lays a single core's pixels far apart, so that Mesa plays them on several threads, and spares its compiler.
    pub is_for_mesa: bool,
    /// Without its pass for dice, a deck that rolls would wait for ever.
    pub has_dice: bool,
    /// Whether it has the pass that reads and writes numbers, and that prints the reason for an abort or a fault.
    pub serves_streams: bool,
}

impl Default for CardsDesign {
    fn default() -> Self {
        Self {
            devices: Devices::default(),
            instructions: 16_384,
            annex_quads: 16_384,
            cores: None,
            cells: 49_152,
            wide_cells: 49_152,
            call_depth: 65_536,
            shared_cells: 0,
            kept_writes: 0,
            work_a_round: MAX_WORK_A_ROUND,
            rounds: 4,
            cache_lines: CACHE_LINES,
            outbox_bytes: SMALL_OUTBOX_BYTES,
            is_for_mesa: false,
            has_dice: true,
            serves_streams: true,
        }
    }
}

impl CardsDesign {
    /// The usual computer of many cores.
    pub fn with_cores(cores: u32) -> Self {
        Self {
            cores: Some(cores),
            cells: 512,
            wide_cells: 512,
            call_depth: 256,
            shared_cells: 16_384,
            kept_writes: (MOST_KEPT_WRITES / cores.max(1)).max(LEAST_KEPT_WRITES),
            work_a_round: 512,
            rounds: 1,
            cache_lines: CACHE_LINES_OF_MANY,
            outbox_bytes: LARGE_OUTBOX_BYTES,
            ..Self::default()
        }
    }

    /// The same computer with the cache and the outbox that suit a graphics card.
    pub fn for_graphics_card(self) -> Self {
        let cache_lines = match (self.cores, self.devices.encoding) {
            (Some(..=256), Encoding::Rgba32Uint) => CACHE_LINES_OF_FEW,
            (Some(..=1024), Encoding::Rgba32Uint) => CACHE_LINES_OF_SOME,
            (Some(_), _) => self.cache_lines,
            (None, Encoding::Rgba32Uint) => CACHE_LINES_ON_GRAPHICS_CARD,
            (None, Encoding::Rgba8) => CACHE_LINES_ON_QUEST,
        };
        let is_large = cache_lines == CACHE_LINES_ON_GRAPHICS_CARD;
        Self { cache_lines, outbox_bytes: if is_large { LARGE_OUTBOX_BYTES } else { self.outbox_bytes }, ..self }
    }

    /// The most lines of four words that a machine's buffer has room for, in its cores' memories and in shared memory.
    pub fn max_lines(&self) -> u32 {
        // The memories take whole rows, so none of them lies beside the cores' blocks.
        let side = MAX_SIDE / self.devices.encoding.quad_side();
        let (_, height) = CoreGrid::of(self).size();
        let output_rows = (self.devices.output_bytes / 16 + 1).div_ceil(side);
        side.saturating_sub(height + output_rows + ROWS_FOR_SMALL_REGIONS) * side
    }

    /// The lines that count towards [`CardsDesign::max_lines`].
    pub fn all_lines(&self) -> u64 {
        let own = CoreMemory::of(self).lines() + u64::from(self.cores.is_some());
        u64::from(self.core_count()) * own + 2 * u64::from(self.shared_cells)
    }

    /// The lines in which a core keeps its shared writes. `all_lines` counts one, and the rest take what is left.
    fn kept_cells(&self) -> u32 {
        let spare = u64::from(self.max_lines()).saturating_sub(self.all_lines()) as u32 / self.core_count();
        self.kept_writes.clamp(1, MOST_KEPT_WRITES).min(1 + spare).min(self.shared_cells)
    }

    fn lines_a_core(&self) -> u32 {
        CoreMemory::of(self).lines() as u32 + self.kept_cells()
    }

    /// Of four entries each, in the cache's index, which has twice the entries that it needs.
    fn cache_sets(&self) -> u32 {
        (self.cache_lines / 2).max(2)
    }

    /// Of all cores.
    fn index_entries(&self) -> u32 {
        self.core_count() * self.cache_sets() * 4
    }

    /// The lines whose commit would take as long as one by patches.
    fn patches_in_lines(&self) -> u32 {
        self.index_entries() * LINES_A_PATCH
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
        self.cores.map_or(0, |_| match self.cache_lines {
            ..=LEAST_CACHE_LINES_OF_MANY => 8,
            CACHE_LINES_OF_FEW.. => 32,
            _ => 16,
        })
    }

    fn outbox_bytes(&self) -> u32 {
        self.devices.output_bytes.min(self.outbox_bytes)
    }

    /// Of each core in a frame.
    fn dice_words(&self) -> u32 {
        (4096 / self.core_count().next_power_of_two()).clamp(32, 1024)
    }

    fn add_machine(&self, builder: &mut Builder, output: Area) {
        SHADERS.iter().for_each(|shader| builder.include(shader));
        mode::declare(builder, self.cores.is_some());
        questions::declare(builder);
        builder.texts(MESSAGES);
        let grid = CoreGrid::of(self);
        grid.declare(builder);
        CoreMemory::of(self).declare(builder);
        builder.constants(records::SHADER_CONSTANTS);
        builder.constants(&[
            ("LINES_A_CORE", self.lines_a_core()),
            ("CALL_DEPTH", self.call_depth),
            ("SHARED_CELLS", self.shared_cells),
            ("SHARED_WRITES", self.shared_writes()),
            ("WORK", self.work_a_round),
            ("ROUNDS", self.rounds),
            ("MOST_TRIPS", MAX_WORK_A_ROUND),
            ("STEPS_A_FRAME", self.work_a_round * self.rounds),
            ("CACHE_LINES", self.cache_lines),
            ("CACHE_SETS", self.cache_sets()),
            ("OUTBOX_BYTES", self.outbox_bytes()),
            ("DICE_WORDS", self.dice_words()),
            ("END_OF_INPUT", END_OF_INPUT),
            ("SERVES_STREAMS", self.serves_streams.into()),
            ("IS_FOR_MESA", self.is_for_mesa.into()),
        ]);
        match self.cores {
            Some(_) => self.declare_sharing(builder),
            None => builder.include(include_str!("../wgsl/cards/alone.wgsl")),
        }
        let (width, height) = grid.size();
        let (core, mut plan) = (records::Core::REGION.grid(width, height), Plan::default());
        plan.device("refill_dice", list("dice", self.core_count() * (1 + self.dice_words() / 4)));
        plan.runs_if(self.has_dice);
        for _ in 0..self.rounds {
            plan.pass("tick", core, Role::Tick).parts(grid.parts());
            plan.stand_in("interpreting_tick");
            let lines = self.core_count() * self.lines_a_core();
            plan.pass("commit", MEMORY.list(lines), Role::Commit).beside("empty_outbox", output);
            if lines >= self.patches_in_lines() {
                plan.patches("committed_patch", self.index_entries() + self.core_count());
            }
            if self.cores.is_some() {
                self.route_writes(&mut plan);
            }
        }
        if self.serves_streams {
            plan.device("serve_streams", core).pass("empty_outbox", output, Role::Route);
        }
        builder.buffer("machine", &plan);
    }

    fn route_writes(&self, plan: &mut Plan) {
        let (cores, writes) = (self.core_count(), self.core_count() * self.shared_writes());
        plan.pass("sort_writes", list("writes", writes), Role::Route);
        for level in self.shared_writes().ilog2()..writes.next_power_of_two().ilog2() {
            plan.pass_with("merge_writes", Some(level), list("writes", writes), Role::Route);
        }
        let (groups, chapters) = (cores.div_ceil(CORES_A_GROUP), self.shared_cells.div_ceil(CELLS_A_CHAPTER));
        plan.pass("count_group", list("groups", 2 * groups + chapters), Role::Route);
        plan.pass("take_census", record::<Census>(), Role::Route);
        plan.pass("deliver", SHARED.list(2 * self.shared_cells), Role::Route);
        plan.pass("serve_fetches", TICKETS.list(cores), Role::Route);
    }

    fn declare_sharing(&self, builder: &mut Builder) {
        builder.include(include_str!("../wgsl/cards/together.wgsl"));
        builder.include(include_str!("../wgsl/cards/sharing.wgsl"));
        builder.include(include_str!("../wgsl/cards/routing.wgsl"));
        builder.include(include_str!("../wgsl/cards/census.wgsl"));
        builder.constants(sharing::SHADER_CONSTANTS);
        builder.constants(&[
            ("CORES_A_GROUP", CORES_A_GROUP),
            ("CELLS_A_CHAPTER", CELLS_A_CHAPTER),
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
        let Self { instructions, cells, call_depth, work_a_round, rounds, cache_lines, .. } = *self;
        let count_fits = (1..=cores::MAX_CORES).contains(&self.core_count());
        require(count_fits, format!("a computer has 1 to {} cores", cores::MAX_CORES))?;
        let deck_fits = (2..=MAX_INSTRUCTIONS).contains(&instructions);
        require(deck_fits, format!("a shader holds a deck of at most {MAX_INSTRUCTIONS} instructions"))?;
        require(self.annex_quads <= 1 << 20, "a shader keeps at most 16 MiB of watches and notices")?;
        require(cells > 0 && call_depth > 0, "a core has at least one cell, and room for one call")?;
        require(self.cores.is_some() == (self.shared_cells > 0), "many cores have shared cells, and one has none")?;
        let work_fits = (1..=MAX_WORK_A_ROUND).contains(&work_a_round) && (1..=MAX_ROUNDS).contains(&rounds);
        require(work_fits, format!("a frame is 1 to {MAX_ROUNDS} rounds of 1 to {MAX_WORK_A_ROUND} dispatches"))?;
        let cache_fits = cache_lines.is_multiple_of(2) && (2..=MOST_CACHE_LINES).contains(&cache_lines);
        require(cache_fits, format!("the cache is 2 to {MOST_CACHE_LINES} lines, in twos"))?;
        let largest_outbox = if self.cores.is_some() { LARGE_OUTBOX_BYTES } else { u32::MAX };
        let outbox_fits = (SMALL_OUTBOX_BYTES..=largest_outbox).contains(&self.outbox_bytes);
        require(
            outbox_fits && self.outbox_bytes.is_power_of_two(),
            "the outbox's size is not one that a core can have",
        )?;
        let (wanted, most) = (self.all_lines(), self.max_lines());
        require(
            wanted <= most.into(),
            format!("the memories would take {wanted} lines of four cells, and this shader holds {most}"),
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
        program.load("read_deck", Deck::REGION.list(cartridge::PARTS_AT / 4));
        program.load("read_code", list("code", 2 * self.room() + self.annex_quads));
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
                (computer.cells, computer.shared_cells) = (1 << 25, shared_cells);
                computer.shrink(|it| &mut it.cells, 0);
                assert_eq!(computer.graph().err().map(|error| error.to_string()), None, "{computer:?}");
            }
        }
    }
}
