//! Turns a `no_std` Rust file into one module that holds what it uses of `core` and `alloc`.

use std::io::ErrorKind;
use std::process::Command;
use std::{env, fs};

use crate::{Error, Source, Warning, tool};

/// Fat LTO is what brings the library's code into the module, and it runs only when `link` is emitted too.
const ARGUMENTS: &[&str] = &[
    "--edition=2024",
    "--crate-name=program",
    "--crate-type=staticlib",
    "--emit=llvm-bc,link",
    "-Cpanic=abort",
    "-Copt-level=2",
    "-Clto=fat",
    "-Ccodegen-units=1",
    "-Cdebuginfo=line-tables-only",
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
];

pub fn compile(source: &Source, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().map_err(Error::Temporary)?;
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    command.args(ARGUMENTS).arg("--out-dir").arg(folder.path());
    let text = source.text(warnings)?;
    let has_lone_cr = source.bytes.split(|&byte| byte == b'\r').skip(1).any(|rest| !rest.starts_with(b"\n"));
    let is_on_disk = source.is_on_disk();
    let piped = (!is_on_disk || text.encoding != topdeck_text::UTF_8 || has_lone_cr).then_some(&text.bytes[..]);
    // The modules of a text on standard input are looked for in the working folder.
    if let Some(parent) = source.path.parent().filter(|parent| piped.is_some() && is_on_disk && parent.is_dir()) {
        command.current_dir(parent);
    }
    match tool::run("rustc", command, &source.path, piped, warnings) {
        Err(Error::Run { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
            return Err(Error::NoRustc { file: source.path.clone() });
        }
        result => result?,
    };
    let bitcode = folder.path().join("program.bc");
    fs::read(&bitcode).map_err(Error::reading(&bitcode))
}
