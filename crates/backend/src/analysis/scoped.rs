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

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::ir::{Builder, EntityRef, Function, TerminatorKind};

    #[test]
    fn a_block_sees_the_items_of_its_dominators_from_the_inside_out() {
        const BLOCKS: usize = 12;
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let mut any_block = || Block::new(dice.random_range(1..BLOCKS));
            let mut function = Function::new("f", &[1], &[]);
            (1..BLOCKS).for_each(|_| _ = function.add_block(&[]));
            let condition = function.params()[0];
            for block in function.block_ids() {
                Builder::new(&mut function, block).terminate(
                    TerminatorKind::Branch,
                    &[condition],
                    &[any_block(), any_block()],
                );
            }
            let cfg = Cfg::new(&function);
            let items: Vec<(usize, Block)> = (0..10).map(|number| (number, any_block())).collect();
            let scoped = Scoped::new(&cfg, items.clone(), |item| item.1);
            for block in function.block_ids() {
                let mut expected: Vec<_> = items.iter().filter(|item| cfg.dominates(item.1, block)).collect();
                expected.sort_by_key(|item| std::cmp::Reverse((cfg.rank(item.1), item.0)));
                assert_eq!(scoped.at(&cfg, block).collect::<Vec<_>>(), expected);
            }
        }
    }
}
