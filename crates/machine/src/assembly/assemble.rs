//! Turns assembly into a deck by choosing the shortest form of every jump, call, return and table.
//!
//! Each starts at its smallest size and grows only while it does not fit. Growth makes no distance shorter, either
//! way around the ring, so this ends at the least sizes that work. Addresses are kept in a Fenwick tree and sweeps
//! alternate in direction, so that a run of jumps which push each other out of reach settles in one sweep.

use super::expand::{self, Room, Table};
use super::{Assembly, Item, Label, Origin};
use crate::{Deck, Instruction, Program};
use std::collections::HashMap;

/// Why an [`Assembly`] is no deck. What the parser gives always is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AssembleError {
    #[error("the program has no instructions")]
    Empty,
    #[error("the label `{0}` is not defined")]
    UndefinedLabel(String),
    #[error("the label `{0}` is defined twice")]
    DuplicateLabel(String),
    #[error("no cards mean `{0}`")]
    Unencodable(Instruction),
    #[error("a jump table has no labels")]
    EmptyTable,
}

/// Chooses the cards, and keeps the origins and watches by address.
pub fn assemble(assembly: &Assembly) -> Result<Program, AssembleError> {
    let mut layout = Layout::new(assembly)?;
    layout.relax();

    let mut triples = Vec::with_capacity(layout.sizes.total);
    let mut code = Vec::new();
    for (slot, item) in layout.items.iter().enumerate() {
        if let Item::Undefined(triple) = item {
            triples.push(*triple);
        }
        layout.expand(slot, &mut code).unwrap_or_else(|_| unreachable!("relaxation ends when everything fits"));
        for &instruction in &code {
            triples.push(instruction.encode().ok_or(AssembleError::Unencodable(instruction))?);
        }
    }

    let mut program = Program::from(Deck::new(triples).ok_or(AssembleError::Empty)?);
    // A deck may have millions of slots.
    let Layout { items, sizes: Sizes { each, total, fenwick }, .. } = layout;
    drop((items, fenwick));
    let (mut slot, mut address) = (0, 0);
    for item in &assembly.items {
        program.item_addresses.push(address);
        match item {
            Item::Origin(origin) => drop(program.origins.insert(address, Origin::clone(origin))),
            Item::Watch(watch) => program.watches.entry(address % total).or_default().push(watch.clone()),
            _ if item.is_code() => (slot, address) = (slot + 1, address + each[slot]),
            _ => {}
        }
    }
    Ok(program)
}

/// A slot is an index among the items that become cards.
struct Layout<'a> {
    items: Vec<&'a Item>,
    /// The slot that each label stands before. It is past the last one for a label at the end.
    labels: Vec<usize>,
    sizes: Sizes,
    tables: HashMap<usize, Table>,
    /// For the slot of each entry, how many slots ahead of it its farthest return lies.
    extents: HashMap<usize, usize>,
}

enum Growth {
    OneInstruction,
    Table(Table),
}

impl<'a> Layout<'a> {
    fn new(assembly: &'a Assembly) -> Result<Layout<'a>, AssembleError> {
        let items: Vec<&Item> = assembly.items.iter().filter(|item| item.is_code()).collect();
        if items.is_empty() {
            return Err(AssembleError::Empty);
        }
        let (labels, sizes) = (label_slots(assembly)?, Sizes::new(items.len()));
        let mut layout = Layout { items, labels, sizes, tables: HashMap::new(), extents: HashMap::new() };
        for slot in 0..layout.items.len() {
            let mut size = 1;
            match layout.items[slot] {
                Item::JumpTable(_, labels) if labels.is_empty() => return Err(AssembleError::EmptyTable),
                Item::JumpTable(index, labels) => {
                    let table = Table::smallest(*index, labels.len(), layout.follows_num_build(slot));
                    size = table.size();
                    layout.tables.insert(slot, table);
                }
                &Item::Return(entry) => {
                    let (entry, distance) = layout.slots_from(entry, slot);
                    let extent = layout.extents.entry(entry).or_default();
                    *extent = distance.max(*extent);
                }
                _ => {}
            }
            layout.sizes.grow_to(slot, size);
        }
        Ok(layout)
    }

    fn relax(&mut self) {
        let is_fixed = |slot: &usize| matches!(self.items[*slot], Item::Instruction(_) | Item::Undefined(_));
        let mut sweep: Vec<usize> = (0..self.items.len()).filter(|slot| !is_fixed(slot)).collect();
        let mut code = Vec::new();
        let mut settled = false;
        while !settled {
            settled = true;
            for &slot in &sweep {
                while let Err(growth) = self.expand(slot, &mut code) {
                    settled = false;
                    match growth {
                        Growth::OneInstruction => self.sizes.grow_to(slot, self.sizes.each[slot] + 1),
                        Growth::Table(table) => {
                            self.sizes.grow_to(slot, table.size());
                            self.tables.insert(slot, table);
                        }
                    }
                }
            }
            sweep.reverse();
        }
    }

    /// Replaces `code` with the slot's instructions.
    fn expand(&self, slot: usize, code: &mut Vec<Instruction>) -> Result<(), Growth> {
        code.clear();
        let room = || Room {
            start: self.sizes.before(slot),
            size: self.sizes.each[slot],
            ring: self.sizes.total,
            after_num_build: self.follows_num_build(slot),
        };
        let address = |label: &Label| self.sizes.before(self.labels[label.0 as usize]);
        let fits = match self.items[slot] {
            Item::Jump(condition, target) => expand::jump(room(), *condition, address(target), code),
            Item::Call(entry) => expand::call(room(), address(entry), self.may_call_forward(slot, *entry), code),
            Item::Return(entry) => expand::return_to_caller(room(), address(entry), code),
            Item::JumpTable(_, targets) => {
                return self.tables[&slot].expand(room(), targets.iter().map(address), code).map_err(Growth::Table);
            }
            Item::Instruction(instruction) => {
                code.push(*instruction);
                Some(())
            }
            _ => Some(()),
        };
        fits.ok_or(Growth::OneInstruction)
    }

    fn follows_num_build(&self, slot: usize) -> bool {
        let previous = slot.checked_sub(1).unwrap_or(self.items.len() - 1);
        matches!(self.items[previous], Item::Instruction(Instruction::NumBuild(_)))
    }

    /// The label's slot, and how far `slot` lies ahead of it on the ring.
    fn slots_from(&self, label: Label, slot: usize) -> (usize, usize) {
        let count = self.items.len();
        let from = self.labels[label.0 as usize] % count;
        (from, (slot + count - from) % count)
    }

    fn may_call_forward(&self, slot: usize, entry: Label) -> bool {
        let (entry, distance) = self.slots_from(entry, slot);
        // Returns that are written with numbers could be anywhere after their entry.
        self.extents.get(&entry).map_or(entry > slot, |&extent| extent < distance)
    }
}

fn label_slots(assembly: &Assembly) -> Result<Vec<usize>, AssembleError> {
    let name = |label: &Label| assembly.labels.get(label.0 as usize).cloned().unwrap_or_else(|| label.0.to_string());
    let mut slots = vec![None; assembly.labels.len()];
    let mut slot = 0;
    for item in &assembly.items {
        if let Item::Label(label) = item {
            let place = slots.get_mut(label.0 as usize).ok_or_else(|| AssembleError::UndefinedLabel(name(label)))?;
            if place.replace(slot).is_some() {
                return Err(AssembleError::DuplicateLabel(name(label)));
            }
        }
        slot += usize::from(item.is_code());
    }
    let mut used = assembly.items.iter().flat_map(|item| match item {
        Item::Jump(_, label) | Item::Call(label) | Item::Return(label) => std::slice::from_ref(label),
        Item::JumpTable(_, labels) => labels,
        _ => &[],
    });
    match used.find(|label| slots.get(label.0 as usize).is_none_or(Option::is_none)) {
        Some(label) => Err(AssembleError::UndefinedLabel(name(label))),
        None => Ok(slots.into_iter().map(Option::unwrap_or_default).collect()),
    }
}

/// The size of each slot, with sums of the slots before it in logarithmic time.
struct Sizes {
    each: Vec<usize>,
    total: usize,
    fenwick: Vec<usize>,
}

impl Sizes {
    fn new(slots: usize) -> Sizes {
        Sizes { each: vec![0; slots], total: 0, fenwick: vec![0; slots] }
    }

    fn grow_to(&mut self, slot: usize, size: usize) {
        let growth = size - std::mem::replace(&mut self.each[slot], size);
        self.total += growth;
        let mut node = slot;
        while let Some(sum) = self.fenwick.get_mut(node) {
            *sum += growth;
            node |= node + 1;
        }
    }

    fn before(&self, mut slot: usize) -> usize {
        let mut sum = 0;
        while slot > 0 {
            sum += self.fenwick[slot - 1];
            slot &= slot - 1;
        }
        sum
    }
}
