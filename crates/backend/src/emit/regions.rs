//! Shares out the memory that is left after the globals: the heap, then variable-length arrays, then the stack.

use std::ops::Range;

use topdeck_machine::Footprint;

use super::body::{Unit, constant};
use crate::code::{Late, Step};
use crate::memory::{DEFAULT_STACK, MemoryMap};
use crate::{Error, Options};

const ALIGNMENT: u64 = 16;

/// A region that the program does not use is empty.
#[derive(Clone, Debug)]
pub struct Regions {
    pub heap: Range<u64>,
    pub allocas: Range<u64>,
    pub stack: Range<u64>,
}

impl Regions {
    pub fn new(unit: &Unit, map: &MemoryMap, options: &Options) -> Result<Regions, Error> {
        let uses = |late| unit.steps().any(|step| *step == Step::Boundary(late));
        let has_heap = uses(Late::HeapStart) || uses(Late::HeapEnd);
        let has_allocas = uses(Late::AllocasStart) || uses(Late::AllocasEnd);
        let shares = u64::from(uses(Late::StackStart)) + u64::from(has_allocas);

        // Nothing starts at 0: no array may look null, and a check cannot set a limit below 0.
        let start = map.end.max(u64::from(has_heap || shares > 0));
        let left = map.size.saturating_sub(start);
        let room = match (options.stack, options.memory) {
            _ if shares == 0 => 0,
            (Some(cells), _) => cells,
            (None, Some(_)) if has_heap => map.size / 4,
            (None, Some(_)) => left.max(1),
            (None, None) if map.shared_cells.is_some() && has_heap => left / 4,
            (None, None) => DEFAULT_STACK.min(left).max(1),
        };
        if start.saturating_add(room) > map.size {
            return Err(Error::Memory { needed: start.saturating_add(room), available: map.size });
        }
        let aligned = |cell: u64, limit: u64| cell.next_multiple_of(ALIGNMENT).min(limit);
        let heap_end = match options.memory {
            _ if !has_heap => start,
            Some(_) => map.size - room,
            None => start.saturating_add(options.heap).min(map.size - room),
        };
        let allocas_end = heap_end + if has_allocas { room / shares } else { 0 };
        Ok(Regions {
            heap: aligned(start, heap_end)..heap_end,
            allocas: aligned(heap_end, allocas_end)..allocas_end,
            stack: allocas_end..heap_end + room,
        })
    }

    pub fn footprint(&self, map: &MemoryMap) -> Footprint {
        let mut footprint = Footprint::default();
        (footprint.fixed, footprint.shared) = (map.end, map.shared_cells);
        (footprint.heap, footprint.arrays, footprint.stack) =
            (self.heap.clone(), self.allocas.clone(), self.stack.clone());
        footprint
    }

    /// Turns every boundary into its number.
    pub fn resolve(&self, unit: &mut Unit) {
        for (step, _) in unit.blocks_mut().flat_map(|block| &mut block.steps) {
            if let Step::Boundary(late) = *step {
                *step = constant(match late {
                    Late::StackStart => self.stack.start,
                    Late::AllocasStart => self.allocas.start,
                    Late::AllocasEnd => self.allocas.end,
                    Late::HeapStart => self.heap.start,
                    Late::HeapEnd => self.heap.end,
                });
            }
        }
    }
}
