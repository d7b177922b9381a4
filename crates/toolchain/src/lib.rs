//! Turns C, C++ and Rust into LLVM bitcode with stock compilers, and hands it to the
//! back end together with the C library.

mod cache;
mod clang;
mod error;
mod headers;
mod language;
mod libcxx;
mod runtime;
mod rustc;
mod tool;

use std::path::PathBuf;

use topdeck_backend::{Compiled, Input, Options};

pub use crate::clang::Clang;
pub use crate::error::{Error, Warning};
pub use crate::language::{Language, Source};
pub use crate::libcxx::Libcxx;
use crate::runtime::Runtime;
pub use crate::rustc::PackageError;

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

/// Compiles and links the sources into one program.
pub fn build(
    sources: &[Source],
    flags: &Flags,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Compiled, Error> {
    attempt(sources, flags, options, warnings).map_err(|error| match error {
        Error::Rejected { ref file, .. }
            if sources.iter().any(|it| it.path == *file && it.language == Language::Cpp) =>
        {
            refusal_with_exceptions(sources, flags, options).unwrap_or(error)
        }
        error => error,
    })
}

/// clang refuses a `throw` without naming its function. Once it is let through, the back end's refusal does name it.
fn refusal_with_exceptions(sources: &[Source], flags: &Flags, options: &Options) -> Option<Error> {
    let mut flags = flags.clone();
    flags.others.push("-fexceptions".into());
    let refusal = attempt(sources, &flags, options, &mut Vec::new()).err();
    refusal.filter(|error| matches!(error, Error::Backend(topdeck_backend::Error::Unsupported { .. })))
}

fn attempt(
    sources: &[Source],
    flags: &Flags,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Compiled, Error> {
    let clang = Clang::find()?;
    let runtime = Runtime::unpack()?;
    let mut inputs = Vec::new();

    // Rust and ready-made IR come with a target, which the C beside them must share.
    for source in sources {
        match source.language {
            Language::Llvm => inputs.push(input(source, source.module(warnings)?)),
            Language::Rust => inputs.push(input(source, rustc::compile(source, options.level, warnings)?)),
            Language::C | Language::Cpp => {}
        }
    }
    let triple = match (&inputs[..], flags.has_64_bit_pointers) {
        ([], false) => clang::TRIPLE.into(),
        ([], true) => clang::WIDE_TRIPLE.into(),
        (inputs, _) => topdeck_backend::target(inputs)?.triple,
    };

    let compile_c = |math_errno, warnings: &mut Vec<Warning>| {
        let compile = |source: &Source| {
            let folders = runtime.headers(&clang, source.language)?;
            let command = || {
                let mut command = clang.command(&triple, &folders);
                command.args(clang::program_arguments(source.language, flags, options.level, math_errno));
                command
            };
            Ok(input(source, headers::compile(command, source, &folders, warnings)?))
        };
        let sources = sources.iter().filter(|source| matches!(source.language, Language::C | Language::Cpp));
        sources.map(compile).collect::<Result<Vec<_>, Error>>()
    };
    let mut modules = compile_c(false, warnings)?;
    if inputs.iter().chain(&modules).any(|module| clang::may_read_errno(&module.bytes)) {
        modules = compile_c(true, &mut Vec::new())?;
    }
    inputs.append(&mut modules);

    let library = runtime.bitcode(&clang, &triple)?;
    let archives = Vec::from_iter(runtime.cpp_bitcode(&clang, &triple, &inputs, &library)?);
    Ok(topdeck_backend::compile(&inputs, &archives, &library, options)?)
}

fn input(source: &Source, bytes: Vec<u8>) -> Input {
    Input { name: source.path.display().to_string(), bytes }
}
