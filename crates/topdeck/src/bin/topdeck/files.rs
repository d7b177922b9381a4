//! Writing files.

use crate::failure::{Failure, Result};
use crate::{interrupt, streams};
use atomic_write_file::AtomicWriteFile;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use topdeck::Error;

/// In lower case, and empty if there is none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether this is `-`, the name of a standard stream.
pub fn is_stream(file: &Path) -> bool {
    file == Path::new("-")
}

/// Refuses an output that is one of the inputs, and finds a mistyped folder before a long run, not after it.
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    if let Ok(place) = output.canonicalize()
        && inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == place))
    {
        return Err(Failure::usage(format!("{} is an input, so it cannot also be an output", output.display())));
    }
    if let Some(folder) = output.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        folder.metadata().map_err(Error::cannot("write", output))?;
    }
    Ok(())
}

/// Replaces the file as a whole or not at all. `-` is standard output.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = if is_stream(file) {
        streams::Output.write_all(contents.as_ref()).and_then(|()| streams::Output.flush())
    } else {
        replace(file, contents.as_ref())
    };
    Ok(written.map_err(Error::cannot("write", file))?)
}

fn replace(file: &Path, contents: &[u8]) -> io::Result<()> {
    if file.metadata().is_ok_and(|existing| !existing.is_file()) {
        // Renaming over a pipe or a device would remove it.
        return fs::write(file, contents);
    }
    // A signal must not leave the draft behind.
    interrupt::postpone();
    // A link keeps pointing at the file that it names.
    let mut draft = AtomicWriteFile::open(file.canonicalize().unwrap_or_else(|_| file.into()))?;
    draft.write_all(contents)?;
    draft.commit()
}
