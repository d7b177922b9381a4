//! RGBA8 pictures, and their PNG form.

use topdeck_piet::{Pixels, ReadError};

/// The largest texture that WebGL2 promises and VRChat downloads.
pub const MAX_SIDE: u32 = 2048;

/// Rows from the top, four bytes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Picture {
    /// Transparent black.
    pub fn blank(width: u32, height: u32) -> Self {
        Self { width, height, rgba: vec![0; width as usize * height as usize * 4] }
    }

    pub(crate) fn of_words(words: &[u32], width: u32) -> Self {
        let mut picture = Self::blank(width, (words.len() as u32).div_ceil(width));
        for (pixel, word) in picture.rgba.chunks_mut(4).zip(words) {
            pixel.copy_from_slice(&word.to_le_bytes());
        }
        picture
    }

    /// Its four bytes.
    pub fn pixel(&self, x: u32, y: u32) -> &[u8] {
        &self.rgba[(y * self.width + x) as usize * 4..][..4]
    }

    /// Upside down.
    pub fn flipped(&self) -> Self {
        Self { rgba: self.rgba.chunks(self.width as usize * 4).rev().flatten().copied().collect(), ..*self }
    }

    /// Reads a file as [`Pixels::decode`] does.
    pub fn from_png(file: &[u8]) -> Result<Self, ReadError> {
        Pixels::decode(file).map(|Pixels { width, height, rgba }| Self { width, height, rgba })
    }

    /// An opaque 8-bit PNG with no gamma or profile chunk, so that no reader changes its colours.
    pub fn to_png(&self) -> Vec<u8> {
        let rgb: Vec<u8> = self.rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        self.encode(png::ColorType::Rgb, &rgb)
    }

    /// The same for a picture whose alpha holds data too.
    pub fn to_png_with_alpha(&self) -> Vec<u8> {
        self.encode(png::ColorType::Rgba, &self.rgba)
    }

    fn encode(&self, channels: png::ColorType, samples: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(channels);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(samples));
        written.expect("a picture's bytes match its size");
        file
    }
}
