//! The cache on disk. A file is made under a temporary name and renamed when whole, so builds that run at once need no
//! lock: at worst both make the same file. Nothing is trusted unchecked, and what is damaged is made again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

const DRAFT_PREFIX: &str = ".tmp";

/// A draft of this age belongs to a build that was killed.
const ABANDONED: Duration = Duration::from_secs(60);

/// Where the cache lives: `TOPDECK_CACHE`, or the platform's usual place.
pub fn root() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("TOPDECK_CACHE").or_else(|| {
        let caches = variable("XDG_CACHE_HOME")
            .or_else(|| variable("LOCALAPPDATA"))
            .or_else(|| Some(variable("HOME")?.join(".cache")))?;
        Some(caches.join("topdeck"))
    })
}

/// Makes sure that the file `folder/name` has these contents.
pub fn keep(folder: &Path, name: &str, contents: &[u8]) -> io::Result<()> {
    let path = folder.join(name);
    if fs::read(&path).is_ok_and(|found| found == contents) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    remove_abandoned_drafts(folder);
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder)?;
    draft.write_all(contents)?;
    draft.persist(path)?;
    Ok(())
}

/// Stores what takes too long to make for [`keep`] to compare it. A checksum follows the bytes.
pub fn store(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    keep(folder, name, &[bytes, &checksum(name, bytes)].concat())
}

/// What [`store`] was given, if it is still whole.
pub fn load(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let contents = fs::read(folder.join(name)).ok()?;
    let (bytes, sum) = contents.split_last_chunk()?;
    (*sum == checksum(name, bytes)).then(|| bytes.into())
}

fn checksum(name: &str, bytes: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    (name, bytes).hash(&mut hasher);
    hasher.finish().to_le_bytes()
}

fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) && age().is_some_and(|age| age > ABANDONED) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
