//! Tells a source file's language from its name.

use std::fs::File;
use std::path::Path;

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Llvm,
}

impl Language {
    /// Also opens the file, so that a missing one is reported in our words rather than a compiler's.
    pub fn of(file: &Path) -> Result<Language, Error> {
        let language = Language::from_extension(file).ok_or_else(|| Error::UnknownLanguage { file: file.into() })?;
        File::open(file).map_err(Error::reading(file))?;
        Ok(language)
    }

    pub fn from_extension(file: &Path) -> Option<Language> {
        match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Language::Cpp),
            "rs" => Some(Language::Rust),
            "ll" | "bc" => Some(Language::Llvm),
            _ => None,
        }
    }
}
