//! Cuts a class into cells.
//!
//! The ends of all accesses, taken modulo the stride, cut the bytes into segments. Every access covers whole segments,
//! so each segment can be one cell. A segment that nothing loads needs no cell. An access that has a choice of offsets
//! must find the same cuts and the same fields at each.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::Field;
use crate::memory::analysis::{Classes, Node};

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub start: i64,
    pub size: u64,
    pub field: Field,
}

impl Cell {
    pub fn width(&self) -> u32 {
        self.size as u32 * 8
    }
}

#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub offset: i64,
    pub displacements: &'a [i64],
    pub size: u64,
    pub is_load: bool,
}

impl Access<'_> {
    /// The offsets at which its byte with this number may lie.
    fn places(self, byte: u64, stride: i64) -> impl Iterator<Item = i64> {
        self.displacements.iter().map(move |displacement| reduce(self.offset + displacement + byte as i64, stride))
    }
}

fn reduce(offset: i64, stride: i64) -> i64 {
    offset.checked_rem_euclid(stride).unwrap_or(offset)
}

fn new_field(next_field: &mut Field) -> Field {
    next_field.0 += 1;
    Field(next_field.0 - 1)
}

/// The cells in order. With a stride, they start within the first.
pub fn cut_into_cells(accesses: &[Access], stride: i64, next_field: &mut Field) -> Vec<Cell> {
    let with_choice = accesses.iter().filter(|access| access.displacements.len() > 1);
    let alike: BTreeSet<Vec<i64>> =
        with_choice.flat_map(|access| (0..access.size).map(|byte| access.places(byte, stride).collect())).collect();
    let segments = needed_segments(accesses, &alike, stride);
    let mut fields = Classes::default();
    let first = fields.add(segments.len());
    let segment_at = |place: &i64| Some(first.plus(segments.binary_search_by_key(place, |segment| segment.0).ok()?));
    for places in &alike {
        let nodes: Vec<Node> = places.iter().filter_map(segment_at).collect();
        nodes.windows(2).for_each(|pair| fields.unify(pair[0], pair[1]));
    }
    let mut names = BTreeMap::new();
    let cell = |(index, &(start, size)): (usize, &(i64, u64))| {
        let field = *names.entry(fields.class(first.plus(index))).or_insert_with(|| new_field(next_field));
        Cell { start, size, field }
    };
    segments.iter().enumerate().map(cell).collect()
}

/// The start and size of each segment that needs a cell. Each group in `alike` is cut everywhere or nowhere.
fn needed_segments(accesses: &[Access], alike: &BTreeSet<Vec<i64>>, stride: i64) -> Vec<(i64, u64)> {
    // For each cut, the accesses in need of cells that start there, less those that end there.
    let mut cuts = BTreeMap::<i64, i64>::new();
    let mut open = 0;
    for access in accesses {
        let need = i64::from(access.is_load || access.displacements.len() > 1);
        for start in access.places(0, stride) {
            let end = start + access.size as i64;
            *cuts.entry(start).or_default() += need;
            *cuts.entry(reduce(end, stride)).or_default() -= need;
            open += need * end.checked_div(stride).unwrap_or(0);
        }
    }
    let mut settled = 0;
    while std::mem::replace(&mut settled, cuts.len()) != cuts.len() {
        for places in alike {
            if places.iter().any(|place| cuts.contains_key(place)) {
                places.iter().for_each(|&place| _ = cuts.entry(place).or_default());
            }
        }
    }
    let ends = cuts.keys().skip(1).copied().chain(cuts.keys().next().map(|first| first + stride));
    let needed = cuts.iter().zip(ends).filter_map(|((&start, change), end)| {
        open += change;
        (open > 0).then(|| (start, end.abs_diff(start)))
    });
    needed.collect()
}
