//! The command line: it parses flags, calls the library, prints and exits.

mod advice;
mod applicable;
mod arguments;
mod build;
mod doctor;
#[cfg(feature = "compiler")]
mod driver;
mod examples;
mod executable;
mod export;
mod failure;
mod files;
mod interrupt;
mod load;
mod out_of_memory;
mod report;
mod respell;
mod run;
mod screen;
mod streams;
mod terminal;
#[cfg_attr(not(unix), path = "no_tty.rs")]
mod tty;
mod world;

use arguments::{Arguments, Command};
#[cfg(feature = "compiler")]
use driver::drive;
use std::path::Path;
use std::process::ExitCode;
use topdeck::Kind;

fn main() -> ExitCode {
    #[cfg(all(feature = "gpu", target_os = "linux"))]
    quieten_mesa();
    out_of_memory::watch();
    let matches = arguments::command().get_matches_from(respell::command_line(std::env::args_os()));
    let result = match Arguments::from_matches(&matches).unwrap_or_else(|error| error.exit()).command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Build(arguments) => build::build(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Export(arguments) => export::export(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Table(arguments) => export::table(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Cc(line) => drive(Kind::C, &line.arguments),
        Command::Cxx(line) => drive(Kind::Cpp, &line.arguments),
        Command::Exec { deck, line } => executable::exec(&deck, &line.arguments),
        Command::Doctor => doctor::doctor().map(|()| ExitCode::SUCCESS),
        Command::Completions { shell } => completions(shell).map(|()| ExitCode::SUCCESS),
    };
    interrupt::pass_on(result.unwrap_or_else(failure::Failure::report))
}

#[cfg(not(feature = "compiler"))]
fn drive(_: Kind, _: &[std::ffi::OsString]) -> failure::Result<ExitCode> {
    Err(topdeck::Error::NoCompiler.into())
}

fn completions(shell: clap_complete::Shell) -> failure::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::command(), "topdeck", &mut script);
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
