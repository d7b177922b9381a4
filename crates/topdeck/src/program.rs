//! Loads a program of whatever kind its sources hold. This is the list of the machines.

use crate::error::{Error, Result, Warning};
use crate::kind::Kind;
use crate::machines::brainfuck::Brainfuck;
use crate::machines::cards::Deck;
use crate::machines::piet::Painting;
use crate::machines::{Computer, Machine};
use crate::options::Options;
use crate::source::Source;
use topdeck_machine::InstructionSet;
use topdeck_shader::cartridge::{Cartridge, CartridgeError};
use topdeck_shader::{Picture, Purpose, cards};

/// A program that is ready to run or export, with the options that it was loaded with.
#[expect(clippy::large_enum_variant, reason = "nobody holds many")]
pub enum Program {
    Deck(Deck),
    Brainfuck(Brainfuck),
    Piet(Painting),
}

impl Program {
    /// Reads one source of any kind, or compiles and links several. It may add to `warnings` even if it fails.
    pub fn load(sources: &[Source], options: &Options, warnings: &mut Vec<Warning>) -> Result<Program> {
        options.check()?;
        let first = sources.first().ok_or(Error::NoSources)?;
        let kinds = sources.iter().map(|source| match source.find_kind(options)? {
            kind if kind.is_compiled() || sources.len() == 1 => Ok(kind),
            _ => Err(Error::NotLinkable(source.name.clone())),
        });
        let kinds: Vec<Kind> = kinds.collect::<Result<_>>()?;
        let program = match kinds[0] {
            Kind::Assembly => Deck::read_assembly(first, options, warnings).map(Program::Deck),
            Kind::Cards => Deck::read_cards(first, options, warnings).map(Program::Deck),
            Kind::Brainfuck => Brainfuck::read(first, options, warnings).map(Program::Brainfuck),
            Kind::Picture => Program::read_picture(first, options, warnings),
            _ => Deck::compile(sources, &kinds, options, warnings).map(Program::Deck),
        }?;
        if let Program::Deck(deck) = &program {
            deck.check_cores()?;
            if options.machine == Some(InstructionSet::Paper) {
                deck.kit()?;
            }
        }
        Ok(program)
    }

    fn read_picture(source: &Source, options: &Options, warnings: &mut Vec<Warning>) -> Result<Program> {
        let file = &source.name;
        let picture = Picture::decode(&source.bytes).map_err(|cause| Error::Picture { file: file.clone(), cause })?;
        match Cartridge::from_picture(&picture) {
            Ok(it) if cards::holds_deck(&it) => Deck::from_cartridge(file, &it, options).map(Program::Deck),
            Ok(it) => Brainfuck::from_cartridge(file, it, options).map(Program::Brainfuck),
            Err(CartridgeError::NotACartridge) => Painting::read(source, picture, options, warnings).map(Program::Piet),
            Err(cause) => Err(Error::Cartridge { file: file.clone(), cause }),
        }
    }

    /// The picture from which a running shader computer loads it.
    pub fn cartridge(&self) -> Result<Picture> {
        self.machine().cartridge()
    }

    /// Sizes a shader computer for it, and for the programs of `shelf`, which must be for the same machine.
    pub fn computer(&self, shelf: &[Program], purpose: Purpose) -> Result<Computer> {
        self.machine().computer(&shelf.iter().map(Program::machine).collect::<Vec<_>>(), purpose)
    }

    pub(crate) fn machine(&self) -> &dyn Machine {
        match self {
            Program::Deck(deck) => deck,
            Program::Brainfuck(brainfuck) => brainfuck,
            Program::Piet(painting) => painting,
        }
    }
}
