//! Runs a compiler on one file and sorts what it says into an error or a warning.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Warning};

/// Returns the compiler's standard output. A `text` takes the place of the file, as the compiler's standard input.
pub fn run(
    program: &'static str,
    mut command: Command,
    file: &Path,
    text: Option<&[u8]>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<u8>, Error> {
    if let Some(text) = text {
        let mut copy = tempfile::tempfile().map_err(Error::Temporary)?;
        copy.write_all(text).and_then(|()| copy.rewind()).map_err(Error::Temporary)?;
        command.arg("-").stdin(copy);
    } else {
        // Standard input belongs to the program that is about to be played.
        command.arg(not_like_a_flag(file)).stdin(Stdio::null());
    }
    finish(program, command, file, warnings)
}

/// The same, for a command that is complete. Its standard input is empty unless it has been given one.
pub fn finish(
    program: &'static str,
    mut command: Command,
    file: &Path,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<u8>, Error> {
    let output = command.output().map_err(|cause| Error::Run { program: program.into(), cause })?;
    let diagnostics = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
    if !output.status.success() {
        let diagnostics = if diagnostics.is_empty() { format!("it ended with {}", output.status) } else { diagnostics };
        return Err(Error::Rejected { program, file: file.into(), diagnostics });
    }
    if !diagnostics.is_empty() {
        warnings.push(Warning::Diagnostics { program, file: file.into(), text: diagnostics });
    }
    Ok(output.stdout)
}

fn not_like_a_flag(file: &Path) -> PathBuf {
    if file.to_string_lossy().starts_with(['-', '@']) { Path::new(".").join(file) } else { file.into() }
}
