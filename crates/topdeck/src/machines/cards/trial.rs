//! Plays a deck on the CPU before the shader does, to learn what to compile and how much memory it needs.

use super::deck::Deck;
use num_bigint::BigUint;
use std::ops::Range;
use topdeck_machine::Instruction::{Jump, Return};
use topdeck_machine::assembly::Watch;
use topdeck_machine::cores::{Cores, Reason, Schedule, Sizes, WINDOW_CELLS, Waits};
use topdeck_machine::{
    Cause, Dice, END_OF_INPUT, Io, Limits, Player, Program, Question, SavedGame, Stream, StreamKind,
};
use topdeck_shader::Sizing;
use topdeck_shader::cards::{PackedDeck, Usage};
use topdeck_sim::{Code, FastCores, Simulator, Start, Survey, Tuning};

/// On all cores together. That takes about a second.
const MOST_STEPS: u64 = 50_000_000;
const MOST_START_UP_STEPS: u64 = 200_000_000;
/// No shader computer holds more.
const MEMORY_BYTES: u64 = 1 << 28;
const CALL_DEPTH: usize = 1 << 19;
/// The calls of a start-up, which may be left to the shader.
const START_UP_DEPTH: u64 = 4;
/// What the compiler calls the code that builds a program's data.
const START_UP: &str = "(start-up)";

/// For a deck whose input is not known: numbers, answers, words and the keys of a game, over and over.
const MADE_UP_INPUT: &str = "12\n3\ny\n1\n2 5\nn\nthe quick brown fox\n40\nwwaassdd \x1b[A\x1b[C\x1b[B\x1b[D\n";
const MADE_UP_NUMBERS: &str = "12 3 1 2 5 0 40 ";
const REPEATS: usize = 40;
/// The start of 2026, in nanoseconds. Without a date a deck rolls one, and each run would compile other shaders.
const DATE: u64 = 1_767_225_600_000_000_000;

/// What a trial reads.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub bytes: Vec<u8>,
    /// The real game reads these bytes and no more.
    pub is_whole: bool,
}

pub struct Trial<'a> {
    pub code: Code<'a>,
    pub first: Start,
    /// On many cores.
    pub waits: Option<Waits>,
    /// The real game will take just the same course.
    pub is_exact: bool,
    /// It filled its stack or its memory.
    ran_away: bool,
}

impl Trial<'_> {
    /// What it has used, unless it ran away. A computer with room for that would only take longer to say so.
    pub fn usage(&self, sizing: Sizing) -> Option<Usage<'_>> {
        let Survey { parts, depth, wide_pages, .. } = self.code.survey();
        let (depth, has_many_cores) = (depth + START_UP_DEPTH, self.waits.is_some());
        let is_private = |page: &&u64| !has_many_cores || **page < u64::from(WINDOW_CELLS) / Survey::PAGE_CELLS;
        // A run of pages of addresses may lie across one more page of cells.
        let pages = wide_pages.iter().filter(is_private).map(|page| 2 - u64::from(wide_pages.contains(&(page + 1))));
        let usage = Usage { parts, depth, wide_pages: pages.sum(), is_exact: self.is_exact, sizing, has_many_cores };
        (!self.ran_away).then_some(usage)
    }
}

fn tuning() -> Tuning {
    Tuning { warm_up: None, ..Tuning::default() }
}

fn limits(steps: u64) -> Limits {
    Limits {
        memory_bytes: MEMORY_BYTES,
        call_depth: CALL_DEPTH,
        number_bits: u128::BITS.into(),
        ..Limits::with_steps(steps)
    }
}

/// The game once the deck has built its data, or at its limit on steps.
pub fn after_start_up(program: &Program, max_steps: Option<u64>) -> SavedGame {
    let steps = max_steps.unwrap_or(u64::MAX).min(MOST_START_UP_STEPS);
    let mut game = Simulator::new(program, limits(steps), Dice::new(0), tuning());
    game.advance(WINDOW_CELLS.into(), |address| is_start_up(program, address));
    SavedGame { state: game.state(), ..SavedGame::default() }
}

fn is_start_up(program: &Program, address: usize) -> bool {
    program.origin(address).is_some_and(|it| &*it.function == START_UP)
}

pub fn is_in_start_up(program: &Program, game: &SavedGame) -> bool {
    let cores = game.cores.iter().flat_map(|saved| &saved.cores).map(|core| &core.state);
    cores.chain([&game.state]).any(|state| is_start_up(program, state.address))
}

/// The longest straight run of the start-up code. The rest of the program may share the start-up's routines, but
/// never plays this.
pub fn data_of(program: &Program) -> Range<usize> {
    let triples = program.deck.triples();
    let is_straight = |address: usize| !matches!(triples[address].decode(), Some(Jump(..) | Return(_)));
    let (mut longest, mut start) = (0..0, 0);
    for address in 0..triples.len() {
        if !is_straight(address) || !is_start_up(program, address) {
            start = address + 1;
        } else if address - start >= longest.len() {
            longest = start..address + 1;
        }
    }
    longest
}

/// `input` is called when the deck first reads. Where it gives nothing, the trial makes some up.
pub fn play<'a>(
    deck: &Deck,
    program: &'a Program,
    start: &SavedGame,
    seed: Option<u64>,
    max_steps: Option<u64>,
    input: &mut dyn FnMut() -> Sample,
) -> crate::Result<Trial<'a>> {
    let mut io = Rehearsal { input, numbers: deck.settings.numbers, sample: None, read: 0, is_exact: seed.is_some() };
    let starts = PackedDeck::part_starts(deck.footprint.as_ref());
    let until = |steps: u64| start.state.steps.saturating_add(steps).min(max_steps.unwrap_or(u64::MAX));
    if let Some(count) = deck.cores() {
        let sizes: Sizes = super::cpu::sizes(deck, count)?;
        let steps = until(MOST_STEPS / u64::from(count));
        let limits = Limits { memory_bytes: Limits::DEFAULT.memory_bytes / u64::from(count), ..limits(steps) };
        let mut game = FastCores::new(program, sizes, limits, seed.unwrap_or(0), tuning());
        // Shared memory is no part of the stack.
        game.survey(&[&starts[..], &[WINDOW_CELLS.into()]].concat());
        let mut schedule = Schedule::new(sizes);
        match &start.cores {
            Some(saved) => schedule.resume(&mut game, saved),
            None => (0..count).for_each(|core| _ = game.restore(core, &start.state, 0)),
        }
        let ending = schedule.run(&mut game, &mut io, false);
        let ran_away =
            ending.outcome.is_err_and(|stop| matches!(stop.reason, Reason::Plain(cause) if runs_away(&cause)));
        let waits = Some(ending.waits);
        return Ok(Trial { code: game.into_code(), first: first_of(start), waits, is_exact: false, ran_away });
    }
    let dice = Dice::new(seed.unwrap_or(0)).at(start.dice_position);
    let mut game = Simulator::new(program, limits(until(MOST_STEPS)), dice, tuning());
    game.survey(&starts);
    let ending = game.restore(&start.state).and_then(|()| game.run(&mut io).map_err(|stop| stop.cause));
    let ran_away = ending.as_ref().is_err_and(runs_away);
    let is_over = ending.is_ok() || Some(game.steps()) == max_steps;
    // The console answers these from its own clock and keys.
    let is_answered =
        |watch: &Watch| matches!(*watch, Watch::Ask { question, .. } if topdeck_shader::cards::answers(question));
    let code = game.into_code();
    let has_asked = program
        .watches
        .iter()
        .any(|(&at, watches)| code.sites.get(at).is_some_and(|it| it.count > 0) && watches.iter().any(is_answered));
    Ok(Trial { code, first: first_of(start), waits: None, is_exact: is_over && io.is_exact && !has_asked, ran_away })
}

fn runs_away(cause: &Cause) -> bool {
    matches!(cause, Cause::DepthLimit(_) | Cause::StackExhausted | Cause::MemoryLimit(_))
}

fn first_of(game: &SavedGame) -> Start {
    Start { address: game.state.address, combining: game.state.combining }
}

/// The host of a trial. It shows nothing and never waits.
struct Rehearsal<'a> {
    input: &'a mut dyn FnMut() -> Sample,
    numbers: bool,
    sample: Option<Sample>,
    read: usize,
    is_exact: bool,
}

impl Io for Rehearsal<'_> {
    fn input(&mut self, _: Player) -> Result<BigUint, Cause> {
        let sample = self.sample.get_or_insert_with(|| match (self.input)() {
            Sample { bytes, is_whole: false } if bytes.is_empty() => {
                let text = if self.numbers { MADE_UP_NUMBERS } else { MADE_UP_INPUT };
                Sample { bytes: text.repeat(REPEATS).into(), is_whole: false }
            }
            sample => sample,
        });
        self.is_exact &= sample.is_whole;
        let rest = &sample.bytes[self.read..];
        if !self.numbers {
            self.read += rest.len().min(1);
            return Ok(rest.first().map_or(END_OF_INPUT, |&byte| byte.into()).into());
        }
        let rest = rest.trim_ascii_start();
        let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        self.read = sample.bytes.len() - rest.len() + word.len();
        let number = BigUint::parse_bytes(word, 10);
        self.is_exact &= number.is_some() || word.is_empty();
        Ok(number.unwrap_or_else(|| END_OF_INPUT.into()))
    }

    fn output(&mut self, _: Stream, _: &BigUint) -> Result<(), Cause> {
        Ok(())
    }

    fn abort(&mut self, _: &str, _: usize, _: &[usize]) {}

    fn answer(&mut self, question: Question, _: u64) -> Result<Option<u64>, Cause> {
        Ok(match question {
            Question::StreamKind => Some(StreamKind::Terminal as u64),
            Question::StartTime => Some(DATE),
            _ => None,
        })
    }
}
