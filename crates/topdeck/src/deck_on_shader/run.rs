//! Plays a deck on the shader computer, and says how the game ended.

use super::{Packed, design};
use crate::arguments::RunArguments;
use crate::computer::graph_failure;
use crate::deck::{LoadedDeck, Provenance};
use crate::failure::{Failure, Result, tell};
use crate::on_shader::{self, Run};
use crate::report::{Ending, exit_code, place_and_caller};
use crate::{files, interrupt, play};
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Instant;
use topdeck_machine::assembly::Watch;
use topdeck_machine::{Cause, Outcome, Question, Stop};
use topdeck_shader::cards::{self, Core, Mode, Snapshot};
use topdeck_shader::{Report, State};

pub fn run(deck: &LoadedDeck, arguments: &RunArguments) -> Result<ExitCode> {
    let program = &deck.program;
    let (mut played, seed) = (program.clone(), arguments.seed.unwrap_or_else(rand::random));
    // The console would answer that it is a terminal, and `read` would then stop at each line of a file.
    if !io::stdin().is_terminal() {
        let asks_kind = |watch: &Watch| matches!(watch, Watch::Ask { question: Question::StreamKind, .. });
        played.watches.values_mut().for_each(|watches| watches.retain(|watch| !asks_kind(watch)));
    }
    let packed = [Packed::with_program(deck, &played, &arguments.program, Some(seed))?];
    let design = design(&packed, on_shader::fitting(arguments))?;
    let picture = packed[0].picture()?;
    let graph = cards::graph(&design).map_err(graph_failure)?;
    let snapshot = Snapshot::new(&design, &graph);

    let start = Instant::now();
    let regions = ["core", "memory", if design.cores.is_some() { "census" } else { "port" }];
    let Run { report, mut counts, ran_on, regions: [blocks, memory, census] } =
        on_shader::run(graph, &picture, arguments, 1, regions)?;
    let cores: Vec<Core> = (0..design.cores.unwrap_or(1)).map(|number| snapshot.core(&blocks, number)).collect();
    let named = snapshot.named_core(&census);
    let core = &cores[named as usize];
    counts.push(("stalls", cores.iter().map(|core| u64::from(core.stalls)).sum()));

    let result = outcome(&report, core.mode).map_err(|cause| Stop { cause, address: core.state.address, step: 0 });
    let registers = core.state.registers.clone();
    let ending = Ending { result, steps: report.steps, registers, cells: None, time: start.elapsed() };
    let place = |number: u32, address| {
        place_and_caller(program, address, &snapshot.return_stack(&memory, number, cores[number as usize].depth))
    };
    if cores.iter().any(|core| core.was_refused) {
        tell("note: malloc refused a block. A larger --memory, when the program is built, gives it more");
    }
    if let Some((number, address)) = (0..).zip(&cores).find_map(|(number, core)| Some((number, core.abort_at?))) {
        for watch in program.watches_at(address) {
            if let Watch::Abort(reason) = watch {
                tell(format!("error: {reason}{}", place(number, address)));
            }
        }
    }
    if arguments.stats {
        let counts: Vec<String> = counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
        tell(format!("{}\nOn {ran_on}: {}", ending.stats(&program.deck), counts.join(", ")));
    } else if matches!(ending.result, Ok(Outcome::Alice | Outcome::Bob)) && io::stderr().is_terminal() {
        tell(ending.headline());
    }
    if let Some(file) = &arguments.report {
        let mut json = ending.json(&program.deck);
        counts.extend(design.cores.iter().flat_map(|&cores| [("cores", cores.into()), ("core", named.into())]));
        counts.iter().for_each(|&(name, count)| json[name] = count.into());
        files::write_report(file, json)?;
    }
    match ending.result {
        Ok(outcome) => Ok(exit_code(outcome, &ending.registers)),
        Err(_) => Err(failure(deck, &report, core, &place(named, core.state.address), cores.len() > 1)),
    }
}

/// A report tells only a limit from a fault, so those two causes stand for all.
fn outcome(report: &Report, mode: Mode) -> std::result::Result<Outcome, Cause> {
    match (report.state, mode) {
        (State::Halted, Mode::Alice) => Ok(Outcome::Alice),
        (State::Halted, Mode::Bob) => Ok(Outcome::Bob),
        (State::Halted, _) => Ok(Outcome::Draw),
        _ if report.state == State::Limit || mode.is_limit() => Err(Cause::StepLimit(report.steps)),
        _ => Err(Cause::Io(report.message.clone().unwrap_or_default())),
    }
}

fn failure(deck: &LoadedDeck, report: &Report, core: &Core, place: &str, has_many: bool) -> Failure {
    let (triples, address) = (deck.program.deck.triples(), core.state.address);
    let there = format!("(`{}`){place}", triples[address % triples.len()]);
    let Some(message) = &report.message else {
        if interrupt::requested() {
            return interrupt::failure(report.steps, format!("at instruction {address} {there}"));
        }
        let help = format!("help: --max-steps sets this limit{}", if has_many { ", for each core" } else { "" });
        let steps = report.steps;
        return Failure::limit(format!(
            "the game is still going after {steps} steps, at instruction {address} {there}\n{help}"
        ));
    };
    let advice = match core.mode {
        Mode::TooWide => "\nhelp: numbers on the CPU have no such limit",
        Mode::BeyondMemory if deck.footprint.is_none() && deck.made_for.is_none() => {
            "\nhelp: --memory sets its size. A compiled deck needs less as source, with its notes or as a cartridge, \
             which say where its stack starts"
        }
        Mode::BeyondMemory if deck.provenance == Provenance::Compiled => {
            "\nhelp: --memory sets its size. If a recursion fills it and does end, raise --stack"
        }
        Mode::BeyondMemory => "\nhelp: --memory sets its size",
        Mode::BeyondShared => "\nhelp: if the index is within its array, raise --shared",
        Mode::TooDeep => "\nhelp: if the recursion does end, raise --call-depth",
        Mode::StackExhausted => "\nhelp: if the recursion does end, raise --stack",
        Mode::NotFirstCore => "\nhelp: every core runs the whole program, so test `topdeck_core() == 0` first",
        Mode::Race => "\nhelp: put a barrier between the writes and this access",
        Mode::Trapped(trap) => play::advice(&Cause::Trap(trap)),
        Mode::Draw | Mode::Alice => "\nhelp: every core must reach each barrier",
        _ => "",
    };
    let message = format!("{message} {there}, after {} steps{advice}", report.steps);
    if core.mode.is_limit() { Failure::limit(message) } else { Failure::other(message) }
}
