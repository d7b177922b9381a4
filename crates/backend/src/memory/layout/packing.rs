//! Chooses the classes to *pack*: to hold as an aligned word in every fourth cell, whatever their accesses.
//!
//! One access to a byte at an unknown offset cuts a whole class into bytes, and then a word is four loads and three
//! products. Packed, a word is one load, and a narrower access divides. Whichever is thought to cost less is chosen.

use rustc_hash::FxHashMap;

use super::class::Position;
use super::survey::Layouts;
use crate::analysis::{Cfg, Loops};
use crate::ir::*;
use crate::memory::analysis::{Analysis, Node, Traits};
use crate::memory::idioms::accessed;
use crate::{Level, Options};

/// A class with fewer claims can afford to test each address, and does if any is doubted.
const LEAST_CLAIMS: usize = 1000;
/// Frequencies are guesses, and a packed class loses its ranges and its scale, so it must be cheaper by this factor.
const MARGIN: f32 = 1.25;
/// The routines for packed classes take about this many instructions, and their table as many steps.
const OVERHEAD: f32 = 60.0;
/// What a copy or a fill of unknown length is taken to cover.
const USUAL_BYTES: u64 = 32;

/// The steps to find and access a cell, to join it to others or split it from them, and to copy it in a loop.
const CELL: f32 = 2.0;
const JOINING: f32 = 3.0;
const COPYING: f32 = 5.0;
/// The further steps for a part of a word, to load it and to store it.
const PART: [f32; 2] = [4.0, 9.0];
/// The further steps where the residue is unknown: for a word, for a part, and for a copy or a fill.
const TESTING: f32 = 6.0;
const SHIFTING: f32 = 7.0;
const SETTING_UP: f32 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    pub relies_on_claims: bool,
    /// Whether it is the heap of a large program.
    pub is_large: bool,
}

#[derive(Default)]
struct Costs {
    cut: f32,
    /// Without claims, and with them.
    packed: [f32; 2],
    claims: usize,
    has_doubt: bool,
}

pub fn packed_classes(
    program: &Program,
    Analysis { calls, points_to, residues, .. }: &Analysis,
    layouts: &Layouts,
    options: &Options,
) -> Vec<(Node, Packing)> {
    let (frequencies, mut costs) = (calls.frequencies(program), FxHashMap::<Node, Costs>::default());
    for id in calls.callees_first().filter(|_| u64::from(program.pointer_width) == 8 * WORD_BYTES) {
        let function = &program[id];
        let loops = Loops::new(function, &Cfg::new(function));
        for access in &residues[id] {
            let inst = &function[access.block].insts[access.index];
            let node = points_to.value(id, accessed(function, inst).0[0]);
            let (costs, weight) = (
                costs.entry(points_to.classes.class(node)).or_default(),
                weight(frequencies[id] * loops.frequency(access.block), options.level),
            );
            costs.cut += weight * cut_cost(function, inst, layouts.of_node(node));
            costs.packed[0] += weight * packed_cost(function, inst, access.residue.filter(|_| !access.is_claimed));
            costs.packed[1] += weight * packed_cost(function, inst, access.residue);
            costs.claims += usize::from(access.is_claimed && access.residue.is_some());
            costs.has_doubt |= access.is_doubted;
        }
    }
    let choose = |(class, costs): (Node, Costs)| {
        // Two cores could not write to one word, and the allocator's class holds the cells of all others.
        let may_pack = !points_to.classes.traits(class).intersects(Traits::HOLDS_SHARED | Traits::HOLDS_HEAP);
        let is_large = costs.claims >= LEAST_CLAIMS;
        let relies_on_claims = (is_large || costs.claims > 0 && !costs.has_doubt) && !options.has_unaligned_structs;
        let pays = costs.packed[usize::from(relies_on_claims)] * MARGIN + OVERHEAD < costs.cut;
        (may_pack && pays).then_some((class, Packing { relies_on_claims, is_large }))
    };
    costs.into_iter().filter_map(choose).collect()
}

/// The deepest loop of a large program is seldom its hottest, so no one access may outweigh all others.
fn weight(frequency: f32, level: Level) -> f32 {
    const MOST: f32 = 1e5;
    if level.for_size() { 1.0 } else { frequency.min(MOST) }
}

/// The bytes of an access, and whether it is a store, unless it is a copy or a fill.
fn shape(function: &Function, inst: &Inst) -> (u64, Option<bool>) {
    match inst.op {
        Op::Load => ((function.width(inst.results[0]) / 8).into(), Some(false)),
        Op::Store => ((function.width(inst.args[1]) / 8).into(), Some(true)),
        _ => (function.small_constant(inst.args[inst.args.len() - 1]).unwrap_or(USUAL_BYTES).min(1 << 10), None),
    }
}

fn cut_cost(function: &Function, inst: &Inst, position: Position) -> f32 {
    let (bytes, is_store) = shape(function, inst);
    let cells = position.count_cells(bytes) as f32;
    if is_store.is_some() { cells * CELL + (cells - 1.0).max(0.0) * JOINING } else { cells * COPYING }
}

fn packed_cost(function: &Function, inst: &Inst, residue: Option<u8>) -> f32 {
    let (bytes, is_store) = shape(function, inst);
    let words = (bytes + u64::from(residue.unwrap_or(0))).div_ceil(WORD_BYTES) as f32;
    let is_whole = bytes.is_multiple_of(WORD_BYTES);
    let Some(is_store) = is_store else { return words * COPYING + if residue == Some(0) { 0.0 } else { SETTING_UP } };
    let part = PART[usize::from(is_store)];
    let further = match residue {
        Some(0) if is_whole => 0.0,
        Some(_) => words * part,
        None if is_whole => TESTING,
        None => part + SHIFTING,
    };
    words * CELL + (words - 1.0) * JOINING + further
}
