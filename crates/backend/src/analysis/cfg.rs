//! Predecessors, block order and dominators.

use std::collections::BTreeSet;

use super::graph;
use crate::ir::{Block, EntityRef, Function, SecondaryMap};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    /// The reachable blocks in a preorder of the dominator tree that is also a reverse postorder.
    pub tree_order: Vec<Block>,
    rank: SecondaryMap<Block, u32>,
    predecessors: SecondaryMap<Block, Vec<Block>>,
    idom: SecondaryMap<Block, Block>,
    /// Where each block's subtree starts and ends in `tree_order`.
    subtree: SecondaryMap<Block, (u32, u32)>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        // With the last target searched first, the first comes first in reverse postorder.
        let targets = function.blocks.values().map(|data| data.terminator.targets.iter().rev().map(|it| it.index()));
        let graph = graph::from_successors(targets);
        let mut cfg = Cfg {
            order: graph::reverse_postorder(&graph, 0).into_iter().map(Block::new).collect(),
            tree_order: Vec::new(),
            rank: SecondaryMap::with_default(UNREACHED),
            predecessors: SecondaryMap::new(),
            idom: SecondaryMap::new(),
            subtree: SecondaryMap::with_default((UNREACHED, 0)),
        };
        for (rank, &block) in (0..).zip(&cfg.order) {
            cfg.rank[block] = rank;
            function[block].terminator.targets.iter().for_each(|&target| cfg.predecessors[target].push(block));
        }
        cfg.find_dominators();
        cfg.number_tree();
        cfg
    }

    /// The iteration of Cooper, Harvey and Kennedy. petgraph's intersects predecessors in pairs, which is quadratic
    /// where thousands of branches lead to one block. Here they all climb the tree together.
    fn find_dominators(&mut self) {
        for sweep in 0.. {
            let mut changed = sweep == 0;
            for &block in &self.order[1..] {
                let ranks = self.predecessors(block).iter().map(|&predecessor| self.rank(predecessor));
                let mut ranks: BTreeSet<u32> = ranks.filter(|&rank| sweep > 0 || rank < self.rank(block)).collect();
                while let Some(deepest) = ranks.pop_last().map(|rank| self.order[rank as usize]) {
                    if ranks.is_empty() {
                        changed |= std::mem::replace(&mut self.idom[block], deepest) != deepest;
                    } else {
                        ranks.insert(self.rank(self.idom(deepest)));
                    }
                }
            }
            if !changed {
                return;
            }
        }
    }

    fn number_tree(&mut self) {
        let mut sizes = SecondaryMap::with_default(1);
        for &block in self.order[1..].iter().rev() {
            sizes[self.idom(block)] += sizes[block];
        }
        let mut next_child = SecondaryMap::with_default(1);
        self.tree_order = vec![Block::ENTRY; self.order.len()];
        self.subtree[Block::ENTRY] = (0, sizes[Block::ENTRY]);
        for &block in &self.order[1..] {
            let parent = self.idom(block);
            let start = next_child[parent];
            next_child[parent] += sizes[block];
            next_child[block] = start + 1;
            self.subtree[block] = (start, start + sizes[block]);
            self.tree_order[start as usize] = block;
        }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHED
    }

    /// The block's position in `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block]
    }

    /// The reachable predecessors, in `order`.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// The immediate dominator. The entry is its own.
    pub fn idom(&self, block: Block) -> Block {
        self.idom[block]
    }

    /// The block's position in `tree_order`.
    pub fn tree_rank(&self, block: Block) -> u32 {
        self.subtree[block].0
    }

    /// The positions in `tree_order` of the blocks that this one dominates.
    pub fn dominated_ranks(&self, block: Block) -> std::ops::Range<u32> {
        let (start, end) = self.subtree[block];
        start..end
    }

    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.dominated_ranks(a).contains(&self.tree_rank(b))
    }

    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.rank(a) > self.rank(b) {
                a = self.idom(a);
            } else {
                b = self.idom(b);
            }
        }
        a
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn dominators_agree_with_petgraph() {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..500 {
            let mut function = Function::new("f", &[], &[]);
            (1..16).for_each(|_| _ = function.add_block(&[]));
            for data in function.blocks.values_mut() {
                data.terminator.targets =
                    (0..dice.random_range(1..4)).map(|_| Block(dice.random_range(1..16))).collect();
            }
            let targets = function.blocks.values().map(|data| data.terminator.targets.iter().map(|it| it.index()));
            let (cfg, expected) = (Cfg::new(&function), simple_fast(&graph::from_successors(targets), 0.into()));
            for &block in &cfg.order[1..] {
                assert_eq!(expected.immediate_dominator(block.0.into()), Some(cfg.idom(block).0.into()));
            }
        }
    }
}
