//! Plays a deck on many cores, on the CPU.

use crate::arguments::{ProgramArguments, RunArguments, SimulatorKind};
use crate::console::Console;
use crate::deck::LoadedDeck;
use crate::failure::{Failure, Result, tell};
use crate::report::{self, exit_code, place_and_caller};
use crate::{files, interrupt, play};
use clap::{Args, value_parser};
use num_bigint::BigUint;
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Instant;
use topdeck_machine::cores::{self, Cores, Ending, Fault, MAX_CORES, PlainCores, Reason, Sizes, Stop, WINDOW_CELLS};
use topdeck_machine::{Cause, Io, Outcome, Player, Program, Question, State, Stream};
use topdeck_sim::FastCores;

/// The compiler ends its stack here. The gap above makes an overflow fault before it reaches shared memory.
const DEFAULT_PRIVATE_CELLS: u64 = WINDOW_CELLS as u64 / 16 * 15;
/// For a deck whose needs are not known.
const DEFAULT_SHARED_CELLS: u32 = 1 << 22;

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Many cores")]
pub struct CoreFlags {
    /// Play the deck on this many card machines, which share some memory
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_CORES)))]
    pub cores: Option<u32>,

    /// The cells of shared memory [default: enough for the program]
    #[arg(long, value_name = "CELLS", value_parser = value_parser!(u32).range(1..=i64::from(WINDOW_CELLS)))]
    pub shared: Option<u32>,
}

/// How many cores are to play the deck, or `None` for the plain machine.
pub fn count(deck: &LoadedDeck, flags: &ProgramArguments) -> Option<u32> {
    let shares = deck.shared_cells().is_some() || flags.cores.shared.is_some();
    flags.cores.cores.or(deck.made_for.and_then(|settings| settings.cores)).or(shares.then_some(1))
}

/// `--shared`, or else what the program needs, if that is known.
pub fn shared_cells(deck: &LoadedDeck, flags: &ProgramArguments) -> Result<Option<u32>> {
    match (flags.cores.shared, deck.shared_cells()) {
        (Some(given), Some(needed)) if given < needed => Err(Failure::usage(format!(
            "the program needs {needed} cells of shared memory, and --shared gives {given}"
        ))),
        (given, needed) => {
            let made_for = deck.made_for.filter(|settings| settings.cores.is_some());
            Ok(given.or(made_for.map(|settings| settings.shared_cells.min(WINDOW_CELLS))).or(needed))
        }
    }
}

fn sizes(deck: &LoadedDeck, flags: &ProgramArguments) -> Result<Sizes> {
    // A stored deck may have been built with a larger --memory.
    let end = deck.footprint.as_ref().map_or(0, |it| it.fixed.max(it.heap.end).max(it.arrays.end).max(it.stack.end));
    let private = flags.memory.unwrap_or(end.clamp(DEFAULT_PRIVATE_CELLS, WINDOW_CELLS.into()));
    let private_cells = u32::try_from(private).ok().filter(|&cells| cells <= WINDOW_CELLS).ok_or_else(|| {
        Failure::usage(format!("each core can have a --memory of at most {WINDOW_CELLS} cells, not {private}"))
    })?;
    let shared_cells = shared_cells(deck, flags)?.unwrap_or(DEFAULT_SHARED_CELLS);
    Ok(Sizes { cores: count(deck, flags).unwrap_or(1), private_cells, shared_cells })
}

pub fn play(deck: &LoadedDeck, arguments: &RunArguments) -> Result<ExitCode> {
    let (program, sizes) = (&deck.program, sizes(deck, &arguments.program)?);
    let is_profiled = arguments.profile || arguments.annotate.is_some();
    let mut console =
        FirstAbort { console: Console::new(program, deck.uses_numbers(&arguments.program)), has_aborted: false };
    console.console.number_bits = arguments.simulator.max_number_bits;
    console.console.is_seeded = arguments.seed.is_some();
    let start = Instant::now();
    let (ending, mut state, counts) = simulate(deck, sizes, arguments, is_profiled, &mut console);
    let return_stack = std::mem::take(&mut state.return_stack);
    let summary = summary(&ending, state, start);
    let flushed = console.console.flush();

    if arguments.stats {
        tell(format!("{}\n{}", summary.stats(&program.deck), stats(&ending, sizes)));
    } else if matches!(ending.outcome, Ok(Outcome::Alice | Outcome::Bob)) && io::stderr().is_terminal() {
        tell(summary.headline());
    }
    play::show_counts(deck, &counts, arguments)?;
    if let Some(file) = &arguments.report {
        let mut json = summary.json(&program.deck);
        (json["cores"], json["core"]) = (sizes.cores.into(), ending.core.into());
        (json["barriers"], json["span"]) = (ending.barriers.into(), ending.span.into());
        files::write_report(file, json)?;
    }
    let outcome = ending.outcome.as_ref().map_err(|stop| {
        let cause = plain_cause(&stop.reason);
        let help = play::advice_on_sizes(deck, &arguments.program, &cause, console.console.has_told_of_refusal);
        failure(program, stop, &return_stack, ending.steps, help)
    })?;
    flushed.map_err(Failure::other)?;
    Ok(exit_code(*outcome, &summary.registers))
}

/// Also gives the state of the core that ended the game, and how often each instruction was played.
fn simulate(
    deck: &LoadedDeck,
    sizes: Sizes,
    arguments: &RunArguments,
    is_profiled: bool,
    io: &mut dyn Io,
) -> (Ending, State, Vec<u64>) {
    let program = &deck.program;
    let (mut limits, seed) = (play::limits(arguments), arguments.seed.unwrap_or_else(rand::random));
    // These two guard the computer's memory, which all cores share.
    limits.memory_bytes /= u64::from(sizes.cores);
    limits.call_depth = limits.call_depth.min(limits.memory_bytes as usize / size_of::<usize>());
    let mut counts = vec![0; program.deck.triples().len()];
    let mut run = |cores: &mut dyn Cores| {
        let ending = cores::run(cores, sizes, io);
        let state = cores.state(ending.core);
        (ending, state)
    };
    let (ending, state) = if matches!(arguments.simulator.simulator, SimulatorKind::Plain) && !is_profiled {
        run(&mut PlainCores::new(program, sizes, limits, seed))
    } else {
        let mut cores = FastCores::new(program, sizes, limits, seed, play::tuning(deck, arguments));
        let (result, length) = (run(&mut cores), counts.len());
        cores.interpreted_counts().enumerate().for_each(|(address, count)| counts[address % length] += count);
        result
    };
    (ending, state, counts)
}

fn plain_cause(reason: &Reason) -> Cause {
    if let Reason::Plain(cause) = reason { cause.clone() } else { Cause::Io(reason.to_string()) }
}

/// The ending as a plain machine would tell it.
fn summary(ending: &Ending, state: State, start: Instant) -> report::Ending {
    let result = ending.outcome.clone().map_err(|Stop { reason, address, step, .. }| topdeck_machine::Stop {
        cause: plain_cause(&reason),
        address,
        step,
    });
    report::Ending { result, steps: ending.steps, registers: state.registers, cells: None, time: start.elapsed() }
}

fn stats(ending: &Ending, sizes: Sizes) -> String {
    let Ending { core, span, barriers, fetch_batches, .. } = ending;
    format!(
        "Cores: {} (the registers are core {core}'s). Barriers: {barriers}. Batches of fetches: {fetch_batches}\n\
         With all cores playing at once, the game takes as long as {span} steps",
        sizes.cores
    )
}

/// `more_help` follows the usual advice.
fn failure(program: &Program, stop: &Stop, return_stack: &[usize], steps: u64, more_help: &str) -> Failure {
    let Stop { core, reason, address, step } = stop;
    let triples = program.deck.triples();
    let (triple, place) = (triples[address % triples.len()], place_and_caller(program, *address, return_stack));
    if interrupt::requested() {
        return interrupt::failure(steps, format!("on core {core}, at instruction {address}{place}"));
    }
    let message = match reason {
        Reason::Barrier { waiting } => format!(
            "a barrier can never complete: core {waiting} waits at it, and core {core} has halted{place}\n\
             help: every core must reach each barrier"
        ),
        _ => {
            let advice = [advice(reason), more_help].concat();
            format!("core {core}: {reason}{place}, at instruction {address} (`{triple}`) in its step {step}{advice}")
        }
    };
    if reason.is_limit() { Failure::limit(message) } else { Failure::other(message) }
}

fn advice(reason: &Reason) -> &'static str {
    match reason {
        Reason::Plain(Cause::StepLimit(_)) => "\nhelp: --max-steps sets this limit, for each core",
        Reason::Plain(Cause::MemoryLimit(_)) => "\nhelp: that is this core's part of --max-memory",
        Reason::Plain(Cause::DepthLimit(_)) => {
            "\nhelp: if the recursion does end, raise --max-call-depth, and --max-memory, which the cores share"
        }
        Reason::Plain(cause) => play::advice(cause),
        Reason::Fault(Fault::Input | Fault::Output) => {
            "\nhelp: every core runs the whole program, so test `topdeck_core() == 0` first"
        }
        Reason::Fault(Fault::PastPrivate { .. }) => "\nhelp: --memory sets its size",
        Reason::Fault(Fault::PastShared { .. }) => "\nhelp: if the index is within its array, raise --shared",
        _ => "",
    }
}

/// A failed assertion is told once, however many cores it fails on.
struct FirstAbort<'a> {
    console: Console<'a>,
    has_aborted: bool,
}

impl Io for FirstAbort<'_> {
    fn input(&mut self, player: Player) -> std::result::Result<BigUint, Cause> {
        self.console.input(player)
    }

    fn output(&mut self, stream: Stream, value: &BigUint) -> std::result::Result<(), Cause> {
        self.console.output(stream, value)
    }

    fn abort(&mut self, reason: &str, address: usize, return_stack: &[usize]) {
        if !std::mem::replace(&mut self.has_aborted, true) {
            self.console.abort(reason, address, return_stack);
        }
    }

    fn answer(&mut self, question: Question, number: u64) -> std::result::Result<Option<u64>, Cause> {
        self.console.answer(question, number)
    }

    fn is_interrupted(&self) -> bool {
        self.console.is_interrupted()
    }
}
