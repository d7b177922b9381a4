//! How much memory a program gets.

use topdeck_machine::cores::DEFAULT_PRIVATE_CELLS;

use super::cores::{PRIVATE_END, is_parallel};
use crate::ir::{DEFAULT_STACK, Program};
use crate::{Error, Options};

/// Spare cells, tables and the gaps between objects take less than this.
pub(super) const OVERHEAD: u64 = 1 << 16;

pub fn choose_size(program: &mut Program, options: &Options) -> Result<(), Error> {
    let objects = program.objects.values().map(|object| object.size.saturating_add(object.align.into()));
    let parts = objects.chain([OVERHEAD, options.heap, options.stack.unwrap_or(DEFAULT_STACK)]);
    let most = match options.memory {
        Some(_) if is_parallel(program) => PRIVATE_END,
        None if is_parallel(program) => DEFAULT_PRIVATE_CELLS,
        // Addresses, and those of functions above them, stay positive as signed integers.
        _ => 7 << (program.pointer_width.min(64) - 4),
    };
    program.map.size = options.memory.unwrap_or_else(|| parts.fold(0, u64::saturating_add)).min(most);
    Ok(())
}
