//! Assembly to read: with the source's lines as comments, and perhaps the steps spent on each instruction.

use super::deck::{Deck, Provenance};
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use topdeck_machine::assembly::{Item, Listing, Origin};
use topdeck_machine::notes::{self, Format, Heading};

/// The lines of source files, each file read once.
pub struct SourceLines<'a> {
    deck: &'a Deck,
    files: HashMap<String, Vec<String>>,
}

impl SourceLines<'_> {
    pub fn new(deck: &Deck) -> SourceLines<'_> {
        SourceLines { deck, files: HashMap::new() }
    }

    /// Empty if the file is not at hand.
    pub fn get(&mut self, file: &str, line: u32) -> &str {
        let lines = self.files.entry(file.into()).or_insert_with(|| {
            let text = self.deck.source_text(Path::new(file)).unwrap_or_default();
            text.lines().map(|line| line.trim().replace(char::is_control, " ")).collect()
        });
        (line as usize).checked_sub(1).and_then(|index| lines.get(index)).map_or("", String::as_str)
    }
}

/// `file:line` without the file's folder.
pub fn short_place(file: &str, line: u32) -> String {
    format!("{}:{line}", Path::new(file).file_name().unwrap_or_default().display())
}

impl Deck {
    /// The deck as a `.s` file, with its notes.
    pub fn to_assembly(&self) -> String {
        render(self, self.heading(), |text, _| text)
    }

    /// The same, with the steps of a [profile](crate::Game::profile) in comments, so that it still assembles.
    pub fn to_annotated_assembly(&self, counts: &[u64]) -> String {
        let total = counts.iter().sum::<u64>().max(1) as f64;
        render(self, self.heading().filter(|_| self.provenance != Provenance::Bare), |text, addresses| {
            let (steps, size) = (counts[addresses.clone()].iter().sum::<u64>(), addresses.len());
            let long = if size > 1 { format!("  ({size} instructions)") } else { String::new() };
            match steps {
                0 => text,
                _ => format!("{text:<36}; {steps:>11} {:>5.1}%{long}", 100.0 * steps as f64 / total),
            }
        })
    }
}

/// `finish` gets each line that is no note, with the instructions that it stands for.
fn render(deck: &Deck, heading: Option<Heading>, finish: impl Fn(String, Range<usize>) -> String) -> String {
    let program = &deck.program;
    let mut text = heading.as_ref().map(|heading| heading.to_text(Format::Assembly)).unwrap_or_default();
    let mut add = |notes: String, line: Option<String>, addresses| {
        text.extend(notes.lines().filter(|_| heading.is_some()).flat_map(|note| ["    ", note, "\n"]));
        text.extend(line.map(|line| finish(line, addresses) + "\n"));
    };
    if let Some(assembly) = &deck.assembly {
        let (listing, mut sources) = (Listing::new(assembly), SourceLines::new(deck));
        let ends = program.item_addresses.iter().skip(1).copied().chain([program.deck.triples().len()]);
        let ranges = program.item_addresses.iter().zip(ends).map(|(&start, end)| start..end);
        for ((item, notes), addresses) in assembly.items.iter().zip(notes::for_items(assembly)).zip(ranges) {
            let line = match *item {
                // The source of a stored deck may have changed, and quoting assembly would say each line twice.
                Item::Origin(ref origin) if origin.line > 0 && deck.provenance == Provenance::Compiled => {
                    let Origin { ref file, line, .. } = **origin;
                    let comment = format!("{}  {}", short_place(file, line), sources.get(file, line));
                    Some(listing.line(&Item::Comment(comment.trim_end().into())))
                }
                Item::Origin(_) | Item::Watch(_) => None,
                _ => Some(listing.line(item)),
            };
            add(notes, line, addresses);
        }
    } else {
        let notes = notes::before_instructions(program, Format::Assembly);
        for (at, (line, notes)) in program.deck.disassemble().lines().zip(notes).enumerate() {
            add(notes, Some(line.into()), at..at + 1);
        }
    }
    text
}
