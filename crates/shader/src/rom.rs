//! The console's constant picture: its palette, texts, keyboard and font. A picture, because large constant arrays
//! are slow to compile and to index in shaders.

use crate::font;

/// A word of a text from here on is a blank for a number.
pub const TEXT_BLANK: u32 = 0x1_0000;
const BLANKS: [&str; 3] = ["line", "column", "detail"];

#[derive(Default)]
pub struct Rom {
    pub words: Vec<u32>,
}

impl Rom {
    /// Returns where the words start.
    pub fn append(&mut self, words: &[u32]) -> u32 {
        self.words.extend(words);
        (self.words.len() - words.len()) as u32
    }

    /// Adds a text as its length, then a word for each tile or blank.
    pub fn text(&mut self, text: &str) -> u32 {
        let mut words = vec![0];
        for (index, piece) in text.split(['{', '}']).enumerate() {
            match BLANKS.iter().position(|&blank| index % 2 == 1 && blank == piece) {
                Some(blank) => words.push(TEXT_BLANK + blank as u32),
                None => words.extend(piece.chars().flat_map(font::tiles)),
            }
        }
        words[0] = words.len() as u32 - 1;
        self.append(&words)
    }

    /// Adds anyone's text: it has no blanks, may hold characters that the font lacks, and is cut to `cells`.
    pub fn plain_text(&mut self, text: &str, cells: u32) -> u32 {
        let mut tiles = Vec::new();
        for character in text.chars().map(font::tiles_or_stand_in) {
            if tiles.len() + character.len() > cells as usize {
                break;
            }
            tiles.extend(character);
        }
        self.append(&[&[tiles.len() as u32], &tiles[..]].concat())
    }
}
