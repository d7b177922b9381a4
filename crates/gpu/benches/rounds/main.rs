//! Steps a round, steps a second and stalls of every machine: `./dev shader-rounds [--work N] [FILE...]`.
//!
//! A file is a cartridge or a Piet picture, and its input is the `.in` file beside it. Each runs to its end with no
//! console, from its first step on, and must print what the CPU prints. A deck for many cores runs on one core too.
//! `--work` sets the dispatches of a core in a round.

mod subject;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use subject::{Subject, Tuning};
use topdeck_gpu::{Gpu, Running};
use topdeck_shader::State;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Measure {
    steps: f64,
    rounds: f64,
    passes: f64,
    stalls: f64,
    seconds: f64,
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|it| it != "--bench").peekable();
    let work = arguments.next_if_eq("--work").map(|_| arguments.next().unwrap_or_default().parse()).transpose()?;
    let gpu = Gpu::open()?;
    let tuning = Tuning { work_a_round: work, has_graphics_card: !gpu.is_software() };
    println!("On {}.\n", gpu.name());
    println!("| Program | Machine | Steps | Rounds | Passes | Stalls | Steps a round | Steps a second |");
    println!("|---|---|{}", "--:|".repeat(6));
    // Files of one folder and one machine make a group.
    let mut groups: Vec<(String, Vec<Measure>)> = Vec::new();
    for file in arguments.map(PathBuf::from) {
        let about = |error| format!("{}: {error}", file.display());
        let input = fs::read(file.with_extension("in")).unwrap_or_default();
        for subject in subject::read(&file, &input, tuning).map_err(about)? {
            let group = format!("{}, {}", name(file.parent().unwrap_or(&file)), subject.machine);
            let measure = measure(&gpu, &subject, &input).map_err(about)?;
            let Measure { steps, rounds, passes, stalls, seconds } = measure;
            let (program, machine, a_round, a_second) = (name(&file), subject.machine, steps / rounds, steps / seconds);
            println!(
                "| {program} | {machine} | {steps} | {rounds} | {passes} | {stalls} | {a_round:.0} | {a_second:.0} |"
            );
            match groups.iter_mut().find(|(name, _)| *name == group) {
                Some((_, measures)) => measures.push(measure),
                None => groups.push((group, vec![measure])),
            }
        }
    }
    println!("\n| Geometric mean | Steps a round | Steps a second |\n|---|--:|--:|");
    for (group, measures) in groups {
        let mean = |of: fn(&Measure) -> f64| {
            (measures.iter().map(|it| of(it).ln()).sum::<f64>() / measures.len() as f64).exp()
        };
        println!("| {group} | {:.0} | {:.0} |", mean(|it| it.steps / it.rounds), mean(|it| it.steps / it.seconds));
    }
    Ok(())
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

fn measure(gpu: &Gpu, subject: &Subject, input: &[u8]) -> Result<Measure> {
    let mut computer = Running::new(gpu, subject.graph.clone())?;
    computer.link.limit_steps(Some(0));
    computer.insert(&subject.picture);
    let mut report = computer.advance(1)?;
    while !matches!(report.state, State::Limit | State::Error) {
        report = computer.advance(1)?;
    }
    computer.link.send_input(input);
    computer.link.end_input();
    computer.link.limit_steps(None);

    let (before, start, mut output) = (computer.counts(), Instant::now(), Vec::new());
    while !matches!(report.state, State::Halted | State::Error) {
        report = computer.advance(1)?;
        output.append(&mut report.output);
    }
    let (seconds, after) = (start.elapsed().as_secs_f64(), computer.counts());
    if let Some(message) = report.message {
        return Err(message.into());
    }
    if (&output, report.steps) != (&subject.output, subject.steps) {
        return Err("the shader's output or steps are not the CPU's".into());
    }
    let stalls = (subject.stalls)(&computer.host)?.into();
    let (rounds, passes) = ((after.rounds - before.rounds) as f64, (after.passes - before.passes) as f64);
    Ok(Measure { steps: report.steps as f64, rounds, passes, stalls, seconds })
}
