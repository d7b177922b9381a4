//! The cells: an array for low addresses, small pages for the others, and a map for what is no word.

use crate::word::{BIG, Word, is_wide, to_word};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use topdeck_machine::Cause;

/// Small, because a deck that leaves the low addresses often scatters its cells.
const PAGE_CELLS: Word = 16;
type Page = [Word; PAGE_CELLS as usize];
/// A generous guess at what a map spends on one entry.
const ENTRY_BYTES: u64 = 96;
/// Native code reaches a cell's high half with a 32-bit displacement.
const MOST_DENSE_CELLS: u64 = 1 << 27;

/// What native code may assume about the dense cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub cells: usize,
    /// Until a wide number is stored, the high halves are all 0 and need no attention.
    pub has_wide: bool,
}

pub struct Memory {
    /// The low halves of the dense cells, then their high halves. The system maps its pages when they are touched.
    pub halves: Box<[u64]>,
    pub shape: Shape,
    pages: FxHashMap<Word, Box<Page>>,
    /// The cells whose address or value is [`BIG`]. Native code may overwrite such a value and leave its entry.
    big: BTreeMap<BigUint, BigUint>,
    bytes: u64,
    byte_limit: u64,
}

impl Memory {
    pub fn new(dense_cells: u64, byte_limit: u64) -> Memory {
        let cell_bytes = size_of::<Word>() as u64;
        let cells = dense_cells.min(byte_limit / 2 / cell_bytes).min(MOST_DENSE_CELLS);
        let cells = cells - cells % PAGE_CELLS as u64;
        Memory {
            halves: vec![0; 2 * cells as usize].into(),
            shape: Shape { cells: cells as usize, has_wide: false },
            pages: FxHashMap::default(),
            big: BTreeMap::new(),
            bytes: cells * cell_bytes,
            byte_limit,
        }
    }

    fn dense_index(&self, address: Word) -> Option<usize> {
        (address < self.shape.cells as Word).then_some(address as usize)
    }

    /// The address must not be [`BIG`].
    #[inline]
    pub fn load(&self, address: Word) -> Word {
        match self.dense_index(address) {
            Some(index) if !self.shape.has_wide => self.halves[index].into(),
            Some(index) => Word::from(self.halves[self.shape.cells + index]) << 64 | Word::from(self.halves[index]),
            None => self.pages.get(&(address / PAGE_CELLS)).map_or(0, |page| page[(address % PAGE_CELLS) as usize]),
        }
    }

    /// The address must not be [`BIG`].
    #[inline]
    pub fn store(&mut self, address: Word, value: Word) -> Result<(), Cause> {
        let Some(index) = self.dense_index(address) else { return self.store_in_page(address, value) };
        self.shape.has_wide |= is_wide(value);
        self.halves[index] = value as u64;
        if self.shape.has_wide {
            self.halves[self.shape.cells + index] = (value >> 64) as u64;
        }
        Ok(())
    }

    fn store_in_page(&mut self, address: Word, value: Word) -> Result<(), Cause> {
        let number = address / PAGE_CELLS;
        if !self.pages.contains_key(&number) {
            if value == 0 {
                return Ok(());
            }
            self.spend(size_of::<Page>() as u64 + ENTRY_BYTES)?;
        }
        self.pages.entry(number).or_default()[(address % PAGE_CELLS) as usize] = value;
        Ok(())
    }

    pub fn load_any(&self, address: &BigUint) -> BigUint {
        match to_word(address) {
            word if word != BIG && self.load(word) != BIG => self.load(word).into(),
            _ => self.big.get(address).cloned().unwrap_or_default(),
        }
    }

    pub fn store_any(&mut self, address: &BigUint, value: &BigUint) -> Result<(), Cause> {
        let (address_word, value_word) = (to_word(address), to_word(value));
        let needs_entry = value_word == BIG || (address_word == BIG && value_word != 0);
        if needs_entry {
            self.spend(entry_bytes(address, value))?;
        }
        if address_word != BIG {
            self.store(address_word, value_word)?;
        }
        let old = if needs_entry { self.big.insert(address.clone(), value.clone()) } else { self.big.remove(address) };
        self.bytes -= old.map_or(0, |old| entry_bytes(address, &old));
        Ok(())
    }

    fn spend(&mut self, bytes: u64) -> Result<(), Cause> {
        if self.bytes + bytes > self.byte_limit {
            self.drop_overwritten_entries();
        }
        if self.bytes + bytes > self.byte_limit {
            return Err(Cause::MemoryLimit(self.byte_limit));
        }
        self.bytes += bytes;
        Ok(())
    }

    fn drop_overwritten_entries(&mut self) {
        let mut big = std::mem::take(&mut self.big);
        for (address, value) in big.extract_if(.., |address, _| !self.is_in_map(address)).collect::<Vec<_>>() {
            self.bytes -= entry_bytes(&address, &value);
        }
        self.big = big;
    }

    fn is_in_map(&self, address: &BigUint) -> bool {
        let address = to_word(address);
        address == BIG || self.load(address) == BIG
    }

    /// The cells that are not 0, in no order.
    pub fn cells(&self) -> impl Iterator<Item = (BigUint, BigUint)> {
        let paged = self.pages.keys().flat_map(|number| (0..PAGE_CELLS).map(move |cell| number * PAGE_CELLS + cell));
        let words = (0..self.shape.cells as Word).chain(paged).map(|address| (address, self.load(address)));
        let words = words.filter(|&(_, value)| value != 0 && value != BIG);
        let big = self.big.iter().filter(|(address, _)| self.is_in_map(address));
        words.map(|(address, value)| (address.into(), value.into())).chain(big.map(|(a, v)| (a.clone(), v.clone())))
    }
}

fn entry_bytes(address: &BigUint, value: &BigUint) -> u64 {
    ENTRY_BYTES + (address.bits() + value.bits()) / 8
}
