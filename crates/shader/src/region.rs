//! The parts of a buffer, and how a host reads them.

use serde::Serialize;

use crate::{Layout, Packed, Rect};

/// Names a region. Each machine has a constant or a [`Record`] for those that a host may want to read.
///
/// Regions of one name with different records, such as two machines' cores, are different regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct RegionId {
    pub(crate) name: &'static str,
    #[serde(rename = "fields")]
    pub(crate) record: Layout,
}

impl RegionId {
    /// A region with no record.
    pub const fn new(name: &'static str) -> Self {
        Self { name, record: Layout { name: "", fields: &[] } }
    }
}

/// The struct at the start of a region.
pub trait Record: Packed {
    /// That region.
    const REGION: RegionId;
}

/// A rectangle of a buffer, which holds a list of words.
#[derive(Clone, Debug, Serialize)]
pub struct Region {
    #[serde(flatten)]
    pub id: RegionId,
    pub rect: Rect,
    /// For each word of a row of quads, where it lies among the words of those texels as they are read back.
    pub row_order: Vec<u32>,
    /// How many words are read back for each row of quads.
    pub row_words: u32,
}

impl Region {
    /// The region's words, given its texels row by row.
    pub fn words(&self, texels: &[u32]) -> Vec<u32> {
        let rows = texels.chunks(self.row_words as usize);
        rows.flat_map(|row| self.row_order.iter().map(|&at| row[at as usize])).collect()
    }
}

/// A host that can read a running computer's regions. Each design's `snapshot` takes one.
pub trait ReadBack {
    /// Why a region could not be read. One reason is that the graph lacks it.
    type Error;

    /// The words of each region, all as of the same moment.
    fn read_regions<const N: usize>(&self, regions: [RegionId; N]) -> Result<[Vec<u32>; N], Self::Error>;

    /// The record `R` as it is now.
    fn record<R: Record>(&self) -> Result<R, Self::Error> {
        self.read_regions([R::REGION]).map(|[words]| R::from_words(&words))
    }
}
