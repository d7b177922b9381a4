//! The C library. It ships as source, because an older clang cannot read a newer one's bitcode and each target needs
//! its own, and is compiled into the cache on first use.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use tempfile::TempDir;
use topdeck_backend::Input;

use crate::clang::{self, Clang};
use crate::{Error, cache, tool};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime");

/// By path, in an order that is the same on every computer.
type Files = BTreeMap<String, &'static [u8]>;

/// The file that includes every other, so that the library is one module.
const UNITY_FILE: &str = "runtime.c";

/// Builtins stay off, or the body of `strlen` could become a call of `strlen`. Without line tables the module
/// loads faster, and steps spent in it count as the calling line's.
const ARGUMENTS: &[&str] = &["-std=gnu17", "-D_GNU_SOURCE", "-fno-builtin", "-Isrc", "-g0"];

pub struct Runtime {
    folder: PathBuf,
    /// Stands in for the cache, for one build, where the user has no folder to write to.
    _temporary: Option<TempDir>,
}

impl Runtime {
    pub fn unpack() -> Result<Runtime, Error> {
        let files = files_in(&RUNTIME);
        let folder = cache::root().map(|root| root.join(format!("runtime-{:016x}", cache::hash(&files))));
        if let Some(folder) = folder.filter(|folder| write_sources(folder, &files).is_ok()) {
            return Ok(Runtime { folder, _temporary: None });
        }
        let temporary = tempfile::tempdir().map_err(Error::Temporary)?;
        write_sources(temporary.path(), &files)
            .map_err(|cause| Error::Cache { folder: temporary.path().into(), cause })?;
        Ok(Runtime { folder: temporary.path().into(), _temporary: Some(temporary) })
    }

    pub fn headers(&self) -> PathBuf {
        self.folder.join("include")
    }

    pub fn bitcode(&self, clang: &Clang, triple: &str) -> Result<Input, Error> {
        let name = format!("{:016x}.bc", cache::hash((&clang.version, clang::target_arguments(triple), ARGUMENTS)));
        let bytes = match cache::load(&self.folder, &name) {
            Some(bytes) => bytes,
            None => {
                // Relative paths keep the cache's place out of the bitcode.
                let mut command = clang.command(triple, Path::new("include"));
                command.args(ARGUMENTS).current_dir(&self.folder);
                let bytes = tool::run("clang", command, Path::new(UNITY_FILE), None, &mut Vec::new())?;
                // A cache that cannot be written only makes the next build slower.
                let _ = cache::store(&self.folder, &name, &bytes);
                bytes
            }
        };
        Ok(Input { name: "the C library".into(), bytes })
    }
}

fn files_in(folder: &Dir<'static>) -> Files {
    let own = folder.files().map(|file| (file.path().to_string_lossy().into(), file.contents()));
    own.chain(folder.dirs().flat_map(files_in)).collect()
}

/// Writes those that are missing or altered.
fn write_sources(folder: &Path, files: &Files) -> io::Result<()> {
    let mut unity = String::new();
    for (name, text) in files {
        cache::keep(folder, name, text)?;
        if name.ends_with(".c") {
            unity += &format!("#include \"{name}\"\n");
        }
    }
    cache::keep(folder, UNITY_FILE, unity.as_bytes())
}
