//! The console's glyphs, from GNU Unifont, packed as 8×16 tiles of four words. A wide character is two tiles.

use std::fmt::Write;
use std::ops::RangeInclusive;

use unifont::Glyph;

use crate::cartridge::word_of;

/// What the font holds. Latin-1 comes first, so that its tiles are its code points.
const COVERED: [RangeInclusive<u32>; 10] = [
    0x0000..=0x017F, // Latin
    0x0370..=0x045F, // Greek and Cyrillic
    0x2010..=0x2027, // Punctuation
    0x2190..=0x2195, // Arrows
    0x21B5..=0x21B5, // ↵
    0x2500..=0x25CF, // Boxes, blocks and shapes
    0x3000..=0x30FF, // Japanese punctuation and kana
    0xFF01..=0xFF60, // Full-width forms
    0xFF61..=0xFF9F, // Half-width katakana
    0xFFFD..=0xFFFD, // �
];

/// What takes two cells in a terminal, whether or not the font holds it.
const WIDE: [RangeInclusive<u32>; 4] = [0x2E80..=0xD7A3, 0xF900..=0xFAFF, 0xFF01..=0xFF60, 0x1F300..=0x3FFFF];

/// What stands in for a missing character.
const MISSING_NARROW: char = '\u{FFFD}';
const MISSING_WIDE: char = '〓';

fn width(code: u32) -> u32 {
    1 + u32::from(WIDE.iter().any(|range| range.contains(&code)))
}

fn codes() -> impl Iterator<Item = u32> {
    COVERED.into_iter().flatten()
}

/// The tiles of a character of the font.
pub fn tiles(character: char) -> std::ops::Range<u32> {
    let code = u32::from(character);
    assert!(COVERED.iter().any(|range| range.contains(&code)), "the font has no {character}");
    let first = codes().take_while(|&other| other != code).map(width).sum();
    first..first + width(code)
}

pub fn tiles_or_stand_in(character: char) -> std::ops::Range<u32> {
    let code = u32::from(character);
    let is_held = !character.is_control() && COVERED.iter().any(|range| range.contains(&code));
    let stand_in = if width(code) == 2 { MISSING_WIDE } else { MISSING_NARROW };
    tiles(if is_held { character } else { stand_in })
}

pub fn words() -> Vec<u32> {
    let mut rows = Vec::new();
    for code in codes() {
        let glyph = char::from_u32(code).and_then(unifont::get_glyph);
        for half in 0..width(code) as usize {
            rows.extend((0..16).map(|y| glyph.map_or(0, |glyph| tile_row(glyph, width(code) as usize, half, y))));
        }
    }
    rows.chunks(4).map(word_of).collect()
}

/// Squeezes the few glyphs that Unifont draws wider than their cell.
fn tile_row(glyph: &Glyph, cells: usize, half: usize, y: usize) -> u8 {
    let squeeze = (glyph.get_width() / (8 * cells)).max(1);
    let inked = |x: usize| (0..squeeze).any(|part| glyph.get_pixel((half * 8 + x) * squeeze + part, y));
    (0..8).fold(0, |row, x| row << 1 | u8::from(inked(x)))
}

/// `character_width(code)` and `character_tile(code)`.
pub fn wgsl() -> String {
    let within =
        |range: &RangeInclusive<u32>| format!("(code - {}u <= {}u)", range.start(), range.end() - range.start());
    let wide: Vec<String> = WIDE.iter().map(within).collect();
    let (narrow_tile, wide_tile) = (tiles(MISSING_NARROW).start, tiles(MISSING_WIDE).start);
    let mut wgsl = format!(
        "fn character_width(code: u32) -> u32 {{ return 1u + u32({}); }}\n\
         fn character_tile(code: u32) -> u32 {{\n\
         var tile = select({narrow_tile}u, {wide_tile}u, character_width(code) == 2u);\n",
        wide.join(" | ")
    );
    let mut first = 0;
    for range in &COVERED {
        let (start, width) = (range.start(), width(*range.start()));
        let _ = writeln!(wgsl, "tile = select(tile, {first}u + (code - {start}u) * {width}u, {});", within(range));
        first += (range.end() - start + 1) * width;
    }
    wgsl + "return tile; }"
}
