//! The shelf of programs. Their pixels follow each other in the ROM, so any number of them take one texture.

use crate::builder::Builder;
use crate::cartridge::{picture_of_words, word_of};
use crate::validate::require;
use crate::{GraphError, MAX_SIDE, Picture};

/// The room between the two titles of the screen.
const NAME_CELLS: u32 = 62;
/// The last row stays black, which tells the self-test which way up the ROM is.
const MAX_ROM_WORDS: usize = (MAX_SIDE * (MAX_SIDE - 1)) as usize;

/// A program on the shelf.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    /// Or a plain picture, for a machine that takes those.
    pub cartridge: Picture,
}

/// Ends the ROM with the shelf, and returns its picture.
pub(super) fn add(builder: &mut Builder, shelf: &[Program]) -> Result<Picture, GraphError> {
    let (rom, mut table) = (&mut builder.rom, Vec::new());
    for (Program { name, cartridge: picture }, place) in shelf.iter().zip(1..) {
        let is_whole = picture.rgba.len() as u64 == u64::from(picture.width) * u64::from(picture.height) * 4;
        require(is_whole && !picture.rgba.is_empty(), format!("the picture of `{name}` is empty or incomplete"))?;
        let text = rom.plain_text(&format!("{place}/{} · {name}", shelf.len()), NAME_CELLS);
        let pixels: Vec<u32> = picture.rgba.chunks(4).map(|pixel| word_of(&pixel[..3]) | 0xFF << 24).collect();
        table.extend([rom.append(&pixels), picture.width, picture.height, text]);
        let over = (rom.words.len() + table.len()).saturating_sub(MAX_ROM_WORDS);
        require(over == 0, format!("the shelf is full: `{name}` is {over} pixels too large for the room left"))?;
    }
    let start = rom.append(&table);
    let width = (rom.words.len().isqrt() as u32 + 1).next_power_of_two().min(MAX_SIDE);
    rom.append(&vec![0; width as usize]);
    let picture = picture_of_words(&rom.words, width);
    builder.constants(&[
        ("ROM_SHELF", start),
        ("SHELF_LENGTH", shelf.len() as u32),
        ("ROM_WIDTH", width),
        ("ROM_HEIGHT", picture.height),
    ]);
    Ok(picture)
}
