//! A program for the card machine, from cards, assembly or the compiler.

use crate::arguments::ProgramArguments;
use crate::failure::{Failure, Result};
use crate::files;
use std::path::Path;
use topdeck_machine::assembly::{self, Assembly};
use topdeck_machine::cores::WINDOW_CELLS;
use topdeck_machine::notes::{self, Heading};
use topdeck_machine::{Footprint, Program};
use topdeck_shader::cards::{self, Settings};
use topdeck_shader::cartridge::Cartridge;

pub struct LoadedDeck {
    pub program: Program,
    /// `None` for a deck that was read as cards.
    pub assembly: Option<Assembly>,
    pub llvm: Option<String>,
    /// Known for a compiled deck, whether it was compiled just now or has notes.
    pub footprint: Option<Footprint>,
    /// Known only for a deck that was read from a cartridge.
    pub made_for: Option<Settings>,
    /// The flags that its notes keep. [`LoadedDeck::flags`] applies them.
    built_with: notes::Settings,
    pub provenance: Provenance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    Compiled,
    /// Cards or assembly with notes.
    Noted,
    Bare,
}

impl LoadedDeck {
    pub fn read_cards(file: &Path) -> Result<LoadedDeck> {
        let text = files::read_text(file)?;
        let (program, heading) = notes::read_cards(&text).map_err(|error| Failure::in_text(file, &text, &error))?;
        Ok(LoadedDeck::bare(program).under(heading))
    }

    pub fn from_cartridge(file: &Path, cartridge: &Cartridge) -> Result<LoadedDeck> {
        let (program, settings, footprint) =
            cards::program_of(cartridge).map_err(|cause| Failure::other(format!("{}: {cause}", file.display())))?;
        Ok(LoadedDeck { footprint, made_for: Some(settings), ..LoadedDeck::bare(program) })
    }

    pub fn read_assembly(file: &Path) -> Result<LoadedDeck> {
        let text = files::read_text(file)?;
        let parsed = notes::read_assembly(&text, &file.to_string_lossy());
        let (assembly, heading) = parsed.map_err(|error| Failure::in_text(file, &text, &error))?;
        Ok(LoadedDeck::assemble(assembly, None)?.under(heading))
    }

    #[cfg(feature = "compiler")]
    pub fn compile(arguments: &ProgramArguments, keep_llvm: bool) -> Result<LoadedDeck> {
        let mut options = topdeck_backend::Options::default();
        (options.level, options.stack, options.keep_llvm) = (arguments.compile.level(), arguments.stack, keep_llvm);
        options.memory = arguments.memory;
        options.heap = arguments.simulator_bytes.map_or(options.heap, topdeck_backend::Options::heap_within);
        if let Some((stack, memory)) = options.stack.zip(options.memory).filter(|(stack, memory)| stack > memory) {
            return Err(Failure::usage(format!("a --stack of {stack} cells does not fit a --memory of {memory}")));
        }
        let (compiled, footprint) = crate::source::compile(arguments, &arguments.compile.for_toolchain(), &options)?;
        for warning in &compiled.warnings {
            let label = if warning.contains("warning") { "" } else { "warning: " };
            crate::failure::tell(format!("{label}{}", warning.trim_end()));
        }
        let deck = LoadedDeck::assemble(compiled.assembly, compiled.llvm)?;
        Ok(LoadedDeck { footprint: Some(footprint), provenance: Provenance::Compiled, ..deck })
    }

    #[cfg(not(feature = "compiler"))]
    pub fn compile(arguments: &ProgramArguments, _: bool) -> Result<LoadedDeck> {
        let file = arguments.files[0].display();
        Err(Failure::other(format!("cannot compile {file}: {}", crate::source::NO_COMPILER)))
    }

    /// The shared cells of a program that is known to be for many cores.
    pub fn shared_cells(&self) -> Option<u32> {
        self.footprint.as_ref()?.shared.map(|cells| cells as u32)
    }

    pub fn uses_numbers(&self, flags: &ProgramArguments) -> bool {
        flags.numbers || self.built_with.numbers || self.made_for.is_some_and(|settings| settings.numbers)
    }

    /// The flags that were typed, and in place of those that were not, the ones that the deck was built with.
    pub fn flags(&self, typed: &ProgramArguments) -> ProgramArguments {
        let (mut flags, notes::Settings { numbers, cores, shared, memory, stack }) = (typed.clone(), self.built_with);
        flags.numbers |= numbers;
        (flags.cores.cores, flags.cores.shared) = (typed.cores.cores.or(cores), typed.cores.shared.or(shared));
        (flags.memory, flags.stack) = (typed.memory.or(memory), typed.stack.or(stack));
        flags
    }

    /// How the deck's notes start, or `None` if the cards say all that there is to say.
    pub fn heading(&self, typed: &ProgramArguments) -> Option<Heading> {
        let (flags, cartridge) = (self.flags(typed), self.made_for.filter(|settings| settings.cores.is_some()));
        let settings = notes::Settings {
            numbers: self.uses_numbers(typed),
            cores: flags.cores.cores.or(cartridge.and_then(|it| it.cores)),
            shared: flags.cores.shared.or(cartridge.map(|it| it.shared_cells.clamp(1, WINDOW_CELLS))),
            memory: flags.memory,
            stack: if self.provenance == Provenance::Compiled { flags.stack } else { self.built_with.stack },
        };
        let heading = Heading { footprint: self.footprint.clone(), settings };
        let is_bare = self.provenance == Provenance::Bare && self.program.watches.is_empty();
        Some(heading).filter(|heading| !is_bare || *heading != Heading::default())
    }

    fn bare(program: Program) -> LoadedDeck {
        let (assembly, llvm, footprint, made_for, built_with) = Default::default();
        LoadedDeck { program, assembly, llvm, footprint, made_for, built_with, provenance: Provenance::Bare }
    }

    fn under(self, heading: Option<Heading>) -> LoadedDeck {
        let Some(Heading { footprint, settings }) = heading else { return self };
        LoadedDeck { footprint, built_with: settings, provenance: Provenance::Noted, ..self }
    }

    fn assemble(assembly: Assembly, llvm: Option<String>) -> Result<LoadedDeck> {
        let program =
            assembly::assemble(&assembly).map_err(|error| Failure::other(format!("cannot assemble: {error}")))?;
        Ok(LoadedDeck { assembly: Some(assembly), llvm, ..LoadedDeck::bare(program) })
    }
}
