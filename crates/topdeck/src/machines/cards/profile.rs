//! Where a deck spends its steps.

use super::deck::Deck;
use super::listing::{SourceLines, short_place};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use topdeck_machine::Instruction;

const MOST_ROWS: usize = 20;

#[derive(Clone, Copy, Default)]
struct Cost {
    steps: u64,
    cards: usize,
}

impl Deck {
    /// Tables of a [profile](crate::Game::profile)'s steps by function, source line and kind of instruction.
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
        [by_function, by_line, by_kind].join("\n\n")
    }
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
