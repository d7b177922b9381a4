//! Decides where the stack pointer stands between blocks.
//!
//! The stack pointer is a *cursor* that is moved to whichever cell of the frame is wanted. A block that uses it needs
//! it at one offset when it starts, and leaves it at another; any other block passes it on. Edges are taken from the
//! heaviest down, and each makes its two ends agree unless both are settled already. The edges that are left over
//! move the cursor, so paths without calls seldom pay for the stack.

use petgraph::unionfind::UnionFind;
use topdeck_machine::{Instruction::*, Reg};

use super::plan::Plan;
use crate::mir::{Block, Inst, STACK_POINTER, Terminator};

/// How much dearer a move is in a block that would otherwise be empty, and so need no jump.
const EMPTY_BLOCK_FACTOR: f32 = 1.5;

/// Offsets from where the cursor stood when the function was entered.
#[derive(Clone, Copy)]
pub struct CursorOffsets {
    pub start: u64,
    pub end: u64,
}

/// The instructions that move the cursor. They may change r0, and the flag if they move it down.
pub fn travel(from: u64, to: u64) -> Vec<Inst> {
    let (upward, distance) = (to > from, to.abs_diff(from));
    if distance <= 2 {
        return vec![
            Inst::Plain(if upward { Add1(STACK_POINTER) } else { Sub1Cond(STACK_POINTER) });
            distance as usize
        ];
    }
    let change = if upward { Add(STACK_POINTER, Reg::R0) } else { SubCond(STACK_POINTER, Reg::R0) };
    vec![Inst::Constant(distance.into()), Inst::Plain(change)]
}

/// Adds the moves that edges need, given the journey that the cursor makes in each block that uses it.
pub fn reconcile(blocks: &mut [Block], plan: &Plan, cursors: &[Option<CursorOffsets>]) {
    let is_jump = |block: &Block| matches!(block.terminator, Terminator::Jump(_));
    let mut edges = Vec::new();
    for (source, planned) in plan.blocks.iter().enumerate() {
        for edge in &planned.edges {
            let host = if is_jump(&blocks[source]) { source } else { edge.target };
            let factor = if blocks[host].insts.is_empty() { EMPTY_BLOCK_FACTOR } else { 1.0 };
            edges.push((edge.weight * factor, source, edge.target));
        }
    }
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut points = Points::new(cursors);
    for (_, source, target) in edges {
        let Some((from, to)) = points.join(2 * source + 1, 2 * target) else { continue };
        let loc = blocks[source].terminator_loc;
        let insts = travel(from, to).into_iter().map(|inst| (inst, loc));
        if is_jump(&blocks[source]) {
            blocks[source].insts.extend(insts);
        } else {
            blocks[target].insts.splice(..0, insts);
        }
    }
}

/// The start and the end of each block, in sets that share an offset.
struct Points {
    sets: UnionFind<usize>,
    /// The offset of each root that is settled.
    offsets: Vec<Option<u64>>,
}

impl Points {
    fn new(cursors: &[Option<CursorOffsets>]) -> Points {
        let mut sets = UnionFind::new(2 * cursors.len());
        for block in (0..cursors.len()).filter(|&block| cursors[block].is_none()) {
            sets.union(2 * block + 1, 2 * block);
        }
        let offsets = cursors.iter().flat_map(|used| [used.map(|used| used.start), used.map(|used| used.end)]);
        Points { sets, offsets: offsets.collect() }
    }

    /// Joins the sets of two points, or gives their offsets if both are settled.
    fn join(&mut self, a: usize, b: usize) -> Option<(u64, u64)> {
        let [from, to] = [a, b].map(|point| self.offsets[self.sets.find_mut(point)]);
        if from.is_none() || to.is_none() {
            self.sets.union(a, b);
            self.offsets[self.sets.find_mut(a)] = from.or(to);
        }
        from.zip(to)
    }
}
