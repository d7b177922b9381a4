//! Chooses what to compile: the most played code that can be reached from a root.
//!
//! A block runs to the next jump, call or return, even past the start of another block. So combining and chaining
//! are known at each of its instructions without any analysis, at the price of a few copied instructions.

use crate::asking;
use crate::code::{Code, Site, native_operands};
use crate::word::Registers;
use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;
use topdeck_machine::assembly::Watch;
use topdeck_machine::{Condition, Instruction};

/// A block ends after this many instructions, or as soon after as it is not building a number.
const SOFT_BLOCK_LIMIT: usize = 128;
/// Even a chain of `NumBuild`s is cut here. No block starts within a chain, so the interpreter plays the rest.
const HARD_BLOCK_LIMIT: usize = 2 * SOFT_BLOCK_LIMIT;

/// A predecessor outside the region counts if it is played at least once for so many times that the block is.
const RAREST_WAY_IN: u64 = 100;

/// Where a block may start. Chaining is off there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Start {
    pub address: usize,
    pub combining: bool,
}

#[derive(Default)]
pub struct Block {
    pub start: Start,
    pub length: usize,
    /// Indices of the blocks that it has been seen to go to.
    pub successors: Vec<usize>,
    /// Whether it has several predecessors. Any other block is compiled as part of its one predecessor.
    pub is_join: bool,
    /// Every cycle has such a block, so that at most [`Region::size`] steps pass between two checks.
    pub checks_fuel: bool,
    /// The registers that it or a later block reads before writing them.
    pub live: Registers,
    written: Registers,
    /// Where play has been seen to go next, in the region or not.
    pub targets: Vec<Start>,
    /// Whether the interpreter plays an instruction on the way there.
    ends_interpreted: bool,
}

pub struct Region {
    /// The root comes first.
    pub blocks: Vec<Block>,
    /// In instructions.
    pub size: usize,
}

impl Region {
    /// Adds the most played block that the region leads to, until it has `budget` instructions or leads to none that
    /// has been played `least_count` times.
    pub fn grow(code: &Code, root: Start, budget: usize, least_count: u64) -> Region {
        Region::grow_from(code, [(0, root)].into(), budget, least_count)
    }

    /// The most played blocks of a game that went on from `first`, wherever they lie.
    pub fn hottest(code: &Code, first: Start, budget: usize, least_count: u64) -> Region {
        let count = |block: &Block| code.sites[block.start.address].count;
        let played = Region::grow(code, first, usize::MAX, 1).blocks;
        let roots = played.iter().filter(|block| block.length > 0 && count(block) >= least_count);
        let mut region = Region::grow_from(code, roots.map(|it| (count(it), it.start)).collect(), budget, least_count);
        let indices: FxHashMap<_, _> = region.blocks.iter().map(|block| block.start).zip(0..).collect();
        for outside in played.iter().filter(|block| !indices.contains_key(&block.start)) {
            for &inside in outside.successors.iter().filter_map(|&next| indices.get(&played[next].start)) {
                let block = &mut region.blocks[inside];
                block.is_join |= count(outside) * RAREST_WAY_IN >= count(block);
            }
        }
        region
    }

    fn grow_from(code: &Code, mut candidates: BinaryHeap<(u64, Start)>, budget: usize, least_count: u64) -> Region {
        let mut region = Region { blocks: Vec::new(), size: 0 };
        let mut indices = FxHashMap::default();
        while region.size < budget
            && let Some((_, start)) = candidates.pop()
        {
            if indices.contains_key(&start) {
                continue;
            }
            let block = scan(code, start);
            let played = block.targets.iter().map(|&start| (code.sites[start.address].count, start));
            candidates.extend(played.filter(|&(count, _)| count >= least_count));
            indices.insert(start, region.blocks.len());
            region.size += block.length.max(1);
            region.blocks.push(block);
        }
        region.link(&indices);
        region.find_live_registers();
        region
    }

    fn link(&mut self, indices: &FxHashMap<Start, usize>) {
        let mut is_reached = vec![false; self.blocks.len()];
        self.blocks.iter_mut().take(1).for_each(|root| root.is_join = true);
        for from in 0..self.blocks.len() {
            let is_native = !self.blocks[from].ends_interpreted;
            for &to in self.blocks[from].targets.clone().iter().filter_map(|start| indices.get(start)) {
                self.blocks[to].is_join |= std::mem::replace(&mut is_reached[to], true) || !is_native;
                if is_native {
                    self.blocks[to].checks_fuel |= to <= from;
                    self.blocks[from].successors.push(to);
                }
            }
        }
    }

    fn find_live_registers(&mut self) {
        let mut settled = false;
        while !settled {
            settled = true;
            for index in (0..self.blocks.len()).rev() {
                let block = &self.blocks[index];
                let later = block.successors.iter().map(|&next| self.blocks[next].live.without(block.written));
                let live = later.fold(block.live, Registers::with);
                settled &= live == block.live;
                self.blocks[index].live = live;
            }
        }
    }
}

fn scan(code: &Code, start: Start) -> Block {
    let mut block = Block { start, ..Block::default() };
    let mut here = start;
    loop {
        let Site { instruction: Some(instruction), properties, .. } = code.sites[here.address] else { return block };
        let next = Start { address: code.after(here.address), combining: properties.combining_after(here.combining) };
        let Some((read, written)) = native_operands(instruction).filter(|_| may_be_native(code, here.address)) else {
            block.targets.extend(if properties.is_sequential {
                vec![next]
            } else {
                targets(code, instruction, here, next)
            });
            return Block { ends_interpreted: true, ..block };
        };
        block.length += 1;
        block.live = block.live.with(read.without(block.written));
        block.written = block.written.with(written);

        use Instruction::*;
        match instruction {
            Jump(..) | CallFwd | CallBwd | CallBwdR | Return(_) => {
                return Block { targets: targets(code, instruction, here, next), ..block };
            }
            NumBuild(_) if block.length >= HARD_BLOCK_LIMIT => return block,
            NumBuild(_) => {}
            _ if block.length >= SOFT_BLOCK_LIMIT => return Block { targets: vec![next], ..block },
            _ => {}
        }
        here = next;
    }
}

/// Where an instruction that is not sequential has been seen to go.
fn targets(code: &Code, instruction: Instruction, here: Start, next: Start) -> Vec<Start> {
    let operands = code.operands(here.address).into_iter();
    let transfers = operands.filter_map(|operand| code.transfer(here.address, instruction, operand.into()));
    let may_fall_through = matches!(instruction, Instruction::Jump(Condition::FlagClear | Condition::FlagSet, ..));
    transfers
        .map(|transfer| Start { address: transfer.target, ..next })
        .chain(may_fall_through.then_some(next))
        .collect()
}

fn may_be_native(code: &Code, address: usize) -> bool {
    let is_native = |watch: &Watch| match *watch {
        Watch::StackLimit { .. } | Watch::Bounds { .. } | Watch::Row => true,
        Watch::Ask { question, .. } => asking::index_of(question).is_some(),
        Watch::Abort(_) | Watch::ErrorOutput => false,
    };
    !code.sites[address].is_interpreted && code.watches(address).iter().all(is_native)
}
