//! Predecessors, block order and dominators.

use petgraph::algo::dominators;
use petgraph::graph::NodeIndex;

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
        let dominators = dominators::simple_fast(&graph, NodeIndex::new(0));
        for (rank, &block) in (0..).zip(&cfg.order) {
            cfg.rank[block] = rank;
            cfg.idom[block] =
                Block::new(dominators.immediate_dominator(NodeIndex::new(block.index())).map_or(0, NodeIndex::index));
            function[block].terminator.targets.iter().for_each(|&target| cfg.predecessors[target].push(block));
        }
        cfg.number_tree();
        cfg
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
