//! Orders the blocks of a routine.
//!
//! A conditional jump costs a step whether or not it is taken, so what an order can save is the unconditional jumps,
//! and the digits of every jump that spans more than 11 instructions. A greedy pass chains blocks along the dearest
//! edges. A local search then exchanges neighbouring runs of blocks, a window at a time, while the cost falls.

use super::body::{Block, Body};
use super::cost::{self, ABORT_SIZE, Goal, jump_size};
use crate::code::End;

/// The blocks on either side of a window whose jumps are counted though they stay where they are.
const MARGIN: usize = 4;
const MAX_SWEEPS: usize = 6;
/// The distance to any block outside a window and its margins.
const FAR: usize = 100;

/// The blocks that the search may move at once. Its time grows with the cube of this, so large programs get less.
pub fn window_for(total_blocks: usize) -> usize {
    match total_blocks {
        0..150 => 36,
        150..500 => 20,
        500..2_000 => 12,
        2_000..20_000 => 8,
        _ => 4,
    }
}

/// Afterwards one target of every branch is the next block. Returns the cost of the whole routine.
pub fn arrange(body: &mut Body, goal: Goal, window: usize) -> f64 {
    let mut order = chain(body, goal);
    let mut model = Model::new(body, goal);
    for start in (1..order.len()).step_by((window / 2).max(1)) {
        let end = order.len().min(start + window);
        let (low, high) = (start.saturating_sub(MARGIN), order.len().min(end + MARGIN));
        model.improve(&mut order[low..high], start - low, end - low);
        if end == order.len() {
            break;
        }
    }
    let exit_cost = model.measure(&order);
    let exit = |position| model.exit(order[position], order.get(position + 1).copied());
    let exits: Vec<Exit> = (0..order.len()).map(exit).collect();
    let mut full_order = Vec::new();
    for (&block, exit) in order.iter().zip(exits) {
        full_order.push(block);
        full_order.extend(exit.second_jump.map(|target| add_landing(body, block, target)));
    }
    body.reorder(&full_order);
    exit_cost
        + body.blocks.iter().map(|block| cost::size(&block.steps) as f64 * goal.price(block.frequency)).sum::<f64>()
}

/// Puts an empty block on the way from a branch to one of its targets.
fn add_landing(body: &mut Body, branch: usize, target: usize) -> usize {
    let block = &body.blocks[branch];
    let frequency = block.edges().filter(|edge| edge.0 == target).map(|edge| edge.1).sum();
    let landing = body.add_block(Block::new(Vec::new(), End::Jump(target), block.end_place, frequency));
    body.blocks[branch].retarget(|old| if old == target { landing } else { old });
    landing
}

fn chain(body: &Body, goal: Goal) -> Vec<usize> {
    let count = body.blocks.len();
    let mut edges = Vec::new();
    for (from, block) in body.blocks.iter().enumerate() {
        // A branch that falls into neither target pays only on its rarer way.
        let saving = block.edges().map(|edge| edge.1).fold(f64::INFINITY, f64::min);
        match block.end {
            End::Jump(to) => edges.push((goal.price(saving) * 1.01, saving, from, to)),
            End::Branch { .. } => edges.extend(block.edges().map(|(to, taken)| (goal.price(saving), taken, from, to))),
            _ => {}
        }
    }
    edges.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));

    let (mut next, mut is_head) = (vec![None; count], vec![true; count]);
    // For the first and the last block of a chain, the other of the two.
    let mut other_end: Vec<usize> = (0..count).collect();
    for (_, _, from, to) in edges {
        if next[from].is_none() && is_head[to] && to != 0 && other_end[from] != to {
            (next[from], is_head[to]) = (Some(to), false);
            let (head, tail) = (other_end[from], other_end[to]);
            (other_end[head], other_end[tail]) = (tail, head);
        }
    }
    let members = |head| std::iter::successors(Some(head), |&block: &usize| next[block]);
    let is_cold = |head| members(head).all(|block| body.blocks[block].frequency < body.blocks[0].frequency / 100.0);
    let mut heads: Vec<usize> = (0..count).filter(|&block| is_head[block]).collect();
    heads.sort_by_cached_key(|&head| (!goal.for_size && is_cold(head), members(head).min()));
    heads.into_iter().flat_map(members).collect()
}

/// The instructions that end a block.
#[derive(Clone, Copy)]
struct Exit {
    size: usize,
    steps: f64,
    /// The target of a branch that is reached by an unconditional jump after the conditional one.
    second_jump: Option<usize>,
}

/// Estimates the cost of a run of blocks.
struct Model<'a> {
    blocks: &'a [Block],
    goal: Goal,
    sizes: Vec<usize>,
    /// Where the blocks of the run at hand start.
    starts: Vec<Option<usize>>,
    exit_sizes: Vec<usize>,
}

impl<'a> Model<'a> {
    fn new(body: &'a Body, goal: Goal) -> Model<'a> {
        let (blocks, count) = (&body.blocks[..], body.blocks.len());
        let sizes = blocks.iter().map(|block| cost::size(&block.steps)).collect();
        Model { blocks, goal, sizes, starts: vec![None; count], exit_sizes: vec![0; count] }
    }

    /// Moves only the blocks from `start` to `end`.
    fn improve(&mut self, run: &mut [usize], start: usize, end: usize) {
        let mut best = self.measure(run);
        for _ in 0..MAX_SWEEPS {
            let before = best;
            for first in start..end {
                for (middle, last) in (first + 1..end).flat_map(|middle| (middle + 1..=end).map(move |l| (middle, l))) {
                    run[first..last].rotate_left(middle - first);
                    let cost = self.measure(run);
                    if cost < best * (1.0 - 1e-12) {
                        best = cost;
                    } else {
                        run[first..last].rotate_right(middle - first);
                    }
                }
            }
            if best == before {
                break;
            }
        }
        run.iter().for_each(|&block| self.starts[block] = None);
    }

    /// Starts with every jump short, and lets them grow twice.
    fn measure(&mut self, run: &[usize]) -> f64 {
        let next = |position: usize| run.get(position + 1).copied();
        for (position, &block) in run.iter().enumerate() {
            self.exit_sizes[block] = self.least_exit_size(block, next(position));
        }
        let mut total = 0.0;
        for _ in 0..2 {
            let mut address = 0;
            for &block in run {
                self.starts[block] = Some(address);
                address += self.sizes[block] + self.exit_sizes[block];
            }
            total = 0.0;
            for (position, &block) in run.iter().enumerate() {
                let exit = self.exit(block, next(position));
                self.exit_sizes[block] = exit.size;
                total += self.goal.cost(exit.size as f64, exit.steps);
            }
        }
        total
    }

    fn least_exit_size(&self, block: usize, next: Option<usize>) -> usize {
        match &self.blocks[block].end {
            End::Jump(target) => usize::from(next != Some(*target)),
            End::Branch { set, clear } => 1 + usize::from(next != Some(*set) && next != Some(*clear)),
            End::Table(_, targets) => 2 + 2 * targets.len(),
            End::Return | End::Halt(_) => 1,
            End::Abort(_) => ABORT_SIZE,
            End::Unreachable => 0,
        }
    }

    /// The size of a jump that stands `offset` instructions into the block's exit.
    fn jump(&self, block: usize, offset: usize, target: usize) -> usize {
        let (Some(start), Some(target)) = (self.starts[block], self.starts[target]) else { return jump_size(FAR) };
        let after = start + self.sizes[block] + offset + 1;
        jump_size(target.abs_diff(after).max(1))
    }

    fn exit(&self, index: usize, next: Option<usize>) -> Exit {
        let block = &self.blocks[index];
        let single = |size: usize| Exit { size, steps: size as f64 * block.frequency, second_jump: None };
        match block.end {
            End::Jump(target) if next == Some(target) => single(0),
            End::Jump(target) => single(self.jump(index, 0, target)),
            End::Return => single(self.jump(index, 0, 0)),
            End::Branch { set, clear } => {
                let way = |first, second, second_odds: f64| {
                    let mut exit = single(if next == Some(first) { 1 } else { self.jump(index, 0, first) });
                    if next != Some(second) {
                        let size = self.jump(index, exit.size, second);
                        exit.steps += size as f64 * second_odds * block.frequency;
                        (exit.size, exit.second_jump) = (exit.size + size, Some(second));
                    }
                    (self.goal.cost(exit.size as f64, exit.steps), exit)
                };
                let (a, b) = (way(set, clear, 1.0 - block.set_odds), way(clear, set, block.set_odds));
                if a.0 <= b.0 { a.1 } else { b.1 }
            }
            _ => single(self.least_exit_size(index, next)),
        }
    }
}
