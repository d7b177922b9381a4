//! A program with its computer, and what the CPU makes of it.

use std::fs;
use std::path::Path;

use topdeck_brainfuck::{DEFAULT_CELLS, Engine, Folded};
use topdeck_gpu::Host;
use topdeck_machine::cores::{self, Sizes};
use topdeck_machine::{Limits, Program, Script, Stream};
use topdeck_shader::cartridge::{Cartridge, CartridgeError};
use topdeck_shader::console::Devices;
use topdeck_shader::{Design, Graph, Picture, ReadBack, brainfuck, cards, piet};

use crate::Result;

type ReadStalls = fn(&Host) -> Result<u32>;

pub struct Subject {
    pub machine: String,
    pub graph: Graph,
    pub picture: Picture,
    pub stalls: ReadStalls,
    pub output: Vec<u8>,
    pub steps: u64,
}

/// What a card computer depends on, beside its cartridge.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub work_a_round: Option<u32>,
    pub has_graphics_card: bool,
}

pub fn read(file: &Path, input: &[u8], tuning: Tuning) -> Result<Vec<Subject>> {
    let picture = Picture::decode(&fs::read(file)?)?;
    let cartridge = match Cartridge::from_picture(&picture) {
        Err(CartridgeError::NotACartridge) => return Ok(vec![painting(picture, input)?]),
        other => other?,
    };
    if !cards::holds_deck(&cartridge) {
        return Ok(vec![tape_program(&cartridge, input)?]);
    }
    let (deck, settings) = cards::deck_of(&cartridge)?;
    let mut counts = vec![settings.cores.map(|_| 1), settings.cores];
    counts.dedup();
    let program = Program::from(deck);
    counts.into_iter().map(|cores| card_game(&program, cards::Settings { cores, ..settings }, input, tuning)).collect()
}

fn no_console() -> Devices {
    Devices { visible: false, ..Devices::default() }
}

fn card_game(program: &Program, settings: cards::Settings, input: &[u8], tuning: Tuning) -> Result<Subject> {
    let mut design = settings.cores.map_or_else(cards::CardsDesign::default, cards::CardsDesign::with_cores);
    (design.devices, design.cells, design.call_depth) = (no_console(), settings.cells, settings.call_depth);
    design.instructions = (program.deck.triples().len() as u32).next_multiple_of(1024);
    design.work_a_round = tuning.work_a_round.unwrap_or(design.work_a_round);
    if tuning.has_graphics_card {
        design = design.for_graphics_card();
    }
    let (machine, output, steps);
    let stalls: ReadStalls;
    if let Some(cores) = settings.cores {
        design.shared_cells = settings.shared_cells;
        let sizes = Sizes { cores, private_cells: design.cells, shared_cells: design.shared_cells };
        let mut script = Script::from_bytes(input);
        steps = cores::play(program, sizes, Limits::DEFAULT, 0, &mut script).steps;
        (machine, output) = (format!("cores: {cores}"), script.bytes(Stream::Output));
        stalls = |host| Ok(host.record::<cards::records::Census>()?.stalls);
    } else {
        let game = topdeck_machine::play(program, input, u64::MAX);
        (machine, output, steps) = ("cards".into(), game.output, game.steps);
        stalls = |host| Ok(host.record::<cards::records::Core>()?.stalls);
    }
    let picture = cards::cartridge(program, settings, Some(0)).to_picture()?;
    Ok(Subject { machine, graph: design.graph()?, picture, stalls, output, steps })
}

fn tape_program(cartridge: &Cartridge, mut input: &[u8]) -> Result<Subject> {
    let (program, settings) =
        (topdeck_brainfuck::Program::read(&cartridge.source)?, brainfuck::settings_of(cartridge)?);
    let (mut engine, mut output) = (Folded::new(&program, settings, DEFAULT_CELLS), Vec::new());
    engine.run(&mut topdeck_brainfuck::Io::new(&mut input, &mut output), u64::MAX)?;
    let design = brainfuck::BrainfuckDesign { devices: no_console(), ..brainfuck::BrainfuckDesign::default() };
    let (graph, picture) = (design.sized_for(cartridge, 0).graph()?, cartridge.to_picture()?);
    let stalls: ReadStalls = |host| Ok(host.record::<brainfuck::Core>()?.stalls);
    Ok(Subject { machine: "Brainfuck".into(), graph, picture, stalls, output, steps: engine.steps() })
}

fn painting(picture: Picture, mut input: &[u8]) -> Result<Subject> {
    let codels = topdeck_piet::Codels::from_pixels(&picture, None)?;
    let (mut interpreter, mut output) = (topdeck_piet::Interpreter::new(&codels, Default::default()), Vec::new());
    interpreter.run(&mut topdeck_piet::Io::new(&mut input, &mut output), u64::MAX)?;
    let Picture { width, height, .. } = piet::cartridge(&codels);
    let mut design = piet::PietDesign::default().sized_for(width * height);
    design.devices = no_console();
    let (graph, steps) = (design.graph()?, interpreter.steps());
    let stalls: ReadStalls = |host| Ok(host.record::<piet::Core>()?.stalls);
    Ok(Subject { machine: "Piet".into(), graph, picture, stalls, output, steps })
}
