//! What each pointer may have come from, following values through jumps, calls and memory.

use super::classes::Node;
use super::points_to::PointsTo;
use crate::analysis::CallGraph;
use crate::analysis::graph::{NodeSet, reachable};
use crate::ir::*;
use crate::memory::idioms::{SPARE_ELEMENT, constant_offset, leads_back};

pub struct Provenance {
    /// For each node, whether it may be null, or null plus an offset.
    may_be_null: NodeSet,
    /// For each node, whether it may have advanced from the start of its object.
    may_be_interior: NodeSet,
}

/// A property that starts at some vertices and spreads along edges.
#[derive(Default)]
struct Spread {
    sources: Vec<usize>,
    edges: Vec<(usize, usize)>,
}

impl Provenance {
    pub fn new(program: &Program, calls: &CallGraph, points_to: &PointsTo) -> Provenance {
        // The vertices are the nodes, and after them one for what memory holds of each class.
        let count = points_to.classes.nodes().count();
        let (mut null, mut interior, mut copies) = (Spread::default(), Spread::default(), Vec::new());
        for id in calls.callees_first().filter(|id| !points_to.in_allocator[*id]) {
            let (function, definitions) = (&program[id], program[id].definitions());
            let vertex = |value: Value| points_to.value(id, value).index();
            let in_memory = |value: Value| count + points_to.classes.class(points_to.value(id, value)).index();
            let result = |function: FuncId, index: usize| points_to.first_results[function].plus(index).index();
            let allocates = |op: &Op| matches!(*op, Op::Call(callee) if program[callee].allocator.is_some());

            null.sources.extend(function.values().filter(|&value| function.is_constant(value)).map(vertex));
            for Inst { op, args, results, .. } in function.insts() {
                match *op {
                    Op::Address(_) | Op::Alloca { .. } => {}
                    Op::Select => copies.extend(args[1..].iter().map(|&arg| (vertex(arg), vertex(results[0])))),
                    Op::Offset { scale, .. } => {
                        copies.push((vertex(args[0]), vertex(results[0])));
                        // That is how `block + 1 - first` and `block - first + 1` go.
                        let is_start = constant_offset(function, args[1], scale)
                            .is_some_and(|step| step <= SPARE_ELEMENT as i64)
                            && definitions[args[0]].is_some_and(|base| match base.op {
                                Op::Offset { scale, .. } => leads_back(function, &definitions, base.args[1], scale),
                                ref op => allocates(op),
                            });
                        if !is_start && !leads_back(function, &definitions, args[1], scale) {
                            interior.sources.push(vertex(results[0]));
                        }
                    }
                    Op::Store => interior.edges.push((vertex(args[1]), in_memory(args[1]))),
                    Op::Load => {
                        null.sources.push(vertex(results[0]));
                        interior.edges.push((in_memory(results[0]), vertex(results[0])));
                    }
                    Op::Call(_) if allocates(op) => null.sources.extend(results.iter().copied().map(vertex)),
                    Op::Call(callee) => {
                        let params = program[callee].params().iter().map(|&it| points_to.value(callee, it).index());
                        copies.extend(args.iter().copied().map(vertex).zip(params));
                        copies.extend(results.iter().enumerate().map(|(at, &it)| (result(callee, at), vertex(it))));
                    }
                    _ => {
                        null.sources.extend(results.iter().copied().map(vertex));
                        interior.sources.extend(results.iter().copied().map(vertex));
                    }
                }
            }
            copies.extend(function.jump_arguments().map(|(arg, param)| (vertex(arg), vertex(param))));
            for data in function.blocks.values().filter(|data| data.terminator.kind == TerminatorKind::Return) {
                copies.extend(data.terminator.args.iter().enumerate().map(|(at, &it)| (vertex(it), result(id, at))));
            }
        }
        null.edges.extend(&copies);
        interior.edges.extend(copies);
        Provenance {
            may_be_null: reachable(count, null.edges, null.sources),
            may_be_interior: reachable(2 * count, interior.edges, interior.sources),
        }
    }

    pub fn may_be_null(&self, node: Node) -> bool {
        self.may_be_null[node.index()]
    }

    pub fn may_be_interior(&self, node: Node) -> bool {
        self.may_be_interior[node.index()]
    }
}
