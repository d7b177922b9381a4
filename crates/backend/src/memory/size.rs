//! How much memory a program gets, and how much of it a deck can fill.

use topdeck_machine::MAX_CARDS;
use topdeck_machine::cores::DEFAULT_PRIVATE_CELLS;

use super::cores::{PRIVATE_END, is_parallel};
use super::layout::Layouts;
use crate::ir::{DEFAULT_STACK, Program};
use crate::{Error, Options};

/// Spare cells, tables and the gaps between objects take less than this.
pub(super) const OVERHEAD: u64 = 1 << 16;

pub fn choose_size(program: &mut Program, options: &Options) -> Result<(), Error> {
    let objects = program.objects.values().map(|object| object.size.saturating_add(object.align.into()));
    let parts = objects.chain([OVERHEAD, options.heap, options.stack.unwrap_or(DEFAULT_STACK)]);
    let has_cores = options.is_for_many_cores || is_parallel(program);
    let most = match options.memory {
        Some(_) if has_cores => PRIVATE_END,
        None if has_cores => DEFAULT_PRIVATE_CELLS,
        // Addresses, and those of functions above them, stay positive as signed integers.
        _ => 7 << (program.pointer_width.min(64) - 4),
    };
    program.map.size = options.memory.unwrap_or_else(|| parts.fold(0, u64::saturating_add)).min(most);
    program.map.has_cores = has_cores;
    Ok(())
}

/// Refuses initial data that cannot fit the longest deck. Spelling it out to see would take minutes and gigabytes.
pub(super) fn check_data(program: &Program, layouts: &Layouts) -> Result<(), Error> {
    let costs = program.objects.iter().filter(|(_, data)| !data.bytes.is_empty()).map(|(object, data)| {
        let cells = layouts.of_object(object).cells(data.bytes.len() as u64);
        let values = cells.map(|(at, cell)| &data.bytes[at as usize..data.bytes.len().min((at + cell.size) as usize)]);
        (least_cards(values), data)
    });
    let costs = Vec::from_iter(costs);
    let cards = costs.iter().map(|cost| cost.0).sum();
    match costs.into_iter().max_by_key(|cost| cost.0) {
        Some((_, data)) if cards > MAX_CARDS as u64 => {
            Err(Error::TooMuchData { name: data.name.clone(), bytes: data.size, cards })
        }
        _ => Ok(()),
    }
}

/// A lower bound on the cards that fill a row of cells with these values, each given as its bytes.
fn least_cards<'a>(values: impl Iterator<Item = &'a [u8]>) -> u64 {
    const BITS_A_DIGIT: f64 = 7.17;
    const CARDS_AN_INSTRUCTION: f64 = 3.0;
    /// A store, and the change of its address.
    const STORING: f64 = 2.0;
    /// For a value that is kept in a register, and an address of at least three digits.
    const STORING_APART: f64 = 4.0;
    let (mut instructions, mut previous) = (0.0, &[][..]);
    for value in values {
        let Some(top) = value.iter().rposition(|&byte| byte != 0) else { continue };
        let digits = (8 * top as u32 + value[top].ilog2() + 1) as f64 / BITS_A_DIGIT;
        let direct = if value == previous { STORING } else { STORING_APART.min(STORING + digits.ceil()) };
        instructions += direct.min(digits);
        previous = value;
    }
    (instructions * CARDS_AN_INSTRUCTION) as u64
}
