//! A deck on the shader computer.

use super::deck::Deck;
use crate::error::{Error, Result};
use topdeck_machine::Program;
use topdeck_shader::cards::{CardsDesign, DeckOptions, ExactSizes, PackedDeck};
use topdeck_shader::{Picture, Sizing};

impl Deck {
    /// `program` is the deck's own, perhaps with fewer watches.
    pub(super) fn pack(&self, program: &Program, seed: Option<u64>) -> Result<PackedDeck> {
        let options = DeckOptions {
            footprint: self.footprint.as_ref(),
            made_for: self.made_for,
            numbers: self.settings.numbers,
            cores: self.cores(),
            shared_cells: self.shared_cells()?,
            memory: self.settings.memory,
            stack: self.options.compiler.stack.or(self.settings.stack),
            call_depth: self.options.call_depth,
            seed,
        };
        Ok(PackedDeck::new(program, &options))
    }

    pub(super) fn picture_of(&self, packed: &PackedDeck) -> Result<Picture> {
        packed.cartridge.to_picture().map_err(|cause| Error::Cartridge { file: self.file.clone(), cause })
    }

    pub(super) fn design(&self, decks: &[PackedDeck], sizing: Sizing) -> Result<CardsDesign> {
        let (memory, shared_cells) = (self.options.memory.is_some(), self.options.shared.is_some());
        let exact = ExactSizes { memory, shared_cells, call_depth: self.options.call_depth.is_some() };
        Ok(CardsDesign::fit(decks, sizing, exact)?)
    }
}

#[cfg(feature = "gpu")]
pub fn play(deck: &Deck, shader: &crate::gpu::Shader, run: &mut crate::host::Run) -> Result<crate::outcome::Outcome> {
    use crate::gpu::Pace;
    use crate::host::Notice;
    use crate::outcome::{Ending, Game, Outcome, Stop, Trace};
    use topdeck_machine::assembly::Watch;
    use topdeck_machine::{Question, StreamKind};
    use topdeck_shader::Design;
    use topdeck_shader::cards::{self, Mode};

    let asked = |watch: &Watch| if let Watch::Ask { question, .. } = *watch { Some(question) } else { None };
    let asks = |questions: &[Question]| {
        deck.program.watches.values().flatten().filter_map(asked).any(|question| questions.contains(&question))
    };
    let clocks = [Question::StartTime, Question::ElapsedTime, Question::BusyTime, Question::TimeLeft];
    let polls = asks(&[Question::AwaitInput]);
    let pace = Pace { keeps_time: polls || asks(&[Question::Sleep]) || asks(&clocks), polls };
    let is_typed = run.input.kind() == StreamKind::Terminal;
    let is_withheld = |question| match question {
        // The console would answer that it is a terminal, and `read` would then stop short in a file.
        Question::StreamKind => !is_typed,
        Question::InputReady => !is_typed && !polls,
        // A run that must repeat makes its clocks up.
        _ => run.options.seed.is_some() && clocks.contains(&question),
    };
    let mut program = deck.program.clone();
    program.watches.values_mut().for_each(|watches| watches.retain(|watch| !asked(watch).is_some_and(is_withheld)));
    let packed = [deck.pack(&program, Some(run.options.seed.unwrap_or_else(rand::random)))?];
    let design = deck.design(&packed, shader.sizing(&deck.options)?)?;
    let (mut outcome, _, computer) = shader.drive_at(pace, design.graph()?, &deck.picture_of(&packed[0])?, 1, run)?;
    let cards::Game { cores, named } = design.snapshot(&computer.host)?;
    outcome.counts.push(("stalls", cores.iter().map(|core| u64::from(core.stalls)).sum()));

    let heap_was_refused = cores.iter().any(|core| core.was_refused);
    if heap_was_refused {
        run.host.notice(Notice::HeapRefusal);
    }
    if let Some((core, address)) = cores.iter().find_map(|core| Some((core, core.abort_at?))) {
        for watch in program.watches_at(address) {
            if let Watch::Abort(reason) = watch {
                let trace = Trace::new(&program, address, &core.state.return_stack);
                run.host.notice(Notice::Abort { reason: reason.clone(), trace });
            }
        }
    }
    let cards::Core { mode, ref state, .. } = cores[named as usize];
    let ending = match (outcome.ending, mode) {
        (Ending::Halted, Mode::Alice) => Ending::Alice,
        (Ending::Halted, Mode::Bob) => Ending::Bob,
        (Ending::Halted, _) => Ending::Draw,
        (Ending::Stopped(Stop::Console(message)), _) => Ending::Stopped(Stop::DeckOnShader { mode, message }),
        (ending, _) => ending,
    };
    let registers = state.registers.clone();
    let game = Some(Game { registers, heap_was_refused, cores: design.cores, core: named, ..Game::default() });
    Ok(Outcome { ending, place: Some(deck.place(state.address, &state.return_stack)), game, ..outcome })
}
