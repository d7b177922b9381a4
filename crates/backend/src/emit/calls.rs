//! Removes calls that cost more than they save, and orders routines so that the others are short.
//!
//! Registers are already assigned, so a routine's blocks mean the same in its caller.

use rustc_hash::FxHashMap;
use topdeck_machine::assembly::Origin;

use super::body::{Block, Body, Unit};
use super::cost::{self, CALL_SIZE, Goal, small_digit_count};
use crate::code::{End, Step};
use crate::ir::{FuncId, Place};

/// The most instructions that are copied to save the steps of one call.
const COPY_FOR_SPEED: usize = 10;
/// The most calls times routines squared for which every move of a routine is tried.
const SEARCH_BUDGET: usize = 3_000_000;

/// Moves each routine that is called from one place there, and copies the tiny ones.
pub fn inline(unit: &mut Unit, goal: Goal) {
    let mut calls = vec![0; unit.bodies.len()];
    unit.blocks().flat_map(Block::callees).for_each(|callee| calls[callee] += 1);
    let limit = if goal.for_size { CALL_SIZE } else { COPY_FOR_SPEED };
    let is_tiny = |body: &Body| {
        let size: usize = body.blocks.iter().map(|block| cost::size(&block.steps) + 1).sum();
        size <= limit + 1 && body.blocks.iter().all(|block| block.callees().next().is_none())
    };
    let is_tiny: Vec<bool> = unit.bodies.iter().map(is_tiny).collect();
    for caller in (0..unit.bodies.len()).filter(|&caller| calls[caller] != 1) {
        let mut blocks = std::mem::take(&mut unit.bodies[caller].blocks);
        let mut index = 0;
        while index < blocks.len() {
            // From the last call back, so that each step is moved once.
            for position in (0..blocks[index].steps.len()).rev() {
                let Step::Call(callee) = blocks[index].steps[position].0 else { continue };
                let inner = &mut unit.bodies[callee.index()].blocks;
                let mut inner = match calls[callee.index()] {
                    1 => std::mem::take(inner),
                    _ if is_tiny[callee.index()] => inner.clone(),
                    _ => continue,
                };
                lend_line(&mut unit.origins, blocks[index].steps[position].1, &mut inner);
                splice(&mut blocks, index, position, inner);
            }
            index += 1;
        }
        unit.bodies[caller].blocks = blocks;
    }
}

/// Gives the call's line to code that has none, as the C library's has not. No return address is left to find it by.
fn lend_line(origins: &mut Vec<Origin>, call: Place, inner: &mut [Block]) {
    let mut lent = FxHashMap::default();
    for block in inner {
        for place in block.steps.iter_mut().map(|(_, place)| place).chain([&mut block.end_place]) {
            if origins[place.index()].line == 0 && origins[call.index()].line != 0 {
                *place = *lent.entry(*place).or_insert_with(|| {
                    let function = origins[place.index()].function.clone();
                    origins.push(Origin { function, ..origins[call.index()].clone() });
                    Place::at(origins.len() - 1)
                });
            }
        }
    }
}

fn splice(blocks: &mut Vec<Block>, index: usize, position: usize, inner: Vec<Block>) {
    let (rest_index, offset) = (blocks.len(), blocks.len() + 1);
    let block = &mut blocks[index];
    let steps = block.steps.split_off(position + 1);
    block.steps.pop();
    let rest = Block { steps, end: std::mem::replace(&mut block.end, End::Jump(offset)), ..*block };
    let scale = block.frequency / inner[0].frequency;
    blocks.push(rest);
    for mut block in inner {
        block.retarget(|target| target + offset);
        block.frequency = (block.frequency * scale).clamp(1e-12, 1e60);
        if block.end == End::Return {
            block.end = End::Jump(rest_index);
        }
        blocks.push(block);
    }
}

/// Sends the calls of each routine to the first with the same code and the same use of registers.
pub fn merge_identical(unit: &mut Unit) {
    let mut firsts = FxHashMap::default();
    let mut replacements = vec![0];
    for (index, (body, signature)) in unit.bodies.iter().zip(&unit.signatures).enumerate().skip(1) {
        let code = body.blocks.iter().map(|block| (block.steps.iter().map(|step| &step.0).collect(), &block.end));
        let code: Vec<(Vec<&Step>, &End)> = code.collect();
        replacements.push(*firsts.entry((code, signature.reads, signature.clobbers, body.live_out)).or_insert(index));
    }
    for (step, _) in unit.blocks_mut().flat_map(|block| &mut block.steps) {
        if let Step::Call(callee) = step {
            *callee = FuncId::at(replacements[callee.index()]);
        }
    }
}

struct Call {
    caller: usize,
    offset: usize,
    callee: usize,
    price: f64,
}

/// The routines in use, in the order of the deck.
pub fn order(unit: &Unit, goal: Goal) -> Vec<usize> {
    let (mut calls, mut sizes) = (Vec::new(), Vec::new());
    for (caller, body) in unit.bodies.iter().enumerate() {
        let mut offset = 0;
        for block in &body.blocks {
            for (step, _) in &block.steps {
                offset += cost::step_size(step);
                if let Step::Call(callee) = step {
                    calls.push(Call { caller, offset, callee: callee.index(), price: goal.price(block.frequency) });
                }
            }
            offset += 1;
        }
        sizes.push(offset);
    }
    let mut order = cluster(&calls, &sizes);
    if calls.len() * order.len() * order.len() <= SEARCH_BUDGET {
        improve(&mut order, &calls, &sizes);
    }
    // The deck is a ring, so turning it changes no distance.
    let entry = order.iter().position(|&index| index == 0).expect("the entry has code");
    order.rotate_left(entry);
    order
}

/// Joins runs of routines along the dearest calls, each callee's run on the side of its caller's that is nearer.
fn cluster(calls: &[Call], sizes: &[usize]) -> Vec<usize> {
    let mut prices = std::collections::BTreeMap::new();
    calls.iter().for_each(|call| *prices.entry((call.caller, call.callee)).or_insert(0.0) += call.price);
    let mut pairs: Vec<_> = prices.into_iter().collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut runs: Vec<Vec<usize>> = (0..sizes.len()).map(|index| vec![index]).collect();
    let (mut run_of, mut run_sizes): (Vec<usize>, _) = ((0..sizes.len()).collect(), sizes.to_vec());
    for ((caller, callee), _) in pairs {
        let (ours, theirs) = (run_of[caller], run_of[callee]);
        // Beyond this, nearness saves no digit that a search would not have to find.
        if ours == theirs
            || run_sizes[ours].min(run_sizes[theirs]) > 1000
            || run_sizes[ours] + run_sizes[theirs] > 10_000
        {
            continue;
        }
        let ahead = |run: usize, routine| {
            runs[run].iter().take_while(|&&other| other != routine).map(|&other| sizes[other]).sum()
        };
        let (to_caller, to_callee): (usize, usize) = (ahead(ours, caller) + sizes[caller] / 2, ahead(theirs, callee));
        let goes_after = run_sizes[ours] - to_caller + to_callee <= run_sizes[theirs] - to_callee + to_caller;
        let moved = std::mem::take(&mut runs[theirs]);
        moved.iter().for_each(|&routine| run_of[routine] = ours);
        let place = if goes_after { runs[ours].len() } else { 0 };
        runs[ours].splice(place..place, moved);
        run_sizes[ours] += run_sizes[theirs];
    }
    runs.into_iter().flatten().filter(|&routine| sizes[routine] > 0).collect()
}

fn improve(order: &mut Vec<usize>, calls: &[Call], sizes: &[usize]) {
    let mut starts = vec![0; sizes.len()];
    let mut measure = |order: &[usize]| -> f64 {
        let ring = order.iter().fold(0, |start, &routine| {
            starts[routine] = start;
            start + sizes[routine]
        });
        let cost = |call: &Call| {
            let distance = (starts[call.caller] + call.offset).abs_diff(starts[call.callee]);
            small_digit_count(distance.min(ring - distance) as u64) as f64 * call.price
        };
        calls.iter().map(cost).sum()
    };
    let mut best = measure(order);
    for routine in order.repeat(2) {
        let mut best_place = order.iter().position(|&other| other == routine).expect("no routine is lost");
        order.remove(best_place);
        for place in 0..=order.len() {
            order.insert(place, routine);
            let cost = measure(order);
            if cost < best {
                (best, best_place) = (cost, place);
            }
            order.remove(place);
        }
        order.insert(best_place, routine);
    }
}
