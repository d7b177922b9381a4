//! Writes notes. What these functions give is whole lines, each with its end.

use super::syntax::{Note, VERSION, may_be_repeated};
use super::{Format, Heading, Settings, name_of};
use crate::Program;
use crate::assembly::{Assembly, Item, Origin};

impl Heading {
    /// The notes that start a file.
    pub fn to_text(&self, format: Format) -> String {
        let Settings { numbers, cores, shared, memory, stack } = self.settings;
        let notes = [
            Some(Note::Version(VERSION)),
            self.footprint.clone().map(Note::Layout),
            numbers.then_some(Note::Numbers),
            cores.map(Note::Cores),
            shared.map(Note::Shared),
            memory.map(Note::Memory),
            stack.map(Note::Stack),
        ];
        lines(format, notes.into_iter().flatten())
    }
}

/// The `.cards` format with notes.
pub fn to_cards(program: &Program, heading: &Heading) -> String {
    let mut text = heading.to_text(Format::Cards);
    for (notes, triple) in before_instructions(program, Format::Cards).zip(program.deck.triples()) {
        text += &notes;
        text.extend(triple.0.iter().flat_map(|card| [card.name(), "\n"]));
    }
    text
}

/// The notes that stand before each instruction of the deck.
pub fn before_instructions(program: &Program, format: Format) -> impl Iterator<Item = String> {
    let mut last = None;
    program.deck.triples().iter().enumerate().map(move |(address, triple)| {
        let origin = program.origins.get(&address).and_then(|origin| origin_note(origin, &mut last));
        let watches = program.watches_at(address).iter();
        let watches = watches.map(|watch| Note::Watch { watch: watch.clone(), instruction: triple.to_string() });
        lines(format, origin.into_iter().chain(watches))
    })
}

/// For each item, the note that says the same, or nothing.
pub fn for_items(assembly: &Assembly) -> impl Iterator<Item = String> {
    let (items, mut last) = (&assembly.items, None);
    items.iter().enumerate().map(move |(index, item)| {
        let note = match item {
            Item::Origin(origin) => origin_note(origin, &mut last),
            Item::Watch(watch) => {
                let next = items[index..].iter().chain(items).find(|item| item.is_code());
                next.map(|next| Note::Watch { watch: watch.clone(), instruction: name_of(next) })
            }
            _ => None,
        };
        lines(Format::Assembly, note)
    })
}

fn origin_note<'a>(origin: &'a Origin, last: &mut Option<&'a Origin>) -> Option<Note> {
    match last.replace(origin) {
        Some(last) if last == origin => None,
        Some(last) if (&last.function, &last.file) == (&origin.function, &origin.file) && may_be_repeated(last) => {
            Some(Note::Line(origin.line))
        }
        _ => Some(Note::Origin(origin.clone())),
    }
}

fn lines(format: Format, notes: impl IntoIterator<Item = Note>) -> String {
    notes.into_iter().map(|note| format!("{} {note}\n", format.mark())).collect()
}
