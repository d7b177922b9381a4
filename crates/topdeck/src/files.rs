//! Reading and writing files.

use crate::failure::{Failure, Result};
use crate::{interrupt, streams};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What an input called `-` goes by, in messages as in clang's line tables.
pub const STANDARD_INPUT: &str = "<stdin>";

/// What came from pipes, which can be read only once.
static PIPED: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());

pub fn input_name(typed: PathBuf) -> PathBuf {
    if is_stream(&typed) { STANDARD_INPUT.into() } else { typed }
}

/// In lower case, and empty if there is none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether this is `-`, the name of a standard stream.
pub fn is_stream(file: &Path) -> bool {
    file == Path::new("-")
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    let cannot = |cause| Failure::other(format!("cannot read {}: {cause}", file.display()));
    let mut piped = PIPED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(bytes) = piped.get(file) {
        return Ok(bytes.clone());
    }
    let bytes = match file {
        _ if file == Path::new(STANDARD_INPUT) => topdeck_text::read_stream(io::stdin()).map_err(cannot)?,
        _ if file.is_file() => return topdeck_text::read(file).map_err(cannot),
        _ => topdeck_text::read(file).map_err(cannot)?,
    };
    piped.insert(file.into(), bytes.clone());
    Ok(bytes)
}

/// Whether [`read`] would give the file without waiting for anyone.
pub fn is_at_hand(file: &Path) -> bool {
    file.is_file() || PIPED.lock().unwrap_or_else(PoisonError::into_inner).contains_key(file)
}

/// With LF line ends, whatever the file's were and whatever its encoding.
pub fn read_text(file: &Path) -> Result<String> {
    Ok(text_of(&read(file)?))
}

pub fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&topdeck_text::clean(bytes)).into_owned()
}

pub fn refuse_to_overwrite(inputs: &[PathBuf], output: &Path) -> Result<()> {
    match output.canonicalize() {
        Ok(place) if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == place)) => {
            Err(Failure::usage(format!("{} is an input, so it cannot also be an output", output.display())))
        }
        _ => Ok(()),
    }
}

/// Finds a mistyped folder before a long run, not after it.
pub fn check_folder_of(output: &Path) -> Result<()> {
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map_or(Ok(()), |folder| folder.metadata().map(drop).map_err(cannot_write(output)))
}

/// Replaces the file as a whole or not at all. `-` is standard output.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = if is_stream(file) {
        streams::Output.write_all(contents.as_ref()).and_then(|()| streams::Output.flush())
    } else {
        replace(file, contents.as_ref())
    };
    written.map_err(cannot_write(file))
}

/// Writes `--report`. A run that was stopped from outside has reached a limit, whatever error that gave its engine.
pub fn write_report(file: &Path, mut report: serde_json::Value) -> Result<()> {
    if interrupt::requested() && ["limit", "fault"].iter().any(|&outcome| report["outcome"] == outcome) {
        report["outcome"] = "limit".into();
        report["interrupted"] = true.into();
    }
    write(file, format!("{report}\n"))
}

fn cannot_write(file: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::other(format!("cannot write {}: {cause}", file.display()))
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
