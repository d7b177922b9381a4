//! The shared memory of the parallel machine, which is cells at high addresses.
//!
//! A shared variable is an object like any other, placed in the shared window, so one function can take pointers to
//! both kinds. Every access covers whole cells in any layout, so no store has to read first. What differs for a class
//! with a shared member is that its cells hold at most 64 bits, and that nothing is assumed about their contents.

use smallvec::smallvec;
use topdeck_machine::cores::*;

use crate::ir::*;

pub const SHARED_START: u64 = address(WINDOW_SHARED, 0) as u64;
pub const SHARED_END: u64 = SHARED_START + WINDOW_CELLS as u64;
pub const CELL_WIDTH: u32 = 64;
pub const PIXEL_BYTES: u64 = 4;
/// A frame's variables end by here. Its spill slots, which are not counted yet, have the rest of the window.
pub const PRIVATE_END: u64 = SHARED_START - (1 << 12);

/// Whether an overflowing stack could reach shared memory before a whole frame has fallen outside private memory.
pub fn stack_may_reach_shared(memory: u64, largest_frame: u64) -> bool {
    memory.max(DEFAULT_PRIVATE_CELLS).saturating_add(largest_frame.saturating_mul(2)) >= PRIVATE_END
}

pub fn is_parallel(program: &Program) -> bool {
    program.functions.values().any(|function| function.service.is_some())
}

/// Splits every load and store that is wider than a shared cell.
pub fn split_wide_accesses(function: &mut Function) {
    let words = |width: u32| (0..width).step_by(CELL_WIDTH as usize).map(move |bit| (bit, CELL_WIDTH.min(width - bit)));
    function.rewrite(|builder, inst| match inst.op {
        Op::Load if builder.width(inst.results[0]) > CELL_WIDTH => {
            let width = builder.width(inst.results[0]);
            let load = |(bit, width): (u32, u32)| {
                let address = builder.offset(inst.args[0], (bit / 8).into());
                builder.load(address, width)
            };
            let parts: Values = words(width).map(load).collect();
            Some(smallvec![builder.concatenate(&parts, width)])
        }
        Op::Store if builder.width(inst.args[1]) > CELL_WIDTH => {
            for (bit, width) in words(builder.width(inst.args[1])) {
                let address = builder.offset(inst.args[0], (bit / 8).into());
                let part = builder.extract_bits(inst.args[1], bit, width);
                builder.effect(Op::Store, &[address, part]);
            }
            Some(Values::new())
        }
        _ => None,
    });
}
