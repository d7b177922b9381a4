//! What each pointer may have come from, following values through jumps, calls and memory.

use super::classes::Node;
use super::points_to::PointsTo;
use super::scan::constant_step;
use super::strays::{SPARE_ELEMENT, leads_back};
use crate::analysis::CallGraph;
use crate::ir::*;

pub struct Flow {
    /// For each node, whether it may be null, or null plus an offset.
    may_be_null: Vec<bool>,
    /// For each node, whether it may have advanced from the start of its object.
    may_be_interior: Vec<bool>,
}

/// A property that starts at some vertices and spreads along edges.
#[derive(Default)]
struct Spread {
    sources: Vec<usize>,
    edges: Vec<(usize, usize)>,
}

impl Spread {
    fn solve(mut self, count: usize) -> Vec<bool> {
        self.edges.sort_unstable();
        let mut holds = vec![false; count];
        while let Some(vertex) = self.sources.pop() {
            if !std::mem::replace(&mut holds[vertex], true) {
                let edges = &self.edges[self.edges.partition_point(|edge| edge.0 < vertex)..];
                self.sources.extend(edges.iter().take_while(|edge| edge.0 == vertex).map(|edge| edge.1));
            }
        }
        holds
    }
}

impl Flow {
    pub fn new(program: &Program, calls: &CallGraph, points_to: &PointsTo) -> Flow {
        // The vertices are the nodes, and after them one for what memory holds of each class.
        let count = points_to.classes.nodes().count();
        let (mut null, mut interior, mut copies) = (Spread::default(), Spread::default(), Vec::new());
        for id in calls.callees_first().filter(|id| !points_to.in_allocator[*id]) {
            let (function, definitions) = (&program[id], program[id].definitions());
            let vertex = |value: Value| points_to.value(id, value).index();
            let in_memory = |value: Value| count + points_to.classes.class(points_to.value(id, value)).index();
            let result = |function: FuncId, index: usize| points_to.first_results[function.index()].plus(index).index();
            let allocates = |op: &Op| matches!(*op, Op::Call(callee) if program[callee].allocator.is_some());

            let values = (0..function.value_count()).map(Value::new);
            null.sources.extend(values.filter(|&value| function.is_constant(value)).map(vertex));
            for Inst { op, args, results, .. } in function.insts() {
                match *op {
                    Op::Address(_) | Op::Alloca { .. } => {}
                    Op::Select => copies.extend(args[1..].iter().map(|&arg| (vertex(arg), vertex(results[0])))),
                    Op::Offset { scale, .. } => {
                        copies.push((vertex(args[0]), vertex(results[0])));
                        // That is how `block + 1 - first` and `block - first + 1` go.
                        let is_start = constant_step(function, args[1], scale)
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
            for terminator in function.blocks.values().map(|block| &block.terminator) {
                let args = terminator.args.iter().copied().map(vertex);
                match terminator.kind {
                    TerminatorKind::Jump => {
                        copies.extend(args.zip(function[terminator.targets[0]].params.iter().copied().map(vertex)))
                    }
                    TerminatorKind::Return => copies.extend(args.zip((0..).map(|index| result(id, index)))),
                    _ => {}
                }
            }
        }
        null.edges.extend(&copies);
        interior.edges.extend(copies);
        Flow { may_be_null: null.solve(count), may_be_interior: interior.solve(2 * count) }
    }

    pub fn may_be_null(&self, node: Node) -> bool {
        self.may_be_null[node.index()]
    }

    pub fn may_be_interior(&self, node: Node) -> bool {
        self.may_be_interior[node.index()]
    }
}
