//! Who calls whom. Every call is direct, so this is exact.

use super::{Cfg, Loops};
use crate::ir::{FuncId, Op, Program};

/// How many calls a recursive function is taken to make of itself.
const RECURSION_FACTOR: f32 = 30.0;

pub struct CallGraph {
    /// The groups of functions that can call each other, callees first. Only those that the entry reaches are here.
    pub groups: Vec<Vec<FuncId>>,
    callees: Vec<Vec<FuncId>>,
    group_of: Vec<Option<usize>>,
}

impl CallGraph {
    pub fn new(program: &Program) -> CallGraph {
        let callees = program.functions.iter().map(|function| {
            let calls =
                function.insts().filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None });
            let mut callees: Vec<_> = calls.collect();
            callees.sort_unstable();
            callees.dedup();
            callees
        });
        let mut graph =
            CallGraph { groups: Vec::new(), callees: callees.collect(), group_of: vec![None; program.functions.len()] };
        graph.find_groups(program.entry);
        graph
    }

    /// Gabow's path-based search for strongly connected components.
    fn find_groups(&mut self, entry: FuncId) {
        let mut position = vec![None; self.callees.len()];
        let (mut open, mut roots, mut stack) = (vec![entry], vec![0], vec![(entry, 0)]);
        position[entry.index()] = Some(0);
        while let Some((function, next)) = stack.pop() {
            let Some(&callee) = self.callees[function.index()].get(next) else {
                if let Some(root) = roots.pop_if(|root| Some(*root) == position[function.index()]) {
                    let group = open.split_off(root);
                    group.iter().for_each(|member| self.group_of[member.index()] = Some(self.groups.len()));
                    self.groups.push(group);
                }
                continue;
            };
            stack.push((function, next + 1));
            match position[callee.index()] {
                None => {
                    position[callee.index()] = Some(open.len());
                    roots.push(open.len());
                    open.push(callee);
                    stack.push((callee, 0));
                }
                Some(seen) if self.group_of[callee.index()].is_none() => {
                    while roots.pop_if(|root| *root > seen).is_some() {}
                }
                Some(_) => {}
            }
        }
    }

    pub fn callees(&self, function: FuncId) -> &[FuncId] {
        &self.callees[function.index()]
    }

    pub fn callees_first(&self) -> impl DoubleEndedIterator<Item = FuncId> {
        self.groups.iter().flatten().copied()
    }

    /// Whether a call of `callee` may enter `caller` again before it returns.
    pub fn reenters(&self, caller: FuncId, callee: FuncId) -> bool {
        self.group_of[caller.index()] == self.group_of[callee.index()]
    }

    pub fn is_recursive(&self, function: FuncId) -> bool {
        self.callees(function).iter().any(|&callee| self.reenters(function, callee))
    }

    /// For each function, whether it or anything that it may call has the property.
    pub fn reaches(&self, property: impl Fn(FuncId) -> bool) -> Vec<bool> {
        let mut reaches = vec![false; self.callees.len()];
        for group in &self.groups {
            let found = group
                .iter()
                .any(|&member| property(member) || self.callees(member).iter().any(|callee| reaches[callee.index()]));
            group.iter().for_each(|member| reaches[member.index()] = found);
        }
        reaches
    }

    /// For each function, whether it has the property or something that has it may call it.
    pub fn reached_from(&self, property: impl Fn(FuncId) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.callees.len()];
        for group in self.groups.iter().rev() {
            if group.iter().any(|&member| property(member) || reached[member.index()]) {
                for &member in group {
                    reached[member.index()] = true;
                    self.callees(member).iter().for_each(|callee| reached[callee.index()] = true);
                }
            }
        }
        reached
    }

    /// A guess at how often each function is called.
    pub fn frequencies(&self, program: &Program) -> Vec<f32> {
        let mut frequencies = vec![0.0; self.callees.len()];
        frequencies[program.entry.index()] = 1.0;
        for group in self.groups.iter().rev() {
            let entries: f32 = group.iter().map(|member| frequencies[member.index()]).sum();
            for &caller in group {
                let calls = if self.is_recursive(caller) { entries * RECURSION_FACTOR } else { entries }.min(1e15);
                frequencies[caller.index()] = calls;
                let function = &program[caller];
                let loops = Loops::new(function, &Cfg::new(function));
                for block in function.block_ids() {
                    for inst in &function[block].insts {
                        if let Op::Call(callee) = inst.op
                            && !self.reenters(caller, callee)
                        {
                            frequencies[callee.index()] += calls * loops.frequency(block);
                        }
                    }
                }
            }
        }
        frequencies
    }
}
