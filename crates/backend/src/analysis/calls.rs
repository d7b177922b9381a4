//! Who calls whom. Every call is direct, so this is exact.

use super::{Cfg, Loops, graph};
use crate::ir::{EntityRef, FuncId, Function, Inst, Op, PrimaryMap, Program, SecondaryMap};

/// How many calls a recursive function is taken to make of itself.
const RECURSION_FACTOR: f32 = 30.0;
/// Keeps the product of a deep chain of loops and calls finite.
const MOST_CALLS: f32 = 1e15;

pub struct CallGraph {
    /// The groups of functions that can call each other, callees first. Only those that the entry reaches are here.
    pub groups: Vec<Vec<FuncId>>,
    callees: PrimaryMap<FuncId, Vec<FuncId>>,
    group_of: SecondaryMap<FuncId, usize>,
}

impl CallGraph {
    pub fn new(program: &Program) -> CallGraph {
        let callees = |function: &Function| {
            let callee = |inst: &Inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None };
            Vec::from_iter(function.insts().filter_map(callee).collect::<std::collections::BTreeSet<_>>())
        };
        let callees: PrimaryMap<_, _> = program.functions.values().map(callees).collect();
        let graph = graph::from_successors(callees.values().map(|callees| callees.iter().map(|it| it.index())));
        let components = petgraph::algo::kosaraju_scc(&graph).into_iter().zip(0..);
        let members =
            components.flat_map(|(nodes, group)| nodes.into_iter().map(move |it| (FuncId::new(it.index()), group)));
        let group_of: SecondaryMap<_, _> = members.collect();
        // In reverse postorder, the first member of each group comes before those of the groups that it calls.
        let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), vec![None; callees.len()]);
        for id in graph::reverse_postorder(&graph, program.entry.index()).into_iter().map(FuncId::new) {
            let position = *positions[group_of[id]].get_or_insert(groups.len());
            groups.resize(groups.len().max(position + 1), Vec::new());
            groups[position].push(id);
        }
        groups.reverse();
        CallGraph { groups, callees, group_of }
    }

    pub fn callees(&self, function: FuncId) -> &[FuncId] {
        &self.callees[function]
    }

    pub fn callees_first(&self) -> impl DoubleEndedIterator<Item = FuncId> {
        self.groups.iter().flatten().copied()
    }

    /// Whether a call of `callee` may enter `caller` again before it returns.
    pub fn reenters(&self, caller: FuncId, callee: FuncId) -> bool {
        self.group_of[caller] == self.group_of[callee]
    }

    pub fn is_recursive(&self, function: FuncId) -> bool {
        self.callees(function).iter().any(|&callee| self.reenters(function, callee))
    }

    /// For each function, whether it or anything that it may call has the property.
    pub fn reaches(&self, property: impl Fn(FuncId) -> bool) -> SecondaryMap<FuncId, bool> {
        let mut reaches = SecondaryMap::with_default(false);
        for group in &self.groups {
            let found = group
                .iter()
                .any(|&member| property(member) || self.callees(member).iter().any(|&callee| reaches[callee]));
            group.iter().for_each(|&member| reaches[member] = found);
        }
        reaches
    }

    /// For each function, whether it has the property or something that has it may call it.
    pub fn reached_from(&self, property: impl Fn(FuncId) -> bool) -> SecondaryMap<FuncId, bool> {
        let mut reached = SecondaryMap::with_default(false);
        for group in self.groups.iter().rev() {
            if group.iter().any(|&member| property(member) || reached[member]) {
                for &member in group {
                    reached[member] = true;
                    self.callees(member).iter().for_each(|&callee| reached[callee] = true);
                }
            }
        }
        reached
    }

    /// A guess at how often each function is called. However many tests lead to it, one that is needed at all is called
    /// once.
    pub fn frequencies(&self, program: &Program) -> SecondaryMap<FuncId, f32> {
        let mut frequencies = SecondaryMap::with_default(0.0);
        frequencies[program.entry] = 1.0;
        for group in self.groups.iter().rev() {
            let entries: f32 = group.iter().map(|&member| frequencies[member]).sum();
            for &caller in group {
                let calls =
                    if self.is_recursive(caller) { entries * RECURSION_FACTOR } else { entries }.min(MOST_CALLS);
                frequencies[caller] = calls;
                let function = &program[caller];
                let loops = Loops::new(function, &Cfg::new(function));
                for block in function.block_ids() {
                    for inst in &function[block].insts {
                        if let Op::Call(callee) = inst.op
                            && !self.reenters(caller, callee)
                        {
                            frequencies[callee] += calls * loops.frequency(block);
                            frequencies[callee] =
                                frequencies[callee].max(if loops.is_rare(block) { 0.0 } else { calls.min(1.0) });
                        }
                    }
                }
            }
        }
        frequencies
    }
}
