//! A program for the card machine, from cards, assembly or a cartridge.

use crate::error::{Error, Excerpt, Result, Warning};
use crate::kind::has_extension;
use crate::options::Options;
use crate::outcome::{Place, Trace};
use crate::source::Source;
use std::path::{Path, PathBuf};
use topdeck_machine::assembly::{self, Assembly, SlowLayout};
use topdeck_machine::cores::WINDOW_CELLS;
use topdeck_machine::debug::DebugInfo;
use topdeck_machine::notes::{self, Heading, Settings};
use topdeck_machine::{Footprint, InstructionSet, Kit, Program, SavedGame, TextError};
use topdeck_shader::cards;
use topdeck_shader::cartridge::Cartridge;

/// A program for the card machine.
pub struct Deck {
    /// The cards, with what travels beside them.
    pub program: Program,
    /// `None` for a deck that was read as cards or from a cartridge.
    pub assembly: Option<Assembly>,
    /// The optimised module, if it was asked for.
    pub llvm: Option<String>,
    /// The texts in the data of a deck that was compiled just now.
    pub strings: Vec<String>,
    /// Likewise, the objects whose accesses cost more than a step.
    pub slow_layouts: Vec<SlowLayout>,
    /// Likewise, where its variables are, if that was asked for.
    pub debug_info: Option<DebugInfo>,
    /// Known for a compiled deck, whether it was compiled just now or was stored.
    pub footprint: Option<Footprint>,
    /// The settings of the cartridge that it was read from.
    pub made_for: Option<cards::Settings>,
    /// The options that were given, and in place of those that were not, the ones that it was built with.
    pub settings: Settings,
    /// How much is known of its making.
    pub provenance: Provenance,
    /// Input for the trial game that chooses what an exported computer compiles. Without any, some is made up.
    pub sample_input: Vec<u8>,
    /// Where its games begin, if not at the first step.
    pub(crate) start: Option<SavedGame>,
    pub(crate) file: PathBuf,
    /// Those that its instructions may name. They are kept since they need not be on the disk.
    pub(crate) sources: Vec<Source>,
    pub(crate) options: Options,
}

/// How much is known of a deck's making.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// It was compiled just now.
    Compiled,
    /// Cards or assembly with notes.
    Noted,
    /// Cards or assembly without, or a cartridge.
    Bare,
}

impl Deck {
    pub(super) fn new(file: &Path, program: Program, heading: Option<Heading>, options: &Options) -> Deck {
        let provenance = if heading.is_some() { Provenance::Noted } else { Provenance::Bare };
        let Heading { footprint, settings: built } = heading.unwrap_or_default();
        let settings = Settings {
            numbers: options.numbers || built.numbers,
            cores: options.cores.or(built.cores),
            shared: options.shared.or(built.shared),
            memory: options.memory.or(built.memory),
            // The stack's size is in the cards.
            stack: built.stack,
        };
        let (file, options, (assembly, llvm, strings, slow_layouts, made_for, sources)) =
            (file.into(), options.clone(), Default::default());
        Deck {
            program,
            assembly,
            llvm,
            strings,
            slow_layouts,
            debug_info: None,
            footprint,
            made_for,
            settings,
            provenance,
            sample_input: Vec::new(),
            start: None,
            file,
            sources,
            options,
        }
    }

    pub(crate) fn read_cards(source: &Source, options: &Options, warnings: &mut Vec<Warning>) -> Result<Deck> {
        let text = source.text(options, warnings)?;
        let (program, heading) = notes::read_cards(&text).map_err(|error| in_text(source, &text, error))?;
        Ok(Deck::new(&source.name, program, heading, options))
    }

    pub(crate) fn read_assembly(source: &Source, options: &Options, warnings: &mut Vec<Warning>) -> Result<Deck> {
        let text = source.text(options, warnings)?;
        let parsed = notes::read_assembly(&text, &source.name.to_string_lossy());
        let (assembly, heading) = parsed.map_err(|error| in_text(source, &text, error))?;
        let deck = Deck::new(&source.name, assembly::assemble(&assembly)?, heading, options);
        Ok(Deck { assembly: Some(assembly), sources: vec![source.clone()], ..deck })
    }

    pub(crate) fn from_cartridge(file: &Path, cartridge: &Cartridge, options: &Options) -> Result<Deck> {
        let (program, made_for, footprint) =
            cards::program_of(cartridge).map_err(|cause| Error::Cartridge { file: file.into(), cause })?;
        let mut deck = Deck::new(file, program, None, options);
        deck.settings.numbers |= made_for.numbers;
        deck.settings.cores = options.cores.or(made_for.cores);
        Ok(Deck { footprint, made_for: Some(made_for), ..deck })
    }

    /// The address of the first Mouse of output, for a deck that was compiled for the paper's machine and prints.
    pub fn row_start(&self) -> Option<u64> {
        let has_row = self.program.watches.values().flatten().any(|watch| *watch == assembly::Watch::Row);
        Some(self.footprint.as_ref().filter(|_| has_row)?.before_row() + 1)
    }

    /// How many cores are to play it, or `None` for the plain machine.
    pub fn cores(&self) -> Option<u32> {
        self.settings.cores.or(self.needed_shared_cells().or(self.settings.shared).and(Some(1)))
    }

    pub(super) fn end_of_data(&self) -> u64 {
        self.footprint.as_ref().map_or(0, |it| it.fixed.max(it.heap.end).max(it.arrays.end).max(it.stack.end))
    }

    /// Fails if it is to play on many cores, and its memory reaches into what they share.
    pub(crate) fn check_cores(&self) -> Result<()> {
        if self.cores().is_some() && self.end_of_data() > WINDOW_CELLS.into() {
            return Err(Error::BuiltForOneCore(self.file.clone()));
        }
        Ok(())
    }

    /// The shared cells of a program that was compiled for many cores.
    pub fn needed_shared_cells(&self) -> Option<u32> {
        self.footprint.as_ref()?.shared.map(|cells| cells as u32)
    }

    /// Those that were asked for, or else those that it needs, if that is known.
    pub(super) fn shared_cells(&self) -> Result<Option<u32>> {
        match (self.settings.shared, self.needed_shared_cells()) {
            (Some(given), Some(needed)) if given < needed => Err(Error::TooFewShared { needed, given }),
            (given, needed) => Ok(given.or(self.cartridge_shared_cells()).or(needed)),
        }
    }

    fn cartridge_shared_cells(&self) -> Option<u32> {
        self.made_for.filter(|it| it.cores.is_some()).map(|it| it.shared_cells.clamp(1, WINDOW_CELLS))
    }

    /// How its notes start, or `None` if the cards say all that there is to say.
    pub(super) fn heading(&self) -> Option<Heading> {
        let settings = Settings { shared: self.settings.shared.or(self.cartridge_shared_cells()), ..self.settings };
        let is_bare = self.provenance == Provenance::Bare && self.program.watches.is_empty();
        Some(Heading { footprint: self.footprint.clone(), settings }).filter(|it| !is_bare || *it != Heading::default())
    }

    /// What it takes to play the deck with real cards, if it can be.
    pub fn kit(&self) -> Result<Kit> {
        if self.cores().is_some() {
            return Err(Error::ManyCoresOnPaper);
        }
        Kit::new(&self.program.deck).map_err(|cause| Error::NotInPaper { file: self.file.clone(), cause })
    }

    /// The same sources compiled for the paper's machine, unless it is a stored deck or is for that machine already.
    pub fn compile_for_paper(&self) -> Result<Option<Deck>> {
        let machine = Some(InstructionSet::Paper);
        if self.provenance != Provenance::Compiled || self.options.machine == machine {
            return Ok(None);
        }
        let mut options = Options { machine, ..self.options.clone() };
        options.compiler.describes_variables = false;
        let kinds: Vec<_> = self.sources.iter().map(|source| source.find_kind(&options)).collect::<Result<_>>()?;
        Deck::compile(&self.sources, &kinds, &options, &mut Vec::new()).map(Some)
    }

    /// The deck as a `.cards` file, with its notes.
    pub fn to_cards(&self) -> String {
        self.heading().map_or_else(|| self.program.deck.to_cards(), |heading| notes::to_cards(&self.program, &heading))
    }

    pub(super) fn place(&self, address: usize, return_stack: &[usize]) -> Place {
        let (triples, trace) = (self.program.deck.triples(), Trace::new(&self.program, address, return_stack));
        Place::Instruction { address, triple: triples[address % triples.len()], trace }
    }

    /// The text of a file that an instruction names, if it is at hand.
    pub(crate) fn source_text(&self, file: &Path) -> Option<String> {
        let own = self.sources.iter().find(|source| source.name == file).cloned();
        // The name may come from someone else's IR or notes, and reading a pipe or a device might never end.
        let is_shown = |real: PathBuf| real.is_file() && (self.provenance == Provenance::Compiled || is_source(&real));
        let source = own.or_else(|| file.canonicalize().is_ok_and(is_shown).then(|| Source::read(file).ok())?)?;
        source.text(&self.options, &mut Vec::new()).ok()
    }
}

/// Line tables and notes can name any file at all. So a page or a listing shows only inputs, and files with these.
const SOURCE_EXTENSIONS: &[&str] = &[
    "c", "h", "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "inc", "inl", "def", "ipp", "tcc", "rs", "y", "l",
];

pub fn is_source(file: &Path) -> bool {
    has_extension(file, SOURCE_EXTENSIONS)
}

fn in_text(source: &Source, text: &str, TextError { message, help, span, .. }: TextError) -> Error {
    Error::Text { message, help, at: Excerpt::new(&source.name, text.as_bytes(), span).into() }
}
