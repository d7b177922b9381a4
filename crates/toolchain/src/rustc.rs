//! Turns a Rust file or a Cargo package into one module that holds what it uses of the standard library.
//!
//! rustc leaves bitcode where it would leave machine code, and writes down what it would give the linker. We link that.

mod cargo;
mod link;

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use topdeck_backend::Level;

pub use self::cargo::PackageError;
use crate::{Error, Source, Warning, tool};

/// A file does not say which edition it is written in, so it has the newest in which it compiles.
const EDITIONS: [&str; 4] = ["2024", "2021", "2018", "2015"];

/// rustc's code for a program with no `main`.
const NO_MAIN: &str = "error[E0601]";

pub fn compile(source: &Source, level: Level, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
    if source.path.file_name().is_some_and(|name| name == cargo::MANIFEST) {
        return cargo::Target::of_package(&source.path)?.compile(level, warnings);
    }
    let text = source.text(warnings)?;
    let is_no_std = String::from_utf8_lossy(&text.bytes)
        .lines()
        .any(|line| line.trim_start().starts_with("#![") && line.contains("no_std"));
    let is_on_disk = source.is_on_disk();
    if is_on_disk
        && !is_no_std
        && let Some(target) = cargo::Target::with_root(&source.path)
    {
        return target.compile(level, warnings);
    }

    let has_lone_cr = source.bytes.split(|&byte| byte == b'\r').skip(1).any(|rest| !rest.starts_with(b"\n"));
    let piped = (!is_on_disk || text.encoding != topdeck_text::UTF_8 || has_lone_cr).then_some(&text.bytes[..]);
    let folder = tempfile::tempdir().map_err(Error::Temporary)?;
    let list = folder.path().join("linked");
    // The modules of a text on standard input are looked for in the working folder.
    let place = source.path.parent().filter(|parent| piped.is_some() && is_on_disk && parent.is_dir());
    let rustc = Rustc { file: &source.path, folder: place.unwrap_or(Path::new(".")) };
    let mut attempt = |edition: &str, crate_type: &str| {
        let mut command = rustc.command();
        command.args(["--edition", edition, "--crate-type", crate_type, "--crate-name", &crate_name(&source.path)]);
        command.args(["-Ccodegen-units=1", "-Cdebuginfo=line-tables-only"]).args(is_no_std.then_some("-Cpanic=abort"));
        command.arg(format!("-Copt-level={}", opt_level(level)));
        command.arg(format!("-Cdebug-assertions={}", is_debug(level)));
        command.args(link::arguments(&list)).arg("--out-dir").arg(folder.path());
        tool::run("rustc", command, &source.path, piped, warnings).map_err(|error| rustc.explain(error))
    };
    // Only a library may leave `main` to C, or define it as C does without saying `no_main`.
    let mut in_edition = |edition| match attempt(edition, if is_no_std { "cdylib" } else { "bin" }) {
        Err(error) if diagnostics(&error).is_some_and(|text| text.contains(NO_MAIN)) => attempt(edition, "cdylib"),
        result => result,
    };
    let mut refusals = Vec::new();
    for edition in EDITIONS {
        match in_edition(edition) {
            Ok(_) => return link::link(&list, &rustc, level, warnings),
            Err(error) if diagnostics(&error).is_some() => refusals.push(error),
            Err(error) => return Err(error),
        }
    }
    // The edition with the fewest errors is likely the file's own.
    let count =
        |error: &Error| diagnostics(error).map(|text| text.lines().filter(|it| it.starts_with("error")).count());
    Err(refusals.into_iter().take(2).min_by_key(count).expect("there are editions"))
}

fn diagnostics(error: &Error) -> Option<&str> {
    if let Error::Rejected { diagnostics, .. } = error { Some(diagnostics) } else { None }
}

/// The name that rustc would choose, where it accepts the file's.
fn crate_name(file: &Path) -> String {
    let name = file.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
    let is_valid = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_valid { name } else { "program".into() }
}

/// As with rustc's own levels, overflow and `debug_assert!` are checked at `-O0` alone.
fn is_debug(level: Level) -> bool {
    level == Level::O0
}

/// Rust that nothing has optimised is too large for a deck, even at `-O0`.
fn opt_level(level: Level) -> &'static str {
    match level {
        Level::O0 | Level::O1 | Level::O2 => "2",
        Level::Os => "s",
        Level::Oz => "z",
    }
}

/// The rustc for one file or package.
struct Rustc<'a> {
    /// What messages name.
    file: &'a Path,
    /// Where it runs, which tells rustup the toolchain.
    folder: &'a Path,
}

impl Rustc<'_> {
    fn command(&self) -> Command {
        let mut command = Command::new(program("RUSTC", "rustc"));
        command.current_dir(self.folder);
        command
    }

    fn explain(&self, error: Error) -> Error {
        match error {
            Error::Run { cause, .. } if cause.kind() == ErrorKind::NotFound => {
                Error::NoRustc { file: self.file.into() }
            }
            error => error,
        }
    }

    /// The value of a line of `rustc -vV`.
    fn fact(&self, name: &str) -> Result<String, Error> {
        let mut command = self.command();
        command.arg("-vV");
        let output = tool::finish("rustc", command, self.file, &mut Vec::new()).map_err(|error| self.explain(error))?;
        let output = String::from_utf8_lossy(&output);
        Ok(output.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default().into())
    }
}

fn program(variable: &str, name: &str) -> OsString {
    env::var_os(variable).filter(|chosen| !chosen.is_empty()).unwrap_or_else(|| name.into())
}
