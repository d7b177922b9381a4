//! The flags that give a program its arguments, its environment and its files, and the notes about them.

use clap::builder::{OsStringValueParser, TypedValueParser};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use topdeck::{FileNotice, Mount};

pub const HEADING: &str = "Arguments and files";

/// Cuts a text at the first `separator`, even if the rest is not Unicode.
fn split(text: &OsStr, separator: &str) -> Option<(OsString, OsString)> {
    use clap_lex::OsStrExt;
    text.split_once(separator).map(|(before, after)| (before.into(), after.into()))
}

/// `PATH` or `HOST::GUEST`.
pub fn mount() -> impl TypedValueParser<Value = Mount> {
    OsStringValueParser::new().try_map(|text| match split(&text, "::") {
        Some((host, guest)) if host.is_empty() || guest.is_empty() => Err("a path must stand on each side of `::`"),
        Some((host, guest)) => Ok(Mount { host: host.into(), guest: Some(guest.into()) }),
        None => Ok(Mount::from(Path::new(&text))),
    })
}

/// `NAME=VALUE`, or a name alone for the value that it has here, if it has one.
pub fn variable() -> impl TypedValueParser<Value = (OsString, Option<OsString>)> {
    OsStringValueParser::new().try_map(|text| match split(&text, "=") {
        Some((name, value)) if !name.is_empty() => Ok((name, Some(value))),
        None if !text.is_empty() => Ok((text.clone(), env::var_os(text))),
        _ => Err("a variable needs a name"),
    })
}

/// A deck that the shell is executing takes its flags from the environment.
pub fn note(notice: &FileNotice, is_command: bool) -> String {
    // The program chose these, so they must not drive the terminal.
    let shown = |path: &Path| {
        String::from_iter(path.to_string_lossy().chars().map(|it| if it.is_control() { '?' } else { it }))
    };
    let grant = |folder| match is_command {
        true => format!("TOPDECK_FLAGS=\"--dir {}\"", shown(folder)),
        false => format!("--dir {}", shown(folder)),
    };
    match notice {
        FileNotice::NotGranted { path, folder } => format!(
            "note: the program wanted `{}`, which is in no granted folder. `{}` grants it",
            shown(path),
            grant(folder)
        ),
        FileNotice::LinkLeadsOut(path) => format!(
            "note: the program wanted `{}`, but a link on the way is absolute or leads out of its granted folder, and \
             --dir follows no such link",
            shown(path)
        ),
        FileNotice::KeptInMemory { path, folder } => format!(
            "note: the program writes `{}` in its own memory, which is lost when it ends. `{}` lets it write \
             real files, in folders that exist",
            shown(path),
            grant(folder)
        ),
        FileNotice::MappingsLost => format!("warning: {}", topdeck::Stop::MappingsLost),
    }
}
