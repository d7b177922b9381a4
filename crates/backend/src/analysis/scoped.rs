//! Things that each hold in the blocks that one block dominates.
//!
//! Those blocks are an interval of the dominator tree's preorder, and such intervals nest. So the things that hold in a
//! block are found by one binary search and a chain of links, however many others hold elsewhere.

use super::Cfg;
use crate::ir::Block;

pub struct Scoped<T> {
    /// Each with the position of the next one out.
    items: Vec<(T, Option<usize>)>,
    /// From each of these ranks in the preorder on, the position of the innermost item.
    innermost: Vec<(u32, Option<usize>)>,
}

impl<T> Scoped<T> {
    /// Of two items of one block, the later counts as the inner.
    pub fn new(cfg: &Cfg, mut items: Vec<T>, block_of: impl Fn(&T) -> Block) -> Scoped<T> {
        items.sort_by_key(|item| cfg.tree_rank(block_of(item)));
        let mut scoped = Scoped { items: Vec::with_capacity(items.len()), innermost: Vec::new() };
        // The items that hold at the rank reached, each with the rank at which it ends.
        let mut open: Vec<(usize, u32)> = Vec::new();
        for item in items.into_iter().map(Some).chain([None]) {
            let ranks = item.as_ref().map_or(u32::MAX..u32::MAX, |item| cfg.dominated_ranks(block_of(item)));
            while let Some((closed, end)) = open.pop_if(|(_, end)| *end <= ranks.start) {
                scoped.innermost.push((end, scoped.items[closed].1));
            }
            if let Some(item) = item.filter(|_| !ranks.is_empty()) {
                let position = scoped.items.len();
                scoped.items.push((item, open.last().map(|outer| outer.0)));
                scoped.innermost.push((ranks.start, Some(position)));
                open.push((position, ranks.end));
            }
        }
        scoped
    }

    /// What holds in the block, from the inside out.
    pub fn at(&self, cfg: &Cfg, block: Block) -> impl Iterator<Item = &T> {
        let passed = self.innermost.partition_point(|&(rank, _)| rank <= cfg.tree_rank(block));
        let first = self.innermost[..passed].last().and_then(|&(_, position)| position);
        std::iter::successors(first, |&position| self.items[position].1).map(|position| &self.items[position].0)
    }
}
