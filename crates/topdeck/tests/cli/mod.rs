//! The command line as a stranger meets it: with odd files, pipes and signals.

mod commands;
mod limits;
mod readers;
mod saved;
mod seeded;
#[cfg(unix)]
mod signals;
