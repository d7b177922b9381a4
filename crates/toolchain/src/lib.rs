//! The front door of the compiler: turns C, C++ and Rust into LLVM bitcode with stock compilers, and hands it to the
//! back end together with the C library.

mod cache;
mod clang;
mod error;
mod headers;
mod language;
mod runtime;
mod rustc;
mod tool;

use std::path::{Path, PathBuf};

use topdeck_backend::{Compiled, Footprint, Input, Options};

use crate::clang::Clang;
pub use crate::error::Error;
pub use crate::language::{Language, Source};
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
    let sources = files.iter().map(|file| Source::read(file)).collect::<Result<Vec<_>, _>>()?;
    compile_sources(&sources, flags, options).map(|(compiled, _)| compiled)
}

/// The same, for files that have been read already. It also says what memory the program needs.
pub fn compile_sources(sources: &[Source], flags: &Flags, options: &Options) -> Result<(Compiled, Footprint), Error> {
    build(sources, flags, options).map_err(|error| blame_the_thrower(&error, sources, flags, options).unwrap_or(error))
}

/// clang refuses a `throw` without naming its function. Once it is let through, the back end's refusal does name it.
fn blame_the_thrower(error: &Error, sources: &[Source], flags: &Flags, options: &Options) -> Option<Error> {
    if !matches!(error, Error::Rejected { diagnostics, .. } if diagnostics.contains("'throw' with exceptions disabled"))
    {
        return None;
    }
    let mut flags = flags.clone();
    flags.others.push("-fexceptions".into());
    let refusal = build(sources, &flags, options).err();
    refusal.filter(|error| matches!(error, Error::Backend(topdeck_backend::Error::Unsupported { .. })))
}

fn build(sources: &[Source], flags: &Flags, options: &Options) -> Result<(Compiled, Footprint), Error> {
    let clang = Clang::find()?;
    let runtime = Runtime::unpack()?;
    let mut inputs = Vec::new();
    let mut warnings = Vec::new();

    // Rust and ready-made IR come with a target, which the C beside them must share.
    for source in sources {
        match source.language {
            Language::Llvm => inputs.push(input(source, source.module()?)),
            Language::Rust => inputs.push(input(source, rustc::compile(source, &mut warnings)?)),
            Language::C | Language::Cpp => {}
        }
    }
    let triple = match (&inputs[..], flags.has_64_bit_pointers) {
        ([], false) => clang::TRIPLE.into(),
        ([], true) => clang::WIDE_TRIPLE.into(),
        (inputs, _) => topdeck_backend::target(inputs)?.triple,
    };

    let compile_c = |math_errno, warnings: &mut Vec<String>| {
        let compile = |source: &Source| {
            let command = || {
                let mut command = clang.command(&triple, &runtime.headers());
                command.args(clang::program_arguments(source.language, flags, options.level, math_errno));
                command
            };
            Ok(input(source, headers::compile(command, source, &runtime.headers(), warnings)?))
        };
        let sources = sources.iter().filter(|source| matches!(source.language, Language::C | Language::Cpp));
        sources.map(compile).collect::<Result<Vec<_>, Error>>()
    };
    let mut modules = compile_c(false, &mut warnings)?;
    if inputs.iter().chain(&modules).any(|module| clang::may_read_errno(&module.bytes)) {
        modules = compile_c(true, &mut Vec::new())?;
    }
    inputs.append(&mut modules);

    let library = runtime.bitcode(&clang, &triple)?;
    let (mut compiled, footprint) = topdeck_backend::compile_with_footprint(&inputs, &library, options)?;
    compiled.warnings.splice(0..0, warnings);
    Ok((compiled, footprint))
}

/// Whether [`compile`] takes a file of this name.
pub fn is_source(file: &Path) -> bool {
    Language::from_extension(file).is_some()
}

/// The name and the version of the clang that [`compile`] runs.
pub fn find_clang() -> Result<(PathBuf, String), Error> {
    Clang::find().map(|clang| (clang.program, clang.version))
}

fn input(source: &Source, bytes: Vec<u8>) -> Input {
    Input { name: source.path.display().to_string(), bytes }
}
