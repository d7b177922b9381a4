//! Finds the function that a bare `Return` belongs to, since its length is counted from the entry.

use super::{Item, Label};
use crate::{Condition, Instruction};
use std::collections::{BTreeMap, HashMap};

/// For each item, up to two of the called labels from which it is reached.
pub(super) fn find(items: &[Item]) -> impl Fn(usize) -> Vec<Label> + use<> {
    // Labels with no code between them are the same entry, so a label's place is its first instruction.
    let mut places = HashMap::new();
    let mut next_code = items.len();
    for (index, item) in items.iter().enumerate().rev() {
        match item {
            Item::Label(label) => drop(places.insert(*label, next_code)),
            _ if item.is_code() => next_code = index,
            _ => {}
        }
    }
    let called =
        items.iter().filter_map(|item| if let Item::Call(label) = item { Some((places[label], *label)) } else { None });
    let called: BTreeMap<usize, Label> = called.collect();

    let mut reached_from: Vec<Vec<Label>> = vec![Vec::new(); items.len()];
    for (&start, &entry) in &called {
        let mut pending = vec![start];
        while let Some(index) = pending.pop() {
            let Some(entries) = reached_from.get_mut(index).filter(|known| known.len() < 2 && !known.contains(&entry))
            else {
                continue;
            };
            entries.push(entry);
            match &items[index] {
                Item::Jump(Condition::Always, target) => pending.push(places[target]),
                Item::Jump(_, target) => pending.extend([places[target], index + 1]),
                Item::JumpTable(_, targets) => pending.extend(targets.iter().map(|target| places[target])),
                Item::Return(_) | Item::Undefined(_) => {}
                Item::Instruction(
                    Instruction::Return(_) | Instruction::HaltD | Instruction::HaltA | Instruction::HaltB,
                ) => {}
                _ => pending.push(index + 1),
            }
        }
    }

    move |index| match reached_from[index][..] {
        // Jumps by a number are not followed, so fall back on the entry above.
        [] => Vec::from_iter(called.range(..=index).next_back().map(|(_, &entry)| entry)),
        ref entries => entries.to_vec(),
    }
}
