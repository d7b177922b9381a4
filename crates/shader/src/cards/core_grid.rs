//! Where the cores' blocks of quads lie. `core.wgsl` has what is in one.

use super::CardsDesign;
use super::records::Core;
use crate::Packed;
use crate::builder::Builder;

const BLOCK_WIDTH: u32 = 8;
/// The record, the twelve registers and what a waiting core holds.
const FIXED_QUADS: u32 = Core::LAYOUT.quads() + 12 + 1;

#[derive(Clone, Copy)]
pub struct CoreGrid {
    cores: u32,
    blocks_a_row: u32,
    block_height: u32,
}

impl CoreGrid {
    pub fn of(computer: &CardsDesign) -> CoreGrid {
        // Each set of the cache is a quad of tags and four of cells.
        let used = FIXED_QUADS + computer.cache_cells / 4 * 5 + computer.shared_writes() + computer.outbox_bytes() / 16;
        let cores = computer.core_count();
        CoreGrid {
            cores,
            blocks_a_row: 1 << (cores.ilog2() / 2),
            block_height: used.div_ceil(BLOCK_WIDTH).next_multiple_of(4),
        }
    }

    /// In quads.
    pub fn size(self) -> (u32, u32) {
        (self.blocks_a_row * BLOCK_WIDTH, self.cores.div_ceil(self.blocks_a_row) * self.block_height)
    }

    /// The index in the region of a quad of a core's block.
    pub fn index(self, core: u32, quad: u32) -> usize {
        let x = core % self.blocks_a_row * BLOCK_WIDTH + quad % BLOCK_WIDTH;
        let y = core / self.blocks_a_row * self.block_height + quad / BLOCK_WIDTH;
        (y * self.size().0 + x) as usize
    }

    pub fn declare(self, builder: &mut Builder) {
        builder.constants(&[
            ("CORES", self.cores),
            ("BLOCKS_A_ROW", self.blocks_a_row),
            ("BLOCK_WIDTH", BLOCK_WIDTH),
            ("BLOCK_HEIGHT", self.block_height),
        ]);
    }
}
