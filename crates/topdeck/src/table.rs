//! `topdeck table`.

use crate::arguments::ProgramArguments;
use crate::deck::{LoadedDeck, Provenance};
use crate::failure::{Failure, Result, tell};
use crate::kind::Kind;
use crate::source::Source;
use crate::{applicable, cores, files};
use clap::Args;
use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use topdeck_table::Table;

/// Line tables can name any file at all, and a page is for sharing. So it takes only inputs, and files with these.
const SOURCE_EXTENSIONS: &[&str] = &[
    "c", "h", "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "inc", "inl", "def", "ipp", "tcc", "rs", "y", "l",
];

#[derive(Args)]
pub struct TableArguments {
    /// The page to write (`-` for standard output)
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,

    /// Roll the same dice in every game, as `run` does with this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    program: ProgramArguments,
}

pub fn table(TableArguments { output, seed, program: arguments }: &TableArguments) -> Result<()> {
    files::refuse_to_overwrite(&arguments.files, output)?;
    // `table -o main.c tokens.c` must not cost a source file.
    if Kind::of(output, None, true).is_ok() {
        let output = output.display();
        return Err(Failure::usage(format!("{output} is the name of a program, and the table is a page: use .html")));
    }
    files::check_folder_of(output)?;
    let deck = load_deck(arguments)?;
    applicable::warn_of(&["Shader computer"], "on the table");
    let title = arguments.files[0].file_name().unwrap_or_default().to_string_lossy();
    let mut table = Table::new(&title, &deck.program);
    (table.assembly, table.numbers, table.seed) = (deck.assembly.as_ref(), deck.uses_numbers(arguments), *seed);
    table.sources = read_sources(&deck, &arguments.files);
    files::refuse_to_overwrite(&table.sources.keys().map(PathBuf::from).collect::<Vec<_>>(), output)?;
    files::write(output, table.page())?;
    if !files::is_stream(output) && std::io::stderr().is_terminal() {
        tell(format!("Open {} in a browser.", output.display()));
    }
    Ok(())
}

fn load_deck(arguments: &ProgramArguments) -> Result<LoadedDeck> {
    let file = arguments.files[0].display();
    let Source::Deck(deck) = Source::load(arguments)? else {
        return Err(Failure::usage(format!(
            "{file} is not a deck of cards, so it cannot be laid on the table\n\
             help: `topdeck export web` writes a page that runs it"
        )));
    };
    if cores::count(&deck, &deck.flags(arguments)).is_some() {
        return Err(Failure::usage(format!(
            "the table plays one card machine, and cannot play {file} as a program for many cores\n\
             help: `topdeck run` plays it, and `topdeck export web` writes a page that does"
        )));
    }
    Ok(deck)
}

/// The files that instructions come from, and the source files among the inputs even if they became no cards.
fn read_sources(deck: &LoadedDeck, inputs: &[PathBuf]) -> BTreeMap<String, String> {
    let real = |file: &Path| file.canonicalize().unwrap_or_else(|_| file.into());
    let is_source = |file: &Path| SOURCE_EXTENSIONS.contains(&files::extension(file).as_str());
    let mut named: BTreeSet<&Path> = deck.program.origins.values().map(|origin| Path::new(&origin.file)).collect();
    let real_named: BTreeSet<PathBuf> = named.iter().map(|file| real(file)).collect();
    let real_inputs: BTreeSet<PathBuf> = inputs.iter().map(|input| real(input)).collect();
    named.extend(
        inputs.iter().map(PathBuf::as_path).filter(|input| is_source(input) && !real_named.contains(&real(input))),
    );
    // What a stored deck's notes name may have changed since, or be a file that its maker should not get to see.
    let may_show =
        |file: &Path| real_inputs.contains(file) || (deck.provenance != Provenance::Noted && is_source(file));
    named.retain(|file| files::is_at_hand(file) && may_show(&real(file)));
    named.into_iter().filter_map(|file| Some((file.to_string_lossy().into(), files::read_text(file).ok()?))).collect()
}
