//! A deck that the shell can execute: its cards, after a `#!` line that names `topdeck exec`.

use crate::arguments::{Arguments, Command};
use crate::failure::{Failure, Result};
use crate::run;
use clap::Parser;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// `topdeck exec`. Only the command line and the environment grant anything, and never the deck.
pub fn exec(deck: &Path, arguments: &[OsString]) -> Result<ExitCode> {
    let flags = shlex::split(&env::var("TOPDECK_FLAGS").unwrap_or_default());
    let flags = flags.ok_or_else(|| Failure::usage("TOPDECK_FLAGS has a quotation that is never closed"))?;
    let mut line = Vec::from(["topdeck", "run", "--kind", "cards", "--dir", "."].map(OsString::from));
    line.push(if deck.to_string_lossy().starts_with('-') { Path::new(".").join(deck) } else { deck.into() }.into());
    line.extend(flags.into_iter().chain(["--".into()]).map(OsString::from).chain(arguments.iter().cloned()));
    let Command::Run(mut arguments) = Arguments::parse_from(line).command else { unreachable!("the line says `run`") };
    arguments.is_command = true;
    run::run(&arguments)
}

#[cfg(feature = "compiler")]
pub fn write(file: &Path, deck: &topdeck::Deck) -> Result<()> {
    use topdeck::Error;

    let topdeck = env::current_exe().map_err(Error::cannot("find", Path::new("topdeck")))?;
    let topdeck = topdeck.to_string_lossy();
    // The system ends the interpreter's name at the first space.
    let mut text = match topdeck.contains(char::is_whitespace) {
        true => format!("#!/usr/bin/env -S '{}' exec\n", topdeck.replace('\\', r"\\").replace('\'', r"\'")),
        false => format!("#!{topdeck} exec\n"),
    };
    text += &deck.to_cards();
    // Build systems learn about a compiler, and the sizes of its types, from the strings in what it links.
    text.extend(deck.strings.iter().map(|string| format!("# string {string}\n")));
    crate::files::write(file, text)?;
    #[cfg(unix)]
    if let Some(found) = file.metadata().ok().filter(|found| found.is_file()) {
        use std::os::unix::fs::PermissionsExt;
        // Whoever may read it may execute it.
        let mode = found.permissions().mode();
        let executable = std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2);
        std::fs::set_permissions(file, executable).map_err(Error::cannot("write", file))?;
    }
    Ok(())
}
