//! The front door of the compiler: turns C, C++ and Rust into LLVM bitcode with stock compilers, and hands it to the
//! back end together with the C library.

mod cache;
mod clang;
mod error;
mod language;
mod runtime;
mod rustc;
mod tool;

use std::fs;
use std::path::{Path, PathBuf};

use topdeck_backend::{Compiled, Input, Options};

use crate::clang::Clang;
pub use crate::error::Error;
use crate::language::Language;
use crate::runtime::Runtime;

/// What the user asks of clang.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// `-I`
    pub include_folders: Vec<PathBuf>,
    /// `-D`, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// `-std=`, which applies to the files of its own language.
    pub standard: Option<String>,
    /// `-m64`, for programs that take a `long` to have 64 bits.
    pub has_64_bit_pointers: bool,
    /// Further arguments, passed as they are: `-Wall`, `-fwrapv`.
    pub others: Vec<String>,
}

/// Compiles and links `.c`, `.cpp`, `.rs`, `.ll` and `.bc` files into one program.
pub fn compile(files: &[PathBuf], flags: &Flags, options: &Options) -> Result<Compiled, Error> {
    let languages = files.iter().map(|file| Language::of(file)).collect::<Result<Vec<_>, _>>()?;
    let clang = Clang::find()?;
    let runtime = Runtime::unpack()?;
    let mut inputs = Vec::new();
    let mut warnings = Vec::new();

    // Rust and ready-made IR come with a target, which the C beside them must share.
    for (file, language) in files.iter().zip(&languages) {
        match language {
            Language::Llvm => inputs.push(input(file, fs::read(file).map_err(Error::reading(file))?)),
            Language::Rust => inputs.push(input(file, rustc::compile(file, &mut warnings)?)),
            Language::C | Language::Cpp => {}
        }
    }
    let triple = match (&inputs[..], flags.has_64_bit_pointers) {
        ([], false) => clang::TRIPLE.into(),
        ([], true) => clang::WIDE_TRIPLE.into(),
        (inputs, _) => topdeck_backend::target(inputs)?.triple,
    };

    for (file, &language) in files.iter().zip(&languages) {
        if matches!(language, Language::C | Language::Cpp) {
            let mut command = clang.command(&triple, &runtime.headers());
            command.args(clang::program_arguments(language, flags, options.level));
            inputs.push(input(file, clang::compile(command, file, &mut warnings)?));
        }
    }

    let mut compiled = topdeck_backend::compile(&inputs, &runtime.bitcode(&clang, &triple)?, options)?;
    compiled.warnings.splice(0..0, warnings);
    Ok(compiled)
}

/// Whether [`compile`] takes a file of this name.
pub fn is_source(file: &Path) -> bool {
    Language::from_extension(file).is_some()
}

fn input(file: &Path, bytes: Vec<u8>) -> Input {
    Input { name: file.display().to_string(), bytes }
}
