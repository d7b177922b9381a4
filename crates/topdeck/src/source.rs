//! Loads a program of whatever kind its files' extensions say.

use crate::arguments::ProgramArguments;
use crate::deck::LoadedDeck;
use crate::failure::{Failure, Result};
use crate::files;
use std::path::Path;

pub enum Source {
    Deck(LoadedDeck),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// What LLVM compiles. Only these can be linked with one another.
    Compiled,
    Assembly,
    Cards,
}

const KINDS: &[(&[&str], Kind)] = &[
    (&["c", "cpp", "cc", "cxx", "c++", "rs", "ll", "bc"], Kind::Compiled),
    (&["s"], Kind::Assembly),
    (&["cards"], Kind::Cards),
];

impl Source {
    pub fn load(arguments: &ProgramArguments) -> Result<Source> {
        let file = &arguments.files[0];
        Ok(match common_kind(arguments)? {
            Kind::Compiled => Source::Deck(LoadedDeck::compile(arguments, false)?),
            Kind::Assembly => Source::Deck(LoadedDeck::read_assembly(file)?),
            Kind::Cards => Source::Deck(LoadedDeck::read_cards(file)?),
        })
    }
}

/// The program as LLVM leaves it for the back end.
pub fn llvm(arguments: &ProgramArguments) -> Result<String> {
    let llvm =
        if common_kind(arguments)? == Kind::Compiled { LoadedDeck::compile(arguments, true)?.llvm } else { None };
    llvm.ok_or_else(|| {
        Failure::usage(format!("{} is not compiled, so it has no LLVM IR", arguments.files[0].display()))
    })
}

fn common_kind(arguments: &ProgramArguments) -> Result<Kind> {
    let kinds = arguments.files.iter().map(|file| kind(file)).collect::<Result<Vec<_>>>()?;
    match kinds.iter().position(|&kind| kind != Kind::Compiled) {
        Some(index) if kinds.len() > 1 => Err(Failure::usage(format!(
            "{} is a whole program, and cannot be linked with other files",
            arguments.files[index].display()
        ))),
        _ => Ok(kinds[0]),
    }
}

fn kind(file: &Path) -> Result<Kind> {
    let extension = files::extension(file);
    let known = KINDS.iter().find(|(extensions, _)| extensions.contains(&extension.as_str()));
    known.map(|&(_, kind)| kind).ok_or_else(|| {
        let extensions: Vec<&str> = KINDS.iter().flat_map(|(extensions, _)| extensions.iter().copied()).collect();
        let (file, extensions) = (file.display(), extensions.join(" ."));
        Failure::usage(format!("cannot tell what {file} holds: its name must end in one of .{extensions}"))
    })
}
