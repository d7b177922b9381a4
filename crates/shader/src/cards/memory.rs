//! How a core's memory lies in lines of four words. `memory.wgsl` reads and writes it.
//!
//! Nearly all cells hold less than 2³², so a cell is one word. A larger number lies in the cell's *box*, which is a line.
//! Unless there is a box for every cell, a page of cells gets its boxes when it first needs one.

use topdeck_sim::Survey;

use super::CardsDesign;
use crate::builder::Builder;

shader_constants! {
    pub const PAGE_CELLS: u32 = Survey::PAGE_CELLS as u32;
    const POOL_CELLS: u32 = Survey::POOL_CELLS as u32;
    /// Those with addresses of one digit, where the compiler keeps spills and constants. Their boxes are always there.
    pub const LOW_CELLS: u32 = 144;
    /// The word of a cell whose number is in its box.
    const BOXED: u32 = Survey::RESERVED_WORDS[0];
    /// No word of memory is this, so the cache can tell which it holds.
    const UNWRITTEN: u32 = Survey::RESERVED_WORDS[1];
    pub const SLOT_BITS: u32 = 10;
    /// As a hash, it spreads runs of lines evenly, whatever their stride.
    pub const GOLDEN_RATIO: u32 = 0x9E37_79B1;
}

/// In this order: the cells, the return stack, the page table, the boxes, and the shared writes that the core keeps.
#[derive(Clone, Copy, Debug)]
pub struct CoreMemory {
    cells: u32,
    wide_cells: u32,
    /// In words.
    stack_at: u64,
    pages_at: u64,
    /// In lines.
    boxes_at: u64,
}

pub fn limbs(number: u128) -> [u32; 4] {
    [0, 32, 64, 96].map(|bits| (number >> bits) as u32)
}

pub fn number_of(limbs: &[u32]) -> u128 {
    limbs.iter().rev().fold(0, |value, &limb| value << 32 | u128::from(limb))
}

impl CoreMemory {
    pub fn of(&CardsDesign { cells, wide_cells, call_depth, .. }: &CardsDesign) -> CoreMemory {
        let pages = u64::from(cells.div_ceil(PAGE_CELLS));
        let stack_at = pages * u64::from(PAGE_CELLS);
        let wide_cells = wide_cells.max(LOW_CELLS).min(cells).next_multiple_of(PAGE_CELLS);
        let pages_at = stack_at + u64::from(call_depth);
        let boxes_at = (pages_at + if wide_cells < cells { pages } else { 0 }).div_ceil(4);
        CoreMemory { cells, wide_cells, stack_at, pages_at, boxes_at }
    }

    /// Without the kept writes.
    pub fn lines(&self) -> u64 {
        self.boxes_at + u64::from(self.wide_cells)
    }

    pub fn declare(&self, builder: &mut Builder) {
        builder.constants(SHADER_CONSTANTS);
        builder.constants(&[
            ("CELLS", self.cells),
            ("WIDE_CELLS", self.wide_cells),
            ("STACK_AT", self.stack_at as u32),
            ("PAGES_AT", self.pages_at as u32),
            ("BOXES_AT", self.boxes_at as u32),
        ]);
    }

    /// Where the page table has a cell's page, if its box is found by that.
    fn page_word(&self, cell: u32) -> Option<usize> {
        let is_paged = self.wide_cells < self.cells && cell >= LOW_CELLS;
        is_paged.then(|| self.pages_at as usize + (cell / PAGE_CELLS) as usize)
    }

    /// The line of a cell's box, if that is always the same.
    pub fn fixed_box(&self, cell: u32) -> Option<u32> {
        self.page_word(cell).is_none().then_some(self.boxes_at as u32 + cell)
    }

    /// The first word of the box of a cell that has one.
    fn box_word(&self, words: &[u32], cell: u32) -> usize {
        let index = self.page_word(cell).map_or(cell, |page| LOW_CELLS + words[page] - PAGE_CELLS + cell % PAGE_CELLS);
        4 * (self.boxes_at as usize + index as usize)
    }

    /// The number in each cell in turn.
    pub fn cells(self, words: &[u32]) -> impl Iterator<Item = u128> {
        (0..self.cells).map(move |cell| match words[Survey::word_of(cell.into()) as usize] {
            BOXED => number_of(&words[self.box_word(words, cell)..][..4]),
            word => word.into(),
        })
    }

    pub fn stack<'a>(&self, words: &'a [u32]) -> &'a [u32] {
        &words[self.stack_at as usize..self.pages_at as usize]
    }

    /// The words of a memory with these cells and calls, and how many boxes its pages have taken; if it has the room.
    pub fn fill(&self, cells: &[(u32, u128)], stack: &[usize]) -> Option<(Vec<u32>, u32)> {
        let (mut words, mut boxes) = (vec![0; 4 * self.lines() as usize], 0);
        let entries = words[self.stack_at as usize..self.pages_at as usize].get_mut(..stack.len())?;
        entries.iter_mut().zip(stack).for_each(|(word, &entry)| *word = entry as u32);
        for &(cell, number) in cells {
            let is_boxed = Survey::needs_box(number);
            words[Survey::word_of(cell.into()) as usize] = if is_boxed { BOXED } else { number as u32 };
            if is_boxed {
                if let Some(page) = self.page_word(cell).filter(|&page| words[page] == 0) {
                    boxes += PAGE_CELLS;
                    words[page] = boxes;
                }
                let first = self.box_word(&words, cell);
                words.get_mut(first..first + 4)?.copy_from_slice(&limbs(number));
            }
        }
        Some((words, boxes))
    }
}
