//! Finds and reads the driver's inputs.

use super::flags::{Input, Name};
use crate::failure::{Failure, Result};
use crate::{files, load};
use std::path::{Path, PathBuf};
use topdeck::{Kind, Options, Source};

/// The parts of a system's C and C++ libraries, which topdeck's own stand for.
const BUILT_IN: &[&str] =
    &["c", "m", "dl", "rt", "pthread", "util", "atomic", "gcc", "gcc_s", "stdc++", "supc++", "c++", "c++abi"];

/// Gives `None` for a library that is built in. A `.c` file is in `language`, as `g++` takes it for C++.
pub fn read(input: &Input, language: Kind, folders: &[PathBuf], options: &Options) -> Result<Option<Source>> {
    let (file, kind) = match &input.name {
        Name::File(file) => (file.clone(), input.kind.unwrap_or_else(|| kind_of(file, language))),
        Name::Library(name) => match find_library(name, folders) {
            Some(file) => (file, Kind::Llvm),
            None if BUILT_IN.contains(&&**name) => return Ok(None),
            None => {
                return Err(Failure::other(format!(
                    "cannot find -l{name}\nhelp: this computer's libraries cannot run on cards. Build lib{name} from \
                     its source with `topdeck cc`, and name its folder with -L"
                )));
            }
        },
    };
    let mut source = load::read(&file, Some(kind), options)?;
    // What `-S` writes for a part of a program is LLVM's text.
    if kind == Kind::Assembly && source.bytes.starts_with(b"; ModuleID") {
        source.kind = Some(Kind::Llvm);
    }
    Ok(Some(source))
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

fn find_library(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let names = match name.strip_prefix(':') {
        Some(exact) => vec![exact.into()],
        None => ["so", "dylib", "a"].map(|extension| format!("lib{name}.{extension}")).into(),
    };
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|file| file.is_file())
}
