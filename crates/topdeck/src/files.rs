//! Reading and writing files.

use crate::failure::{Failure, Result};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// In lower case, and empty if there is none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether this is `-`, the name of a standard stream.
pub fn is_stream(file: &Path) -> bool {
    file == Path::new("-")
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map_err(|cause| Failure::other(format!("cannot read {}: {cause}", file.display())))
}

/// Takes UTF-8, and UTF-16 with a byte-order mark.
pub fn read_text(file: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(file)?).0.into_owned())
}

pub fn refuse_to_overwrite(inputs: &[PathBuf], output: &Path) -> Result<()> {
    match output.canonicalize() {
        Ok(place) if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == place)) => {
            Err(Failure::usage(format!("{} is an input, so it cannot also be an output", output.display())))
        }
        _ => Ok(()),
    }
}

/// Replaces the file as a whole or not at all. `-` is standard output.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written =
        if is_stream(file) { io::stdout().write_all(contents.as_ref()) } else { replace(file, contents.as_ref()) };
    written.map_err(|cause| Failure::other(format!("cannot write {}: {cause}", file.display())))
}

fn replace(file: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = file.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // Renaming over a pipe or a device would remove it.
        return fs::write(file, contents);
    }
    // A link keeps pointing at the file that it names.
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().unwrap_or(&file);
    let mut temporary = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    temporary.write_all(contents)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.persist(&file)?;
    Ok(())
}
