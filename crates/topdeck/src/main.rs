//! The command line: files, terminals and exit codes.

mod arguments;
mod build;
mod compile_flags;
mod console;
mod deck;
mod failure;
mod files;
mod listing;
mod play;
mod profile;
mod report;
mod run;
mod source;

use arguments::{Arguments, Command};
use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Build(arguments) => build::build(&arguments).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(failure::Failure::report)
}
