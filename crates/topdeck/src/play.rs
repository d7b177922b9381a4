//! Plays a deck on the CPU.

use crate::arguments::{ProgramArguments, RunArguments, SimulatorKind};
use crate::console::Console;
use crate::deck::{LoadedDeck, Provenance};
use crate::failure::{Failure, Result, tell};
use crate::report::{Ending, exit_code, few_cells, place_and_caller};
use crate::{files, interrupt, listing, profile};
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Instant;
use topdeck_machine::assembly::Trap;
use topdeck_machine::{Cause, Dice, Interpreter, Limits, Outcome, Program, State, Stop};
use topdeck_sim::{Simulator, Tuning};

pub fn play(deck: &LoadedDeck, arguments: &RunArguments) -> Result<ExitCode> {
    let program = &deck.program;
    let mut console = Console::new(program, deck.uses_numbers(&arguments.program));
    console.number_bits = arguments.simulator.max_number_bits;
    console.is_seeded = arguments.seed.is_some();
    let (ending, return_stack, counts) = simulate(deck, arguments, &mut console);
    let flushed = console.flush();

    if arguments.stats {
        tell(ending.stats(&program.deck));
    } else if matches!(ending.result, Ok(Outcome::Alice | Outcome::Bob)) && io::stderr().is_terminal() {
        tell(ending.headline());
    }
    show_counts(deck, &counts, arguments)?;
    if let Some(file) = &arguments.report {
        files::write_report(file, ending.json(&program.deck))?;
    }
    let outcome = ending.result.as_ref().map_err(|stop| {
        let help = advice_on_sizes(deck, &arguments.program, &stop.cause, console.has_told_of_refusal);
        failure(program, stop, &return_stack, help)
    })?;
    flushed.map_err(Failure::other)?;
    Ok(exit_code(*outcome, &ending.registers))
}

/// Gives the profile and the annotated assembly, if they were asked for.
pub fn show_counts(deck: &LoadedDeck, counts: &[u64], arguments: &RunArguments) -> Result<()> {
    if arguments.profile {
        tell(profile::tables(&deck.program, counts));
    }
    let heading = deck.heading(&arguments.program).filter(|_| deck.provenance != Provenance::Bare);
    let annotated = || listing::annotated(deck, heading.as_ref(), counts);
    match &arguments.annotate {
        Some(file) if files::is_stream(file) => tell(annotated()),
        Some(file) => files::write(file, annotated())?,
        None => {}
    }
    Ok(())
}

/// Also gives the return stack, and how often each instruction was played, if a profile was asked for.
fn simulate(deck: &LoadedDeck, arguments: &RunArguments, console: &mut Console) -> (Ending, Vec<usize>, Vec<u64>) {
    let (program, limits) = (&deck.program, limits(arguments));
    let dice = Dice::new(arguments.seed.unwrap_or_else(rand::random));
    let mut counts = vec![0; program.deck.triples().len()];
    let length = counts.len();
    let start = Instant::now();
    let (ending, return_stack) = match arguments.simulator.simulator {
        SimulatorKind::Fast => {
            let mut simulator = Simulator::new(program, limits, dice, tuning(deck, arguments));
            let (result, time) = (simulator.run(console), start.elapsed());
            for (address, count) in simulator.interpreted_counts().enumerate() {
                counts[address % length] += count;
            }
            let cells = if arguments.stats { few_cells(simulator.cells()) } else { None };
            let ending = Ending { result, steps: simulator.steps(), registers: simulator.registers(), cells, time };
            (ending, simulator.return_stack())
        }
        SimulatorKind::Plain => {
            let mut interpreter = Interpreter::new(program, limits, dice);
            let result = loop {
                let State { address, steps, .. } = *interpreter.state();
                if interrupt::requested() {
                    break Err(Stop { cause: Cause::StepLimit(steps), address, step: steps + 1 });
                }
                let step = interpreter.step(console);
                counts[address % length] += u64::from(step.is_ok());
                if let Some(result) = step.transpose() {
                    break result;
                }
            };
            let (time, State { steps, registers, memory, return_stack, .. }) =
                (start.elapsed(), interpreter.into_state());
            (Ending { result, steps, registers, cells: few_cells(memory.into_iter()), time }, return_stack)
        }
    };
    (ending, return_stack, counts)
}

pub fn limits(arguments: &RunArguments) -> Limits {
    Limits {
        steps: arguments.max_steps,
        memory_bytes: arguments.simulator.max_memory.saturating_mul(1 << 20),
        number_bits: arguments.simulator.max_number_bits,
        call_depth: arguments.simulator.max_call_depth,
    }
}

pub fn tuning(deck: &LoadedDeck, arguments: &RunArguments) -> Tuning {
    /// The table of their pages takes 128 MiB of addresses.
    const MOST_PAGED_CELLS: u64 = 1 << 36;
    let (usual, footprint) = (Tuning::default(), deck.footprint.as_ref());
    let end = footprint.map_or(0, |it| it.fixed.max(it.heap.end).max(it.arrays.end).max(it.stack.end));
    Tuning {
        // Native code does not count what it plays.
        warm_up: usual.warm_up.filter(|_| !arguments.profile && arguments.annotate.is_none()),
        stack_start: footprint.filter(|it| !it.stack.is_empty()).map(|it| it.stack.start),
        paged_cells: end.clamp(usual.paged_cells, MOST_PAGED_CELLS),
        ..usual
    }
}

/// `more_help` follows the usual advice.
fn failure(program: &Program, stop: &Stop, return_stack: &[usize], more_help: &str) -> Failure {
    let Stop { cause, address, step } = stop;
    let triples = program.deck.triples();
    let (triple, place) = (triples[address % triples.len()], place_and_caller(program, *address, return_stack));
    if interrupt::requested() {
        return interrupt::failure(step - 1, format!("at instruction {address} (`{triple}`){place}"));
    }
    let advice = advice(cause);
    let message = format!("{cause}{place}, at instruction {address} (`{triple}`) in step {step}{advice}{more_help}");
    if cause.is_limit() { Failure::limit(message) } else { Failure::other(message) }
}

pub fn advice(cause: &Cause) -> &'static str {
    match cause {
        Cause::StepLimit(_) => "\nhelp: --max-steps sets this limit",
        Cause::MemoryLimit(_) => "\nhelp: --max-memory sets this limit",
        Cause::OutOfMemory => {
            "\nhelp: the system refused before --max-memory was reached, so raising that will not help"
        }
        Cause::NumberLimit(_) => "\nhelp: --max-number-bits sets this limit",
        Cause::DepthLimit(_) => "\nhelp: if the recursion does end, raise --max-call-depth",
        Cause::StackExhausted => "\nhelp: if the recursion does end, raise --stack",
        Cause::Trap(Trap::NullPointer) => {
            "\nhelp: see that the pointer was set, and that what gave it, such as malloc or strchr, did not give NULL"
        }
        Cause::Trap(Trap::StrayPointer) => {
            "\nhelp: keep a pointer within its array, and keep a distance that may lead outside in an integer"
        }
        Cause::Trap(Trap::DivisionOverflow) => {
            "\nhelp: the quotient does not fit its type, so test for a divisor of -1 first, or use a wider type"
        }
        _ => "",
    }
}

/// Help that depends on how the deck was built, and on whether `malloc` has refused a block.
pub fn advice_on_sizes(deck: &LoadedDeck, flags: &ProgramArguments, cause: &Cause, was_refused: bool) -> &'static str {
    let is_stored = deck.provenance != Provenance::Compiled;
    match cause {
        Cause::StackExhausted if is_stored => "\nhelp: the stack's size is in the cards, so build them again with that",
        _ if !was_refused || cause.is_limit() => "",
        _ if is_stored => "\nhelp: malloc refused a block earlier: build the deck again with a larger --memory",
        _ if flags.memory.is_some() || deck.shared_cells().is_some() => {
            "\nhelp: malloc refused a block earlier: a larger --memory gives it more"
        }
        _ => "\nhelp: malloc refused a block earlier: a larger --max-memory gives it more",
    }
}
