//! Finds the counters that mostly index one array at a fixed address.
//!
//! Such a counter is carried by its loop with the array's address as its bias, so that its node is the element's address.
//! Its limit is biased once, outside the loop, and any other use pays to take the bias off.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::analysis::Loops;
use crate::int::Int;
use crate::ir::{BinaryOp, Block, Function, Inst, Op, SecondaryMap, TerminatorKind, Value};

/// The steps to add a constant to a copy of a register.
const CONVERSION: f32 = 2.5;
/// Frequencies are guesses, so the gain must pass the cost by this factor.
const MARGIN: f32 = 1.2;

/// For each block parameter that is such a counter, the array's address.
pub fn cursors(function: &Function, loops: &Loops) -> FxHashMap<Value, Int> {
    let def_blocks = function.def_blocks();
    let families = families(function, &def_blocks);
    let family = |value: Value| families[value];
    let mut gains: FxHashMap<(Value, Value), f32> = FxHashMap::default();
    let mut costs: FxHashMap<Value, f32> = FxHashMap::default();
    for block in function.block_ids() {
        let weight = CONVERSION * loops.frequency(block);
        let mut pay =
            |value: Value| family(value).into_iter().for_each(|root| *costs.entry(root).or_default() += weight);
        let is_hoistable = |value: Value| {
            function.is_constant(value) || loops.shared_depth(block, def_blocks[value]) < loops.depth(block)
        };
        for Inst { op, args, results, .. } in &function[block].insts {
            match op {
                Op::Offset { scale: 1, .. } if function.is_constant(args[0]) => {
                    family(args[1]).into_iter().for_each(|root| *gains.entry((root, args[0])).or_default() += weight);
                }
                Op::Compare(_) if family(args[0]) == family(args[1]) => {}
                Op::Compare(_) => {
                    [0, 1].into_iter().filter(|&side| !is_hoistable(args[1 - side])).for_each(|side| pay(args[side]))
                }
                Op::Binary(BinaryOp::Add, _) if family(results[0]).is_some() => {
                    args.iter().filter(|&&arg| family(arg) != family(results[0])).for_each(|&arg| pay(arg));
                }
                _ => args.iter().for_each(|&arg| pay(arg)),
            }
        }
        let terminator = &function[block].terminator;
        for (index, &arg) in terminator.args.iter().enumerate() {
            let param =
                (terminator.kind == TerminatorKind::Jump).then(|| function[terminator.targets[0]].params[index]);
            if param.and_then(family) != family(arg) && !function.is_constant(arg) {
                param.into_iter().chain([arg]).for_each(&mut pay);
            }
        }
    }
    let mut gains: Vec<_> =
        gains.into_iter().filter(|((root, _), gain)| *gain > MARGIN * costs.get(root).unwrap_or(&0.0)).collect();
    gains.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    let best: FxHashMap<Value, Value> = gains.into_iter().map(|(choice, _)| choice).collect();
    let params = function.block_ids().filter(|&block| block != Block::ENTRY).flat_map(|block| &function[block].params);
    params.filter_map(|&param| Some((param, function.constant(*best.get(&family(param)?)?)?.clone()))).collect()
}

/// For each block parameter and each sum that advances one, a value that stands for all those joined by jumps.
fn families(function: &Function, def_blocks: &SecondaryMap<Value, Block>) -> SecondaryMap<Value, Option<Value>> {
    let mut counters: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    // Blocks are in reverse postorder, so a later parameter belongs to an inner loop.
    for data in function.blocks.values().skip(1) {
        data.params.iter().for_each(|&param| counters[param] = Some(param));
        for inst in data.insts.iter().filter(|inst| matches!(inst.op, Op::Binary(BinaryOp::Add, _))) {
            let stepped = inst.args.iter().filter_map(|arg| counters[*arg]);
            counters[inst.results[0]] =
                stepped.filter(|_| inst.args[0] != inst.args[1]).max_by_key(|param| def_blocks[*param]);
        }
    }
    let mut joined = UnionFind::new(function.value_count());
    for (arg, param) in function.jump_arguments() {
        counters[arg].into_iter().for_each(|counter| _ = joined.union(counter.0, param.0));
    }
    counters.iter().map(|(value, counter)| (value, counter.map(|counter| Value(joined.find_mut(counter.0))))).collect()
}
