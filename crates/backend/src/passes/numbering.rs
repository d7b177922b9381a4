//! Computes each pure expression once: a repeat takes the results of the one that dominates it.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::{Block, Field, Function, Op, Values, resolve};

pub fn number_values(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut seen: FxHashMap<(Op, Values, u32), (Block, Values)> = FxHashMap::default();
    let mut replacements = FxHashMap::default();
    // In this order, an entry that does not dominate the block at hand dominates no later one.
    for &block in &cfg.tree_order {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|inst| {
            let is_late_constant = inst.args.is_empty();
            if is_late_constant || !(inst.op.is_pure() || inst.op == Op::LoadCell(Field::TABLE)) {
                return true;
            }
            let mut args: Values = inst.args.iter().map(|&arg| resolve(&replacements, arg)).collect();
            if matches!(inst.op, Op::Sum | Op::Product) {
                args.sort_unstable();
            }
            let key = (inst.op.clone(), args, function.width(inst.results[0]));
            if let Some((_, results)) = seen.get(&key).filter(|(home, _)| cfg.dominates(*home, block)) {
                replacements.extend(inst.results.iter().copied().zip(results.iter().copied()));
                return false;
            }
            seen.insert(key, (block, inst.results.clone()));
            true
        });
        function[block].insts = insts;
    }
    function.substitute(&replacements);
}
