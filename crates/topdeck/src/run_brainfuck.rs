//! Runs Brainfuck on the CPU or the shader computer, and says how it ended.

use crate::arguments::RunArguments;
use crate::brainfuck::LoadedBrainfuck;
use crate::failure::{Failure, Result, tell};
use crate::files;
use crate::progress::Progress;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;
use topdeck_brainfuck::{Classic, Engine, Folded, Io, RunError, Stop};

/// The steps between two looks at the clock.
const SLICE: u64 = 1 << 24;

pub struct Ending {
    pub result: Result<Stop>,
    pub steps: u64,
    /// What else the run took, by the report's names.
    pub counts: Vec<(&'static str, u64)>,
    pub ran_on: String,
}

pub fn run(loaded: &LoadedBrainfuck, arguments: &RunArguments) -> Result<ExitCode> {
    if arguments.numbers || arguments.profile || arguments.annotate.is_some() {
        return Err(Failure::usage("--numbers, --profile and --annotate are for decks, not for Brainfuck"));
    }
    let start = Instant::now();
    let ending =
        if arguments.placement.is_shader()? { on_shader(loaded, arguments)? } else { on_cpu(loaded, arguments)? };
    let Ending { result, steps, counts, ran_on } = ending;
    let outcome = match result {
        Ok(Stop::Halted) => "halted",
        Ok(Stop::Limit) => "limit",
        Err(_) => "fault",
    };
    if arguments.stats {
        let counts: String = counts.iter().map(|(name, count)| format!(", {count} {name}")).collect();
        tell(format!("Ended ({outcome}) after {steps} steps{counts}, in {:.1?} on {ran_on}", start.elapsed()));
    }
    if let Some(file) = &arguments.report {
        let mut report = json!({ "outcome": outcome, "steps": steps });
        counts.iter().for_each(|&(name, count)| report[name] = count.into());
        files::write(file, format!("{report}\n"))?;
    }
    match result? {
        Stop::Halted => Ok(ExitCode::SUCCESS),
        Stop::Limit => Err(Failure::limit(format!("stopped after {steps} steps\nhelp: --max-steps sets this limit"))),
    }
}

#[cfg(feature = "gpu")]
use crate::on_shader::run as on_shader;

#[cfg(not(feature = "gpu"))]
fn on_shader(_: &LoadedBrainfuck, _: &RunArguments) -> Result<Ending> {
    Err(Failure::other("cannot run shaders: this topdeck was built without its `gpu` feature"))
}

fn on_cpu(loaded: &LoadedBrainfuck, arguments: &RunArguments) -> Result<Ending> {
    let program = loaded.program()?;
    let mut engine: Box<dyn Engine> = if arguments.program.brainfuck.classic {
        Box::new(Classic::new(&program, loaded.settings.end_of_input))
    } else {
        Box::new(Folded::new(&program, loaded.settings, loaded.cells))
    };
    let limit = arguments.max_steps.unwrap_or(u64::MAX);
    let (mut input, mut progress) = (io::stdin().lock(), Progress::new());
    let mut input_ended = false;
    let result = loop {
        let mut io = Io::new(&mut input, &mut progress);
        io.input_ended = input_ended;
        let result = engine.run(&mut io, limit.min(engine.steps().saturating_add(SLICE)));
        input_ended = io.input_ended;
        progress.pass_on().map_err(cannot_stream)?;
        match result {
            Ok(Stop::Limit) if engine.steps() < limit => progress.show(format_args!("{} steps", engine.steps())),
            _ => break result,
        }
    };
    progress.flush().map_err(cannot_stream)?;
    let result = result.map_err(|error| match error {
        RunError::LeftTape { position, .. } => loaded.failure_at(position.offset, error),
        RunError::Io(cause) => cannot_stream(cause),
    });
    Ok(Ending { result, steps: engine.steps(), counts: Vec::new(), ran_on: "the CPU".into() })
}

pub fn cannot_stream(cause: io::Error) -> Failure {
    Failure::other(format!("cannot read the input or write the output: {cause}"))
}
