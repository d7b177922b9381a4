//! What can be done only once blocks are in their order: carrying r0 over short jumps, and reaching far in short hops.
//!
//! Sizes here are upper bounds on those that the assembler finds, so a jump that is short here is short there.

use super::body::{Block, Body};
use super::cost::{self, ABORT_SIZE, SHORT_REACH, jump_size, small_digit_count};
use super::effects::{Liveness, R0, remove_dead_steps};
use super::forward::propagate;
use super::values::Context;
use super::write::{falls_into, has_exit};
use crate::code::{End, Step};

/// Enough for a call, or a jump in a table, across any deck of fewer than 144⁴ instructions.
const LONGEST_JUMP: usize = 5;

struct Addresses {
    /// Where each block starts, and last where the routine ends.
    starts: Vec<usize>,
    exit_sizes: Vec<usize>,
}

/// The most instructions that these blocks can become.
pub fn size_bound<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> usize {
    let bound = |block: &Block| {
        let jumps = 1 + block.callees().count() + 2 * block.targets().count().saturating_sub(1);
        cost::size(&block.steps) + jumps * LONGEST_JUMP
    };
    blocks.into_iter().map(bound).sum()
}

impl Addresses {
    fn new(body: &Body, routine: usize, deck_size: usize) -> Addresses {
        let own_size = size_bound(&body.blocks);
        Addresses::with_sizes(body, |step| match step {
            Step::Call(callee) if callee.index() == routine => 1 + small_digit_count(own_size as u64),
            Step::Call(_) => 1 + small_digit_count(deck_size as u64),
            _ => cost::step_size(step),
        })
    }

    fn with_sizes(body: &Body, step_size: impl Fn(&Step) -> usize) -> Addresses {
        let sizes: Vec<usize> =
            body.blocks.iter().map(|block| block.steps.iter().map(|step| step_size(&step.0)).sum()).collect();
        let exit_sizes = body.blocks.iter().zip(1..).map(|(block, next)| usize::from(has_exit(block, next))).collect();
        let mut addresses = Addresses { starts: vec![0; sizes.len() + 1], exit_sizes };
        loop {
            for (index, size) in sizes.iter().enumerate() {
                addresses.starts[index + 1] = addresses.starts[index] + size + addresses.exit_sizes[index];
            }
            let mut settled = true;
            for (index, block) in body.blocks.iter().enumerate() {
                let size = addresses.exit_size(block, index);
                if size > addresses.exit_sizes[index] {
                    (addresses.exit_sizes[index], settled) = (size, false);
                }
            }
            if settled {
                return addresses;
            }
        }
    }

    fn distance(&self, from: usize, to: usize) -> usize {
        self.starts[from + 1].abs_diff(self.starts[to])
    }

    fn exit_size(&self, block: &Block, index: usize) -> usize {
        match &block.end {
            End::Table(_, targets) => 4 + 2 * LONGEST_JUMP * targets.len(),
            End::Return => jump_size(self.distance(index, 0)),
            End::Halt(_) => 1,
            End::Abort(_) => ABORT_SIZE,
            _ => jump_target(block, index).map_or(0, |target| jump_size(self.distance(index, target))),
        }
    }

    fn keeps_r0(&self, body: &Body) -> Vec<bool> {
        let keeps = |(block, &size): (&Block, &usize)| size <= 1 && !matches!(block.end, End::Table(..));
        body.blocks.iter().zip(&self.exit_sizes).map(keeps).collect()
    }
}

/// Where the one jump that ends a block goes.
fn jump_target(block: &Block, index: usize) -> Option<usize> {
    match block.end {
        End::Jump(target) if !falls_into(block, index + 1) => Some(target),
        End::Branch { set, clear } => Some(if set == index + 1 { clear } else { set }),
        _ => None,
    }
}

/// Drops the constants that r0 still holds from an earlier block. The deck has at most `deck_size` instructions.
pub fn carry_r0(body: &mut Body, context: Context, deck_size: usize) {
    let keeps_r0 = Addresses::new(body, context.routine, deck_size).keeps_r0(body);
    let mut shorter = body.clone();
    if !propagate(&mut shorter, Context { keeps_r0: &keeps_r0, ..context }) {
        return;
    }
    remove_dead_steps(&mut shorter, context.signatures);
    // A jump over nothing takes two instructions, so removing steps can push another jump out of reach.
    let liveness = Liveness::new(&shorter, context.signatures);
    let needs_r0 = |block: &Block| block.targets().any(|target| liveness.on_entry[target] & R0 != 0);
    let keeps_r0 = Addresses::new(&shorter, context.routine, deck_size).keeps_r0(&shorter);
    if shorter.blocks.iter().zip(keeps_r0).all(|(block, keeps)| keeps || !needs_r0(block)) {
        *body = shorter;
    }
}

/// Replaces a long jump or return with a short jump to another that does the same.
pub fn hop(body: &mut Body) {
    split_off_exits(body);
    let addresses = Addresses::with_sizes(body, cost::step_size);
    let mut is_pinned = vec![false; body.blocks.len()];
    for index in 0..body.blocks.len() {
        let block = &body.blocks[index];
        let target = jump_target(block, index);
        if addresses.exit_sizes[index] < 2 || is_pinned[index] || (target.is_none() && block.end != End::Return) {
            continue;
        }
        let end = match target.map(|target| (target, &body.blocks[target])) {
            Some((_, far)) if far.steps.is_empty() && far.end == End::Return => End::Return,
            Some((target, _)) => End::Jump(target),
            None => End::Return,
        };
        let nearby = index.saturating_sub(2 * SHORT_REACH)..body.blocks.len().min(index + 2 * SHORT_REACH);
        let serves = |&other: &usize| {
            let distance = addresses.distance(index, other).saturating_sub(usize::from(other < index));
            let relay = &body.blocks[other];
            other != index
                && relay.steps.is_empty()
                && relay.end == end
                && distance <= SHORT_REACH
                && other != index + 1
        };
        let falls_into_relay = target.is_some_and(|_| matches!(block.end, End::Jump(_))) || block.end == End::Return;
        let next =
            body.blocks.get(index + 1).filter(|next| falls_into_relay && next.steps.is_empty() && next.end == end);
        if let Some(relay) = next.map(|_| index + 1).or_else(|| nearby.clone().find(serves)) {
            is_pinned[relay] = true;
            match target {
                Some(target) => body.blocks[index].retarget(|old| if old == target { relay } else { old }),
                None => body.blocks[index].end = End::Jump(relay),
            }
        }
    }
    let mut reached = body.reverse_postorder();
    reached.sort_unstable();
    body.reorder(&reached);
}

/// Gives each unconditional jump and each return a block of its own, into which the steps before it fall.
fn split_off_exits(body: &mut Body) {
    let mut order = Vec::new();
    for index in 0..body.blocks.len() {
        order.push(index);
        let (next, block) = (body.blocks.len(), &mut body.blocks[index]);
        let leaves = matches!(block.end, End::Jump(_) | End::Return) && !falls_into(block, index + 1);
        if leaves && !block.steps.is_empty() && !block.ends_in_check() {
            let exit = Block::new(
                Vec::new(),
                std::mem::replace(&mut block.end, End::Jump(next)),
                block.end_place,
                block.frequency,
            );
            order.push(body.add_block(exit));
        }
    }
    body.reorder(&order);
}
