//! Turns runs of steps that stand in several places into routines, where the calls and the return cost fewer cards.
//!
//! A call destroys r0, and a return may, so a run starts and ends where r0 is dead. Both leave the flag alone but
//! switch combining off, so a run may end with the comparison that a branch reads, and may not start inside one.

use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::body::{Block, Signature, Steps, Unit};
use super::cost::{jump_size, step_size};
use super::effects::{ALL_REGISTERS, FLAG, Liveness, R0, block_effects};
use crate::code::{End, Step};
use crate::ir::FuncId;

const MAX_STEPS: usize = 40;
/// Sizes are in tenths of an instruction, since the size of a call is an average.
const TENTHS: usize = 10;

/// A step of the program, or the end of a block, which equals nothing else.
struct Slot {
    symbol: usize,
    size: usize,
    may_start: bool,
    may_end: bool,
    /// The body, the block and the position in it.
    home: [usize; 3],
}

pub fn outline(unit: &mut Unit) -> bool {
    let slots = slots(unit);
    let mut finder = Finder::new(&slots);
    let mut calls = Vec::new();
    let mut candidates = finder.candidates();
    while let Some((promised, length, first, last)) = candidates.pop() {
        let (saving, starts) = finder.evaluate(length, first..last);
        if saving >= promised {
            let routine = add_routine(unit, slots[starts[0]].home, length);
            for start in starts {
                finder.is_taken[start..start + length].fill(true);
                calls.push((start, length, routine));
            }
        } else if saving > 0 {
            candidates.push((saving, length, first, last));
        }
    }
    calls.sort_unstable();
    for calls in calls.chunk_by(|a, b| slots[a.0].home[..2] == slots[b.0].home[..2]) {
        let [body, block, _] = slots[calls[0].0].home;
        let steps = &mut unit.bodies[body].blocks[block].steps;
        let (old, mut kept) = (std::mem::take(steps), 0);
        for &(start, length, routine) in calls {
            let position = slots[start].home[2];
            steps.extend_from_slice(&old[kept..position]);
            steps.push((Step::Call(routine), old[position].1));
            kept = position + length;
        }
        steps.extend_from_slice(&old[kept..]);
    }
    !calls.is_empty()
}

fn slots(unit: &Unit) -> Vec<Slot> {
    let (mut slots, mut symbols) = (Vec::new(), FxHashMap::default());
    for (body_index, body) in unit.bodies.iter().enumerate().filter(|(_, body)| !body.blocks.is_empty()) {
        let liveness = Liveness::new(body, &unit.signatures);
        for (block_index, block) in body.blocks.iter().enumerate() {
            let live = liveness.through(block, &unit.signatures);
            let last_flag =
                block_effects(&block.steps, &unit.signatures).iter().rposition(|step| step.touches() & FLAG != 0);
            for (position, (step, _)) in block.steps.iter().enumerate() {
                let flag_may_pass = live[position + 1] & FLAG == 0 || last_flag == Some(position);
                slots.push(Slot {
                    symbol: *symbols.entry(step).or_insert(slots.len()),
                    size: step_size(step),
                    may_start: live[position] & (R0 | FLAG) == 0,
                    may_end: live[position + 1] & R0 == 0 && flag_may_pass,
                    home: [body_index, block_index, position],
                });
            }
            slots.push(Slot { symbol: slots.len(), size: 1, may_start: false, may_end: false, home: [usize::MAX; 3] });
        }
    }
    slots
}

fn add_routine(unit: &mut Unit, [body, block, position]: [usize; 3], length: usize) -> FuncId {
    let name = format!("shared.{}", unit.bodies.len());
    let place = unit.add_place(&name);
    let run = &unit.bodies[body].blocks[block].steps[position..position + length];
    // A check names the function that ran out of stack, but any other step may stand for several functions.
    let steps: Steps =
        run.iter().map(|(step, old)| (step.clone(), if step_size(step) == 0 { *old } else { place })).collect();
    let effects = block_effects(&steps, &unit.signatures);
    let reads = effects.iter().rev().fold(0, |live, step| step.live_before(live)) & ALL_REGISTERS;
    let clobbers = effects.iter().fold(R0, |written, step| written | step.writes) & ALL_REGISTERS;
    let blocks = vec![Block::new(steps, End::Return, place, unit.bodies[body].blocks[block].frequency)];
    unit.add_body(name, blocks, Signature { reads, clobbers }, clobbers | FLAG)
}

/// The saving, the length of the run, and where its starts begin and end among the sorted starts.
type Candidate = (usize, usize, usize, usize);

struct Finder<'a> {
    slots: &'a [Slot],
    /// Sorted by the steps that follow, so that equal runs stand together.
    starts: Vec<usize>,
    is_taken: Vec<bool>,
    call_size: usize,
}

impl<'a> Finder<'a> {
    fn new(slots: &'a [Slot]) -> Finder<'a> {
        let mut starts: Vec<usize> = (0..slots.len()).filter(|&slot| slots[slot].may_start).collect();
        starts.sort_by(|&a, &b| symbols(slots, a).cmp(symbols(slots, b)));
        let call_size = match slots.iter().map(|slot| slot.size).sum() {
            0..300usize => 20,
            300..600 => 25,
            600..40_000 => 30,
            _ => 40,
        };
        Finder { slots, starts, is_taken: vec![false; slots.len()], call_size }
    }

    fn candidates(&self) -> BinaryHeap<Candidate> {
        let alike = |pair: &[usize]| {
            symbols(self.slots, pair[0]).zip(symbols(self.slots, pair[1])).take_while(|(a, b)| a == b).count()
        };
        let alike: Vec<usize> = self.starts.windows(2).map(alike).collect();
        let mut candidates = BinaryHeap::new();
        for length in 1..=MAX_STEPS {
            let mut first = 0;
            for run in alike.split(|&count| count < length) {
                let last = first + run.len() + 1;
                let saving = if run.is_empty() { 0 } else { self.evaluate(length, first..last).0 };
                candidates.extend((saving > 0).then_some((saving, length, first, last)));
                first = last;
            }
        }
        candidates
    }

    /// The saving, and the places where the run is still free to be replaced.
    fn evaluate(&self, length: usize, group: Range<usize>) -> (usize, Vec<usize>) {
        let is_free = |&start: &usize| {
            self.slots[start + length - 1].may_end && !self.is_taken[start..start + length].contains(&true)
        };
        let mut starts: Vec<usize> = self.starts[group].iter().copied().filter(is_free).collect();
        starts.sort_unstable();
        starts.dedup_by(|later, earlier| *later < *earlier + length);
        let size: usize =
            starts.first().map_or(0, |&start| self.slots[start..start + length].iter().map(|slot| slot.size).sum());
        let after = starts.len() * self.call_size + (size + jump_size(size + 1)) * TENTHS;
        ((starts.len() * size * TENTHS).saturating_sub(after), starts)
    }
}

fn symbols(slots: &[Slot], start: usize) -> impl Iterator<Item = usize> {
    slots[start..].iter().take(MAX_STEPS).map(|slot| slot.symbol)
}
