//! The pass graph: everything that a host needs to run a computer, as plain data.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::console::records;
use crate::{GraphError, Picture, Record, Region, RegionId};

/// The largest texture that WebGL2 promises and VRChat downloads.
pub const MAX_SIDE: u32 = 2048;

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

    /// The 32-bit words in a texel.
    pub fn words_a_texel(self) -> u32 {
        4 / self.quad_side().pow(2)
    }

    pub(crate) fn quad_side(self) -> u32 {
        match self {
            Self::Rgba32Uint => 1,
            Self::Rgba8 => 2,
        }
    }
}

/// Row 0 is the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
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

    /// The least rectangle at the origin that holds them all.
    pub(crate) fn around(rects: &[Self]) -> Self {
        let width = rects.iter().map(|it| it.x + it.width).max().unwrap_or(0);
        let height = rects.iter().map(|it| it.y + it.height).max().unwrap_or(0);
        Self { x: 0, y: 0, width, height }
    }
}

/// A computer as a host runs it.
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
    /// A shader that may stand in for it, and is faster where all code is paid for whether it runs or not.
    pub software_entry: Option<String>,
    pub rect: Rect,
    pub role: Role,
    /// Only the native host draws these.
    #[serde(skip)]
    pub patches: Option<Patches>,
    /// If there are any, nothing depends on the rest of its rectangle. The native host draws only these.
    #[serde(skip)]
    pub parts: Vec<Rect>,
}

/// Triangles that cover all that a pass changes, so that a host may draw them in place of its whole rectangle. Such a pass
/// changes nothing more when it is run again.
#[derive(Clone, Debug)]
pub struct Patches {
    /// A vertex shader, for a viewport of the pass's rectangle.
    pub entry: String,
    pub count: u32,
}

impl Pass {
    /// Its shader, and any that may stand in for that.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &String> {
        self.software_entry.iter().chain([&self.entry])
    }
}

/// What a pass is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Role {
    /// Runs the machine. A *round* is one run of its passes: a tick, its commit and its routing.
    Tick,
    Commit,
    Route,
    Device,
    /// Reads the slot's picture. A host that knows it has not changed may leave out all such passes of a frame.
    Load,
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
    /// What stands on the pads. Only a computer in a world has it.
    PadCamera,
}

/// Where a host binds a picture.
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

impl Display {
    pub(crate) fn new(entry: &str, width: u32, height: u32) -> Self {
        Self { entry: entry.to_owned(), width, height }
    }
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
    pub codes: BTreeMap<&'static str, u32>,
}

/// A key of the touch panel, or a pad.
#[derive(Clone, Debug, Serialize)]
pub struct Key {
    pub label: String,
    pub code: u8,
    pub shifted_code: u8,
    /// Within the camera's picture.
    pub rect: Rect,
    /// Of its cap, in the palette.
    #[serde(skip)]
    pub(crate) colour: u32,
}

impl Graph {
    /// Those of a frame, in order.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.buffers.iter().flat_map(|buffer| &buffer.passes)
    }

    /// The index of the buffer that has a region, and the region's place there.
    pub fn locate(&self, id: RegionId) -> Result<(usize, &Region), GraphError> {
        let mut regions = (0..).zip(&self.buffers).flat_map(|(index, it)| it.regions.iter().map(move |it| (index, it)));
        regions.find(|(_, region)| region.id == id).ok_or(GraphError::MissingRegion(id.name))
    }

    /// Whether programs are plain pictures rather than cartridges.
    pub fn takes_plain_pictures(&self) -> bool {
        self.locate(records::Cartridge::REGION).is_err()
    }

    /// The same computer, with each [`Pass::software_entry`] in its pass's place.
    pub fn with_software_entries(mut self) -> Graph {
        for pass in self.buffers.iter_mut().flat_map(|buffer| &mut buffer.passes) {
            if let Some(entry) = pass.software_entry.take() {
                pass.entry = entry;
            }
        }
        self
    }

    /// How many times a frame runs the machine.
    pub fn rounds_a_frame(&self) -> u64 {
        self.passes().filter(|pass| pass.role == Role::Tick).count() as u64
    }
}
