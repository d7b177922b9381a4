//! Where things lie in the machine's memory: spare cells and globals from address 0, then the heap, then
//! variable-length arrays, and the stack on top, where it can overflow into nothing.

use std::ops::Range;

use topdeck_machine::Footprint;
use topdeck_machine::cores::WINDOW_CELLS;

use super::is_parallel;
use crate::Options;
use crate::ir::Program;

/// The stack and the variable-length arrays, when no option sets them. That is twice Linux's stack, at a byte a cell.
pub const DEFAULT_STACK: u64 = 1 << 24;
/// Spare cells, tables and the gaps between objects take less than this.
pub(super) const OVERHEAD: u64 = 1 << 16;

/// How many cells the program may use, from address 0.
pub fn memory_size(program: &Program, options: &Options) -> u64 {
    let objects = program.objects.iter().map(|object| object.size.saturating_add(object.align.into()));
    let parts = objects.chain([OVERHEAD, options.heap, options.stack.unwrap_or(DEFAULT_STACK)]);
    let most = match options.memory {
        Some(_) if is_parallel(program) => WINDOW_CELLS.into(),
        // A stack that overflows must fault before it reaches shared memory.
        None if is_parallel(program) => u64::from(WINDOW_CELLS) / 16 * 15,
        // Addresses, and those of functions above them, stay positive as signed integers.
        _ => 7 << (program.pointer_width.min(64) - 4),
    };
    options.memory.unwrap_or_else(|| parts.fold(0, u64::saturating_add)).min(most)
}

/// The cells of the table that spreads a byte's bits to base 3. They start at 256, so that the constant that splits
/// off a byte also finds its entry.
pub const SPREAD_TABLE: Range<u64> = 256..512;

#[derive(Clone, Debug, Default)]
pub struct MemoryMap {
    /// Cells with short addresses, kept for spill slots and pooled constants, cheapest first.
    pub spare_cells: Vec<u64>,
    /// One more than the highest number given to [`MemoryMap::spare`] so far.
    pub spares_taken: usize,
    /// Whether no object lies in [`SPREAD_TABLE`].
    pub spread_table_is_free: bool,
    /// What [`memory_size`] gave.
    pub size: u64,
    /// The first cell after all that has been placed.
    pub end: u64,
    /// The shared cells in use, if the program is for many cores.
    pub shared_cells: Option<u64>,
    /// Known once the code has been emitted.
    pub footprint: Footprint,
}

impl MemoryMap {
    /// Places a new run of cells after all others.
    pub fn allocate(&mut self, cells: u64) -> u64 {
        self.end += cells;
        self.end - cells
    }

    /// The address of the spare cell with this number. There are as many as are asked for.
    pub fn spare(&mut self, number: usize) -> u64 {
        while self.spare_cells.len() <= number {
            let cell = self.allocate(1);
            self.spare_cells.push(cell);
        }
        self.spares_taken = self.spares_taken.max(number + 1);
        self.spare_cells[number]
    }
}
