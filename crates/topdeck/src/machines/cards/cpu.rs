//! Plays a deck on the CPU, on one core or many.

use super::console::Console;
use super::deck::Deck;
use crate::error::{Error, Result};
use crate::host::Run;
use crate::options::{RunOptions, Simulator};
use crate::outcome::{Ending, Game, Outcome, Stop};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use topdeck_machine::cores::{self, Cores, DEFAULT_PRIVATE_CELLS, PlainCores, Schedule, Sizes, WINDOW_CELLS};
use topdeck_machine::{self as machine, Dice, Interpreter, SavedGame, State};
use topdeck_sim::{FastCores, Tuning};

/// For a deck whose needs are not known.
const DEFAULT_SHARED_CELLS: u32 = 1 << 22;
/// The table of their pages takes 128 MiB of addresses.
const MOST_PAGED_CELLS: u64 = 1 << 36;
/// More cells than this are not listed.
const FEW_CELLS: usize = 32;

/// What a simulator leaves. The state is that of the core that ended the game, but with the steps of all.
type Played = (Ending, State, Game);

pub fn play(deck: &Deck, run: &mut Run) -> Result<Outcome> {
    let (options, seed) = (run.options, run.options.seed.unwrap_or_else(rand::random));
    if deck.cores().is_some_and(|cores| cores > 1) {
        options.do_without_host("on many cores")?;
    }
    let mut console = Console::new(deck, run)?;
    let (ending, state, mut game) = match (deck.cores(), options.simulator) {
        (Some(cores), _) => many_cores(deck, sizes(deck, cores)?, options, seed, &mut console),
        (None, Simulator::Fast) => fast(deck, options, seed, &mut console),
        (None, Simulator::Plain) => plain(deck, options, seed, &mut console),
    };
    let (ending, saved) = console.save(ending, game.saved.take());
    let game = Some(Game { registers: state.registers, heap_was_refused: console.heap_was_refused, saved, ..game });
    let place = ending.is_cut_short().then(|| deck.place(state.address, &state.return_stack));
    Ok(Outcome { game, ..console.finish(ending, state.steps, place) })
}

/// The state and the dice with which a game on one core begins.
fn start(deck: &Deck, seed: u64) -> (Option<&State>, Dice) {
    let position = deck.start.as_ref().map_or(0, |game| game.dice_position);
    (deck.start.as_ref().map(|game| &game.state), Dice::new(seed).at(position))
}

fn saved(state: State, dice: &Dice) -> SavedGame {
    SavedGame { state, dice_position: dice.position(), ..SavedGame::default() }
}

fn fast(deck: &Deck, options: &RunOptions, seed: u64, io: &mut Console) -> Played {
    let (start, dice) = start(deck, seed);
    let mut it = topdeck_sim::Simulator::new(&deck.program, options.limits, dice, tuning(deck, options));
    let ending = match start.map_or(Ok(()), |state| it.restore(state)) {
        Ok(()) => it.run(io).map_or_else(|stop| stopped(stop.cause, stop.step), halted),
        Err(cause) => stopped(cause, 1),
    };
    io.stop_clock();
    let cells = options.list_cells.then(|| few(it.cells())).flatten();
    let saved = options.saves_state.then(|| saved(it.state(), it.dice()));
    let game = Game { cells, saved, profile: profile(deck, options, it.interpreted_counts()), ..Game::default() };
    let state = it.state_without_memory();
    let ending = io.write_back(ending, &mut |point, limits, io| {
        it.rewind(point, limits);
        it.run(io).ok()
    });
    (ending, state, game)
}

fn plain(deck: &Deck, options: &RunOptions, seed: u64, io: &mut Console) -> Played {
    let (start, dice) = start(deck, seed);
    let mut interpreter = Interpreter::new(&deck.program, options.limits, dice);
    let mut counts = vec![0; deck.program.deck.ring().len()];
    let mut ending = start.and_then(|state| interpreter.restore(state).err()).map(|cause| stopped(cause, 1));
    let ending = loop {
        if let Some(ending) = ending {
            break ending;
        }
        let address = interpreter.state().address;
        let step = interpreter.step(io);
        counts[address] += u64::from(step.is_ok());
        ending = step.transpose().map(|result| result.map_or_else(|stop| stopped(stop.cause, stop.step), halted));
    };
    io.stop_clock();
    let saved = options.saves_state.then(|| saved(interpreter.state().clone(), interpreter.dice()));
    let memory = &interpreter.state().memory;
    let cells = (options.list_cells && memory.len() <= FEW_CELLS).then(|| memory.clone());
    let state = interpreter.state_without_memory();
    let ending = io.write_back(ending, &mut |point, limits, io| {
        interpreter.rewind(point, limits);
        interpreter.run(io).ok()
    });
    (ending, state, Game { cells, saved, profile: profile(deck, options, counts), ..Game::default() })
}

fn many_cores(deck: &Deck, sizes: Sizes, options: &RunOptions, seed: u64, io: &mut Console) -> Played {
    // These two limits guard the computer's memory, which all cores share.
    let mut limits = options.limits;
    limits.memory_bytes /= u64::from(sizes.cores);
    limits.call_depth = limits.call_depth.min(limits.memory_bytes as usize / size_of::<usize>());
    let mut run = |cores: &mut dyn Cores| {
        let mut schedule = Schedule::new(sizes);
        if let Some(saved) = deck.start.as_ref().and_then(|game| game.cores.as_ref()) {
            schedule.resume(cores, saved);
        }
        let ending = schedule.run(cores, io, options.saves_state);
        io.stop_clock();
        ending
    };
    let (mut cores, ending, profile): (Box<dyn Cores>, _, _) =
        if options.simulator == Simulator::Plain && !options.profile {
            let mut cores = PlainCores::new(&deck.program, sizes, limits, seed);
            let ending = run(&mut cores);
            (Box::new(cores), ending, Vec::new())
        } else {
            let mut cores = FastCores::new(&deck.program, sizes, limits, seed, tuning(deck, options));
            let (ending, profile) = (run(&mut cores), profile(deck, options, cores.interpreted_counts()));
            (Box::new(cores), ending, profile)
        };
    let cores::Ending { outcome, core, steps, waits, saved, .. } = ending;
    let ending = outcome.map_or_else(|stop| stopped(stop.reason, stop.step), halted);
    let state = State { steps, ..cores.state(core) };
    // Only a core that is alone has the host's files.
    let ending = io.write_back(ending, &mut |point, limits, io| {
        cores.rewind(0, point, limits);
        Schedule::new(sizes).run(&mut *cores, io, false).outcome.ok()
    });
    let game = Game {
        saved: saved.map(SavedGame::from),
        profile,
        cores: Some(sizes.cores),
        core,
        waits: Some(waits),
        ..Game::default()
    };
    (ending, state, game)
}

pub(super) fn sizes(deck: &Deck, cores: u32) -> Result<Sizes> {
    // A stored deck may have been built with a larger memory than the default.
    let private = deck.settings.memory.unwrap_or(deck.end_of_data().clamp(DEFAULT_PRIVATE_CELLS, WINDOW_CELLS.into()));
    if private > WINDOW_CELLS.into() {
        return Err(Error::PrivateMemoryTooLarge(private));
    }
    let shared_cells = deck.shared_cells()?.unwrap_or(DEFAULT_SHARED_CELLS);
    Ok(Sizes { cores, private_cells: private as u32, shared_cells })
}

fn tuning(deck: &Deck, options: &RunOptions) -> Tuning {
    let usual = Tuning::default();
    Tuning {
        // Native code does not count what it plays.
        warm_up: usual.warm_up.filter(|_| !options.profile),
        stack_start: deck.footprint.as_ref().filter(|it| !it.stack.is_empty()).map(|it| it.stack.start),
        paged_cells: deck.end_of_data().clamp(usual.paged_cells, MOST_PAGED_CELLS),
        ..usual
    }
}

fn halted(outcome: machine::Outcome) -> Ending {
    match outcome {
        machine::Outcome::Draw => Ending::Draw,
        machine::Outcome::Alice => Ending::Alice,
        machine::Outcome::Bob => Ending::Bob,
    }
}

fn stopped(reason: impl Into<cores::Reason>, step: u64) -> Ending {
    match reason.into() {
        cores::Reason::Plain(machine::Cause::Interrupted) => Ending::Interrupted,
        reason => Ending::Stopped(Stop::Deck { reason, step }),
    }
}

/// `counts` may go round the deck more than once.
fn profile(deck: &Deck, options: &RunOptions, counts: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let length = if options.profile { deck.program.deck.triples().len() } else { 0 };
    let mut sums = vec![0; length];
    (0..length).cycle().zip(counts).for_each(|(address, count)| sums[address] += count);
    sums
}

fn few(cells: impl Iterator<Item = (BigUint, BigUint)>) -> Option<BTreeMap<BigUint, BigUint>> {
    Some(BTreeMap::from_iter(cells.take(FEW_CELLS + 1))).filter(|cells| cells.len() <= FEW_CELLS)
}
