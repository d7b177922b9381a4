//! The C and C++ libraries. They ship as source, because an older clang cannot read a newer one's bitcode and each
//! target needs its own, and are compiled into the cache on first use.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use tempfile::TempDir;
use topdeck_backend::{Input, Symbols, UNOPTIMISED};

use crate::archive::Object;
use crate::clang::{self, Clang};
use crate::libcxx::{self, Libcxx};
use crate::{Error, Language, cache, tool};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime");

/// By path, in an order that is the same on every computer.
type Files = BTreeMap<String, &'static [u8]>;

/// A library is one module, so that a build loads one file.
struct Library {
    name: &'static str,
    language: Language,
    /// Includes every other file that has its extension.
    unity_file: &'static str,
    arguments: &'static [&'static str],
}

/// Builtins stay off, or the body of `strlen` could become a call of `strlen`. Without line tables the module
/// loads faster, and steps spent in it count as the calling line's.
const C: Library = Library {
    name: "the C library",
    language: Language::C,
    unity_file: "runtime.c",
    arguments: &["-std=gnu17", "-D_GNU_SOURCE", "-fno-builtin", "-Isrc", "-g0"],
};

/// What a program takes of this one joins its own code, and so is marked as unoptimised like the rest of that.
const CPP: Library = Library {
    name: "the C++ library",
    language: Language::Cpp,
    unity_file: "runtime.cpp",
    arguments: &[
        "-std=gnu++23",
        "-fno-threadsafe-statics",
        "-Isrc",
        "-g0",
        "-Xclang",
        "-no-enable-noundef-analysis",
        "-Xclang",
        "-default-function-attr",
        "-Xclang",
        UNOPTIMISED,
    ],
};

pub struct Runtime {
    folder: PathBuf,
    /// Looked for only when there is C++.
    libcxx: OnceCell<Libcxx>,
    /// Stands in for the cache, for one build, where the user has no folder to write to.
    _temporary: Option<TempDir>,
}

impl Runtime {
    pub fn unpack() -> Result<Runtime, Error> {
        let files = files_in(&RUNTIME);
        let folder = cache::root().map(|root| root.join(format!("runtime-{:016x}", cache::hash(&files))));
        if let Some(folder) = folder.filter(|folder| write_sources(folder, &files).is_ok()) {
            return Ok(Runtime { folder, libcxx: OnceCell::new(), _temporary: None });
        }
        let temporary = tempfile::tempdir().map_err(Error::Temporary)?;
        write_sources(temporary.path(), &files)
            .map_err(|cause| Error::Cache { folder: temporary.path().into(), cause })?;
        Ok(Runtime { folder: temporary.path().into(), libcxx: OnceCell::new(), _temporary: Some(temporary) })
    }

    /// The folders of a language's standard headers, in the order in which they are searched.
    pub fn headers(&self, clang: &Clang, language: Language) -> Result<Vec<PathBuf>, Error> {
        Ok(self.relative_headers(clang, language)?.iter().map(|folder| self.folder.join(folder)).collect())
    }

    /// The C library.
    pub fn bitcode(&self, clang: &Clang, triple: &str) -> Result<Input, Error> {
        self.compiled(&C, clang, triple)
    }

    /// The C++ library, if the program needs something of it that the C library lacks.
    pub fn cpp_bitcode(
        &self,
        clang: &Clang,
        triple: &str,
        program: &[Object],
        c_library: &Input,
    ) -> Result<Option<Input>, Error> {
        let undefined = program.iter().flat_map(|object| &object.symbols.undefined);
        let mut wanted = BTreeSet::from_iter(undefined.filter(|symbol| libcxx::may_define(symbol)));
        for symbol in program.iter().flat_map(|object| &object.symbols.defined) {
            wanted.remove(symbol);
        }
        // The first test spares a C program the reading of the library.
        if !wanted.is_empty() && !wanted.is_subset(&Symbols::of(c_library)?.defined.iter().collect()) {
            return self.compiled(&CPP, clang, triple).map(Some);
        }
        Ok(None)
    }

    /// Our C++ headers replace some of libc++'s, and those wrap some of the C library's.
    fn relative_headers(&self, clang: &Clang, language: Language) -> Result<Vec<PathBuf>, Error> {
        if language != Language::Cpp {
            return Ok(vec!["include".into()]);
        }
        let libcxx = match self.libcxx.get() {
            Some(libcxx) => libcxx,
            None => Libcxx::find(clang).map(|found| self.libcxx.get_or_init(|| found))?,
        };
        Ok(vec!["cpp/include".into(), libcxx.headers.clone(), "include".into()])
    }

    fn compiled(&self, library: &Library, clang: &Clang, triple: &str) -> Result<Input, Error> {
        // Relative paths keep the cache's place out of the bitcode.
        let headers = self.relative_headers(clang, library.language)?;
        let key = (&clang.version, clang::target_arguments(triple), library.arguments, &headers);
        let name = format!("{:016x}.bc", cache::hash(key));
        let bytes = match cache::load(&self.folder, &name) {
            Some(bytes) => bytes,
            None => {
                let mut command = clang.command(triple, library.arguments, &headers);
                command.current_dir(&self.folder);
                let bytes = tool::run("clang", command, Path::new(library.unity_file), None, &mut Vec::new())?;
                // A cache that cannot be written only makes the next build slower.
                let _ = cache::store(&self.folder, &name, &bytes);
                bytes
            }
        };
        Ok(Input { name: library.name.into(), bytes })
    }
}

fn files_in(folder: &Dir<'static>) -> Files {
    let own = folder.files().map(|file| (file.path().to_string_lossy().into(), file.contents()));
    own.chain(folder.dirs().flat_map(files_in)).collect()
}

/// Writes those that are missing or altered.
fn write_sources(folder: &Path, files: &Files) -> io::Result<()> {
    for (name, text) in files {
        cache::keep(folder, name, text)?;
    }
    for Library { unity_file, .. } in [C, CPP] {
        let sources = files.keys().filter(|name| Path::new(name).extension() == Path::new(unity_file).extension());
        let unity: String = sources.map(|name| format!("#include \"{name}\"\n")).collect();
        cache::keep(folder, unity_file, unity.as_bytes())?;
    }
    Ok(())
}
