//! Why a build failed, or may have gone wrong.

use std::io;
use std::path::{Path, PathBuf};

use topdeck_text::Encoding;

use crate::clang::{NEWEST_VERSION, OLDEST_VERSION};
use crate::libcxx::OLDEST_LIBCXX;

/// Why a build failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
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
    #[error(
        "C++ needs the headers of libc++ that go with {program}, and {} does not have them. Install them (on Debian \
         or Ubuntu: apt install libc++-{version}-dev)",
        folder.display()
    )]
    NoLibcxx { program: String, version: u32, folder: PathBuf },
    #[error(
        "{program} is version {version}, and C++ needs a clang from {OLDEST_LIBCXX} to {NEWEST_VERSION} with its libc++ \
         (on Debian or Ubuntu: apt install clang-{NEWEST_VERSION} libc++-{NEWEST_VERSION}-dev)"
    )]
    ClangTooOldForCpp { program: String, version: u32 },
    #[error("rustc was not found, and {} needs it. Install Rust, or name rustc in RUSTC", file.display())]
    NoRustc { file: PathBuf },
    #[error(
        "rustc has LLVM {version}, and topdeck reads LLVM {NEWEST_VERSION} or older. Choose an older toolchain in \
         RUSTUP_TOOLCHAIN, or name an older rustc in RUSTC"
    )]
    RustcVersion { version: String },
    #[error(transparent)]
    Package(#[from] crate::PackageError),
    #[error("cannot run {program}: {cause}")]
    Run { program: String, cause: io::Error },
    #[error("{program} could not compile {}\n{diagnostics}", file.display())]
    Rejected { program: &'static str, file: PathBuf, diagnostics: String },
    #[error("{} needs the header {header}, which was not found\n{diagnostics}", file.display())]
    MissingHeader { file: PathBuf, header: String, diagnostics: String },
    #[error("{}", Vec::from_iter(.0.iter().map(Error::to_string)).join("\n"))]
    Several(Vec<Error>),
    #[error("{} holds code for this computer's processor, and not for cards", file.display())]
    NativeObject { file: PathBuf },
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

/// What a build has to say, whether or not it fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    /// What clang or rustc said of a file that it compiled.
    Diagnostics { program: &'static str, file: PathBuf, text: String },
    /// The file was read in this encoding, and may be in another.
    DoubtfulEncoding { file: PathBuf, read_as: &'static Encoding },
}
