//! Where the cores' blocks of quads lie. `core.wgsl` has what is in one.

use super::CardsDesign;
use super::records::Core;
use crate::builder::Builder;
use crate::{Packed, Rect};

const BLOCK_WIDTH: u32 = 8;
/// A block is whole tiles of this height, which a graphics card plays at once.
const TILE_HEIGHT: u32 = 4;
const MESA_TILE_HEIGHT: u32 = 2;
/// Mesa gives each of its threads squares of this side.
const SPREAD: u32 = 64;
/// A block that is spread has two parts for so many quads, as threads mostly come in even numbers.
const QUADS_A_PAIR: u32 = 64;
/// A block begins with the record, the twelve registers, what a waiting core holds and the fill.
pub const REGISTERS_AT: u32 = Core::LAYOUT.quads();
pub const HELD_AT: u32 = REGISTERS_AT + 12;
const FIXED_QUADS: u32 = HELD_AT + 2;

#[derive(Clone, Copy)]
pub struct CoreGrid {
    cores: u32,
    blocks: u32,
    blocks_a_row: u32,
    block_height: u32,
    /// The only block may be cut into equal parts, which lie side by side, [`SPREAD`] apart.
    parts: u32,
}

impl CoreGrid {
    pub fn of(computer: &CardsDesign) -> CoreGrid {
        let cache = computer.cache_lines + computer.cache_sets();
        let own_outbox = if computer.cores.is_some() { 0 } else { computer.outbox_bytes() / 16 };
        let used = FIXED_QUADS + cache + computer.shared_writes() + own_outbox;
        let cores = computer.core_count();
        let is_spread = computer.is_for_mesa && computer.cores.is_none();
        let tile_height = if computer.is_for_mesa { MESA_TILE_HEIGHT } else { TILE_HEIGHT };
        let parts = if is_spread { 2 * (used / QUADS_A_PAIR).max(1) } else { 1 };
        CoreGrid {
            cores,
            blocks: cores + u32::from(computer.cores.is_some()),
            blocks_a_row: 1 << (cores.ilog2() / 2),
            block_height: used.div_ceil(BLOCK_WIDTH).next_multiple_of(tile_height * parts),
            parts,
        }
    }

    pub fn block_quads(self) -> u32 {
        BLOCK_WIDTH * self.block_height
    }

    fn part_height(self) -> u32 {
        self.block_height / self.parts
    }

    /// In quads.
    pub fn size(self) -> (u32, u32) {
        let width = (self.parts - 1) * SPREAD + self.blocks_a_row * BLOCK_WIDTH;
        (width, self.blocks.div_ceil(self.blocks_a_row) * self.part_height())
    }

    /// Those of a block that is spread. Mesa would clear a tick's arrays for all the pixels between them.
    pub fn parts(self) -> Vec<Rect> {
        let part = |number| Rect { x: number * SPREAD, y: 0, width: BLOCK_WIDTH, height: self.part_height() };
        (0..self.parts).filter(|_| self.parts > 1).map(part).collect()
    }

    /// The words of the region from a quad of a core's block on.
    pub fn words_from(self, region: &[u32], core: u32, quad: u32) -> &[u32] {
        let (column, row) = (quad % BLOCK_WIDTH, quad / BLOCK_WIDTH);
        let x = core % self.blocks_a_row * BLOCK_WIDTH + row / self.part_height() * SPREAD + column;
        let y = core / self.blocks_a_row * self.block_height + row % self.part_height();
        &region[(y * self.size().0 + x) as usize * 4..]
    }

    pub fn declare(self, builder: &mut Builder) {
        builder.constants(&[
            ("CORES", self.cores),
            ("GRID_WIDTH", self.size().0),
            ("BLOCKS_A_ROW", self.blocks_a_row),
            ("BLOCK_WIDTH", BLOCK_WIDTH),
            ("BLOCK_HEIGHT", self.block_height),
            ("PART_HEIGHT", self.part_height()),
            ("SPREAD", SPREAD),
            ("IS_SPREAD", (self.parts > 1).into()),
        ]);
    }
}
