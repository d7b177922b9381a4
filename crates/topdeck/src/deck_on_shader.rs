//! A deck on the shader computer.

mod run;

pub use run::run;

use crate::arguments::ProgramArguments;
use crate::computer::{Computer, Fitting, Purpose, graph_failure};
use crate::deck::LoadedDeck;
use crate::failure::{Failure, Result};
use crate::{cores, on_shader};
use std::ops::Range;
use topdeck_machine::Instruction::{CallBwd, CallBwdR, CallFwd};
use topdeck_machine::{Footprint, Program, Triple};
use topdeck_shader::cards::{self, Computer as Design, MAX_INSTRUCTIONS, MAX_ROUNDS, MAX_WORK_A_ROUND, Settings};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::{Encoding, Picture};

/// Small programs share one size of computer, so that the driver finds its shaders in its cache.
const LEAST_INSTRUCTIONS: u32 = 1024;
const LEAST_ANNEX_QUADS: u32 = 2048;
const LEAST_CELLS: u32 = 4096;
const LEAST_CELLS_OF_MANY: u32 = 64;

/// Unity copies every cell at each pass.
const KEPT_WRITES_IN_A_WORLD: u32 = 256;

/// Every round of many cores ends in routing, and a barrier waits for that.
const LONGEST_ROUND_OF_MANY: u32 = 2048;

/// The computer that a deck needs, as its cartridge records.
fn settings(deck: &LoadedDeck, flags: &ProgramArguments) -> Result<Settings> {
    let cores = cores::count(deck, flags);
    let usual = cores.map_or_else(Design::default, Design::with_cores);
    let least = if cores.is_some() { LEAST_CELLS_OF_MANY } else { LEAST_CELLS };
    let room = flags.stack.unwrap_or(0).max(usual.cells.into());
    let needed = deck.footprint.as_ref().map(|it| cells_needed(it, room).next_multiple_of(least.into()));
    let cells = flags.memory.or(deck.made_for.map(|it| it.cells.into())).or(needed).unwrap_or(usual.cells.into());
    let is_call = |triple: &Triple| matches!(triple.decode(), Some(CallFwd | CallBwd | CallBwdR));
    let call_depth = if deck.program.deck.triples().iter().any(is_call) { usual.call_depth } else { 1 };
    let shared_cells = if cores.is_some() { cores::shared_cells(deck, flags)? } else { None };
    Ok(Settings {
        numbers: deck.uses_numbers(flags),
        cores,
        cells: cells.clamp(1, 1 << 31) as u32,
        shared_cells: shared_cells.unwrap_or(usual.shared_cells),
        call_depth: flags.shader.call_depth.or(deck.made_for.map(|it| it.call_depth)).unwrap_or(call_depth),
        parts: deck.footprint.as_ref().map(parts_of).or(deck.made_for.map(|it| it.parts)).unwrap_or_default(),
    })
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

/// The dispatches in a frame, and the fewest rounds to spread them over, as a full cache ends a round early.
fn usual_work(design: &Design, purpose: Purpose) -> (u32, u32) {
    match (purpose, design.cores.is_some(), design.devices.encoding) {
        (Purpose::Run, ..) => (design.work_a_round * design.rounds, design.rounds),
        (Purpose::Page, false, _) => (32_768, 4),
        (Purpose::Page, true, _) => (1024, 1),
        (Purpose::World, false, Encoding::Rgba32Uint) => (4096, 4),
        (Purpose::World, false, Encoding::Rgba8) => (1024, 2),
        (Purpose::World, true, Encoding::Rgba32Uint) => (2048, 1),
        (Purpose::World, true, Encoding::Rgba8) => (512, 1),
    }
}

/// A deck as the shader takes it.
struct Packed<'a> {
    deck: &'a LoadedDeck,
    settings: Settings,
    cartridge: Cartridge,
}

impl<'a> Packed<'a> {
    fn new(deck: &'a LoadedDeck, flags: &ProgramArguments) -> Result<Packed<'a>> {
        Packed::with_program(deck, &deck.program, flags, None)
    }

    fn with_program(
        deck: &'a LoadedDeck,
        program: &Program,
        flags: &ProgramArguments,
        seed: Option<u64>,
    ) -> Result<Packed<'a>> {
        let settings = settings(deck, flags)?;
        let mut cartridge = cards::cartridge(program, settings, seed);
        if let Some(footprint) = &deck.footprint {
            cards::add_footprint(&mut cartridge, footprint);
        }
        Ok(Packed { deck, settings, cartridge })
    }

    fn picture(&self) -> Result<Picture> {
        self.cartridge.to_picture().map_err(Failure::other)
    }
}

/// A computer for all of `decks`. One that is exported has room for other cartridges too.
fn design(decks: &[Packed], Fitting { flags, purpose, devices }: Fitting) -> Result<Design> {
    let cores = decks.iter().filter_map(|it| it.settings.cores).max();
    if cores.is_some() && decks.iter().any(|it| it.settings.cores.is_none()) {
        return Err(Failure::usage("some of these decks are for many cores, and some for one: export them apart"));
    }
    let mut design = cores.map_or_else(Design::default, Design::with_cores);
    let most = |size: fn(&Settings) -> u32, is_given: bool, usual: u32| {
        let spare = if is_given || purpose == Purpose::Run { 0 } else { usual };
        decks.iter().map(|it| size(&it.settings)).fold(spare, u32::max)
    };
    design.cells = most(|it| it.cells, flags.memory.is_some(), design.cells);
    design.shared_cells = most(|it| it.shared_cells, flags.cores.shared.is_some(), design.shared_cells);
    design.call_depth = most(|it| it.call_depth, flags.shader.call_depth.is_some(), design.call_depth);
    design.devices = devices;
    if purpose == Purpose::World {
        design.kept_writes = design.kept_writes.min(KEPT_WRITES_IN_A_WORLD);
    }
    if purpose != Purpose::Run || on_shader::has_graphics_card() {
        design = design.for_graphics_card();
    }

    let longest = decks.iter().map(|it| it.deck.program.deck.triples().len()).max().unwrap_or(0);
    if longest > MAX_INSTRUCTIONS as usize {
        let message = format!("the deck has {longest} instructions, and a shader holds {MAX_INSTRUCTIONS}");
        return Err(Failure::limit(message));
    }
    let spare = if purpose == Purpose::Run { 0 } else { design.instructions };
    design.instructions = (longest as u32).next_multiple_of(LEAST_INSTRUCTIONS).clamp(spare, MAX_INSTRUCTIONS);
    let annex = decks.iter().map(|it| cards::annex_quads(&it.cartridge)).fold(1, u32::max);
    let spare = if purpose == Purpose::Run { 0 } else { design.annex_quads };
    design.annex_quads = annex.next_multiple_of(LEAST_ANNEX_QUADS).max(spare);

    let (usual, fewest_rounds) = usual_work(&design, purpose);
    let work = flags.shader.work.unwrap_or(usual);
    let longest_round = if cores.is_some() { LONGEST_ROUND_OF_MANY } else { MAX_WORK_A_ROUND };
    design.rounds = work.div_ceil(longest_round).clamp(fewest_rounds.min(work), MAX_ROUNDS);
    design.work_a_round = work / design.rounds;
    if decks.iter().any(|it| it.deck.made_for.is_some()) {
        undo_rounding(&mut design, flags);
    }
    check_memory(&design)?;
    Ok(design)
}

/// A cartridge's sizes are rounded up to powers of two. Where that is more than fits, they give some of it back.
fn undo_rounding(design: &mut Design, flags: &ProgramArguments) {
    let trimmed = |size: u32, copies: u32, design: &Design| {
        let excess = design.all_cells().saturating_sub(design.max_cells().into()).div_ceil(copies.into());
        size - excess.min((size.saturating_sub(1) / 2).into()) as u32
    };
    let mut smaller = *design;
    if flags.memory.is_none() {
        smaller.cells = trimmed(smaller.cells, smaller.cores.unwrap_or(1), &smaller);
    }
    if flags.cores.shared.is_none() {
        smaller.shared_cells = trimmed(smaller.shared_cells, 2, &smaller);
    }
    if check_memory(&smaller).is_ok() {
        *design = smaller;
    }
}

fn check_memory(design: &Design) -> Result<()> {
    if design.all_cells() <= design.max_cells().into() {
        return Ok(());
    }
    let (cells, stack, most) = (design.cells, design.call_depth.div_ceil(4), design.max_cells());
    let own = format!("{cells} cells of memory and {stack} of return stack");
    Err(Failure::usage(match design.cores {
        None => format!("{own} do not fit the shader's {most}\nhelp: lower --memory, --stack or --call-depth"),
        Some(cores) => format!(
            "{cores} cores with {own} each, and {} shared cells that count twice, do not fit the shader's {most}\n\
             help: lower --cores, --memory, --stack, --call-depth or --shared",
            design.shared_cells
        ),
    }))
}

pub fn cartridge(deck: &LoadedDeck, flags: &ProgramArguments) -> Result<Picture> {
    Packed::new(deck, flags)?.picture()
}

pub fn computer(decks: &[&LoadedDeck], fitting: Fitting) -> Result<Computer> {
    let decks = decks.iter().map(|deck| Packed::new(deck, &deck.flags(fitting.flags)));
    let decks: Vec<_> = decks.collect::<Result<_>>()?;
    let design = design(&decks, fitting)?;
    let cartridges = decks.iter().map(Packed::picture).collect::<Result<_>>()?;
    let graph = cards::graph(&design).map_err(graph_failure)?;
    Ok(Computer { graph, cartridges, work: design.work_a_round * design.rounds })
}
