//! Compiles C whose files are not in UTF-8, which clang cannot read or misreads.
//!
//! Only clang knows which headers a file includes. So it compiles once and lists them, and if any needs converting,
//! it compiles again with a converted copy standing in for it under the same name. A copy also stands
//! in for a file in GCC's [dialect] of C++.

mod dialect;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use topdeck_text::{Text, UTF_8};

use crate::{Error, Language, Source, Translation, Warning, tool};

/// `command` gives clang with its flags. The headers in the folders of `library` are known to be clean.
pub fn compile(
    command: impl Fn() -> Command,
    source: &Source,
    library: &[PathBuf],
    warnings: &mut Vec<Warning>,
) -> Result<Translation, Error> {
    let folder = tempfile::tempdir().map_err(Error::Temporary)?;
    let mut copies = Copies { folder: folder.path(), texts: BTreeMap::new(), arguments: Vec::new() };
    let text = source.text(warnings)?;
    let mut piped = if source.is_on_disk() {
        copies.add(&source.path, &text)?;
        None
    } else {
        Some(text.bytes)
    };
    let name = format!("#line 1 {:?}\n", source.path.to_string_lossy()).into_bytes();
    loop {
        let known = copies.arguments.len();
        let list = folder.path().join(format!("headers-{known}"));
        let mut clang = command();
        let listing = ["-sys-header-deps".into(), "-header-include-file".into(), list.clone().into()];
        for argument in listing.iter().chain(&copies.arguments) {
            clang.arg("-Xclang").arg(argument);
        }
        let mut said = Vec::new();
        let named = piped.as_ref().map(|text| [&name[..], text].concat());
        let result = tool::run("clang", clang, &source.path, named.as_deref(), &mut said);
        for path in listed(&list).into_iter().chain(refused(&result)) {
            if !library.iter().any(|folder| path.starts_with(folder))
                && path.is_file()
                && !copies.texts.contains_key(&path)
            {
                let bytes = topdeck_text::read(&path).map_err(Error::reading(&path))?;
                let header = Source { path, bytes, ..*source };
                copies.add(&header.path, &header.text(warnings)?)?;
            }
        }
        let mut has_changed = copies.arguments.len() != known;
        if let (Err(Error::Rejected { diagnostics, .. }), Language::Cpp, false) =
            (&result, source.language, has_changed)
        {
            for (file, places) in dialect::refused(diagnostics) {
                let piped = piped.as_mut().filter(|_| file == source.path);
                let text = piped.as_deref().or(copies.texts.get(&file));
                let Some(text) = text.and_then(|text| dialect::rewrite(text, &places)) else { continue };
                match piped {
                    Some(piped) => *piped = text,
                    None => copies.replace(&file, text)?,
                }
                has_changed = true;
            }
        }
        if !has_changed {
            warnings.append(&mut said);
            let headers = copies.texts.into_keys().filter(|path| *path != source.path).collect();
            return match result {
                Err(Error::Rejected { program, file, diagnostics }) => {
                    Err(match missing(command(), source, named.as_deref()) {
                        Some(header) => Error::MissingHeader { file, header, diagnostics },
                        None => Error::Rejected { program, file, diagnostics },
                    })
                }
                result => Ok(Translation { bytes: result?, headers }),
            };
        }
    }
}

struct Copies<'a> {
    folder: &'a Path,
    /// Each file as clang reads it.
    texts: BTreeMap<PathBuf, Vec<u8>>,
    /// What tells clang to read the copies.
    arguments: Vec<OsString>,
}

impl Copies<'_> {
    fn add(&mut self, file: &Path, text: &Text) -> Result<(), Error> {
        if text.encoding != UTF_8 {
            return self.replace(file, text.bytes.clone());
        }
        self.texts.insert(file.into(), text.bytes.clone());
        Ok(())
    }

    /// Of two copies of a file, clang reads the later.
    fn replace(&mut self, file: &Path, text: Vec<u8>) -> Result<(), Error> {
        let copy = self.folder.join(self.arguments.len().to_string());
        fs::write(&copy, &text).map_err(Error::Temporary)?;
        self.arguments.extend(["-remap-file".into(), [file.as_os_str(), copy.as_os_str()].join(";".as_ref())]);
        self.texts.insert(file.into(), text);
        Ok(())
    }
}

/// A line has a path, escaped as in a C string.
fn listed(list: &Path) -> Vec<PathBuf> {
    let text = fs::read(list).unwrap_or_default();
    String::from_utf8_lossy(&text).lines().map(|line| line.replace(r#"\""#, "\"").replace(r"\\", r"\").into()).collect()
}

/// clang stops at a header with UTF-16's byte-order mark before it lists it, so only its message has the path.
fn refused(result: &Result<Vec<u8>, Error>) -> Option<PathBuf> {
    let Err(Error::Rejected { diagnostics, .. }) = result else { return None };
    let (_, rest) = diagnostics.split_once("byte order mark detected in '")?;
    Some(rest.split_once("', but")?.0.into())
}

/// The first header that is not found. With `-MG`, clang lists those among the others, by the names that were written.
fn missing(mut clang: Command, source: &Source, piped: Option<&[u8]>) -> Option<String> {
    clang.args(["-M", "-MG", "-MV", "-w"]);
    let rule = tool::run("clang", clang, &source.path, piped, &mut Vec::new()).ok()?;
    let rule = String::from_utf8_lossy(&rule);
    // `-MV` quotes a name that has a space in it, and escapes nothing.
    let parts = rule.split('"').zip([false, true].into_iter().cycle());
    let names =
        parts.flat_map(|(part, is_quoted)| if is_quoted { vec![part] } else { part.split_whitespace().collect() });
    let mut names = names.skip_while(|name| !name.ends_with(':')).skip(1);
    names.find(|name| *name != "\\" && !Path::new(name).exists()).map(String::from)
}
