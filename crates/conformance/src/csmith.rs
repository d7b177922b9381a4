//! Csmith's random programs, each of which prints a checksum of its state.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::{Selection, native};

const HEADERS: &str = "/usr/include/csmith";
const PROGRAMS: usize = 1000;
const SAMPLE: usize = 6;
/// Csmith does not promise that its programs end. Nearly all that do take a few milliseconds.
const NATIVE_SECONDS: u32 = 1;

/// The programs of the first seeds, from 1 up, whose native builds end in time.
pub fn cases(folder: &Path, selection: &Selection) -> Result<Vec<Case>> {
    native::prepare(folder)?;
    if !Path::new(HEADERS).is_dir() {
        return Err(Error::MissingPackage { fault: "Csmith's headers are missing", package: "libcsmith-dev" });
    }
    selection.seeded(PROGRAMS, SAMPLE, |seed| case(folder, seed.to_string()))
}

fn case(folder: &Path, name: String) -> Result<Option<Case>> {
    let source = folder.join(format!("{name}.c"));
    if !source.exists() {
        // Csmith reads the sizes of types from this file, and would otherwise write the host's there.
        let platform = folder.join(format!("{name}.platform"));
        fs::create_dir_all(&platform)?;
        fs::write(platform.join("platform.info"), "integer size = 4\npointer size = 4\n")?;
        let generated = native::succeed(Command::new("csmith").args(["--seed", &name]).current_dir(&platform));
        fs::remove_dir_all(platform)?;
        fs::write(&source, generated?)?;
    }
    let flags = vec![format!("-I{HEADERS}")];
    let output = native::output(&source, &flags, NATIVE_SECONDS, &folder.join(&name))?;
    Ok(output.is_some().then_some(Case {
        name,
        source,
        flags,
        input: None,
        output,
        is_narrow: true,
        known_failure: None,
    }))
}
