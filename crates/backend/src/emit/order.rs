//! Orders the functions in the deck, so that the frequent calls are short.

use super::cost::{self, Goal, small_digit_count};
use crate::ir::{EntityRef, FuncId};
use crate::mir::*;

/// The most calls times functions squared for which every move of a function is tried.
const SEARCH_BUDGET: usize = 3_000_000;
/// Two runs are not joined if both have more instructions than this, or if together they have more than the next.
/// Beyond that, nearness saves no digit that a search would not have to find.
const LARGE_RUN: usize = 1000;
const LONGEST_RUN: usize = 10_000;

struct Call {
    caller: usize,
    offset: usize,
    callee: usize,
    price: f64,
}

/// The functions in use, in the order of the deck.
pub fn order(program: &Program, goal: Goal) -> Vec<FuncId> {
    let (mut calls, mut sizes) = (Vec::new(), Vec::new());
    for (caller, function) in program.functions.values().enumerate() {
        let mut offset = 0;
        for block in &function.blocks {
            for (inst, _) in &block.insts {
                offset += cost::inst_size(inst);
                if let Inst::Call(callee) = inst {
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
    order.into_iter().map(FuncId::new).collect()
}

/// Joins runs of functions along the dearest calls, each callee's run on the side of its caller's that is nearer.
fn cluster(calls: &[Call], sizes: &[usize]) -> Vec<usize> {
    let mut prices = std::collections::BTreeMap::new();
    calls.iter().for_each(|call| *prices.entry((call.caller, call.callee)).or_insert(0.0) += call.price);
    let mut pairs: Vec<_> = prices.into_iter().collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut runs: Vec<Vec<usize>> = (0..sizes.len()).map(|index| vec![index]).collect();
    let (mut run_of, mut run_sizes): (Vec<usize>, _) = ((0..sizes.len()).collect(), sizes.to_vec());
    for ((caller, callee), _) in pairs {
        let (ours, theirs) = (run_of[caller], run_of[callee]);
        if ours == theirs
            || run_sizes[ours].min(run_sizes[theirs]) > LARGE_RUN
            || run_sizes[ours] + run_sizes[theirs] > LONGEST_RUN
        {
            continue;
        }
        let ahead = |run: usize, function| {
            runs[run].iter().take_while(|&&other| other != function).map(|&other| sizes[other]).sum()
        };
        let (to_caller, to_callee): (usize, usize) = (ahead(ours, caller) + sizes[caller] / 2, ahead(theirs, callee));
        let goes_after = run_sizes[ours] - to_caller + to_callee <= run_sizes[theirs] - to_callee + to_caller;
        let moved = std::mem::take(&mut runs[theirs]);
        moved.iter().for_each(|&function| run_of[function] = ours);
        let place = if goes_after { runs[ours].len() } else { 0 };
        runs[ours].splice(place..place, moved);
        run_sizes[ours] += run_sizes[theirs];
    }
    runs.into_iter().flatten().filter(|&function| sizes[function] > 0).collect()
}

fn improve(order: &mut Vec<usize>, calls: &[Call], sizes: &[usize]) {
    let mut starts = vec![0; sizes.len()];
    let mut measure = |order: &[usize]| -> f64 {
        let ring = order.iter().fold(0, |start, &function| {
            starts[function] = start;
            start + sizes[function]
        });
        let cost = |call: &Call| {
            let distance = (starts[call.caller] + call.offset).abs_diff(starts[call.callee]);
            small_digit_count(distance.min(ring - distance) as u64) as f64 * call.price
        };
        calls.iter().map(cost).sum()
    };
    let mut best = measure(order);
    for function in order.repeat(2) {
        let mut best_place = order.iter().position(|&other| other == function).expect("no routine is lost");
        order.remove(best_place);
        for place in 0..=order.len() {
            order.insert(place, function);
            let cost = measure(order);
            if cost < best {
                (best, best_place) = (cost, place);
            }
            order.remove(place);
        }
        order.insert(best_place, function);
    }
}
