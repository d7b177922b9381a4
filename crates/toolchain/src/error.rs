//! Why a build failed.

use std::io;
use std::path::{Path, PathBuf};

use crate::clang::{NEWEST_VERSION, OLDEST_VERSION};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("{} is not C (.c), C++ (.cpp), Rust (.rs) or LLVM IR (.ll, .bc)", file.display())]
    UnknownLanguage { file: PathBuf },
    #[error(
        "clang was not found. Install clang {NEWEST_VERSION} (on Debian or Ubuntu: apt install \
         clang-{NEWEST_VERSION}), or name it in TOPDECK_CLANG"
    )]
    NoClang,
    #[error(
        "{program} is version {version}, and topdeck needs a clang from {OLDEST_VERSION} to {NEWEST_VERSION}. \
         Install one, or name it in TOPDECK_CLANG"
    )]
    ClangVersion { program: String, version: String },
    #[error("rustc was not found, and {} needs it. Install Rust, or name rustc in RUSTC", file.display())]
    NoRustc { file: PathBuf },
    #[error("cannot run {program}: {cause}")]
    Run { program: String, cause: io::Error },
    #[error("{program} could not compile {}\n{diagnostics}", file.display())]
    Rejected { program: &'static str, file: PathBuf, diagnostics: String },
    #[error("cannot write to {}: {cause}. Name another folder for the cache in TOPDECK_CACHE", folder.display())]
    Cache { folder: PathBuf, cause: io::Error },
    #[error("cannot make a temporary folder: {0}")]
    Temporary(io::Error),
    #[error(transparent)]
    Backend(#[from] topdeck_backend::Error),
}

impl Error {
    pub(crate) fn reading(file: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Read { file: file.to_owned(), cause }
    }
}
