//! Pointers that may be at any of a few offsets, such as `less ? &node->left : &node->right`.
//!
//! Unifying those offsets would give the whole class a small stride, and mix up all the members of the struct. So such
//! a pointer keeps one offset, and gets a set of *displacements* from it, which follows the flow of values. The class
//! takes a stride after all if a set grows large, or reaches a use that needs one offset, such as being stored.

use std::collections::VecDeque;

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::classes::{Classes, Node};
use crate::int::*;
use crate::ir::*;

const MOST_CHOICES: usize = 32;
/// How many definitions back to look for the values of an index.
const SEARCH_DEPTH: u32 = 4;
/// The search gives up at a parameter with more arguments than this, so that its time stays bounded.
const MOST_ARGUMENTS: usize = 4;

#[derive(Default)]
pub struct Choices {
    /// The second of each pair is the first, or is an offset from it.
    flows: Vec<(Node, Node)>,
    /// The flows whose ends are not yet in one class: those from plain pointers, and those from members.
    joins: [Vec<(Node, Node)>; 2],
    /// For a pointer made with an index that has few values, the displacements that those add.
    indexed: FxHashMap<Node, Vec<i64>>,
    pinned: Vec<Node>,
    /// Each set is sorted and includes zero. A node without one has only zero.
    sets: FxHashMap<Node, Vec<i64>>,
}

impl Choices {
    /// Records that `to` may be `from`.
    pub fn join(&mut self, from: Node, to: Node, is_member: bool) {
        self.joins[usize::from(is_member)].push((from, to));
    }

    /// Records that `to` is an offset from `from`, with which it has been unified.
    pub fn derive(&mut self, from: Node, to: Node, displacements: Option<Vec<i64>>) {
        self.flows.push((from, to));
        self.indexed.extend(displacements.map(|displacements| (to, displacements)));
    }

    /// Demands that the node have one offset, modulo the stride.
    pub fn pin(&mut self, node: Node) {
        self.pinned.push(node);
    }

    pub fn displacements(&self, node: Node) -> &[i64] {
        self.sets.get(&node).map_or(&[0], Vec::as_slice)
    }

    pub fn solve(&mut self, classes: &mut Classes) {
        // Pointers to members go last, by when it is usually known whether they lie in the same struct.
        for joins in &self.joins {
            classes.settle();
            for &(from, to) in joins {
                if classes.class(from) != classes.class(to) {
                    classes.unify(from, to);
                }
            }
        }
        let shift = |&(from, to): &(Node, Node)| (from, to, classes.find(from).1 - classes.find(to).1);
        let derived = self.flows.iter().map(|&(from, to)| (from, to, 0));
        let mut edges: Vec<_> = self.joins.iter().flatten().map(shift).chain(derived).collect();
        edges.sort_unstable();
        self.propagate(classes, &edges);
        for &node in &self.pinned {
            classes.allow_stride(node, divisor(self.displacements(node)));
        }
    }

    fn propagate(&mut self, classes: &mut Classes, edges: &[(Node, Node, i64)]) {
        let mut pending: VecDeque<_> =
            edges.iter().filter(|(_, to, shift)| *shift != 0 || self.indexed.contains_key(to)).collect();
        while let Some(&(from, to, shift)) = pending.pop_front() {
            let added = self.indexed.get(&to).map_or(&[0][..], Vec::as_slice);
            let arriving = self.displacements(from).iter().flat_map(|a| added.iter().map(move |b| a + b + shift));
            let stride = classes.stride(to);
            let old = reduced(self.displacements(to).iter().copied(), stride);
            let new = reduced(old.iter().copied().chain(arriving), stride);
            let step = gcd(divisor(&new), stride);
            if new.len() > MOST_CHOICES || step != 0 && new.len() as u64 == stride / step {
                classes.allow_stride(to, step);
                self.sets.remove(&to);
            } else if new != old {
                self.sets.insert(to, new);
                let first = edges.partition_point(|edge| edge.0 < to);
                pending.extend(edges[first..].iter().take_while(|edge| edge.0 == to));
            }
        }
    }

    /// Drops the displacements that the final strides make redundant.
    pub fn reduce(&mut self, classes: &Classes) {
        self.sets.iter_mut().for_each(|(&node, set)| *set = reduced(set.iter().copied(), classes.stride(node)));
    }
}

fn divisor(displacements: &[i64]) -> u64 {
    displacements.iter().map(|displacement| displacement.unsigned_abs()).fold(0, gcd)
}

fn reduced(displacements: impl Iterator<Item = i64>, stride: u64) -> Vec<i64> {
    let mut set: Vec<i64> = displacements.map(|any| any.checked_rem_euclid(stride as i64).unwrap_or(any)).collect();
    set.sort_unstable();
    set.dedup();
    set
}

/// Finds the values of integers that plainly have only a few.
pub struct FewValues<'a> {
    function: &'a Function,
    definitions: Definitions<'a>,
    arguments: FxHashMap<Value, Vec<Value>>,
}

impl<'a> FewValues<'a> {
    pub fn new(function: &'a Function) -> FewValues<'a> {
        let mut arguments = FxHashMap::<_, Vec<_>>::default();
        function.jump_arguments().for_each(|(arg, param)| arguments.entry(param).or_default().push(arg));
        FewValues { function, definitions: function.definitions(), arguments }
    }

    /// The values, unsigned and in order.
    pub fn of(&self, value: Value) -> Option<Vec<Int>> {
        self.search(value, SEARCH_DEPTH)
    }

    fn search(&self, value: Value, depth: u32) -> Option<Vec<Int>> {
        let depth = match self.function.constant(value) {
            Some(number) => return Some(vec![number.clone()]),
            None if self.function.width(value) == 1 => return Some(vec![Int::ZERO, Int::ONE]),
            None => depth.checked_sub(1)?,
        };
        let mut numbers = match self.definitions[value] {
            Some(inst) if inst.op == Op::Select => self.union(&inst.args[1..], depth)?,
            Some(inst) => self.of_result(inst, depth)?,
            None => self.union(self.arguments.get(&value).filter(|args| args.len() <= MOST_ARGUMENTS)?, depth)?,
        };
        numbers.sort_unstable();
        numbers.dedup();
        (numbers.len() <= MOST_CHOICES).then_some(numbers)
    }

    fn union(&self, values: &[Value], depth: u32) -> Option<Vec<Int>> {
        Some(values.iter().map(|&value| self.search(value, depth)).collect::<Option<Vec<_>>>()?.concat())
    }

    fn of_result(&self, inst: &Inst, depth: u32) -> Option<Vec<Int>> {
        let (&first, rest) = inst.args.split_first().filter(|_| inst.op.is_pure())?;
        let rest: Vec<Int> = rest.iter().map(|&arg| self.function.constant(arg).cloned()).collect::<Option<_>>()?;
        let widths = (self.function.width(first), self.function.width(inst.results[0]));
        let count = match (&inst.op, rest.first().and_then(Int::to_u64)) {
            (Op::Binary(BinaryOp::URem, _), Some(divisor @ 1..)) => divisor,
            (Op::Binary(BinaryOp::And, _), Some(mask)) => mask.saturating_add(1),
            (Op::Binary(BinaryOp::LShr, _), Some(shift)) if shift == u64::from(widths.0) - 1 => {
                return Some(vec![Int::ZERO, Int::ONE]);
            }
            _ => u64::MAX,
        };
        let operands =
            if count <= MOST_CHOICES as u64 { (0..count).map(Int::from).collect() } else { self.search(first, depth)? };
        let result = |operand| eval::evaluate(&inst.op, &[vec![operand], rest.clone()].concat(), widths.0, widths.1);
        operands.into_iter().map(result).collect()
    }
}
