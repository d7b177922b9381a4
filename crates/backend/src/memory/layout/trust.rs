//! Decides how to keep what an earlier object left in a cell from reaching the program.
//!
//! Such a number may be wider than a load expects, or outside the range that its field is known to hold. So a new
//! object in a frame or on the heap is cleared, but for what the program stores before it could load. Where clearing
//! large objects would cost more, the class is *untrusted* instead, and each load reduces what it finds.

use rustc_hash::FxHashMap;

use super::survey::Layouts;
use crate::analysis::{Cfg, Loops};
use crate::ir::*;
use crate::memory::analysis::{Analysis, Node, Stored, Traits};

/// The steps to clear a cell, and to reduce a load.
const CLEARING: f32 = 2.5;
const REDUCING: f32 = 3.0;
/// An object of up to this many cells is always cleared, and a block that small by its caller.
pub const FEW_CELLS: usize = 64;

/// The classes in which reducing every load is thought to cost less than clearing their large objects.
pub fn untrusted_classes(program: &Program, analysis: &Analysis, layouts: &Layouts) -> Vec<Node> {
    let Analysis { calls, points_to, new_objects, .. } = analysis;
    let frequencies = calls.frequencies(program);
    let mut savings = FxHashMap::<Node, f32>::default();
    let mut save = |node: Node, steps: f32| *savings.entry(points_to.classes.class(node)).or_default() += steps;
    for id in calls.callees_first() {
        let (function, new) = (&program[id], &new_objects[id]);
        let loops = Loops::new(function, &Cfg::new(function));
        let frequency = |block: Block| frequencies[id] * loops.frequency(block);
        let clearing = |node: Node, bytes: u64, stored: &Stored| {
            let cells = layouts.of_node(node).count_cells(bytes);
            if cells > FEW_CELLS as u64 && !stored.covers(0..bytes) { CLEARING * cells as f32 } else { 0.0 }
        };
        for (object, block, stored) in &new.variables {
            let node = points_to.object(*object);
            save(node, frequency(*block) * clearing(node, program.objects[*object].size, stored));
        }
        for (block, inst) in function.block_ids().flat_map(|id| function[id].insts.iter().map(move |inst| (id, inst))) {
            if inst.op == Op::Load {
                let node = points_to.value(id, inst.args[0]);
                let cells = layouts.of_node(node).count_cells((function.width(inst.results[0]) / 8).into());
                save(node, -frequency(block) * REDUCING * cells as f32);
            } else if let Some(stored) = inst.results.first().and_then(|result| new.blocks.get(result))
                && let Some(bytes) = function.small_constant(inst.args[0])
                // The allocator clears only a block that is used again, which one that is made once seldom is.
                && points_to.heap_is_reused
                && frequency(block) > 1.0
            {
                let node = points_to.value(id, inst.results[0]);
                save(node, frequency(block) * clearing(node, bytes, stored));
            }
        }
    }
    // A copy must not bring a stale number of more than 64 bits into shared memory.
    let is_private = |class: Node| !points_to.classes.traits(class).intersects(Traits::HOLDS_SHARED);
    savings.into_iter().filter(|&(class, steps)| steps > 0.0 && is_private(class)).map(|(class, _)| class).collect()
}
