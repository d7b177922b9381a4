//! Adds to what the program promises about overflow.

use crate::ir::{Function, Op, Promises, View};

/// An index from the very start of an object cannot be negative if the place that it gives is read or written.
pub fn promise_forward_indices(function: &mut Function) {
    let mut other_uses = function.use_counts();
    let mut is_start = vec![false; function.value_count()];
    for inst in function.insts() {
        match inst.op {
            Op::Address(_) => is_start[inst.results[0].index()] = true,
            Op::Load | Op::Store => other_uses[inst.args[0].index()] -= 1,
            _ => {}
        }
    }
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Op::Offset { scale: 1.., promises } = &mut inst.op
            && promises.holds_in(View::Signed)
            && is_start[inst.args[0].index()]
            && other_uses[inst.results[0].index()] == 0
        {
            *promises = Promises::BOTH;
        }
    }
}
