//! The cache on disk. An entry is made under a temporary name and renamed when whole, and never changes afterwards,
//! so builds that run at once need no lock: at worst both make the same entry.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::{NamedTempFile, TempDir};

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

/// Makes the folder `parent/name` with `fill`, unless it is there already.
pub fn folder(parent: &Path, name: &str, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let path = parent.join(name);
    if !path.is_dir() {
        fs::create_dir_all(parent)?;
        let draft = TempDir::new_in(parent)?;
        fill(draft.path())?;
        // The rename fails when another build got there first.
        fs::rename(draft.path(), &path).or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })?;
    }
    Ok(path)
}

pub fn store(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(folder.join(name))?;
    Ok(())
}
