//! A state from which a game starts, as the ROM holds it. `start.wgsl` reads it.

use topdeck_machine::{Reg, SavedGame, State};

use super::cell_map::CellMap;
use super::records::Start;
use super::{CardsDesign, SizingError};
use crate::Packed;
use crate::builder::Builder;

shader_constants! {
    const PAGE_CELLS: usize = 32;
    const REGISTERS_IN_START: usize = Start::LAYOUT.words() as usize;
    const PAGES_IN_START: usize = REGISTERS_IN_START + 4 * Reg::COUNT;
}

/// A page's word holds the limbs of its cells below this, and its place above.
const PAGE_LIMBS: u32 = 8;

/// The words, with the pages' places counted from the first.
#[derive(Clone, Debug)]
pub struct Image {
    words: Vec<u32>,
    pages: usize,
}

fn limbs(number: u128) -> [u32; 4] {
    [0, 32, 64, 96].map(|bits| (number >> bits) as u32)
}

impl Image {
    pub fn new(game: &SavedGame, design: &CardsDesign, map: CellMap) -> Result<Image, SizingError> {
        let State { registers, memory, return_stack, .. } = &game.state;
        let narrow = |number| u128::try_from(number).map_err(|_| SizingError::StateTooWide);
        let mut cells = vec![0; (design.cells_a_core() as usize).next_multiple_of(PAGE_CELLS)];
        for (address, value) in memory {
            let cell = address.try_into().ok().and_then(|address| map.cell(address));
            cells[cell.ok_or(SizingError::StateTooLarge)? as usize] = narrow(value)?;
        }
        if return_stack.len() > design.call_depth as usize {
            return Err(SizingError::StateTooLarge);
        }
        for (cell, entries) in cells[design.cells as usize..].iter_mut().zip(return_stack.chunks(4)) {
            *cell = entries.iter().rev().fold(0, |quad, &entry| quad << 32 | entry as u128);
        }

        let State { address, steps, flag, combining, chaining, .. } = game.state;
        let [[time_low, time_high, ..], [idle_low, idle_high, ..]] =
            [game.elapsed, game.idle].map(|it| limbs(it.as_nanos()));
        let start = Start {
            counter: address as u32,
            depth: return_stack.len() as u32,
            steps_low: steps as u32,
            steps_high: (steps >> 32) as u32,
            rolled: game.dice_position as u32,
            flag: flag.into(),
            combining: combining.into(),
            chaining: chaining.into(),
            terminal_mode: game.terminal_mode.0.into(),
            time_low,
            time_high,
            idle_low,
            idle_high,
        };
        let mut words = start.to_words();
        for register in registers {
            words.extend(limbs(narrow(register)?));
        }
        let pages = cells.len() / PAGE_CELLS;
        words.resize(PAGES_IN_START + pages, 0);
        for (index, page) in cells.chunks(PAGE_CELLS).enumerate() {
            let count = (u128::BITS - page.iter().fold(0, |all, cell| all | cell).leading_zeros()).div_ceil(u32::BITS);
            words[PAGES_IN_START + index] = words.len() as u32 * PAGE_LIMBS + count;
            words.extend(page.iter().flat_map(|&cell| limbs(cell).into_iter().take(count as usize)));
        }
        Ok(Image { words, pages })
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Adds it to the ROM, and gives its place.
    pub fn place(&self, builder: &mut Builder) -> u32 {
        let start = builder.rom.append(&self.words);
        let pages = &mut builder.rom.words[start as usize + PAGES_IN_START..][..self.pages];
        pages.iter_mut().for_each(|page| *page += start * PAGE_LIMBS);
        start
    }
}

pub fn declare_format(builder: &mut Builder) {
    builder.constants(SHADER_CONSTANTS);
    builder.word_indices::<Start>("START");
}
