//! Copies the ends of paths to save jumps, or shares them to save cards.

use rustc_hash::FxHashMap;

use super::body::{Block, Body, Signature};
use super::cost;
use super::effects::{FLAG, Liveness, R0};
use super::write::falls_into;
use crate::code::{End, Step};

/// The most instructions that are copied to save one jump.
const MAX_COPY: usize = 12;

/// A jump is never shorter than the halt that it leads to.
pub fn copy_halts(body: &mut Body) {
    for index in 0..body.blocks.len() {
        if let End::Jump(target) = body.blocks[index].end
            && let Block { steps, end: End::Halt(_), .. } = &body.blocks[target]
            && steps.is_empty()
        {
            let halt = body.blocks[target].clone();
            body.blocks[index].append(halt);
        }
    }
}

/// In a routine that has been laid out, replaces each frequent jump to a short block with a copy of that block.
pub fn copy_in_place_of_jumps(body: &mut Body) -> bool {
    let hottest = body.blocks.iter().map(|block| block.frequency).fold(0.0, f64::max);
    let mut changed = false;
    for index in 0..body.blocks.len() {
        let block = &body.blocks[index];
        let End::Jump(target) = block.end else { continue };
        let (frequency, tail) = (block.frequency, &body.blocks[target]);
        let size = cost::size(&tail.steps);
        let is_worth_it = size <= MAX_COPY && frequency * 20.0 > size as f64 && frequency * 200.0 > hottest;
        if is_worth_it && target != index && !falls_into(block, index + 1) && !matches!(tail.end, End::Table(..)) {
            let copy = tail.clone();
            body.blocks[target].frequency = (copy.frequency - frequency).max(copy.frequency / 20.0);
            body.blocks[index].append(copy);
            changed = true;
        }
    }
    changed
}

/// Lets blocks that end alike jump to one copy of their last steps.
pub fn merge(body: &mut Body, signatures: &[Signature]) -> bool {
    let liveness = Liveness::new(body, signatures);
    let mut changed = false;
    for group in groups_by_end(body) {
        let shared = |pair: &[usize]| shared_steps(&body.blocks[pair[0]], &body.blocks[pair[1]], &liveness, signatures);
        let mut pairs: Vec<_> = group.windows(2).filter_map(|pair| Some((shared(pair)?, pair[0], pair[1]))).collect();
        pairs.sort_by_key(|pair| std::cmp::Reverse(pair.0));
        // A block that has given its tail away stands for it by the block that took it.
        let mut tails: FxHashMap<usize, usize> = FxHashMap::default();
        for (count, first, second) in pairs {
            let current = |block| std::iter::successors(Some(block), |block| tails.get(block).copied()).last();
            let (first, second) = (current(first).unwrap_or(first), current(second).unwrap_or(second));
            let tail = share(body, first, second, count);
            tails.extend([first, second].into_iter().filter(|&block| block != tail).map(|block| (block, tail)));
            changed = true;
        }
    }
    changed
}

/// Within a group, blocks with like last steps stand together.
fn groups_by_end(body: &Body) -> Vec<Vec<usize>> {
    let (mut numbers, mut symbols) = (FxHashMap::default(), FxHashMap::<&Step, usize>::default());
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, block) in body.blocks.iter().enumerate() {
        let number = *numbers.entry(&block.end).or_insert(groups.len());
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(index);
    }
    groups.retain(|group| group.len() > 1);
    let mut symbol = |step| {
        let next = symbols.len();
        *symbols.entry(step).or_insert(next)
    };
    for group in &mut groups {
        group.sort_by_cached_key(|&index| {
            body.blocks[index].steps.iter().rev().map(|step| symbol(&step.0)).collect::<Vec<_>>()
        });
    }
    groups
}

/// How many last steps the blocks can share, if that saves anything. A jump cannot carry r0 or the flag.
fn shared_steps(first: &Block, second: &Block, liveness: &Liveness, signatures: &[Signature]) -> Option<usize> {
    let alike = first.steps.iter().rev().zip(second.steps.iter().rev()).take_while(|(a, b)| a.0 == b.0).count();
    let (ours, theirs) = (liveness.through(first, signatures), liveness.through(second, signatures));
    let can_split =
        |count: &usize| (ours[first.steps.len() - count] | theirs[second.steps.len() - count]) & (R0 | FLAG) == 0;
    let count = (0..=alike).rev().find(can_split)?;
    let is_whole = count == first.steps.len() && count == second.steps.len();
    let least = match first.end {
        End::Jump(_) => 1,
        _ if is_whole => 0,
        End::Abort(_) | End::Table(..) => 0,
        End::Return | End::Branch { .. } => 1,
        End::Halt(_) => 2,
        End::Unreachable => 3,
    };
    (cost::size(&first.steps[first.steps.len() - count..]) >= least).then_some(count)
}

/// Returns the block that holds the shared steps.
fn share(body: &mut Body, first: usize, second: usize, count: usize) -> usize {
    let whole = [first, second].into_iter().find(|&block| body.blocks[block].steps.len() == count);
    let tail = whole.unwrap_or_else(|| {
        let block = &body.blocks[first];
        let steps = block.steps[block.steps.len() - count..].to_vec();
        body.add_block(Block { steps, end: block.end.clone(), frequency: 0.0, ..*block })
    });
    for index in [first, second].into_iter().filter(|&index| index != tail) {
        let block = &mut body.blocks[index];
        block.steps.truncate(block.steps.len() - count);
        block.end = End::Jump(tail);
        body.blocks[tail].frequency += body.blocks[index].frequency;
    }
    tail
}
