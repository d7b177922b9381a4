//! Removes the blocks and routines that do nothing or are never reached, and joins blocks that always run together.

use super::body::{Block, Body, Signature, Unit};
use super::effects::remove_dead_steps;
use crate::code::{End, Step};

/// Also removes dead steps: a branch that goes away must take its comparison with it before another block follows on.
pub fn simplify(body: &mut Body, signatures: &[Signature]) -> bool {
    let count = body.blocks.len();
    let mut changed = remove_dead_steps(body, signatures);
    if skip_empty_blocks(body) {
        remove_dead_steps(body, signatures);
        changed = true;
    }
    remove_unreachable_blocks(body);
    join_blocks(body);
    remove_unreachable_blocks(body);
    changed || body.blocks.len() < count
}

pub fn remove_unreachable_blocks(body: &mut Body) {
    body.reorder(&body.reverse_postorder());
}

/// Returns whether this left some branch with only one way to go.
fn skip_empty_blocks(body: &mut Body) -> bool {
    let destinations = destinations(&body.blocks);
    let mut folded = false;
    for block in &mut body.blocks {
        block.retarget(|target| destinations[target]);
        if matches!(block.end, End::Branch { .. } | End::Table(..)) {
            let first = block.targets().next();
            if let Some(only) = first.filter(|&first| block.targets().all(|target| target == first)) {
                block.end = End::Jump(only);
                folded = true;
            }
        }
    }
    folded
}

/// For each block, the first from there on that does something. An empty loop counts as something.
fn destinations(blocks: &[Block]) -> Vec<usize> {
    let mut destinations: Vec<usize> = (0..blocks.len()).collect();
    let mut seen = vec![false; blocks.len()];
    let mut path = Vec::new();
    for mut index in 0..blocks.len() {
        while !std::mem::replace(&mut seen[index], true)
            && let (End::Jump(next), true) = (&blocks[index].end, blocks[index].steps.is_empty())
        {
            path.push(index);
            index = *next;
        }
        let destination = destinations[index];
        path.drain(..).for_each(|skipped| destinations[skipped] = destination);
    }
    destinations
}

fn join_blocks(body: &mut Body) {
    let entrances = body.entrances();
    for index in 0..body.blocks.len() {
        while let End::Jump(next) = body.blocks[index].end
            && entrances[next] == 1
            && next != index
        {
            let next = body.blocks[next].take();
            body.blocks[index].append(next);
        }
    }
}

/// Ends each block at its first call of a routine that never returns.
pub fn cut_after_last_calls(unit: &mut Unit) {
    let returns = |body: &Body| body.blocks.iter().any(|block| block.end == End::Return);
    let returns: Vec<bool> = unit.bodies.iter().map(returns).collect();
    for block in unit.blocks_mut() {
        let is_last = |step: &Step| matches!(step, Step::Call(callee) if !returns[callee.index()]);
        if let Some(position) = block.steps.iter().position(|(step, _)| is_last(step)) {
            block.steps.truncate(position + 1);
            block.end = End::Unreachable;
        }
    }
}

pub fn remove_uncalled_bodies(unit: &mut Unit) {
    let mut is_called = vec![false; unit.bodies.len()];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_called[index], true) {
            pending.extend(unit.bodies[index].blocks.iter().flat_map(Block::callees));
        }
    }
    for (body, _) in unit.bodies.iter_mut().zip(is_called).filter(|(_, is_called)| !is_called) {
        body.blocks.clear();
    }
}
