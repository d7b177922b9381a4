//! The cells: pages that native code reaches, small hashed chunks for scattered cells, and a map for big numbers.

use crate::Tuning;
use crate::plane::{Extent, PAGE_BYTES, PAGE_CELLS, Plane};
use crate::word::{BIG, Word, is_wide, to_word};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use topdeck_machine::Cause;

const CHUNK_CELLS: Word = 16;
type Chunk = [Word; CHUNK_CELLS as usize];
/// A generous guess at what a map spends on one entry.
const ENTRY_BYTES: u64 = 96;
const CHUNK_BYTES: u64 = size_of::<Chunk>() as u64 + ENTRY_BYTES;
/// The stores outside its chunks that show a page to be worth having whole, when memory is short.
const STORES_FOR_A_PAGE: u8 = 16;
/// Native code does not say which cells of an array it touches, so they are free. This keeps each to 1/64 of the limit.
const LIMIT_BYTES_FOR_AN_ARRAY_CELL: u64 = 64 * size_of::<u64>() as u64;
/// Native code reaches the table with a 32-bit displacement.
const MOST_ARRAY_CELLS: u64 = 1 << 26;

/// What native code may assume about the planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub extent: Extent,
    /// Until a wide number is stored, the high halves are all 0 and need no attention.
    pub has_wide: bool,
}

/// How native code finds a cell, from the cheapest way up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AddressMode {
    Near,
    Stack,
    /// Through the table.
    Far,
    /// Through the table, to a page in which nothing has been stored.
    Blank,
}

impl AddressMode {
    /// The cheapest that serves for both.
    #[inline]
    pub fn with(self, other: AddressMode) -> AddressMode {
        if self == other { self } else { self.max(other).max(AddressMode::Far) }
    }
}

pub struct Memory {
    /// The entry of a page that is not whole counts the stores that missed its chunks.
    low: Plane,
    /// A page is whole here only if it is in `low`. Otherwise its high halves are 0.
    high: Option<Plane>,
    /// The cells that are in no whole page.
    chunks: FxHashMap<Word, Box<Chunk>>,
    /// The cells whose address or value is [`BIG`]. Native code may overwrite such a value and leave its entry.
    big: BTreeMap<BigUint, BigUint>,
    bytes: u64,
    pub byte_limit: u64,
}

impl Memory {
    pub fn new(tuning: Tuning, byte_limit: u64) -> Memory {
        // A chunk is either wholly in a page or in none.
        let end = tuning.paged_cells - tuning.paged_cells % CHUNK_CELLS as u64;
        let plane = |cells: u64| Plane::new(Extent::new(cells.min(tuning.dense_cells), tuning.stack_start, end));
        let affordable = (byte_limit / LIMIT_BYTES_FOR_AN_ARRAY_CELL).clamp(PAGE_CELLS, MOST_ARRAY_CELLS);
        // Where addresses are rationed, a small game can still be played.
        let low = plane(affordable).or_else(|_| plane(PAGE_CELLS));
        let (chunks, big) = Default::default();
        Memory { low: low.unwrap_or_default(), high: None, chunks, big, bytes: 0, byte_limit }
    }

    pub fn shape(&self) -> Shape {
        Shape { extent: self.low.extent(), has_wide: self.high.is_some() }
    }

    /// The first near cell of the low plane and of the high one, for native code.
    pub fn bases(&mut self) -> (*mut u64, *mut u64) {
        (self.low.base(), self.high.as_ref().map_or(std::ptr::null_mut(), Plane::base))
    }

    /// Makes [`Shape::has_wide`] true.
    pub fn widen(&mut self) -> Result<&mut Plane, Cause> {
        let high = self.high.take().map_or_else(|| Plane::new(self.low.extent()), Ok);
        Ok(self.high.insert(high.map_err(|_| Cause::OutOfMemory)?))
    }

    #[inline]
    pub fn mode(&self, address: Word) -> AddressMode {
        let extent = self.low.extent();
        match narrowed(address) {
            address if address < extent.near => AddressMode::Near,
            address if address.wrapping_sub(extent.stack_start) < extent.stack_cells => AddressMode::Stack,
            address if self.low.entry(address) == Some(0) => AddressMode::Blank,
            _ => AddressMode::Far,
        }
    }

    /// The address must not be [`BIG`].
    #[inline]
    pub fn load(&self, address: Word) -> Word {
        self.load_from_page(narrowed(address)).unwrap_or_else(|| {
            let chunk = self.chunks.get(&(address / CHUNK_CELLS));
            chunk.map_or(0, |chunk| chunk[(address % CHUNK_CELLS) as usize])
        })
    }

    /// `None` unless the cell's page is whole, which no shared cell's is.
    #[inline(always)]
    pub fn load_from_page(&self, address: u64) -> Option<Word> {
        let (low, high) = (self.low.get(address)?, self.high.as_ref().and_then(|high| high.get(address)));
        Some(Word::from(high.unwrap_or(0)) << 64 | Word::from(low))
    }

    /// The address must not be [`BIG`].
    #[inline]
    pub fn store(&mut self, address: Word, value: Word) -> Result<(), Cause> {
        let Some(low) = self.low.get_mut(narrowed(address)) else { return self.store_outside_pages(address, value) };
        match self.high.as_mut().and_then(|high| high.get_mut(address as u64)) {
            Some(high) => *high = (value >> 64) as u64,
            None if is_wide(value) => return self.store_first_wide(address, value),
            None => {}
        }
        *low = value as u64;
        Ok(())
    }

    #[cold]
    fn store_first_wide(&mut self, address: Word, value: Word) -> Result<(), Cause> {
        self.add_high_page(address as u64)?;
        self.store(address, value)
    }

    fn add_high_page(&mut self, address: u64) -> Result<(), Cause> {
        if self.widen()?.get(address).is_none() {
            self.spend(PAGE_BYTES)?;
            self.widen()?.add_page(address).map_err(|_| Cause::OutOfMemory)?;
        }
        Ok(())
    }

    /// A page is made whole at its first store while half of the limit is left. After that it must earn it, so that a
    /// deck which scatters its cells still has room for many.
    #[inline(never)]
    fn store_outside_pages(&mut self, address: Word, value: Word) -> Result<(), Cause> {
        let (number, index) = (address / CHUNK_CELLS, (address % CHUNK_CELLS) as usize);
        if let Some(chunk) = self.chunks.get_mut(&number) {
            chunk[index] = value;
            return Ok(());
        }
        if let Some(stores) = self.low.entry(narrowed(address)) {
            let stores = (stores as u8).saturating_add(1);
            let room = if stores < STORES_FOR_A_PAGE { self.byte_limit / 2 } else { self.byte_limit };
            // Its high halves may need a page too.
            if self.bytes + 2 * PAGE_BYTES <= room {
                self.make_whole(address as u64)?;
                return self.store(address, value);
            }
            self.low.mark(address as u64, stores);
        }
        if value != 0 {
            self.spend(CHUNK_BYTES)?;
            self.chunks.entry(number).or_default()[index] = value;
        }
        Ok(())
    }

    fn make_whole(&mut self, address: u64) -> Result<(), Cause> {
        let first = Word::from(address - address % PAGE_CELLS) / CHUNK_CELLS;
        let count = if self.low.entry(address) == Some(0) { 0 } else { Word::from(PAGE_CELLS) / CHUNK_CELLS };
        let numbers = first..first + count;
        if numbers.clone().filter_map(|number| self.chunks.get(&number)).any(|chunk| chunk.iter().copied().any(is_wide))
        {
            self.add_high_page(address)?;
        }
        self.spend(PAGE_BYTES)?;
        self.low.add_page(address).map_err(|_| Cause::OutOfMemory)?;
        for number in numbers {
            let Some(chunk) = self.chunks.remove(&number) else { continue };
            self.bytes -= CHUNK_BYTES;
            for (address, value) in (number * CHUNK_CELLS..).zip(*chunk) {
                self.store(address, value)?;
            }
        }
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
        let end = self.low.extent().end;
        let paged = self.low.whole_pages().flat_map(move |first| first..end.min(first + PAGE_CELLS)).map(Word::from);
        let scattered = self.chunks.keys().flat_map(|number| (0..CHUNK_CELLS).map(move |at| number * CHUNK_CELLS + at));
        let words = paged.chain(scattered).map(|address| (address, self.load(address)));
        let words = words.filter(|&(_, value)| value != 0 && value != BIG);
        let big = self.big.iter().filter(|(address, _)| self.is_in_map(address));
        words.map(|(address, value)| (address.into(), value.into())).chain(big.map(|(a, v)| (a.clone(), v.clone())))
    }
}

/// No plane reaches `u64::MAX`.
#[inline]
fn narrowed(address: Word) -> u64 {
    address.try_into().unwrap_or(u64::MAX)
}

fn entry_bytes(address: &BigUint, value: &BigUint) -> u64 {
    ENTRY_BYTES + (address.bits() + value.bits()) / 8
}
