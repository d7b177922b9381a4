//! Programs that must give their native output at each level.

use std::fs::File;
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
    /// The file on its standard input.
    pub input: Option<PathBuf>,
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
        let input = self.input.as_ref().map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from);
        let played = command.arg(&self.source).stdin(input).output()?;

        let messages = String::from_utf8_lossy(&played.stderr);
        let summary = messages.lines().filter(|line| !line.is_empty()).take(3).collect::<Vec<_>>().join(" | ");
        Ok(match played.status.code() {
            Some(0) if self.output.as_ref().is_none_or(|output| *output == played.stdout) => Verdict::Passed,
            Some(0) => Verdict::Wrong("its output is not the native one".into()),
            Some(124 | 125) if messages.starts_with("error:") => Verdict::Stopped(summary),
            _ => Verdict::Wrong(format!("{} {summary}", played.status)),
        })
    }

    /// Prints what is of note, and says whether it is expected. A wrong result never is, even of a known failure.
    fn report(&self, level: &str, verdict: &Verdict) -> bool {
        let (is_expected, remark) = match (verdict, self.known_failure) {
            (Verdict::Passed, None) => return true,
            (Verdict::Passed, Some(_)) => (false, "passes, but is listed as a known failure".into()),
            (Verdict::Stopped(_), Some(cause)) => (true, format!("known failure: {cause}")),
            (Verdict::Stopped(message), None) => (false, format!("FAILED: {message}")),
            (Verdict::Wrong(how), _) => (false, format!("WRONG: {how}")),
        };
        println!("{} -O{level}: {remark}", self.name);
        is_expected
    }
}

/// Whether every case gives what is expected of it.
pub fn play_at_each_level(cases: &[Case], topdeck: &Path, levels: &[String]) -> Result<bool> {
    let mut as_expected = true;
    for level in levels {
        let verdicts = each(cases, |case| {
            let verdict = case.play(topdeck, level)?;
            Ok((matches!(verdict, Verdict::Passed), case.report(level, &verdict)))
        })?;
        let passed = verdicts.iter().filter(|(has_passed, _)| *has_passed).count();
        println!("-O{level}: {passed} of {} passed", cases.len());
        as_expected &= verdicts.iter().all(|(_, is_expected)| *is_expected);
    }
    Ok(as_expected)
}
