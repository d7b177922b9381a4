//! Chooses the size of a card computer for some decks.

use std::ops::Range;

use topdeck_machine::Instruction::{CallBwd, CallBwdR, CallFwd, Rand6, Rand20};
use topdeck_machine::{Footprint, Program, Triple};

use super::cartridge::{abridged_cartridge, add_footprint};
use super::memory::{LOW_CELLS, PAGE_CELLS};
use super::{
    Abridgement, CardsDesign, LEAST_KEPT_WRITES, MAX_INSTRUCTIONS, MAX_ROUNDS, MAX_WORK_A_ROUND, Settings, annex_quads,
};
use crate::cartridge::Cartridge;
use crate::{Encoding, Purpose, Sizing};

/// Sizes are multiples of these, so that small programs share a computer and the driver has its shaders in its cache.
const LEAST_INSTRUCTIONS: u32 = 1024;
const LEAST_ANNEX_QUADS: u32 = 2048;
const LEAST_CELLS: u32 = 4096;
const LEAST_WIDE_CELLS: u64 = 512;
const LEAST_CALL_DEPTH: u64 = 1024;
const LEAST_CELLS_OF_MANY: u32 = 64;

/// A game may use so many times the memory and the calls of its trial.
const HEADROOM: u64 = 4;
const MOST_CALL_DEPTH: u64 = 1 << 20;
/// No texture holds more.
const MOST_CELLS: u64 = 1 << 24;
/// Room to spare for wide numbers takes no more than a quarter of it.
const MOST_SPARE_WIDE_CELLS: u64 = 1 << 20;
/// So many of the cells that a deck gets without a trial can be wide, whatever a trial has seen.
const UNTRIED_WIDE_CELLS: u32 = 1 << 18;
/// A single run on a graphics card hardly feels a heap of this size.
const HEAP_ON_GRAPHICS_CARD: u64 = 1 << 22;

/// Unity copies every cell at each pass.
const KEPT_WRITES_IN_A_WORLD: u32 = 256;
const WIDE_CELLS_IN_A_WORLD: u32 = 16_384;
const WIDE_CELLS_OF_MANY_IN_A_WORLD: u32 = 256;

/// Every round of many cores ends in routing, and a barrier waits for that.
const LONGEST_ROUND_OF_MANY: u32 = 2048;

/// How a deck is to be played, and what is known of its needs. A size that is `None` is chosen for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeckOptions<'a> {
    /// Where a compiled deck keeps its data.
    pub footprint: Option<&'a Footprint>,
    /// The settings of the cartridge that the deck was read from.
    pub made_for: Option<Settings>,
    /// Input and output are decimal numbers, not bytes.
    pub numbers: bool,
    /// `None` for the plain machine.
    pub cores: Option<u32>,
    /// The cells that many cores share.
    pub shared_cells: Option<u32>,
    /// The cells of each core.
    pub memory: Option<u64>,
    /// The cells that the deck's stack was compiled to have.
    pub stack: Option<u64>,
    /// How deep calls may nest.
    pub call_depth: Option<u32>,
    /// Makes the dice roll as the CPU's do.
    pub seed: Option<u64>,
    /// Where it is to be played.
    pub purpose: Purpose,
    /// What a trial game has used, on its busiest core.
    pub usage: Option<Usage<'a>>,
    /// What a computer keeps of a ring that has been [turned](Abridgement::turn).
    pub abridgement: Option<Abridgement>,
}

/// How far a trial game has filled the parts of memory that grow, and the return stack.
#[derive(Clone, Copy, Debug)]
pub struct Usage<'a> {
    /// One for each of [`PackedDeck::part_starts`].
    pub parts: &'a [Range<u64>],
    pub depth: u64,
    /// At least the pages of cells in which it has kept a number of more than 32 bits.
    pub wide_pages: u64,
    /// The real game will be just the same.
    pub is_exact: bool,
    /// The computer that is to play it.
    pub sizing: Sizing,
    pub has_many_cores: bool,
}

/// A deck's cartridge, with the exact sizes that it needs.
#[derive(Clone, Debug)]
pub struct PackedDeck {
    /// It records the sizes too, rounded up to powers of two.
    pub cartridge: Cartridge,
    pub(super) settings: Settings,
    /// The sizes that it would have without a trial.
    untried: Settings,
    /// How many cells are to have room for wide numbers, and how many must.
    wide_cells: u32,
    least_wide_cells: u32,
    instructions: usize,
    has_rounded_sizes: bool,
    rolls: bool,
}

/// The sizes that the user has chosen. A design takes them as they are, with no room to spare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExactSizes {
    /// The cells of each core.
    pub memory: bool,
    /// The cells that many cores share.
    pub shared_cells: bool,
    /// How deep calls may nest.
    pub call_depth: bool,
}

/// Why no computer takes the decks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizingError {
    /// The two kinds of deck need different machines.
    #[error("some of these decks are for many cores, and some for one: export them apart")]
    MixedCores,
    /// The longest deck has so many instructions.
    #[error("the deck has {0} instructions, and a shader holds {MAX_INSTRUCTIONS}")]
    TooManyInstructions(usize),
    /// It would fit without the instructions that build its data.
    #[error("the game stops or resumes before the deck has built its data, and the shader has no room for that part")]
    DataNotBuilt,
    /// The state to start from has more cells or calls than the computer.
    #[error("the saved state does not fit the shader computer's memory")]
    StateTooLarge,
    /// It is of so many cores, and another deck has made the computer larger.
    #[error("the saved state is of {0} cores, and another of these decks is for more: export them apart")]
    StateOfOtherCores(usize),
    /// It has a number that the shader cannot hold.
    #[error("the saved state holds a number of more than the shader's 128 bits")]
    StateTooWide,
    /// One core's cells pass the `most` that a texture holds.
    #[error("{cells} cells of memory do not fit the shader, which has room for {most} beside {calls} nested calls")]
    OneCoreTooLarge { cells: u32, calls: u32, most: u32 },
    /// The cells of each of many cores do.
    #[error(
        "{cores} cores with {cells} cells of memory each do not fit the shader, which has room for {most} each beside \
         {calls} nested calls and {shared} shared cells"
    )]
    ManyCoresTooLarge { cores: u32, cells: u32, calls: u32, shared: u32, most: u32 },
}

impl PackedDeck {
    /// Where each part of a deck's memory that grows starts.
    pub fn part_starts(footprint: Option<&Footprint>) -> Vec<u64> {
        footprint.map_or(vec![0], |footprint| growing_parts(footprint).iter().map(|part| part.start).collect())
    }

    /// Works out what `program` needs, and writes its cartridge.
    pub fn new(program: &Program, options: &DeckOptions) -> Self {
        let (settings, untried) =
            (settings(program, options), settings(program, &DeckOptions { usage: None, ..*options }));
        let left_out = options.abridgement.map_or(0, |it| it.left_out);
        let mut cartridge = abridged_cartridge(program, left_out, settings, options.seed);
        if let Some(footprint) = options.footprint {
            add_footprint(&mut cartridge, footprint);
        }
        let instructions = program.deck.triples().len() - left_out;
        let usual = match options.made_for {
            // Sizes that were chosen by hand or came with a cartridge hold for numbers of any width.
            _ if options.memory.is_some() => settings.cells,
            Some(made_for) => made_for.cells,
            None if options.purpose == Purpose::World => wide_cells_in_a_world(options.cores),
            None => untried.cells.min(UNTRIED_WIDE_CELLS),
        };
        let wide_cells = options.usage.map_or(usual, |usage| usage.wide_cells(usual));
        let least_wide_cells = options.usage.map_or(0, |usage| usage.least_wide_cells() as u32);
        let has_rounded_sizes = options.made_for.is_some();
        let rolls = program.deck.triples().iter().any(|triple| matches!(triple.decode(), Some(Rand6(_) | Rand20(_))));
        Self { cartridge, settings, untried, wide_cells, least_wide_cells, instructions, has_rounded_sizes, rolls }
    }
}

fn wide_cells_in_a_world(cores: Option<u32>) -> u32 {
    if cores.is_some() { WIDE_CELLS_OF_MANY_IN_A_WORLD } else { WIDE_CELLS_IN_A_WORLD }
}

fn settings(program: &Program, options: &DeckOptions) -> Settings {
    let DeckOptions { footprint, made_for, numbers, cores, .. } = *options;
    let usual = cores.map_or_else(CardsDesign::default, CardsDesign::with_cores);
    let least = if cores.is_some() { LEAST_CELLS_OF_MANY } else { LEAST_CELLS };
    let room = options.stack.unwrap_or(0).max(usual.cells.into());
    let is_call = |triple: &Triple| matches!(triple.decode(), Some(CallFwd | CallBwd | CallBwdR));
    let usual_depth = if program.deck.triples().iter().any(is_call) { usual.call_depth } else { 1 };
    let call_depth = options.call_depth.unwrap_or_else(|| {
        let usual = made_for.map_or(usual_depth, |it| it.call_depth);
        options.usage.map_or(usual, |usage| usage.call_depth(usual))
    });
    let mut parts = footprint.map(parts_of).or(made_for.map(|it| it.parts)).unwrap_or_default();
    let needed = match (footprint, options.usage.filter(|_| options.memory.is_none())) {
        (Some(footprint), Some(usage)) => {
            let room = made_for.map_or(room, |it| room.max(u64::from(it.cells).saturating_sub(footprint.fixed)));
            Some(usage.share_out(footprint, room, &mut parts).next_multiple_of(least.into()))
        }
        (None, Some(usage)) if made_for.is_none() => {
            let used = usage.parts.first().map(|part| part.end).filter(|&used| used <= MOST_CELLS);
            used.map(|used| {
                Usage { is_exact: false, ..usage }.room(used, room).next_multiple_of(least.into()).min(MOST_CELLS)
            })
        }
        _ => made_for
            .map(|it| it.cells.into())
            .or(footprint.map(|it| cells_needed(it, room).next_multiple_of(least.into()))),
    };
    let cells = options.memory.or(needed).unwrap_or(usual.cells.into());
    Settings {
        numbers,
        cores,
        cells: cells.clamp(1, 1 << 31) as u32,
        shared_cells: cores.and(options.shared_cells).unwrap_or(usual.shared_cells),
        call_depth,
        parts,
    }
}

impl Usage<'_> {
    /// The room for something of which the trial has used so much.
    fn room(&self, used: u64, usual: u64) -> u64 {
        // Unity copies every cell at each pass, and many cores each have their own.
        let is_dear = self.sizing.purpose == Purpose::World || self.has_many_cores;
        if self.is_exact {
            used
        } else if is_dear && used <= usual {
            usual
        } else {
            usual.max(HEADROOM * used)
        }
    }

    fn call_depth(&self, usual: u32) -> u32 {
        let room = self.room(self.depth, usual.into()).clamp(1, MOST_CALL_DEPTH.max(usual.into()));
        (if self.is_exact { room.next_multiple_of(LEAST_CALL_DEPTH) } else { room }) as u32
    }

    fn least_wide_cells(&self) -> u64 {
        let multiple = if self.has_many_cores { PAGE_CELLS.into() } else { LEAST_WIDE_CELLS };
        (self.wide_pages * u64::from(PAGE_CELLS) + u64::from(LOW_CELLS)).next_multiple_of(multiple).min(MOST_CELLS)
    }

    fn wide_cells(&self, usual: u32) -> u32 {
        let room = self.room(self.wide_pages * u64::from(PAGE_CELLS), usual.into());
        room.min(MOST_SPARE_WIDE_CELLS.max(usual.into())).max(self.least_wide_cells()) as u32
    }

    /// The cells for the whole of memory. The last of `parts` is ended early, which leaves more of them to the others.
    fn share_out(&self, footprint: &Footprint, usual: u64, parts: &mut [u32; 4]) -> u64 {
        let whole = growing_parts(footprint);
        let used = |index: usize| (self.parts[index].end.min(whole[index].end)) - whole[index].start;
        let is_free = self.sizing.purpose == Purpose::Run && !self.sizing.software_renderer && !self.has_many_cores;
        let wanted = |index: usize| {
            let usual =
                if is_free && *whole[index] == footprint.heap { HEAP_ON_GRAPHICS_CARD.max(usual) } else { usual };
            self.room(used(index), usual).clamp(1, whole[index].end - whole[index].start)
        };
        let total = |room: &dyn Fn(usize) -> u64| match whole[..] {
            [] => footprint.fixed,
            [only] => only.start + room(0),
            [first, _] => first.start + room(0).max(room(1)) + room(1),
            _ => whole[0].start + 2 * (0..3).map(room).max().unwrap_or(0) + room(2),
        };
        if let [_, .., last] = whole[..] {
            parts[3] = (last.start + wanted(whole.len() - 1)).try_into().unwrap_or(u32::MAX);
        }
        total(&wanted).min(MOST_CELLS).max(total(&|_| 1))
    }
}

/// In the order of their addresses.
fn growing_parts(footprint: &Footprint) -> Vec<&Range<u64>> {
    let mut parts = vec![&footprint.heap, &footprint.arrays, &footprint.stack];
    parts.retain(|part| !part.is_empty());
    parts.sort_by_key(|part| part.start);
    parts
}

/// With `room` cells for each part that grows.
fn cells_needed(footprint: &Footprint, room: u64) -> u64 {
    let parts = growing_parts(footprint);
    let start = parts.first().map_or(footprint.fixed, |part| part.start);
    start + parts.iter().map(|part| room.min(part.end - part.start)).sum::<u64>()
}

fn parts_of(footprint: &Footprint) -> [u32; 4] {
    let bounds = match growing_parts(footprint)[..] {
        [first, second] => [first.start, second.start, second.start, second.end],
        [first, second, third] => [first.start, second.start, third.start, third.end],
        _ => [0; 4],
    };
    bounds.map(|bound| bound.try_into().unwrap_or(u32::MAX))
}

impl CardsDesign {
    /// A computer for all of `decks`. One that is exported has room for other cartridges too.
    pub fn fit(decks: &[PackedDeck], sizing: Sizing, exact: ExactSizes) -> Result<Self, SizingError> {
        let cores = decks.iter().filter_map(|it| it.settings.cores).max();
        if cores.is_some() && decks.iter().any(|it| it.settings.cores.is_none()) {
            return Err(SizingError::MixedCores);
        }
        let longest = decks.iter().map(|it| it.instructions).max().unwrap_or(0);
        if longest > MAX_INSTRUCTIONS as usize {
            return Err(SizingError::TooManyInstructions(longest));
        }
        let usual = Self { devices: sizing.devices(), ..cores.map_or_else(Self::default, Self::with_cores) };
        let wide_cells = if sizing.purpose == Purpose::World { wide_cells_in_a_world(cores) } else { usual.wide_cells };
        let usual = Self { wide_cells, ..usual };
        let spare = |size: u32| if sizing.purpose == Purpose::Run { 0 } else { size };
        let most = |size: fn(&Settings) -> u32, is_exact: bool, usual: u32| {
            decks.iter().map(|it| size(&it.settings)).fold(if is_exact { 0 } else { spare(usual) }, u32::max)
        };
        let instructions = (longest as u32).next_multiple_of(LEAST_INSTRUCTIONS);
        let annex = decks.iter().map(|it| annex_quads(&it.cartridge)).fold(1, u32::max);
        let mut design = Self {
            instructions: instructions.clamp(spare(usual.instructions), MAX_INSTRUCTIONS),
            annex_quads: annex.next_multiple_of(LEAST_ANNEX_QUADS).max(spare(usual.annex_quads)),
            cells: most(|it| it.cells, exact.memory, usual.cells),
            wide_cells: decks.iter().map(|it| it.wide_cells).fold(spare(usual.wide_cells), u32::max),
            shared_cells: most(|it| it.shared_cells, exact.shared_cells, usual.shared_cells),
            call_depth: most(|it| it.call_depth, exact.call_depth, usual.call_depth),
            ..if sizing.software_renderer { Self { is_for_mesa: true, ..usual } } else { usual.for_graphics_card() }
        };
        if sizing.purpose == Purpose::World {
            design.kept_writes = design.kept_writes.min(KEPT_WRITES_IN_A_WORLD);
        }
        // No other cartridge is loaded, and the host has its own words for an abort.
        if sizing.purpose == Purpose::Run && sizing.headless {
            design.has_dice = decks.iter().any(|it| it.rolls);
            design.serves_streams = decks.iter().any(|it| it.settings.numbers);
        }
        design.spread_work(sizing);
        design.give_way(decks, exact);
        design.check_memory()?;
        Ok(design)
    }

    /// Gives up as much as it must of the room that nobody has asked for.
    fn give_way(&mut self, decks: &[PackedDeck], exact: ExactSizes) {
        let least = |size: fn(&PackedDeck) -> u32| decks.iter().map(size).max().unwrap_or(0);
        // Before room for wide numbers that no trial has asked for come the cells that one has.
        let least_wide_cells = least(|it| it.least_wide_cells);
        self.shrink(|it| &mut it.wide_cells, least_wide_cells.max(UNTRIED_WIDE_CELLS / self.core_count()));
        self.shrink(|it| &mut it.cells, least(|it| it.untried.cells));
        self.shrink(|it| &mut it.call_depth, least(|it| it.untried.call_depth));
        // A cartridge's sizes are rounded up to powers of two.
        let mut smaller = *self;
        let is_rounded = decks.iter().any(|it| it.has_rounded_sizes);
        if is_rounded && !exact.memory {
            smaller.shrink(|it| &mut it.cells, self.cells / 2 + 1);
        }
        if is_rounded && !exact.shared_cells {
            smaller.shrink(|it| &mut it.shared_cells, self.shared_cells / 2 + 1);
        }
        self.shrink(|it| &mut it.wide_cells, least_wide_cells);
        if !self.fits() {
            smaller.shrink(|it| &mut it.wide_cells, least_wide_cells);
            *self = if smaller.fits() { smaller } else { *self };
        }
    }

    /// A full cache ends a round early, so even a little work is spread over a few.
    fn spread_work(&mut self, sizing: Sizing) {
        let (usual_work, fewest_rounds) = match (sizing.purpose, self.cores.is_some(), sizing.encoding) {
            (Purpose::Run, ..) => (self.work_a_round * self.rounds, self.rounds),
            (Purpose::Page, false, _) => (32_768, 4),
            (Purpose::Page, true, _) => (1024, 1),
            (Purpose::World, false, Encoding::Rgba32Uint) => (4096, 4),
            (Purpose::World, false, Encoding::Rgba8) => (1024, 2),
            (Purpose::World, true, Encoding::Rgba32Uint) => (2048, 1),
            (Purpose::World, true, Encoding::Rgba8) => (512, 1),
        };
        let work = sizing.work.unwrap_or(usual_work);
        let longest_round = if self.cores.is_some() { LONGEST_ROUND_OF_MANY } else { MAX_WORK_A_ROUND };
        self.rounds = work.div_ceil(longest_round).clamp(fewest_rounds.min(work).max(1), MAX_ROUNDS);
        self.work_a_round = work / self.rounds;
    }

    pub(super) fn fits(&self) -> bool {
        self.all_lines() <= self.max_lines().into()
    }

    /// Whether it fits with room for each core to keep a fair number of its shared writes.
    fn fits_well(&self) -> bool {
        let kept = self.kept_writes.min(LEAST_KEPT_WRITES).min(self.shared_cells).saturating_sub(1);
        self.all_lines() + u64::from(self.core_count() * kept) <= self.max_lines().into()
    }

    /// Lowers one size until the computer fits well, but not below `least`.
    pub(super) fn shrink(&mut self, size: fn(&mut Self) -> &mut u32, least: u32) {
        let (mut low, mut high) = (least.min(*size(self)), *size(self));
        while !self.fits_well() && low < high {
            let mut smaller = *self;
            *size(&mut smaller) = (low + high).div_ceil(2);
            if smaller.fits_well() { low = *size(&mut smaller) } else { high = *size(&mut smaller) - 1 }
        }
        *size(self) = high;
    }

    fn check_memory(&self) -> Result<(), SizingError> {
        let mut largest = Self { kept_writes: 0, ..*self };
        largest.shrink(|it| &mut it.cells, 0);
        let (cells, calls, most) = (self.cells, self.call_depth, largest.cells);
        match self.cores {
            _ if self.fits() => Ok(()),
            None => Err(SizingError::OneCoreTooLarge { cells, calls, most }),
            Some(cores) => Err(SizingError::ManyCoresTooLarge { cores, cells, calls, shared: self.shared_cells, most }),
        }
    }
}
