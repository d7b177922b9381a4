//! Orders the blocks of a function.
//!
//! A conditional jump costs a step whether or not it is taken, so what an order can save is the unconditional jumps,
//! and the digits of every jump that spans more than 11 instructions. A greedy pass chains blocks along the dearest
//! edges. A local search then exchanges neighbouring runs of blocks, a window at a time, while the cost falls.

use super::cost::{self, ABORT_SIZE, Goal, jump_size};
use super::for_each_function;
use crate::mir::*;
use crate::{Error, Options};

/// The blocks on either side of a window whose jumps are counted though they stay where they are.
const MARGIN: usize = 4;
/// The window for a program of fewer than so many blocks. Each keeps the search to a like share of the build's time.
const WINDOWS: [(usize, usize); 4] = [(150, 36), (500, 20), (2_000, 12), (20_000, 8)];
const SMALLEST_WINDOW: usize = 4;
/// The far jumps of a function that the search tries to shorten.
const MOST_MOVES: usize = 40;
const MAX_SWEEPS: usize = 6;
/// The distance to any block outside a window and its margins.
const FAR: usize = 100;
/// Of two edges that save as much, a jump's is chained before a branch's, which has another way to fall through.
const JUMP_PREFERENCE: f64 = 1.01;
/// A chain goes last if the entry runs this many times as often as each of its blocks.
const COLD_RATIO: f64 = 100.0;
/// A smaller gain, as a share of the cost, may be an error of rounding.
const LEAST_GAIN: f64 = 1e-12;

/// The blocks that the search may move at once. Its time grows with the cube of this, so large programs get less.
pub fn window_for(program: &Program) -> usize {
    let blocks = program.blocks().count();
    WINDOWS.into_iter().find(|&(limit, _)| blocks < limit).map_or(SMALLEST_WINDOW, |(_, window)| window)
}

pub fn order_blocks(program: &mut Program, options: &Options) -> Result<(), Error> {
    let window = window_for(program);
    for_each_function(program, options.level, |function, context| arrange(function, context.goal, window));
    Ok(())
}

/// Afterwards one target of every branch is the next block. Returns the cost of the whole function.
pub fn arrange(function: &mut Function, goal: Goal, window: usize) -> f64 {
    let (mut order, mut model) = (chain(function, goal), Model::new(function, goal));
    if !goal.for_size && order.len() > window {
        model.shorten_far_jumps(&mut order, window);
    }
    for start in (1..order.len()).step_by((window / 2).max(1)) {
        let end = order.len().min(start + window);
        let (low, high) = (start.saturating_sub(MARGIN), order.len().min(end + MARGIN));
        model.improve(&mut order[low..high], start - low, end - low);
        if end == order.len() {
            break;
        }
    }
    let ending_cost = model.measure(&order);
    let ending = |position| model.ending(order[position], order.get(position + 1).copied());
    let endings: Vec<Ending> = (0..order.len()).map(ending).collect();
    let mut full_order = Vec::new();
    for (&block, ending) in order.iter().zip(endings) {
        full_order.push(block);
        full_order.extend(ending.second_jump.map(|target| split_edge(function, block, target)));
    }
    function.reorder(&full_order);
    ending_cost
        + function.blocks.iter().map(|block| cost::size(&block.insts) as f64 * goal.price(block.frequency)).sum::<f64>()
}

/// Puts an empty block on the way from a branch to one of its targets.
fn split_edge(function: &mut Function, branch: usize, target: usize) -> usize {
    let block = &function.blocks[branch];
    let frequency = block.edges().filter(|edge| edge.0 == target).map(|edge| edge.1).sum();
    let landing = function.add_block(Block::new(Vec::new(), Terminator::Jump(target), block.terminator_loc, frequency));
    function.blocks[branch].retarget(|old| if old == target { landing } else { old });
    landing
}

fn chain(function: &Function, goal: Goal) -> Vec<usize> {
    let count = function.blocks.len();
    let mut edges = Vec::new();
    for (from, block) in function.blocks.iter().enumerate() {
        // A branch that falls into neither target pays only on its rarer way.
        let saving = block.edges().map(|edge| edge.1).fold(f64::INFINITY, f64::min);
        match block.terminator {
            Terminator::Jump(to) => edges.push((goal.price(saving) * JUMP_PREFERENCE, saving, from, to)),
            Terminator::Branch { .. } => {
                edges.extend(block.edges().map(|(to, taken)| (goal.price(saving), taken, from, to)))
            }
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
    let is_cold =
        |head| members(head).all(|block| function.blocks[block].frequency < function.blocks[0].frequency / COLD_RATIO);
    let mut heads: Vec<usize> = (0..count).filter(|&block| is_head[block]).collect();
    heads.sort_by_cached_key(|&head| (!goal.for_size && is_cold(head), members(head).min()));
    heads.into_iter().flat_map(members).collect()
}

/// The instructions that end a block.
#[derive(Clone, Copy)]
struct Ending {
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
    terminator_sizes: Vec<usize>,
}

impl<'a> Model<'a> {
    fn new(function: &'a Function, goal: Goal) -> Model<'a> {
        let (blocks, count) = (&function.blocks[..], function.blocks.len());
        let sizes = blocks.iter().map(|block| cost::size(&block.insts)).collect();
        Model { blocks, goal, sizes, starts: vec![None; count], terminator_sizes: vec![0; count] }
    }

    /// A loop's other arm lies after the whole chain that runs through the loop, often beyond any window. So for each of
    /// the hottest such jumps, the blocks that fall into it, or those that it falls through to, are tried at its other end.
    fn shorten_far_jumps(&mut self, order: &mut Vec<usize>, window: usize) {
        let blocks = self.blocks;
        let edges = (0..blocks.len()).flat_map(|from| blocks[from].edges().map(move |(to, taken)| (from, to, taken)));
        let mut edges: Vec<_> = edges.filter(|edge| edge.2 > blocks[0].frequency / 2.0).collect();
        edges.sort_by(|a, b| b.2.total_cmp(&a.2));
        let places = |order: &[usize]| {
            let mut places = vec![0; blocks.len()];
            order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
            places
        };
        let (mut best, mut place_of, mut tries) = (self.measure(order), places(order), 0..MOST_MOVES);
        for (from, to, _) in edges {
            let (from, to) = (place_of[from], place_of[to]);
            if from.abs_diff(to) < window / 2 || tries.next().is_none() {
                continue;
            }
            let falls = |place: &usize| blocks[order[place - 1]].targets().take(2).any(|it| it == order[*place]);
            let start = from - (1..=from).rev().take_while(falls).count();
            let [from_end, to_end] =
                [from, to].map(|place| place + 1 + (place + 1..order.len()).take_while(falls).count());
            let moves = [(start..from + 1, to), (to..to_end, from + 1), (to..to_end, from_end)];
            let moved = moves.into_iter().filter(|(run, place)| run.start > 0 && *place > 0 && !run.contains(place));
            let moved = moved.map(|(run, place)| {
                let mut moved = order.clone();
                match place < run.start {
                    true => moved[place..run.end].rotate_right(run.len()),
                    false => moved[run.start..place].rotate_left(run.len()),
                }
                (self.measure(&moved), moved)
            });
            if let Some((cost, moved)) =
                moved.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 < best * (1.0 - LEAST_GAIN))
            {
                (best, place_of, *order) = (cost, places(&moved), moved);
            }
        }
        self.starts.fill(None);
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
                    if cost < best * (1.0 - LEAST_GAIN) {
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
            self.terminator_sizes[block] = self.least_terminator_size(block, next(position));
        }
        let mut total = 0.0;
        for _ in 0..2 {
            let mut address = 0;
            for &block in run {
                self.starts[block] = Some(address);
                address += self.sizes[block] + self.terminator_sizes[block];
            }
            total = 0.0;
            for (position, &block) in run.iter().enumerate() {
                let ending = self.ending(block, next(position));
                self.terminator_sizes[block] = ending.size;
                total += self.goal.cost(ending.size as f64, ending.steps);
            }
        }
        total
    }

    fn least_terminator_size(&self, block: usize, next: Option<usize>) -> usize {
        match &self.blocks[block].terminator {
            Terminator::Jump(target) => usize::from(next != Some(*target)),
            Terminator::Branch { set, clear } => 1 + usize::from(next != Some(*set) && next != Some(*clear)),
            Terminator::Table(_, targets) => 2 + 2 * targets.len(),
            Terminator::Return | Terminator::Halt(_) => 1,
            Terminator::Abort(_) => ABORT_SIZE,
            Terminator::Unreachable => 0,
        }
    }

    /// The size of a jump that stands `offset` instructions into the block's terminator.
    fn jump(&self, block: usize, offset: usize, target: usize) -> usize {
        let (Some(start), Some(target)) = (self.starts[block], self.starts[target]) else { return jump_size(FAR) };
        let after = start + self.sizes[block] + offset + 1;
        jump_size(target.abs_diff(after).max(1))
    }

    fn ending(&self, index: usize, next: Option<usize>) -> Ending {
        let block = &self.blocks[index];
        let single = |size: usize| Ending { size, steps: size as f64 * block.frequency, second_jump: None };
        match block.terminator {
            Terminator::Jump(target) if next == Some(target) => single(0),
            Terminator::Jump(target) => single(self.jump(index, 0, target)),
            Terminator::Return => single(self.jump(index, 0, 0)),
            Terminator::Branch { set, clear } => {
                let way = |first, second, second_odds: f64| {
                    let mut ending = single(if next == Some(first) { 1 } else { self.jump(index, 0, first) });
                    if next != Some(second) {
                        let size = self.jump(index, ending.size, second);
                        ending.steps += size as f64 * second_odds * block.frequency;
                        (ending.size, ending.second_jump) = (ending.size + size, Some(second));
                    }
                    (self.goal.cost(ending.size as f64, ending.steps), ending)
                };
                let (a, b) = (way(set, clear, 1.0 - block.set_odds), way(clear, set, block.set_odds));
                if a.0 <= b.0 { a.1 } else { b.1 }
            }
            _ => single(self.least_terminator_size(index, next)),
        }
    }
}
