//! Gathers the bitcode that rustc meant for the linker, and has the back end link it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, include_dir};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};
use topdeck_backend::{Input, LLVM_VERSION, Level, Symbols};

use super::Rustc;
use crate::{Error, Warning, cache, tool};

static REPLACEMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/replacements");

/// The back end optimises them together with the program.
const REPLACEMENT_ARGUMENTS: &[&str] = &[
    "--edition=2021",
    "--crate-name=replacements",
    "--crate-type=rlib",
    "--emit=llvm-bc=-",
    "-Copt-level=2",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
];

/// This crate has the arithmetic that a processor lacks, which the back end and the C library have too.
const BUILTINS: &str = "/libcompiler_builtins-";

const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// Where an object file of ELF, or of Mach-O, keeps the bitcode that it was made from.
const BITCODE_SECTIONS: [&str; 2] = [".llvmbc", "__bitcode"];

/// Makes rustc keep its bitcode, write the linker's command to `list`, and run a linker that does nothing.
pub fn arguments(list: &Path) -> Vec<OsString> {
    let mut print = OsString::from("--print=link-args=");
    print.push(list);
    let fixed = ["-Clto=off", "-Clinker-plugin-lto", "-Clinker=true", "-Csave-temps"];
    fixed.into_iter().map(OsString::from).chain([print]).collect()
}

/// The objects and crates in a list that [`arguments`] asked for.
fn files(list: &Path, rustc: &Rustc) -> Result<Vec<PathBuf>, Error> {
    let command = fs::read_to_string(list).map_err(Error::reading(list))?;
    let is_code = |word: &String| (word.ends_with(".o") || word.ends_with(".rlib")) && !word.contains(BUILTINS);
    Ok(quoted_words(&command).into_iter().filter(is_code).map(|word| rustc.folder.join(word)).collect())
}

/// The static libraries that the last crate names. Those of its dependencies are inside their crates.
fn static_libraries(list: &Path, rustc: &Rustc) -> Result<Vec<PathBuf>, Error> {
    let words = quoted_words(&fs::read_to_string(list).map_err(Error::reading(list))?);
    let folders: Vec<_> = words.windows(2).filter(|it| it[0] == "-L").map(|it| rustc.folder.join(&it[1])).collect();
    let names = words.iter().filter_map(|word| word.strip_prefix("-l"));
    let find = |name| folders.iter().map(|folder| folder.join(format!("lib{name}.a"))).find(|file| file.is_file());
    Ok(Vec::from_iter(BTreeSet::from_iter(names.filter_map(find))))
}

pub fn link(list: &Path, rustc: &Rustc, level: Level, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
    let files = files(list, rustc)?;
    // Each crate comes before those that it depends on, so the last is one of the standard library's.
    let sysroot = files.last().and_then(|file| file.parent()).map(Path::to_owned);
    let (standard, mut own): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.parent() == sysroot.as_deref());
    own.extend(static_libraries(list, rustc)?);
    let (inputs, native) = modules(&own)?;
    let linked =
        library(&standard, rustc).and_then(|library| Ok(topdeck_backend::link_rust(&inputs, &library, level)?));
    let bytes = linked.map_err(|error| match (&error, rustc.fact("LLVM version")) {
        (Error::Backend(topdeck_backend::Error::Unreadable { .. }), Ok(version)) if is_too_new(&version) => {
            Error::RustcVersion { version }
        }
        _ => error,
    })?;
    let module = Input { name: rustc.file.display().to_string(), bytes };
    // It is no error yet, since the optimiser may find that nothing calls the function.
    if !native.is_empty()
        && let Some((symbol, file)) =
            Symbols::of(&module)?.undefined.iter().find_map(|symbol| native.get_key_value(symbol))
    {
        let text = format!(
            "warning: {} has `{symbol}` only as code for this computer's processor, which cards cannot call. A build \
             script's code is linked only if it is C, and is compiled by the program in CC with the flags in CFLAGS",
            file.display()
        );
        warnings.push(Warning::Diagnostics { program: "rustc", file: rustc.file.into(), text });
    }
    Ok(module.bytes)
}

/// rustc keeps a few folders with new names beside the objects, which would pile up in a target folder.
pub fn remove_temporaries(list: &Path, rustc: &Rustc) {
    let files = files(list, rustc).unwrap_or_default();
    let folder = files.iter().find(|file| file.to_string_lossy().ends_with(".rcgu.o")).and_then(|file| file.parent());
    for entry in folder.into_iter().flat_map(fs::read_dir).flatten().flatten() {
        if ["rustc", "rmeta"].iter().any(|prefix| entry.file_name().to_string_lossy().starts_with(prefix)) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn is_too_new(version: &str) -> bool {
    version.split('.').next().and_then(|major| major.parse::<u32>().ok()).is_some_and(|major| major > LLVM_VERSION)
}

/// The standard library and our replacements as one module, which is made on first use and kept in the cache.
fn library(crates: &[PathBuf], rustc: &Rustc) -> Result<Input, Error> {
    let stamp = |file: &PathBuf| fs::metadata(file).map(|it| (file.clone(), it.len(), it.modified().ok())).ok();
    let sources: Vec<_> = REPLACEMENTS.files().map(|file| (file.path(), file.contents())).collect();
    let key = cache::hash((Vec::from_iter(crates.iter().map(stamp)), sources, REPLACEMENT_ARGUMENTS, LLVM_VERSION));
    let (folder, name) = (cache::root().map(|root| root.join("rust")), format!("{key:016x}.bc"));
    let bytes = match folder.as_ref().and_then(|folder| cache::load(folder, &name)) {
        Some(bytes) => bytes,
        None => {
            let (mut inputs, _) = modules(crates)?;
            inputs.push(replacements(rustc)?);
            let bytes = topdeck_backend::link_rust_library(&inputs)?;
            // A cache that cannot be written only makes the next build slower.
            let _ = folder.map(|folder| cache::store(&folder, &name, &bytes));
            bytes
        }
    };
    Ok(Input { name: "Rust's standard library".into(), bytes })
}

fn replacements(rustc: &Rustc) -> Result<Input, Error> {
    let folder = tempfile::tempdir().map_err(Error::Temporary)?;
    REPLACEMENTS.extract(folder.path()).map_err(Error::Temporary)?;
    let mut command = rustc.command();
    // The folder's name must not reach the cards, through the place of a panic.
    let mut remapping = OsString::from("--remap-path-prefix=");
    remapping.extend([folder.path().as_os_str(), "=topdeck".as_ref()]);
    command.args(REPLACEMENT_ARGUMENTS).arg(remapping).arg("--out-dir").arg(folder.path());
    let bytes = tool::run("rustc", command, &folder.path().join("lib.rs"), None, &mut Vec::new())?;
    Ok(Input { name: "the replacements for Rust's standard library".into(), bytes })
}

/// The bitcode in these objects and archives. With it comes the file of each symbol that is only in machine code.
fn modules(files: &[PathBuf]) -> Result<(Vec<Input>, BTreeMap<String, &Path>), Error> {
    let (mut inputs, mut native) = (Vec::new(), BTreeMap::new());
    for file in files {
        let bytes = fs::read(file).map_err(Error::reading(file))?;
        let objects = match ArchiveFile::parse(&*bytes) {
            Ok(archive) => archive.members().map(|member| member?.data(&*bytes)).collect(),
            Err(_) => Ok(vec![&*bytes]),
        };
        let objects: Vec<&[u8]> = objects.map_err(io::Error::other).map_err(Error::reading(file))?;
        for object in objects {
            if let Some(bytes) = bitcode(object) {
                inputs.push(Input { name: file.display().to_string(), bytes: bytes.into() });
            } else if let Ok(object) = object::File::parse(object) {
                let defined = object.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined());
                native.extend(defined.filter_map(|symbol| Some((symbol.name().ok()?.to_owned(), file.as_path()))));
            }
        }
    }
    Ok((inputs, native))
}

fn bitcode(object: &[u8]) -> Option<&[u8]> {
    let embedded = || {
        let file = object::File::parse(object).ok()?;
        BITCODE_SECTIONS.iter().find_map(|name| file.section_by_name(name))?.data().ok()
    };
    let is_bitcode = |bytes: &&[u8]| BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic));
    Some(object).filter(is_bitcode).or_else(|| embedded().filter(is_bitcode))
}

/// The words of a command as Rust's `Debug` prints it.
fn quoted_words(command: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), command.chars());
    while rest.any(|letter| letter == '"') {
        let mut word = Vec::new();
        while let Some(letter) = rest.next().filter(|&letter| letter != '"') {
            let number = |digits: String| u32::from_str_radix(&digits, 16).unwrap_or_default();
            let letter = match (letter == '\\').then(|| rest.next()).flatten() {
                Some('x') => {
                    word.push(number(rest.by_ref().take(2).collect()) as u8);
                    continue;
                }
                Some('u') => {
                    let digits = rest.by_ref().skip(1).take_while(|&digit| digit != '}').collect();
                    char::from_u32(number(digits)).unwrap_or_default()
                }
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                escaped => escaped.unwrap_or(letter),
            };
            word.extend(letter.encode_utf8(&mut [0; 4]).bytes());
        }
        words.push(String::from_utf8_lossy(&word).into_owned());
    }
    words
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    #[test]
    fn a_printed_command_gives_its_words_back() {
        let words = ["true", "a b/it's.o", "\"quoted\" \\ \t\n", "山田/e\u{301}\u{200b}\u{7f}.rlib", ""];
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        assert_eq!(super::quoted_words(&format!("{command:?}")), words);
    }
}
