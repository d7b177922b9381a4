//! One program, and how topdeck fares on it.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Far more than any program of the suites needs.
const MAX_STEPS: &str = "--max-steps=20000000000";
/// The limit on a whole build and run, for `timeout`.
const PATIENCE: &str = "600s";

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

pub enum Verdict {
    Passed,
    /// topdeck failed, and said why.
    Stopped(String),
    /// The deck ran to its end with the wrong result.
    Wrong(String),
}

impl Case {
    pub fn play(&self, topdeck: &Path, level: &str) -> io::Result<Verdict> {
        let mut command = Command::new("timeout");
        command.arg(PATIENCE).arg(topdeck).args(["run", "-w", MAX_STEPS]).arg(format!("-O{level}")).args(&self.flags);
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
    pub fn expects(&self, verdict: &Verdict) -> bool {
        match verdict {
            Verdict::Passed => self.known_failure.is_none(),
            Verdict::Stopped(_) => self.known_failure.is_some(),
            Verdict::Wrong(_) => false,
        }
    }
}
