//! Real C, C++ and Rust through the `topdeck` command. Where it can, a test takes a native 32-bit build as its oracle.

mod builds;
mod cores;
mod cpp;
#[cfg(unix)]
mod driver;
mod everyday;
mod exceptions;
mod failures;
mod files;
mod languages;
mod layouts;
mod library;
mod mappings;
mod native;
mod risc_v;

use crate::rig::{Folder, Ran, Run, checkout, topdeck};
use std::path::PathBuf;

/// A file of this folder.
fn fixture(name: &str) -> PathBuf {
    checkout("crates/topdeck/tests/c").join(name)
}

/// Runs a program of one file.
fn run_source(name: &str, source: &str, flags: &[&str]) -> Ran {
    topdeck("run").args(flags).arg(Folder::new().write(name, source)).run("")
}

/// The cards alone, as on a table, where nobody answers questions.
fn without_notes(cards: &str) -> String {
    cards.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect()
}
