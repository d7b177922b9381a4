//! Programs that must give their native output at each level.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::each;
use crate::error::Result;

/// Far more than any program of the suites needs.
const MAX_STEPS: &str = "--max-steps=20000000000";
/// The limit on a whole build and run, for `timeout`.
const TIMEOUT: &str = "600s";

pub struct Case {
    pub name: String,
    pub source: PathBuf,
    pub flags: Vec<String>,
    /// What the native build prints, unless that changes from build to build, as addresses do.
    pub output: Option<Vec<u8>>,
    /// Whether no type in the source is wider than 64 bits, so that no value in the deck may reach 2^128.
    pub is_narrow: bool,
    pub known_failure: Option<&'static str>,
}

enum Verdict {
    Passed,
    /// topdeck failed, and said why.
    Stopped(String),
    /// The deck ran to its end with the wrong result.
    Wrong(String),
}

impl Case {
    fn play(&self, topdeck: &Path, level: &str) -> Result<Verdict> {
        let mut command = Command::new("timeout");
        command.arg(TIMEOUT).arg(topdeck).args(["run", "-w", MAX_STEPS]).arg(format!("-O{level}")).args(&self.flags);
        command.args(self.is_narrow.then_some("--max-number-bits=128"));
        let played = command.arg(&self.source).stdin(Stdio::null()).output()?;

        let messages = String::from_utf8_lossy(&played.stderr);
        let summary = messages.lines().filter(|line| !line.is_empty()).take(3).collect::<Vec<_>>().join(" | ");
        Ok(match played.status.code() {
            Some(0) if self.output.as_ref().is_none_or(|output| *output == played.stdout) => Verdict::Passed,
            Some(0) => Verdict::Wrong("its output is not the native one".into()),
            Some(124 | 125) if messages.starts_with("error:") => Verdict::Stopped(summary),
            _ => Verdict::Wrong(format!("{} {summary}", played.status)),
        })
    }

    /// A wrong result is never expected, even of a known failure.
    fn expects(&self, verdict: &Verdict) -> bool {
        match verdict {
            Verdict::Passed => self.known_failure.is_none(),
            Verdict::Stopped(_) => self.known_failure.is_some(),
            Verdict::Wrong(_) => false,
        }
    }
}

/// Whether every case gives what is expected of it.
pub fn play_at_each_level(cases: &[Case], topdeck: &Path, levels: &[String]) -> Result<bool> {
    let mut as_expected = true;
    for level in levels {
        let verdicts = each(cases, |case| {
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
