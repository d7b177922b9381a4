//! Separate compilation. [`Program::load`](crate::Program::load) links what is made here, and archives of it.

use crate::error::{Result, Warning};
use crate::kind::Kind;
use crate::options::{Macro, Options};
use crate::source::Source;
use topdeck_toolchain::{self as toolchain, Language};
pub use topdeck_toolchain::{Form, Translation, Translator, is_archive};

/// Compiles one source of C or C++ on its own.
pub fn translate(
    translator: &Translator,
    source: &Source,
    form: Form,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Translation> {
    let (source, flags) = (for_toolchain(source, source.find_kind(options)?, options), toolchain_flags(options));
    with_toolchain(warnings, |said| translator.translate(&source, &flags, form, said))
}

/// One object or one shared library, of these objects and of what they need from these archives.
pub fn join(objects: &[Source], is_shared: bool, options: &Options, warnings: &mut Vec<Warning>) -> Result<Vec<u8>> {
    let objects = Vec::from_iter(objects.iter().map(|object| for_toolchain(object, Kind::Llvm, options)));
    with_toolchain(warnings, |said| toolchain::join(&objects, is_shared, said))
}

/// The objects in an archive or a shared library, or else the file itself.
pub fn members(archive: &Source) -> Result<Vec<Source>> {
    let members = toolchain::members(&for_toolchain(archive, Kind::Llvm, &Options::default()))?;
    Ok(members.into_iter().map(|it| Source { name: it.path, bytes: it.bytes, kind: Some(Kind::Llvm) }).collect())
}

pub(crate) fn for_toolchain(Source { name, bytes, .. }: &Source, kind: Kind, options: &Options) -> toolchain::Source {
    let language = match kind {
        Kind::Cpp => Language::Cpp,
        Kind::Rust => Language::Rust,
        Kind::Llvm => Language::Llvm,
        _ => Language::C,
    };
    toolchain::Source { path: name.clone(), language, bytes: bytes.clone(), encoding: options.encoding }
}

pub(crate) fn toolchain_flags(Options { compiler, .. }: &Options) -> toolchain::Flags {
    let macros = compiler.macros.iter().flat_map(|it| match it {
        Macro::Define(text) => ["-D".into(), text.clone()],
        Macro::Undefine(name) => ["-U".into(), name.clone()],
    });
    toolchain::Flags {
        level: compiler.level,
        include_folders: compiler.include_folders.clone(),
        standard: compiler.standard.clone(),
        has_64_bit_pointers: compiler.has_64_bit_pointers == Some(true),
        others: macros.chain(compiler.clang_flags.iter().cloned()).collect(),
    }
}

/// Passes on what the toolchain says, whether or not it fails.
pub(crate) fn with_toolchain<T>(
    warnings: &mut Vec<Warning>,
    work: impl FnOnce(&mut Vec<toolchain::Warning>) -> std::result::Result<T, toolchain::Error>,
) -> Result<T> {
    let mut said = Vec::new();
    let result = work(&mut said);
    warnings.extend(said.into_iter().map(|warning| match warning {
        toolchain::Warning::Diagnostics { program, file, text } => Warning::Diagnostics { program, file, text },
        toolchain::Warning::DoubtfulEncoding { file, read_as } => Warning::DoubtfulEncoding { file, read_as },
    }));
    Ok(result?)
}
