//! Shares out the memory that is left after the static cells: the heap, then variable-length arrays, then the stack.

use crate::ir::{Boundary, DEFAULT_STACK};
use crate::mir::*;
use crate::{Error, Options};

const ALIGNMENT: u64 = 16;
/// Where a heap and a stack share a memory of fixed size, the stack gets one part in this many.
const STACK_SHARE: u64 = 4;

/// Also turns every boundary into its number. A region that the program does not use is empty.
pub fn place(program: &mut Program, options: &Options) -> Result<(), Error> {
    let uses =
        |boundary| program.blocks().flat_map(|block| &block.insts).any(|inst| inst.0 == Inst::Boundary(boundary));
    let has_heap = uses(Boundary::HeapStart) || uses(Boundary::HeapEnd);
    let has_allocas = uses(Boundary::AllocasStart) || uses(Boundary::AllocasEnd);
    let shares = u64::from(uses(Boundary::StackStart)) + u64::from(has_allocas);
    let (map, statics_end) = (program.map, program.statics.end);
    // Nothing starts at 0: no array may look null, and a check cannot set a limit below 0.
    let start = statics_end.max(u64::from(has_heap || shares > 0));
    let left = map.size.saturating_sub(start);
    let room = match (options.stack, options.memory) {
        _ if shares == 0 => 0,
        (Some(cells), _) => cells,
        (None, Some(_)) if has_heap => map.size / STACK_SHARE,
        (None, Some(_)) => left.max(1),
        (None, None) if map.has_cores && has_heap => left / STACK_SHARE,
        (None, None) => DEFAULT_STACK.min(left).max(1),
    };
    if start.saturating_add(room) > map.size {
        return Err(Error::Memory { needed: start.saturating_add(room), available: map.size });
    }
    let heap_end = match options.memory {
        _ if !has_heap => start,
        Some(_) => map.size - room,
        None => start.saturating_add(options.heap).min(map.size - room),
    };
    let allocas_end = heap_end + if has_allocas { room / shares } else { 0 };
    let [heap_start, allocas_start] =
        [(start, heap_end), (heap_end, allocas_end)].map(|(start, end)| start.next_multiple_of(ALIGNMENT).min(end));
    for inst in program.insts_mut() {
        if let Inst::Boundary(boundary) = *inst {
            *inst = constant(match boundary {
                Boundary::HeapStart => heap_start,
                Boundary::HeapEnd => heap_end,
                Boundary::AllocasStart => allocas_start,
                Boundary::AllocasEnd | Boundary::StackStart => allocas_end,
                Boundary::Row => heap_end + room,
            });
        }
    }
    let footprint = &mut program.footprint;
    (footprint.fixed, footprint.shared) = (statics_end, map.shared_cells);
    (footprint.heap, footprint.arrays) = (heap_start..heap_end, allocas_start..allocas_end);
    footprint.stack = allocas_end..heap_end + room;
    Ok(())
}
