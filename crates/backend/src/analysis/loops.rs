//! Natural loops, and a guess at how often each block runs.

use super::Cfg;
use crate::ir::{Block, Function, Op, SecondaryMap, Terminator, TerminatorKind};

/// How many times a loop is taken to repeat.
pub const LOOP_TRIPS: f32 = 10.0;
/// However deep in loops or branches, a block's frequency stays finite and above zero.
const LEAST_FREQUENCY: f32 = 1e-6;
const MOST_FREQUENCY: f32 = 1e12;
/// The share of a branch that goes to a block from which the program can only abort or unwind.
const COLD_SHARE: f32 = 0.001;
/// The same for a block that can only lead to a call that never returns, as one that reports an error does.
const FAILING_SHARE: f32 = 0.02;
/// The same for the arm on which two values are equal, since most such tests look for a special case.
const EQUAL_SHARE: f32 = 0.3;
/// Each test before a loop halves its frequency, but a function's loops are what it is called for. So an outermost loop
/// is entered in at least this share of the calls, unless it is cold.
const LEAST_ENTRIES: f32 = 0.25;

pub struct Loop {
    pub header: Block,
    pub parent: Option<usize>,
    /// All its blocks, those of inner loops included, in reverse postorder.
    pub blocks: Vec<Block>,
    depth: u32,
}

#[derive(Default)]
pub struct Loops {
    /// Inner loops come before the loops around them.
    pub all: Vec<Loop>,
    innermost: SecondaryMap<Block, Option<usize>>,
    frequency: SecondaryMap<Block, f32>,
    /// Whether a block can only end badly, or is reached only through such blocks.
    is_rare: SecondaryMap<Block, bool>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg) -> Loops {
        let mut loops = Loops::default();
        for &header in cfg.order.iter().rev() {
            loops.discover(cfg, header);
        }
        for index in (0..loops.all.len()).rev() {
            loops.all[index].depth = loops.all[index].parent.map_or(1, |parent| loops.all[parent].depth + 1);
        }
        for &block in &cfg.order {
            for index in loops.around(block).collect::<Vec<_>>() {
                loops.all[index].blocks.push(block);
            }
        }
        loops.estimate(function, cfg);
        loops
    }

    fn discover(&mut self, cfg: &Cfg, header: Block) {
        let mut pending: Vec<Block> =
            cfg.predecessors(header).iter().copied().filter(|&latch| cfg.dominates(header, latch)).collect();
        if pending.is_empty() {
            return;
        }
        let index = self.all.len();
        self.all.push(Loop { header, parent: None, blocks: Vec::new(), depth: 0 });
        self.innermost[header] = Some(index);
        while let Some(block) = pending.pop() {
            match self.around(block).last() {
                None => {
                    self.innermost[block] = Some(index);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != index => {
                    self.all[inner].parent = Some(index);
                    pending.extend(cfg.predecessors(self.all[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    fn estimate(&mut self, function: &Function, cfg: &Cfg) {
        let mut exit_counts = vec![0u32; self.all.len()];
        // The share of a branch that would go to each block.
        let mut share = SecondaryMap::with_default(1.0f32);
        for &block in cfg.order.iter().rev() {
            let terminator = &function[block].terminator;
            share[block] = match terminator.kind {
                TerminatorKind::Abort(_) => COLD_SHARE,
                _ if function[block].insts.iter().any(|inst| inst.op == Op::Cold) => COLD_SHARE,
                TerminatorKind::Unreachable => FAILING_SHARE,
                _ => terminator.targets.iter().map(|&target| share[target]).reduce(f32::max).unwrap_or(1.0),
            };
            for &target in terminator.targets.iter().filter(|&&target| share[target] > COLD_SHARE) {
                self.left_by(block, target).for_each(|index| exit_counts[index] += 1);
            }
        }
        self.frequency[Block::ENTRY] = 1.0;
        for &block in &cfg.order {
            let mut earlier = cfg.predecessors(block).iter().filter(|&&before| cfg.rank(before) < cfg.rank(block));
            self.is_rare[block] = block != Block::ENTRY
                && earlier.all(|&before| {
                    self.is_rare[before] || share[block] < share[before] && self.left_by(before, block).next().is_none()
                });
            if self.headed_by(block).is_some() {
                let least = if self.depth(block) == 1 && !self.is_rare[block] { LEAST_ENTRIES } else { 0.0 };
                self.frequency[block] = (self.frequency(block).max(least) * LOOP_TRIPS).min(MOST_FREQUENCY);
            }
            let here = self.frequency(block).max(LEAST_FREQUENCY);
            self.frequency[block] = here;
            let targets = &function[block].terminator.targets;
            let is_plain =
                |&target: &Block| share[target] == share[block] && self.left_by(block, target).next().is_none();
            let unlikely = equal_arm(&function[block].terminator).filter(|_| targets.iter().all(is_plain));
            // An edge out of a loop is taken as often as the loop is entered, shared among its exits.
            let rare = |target: Block| match self.left_by(block, target).last() {
                _ if targets.len() == 1 => None,
                Some(index) if share[target] > COLD_SHARE => {
                    Some(self.entries(index) / exit_counts[index].max(1) as f32)
                }
                _ if share[target] < share[block] => Some(here * share[target]),
                _ => (Some(target) == unlikely).then_some(here * EQUAL_SHARE),
            };
            let shares: Vec<_> = targets
                .iter()
                .map(|&target| rare(target).map(|share| share.min(here / targets.len() as f32)))
                .collect();
            let common = shares.iter().filter(|share| share.is_none()).count().max(1);
            let rest = (here - shares.iter().flatten().sum::<f32>()) / common as f32;
            for (target, share) in targets.iter().zip(shares) {
                if cfg.rank(*target) > cfg.rank(block) {
                    self.frequency[*target] += share.unwrap_or(rest);
                }
            }
        }
    }

    /// How often the block runs for each call of its function.
    pub fn frequency(&self, block: Block) -> f32 {
        self.frequency[block]
    }

    pub fn is_rare(&self, block: Block) -> bool {
        self.is_rare[block]
    }

    /// How often the loop is entered for each call of its function.
    pub fn entries(&self, index: usize) -> f32 {
        self.frequency(self.all[index].header) / LOOP_TRIPS
    }

    pub fn innermost(&self, block: Block) -> Option<usize> {
        self.innermost[block]
    }

    pub fn headed_by(&self, block: Block) -> Option<usize> {
        self.innermost(block).filter(|&index| self.all[index].header == block)
    }

    /// The loops that hold the block, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost(block), |&index| self.all[index].parent)
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |index| self.all[index].depth)
    }

    /// How many loops hold both blocks.
    pub fn shared_depth(&self, a: Block, b: Block) -> u32 {
        self.depth(a) - self.left_by(a, b).count() as u32
    }

    pub fn contains(&self, index: usize, block: Block) -> bool {
        self.around(block).any(|other| other == index)
    }

    /// The loops that hold `from` and not `to`, from the inside out.
    pub fn left_by(&self, from: Block, to: Block) -> impl Iterator<Item = usize> {
        self.around(from).take_while(move |&index| !self.contains(index, to))
    }
}

/// Where a branch on naturals goes if two are equal.
fn equal_arm(terminator: &Terminator) -> Option<Block> {
    let is_equality = matches!(terminator.args[..], [a, b, c, d] if (a, b) == (d, c));
    (terminator.kind == TerminatorKind::BranchLess && is_equality).then(|| terminator.targets[1])
}
