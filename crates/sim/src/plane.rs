//! One 64-bit half of each cell that native code can reach, in memory that the system maps as it is touched.
//!
//! Two runs of cells are arrays: the *near* ones, from address 0, and those where the *stack* starts. A table follows
//! them, with an entry for each page of cells: a pointer to the page if it is *whole*, and otherwise a number below
//! [`LEAST_POINTER`]. The arrays are whole pages too.

use memmap2::{MmapOptions, MmapRaw};
use std::io;

pub const PAGE_CELLS: u64 = 1 << 12;
pub const PAGE_BYTES: u64 = PAGE_CELLS * HALF_BYTES;
/// No system maps anything this low.
pub const LEAST_POINTER: u64 = 256;
const HALF_BYTES: u64 = size_of::<u64>() as u64;
/// Pages are mapped several at a time, to spare system calls: one for every so many in use, up to a limit.
const PAGES_IN_USE_FOR_A_SPARE: usize = 4;
const MOST_SPARE_PAGES: usize = 64;

/// Which addresses a plane covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub near: u64,
    /// If the stack has an array, this is the start of a page above the near ones.
    pub stack_start: u64,
    pub stack_cells: u64,
    /// The first address that has no page. Neither array passes it.
    pub end: u64,
}

impl Extent {
    /// Each array has at most `array_cells`.
    pub fn new(array_cells: u64, stack: Option<u64>, end: u64) -> Extent {
        let near = array_cells.min(end);
        let above_near = |start: &u64| *start >= near.next_multiple_of(PAGE_CELLS);
        let stack_start = stack.map(|start| start - start % PAGE_CELLS).filter(above_near).unwrap_or(end);
        Extent { near, stack_start, stack_cells: array_cells.min(end.saturating_sub(stack_start)), end }
    }

    /// This and the next are in bytes from the first near cell.
    pub fn stack_offset(self) -> u64 {
        self.near.div_ceil(PAGE_CELLS) * PAGE_BYTES
    }

    pub fn table_offset(self) -> u64 {
        self.stack_offset() + self.stack_cells.div_ceil(PAGE_CELLS) * PAGE_BYTES
    }

    /// The first address of each page of the arrays, in the order in which they are held.
    fn array_pages(self) -> impl Iterator<Item = u64> {
        let stack = self.stack_start..self.stack_start + self.stack_cells;
        [0..self.near, stack].into_iter().flat_map(|cells| cells.step_by(PAGE_CELLS as usize))
    }
}

#[derive(Default)]
pub struct Plane {
    extent: Extent,
    /// The arrays and the table. It is there unless the extent is empty.
    head: Option<MmapRaw>,
    mappings: Vec<MmapRaw>,
    /// The pages of the last mapping that are not yet in use.
    spare_pages: usize,
    /// The numbers of the whole pages that are in no array.
    far_pages: Vec<u64>,
}

#[allow(unsafe_code)]
impl Plane {
    pub fn new(extent: Extent) -> io::Result<Plane> {
        let head = map(extent.table_offset() + extent.end.div_ceil(PAGE_CELLS) * HALF_BYTES)?;
        let mut plane = Plane { extent, head: Some(head), ..Plane::default() };
        for (address, index) in extent.array_pages().zip(0..) {
            plane.set_entry(address, plane.base().expose_provenance() as u64 + index * PAGE_BYTES);
        }
        Ok(plane)
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The first near cell.
    #[inline]
    pub fn base(&self) -> *mut u64 {
        self.head.as_ref().map_or(std::ptr::null_mut(), |head| head.as_mut_ptr().cast())
    }

    /// The first address of each whole page.
    pub fn whole_pages(&self) -> impl Iterator<Item = u64> {
        self.extent.array_pages().chain(self.far_pages.iter().map(|page| page * PAGE_CELLS))
    }

    #[inline]
    fn entry_pointer(&self, address: u64) -> Option<*mut u64> {
        let index = self.extent.table_offset() / HALF_BYTES + address / PAGE_CELLS;
        (address < self.extent.end).then(|| self.base().wrapping_add(index as usize))
    }

    /// The table's entry for this cell's page.
    #[inline]
    pub fn entry(&self, address: u64) -> Option<u64> {
        // SAFETY: the head holds an entry for every address below the end.
        self.entry_pointer(address).map(|pointer| unsafe { pointer.read() })
    }

    fn set_entry(&mut self, address: u64, entry: u64) {
        let pointer = self.entry_pointer(address).expect("the address has a page");
        // SAFETY: as in `entry`.
        unsafe { pointer.write(entry) }
    }

    /// Keeps a number in the entry of a page that is not whole.
    pub fn mark(&mut self, address: u64, mark: u8) {
        debug_assert!(self.get(address).is_none());
        self.set_entry(address, mark.into());
    }

    #[inline]
    fn pointer(&self, address: u64) -> Option<*mut u64> {
        let page = self.entry(address).filter(|&entry| entry >= LEAST_POINTER)?;
        Some(std::ptr::with_exposed_provenance_mut::<u64>(page as usize).wrapping_add((address % PAGE_CELLS) as usize))
    }

    /// `None` unless the cell's page is whole.
    #[inline]
    pub fn get(&self, address: u64) -> Option<u64> {
        // SAFETY: an entry that is a pointer is that of a page in one of this plane's mappings.
        self.pointer(address).map(|pointer| unsafe { pointer.read() })
    }

    #[inline]
    pub fn get_mut(&mut self, address: u64) -> Option<&mut u64> {
        // SAFETY: as in `get`, and the plane is borrowed for as long as the cell.
        self.pointer(address).map(|pointer| unsafe { &mut *pointer })
    }

    /// Gives this cell a whole page of zeros.
    pub fn add_page(&mut self, address: u64) -> io::Result<()> {
        if self.spare_pages == 0 {
            let pages = (self.far_pages.len() / PAGES_IN_USE_FOR_A_SPARE).clamp(1, MOST_SPARE_PAGES);
            self.mappings.push(map(pages as u64 * PAGE_BYTES)?);
            self.spare_pages = pages;
        }
        let mapping = self.mappings.last().expect("spare pages are in a mapping");
        let offset = mapping.len() - self.spare_pages * PAGE_BYTES as usize;
        self.set_entry(address, (mapping.as_mut_ptr().expose_provenance() + offset) as u64);
        self.spare_pages -= 1;
        self.far_pages.push(address / PAGE_CELLS);
        Ok(())
    }
}

fn map(bytes: u64) -> io::Result<MmapRaw> {
    let bytes = usize::try_from(bytes).map_err(|_| io::ErrorKind::OutOfMemory)?;
    Ok(MmapOptions::new().len(bytes).map_anon()?.into())
}
