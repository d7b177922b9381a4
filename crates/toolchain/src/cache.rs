//! The cache on disk. A file is made under a temporary name and renamed when whole, so builds that run at once need no
//! lock: at worst both make the same file. Nothing is trusted unchecked, and what is damaged is made again.

use etcetera::BaseStrategy;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

const DRAFT_PREFIX: &str = ".tmp";

/// A draft of this age belongs to a build that was killed.
const ABANDONED: Duration = Duration::from_secs(60);

/// Where the cache lives: `TOPDECK_CACHE`, or the platform's usual place.
pub fn root() -> Option<PathBuf> {
    let chosen = env::var_os("TOPDECK_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("topdeck")))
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
    keep(folder, name, &[bytes, &hash((name, bytes)).to_le_bytes()].concat())
}

/// What [`store`] was given, if it is still whole.
pub fn load(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let contents = fs::read(folder.join(name)).ok()?;
    let (bytes, sum) = contents.split_last_chunk()?;
    (*sum == hash((name, bytes)).to_le_bytes()).then(|| bytes.into())
}

/// The same in every run of one build of topdeck.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) && age().is_some_and(|age| age > ABANDONED) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
