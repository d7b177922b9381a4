//! Programs as pictures.
//!
//! After three calibration pixels, the red, green and blue bytes in reading order make little-endian words: the
//! header, the source, and a folded form. Alpha is not used, since browsers and image hosts meddle with it.

use crate::builder::Builder;
use crate::{MAX_SIDE, Packed, Picture};

/// Magenta and green survive any transfer curve and show which row is the top. Grey shows the curve.
const CALIBRATION: [[u8; 3]; 3] = [[255, 0, 255], [0, 255, 0], [128, 128, 128]];

layouts! {
    struct Header { magic, version, machine, length, checksum, source_bytes, settings, folded_version }
}

shader_constants! {
    const CARTRIDGE_MAGIC: u32 = u32::from_le_bytes(*b"TDCK");
    const CARTRIDGE_VERSION: u32 = 1;
    const CALIBRATION_PIXELS: usize = CALIBRATION.len();
    const HEADER_WORDS: usize = Header::LAYOUT.words() as usize;
}

const CHECKSUM_AT: usize = std::mem::offset_of!(Header, checksum) / 4;

/// The most words in a cartridge. Its last row stays black, so that a flipped one cannot start like a marker.
pub const MAX_WORDS: usize = ((MAX_SIDE * (MAX_SIDE - 1)) as usize - CALIBRATION.len()) * 3 / 4;

/// A program for any machine that takes cartridges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    /// Four letters that name the machine.
    pub machine: [u8; 4],
    /// The program in its public form.
    pub source: Vec<u8>,
    /// For the machine to interpret.
    pub settings: u32,
    /// A machine uses `folded` only if this is its own version, and otherwise works from the source.
    pub folded_version: u32,
    pub folded: Vec<u32>,
}

/// Why a picture is no usable cartridge, or a program fits none.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CartridgeError {
    #[error("the picture is not a topdeck cartridge, or it has been resized or recompressed")]
    NotACartridge,
    #[error("the cartridge has format version {0}, and this topdeck reads version {CARTRIDGE_VERSION}")]
    OtherVersion(u32),
    #[error("the cartridge is damaged: its checksum is wrong (was the picture resized or recompressed?)")]
    Damaged,
    #[error("the cartridge is meant for another machine ({})", .0.escape_ascii())]
    OtherMachine([u8; 4]),
    #[error("the program is too large for a cartridge: it needs {} bytes, and one holds {}", .0 * 4, MAX_WORDS * 4)]
    TooLarge(usize),
}

/// The length of a cartridge with so much source and folded form.
pub fn words_needed(source_bytes: usize, folded_words: usize) -> usize {
    HEADER_WORDS + source_bytes.div_ceil(4) + folded_words
}

impl Cartridge {
    /// As its header gives it.
    pub fn checksum(&self) -> u32 {
        self.words()[CHECKSUM_AT]
    }

    fn words(&self) -> Vec<u32> {
        let length = words_needed(self.source.len(), self.folded.len());
        let header = Header {
            magic: CARTRIDGE_MAGIC,
            version: CARTRIDGE_VERSION,
            machine: u32::from_le_bytes(self.machine),
            length: length as u32,
            checksum: 0,
            source_bytes: self.source.len() as u32,
            settings: self.settings,
            folded_version: self.folded_version,
        };
        let mut words = header.to_words();
        words.extend(self.source.chunks(4).map(word_of));
        words.extend(&self.folded);
        words[CHECKSUM_AT] = checksum(&words);
        words
    }

    /// The smallest picture that holds it.
    pub fn to_picture(&self) -> Result<Picture, CartridgeError> {
        let words = self.words();
        if words.len() > MAX_WORDS {
            return Err(CartridgeError::TooLarge(words.len()));
        }
        let bytes: Vec<u8> = CALIBRATION.concat().into_iter().chain(bytes_of(&words)).collect();
        let pixels = bytes.len().div_ceil(3) as u32;
        let width = (pixels.isqrt() + 1).next_power_of_two().clamp(16, MAX_SIDE);
        let mut picture = Picture::blank(width, (pixels.div_ceil(width) + 1).max(16));
        for (pixel, rgb) in picture.rgba.chunks_mut(4).zip(bytes.chunks(3)) {
            pixel[..rgb.len()].copy_from_slice(rgb);
        }
        picture.rgba.chunks_mut(4).for_each(|pixel| pixel[3] = 255);
        Ok(picture)
    }

    /// Reads a cartridge either way up.
    pub fn from_picture(picture: &Picture) -> Result<Self, CartridgeError> {
        let words = words_in(picture).or_else(|| words_in(&picture.flipped())).ok_or(CartridgeError::NotACartridge)?;
        if words.len() < HEADER_WORDS {
            return Err(CartridgeError::Damaged);
        }
        let Header { version, machine, length, checksum: sum, source_bytes, settings, folded_version, .. } =
            Header::from_words(&words);
        if version != CARTRIDGE_VERSION {
            return Err(CartridgeError::OtherVersion(version));
        }
        let words = words.get(..length as usize).filter(|words| checksum(words) == sum);
        let parts = words.and_then(|words| words.split_at_checked(words_needed(source_bytes as usize, 0)));
        let (start, folded) = parts.ok_or(CartridgeError::Damaged)?;
        let source = bytes_of(&start[HEADER_WORDS..]).take(source_bytes as usize).collect();
        Ok(Self { machine: machine.to_le_bytes(), source, settings, folded_version, folded: folded.to_vec() })
    }
}

fn words_in(picture: &Picture) -> Option<Vec<u32>> {
    let pixels = picture.rgba.chunks(4).skip(CALIBRATION.len());
    let bytes: Vec<u8> = pixels.flat_map(|pixel| &pixel[..3]).copied().collect();
    let words: Vec<u32> = bytes.chunks_exact(4).map(word_of).collect();
    (words.first() == Some(&CARTRIDGE_MAGIC)).then_some(words)
}

/// Up to four bytes as a little-endian word.
pub(crate) fn word_of(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

/// A picture with a word in each pixel, alpha included.
pub(crate) fn picture_of_words(words: &[u32], width: u32) -> Picture {
    let height = (words.len() as u32).div_ceil(width);
    Picture {
        width,
        height,
        rgba: bytes_of(words).chain(std::iter::repeat(0)).take((width * height * 4) as usize).collect(),
    }
}

fn bytes_of(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes())
}

/// A sum, so that shaders can take it in parallel, of words scrambled with their places, so that order counts.
fn checksum(words: &[u32]) -> u32 {
    let scrambled =
        words.iter().zip(1u32..).filter(|&(_, place)| place != CHECKSUM_AT as u32 + 1).map(|(word, place)| {
            let x = word.wrapping_add(place.wrapping_mul(0x9E37_79B9));
            let x = (x ^ x >> 16).wrapping_mul(0x85EB_CA6B);
            let x = (x ^ x >> 13).wrapping_mul(0xC2B2_AE35);
            x ^ x >> 16
        });
    scrambled.fold(0, u32::wrapping_add)
}

/// Tells the shaders the format.
pub(crate) fn declare_format(builder: &mut Builder) {
    builder.constants(SHADER_CONSTANTS);
    builder.constants(&[("MARKER_FIRST", word_of(&CALIBRATION[0])), ("MARKER_SECOND", word_of(&CALIBRATION[1]))]);
    builder.word_indices::<Header>("HEADER");
}
