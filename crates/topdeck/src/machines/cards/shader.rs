//! A deck on the shader computer.

use super::deck::Deck;
use super::trial::{self, Sample, Trial};
use crate::error::{Error, Result};
use std::borrow::Cow;
use topdeck_machine::assembly::Watch;
use topdeck_machine::{Instruction, Program, SavedGame, Triple};
use topdeck_shader::cards::{
    Abridgement, Budget, CardsDesign, DeckOptions, ExactSizes, FrameFreedom, PackedDeck, SizingError, Tailored,
};
use topdeck_shader::{Encoding, Picture, Purpose, Sizing};

/// The ring that a computer is to play, and the state from which it does.
pub(super) struct Opening<'a> {
    program: Cow<'a, Program>,
    start: Cow<'a, SavedGame>,
    /// With one, the ring and the state are turned.
    abridgement: Option<Abridgement>,
}

/// A deck that is ready for a computer.
pub(super) struct Prepared<'a> {
    pub deck: &'a Deck,
    pub packed: PackedDeck,
    opening: &'a Opening<'a>,
    trial: Trial<'a>,
}

impl Deck {
    /// Fails if the deck is too large for any shader computer.
    pub fn check_size(&self) -> Result<()> {
        let decks = [self.pack(&self.program, DeckOptions::default())?];
        Ok(CardsDesign::fit(&decks, Sizing::default(), ExactSizes::default()).map(drop)?)
    }

    /// Plays the start-up of `program`, which is the deck's own, perhaps with fewer watches. If the deck is too long
    /// for a computer, the instructions that have built its data are then left out.
    pub(super) fn open<'a>(&'a self, program: &'a Program, max_steps: Option<u64>) -> Result<Opening<'a>> {
        let start = self.start.as_ref().map(|game| self.without_row(game));
        let mut start = start.unwrap_or_else(|| Cow::Owned(trial::after_start_up(program, max_steps)));
        let abridgement = Abridgement::new(program, trial::data_of);
        let mut program = Cow::Borrowed(program);
        if let Some(abridgement) = abridgement {
            if trial::is_in_start_up(&program, &start) {
                return Err(SizingError::DataNotBuilt.into());
            }
            abridgement.turn_game(start.to_mut());
            program = Cow::Owned(abridgement.turn(&program));
        }
        Ok(Opening { program, start, abridgement })
    }

    /// Plays the trial.
    pub(super) fn prepare<'a>(
        &'a self,
        opening: &'a Opening,
        sizing: Sizing,
        seed: Option<u64>,
        max_steps: Option<u64>,
        input: &mut dyn FnMut() -> Sample,
    ) -> Result<Prepared<'a>> {
        let trial = trial::play(self, &opening.program, &opening.start, seed, max_steps, input)?;
        // A Quest has too little room for what a trial on made-up input may suggest.
        let is_quest = (sizing.purpose, sizing.encoding) == (Purpose::World, Encoding::Rgba8);
        let usage = trial.usage(sizing).filter(|_| !is_quest || self.start.is_some());
        let (purpose, abridgement) = (sizing.purpose, opening.abridgement);
        let options = DeckOptions { seed, purpose, usage, abridgement, ..DeckOptions::default() };
        let packed = self.pack(&opening.program, options)?;
        Ok(Prepared { deck: self, packed, opening, trial })
    }

    fn has_row(&self) -> bool {
        self.program.watches.values().flatten().any(|watch| *watch == Watch::Row)
    }

    /// The shader has no cells for the row of output, which a compiled deck never reads.
    fn without_row<'a>(&self, game: &'a SavedGame) -> Cow<'a, SavedGame> {
        let mut game = Cow::Borrowed(game);
        if let Some(footprint) = self.footprint.as_ref().filter(|_| self.has_row()) {
            game.to_mut().state.memory.split_off(&footprint.before_row().into());
        }
        game
    }

    /// A computer for some decks, which is sized by this one's options.
    pub(super) fn tailor(&self, decks: &mut [Prepared], sizing: Sizing, compiles: bool) -> Result<Tailored> {
        let (memory, shared_cells) = (self.options.memory.is_some(), self.options.shared.is_some());
        let exact = ExactSizes { memory, shared_cells, call_depth: self.options.call_depth.is_some() };
        let packed = Vec::from_iter(decks.iter().map(|it| it.packed.clone()));
        let mut design = CardsDesign::fit(&packed, sizing, exact)?;
        let usual = Budget::of(sizing, &decks[0].trial.code);
        let budget = if compiles { self.options.budget.map_or(usual.instructions, |it| it as usize) } else { 0 };
        if sizing.software_renderer {
            let trial = &decks[0].trial;
            let by_trial = if trial.is_exact { FrameFreedom::Work } else { FrameFreedom::Rounds };
            let freedom = sizing.work.map_or(by_trial, |_| FrameFreedom::None);
            design = design.for_software(&packed[0], &trial.code, budget, freedom);
        }
        let (mut computer, inlined) = (Tailored::new(design), usual.inlined / packed.len());
        for (Prepared { deck, packed, opening, trial }, left) in decks.iter_mut().zip((1..=packed.len()).rev()) {
            let needs_start = deck.start.is_some() || opening.abridgement.is_some();
            let has_start = needs_start || !opening.start.state.memory.is_empty();
            match computer.add(&packed.cartridge, has_start.then_some(&opening.start)) {
                // The deck then builds its own data, and says so itself if that does not fit.
                Err(_) if !needs_start => computer.add(&packed.cartridge, None)?,
                added => added?,
            }
            computer.abridge(opening.abridgement.unwrap_or_default());
            let instructions = budget.saturating_sub(computer.compiled_instructions()) / left;
            computer.compile(&packed.cartridge, &mut trial.code, trial.first, Budget { instructions, inlined });
            computer.estimate_pace(&trial.code, trial.waits);
        }
        Ok(computer)
    }

    /// `program` is the deck's own, or that of its [`Opening`]. The deck's settings are added to `options`.
    pub(super) fn pack(&self, program: &Program, options: DeckOptions) -> Result<PackedDeck> {
        let is_load = |triple: &Triple| matches!(triple.decode(), Some(Instruction::Load(..)));
        if self.footprint.is_none() && self.has_row() && self.program.deck.triples().iter().any(is_load) {
            return Err(Error::RowOnShader(self.file.clone()));
        }
        let saved = self.start.as_ref().and_then(|game| game.cores.as_ref());
        let saved_shared_cells =
            saved.map(|it| (it.shared_cells() as u32).max(CardsDesign::with_cores(1).shared_cells));
        let options = DeckOptions {
            footprint: self.footprint.as_ref(),
            made_for: self.made_for,
            numbers: self.settings.numbers,
            cores: self.cores(),
            shared_cells: self.shared_cells()?.or(saved_shared_cells),
            memory: self.settings.memory,
            stack: self.options.compiler.stack.or(self.settings.stack),
            call_depth: self.options.call_depth,
            ..options
        };
        Ok(PackedDeck::new(program, &options))
    }

    pub(super) fn picture_of(&self, packed: &PackedDeck) -> Result<Picture> {
        packed.cartridge.to_picture().map_err(|cause| Error::Cartridge { file: self.file.clone(), cause })
    }
}

#[cfg(feature = "gpu")]
pub fn play(deck: &Deck, shader: &crate::gpu::Shader, run: &mut crate::host::Run) -> Result<crate::outcome::Outcome> {
    use crate::gpu::Pace;
    use crate::host::Notice;
    use crate::outcome::{Ending, Game, Outcome, Stop, Trace};
    use topdeck_machine::{Question, StreamKind};
    use topdeck_shader::Design;
    use topdeck_shader::cards::{self, Mode};

    let asked = |watch: &Watch| if let Watch::Ask { question, .. } = *watch { Some(question) } else { None };
    let asks = |questions: &[Question]| {
        deck.program.watches.values().flatten().filter_map(asked).any(|question| questions.contains(&question))
    };
    let clocks = [Question::StartTime, Question::ElapsedTime, Question::BusyTime, Question::TimeLeft];
    let polls = asks(&[Question::AwaitInput]);
    let pace = Pace { keeps_time: polls || asks(&[Question::Sleep]) || asks(&clocks), polls, ..Pace::default() };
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
    let (seed, max_steps) = (run.options.seed.unwrap_or_else(rand::random), run.options.limits.steps);
    let sizing = shader.sizing(&deck.options)?;
    let mut has_peeked = false;
    let mut sample = || {
        let sample = peek(deck, run.input);
        has_peeked = deck.sample_input.is_empty() && !sample.bytes.is_empty();
        sample
    };
    let mut opening = deck.open(&program, max_steps)?;
    // The parts of a game print what the whole would.
    if !opening.start.prompt.is_empty() {
        opening.start.to_mut().prompt.clear();
    }
    let mut prepared = [deck.prepare(&opening, sizing, Some(seed), max_steps, &mut sample)?];
    let tailored = deck.tailor(&mut prepared, sizing, !deck.options.interprets && shader.gains_by_compiling())?;
    let ([Prepared { packed, .. }], design) = (prepared, tailored.design);
    let pause = run.options.saves_state.then_some(if deck.settings.numbers { &b"\n"[..] } else { b"" });
    let pace = Pace { pause, reads_at_once: has_peeked && max_steps.is_none(), ..pace };
    let (mut outcome, _, computer) = shader.drive_at(pace, tailored.graph()?, &deck.picture_of(&packed)?, 1, run)?;
    let cards::Game { mut cores, named } = design.snapshot(&computer.host)?;
    let mut saved = if run.keeps(&outcome.ending) { design.save(&computer.host, &packed.cartridge)? } else { None };
    saved.iter_mut().for_each(|game| game.prompt = run.prompt());
    if let Some(abridgement) = opening.abridgement {
        let of_cores = cores.iter_mut().flat_map(|core| core.abort_at.iter_mut().chain([&mut core.state.address]));
        let addresses = of_cores.chain(saved.iter_mut().flat_map(SavedGame::states_mut).map(|it| &mut it.address));
        addresses.for_each(|address| *address = abridgement.address_in_deck(*address));
    }
    outcome.counts.push(("played_rounds", cores.iter().map(|core| u64::from(core.rounds)).max().unwrap_or(0)));
    outcome.counts.push(("compiled", tailored.compiled_instructions() as u64));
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
    let game = Some(Game { registers, heap_was_refused, cores: design.cores, core: named, saved, ..Game::default() });
    Ok(Outcome { ending, place: Some(deck.place(state.address, &state.return_stack)), game, ..outcome })
}

/// The input that is there to be had, which stays unread. Someone who types must first see the question.
#[cfg(feature = "gpu")]
fn peek(deck: &Deck, input: &mut dyn crate::host::Input) -> Sample {
    use topdeck_machine::StreamKind;
    if !deck.sample_input.is_empty() || input.kind() == StreamKind::Terminal {
        return Sample { bytes: deck.sample_input.clone(), is_whole: false };
    }
    input.peek().map(|(bytes, is_whole)| Sample { bytes, is_whole }).unwrap_or_default()
}
