//! A deck from the compiler.

use super::deck::Deck;
use crate::error::{Error, Result, Warning};
use crate::kind::Kind;
use crate::options::Options;
use crate::source::Source;

#[cfg(not(feature = "compiler"))]
impl Deck {
    pub(crate) fn compile(_: &[Source], _: &[Kind], _: &Options, _: &mut Vec<Warning>) -> Result<Deck> {
        Err(Error::NoCompiler)
    }
}

#[cfg(feature = "compiler")]
impl Deck {
    /// Each source has its kind in `kinds`.
    pub(crate) fn compile(
        sources: &[Source],
        kinds: &[Kind],
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Deck> {
        use topdeck_machine::notes::{Heading, Settings};
        use topdeck_toolchain::{self as toolchain, Language};

        let inputs = sources.iter().zip(kinds).map(|(Source { name, bytes, .. }, kind)| {
            let language = match kind {
                Kind::Cpp => Language::Cpp,
                Kind::Rust => Language::Rust,
                Kind::Llvm => Language::Llvm,
                _ => Language::C,
            };
            toolchain::Source { path: name.clone(), language, bytes: bytes.clone(), encoding: options.encoding }
        });
        let built_in = super::built_in::module(&options.compiler, &sources[0].name)?.map(|text| toolchain::Source {
            path: "<built in>".into(),
            language: Language::Llvm,
            bytes: text.into(),
            encoding: None,
        });
        let compiler = options.compiler.clone();
        let flags = toolchain::Flags {
            include_folders: compiler.include_folders,
            defines: compiler.defines,
            standard: compiler.standard,
            has_64_bit_pointers: compiler.has_64_bit_pointers == Some(true),
            others: compiler.clang_flags,
        };
        let mut said = Vec::new();
        let built =
            toolchain::build(&Vec::from_iter(inputs.chain(built_in)), &flags, &for_back_end(options)?, &mut said);
        warnings.extend(said.into_iter().map(|warning| match warning {
            toolchain::Warning::Diagnostics { program, file, text } => Warning::Diagnostics { program, file, text },
            toolchain::Warning::DoubtfulEncoding { file, read_as } => Warning::DoubtfulEncoding { file, read_as },
        }));
        let compiled = built?;
        warnings.extend(compiled.warnings.into_iter().map(Warning::Llvm));

        let program = topdeck_machine::assembly::assemble(&compiled.assembly)?;
        let settings = Settings { stack: compiler.stack, ..Settings::default() };
        let deck = Deck::new(
            &sources[0].name,
            program,
            Some(Heading { footprint: Some(compiled.footprint), settings }),
            options,
        );
        let (assembly, provenance) = (Some(compiled.assembly), super::deck::Provenance::Compiled);
        Ok(Deck { assembly, llvm: compiled.llvm, provenance, sources: sources.into(), ..deck })
    }
}

#[cfg(feature = "compiler")]
fn for_back_end(Options { compiler, memory, .. }: &Options) -> Result<topdeck_backend::Options> {
    use topdeck_backend::Options;

    if let Some((stack, memory)) = compiler.stack.zip(*memory).filter(|(stack, memory)| stack > memory) {
        return Err(Error::StackTooLarge { stack, memory });
    }
    let heap = compiler.simulator_bytes.map_or(Options::default().heap, Options::heap_within);
    Ok(Options {
        level: compiler.level.unwrap_or_default(),
        memory: *memory,
        heap,
        stack: compiler.stack,
        keep_llvm: compiler.keep_llvm,
        dump: compiler.dump.clone(),
    })
}
