//! The comparisons that are known to hold in each block, because a branch on them dominates it, or an access that
//! would otherwise lie outside memory.

use rustc_hash::FxHashMap;

use super::scoped::Scoped;
use super::{Cfg, Range};
use crate::int::*;
use crate::ir::*;

/// How many of the nearest facts about a value are used, so that long chains of tests stay cheap.
const NEAREST: usize = 8;

/// In the blocks that `from` dominates, `value + addend` stands in this relation to `other`.
pub struct Fact {
    from: Block,
    pub predicate: Predicate,
    pub other: Value,
    pub is_left: bool,
    pub addend: Option<Range>,
}

pub struct Facts {
    pub cfg: Cfg,
    by_value: PrimaryMap<Value, Scoped<Fact>>,
}

impl Facts {
    pub fn new(function: &mut Function, pointer_width: u32, memory: u64) -> Facts {
        let farthest = (u128::from(memory) < 1 << (pointer_width - 1))
            .then(|| [-Int::from(memory), memory.into()].map(|bound| function.add_constant(pointer_width, bound)));
        let booleans = [1, 0].map(|truth| function.add_constant(1, truth));
        let cfg = Cfg::new(function);
        let mut by_value: PrimaryMap<Value, Vec<Fact>> = function.values().map(|_| Vec::new()).collect();
        let definitions = function.definitions();
        // For each value, the others that are a constant apart from it, with what takes them to it.
        let mut neighbours: FxHashMap<Value, Vec<(Value, Int)>> = FxHashMap::default();
        for Inst { args, results, .. } in
            function.insts().filter(|inst| matches!(inst.op, Op::Binary(BinaryOp::Add, _)))
        {
            if let Some(distance) = function.constant(args[1]).filter(|_| !function.is_constant(args[0])) {
                neighbours.entry(results[0]).or_default().insert(0, (args[0], distance.clone()));
                neighbours.entry(args[0]).or_default().push((results[0], -distance));
            }
        }
        let mut record = |from, predicate, left: Value, right: Value| {
            for (value, other, is_left) in [(left, right, true), (right, left, false)] {
                if function.is_constant(value) {
                    continue;
                }
                by_value[value].push(Fact { from, predicate, other, is_left, addend: None });
                let width = function.width(value);
                for (neighbour, distance) in neighbours.get(&value).into_iter().flatten().take(NEAREST) {
                    let addend = Some(Range::constant(&distance.unsigned(width), width));
                    by_value[*neighbour].push(Fact { from, predicate, other, is_left, addend });
                }
            }
        };
        for &block in &cfg.order {
            if let Some([least, most]) = farthest {
                for (base, index, flags) in used_indices(&function[block], &definitions) {
                    let view = if flags.contains(WrapFlags::NUW) { View::Unsigned } else { View::Signed };
                    record(block, Predicate::LessOrEqual(view), index, most);
                    // Any other base may have gone far forward, and be led back.
                    if view == View::Signed && function.is_constant(base) {
                        record(block, Predicate::LessOrEqual(view), least, index);
                    }
                }
            }
            let terminator = &function[block].terminator;
            if terminator.kind != TerminatorKind::Branch {
                continue;
            }
            let condition = terminator.args[0];
            for (&target, truth) in terminator.targets.iter().zip(booleans) {
                record(target, Predicate::Equal, condition, truth);
            }
            if let Some(Inst { op: Op::Compare(predicate), args, .. }) = definitions[condition] {
                record(terminator.targets[0], *predicate, args[0], args[1]);
                record(terminator.targets[1], predicate.converse_negation(), args[1], args[0]);
            }
        }
        let by_value = by_value.into_iter().map(|(_, facts)| Scoped::new(&cfg, facts, |fact| fact.from)).collect();
        Facts { cfg, by_value }
    }

    pub fn about(&self, value: Value, block: Block) -> impl Iterator<Item = &Fact> {
        self.by_value[value].at(&self.cfg, block).take(NEAREST)
    }

    /// Whether a branch has shown that `a` is at most `b`.
    pub fn is_ordered(&self, a: Value, b: Value, view: View, block: Block) -> bool {
        self.about(a, block).any(|fact| {
            let orders = matches!(fact.predicate, Predicate::Less(seen) | Predicate::LessOrEqual(seen) if seen == view);
            orders && fact.is_left && fact.other == b && fact.addend.is_none()
        })
    }
}

/// The bases and indices of the elements that a block is sure to read or write. They lie in memory, and no base is
/// negative, so no index is larger than memory.
fn used_indices(block: &BlockData, definitions: &Definitions) -> Vec<(Value, Value, WrapFlags)> {
    let certain = block.insts.iter().take_while(|inst| !matches!(inst.op, Op::Call(_)));
    let accesses = certain.filter(|inst| matches!(inst.op, Op::LoadCell(_) | Op::StoreCell(_)));
    let index = |access: &Inst| match definitions[access.args[0]]? {
        Inst { op: Op::Offset { scale: 1.., flags }, args, .. } if flags.contains(WrapFlags::NSW) => {
            Some((args[0], args[1], *flags))
        }
        _ => None,
    };
    let mut indices: Vec<_> = accesses.filter_map(index).collect();
    indices.sort_by_key(|index| (index.0, index.1));
    indices.dedup();
    indices
}
