//! Tells a user which objects have a slow layout, and which access brought that about.

use std::collections::{BTreeMap, BTreeSet};

use topdeck_machine::assembly::{Origin, SlowLayout};

use super::analysis::{Analysis, Node, Traits};
use super::idioms::{accessed, allocates};
use super::layout::Layouts;
use crate::ir::*;

#[derive(Default)]
struct Findings {
    variables: BTreeSet<String>,
    allocations: BTreeSet<SourceLoc>,
    /// The accesses that take more than one cell, or a part of one.
    slow_accesses: usize,
    /// The access that is most to blame, after what ranks it: it is narrow, has a variable index, and has a line.
    cause: Option<((u64, bool, bool), SourceLoc)>,
}

/// The classes with the most slow accesses first. It must be asked before the program is rewritten.
pub fn slow_layouts(
    program: &Program,
    Analysis { calls, points_to, .. }: &Analysis,
    layouts: &Layouts,
) -> Vec<SlowLayout> {
    let (classes, mut all) = (&points_to.classes, BTreeMap::<Node, Findings>::new());
    for id in calls.callees_first().filter(|&id| !points_to.in_allocator[id]) {
        let (function, definitions) = (&program[id], program[id].definitions());
        for inst in function.insts() {
            let class = |pointer: Value| classes.class(points_to.value(id, pointer));
            match (&inst.op, accessed(function, inst)) {
                (&Op::Address(object), _) => {
                    all.entry(class(inst.results[0]))
                        .or_default()
                        .variables
                        .insert(program.objects[object].name.clone());
                }
                _ if allocates(program, inst) => {
                    all.entry(class(inst.results[0])).or_default().allocations.insert(inst.loc);
                }
                (op, (&[pointer, ..], length)) => {
                    let (position, findings) = (layouts.of_value(id, pointer), all.entry(class(pointer)).or_default());
                    let value = if *op == Op::Load { inst.results.first() } else { inst.args.get(1) };
                    let size = value
                        .filter(|_| matches!(op, Op::Load | Op::Store))
                        .map(|&it| u64::from(function.width(it) / 8));
                    findings.slow_accesses += usize::from(size.is_some_and(|size| match position.layout.packing {
                        Some(_) => size != WORD_BYTES,
                        None => position.count_cells(size) > 1,
                    }));
                    let is_indexed = definitions[pointer]
                        .is_none_or(|it| matches!(it.op, Op::Offset { .. }) && !function.is_constant(it.args[1]));
                    let factor = length.map(|length| points_to.multiples.of(id, length).max(1));
                    let rank = (size.or(factor).unwrap_or(u64::MAX), !is_indexed, program.origins[inst.loc].line == 0);
                    findings.cause = findings.cause.into_iter().chain([(rank, inst.loc)]).min_by_key(|cause| cause.0);
                }
                _ => {}
            }
        }
    }
    let mut slow: Vec<_> = all.into_iter().filter(|(_, findings)| findings.slow_accesses > 0).collect();
    slow.retain(|(class, _)| classes.traits(*class).intersects(Traits::HOLDS_OBJECT));
    slow.sort_by_key(|(_, findings)| std::cmp::Reverse(findings.slow_accesses));
    let origin = |loc: SourceLoc| -> Origin { program.origins[loc].clone() };
    let describe = |(class, findings): (Node, Findings)| SlowLayout {
        variables: findings.variables.into_iter().collect(),
        allocations: findings.allocations.into_iter().map(origin).collect(),
        is_packed: layouts.of_node(class).layout.packing.is_some(),
        slow_accesses: findings.slow_accesses,
        cause: origin(findings.cause.map_or(SourceLoc::UNKNOWN, |cause| cause.1)),
    };
    slow.into_iter().map(describe).collect()
}
