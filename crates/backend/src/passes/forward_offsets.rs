//! Infers `nuw` on offsets, so that lowering can take their indices to be unsigned.

use crate::ir::{Function, Op, SecondaryMap, View, WrapFlags};

/// An index from the very start of an object cannot be negative if the place that it gives is read or written.
pub fn infer_forward_offsets(function: &mut Function) {
    let mut other_uses = function.use_counts();
    let mut is_start = SecondaryMap::new();
    for inst in function.insts() {
        match inst.op {
            Op::Address(_) => is_start[inst.results[0]] = true,
            Op::Load | Op::Store => other_uses[inst.args[0]] -= 1,
            _ => {}
        }
    }
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Op::Offset { scale: 1.., flags } = &mut inst.op
            && flags.holds_in(View::Signed)
            && is_start[inst.args[0]]
            && other_uses[inst.results[0]] == 0
        {
            *flags = WrapFlags::all();
        }
    }
}
