//! Works out the address of a member again where it is used.
//!
//! That takes two steps, as fetching it from a slot would, but needs no register or store meanwhile. So one pointer
//! stays alive in place of an address for each of its members.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Loop, Loops};
use crate::ir::{Block, Function, Inst, Op, Value};

/// An address is kept for this many instructions, as from a load to the store of what it has become.
const NEAR: usize = 8;
/// A loop of up to this many instructions, with no call, has registers for all its values.
const SMALL_LOOP: usize = 24;
/// A pointer with fewer uses is not thought to stay alive anyway.
const LEAST_USES: u32 = 3;

pub fn rematerialise_addresses(function: &mut Function) {
    let (uses, def_blocks) = (function.use_counts(), function.def_blocks());
    let loops = Loops::new(function, &Cfg::new(function));
    let is_member = |inst: &&Inst| {
        inst.op == Op::Sum
            && function.small_constant(inst.args[1]).is_some()
            && !function.is_constant(inst.args[0])
            && uses[inst.args[0]] >= LEAST_USES
    };
    let members: FxHashMap<Value, Inst> =
        function.insts().filter(is_member).map(|inst| (inst.results[0], inst.clone())).collect();
    let calls = |block: &Block| function[*block].insts.iter().any(|inst| matches!(inst.op, Op::Call(_)));
    let has_calls: Vec<bool> = loops.all.iter().map(|cycle| cycle.blocks.iter().any(calls)).collect();
    let size = |cycle: &Loop| cycle.blocks.iter().map(|&block| function[block].insts.len()).sum::<usize>();
    let is_small: Vec<bool> = loops.all.iter().map(|cycle| size(cycle) <= SMALL_LOOP).collect();
    for block in function.block_ids() {
        if loops.innermost(block).is_some_and(|index| is_small[index] && !has_calls[index]) {
            continue;
        }
        // A loop with no call has registers for the addresses that do not change in it.
        let is_hoisted = |address: Value| {
            loops.innermost(block).is_some_and(|index| !has_calls[index] && !loops.contains(index, def_blocks[address]))
        };
        let mut recent: FxHashMap<Value, (Value, usize)> = FxHashMap::default();
        for (position, mut inst) in std::mem::take(&mut function[block].insts).into_iter().enumerate() {
            match inst.op {
                Op::Call(_) => recent.clear(),
                Op::LoadCell(_) | Op::StoreCell(_) if !is_hoisted(inst.args[0]) => {
                    let address = inst.args[0];
                    if let Some(sum) = members.get(&address) {
                        let kept = recent.get(&address).filter(|(_, since)| position <= since + NEAR);
                        inst.args[0] = kept.map(|kept| kept.0).unwrap_or_else(|| {
                            let again = function.add_value(function.width(address));
                            function[block].insts.push(Inst::new(Op::Sum, &sum.args, &[again], inst.loc));
                            again
                        });
                        recent.insert(address, (inst.args[0], position));
                    }
                }
                _ => recent.extend(inst.results.first().map(|&result| (result, (result, position)))),
            }
            function[block].insts.push(inst);
        }
    }
}
