//! Predecessors, block order and dominators (by the iteration of Cooper, Harvey and Kennedy).

use crate::ir::{Block, Function};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    /// The reachable blocks in a preorder of the dominator tree that is also a reverse postorder.
    pub tree_order: Vec<Block>,
    rank: Vec<u32>,
    predecessors: Vec<Vec<Block>>,
    parent: Vec<Block>,
    /// Where each block's subtree starts and ends in `tree_order`.
    subtree: Vec<(u32, u32)>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let count = function.blocks.len();
        let mut cfg = Cfg {
            order: reverse_postorder(function),
            tree_order: Vec::new(),
            rank: vec![UNREACHED; count],
            predecessors: vec![Vec::new(); count],
            parent: vec![Block::ENTRY; count],
            subtree: vec![(UNREACHED, 0); count],
        };
        for (rank, &block) in cfg.order.iter().enumerate() {
            cfg.rank[block.index()] = rank as u32;
            function[block].exit.targets.iter().for_each(|target| cfg.predecessors[target.index()].push(block));
        }
        cfg.find_dominators();
        cfg.number_tree();
        cfg
    }

    fn find_dominators(&mut self) {
        let mut first_round = true;
        loop {
            let mut changed = first_round;
            for &block in &self.order[1..] {
                let known = |before: &Block| !first_round || self.rank(*before) < self.rank(block);
                // The latest first, so that each search starts high in the tree and the next has little to climb.
                let predecessors = self.predecessors(block).iter().rev().copied().filter(known);
                let parent = predecessors.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(Block::ENTRY);
                changed |= std::mem::replace(&mut self.parent[block.index()], parent) != parent;
            }
            first_round = false;
            if !changed {
                return;
            }
        }
    }

    fn number_tree(&mut self) {
        let mut sizes = vec![1; self.rank.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.parent(block).index()] += sizes[block.index()];
        }
        let mut next_child = vec![1; self.rank.len()];
        self.tree_order = vec![Block::ENTRY; self.order.len()];
        self.subtree[0] = (0, sizes[0]);
        for &block in &self.order[1..] {
            let parent = self.parent(block).index();
            let start = next_child[parent];
            next_child[parent] += sizes[block.index()];
            next_child[block.index()] = start + 1;
            self.subtree[block.index()] = (start, start + sizes[block.index()]);
            self.tree_order[start as usize] = block;
        }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHED
    }

    /// The block's position in `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block.index()]
    }

    /// The reachable predecessors, in `order`.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: Block) -> Block {
        self.parent[block.index()]
    }

    /// The block's position in `tree_order`.
    pub fn tree_rank(&self, block: Block) -> u32 {
        self.subtree[block.index()].0
    }

    /// The positions in `tree_order` of the blocks that this one dominates.
    pub fn dominated_ranks(&self, block: Block) -> std::ops::Range<u32> {
        let (start, end) = self.subtree[block.index()];
        start..end
    }

    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.dominated_ranks(a).contains(&self.tree_rank(b))
    }

    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.rank(a) > self.rank(b) {
                a = self.parent(a);
            } else {
                b = self.parent(b);
            }
        }
        a
    }
}

fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut stack = vec![(Block::ENTRY, function[Block::ENTRY].exit.targets.iter().rev())];
    seen[0] = true;
    while let Some((block, targets)) = stack.last_mut() {
        match targets.find(|target| !seen[target.index()]) {
            Some(&target) => {
                seen[target.index()] = true;
                stack.push((target, function[target].exit.targets.iter().rev()));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
