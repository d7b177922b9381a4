//! Finds the colour blocks, with their sizes and exits, by union-find.

use petgraph::unionfind::UnionFind;

use crate::{Codel, Codels, Heading};

const NO_BLOCK: u32 = u32::MAX;

/// A connected area of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// In codels.
    pub size: u32,
    /// For each [`Heading::index`], the block's own codel from which the pointer leaves.
    pub exits: [Codel; 8],
}

/// The colour blocks of a picture.
#[derive(Clone, Debug)]
pub struct Blocks<'a> {
    codels: &'a Codels,
    labels: Vec<u32>,
    blocks: Vec<Block>,
}

impl<'a> Blocks<'a> {
    pub fn find(codels: &'a Codels) -> Self {
        let count = (codels.width() * codels.height()) as usize;
        let coloured = || codels.all().zip(0u32..).filter(|&(codel, _)| codels.colour(codel).is_chromatic());
        let mut sets = UnionFind::new(count);
        for (codel, index) in coloured() {
            let (right, below) = (Codel { x: codel.x + 1, ..codel }, Codel { y: codel.y + 1, ..codel });
            for (neighbour, its_index) in [(right, index + 1), (below, index + codels.width())] {
                if codels.colour(neighbour) == codels.colour(codel) {
                    sets.union(index, its_index);
                }
            }
        }
        let (mut labels, mut blocks) = (vec![NO_BLOCK; count], Vec::new());
        for (codel, index) in coloured() {
            let root = sets.find_mut(index) as usize;
            if labels[root] == NO_BLOCK {
                labels[root] = blocks.len() as u32;
                blocks.push(Block { size: 0, exits: [codel; 8] });
            }
            labels[index as usize] = labels[root];
            let block = &mut blocks[labels[root] as usize];
            block.size += 1;
            for (exit, heading) in block.exits.iter_mut().zip(Heading::ALL) {
                if heading.rank(codel) > heading.rank(*exit) {
                    *exit = codel;
                }
            }
        }
        Self { codels, labels, blocks }
    }

    /// `None` on white and black.
    pub fn at(&self, codel: Codel) -> Option<&Block> {
        self.blocks.get(self.labels[self.codels.index(codel)?] as usize)
    }
}
