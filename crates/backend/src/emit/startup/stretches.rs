//! Divides the initial data into stretches that each suit one radix: text, tables of words, and so on.
//!
//! It is a shortest path through the cells, on which each is stored directly or packed in one of a few widths, and a
//! change costs a few instructions.

use crate::emit::cost::digit_count;
use crate::int::*;
use crate::ir::WORD_BYTES;

const WIDTHS: [u32; 11] = [1, 2, 4, 7, 8, 12, 16, 21, 25, 32, 64];
const STRIDES: [u64; 2] = [1, WORD_BYTES];
/// The last way is to store directly.
const WAYS: usize = WIDTHS.len() * STRIDES.len() + 1;

/// Costs are in instructions: for a bit of a packed number, with its share of a call; to start a number at another
/// address; and to change the radix as well.
const BIT: f64 = 0.16;
const RESTART: f64 = 6.0;
const CHANGE: f64 = 10.0;
/// For speed, what the further steps of unpacking a cell are worth.
const UNPACKING: f64 = 0.8;

/// An address, and a value that is not zero.
pub type Cell = (u64, Int);

/// A packed number's digits are in this base, and go to cells this far apart.
#[derive(Clone, Copy, PartialEq)]
pub struct Radix {
    pub base: u128,
    pub stride: u64,
}

/// Cells with no radix are best stored directly.
pub type Stretch<'a> = (&'a [Cell], Option<Radix>);

/// The stretches in order.
pub fn stretches(cells: &[Cell], for_size: bool) -> Vec<Stretch<'_>> {
    let mut costs = [f64::INFINITY; WAYS];
    costs[WAYS - 1] = 0.0;
    let best = |costs: &[f64; WAYS]| (0..WAYS).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).expect("there are ways");
    // For each cell, the best way to the one before, and a bit for each way that changes from that.
    let mut changes: Vec<(u8, u32)> = Vec::with_capacity(cells.len());
    for (index, (address, value)) in cells.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| &cells[index]);
        let (gap, bits) = (previous.map_or(u64::MAX, |previous| address - previous.0), value.bit_length());
        let (from, mut changed) = (best(&costs), 0);
        let least = costs[from];
        for (way, cost) in costs.iter_mut().enumerate() {
            let (going_on, starting) = match packing(way) {
                Some((width, _)) if bits > width => (f64::INFINITY, f64::INFINITY),
                Some((width, stride)) => {
                    let digit = f64::from(width) * BIT + if for_size { 0.0 } else { UNPACKING };
                    let across = if gap.is_multiple_of(stride) { (gap / stride) as f64 * digit } else { f64::INFINITY };
                    (across.min(RESTART + digit), CHANGE + digit)
                }
                None => {
                    let is_held = gap <= 2 && previous.is_some_and(|previous| previous.1 == *value);
                    let direct = (if is_held { 0 } else { digit_count(value) } + 1 + gap.min(2) as usize) as f64;
                    (direct, direct)
                }
            };
            changed |= u32::from(least + starting < *cost + going_on) << way;
            *cost = (*cost + going_on).min(least + starting);
        }
        changes.push((from as u8, changed));
    }

    let (mut found, mut way, mut end) = (Vec::new(), best(&costs), cells.len());
    for (start, &(from, changed)) in changes.iter().enumerate().rev() {
        if changed >> way & 1 == 1 || start == 0 {
            let stretch = &cells[start..end];
            found.push((stretch, packing(way).map(|(width, stride)| radix(stretch, width, stride))));
            (way, end) = (from.into(), start);
        }
    }
    found.reverse();
    found
}

fn packing(way: usize) -> Option<(u32, u64)> {
    WIDTHS.get(way / STRIDES.len()).map(|&width| (width, STRIDES[way % STRIDES.len()]))
}

/// The power of two, which the next stretch may share, unless a smaller base saves a bit in twenty.
fn radix(cells: &[Cell], width: u32, stride: u64) -> Radix {
    let least = cells.iter().filter_map(|cell| cell.1.to_u128()).max().unwrap_or(0) + 1;
    Radix { base: if (least as f64).log2() < 0.95 * f64::from(width) { least } else { 1 << width }, stride }
}
