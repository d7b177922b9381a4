//! Where a deck spends its steps.

use super::deck::Deck;
use super::listing::{SourceLines, short_place};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use topdeck_machine::Instruction;
use topdeck_machine::assembly::{Origin, SlowLayout};

const MOST_ROWS: usize = 20;
const MOST_LAYOUTS: usize = 8;
const MOST_NAMES: usize = 5;

#[derive(Clone, Copy, Default)]
struct Cost {
    steps: u64,
    cards: usize,
}

impl Deck {
    /// Tables of a [profile](crate::Game::profile)'s steps by function, source line and kind of instruction,
    /// and then the objects that have a slow layout.
    pub fn profile_tables(&self, counts: &[u64]) -> String {
        let program = &self.program;
        let kind = |address: usize| program.deck.triples()[address].decode().map_or("undefined", Instruction::mnemonic);
        let by_kind = table("kind of instruction", costs(counts, kind), str::to_owned);
        if program.origins.is_empty() {
            let name = |address: usize| format!("{address:<6} {}", program.deck.triples()[address]);
            return [table("instruction", costs(counts, |address| address), name), by_kind].join("\n\n");
        }

        let function =
            |address| program.origin(address).map(|origin| origin.function.as_str()).filter(|name| !name.is_empty());
        let by_function = table("function", costs(counts, function), |name| name.unwrap_or("(start)").into());

        let mut sources = SourceLines::new(self);
        let line = |address| {
            program.origin(address).filter(|origin| origin.line > 0).map(|origin| (&origin.file, origin.line))
        };
        let by_line = table("source line", costs(counts, line), |place| match place {
            Some((file, line)) => format!("{:<20} {:.70}", short_place(file, line), sources.get(file, line)),
            None => "(no line)".into(),
        });
        let layouts = self.slow_layouts.iter().take(MOST_LAYOUTS).map(|layout| slow_layout(layout, &mut sources));
        Vec::from_iter([by_function, by_line, by_kind].into_iter().chain(layouts)).join("\n\n")
    }
}

fn slow_layout(layout: &SlowLayout, sources: &mut SourceLines) -> String {
    let SlowLayout { variables, allocations, is_packed, slow_accesses, cause } = layout;
    let place = |origin: &Origin| match origin.line {
        0 => origin.function.clone(),
        line => short_place(&origin.file, line),
    };
    let name = |variable: &String| match variable.rsplit_once('.') {
        _ if variable.starts_with(".str") => "string literals".into(),
        Some((function, "local" | "varargs")) => format!("locals of {}", function.replace("__topdeck_start", "main")),
        _ => variable.clone(),
    };
    let blocks = allocations.iter().map(|origin| format!("blocks allocated at {}", place(origin)));
    let mut names: Vec<String> = blocks.chain(variables.iter().map(name)).collect();
    names.dedup();
    let more = names.split_off(names.len().min(MOST_NAMES)).len();
    names.extend((more > 0).then(|| format!("and {more} more")));
    let cost = match is_packed {
        true => "a cell holds four bytes, and an access of another size divides or joins",
        false => "a value is cut into several cells, which each access joins or splits",
    };
    let text = if cause.line > 0 { sources.get(&cause.file, cause.line) } else { "" };
    let forced = format!("  forced by {}  {text:.70}", place(cause));
    format!("slow layout: {}\n  {cost} (places in the code: {slow_accesses})\n{}", names.join(", "), forced.trim_end())
}

/// The groups that were played at all, dearest first.
fn costs<Key: Ord>(counts: &[u64], group_of: impl Fn(usize) -> Key) -> Vec<(Key, Cost)> {
    let mut groups = BTreeMap::<Key, Cost>::new();
    for (address, steps) in counts.iter().enumerate() {
        let cost = groups.entry(group_of(address)).or_default();
        cost.steps += steps;
        cost.cards += 3;
    }
    let mut groups: Vec<_> = groups.into_iter().filter(|(_, cost)| cost.steps > 0).collect();
    groups.sort_by_key(|(_, cost)| Reverse(cost.steps));
    groups
}

fn table<Key>(heading: &str, mut groups: Vec<(Key, Cost)>, mut name: impl FnMut(Key) -> String) -> String {
    let total: u64 = groups.iter().map(|(_, cost)| cost.steps).sum();
    let row = |Cost { steps, cards }, name: String| {
        format!("{steps:>12} {:>5.1}% {cards:>7}  {}", 100.0 * steps as f64 / total as f64, name.trim_end())
    };
    let rest = groups.split_off(groups.len().min(MOST_ROWS));
    let mut rows = vec![format!("{:>12} {:>6} {:>7}  {heading}", "steps", "share", "cards")];
    rows.extend(groups.into_iter().map(|(key, cost)| row(cost, name(key))));
    if !rest.is_empty() {
        let add =
            |sum: Cost, (_, cost): &(Key, Cost)| Cost { steps: sum.steps + cost.steps, cards: sum.cards + cost.cards };
        rows.push(row(rest.iter().fold(Cost::default(), add), format!("({} more)", rest.len())));
    }
    rows.join("\n")
}
