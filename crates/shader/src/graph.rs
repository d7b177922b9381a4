//! The pass graph: everything that a host needs to run a computer, as plain data.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Picture;

/// How state is stored. A pass computes a *quad* of four 32-bit words at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Encoding {
    /// A quad is one texel.
    #[default]
    Rgba32Uint,
    /// A word is one texel, and a quad is 2×2 of them.
    Rgba8,
}

impl Encoding {
    pub const ALL: [Self; 2] = [Self::Rgba32Uint, Self::Rgba8];

    pub fn words_a_texel(self) -> u32 {
        match self {
            Self::Rgba32Uint => 4,
            Self::Rgba8 => 1,
        }
    }

    pub(crate) fn quad_side(self) -> u32 {
        match self {
            Self::Rgba32Uint => 1,
            Self::Rgba8 => 2,
        }
    }
}

/// Row 0 is the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Graph {
    pub encoding: Encoding,
    /// One module with every entry point. Binding 0 is the clock; the others are the pictures' and the buffers'.
    #[serde(skip)]
    pub wgsl: String,
    pub pictures: Vec<PictureSlot>,
    /// A frame runs the passes of each buffer once. Any order of buffers gives the same results.
    pub buffers: Vec<Buffer>,
    pub display: Option<Display>,
    pub panel: Panel,
    /// The texts that a [`crate::Report`] names, with blanks for `{line}`, `{column}` and `{detail}`.
    pub messages: BTreeMap<u32, String>,
}

/// A double-buffered texture. A pass sees it as the pass before left it.
#[derive(Clone, Debug, Serialize)]
pub struct Buffer {
    pub name: String,
    pub binding: u32,
    pub width: u32,
    pub height: u32,
    pub passes: Vec<Pass>,
    pub regions: Vec<Region>,
}

/// A fragment shader that writes one rectangle of its buffer and leaves the other texels alone.
#[derive(Clone, Debug, Serialize)]
pub struct Pass {
    pub entry: String,
    pub rect: Rect,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Role {
    /// Runs the machine. A round is one tick with its commit and routing.
    Tick,
    Commit,
    Route,
    Device,
}

/// A named rectangle of a buffer, which holds a list of words.
#[derive(Clone, Debug, Serialize)]
pub struct Region {
    pub name: String,
    pub rect: Rect,
    /// For each word of a row of quads, where it lies among the words of those texels as they are read back.
    pub row_order: Vec<u32>,
    /// How many words are read back for each row of quads.
    pub row_words: u32,
    /// The names of the first words, if the region starts with a record.
    pub fields: Vec<String>,
}

impl Region {
    /// The region's words, given its texels row by row.
    pub fn words(&self, texels: &[u32]) -> Vec<u32> {
        let rows = texels.chunks(self.row_words as usize);
        rows.flat_map(|row| self.row_order.iter().map(|&at| row[at as usize])).collect()
    }

    /// The word that holds the record's field `name`.
    ///
    /// # Panics
    /// If the record has no such field.
    pub fn field(&self, words: &[u32], name: &str) -> u32 {
        let index = self.fields.iter().position(|field| field == name);
        words[index.unwrap_or_else(|| panic!("the region `{}` has no field `{name}`", self.name))]
    }

    /// The words after the record.
    pub fn after_record<'a>(&self, words: &'a [u32]) -> &'a [u32] {
        &words[self.fields.len().next_multiple_of(4)..]
    }
}

/// A host that can read a running computer's regions. Each design's `snapshot` takes one.
pub trait ReadBack {
    /// Why a region could not be read.
    type Error;

    /// The region, and the words that it holds now.
    fn read_back(&self, name: &str) -> Result<(&Region, Vec<u32>), Self::Error>;
}

/// The pictures that come in, all RGBA8. One that a host does not supply is small and transparent black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Input {
    /// The font, the texts and the keyboard's layout.
    Rom,
    Cartridge,
    /// What touches the keyboard.
    Camera,
    /// See [`crate::Link`].
    Link,
}

#[derive(Clone, Debug, Serialize)]
pub struct PictureSlot {
    pub input: Input,
    pub binding: u32,
    /// What the slot holds until a host supplies something else.
    #[serde(skip)]
    pub initial: Picture,
}

/// The fragment shader that draws the console as a function of UV, and the size at which its font is 8×16 pixels.
#[derive(Clone, Debug, Serialize)]
pub struct Display {
    pub entry: String,
    pub width: u32,
    pub height: u32,
}

/// The touch panel.
#[derive(Clone, Debug, Serialize)]
pub struct Panel {
    /// What the camera sees, within the display.
    pub area: Rect,
    pub camera_width: u32,
    pub camera_height: u32,
    /// How long a touch or its absence must last to count.
    pub debounce_milliseconds: u32,
    pub keys: Vec<Key>,
    /// The codes of the keys that are not characters, by name.
    pub codes: BTreeMap<&'static str, u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Key {
    pub label: String,
    pub code: u8,
    pub shifted_code: u8,
    /// Within the camera's picture.
    pub rect: Rect,
}

impl Graph {
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.buffers.iter().flat_map(|buffer| &buffer.passes)
    }

    /// The region `name` and the index of its buffer.
    ///
    /// # Panics
    /// If the graph has no such region. A valid one has `port` and `output`.
    pub fn region(&self, name: &str) -> (usize, &Region) {
        self.find_region(name).unwrap_or_else(|| panic!("the graph has no region `{name}`"))
    }

    pub(crate) fn find_region(&self, name: &str) -> Option<(usize, &Region)> {
        let mut buffers = self.buffers.iter().enumerate();
        buffers.find_map(|(index, buffer)| Some((index, buffer.regions.iter().find(|region| region.name == name)?)))
    }

    /// Whether programs are plain pictures rather than cartridges.
    pub fn takes_plain_pictures(&self) -> bool {
        self.find_region("cartridge").is_none()
    }

    pub fn rounds_a_frame(&self) -> u64 {
        self.passes().filter(|pass| pass.role == Role::Tick).count() as u64
    }

    pub fn texels_a_frame(&self) -> u64 {
        self.passes().map(|pass| pass.rect.area()).sum()
    }
}
