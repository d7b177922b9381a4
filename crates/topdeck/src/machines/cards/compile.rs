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
        use crate::objects::{for_toolchain, toolchain_flags, with_toolchain};
        use topdeck_machine::notes::{Heading, Settings};
        use topdeck_toolchain::{self as toolchain, Language};

        let inputs = sources.iter().zip(kinds).map(|(source, &kind)| for_toolchain(source, kind, options));
        let built_in = super::built_in::module(&options.compiler, &sources[0].name)?.map(|text| toolchain::Source {
            path: "<built in>".into(),
            language: Language::Llvm,
            bytes: text.into(),
            encoding: None,
        });
        let inputs = Vec::from_iter(inputs.chain(built_in));
        let (flags, back_end) = (toolchain_flags(options), for_back_end(options)?);
        let compiled = with_toolchain(warnings, |said| toolchain::build(&inputs, &flags, &back_end, said))?;
        warnings.extend(compiled.warnings.into_iter().map(Warning::Llvm));

        let program = topdeck_machine::assembly::assemble(&compiled.assembly)?;
        let settings = Settings { stack: options.compiler.stack, ..Settings::default() };
        let deck = Deck::new(
            &sources[0].name,
            program,
            Some(Heading { footprint: Some(compiled.footprint), settings }),
            options,
        );
        let (assembly, provenance) = (Some(compiled.assembly), super::deck::Provenance::Compiled);
        Ok(Deck {
            assembly,
            llvm: compiled.llvm,
            strings: compiled.strings,
            slow_layouts: compiled.slow_layouts,
            debug_info: compiled.debug_info,
            provenance,
            sources: sources.into(),
            ..deck
        })
    }
}

#[cfg(feature = "compiler")]
fn for_back_end(
    Options { compiler, memory, machine, cores, shared, .. }: &Options,
) -> Result<topdeck_backend::Options> {
    use topdeck_backend::Options;

    if let Some((stack, memory)) = compiler.stack.zip(*memory).filter(|(stack, memory)| stack > memory) {
        return Err(Error::StackTooLarge { stack, memory });
    }
    let heap = compiler.simulator_bytes.map_or(Options::default().heap, Options::heap_within);
    Ok(Options {
        level: compiler.level.unwrap_or_default(),
        instruction_set: machine.unwrap_or_default(),
        memory: *memory,
        heap,
        stack: compiler.stack,
        is_for_many_cores: cores.or(*shared).is_some(),
        has_unaligned_structs: compiler.has_unaligned_structs,
        describes_variables: compiler.describes_variables,
        keep_llvm: compiler.keep_llvm,
        dump: compiler.dump.clone(),
        on_undefined: compiler.on_undefined,
    })
}
