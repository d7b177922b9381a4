//! Runs suites of C programs on the `topdeck` command. The oracle is a native 32-bit build.

mod case;
mod csmith;
mod everyday;
mod native;
mod parallel;
mod torture;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io, thread};

use clap::{Parser, ValueEnum};

use crate::case::{Case, Verdict};

const LEVELS: [&str; 5] = ["0", "1", "2", "s", "z"];

#[derive(Parser)]
#[command(name = "./dev conformance")]
struct Arguments {
    suite: Suite,
    /// Only these programs: names for torture, seeds for csmith, seeds or ranges such as 1-300 for everyday
    only: Vec<String>,
    /// Only the fixed sample that CI runs
    #[arg(long, conflicts_with = "only")]
    sample: bool,
    /// The optimisation levels [default: 0,2; everyday takes all five in turn, one for each program]
    #[arg(long, value_delimiter = ',', value_parser = LEVELS)]
    levels: Option<Vec<String>>,
    /// How many programs to run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
    /// The command to test [default: the one built beside this program]
    #[arg(long)]
    topdeck: Option<PathBuf>,
    /// Only make the programs and their native results
    #[arg(long)]
    prepare: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    Torture,
    Csmith,
    Everyday,
}

/// Which of a suite's programs to run.
pub enum Selection<'a> {
    All,
    Sample,
    Only(&'a [String]),
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> io::Result<bool> {
    let this_program = env::current_exe()?;
    let topdeck = arguments.topdeck.clone().unwrap_or_else(|| this_program.with_file_name("topdeck"));
    let jobs = arguments.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    // Programs and native results are kept in the build folder, for the next run.
    let folder = this_program.with_file_name("../conformance");
    fs::create_dir_all(&folder)?;
    let folder = folder.canonicalize()?;

    let selection = match &arguments.only[..] {
        [] if arguments.sample => Selection::Sample,
        [] => Selection::All,
        only => Selection::Only(only),
    };
    let levels_or =
        |usual: &[&str]| arguments.levels.clone().unwrap_or_else(|| usual.iter().map(|&level| level.into()).collect());
    let cases = match arguments.suite {
        Suite::Torture => torture::cases(&folder, &selection, jobs)?,
        Suite::Csmith => csmith::cases(&folder.join("csmith"), &selection, jobs)?,
        Suite::Everyday => {
            let cases = at_least_one(everyday::prepare(&folder.join("everyday"), &selection, jobs)?)?;
            return Ok(arguments.prepare || everyday::run(&cases, &topdeck, &levels_or(&LEVELS), jobs)?);
        }
    };
    let cases = at_least_one(cases)?;
    Ok(arguments.prepare || play_at_each_level(&cases, &topdeck, &levels_or(&["0", "2"]), jobs)?)
}

fn at_least_one<T>(cases: Vec<T>) -> io::Result<Vec<T>> {
    if cases.is_empty() { Err(io::Error::other("no program was selected that has a native result")) } else { Ok(cases) }
}

fn play_at_each_level(cases: &[Case], topdeck: &Path, levels: &[String], jobs: usize) -> io::Result<bool> {
    let mut as_expected = true;
    for level in levels {
        let verdicts = parallel::map(cases, jobs, |case| {
            let verdict = case.play(topdeck, level)?;
            report(case, level, &verdict);
            Ok(verdict)
        })?;
        let passed = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Passed)).count();
        println!("-O{level}: {passed} of {} passed", cases.len());
        as_expected &= cases.iter().zip(&verdicts).all(|(case, verdict)| case.expects(verdict));
    }
    Ok(as_expected)
}

fn report(case: &Case, level: &str, verdict: &Verdict) {
    let name = &case.name;
    match (verdict, case.known_failure) {
        (Verdict::Passed, None) => {}
        (Verdict::Passed, Some(_)) => println!("{name} -O{level}: passes, but is listed as a known failure"),
        (Verdict::Stopped(_), Some(cause)) => println!("{name} -O{level}: known failure: {cause}"),
        (Verdict::Stopped(message), None) => println!("{name} -O{level}: FAILED: {message}"),
        (Verdict::Wrong(how), _) => println!("{name} -O{level}: WRONG: {how}"),
    }
}
