//! The command line: files, terminals and exit codes.

mod applicable;
mod arguments;
mod brainfuck;
mod build;
mod clock;
mod compile_flags;
mod computer;
mod console;
mod cores;
mod deck;
mod deck_on_shader;
mod doctor;
mod ending;
mod examples;
mod export;
mod failure;
mod files;
mod interrupt;
mod kind;
mod listing;
mod on_shader;
mod out_of_memory;
mod piet;
mod play;
mod profile;
mod progress;
mod report;
mod run;
mod run_brainfuck;
mod shader_flags;
mod source;
mod streams;
mod table;

use arguments::{Arguments, Command};
use clap::{CommandFactory, FromArgMatches};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(all(feature = "gpu", target_os = "linux"))]
    quieten_mesa();
    out_of_memory::watch();
    let result = match parse().command {
        Command::Run(arguments) => run::run(arguments),
        Command::Build(arguments) => build::build(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Export(arguments) => export::export(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Table(arguments) => table::table(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Doctor => doctor::doctor().map(|()| ExitCode::SUCCESS),
        Command::Completions { shell } => completions(shell).map(|()| ExitCode::SUCCESS),
    };
    interrupt::pass_on(result.unwrap_or_else(failure::Failure::report))
}

fn parse() -> Arguments {
    let mut command = Arguments::command();
    let matches = command.try_get_matches_from_mut(compile_flags::respell(std::env::args_os()));
    let matches = matches.unwrap_or_else(|error| error.exit());
    applicable::note_typed(&command, &matches);
    Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn completions(shell: clap_complete::Shell) -> failure::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "topdeck", &mut script);
    files::write(Path::new("-"), script)
}

/// Mesa would look for a Wayland display to choose its device by, and print errors on finding none.
#[cfg(all(feature = "gpu", target_os = "linux"))]
#[allow(unsafe_code)]
fn quieten_mesa() {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that `main` does, so no other thread reads the environment meanwhile.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
