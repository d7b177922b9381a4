//! A deck with what its source knew about it.

use crate::Deck;
use crate::assembly::{Origin, Watch};
use std::collections::BTreeMap;

/// A deck with its origins and watches, which is what a simulator plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub deck: Deck,
    /// For each item of the assembly, the index of its first instruction, or of the next one if it has none.
    pub item_addresses: Vec<usize>,
    /// Each origin holds from its instruction until the next origin.
    pub origins: BTreeMap<usize, Origin>,
    /// What to do before each of these instructions.
    pub watches: BTreeMap<usize, Vec<Watch>>,
}

impl Program {
    /// Where the instruction at this address comes from.
    pub fn origin(&self, address: usize) -> Option<&Origin> {
        self.origins.range(..=address).next_back().map(|(_, origin)| origin)
    }

    /// What to do before the instruction at this address, in order.
    pub fn watches_at(&self, address: usize) -> &[Watch] {
        self.watches.get(&address).map_or(&[], Vec::as_slice)
    }
}

impl From<Deck> for Program {
    fn from(deck: Deck) -> Program {
        Program { deck, item_addresses: Vec::new(), origins: BTreeMap::new(), watches: BTreeMap::new() }
    }
}
