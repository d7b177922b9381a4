//! Writing files.

use crate::failure::{Failure, Result};
use crate::{interrupt, streams};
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
    let existing = file.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // Renaming over a pipe or a device would remove it.
        return fs::write(file, contents);
    }
    // A link keeps pointing at the file that it names.
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().unwrap_or(&file);
    let fill = |mut draft: &fs::File| {
        draft.write_all(contents)?;
        existing.as_ref().map_or(Ok(()), |existing| draft.set_permissions(existing.permissions()))
    };
    // A signal must not leave the draft behind.
    interrupt::postpone();
    #[cfg(target_os = "linux")]
    if let Some(draft) = nameless::create(folder) {
        fill(&draft)?;
        if nameless::link(&draft, &file).is_ok() {
            return Ok(());
        }
        // A link cannot replace a file, so the draft has a name of its own for a moment.
        if let Ok(named) = tempfile::Builder::new().make_in(folder, |name| nameless::link(&draft, name)) {
            return Ok(named.persist(&file)?);
        }
    }
    let draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    fill(draft.as_file())?;
    draft.persist(&file)?;
    Ok(())
}

/// A file with no name goes away with the process, however that is killed. Not every file system has them.
#[cfg(target_os = "linux")]
mod nameless {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;
    use std::{fs::File, io, path::Path};

    pub fn create(folder: &Path) -> Option<File> {
        open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666)).ok().map(File::from)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}
