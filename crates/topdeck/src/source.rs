//! Loads a program of whatever kind its files hold.

use crate::applicable::{self, Program};
use crate::arguments::ProgramArguments;
use crate::brainfuck::{LoadedBrainfuck, about};
use crate::deck::LoadedDeck;
use crate::failure::{Failure, Result};
use crate::files;
use crate::kind::Kind;
use crate::piet::LoadedPiet;
use topdeck_piet::Pixels;
use topdeck_shader::Picture;
use topdeck_shader::cartridge::{Cartridge, CartridgeError};

#[expect(clippy::large_enum_variant, reason = "a command holds only a few")]
pub enum Source {
    Deck(LoadedDeck),
    Brainfuck(LoadedBrainfuck),
    Piet(LoadedPiet),
}

#[cfg(not(feature = "compiler"))]
pub const NO_COMPILER: &str = "this topdeck was built without LLVM, so it takes no C, C++, Rust or LLVM IR\n\
    help: install it again with its `llvm` feature (LLVM 22), or with `llvm19`, `llvm20` or `llvm21`";

impl Source {
    pub fn load(arguments: &ProgramArguments) -> Result<Source> {
        let file = &arguments.files[0];
        let source = match kinds(arguments)?[0] {
            Kind::C | Kind::Cpp | Kind::Rust | Kind::Llvm => {
                applicable::check(Program::Compiled)?;
                return Ok(Source::Deck(LoadedDeck::compile(arguments, false)?));
            }
            Kind::Assembly => Source::Deck(LoadedDeck::read_assembly(file)?),
            Kind::Cards => Source::Deck(LoadedDeck::read_cards(file)?),
            Kind::Brainfuck => Source::Brainfuck(LoadedBrainfuck::read_source(arguments)?),
            Kind::Picture => Source::read_picture(arguments)?,
        };
        applicable::check(match source {
            Source::Deck(_) => Program::Deck,
            Source::Brainfuck(_) => Program::Brainfuck,
            Source::Piet(_) => Program::Piet,
        })?;
        Ok(source)
    }

    fn read_picture(arguments: &ProgramArguments) -> Result<Source> {
        let file = &arguments.files[0];
        let Pixels { width, height, rgba } = Pixels::decode(&files::read(file)?).map_err(|cause| about(file, cause))?;
        let picture = Picture { width, height, rgba };
        match Cartridge::from_picture(&picture) {
            Ok(cartridge) if topdeck_shader::cards::holds_deck(&cartridge) => {
                Ok(Source::Deck(LoadedDeck::from_cartridge(file, &cartridge)?))
            }
            Ok(cartridge) => Ok(Source::Brainfuck(LoadedBrainfuck::from_cartridge(arguments, cartridge)?)),
            Err(CartridgeError::NotACartridge) => Ok(Source::Piet(LoadedPiet::read(arguments, picture)?)),
            Err(cause) => Err(about(file, cause)),
        }
    }
}

/// The program as LLVM leaves it for the back end.
pub fn llvm(arguments: &ProgramArguments) -> Result<String> {
    let mut llvm = None;
    if kinds(arguments)?[0].is_compiled() {
        applicable::check(Program::Compiled)?;
        llvm = LoadedDeck::compile(arguments, true)?.llvm;
    }
    llvm.ok_or_else(|| {
        Failure::usage(format!("{} is not compiled, so it has no LLVM IR", arguments.files[0].display()))
    })
}

#[cfg(feature = "compiler")]
pub fn compile(
    arguments: &ProgramArguments,
    flags: &topdeck_toolchain::Flags,
    options: &topdeck_backend::Options,
) -> Result<(topdeck_backend::Compiled, topdeck_backend::Footprint)> {
    use topdeck_toolchain::Language;
    let mut sources = Vec::new();
    for (file, kind) in arguments.files.iter().zip(kinds(arguments)?) {
        let language = match kind {
            Kind::Cpp => Language::Cpp,
            Kind::Rust => Language::Rust,
            Kind::Llvm => Language::Llvm,
            _ => Language::C,
        };
        sources.push(topdeck_toolchain::Source { path: file.clone(), language, bytes: files::read(file)? });
    }
    topdeck_toolchain::compile_sources(&sources, flags, options).map_err(|error| match error.to_string() {
        // That is how LLVM starts to name the version that wrote some bitcode.
        message if message.contains("(Producer: ") => Failure::other(format!(
            "{message}\nhelp: this topdeck reads what LLVM {} and older ones write",
            topdeck_backend::LLVM_VERSION
        )),
        message => Failure::other(message),
    })
}

/// One for each file. If there are several, all are compiled.
fn kinds(arguments: &ProgramArguments) -> Result<Vec<Kind>> {
    let is_alone = arguments.files.len() == 1;
    let kind = |file: &std::path::PathBuf| match Kind::of(file, arguments.kind, is_alone)? {
        kind if is_alone || kind.is_compiled() => Ok(kind),
        _ => {
            Err(Failure::usage(format!("{} is a whole program, and cannot be linked with other files", file.display())))
        }
    };
    arguments.files.iter().map(kind).collect()
}
