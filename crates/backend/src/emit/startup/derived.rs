//! Finds the data that follows from earlier data, and so needs no cards of its own.
//!
//! A *repeat* is a run of words that copies an earlier run, perhaps rotated by whole bytes, as the tables of ciphers do.
//! In a *linear* table, as a CRC has, entry `i ^ j` is the exclusive or of entries `i` and `j`.

use rustc_hash::FxHashMap;
use topdeck_machine::Reg;

use super::stretches::Cell;
use super::tail::Call;
use crate::int::*;
use crate::ir::WORD_BYTES;

/// A call, with its share of the routine, is worth about this many bits of data.
const LEAST_BITS: u32 = 400;
/// Repeats are looked up by their first few words.
const KEY_WORDS: usize = 3;

/// Removes the derived cells, and gives the calls that make them, in order. Linear tables take hundreds of steps an entry.
pub fn take(cells: &mut Vec<Cell>, for_size: bool) -> Vec<Call> {
    let calls = take_in_order(cells, for_size);
    // Where words are cut into bytes, a rotation copies every fourth cell.
    cells.sort_by_key(|cell| cell.0 % WORD_BYTES);
    let mut first_calls = take_in_order(cells, for_size);
    cells.sort_by_key(|cell| cell.0);
    first_calls.extend(calls);
    first_calls
}

fn take_in_order(cells: &mut Vec<Cell>, for_size: bool) -> Vec<Call> {
    let (mut calls, mut is_derived) = (Vec::new(), vec![false; cells.len()]);
    let (mut seen, mut end) = (FxHashMap::default(), 0);
    for index in 0..cells.len() {
        let earlier = key(&cells[index..]).and_then(|key| seen.insert(key, index));
        if index < end {
            continue;
        }
        if let Some((count, call)) = earlier.and_then(|earlier| repeat(cells, earlier, index)) {
            is_derived[index..index + count].fill(true);
            calls.push(call);
            end = index + count;
        } else if let Some((count, call)) = for_size.then(|| linear(&cells[index..])).flatten() {
            (1..=count).for_each(|entry| is_derived[index + entry - 1] = !entry.is_power_of_two());
            calls.push(call);
            end = index + count;
        }
    }
    let mut is_derived = is_derived.into_iter();
    cells.retain(|_| is_derived.next() == Some(false));
    calls
}

fn rotations(word: u32) -> [u32; 4] {
    [0, 8, 16, 24].map(|bits| word.rotate_left(bits))
}

/// What the first words have in common with all their rotations.
fn key(cells: &[Cell]) -> Option<[u32; KEY_WORDS]> {
    let mut key = [0; KEY_WORDS];
    for (part, cell) in key.iter_mut().zip(cells.get(..KEY_WORDS)?) {
        *part = rotations(cell.1.to_u32()?).into_iter().min()?;
    }
    Some(key)
}

fn pays<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> bool {
    cells.into_iter().map(|cell| u64::from(cell.1.bit_length())).sum::<u64>() >= LEAST_BITS.into()
}

/// The cells from `index` on that repeat those from `earlier` on.
fn repeat(cells: &[Cell], earlier: usize, index: usize) -> Option<(usize, Call)> {
    let (from, to) = (cells[earlier].0, cells[index].0);
    let stride = cells[index + 1].0.checked_sub(to)?.min(cells[index + 2].0.checked_sub(cells[index + 1].0)?);
    let length = |bytes: usize| {
        let mut last = to;
        let repeats = |(old, new): &(&Cell, &Cell)| {
            // Each zero on the way costs steps.
            let gap = new.0.checked_sub(std::mem::replace(&mut last, new.0));
            gap.is_some_and(|gap| gap <= KEY_WORDS as u64 * stride)
                && new.0 + from == old.0 + to
                && (new.0 - to).is_multiple_of(stride)
                && old.1.to_u32().is_some_and(|old| Some(rotations(old)[bytes]) == new.1.to_u32())
        };
        cells[earlier..].iter().zip(&cells[index..]).take_while(repeats).count()
    };
    let (count, bytes) = (0..4).map(|bytes| (length(bytes), bytes)).max()?;
    pays(&cells[index..index + count]).then(|| {
        let numbers = [to, cells[index + count - 1].0 + 1, from, stride, 1 << (8 * bytes)];
        (count, Call { routine: "repeat", arguments: (1..).map(Reg::new).zip(numbers).collect(), symbols: Vec::new() })
    })
}

/// The first cells, if they are a linear table but for its zero.
fn linear(cells: &[Cell]) -> Option<(usize, Call)> {
    let stride = cells.get(1)?.0.checked_sub(cells[0].0)?;
    let start = cells[0].0.checked_sub(stride)?;
    let fits = |&(entry, (address, value)): &(usize, &Cell)| {
        let top = 1 << entry.ilog2();
        *address == start + entry as u64 * stride
            && value.bit_length() <= u64::BITS
            && (entry == top || *value == &cells[top - 1].1 ^ &cells[entry - top - 1].1)
    };
    let entries = 1 << ((1..).zip(cells).take_while(fits).count() + 1).ilog2();
    let derived = (1usize..entries).zip(cells).filter(|(entry, _)| !entry.is_power_of_two());
    pays(derived.map(|it| it.1)).then(|| {
        let arguments = vec![(Reg::new(1), start), (Reg::new(2), entries as u64 * stride), (Reg::new(4), stride)];
        (entries - 1, Call { routine: "complete_linear", arguments, symbols: Vec::new() })
    })
}
