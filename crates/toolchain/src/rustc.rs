//! Turns a `no_std` Rust file into one module that holds what it uses of `core` and `alloc`.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::{Error, tool};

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

pub fn compile(file: &Path, warnings: &mut Vec<String>) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().map_err(Error::Temporary)?;
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    command.args(ARGUMENTS).arg("--out-dir").arg(folder.path());
    match tool::run("rustc", command, file, warnings) {
        Err(Error::Run { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
            return Err(Error::NoRustc { file: file.into() });
        }
        result => result?,
    };
    let bitcode = folder.path().join("program.bc");
    fs::read(&bitcode).map_err(Error::reading(&bitcode))
}
