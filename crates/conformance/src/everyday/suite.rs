//! Plays each seed's program in one way, and judges what it gives.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use super::MAY_STOP;
use super::oracle::{self, Case};
use crate::error::Result;
use crate::{Selection, each, native};

const PROGRAMS: usize = 2000;
const SAMPLE: usize = 40;
/// Far more than any program needs.
const LIMITS: &[&str] = &["--max-steps=200000000", "--max-number-bits=128"];
/// The limit on a build or a run, for `timeout`.
const TIMEOUT: &str = "120s";
/// The status of a run that reached one of its limits, which is no right way to stop.
const AT_A_LIMIT: i32 = 124;

#[derive(Debug, PartialEq)]
enum Verdict {
    Agrees,
    StopsRightly,
    Fails(String),
}

/// The programs of the first seeds, from 1 up, on which gcc and clang agree.
pub fn prepare(folder: &Path, selection: &Selection) -> Result<Vec<Case>> {
    native::prepare(folder)?;
    selection.seeded(PROGRAMS, SAMPLE, |seed| oracle::case(folder, seed))
}

/// Whether every program agrees or stops rightly. A seed alone decides its level, and whether its deck is stored.
pub fn run(cases: &[Case], topdeck: &Path, levels: &[String]) -> Result<bool> {
    let verdicts = each(cases, |case| {
        let (turn, level) = (case.seed as usize / levels.len(), &levels[case.seed as usize % levels.len()]);
        let (played, commands) = play(case, topdeck, level, turn % 2 == 1)?;
        let [output, messages] = [&played.stdout, &played.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let verdict = judge(&case.output, case.dies, played.status.code(), &output, &messages);
        if let Verdict::Fails(how) = &verdict {
            println!("{} -O{level}: FAILED: {how}\n    {commands} < {}", case.seed, case.input.display());
        }
        Ok(verdict)
    })?;
    let count = |wanted| verdicts.iter().filter(|&verdict| *verdict == wanted).count();
    let (agreed, stopped) = (count(Verdict::Agrees), count(Verdict::StopsRightly));
    let (dying, failed) = (cases.iter().filter(|case| case.dies).count(), cases.len() - agreed - stopped);
    println!("of {}, {agreed} agree, {stopped} stop rightly and {failed} fail; natively {dying} die", cases.len());
    Ok(failed == 0)
}

/// Also gives the commands, for a person to repeat.
fn play(case: &Case, topdeck: &Path, level: &str, is_stored: bool) -> Result<(Output, String)> {
    let mut commands = Vec::new();
    let mut call = |arguments: &[&str]| {
        commands.push(format!("{} {}", topdeck.display(), arguments.join(" ")));
        Command::new("timeout").arg(TIMEOUT).arg(topdeck).args(arguments).stdin(File::open(&case.input)?).output()
    };
    let (source, level) = (case.source.to_string_lossy(), format!("-O{level}"));
    let played = if is_stored {
        let deck = case.source.with_extension("cards").to_string_lossy().into_owned();
        let built = call(&["build", "-w", &level, &source, "-o", &deck])?;
        if built.status.success() {
            let played = call(&[&["run", &deck], LIMITS].concat())?;
            fs::remove_file(deck)?;
            played
        } else {
            built
        }
    } else {
        call(&[&["run", "-w", &level, &source], LIMITS].concat())?
    };
    Ok((played, commands.join(" && ")))
}

fn judge(expected: &str, dies: bool, status: Option<i32>, output: &str, messages: &str) -> Verdict {
    let error = messages.lines().find(|line| line.starts_with("error:"));
    let is_stop = error.is_some() && status.is_some_and(|status| status != 0 && status != AT_A_LIMIT);
    let is_prefix = expected.starts_with(output);
    if status == Some(0) && output == expected && !dies {
        Verdict::Agrees
    } else if is_stop && is_prefix && output.lines().any(|line| line == MAY_STOP) {
        Verdict::StopsRightly
    } else if status == Some(0) || !is_prefix {
        let same = output.lines().zip(expected.lines()).take_while(|(ours, theirs)| ours == theirs).count();
        let ours = output.lines().nth(same).unwrap_or("the end");
        let theirs = expected.lines().nth(same).unwrap_or(if dies { "a signal" } else { "the end" });
        Verdict::Fails(format!("line {} is `{ours}`, but natively `{theirs}`", same + 1))
    } else {
        let status = status.map_or("a signal".into(), |status| format!("status {status}"));
        Verdict::Fails(format!("it ends with {status}: {}", error.unwrap_or(messages.trim())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NATIVE: &str = "1\nmay stop\n2\n";

    #[test]
    fn a_stop_is_right_only_where_the_program_allows_it_and_with_an_error() {
        let is_right =
            |status, output, messages| judge(NATIVE, false, status, output, messages) == Verdict::StopsRightly;
        assert!(is_right(Some(125), "1\nmay stop\n", "error: far"));
        assert!(!is_right(Some(125), "1\n", "error: far"));
        assert!(!is_right(Some(125), "1\nmay stop\n3\n", "error: far"));
        assert!(!is_right(Some(101), "1\nmay stop\n", "panicked"));
        assert!(!is_right(Some(AT_A_LIMIT), "1\nmay stop\n", "error: too many steps"));
    }

    #[test]
    fn a_program_that_dies_natively_must_stop() {
        assert_eq!(judge(NATIVE, false, Some(0), NATIVE, ""), Verdict::Agrees);
        assert!(matches!(judge(NATIVE, true, Some(0), NATIVE, ""), Verdict::Fails(_)));
    }
}
