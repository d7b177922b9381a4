//! The comparisons that are known to hold in each block, because a branch on them dominates it.

use super::Cfg;
use crate::ir::{BinaryOp, Block, ExitKind, Function, Inst, Op, Predicate, Value, View};

/// How many of the nearest facts about a value are used, so that long chains of tests stay cheap.
const NEAREST: usize = 8;

/// In the blocks that `from` dominates, `value + addend` stands in this relation to `other`.
pub struct Fact {
    from: Block,
    pub predicate: Predicate,
    pub other: Value,
    pub is_left: bool,
    pub addend: Option<Value>,
}

pub struct Facts {
    pub cfg: Cfg,
    by_value: Vec<Vec<Fact>>,
}

impl Facts {
    pub fn new(function: &mut Function) -> Facts {
        let booleans = [1, 0].map(|truth| function.add_constant(1, truth));
        let cfg = Cfg::new(function);
        let mut by_value: Vec<Vec<Fact>> = (0..function.value_count()).map(|_| Vec::new()).collect();
        let definitions = function.definitions();
        let mut record = |from, predicate, left: Value, right: Value| {
            for (value, other, is_left) in [(left, right, true), (right, left, false)] {
                if function.is_constant(value) {
                    continue;
                }
                by_value[value.index()].push(Fact { from, predicate, other, is_left, addend: None });
                if let Some(Inst { op: Op::Binary(BinaryOp::Add, _), args, .. }) = definitions[value.index()]
                    && function.is_constant(args[1])
                {
                    by_value[args[0].index()].push(Fact { from, predicate, other, is_left, addend: Some(args[1]) });
                }
            }
        };
        for exit in cfg.order.iter().map(|&block| &function[block].exit).filter(|exit| exit.kind == ExitKind::Branch) {
            let condition = exit.args[0];
            for (&target, truth) in exit.targets.iter().zip(booleans) {
                record(target, Predicate::Equal, condition, truth);
            }
            if let Some(Inst { op: Op::Compare(predicate), args, .. }) = definitions[condition.index()] {
                record(exit.targets[0], *predicate, args[0], args[1]);
                record(exit.targets[1], predicate.converse_negation(), args[1], args[0]);
            }
        }
        Facts { cfg, by_value }
    }

    pub fn about(&self, value: Value, block: Block) -> impl Iterator<Item = &Fact> {
        self.by_value[value.index()].iter().rev().filter(move |fact| self.cfg.dominates(fact.from, block)).take(NEAREST)
    }

    /// Whether a branch has shown that `a` is at most `b`.
    pub fn is_ordered(&self, a: Value, b: Value, view: View, block: Block) -> bool {
        self.about(a, block).any(|fact| {
            let orders = matches!(fact.predicate, Predicate::Less(seen) | Predicate::LessOrEqual(seen) if seen == view);
            orders && fact.is_left && fact.other == b && fact.addend.is_none()
        })
    }
}
