//! Finds and reads the driver's inputs.

use super::flags::{Flags, Goal, Input, Name};
use crate::failure::{Failure, Result};
use crate::{files, load};
use std::path::{Path, PathBuf};
use topdeck::{Kind, Options, Source};

/// The parts of a system's C and C++ libraries, which topdeck's own stand for.
const BUILT_IN: &[&str] = &[
    "c", "m", "dl", "rt", "pthread", "util", "atomic", "gcc", "gcc_s", "stdc++", "stdc++fs", "supc++", "c++", "c++abi",
];

/// Gives `None` for a library that is built in, and for a header among the files to link.
/// A `.c` file is in `language`, as `g++` takes it for C++.
pub fn read(input: &Input, language: Kind, flags: &Flags, options: &Options) -> Result<Option<Source>> {
    let (file, kind) = match &input.name {
        Name::File(file) if input.kind.is_none() && flags.goal >= Goal::JoinedObject && is_header(file) => {
            return Ok(None);
        }
        Name::File(file) if flags.goal <= Goal::Preprocessed && kind_of(file, language) == Kind::Llvm => {
            (file.clone(), input.kind.unwrap_or(language))
        }
        Name::File(file) => (file.clone(), input.kind.unwrap_or_else(|| kind_of(file, language))),
        Name::Library(name) => {
            match find_library(name, &flags.library_folders, flags.is_static || input.mode.is_static) {
                Some(file) => (file, Kind::Llvm),
                None if BUILT_IN.contains(&&**name) => return Ok(None),
                None => {
                    return Err(Failure::other(format!(
                        "cannot find -l{name}\nhelp: this computer's libraries cannot run on cards. Build lib{name} from \
                     its source with `topdeck cc`, and name its folder with -L"
                    )));
                }
            }
        }
    };
    let mut source = load::read(&file, Some(kind), options)?;
    // What `-S` writes for a part of a program is LLVM's text.
    if kind == Kind::Assembly && source.bytes.starts_with(b"; ModuleID") {
        source.kind = Some(Kind::Llvm);
    }
    Ok(Some(source))
}

fn is_header(file: &Path) -> bool {
    ["h", "hh", "hpp", "hxx"].contains(&&*files::extension(file))
}

/// As for any C compiler, a file that is no source is for the linker.
fn kind_of(file: &Path, language: Kind) -> Kind {
    match file.extension().and_then(|extension| extension.to_str()) {
        _ if files::is_stream(file) => language,
        Some("c" | "i" | "h") => language,
        Some("C" | "cp" | "ii" | "hpp" | "hh") => Kind::Cpp,
        _ => Kind::of_name(file).unwrap_or(Kind::Llvm),
    }
}

fn find_library(name: &str, folders: &[PathBuf], is_static: bool) -> Option<PathBuf> {
    let extensions: &[&str] = if is_static { &["a"] } else { &["so", "dylib", "a"] };
    let names = match name.strip_prefix(':') {
        Some(exact) => vec![exact.into()],
        None => Vec::from_iter(extensions.iter().map(|extension| format!("lib{name}.{extension}"))),
    };
    // A program may have a `libutil.a` of its own, but this computer's is of no use.
    let is_searched = |folder: &&PathBuf| !BUILT_IN.contains(&name) || !folder.join("libc.so.6").exists();
    let mut files = folders.iter().filter(is_searched).flat_map(|folder| names.iter().map(|name| folder.join(name)));
    files.find(|file| file.is_file())
}
