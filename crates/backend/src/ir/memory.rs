//! What a program knows about the machine's memory. From address 0 come the static cells, then the heap, then
//! variable-length arrays, and the stack on top, where it can overflow into nothing.

use super::{Field, Image};

/// The stack and the variable-length arrays, when no option sets them. That is twice Linux's stack, at a byte a cell.
pub const DEFAULT_STACK: u64 = 1 << 24;

/// The bytes in each cell of a packed class.
pub const WORD_BYTES: u64 = topdeck_machine::assembly::Trap::Unaligned.step();

/// The cells of the table that spreads a byte's bits to base 3.
pub const SPREAD_CELLS: u64 = 256;

/// What is settled once the objects have addresses. Later passes only read it.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryMap {
    /// How many cells the program may use, from address 0.
    pub size: u64,
    /// Whether that is a private memory of many cores.
    pub has_cores: bool,
    /// The shared cells in use, if the program uses the services of many cores.
    pub shared_cells: Option<u64>,
    /// Where the [`SPREAD_CELLS`] start, if they are kept free. At 256, the constant that splits off a byte also finds
    /// its entry. At 0 the byte is its entry, but nothing else has an address of one digit.
    pub spread_table: Option<u64>,
}

/// So many cells of a field, a stride apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRun {
    pub field: Field,
    pub start: u64,
    pub stride: u64,
    pub count: u64,
}

impl CellRun {
    pub fn cells(self) -> impl Iterator<Item = u64> {
        (0..self.count).map(move |index| self.start + index * self.stride)
    }
}

/// The program's data section. It starts with the objects, and later passes append tables, spill slots and constants.
#[derive(Clone, Debug, Default)]
pub struct StaticCells {
    pub image: Image,
    /// All the cells of the fields that could be given a bias, until that is settled.
    pub runs: Vec<CellRun>,
    /// The first cell after all that has been placed.
    pub end: u64,
    /// Cells with short addresses, kept for spill slots and pooled constants, cheapest first.
    pub spare_cells: Vec<u64>,
    /// How many of the first spare cells are kept for constants, which a large program's spills would crowd out.
    pub kept_for_constants: usize,
    /// One more than the highest number given to [`StaticCells::spare`] so far.
    pub spares_taken: usize,
}

impl StaticCells {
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
