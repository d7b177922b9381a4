//! Finds where in a word each access lies: its *residue*, which is its address modulo 4 if every object is aligned.
//!
//! The residues that a value may have spread along jumps, calls and memory, and that proves most of them in a small
//! program. In a large heap every pointer may be any other, so nothing is proved of one that is loaded. There the
//! program's types *claim* a residue. If a claim is relied on, the pointer that the offsets start from is checked.

use rustc_hash::FxHashMap;

use super::classes::{Node, Traits};
use super::points_to::PointsTo;
use crate::analysis::{CallGraph, Cfg};
use crate::int::*;
use crate::ir::*;
use crate::memory::idioms::{accessed, allocates, constant_offset};

/// A set of residues, one bit each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Set(u8);

const ALIGNED: Set = Set(1);
const ANY: Set = Set(0b1111);

impl Set {
    fn of(number: i64) -> Set {
        Set(1 << number.rem_euclid(WORD_BYTES as i64))
    }

    fn multiples_of(factor: u64) -> Set {
        [ALIGNED, ANY, Set(0b0101), ANY][(factor % WORD_BYTES) as usize]
    }

    fn plus(self, other: Set) -> Set {
        let sums = (0..WORD_BYTES).filter(|bit| other.0 >> bit & 1 == 1).fold(0, |sums, bit| sums | self.0 << bit);
        Set((sums | sums >> WORD_BYTES) & ANY.0)
    }

    fn single(self) -> Option<u8> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as u8)
    }
}

/// What is known of one access. Both sides of a copy have this residue.
pub struct Residue {
    pub block: Block,
    pub index: usize,
    pub residue: Option<u8>,
    /// Whether that rests on a claim, here or at an access that dominates this one.
    pub is_claimed: bool,
    /// The pointers that must be checked first, with the residue of each.
    pub checks: Vec<(Value, u8)>,
}

pub fn find(program: &Program, calls: &CallGraph, points_to: &PointsTo) -> PrimaryMap<FuncId, Vec<Residue>> {
    let (mut sets, mut all) = (prove(program, calls, points_to), PrimaryMap::new());
    narrow_by_strides(program, calls, points_to, &mut sets);
    program.function_ids().for_each(|_| _ = all.push(Vec::new()));
    for id in calls.callees_first() {
        all[id] = of_accesses(&program[id], id, points_to, &sets);
    }
    all
}

/// What an `Offset` may add.
fn step(function: &Function, id: FuncId, points_to: &PointsTo, index: Value, scale: i64) -> Set {
    let factor = || scale.unsigned_abs().wrapping_mul(points_to.multiples.of(id, index));
    constant_offset(function, index, scale).map_or_else(|| Set::multiples_of(factor()), Set::of)
}

/// The residues of each node, and after those of what memory holds of each class.
fn prove(program: &Program, calls: &CallGraph, points_to: &PointsTo) -> Vec<Set> {
    let count = points_to.classes.nodes().count();
    let (mut sets, mut edges) = (vec![Set::default(); 2 * count], Vec::new());
    // Constants in memory are not followed. A program that knows an address's low bits may write some over them.
    for (set, node) in sets[count..].iter_mut().zip(points_to.classes.nodes()) {
        let is_known = points_to.classes.traits(node).intersects(Traits::READ_AS_INTEGER | Traits::ALIGNMENT_SEEN);
        *set = if is_known { ANY } else { ALIGNED };
    }
    for id in calls.callees_first() {
        let function = &program[id];
        let vertex = |value: Value| points_to.value(id, value).index();
        let in_memory = |value: Value| count + points_to.classes.class(points_to.value(id, value)).index();
        let result = |function: FuncId, index: usize| points_to.first_results[function].plus(index).index();
        for value in function.values() {
            if let Some(number) = function.constant(value) {
                sets[vertex(value)] = Set::of(number.unsigned(2).to_i64().expect("it has two bits"));
            }
        }
        let mut flow = |from, to, added| edges.push((from, to, added));
        for inst @ Inst { op, args, results, .. } in function.insts() {
            match *op {
                _ if makes_object(program, inst) => sets[vertex(results[0])] = ALIGNED,
                Op::Select => args[1..].iter().for_each(|&arg| flow(vertex(arg), vertex(results[0]), ALIGNED)),
                Op::PtrToInt | Op::IntToPtr => flow(vertex(args[0]), vertex(results[0]), ALIGNED),
                Op::Offset { scale, .. } => {
                    flow(vertex(args[0]), vertex(results[0]), step(function, id, points_to, args[1], scale))
                }
                Op::Store => flow(vertex(args[1]), in_memory(args[1]), ALIGNED),
                Op::Load => flow(in_memory(results[0]), vertex(results[0]), ALIGNED),
                Op::Call(callee) if program[callee].service.is_none() => {
                    for (&arg, &param) in args.iter().zip(program[callee].params()) {
                        flow(vertex(arg), points_to.value(callee, param).index(), ALIGNED);
                    }
                    results.iter().enumerate().for_each(|(at, &it)| flow(result(callee, at), vertex(it), ALIGNED));
                }
                _ => {
                    results.iter().for_each(|&it| sets[vertex(it)] = Set::multiples_of(points_to.multiples.of(id, it)))
                }
            }
        }
        function.jump_arguments().for_each(|(arg, param)| flow(vertex(arg), vertex(param), ALIGNED));
        for data in function.blocks.values().filter(|data| data.terminator.kind == TerminatorKind::Return) {
            data.terminator.args.iter().enumerate().for_each(|(at, &it)| flow(vertex(it), result(id, at), ALIGNED));
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    let mut pending: Vec<_> = edges.iter().collect();
    while let Some(&(from, to, added)) = pending.pop() {
        let grown = Set(sets[to].0 | sets[from].plus(added).0);
        if std::mem::replace(&mut sets[to], grown) != grown {
            pending.extend(edges[edges.partition_point(|edge| edge.0 < to)..].iter().take_while(|edge| edge.0 == to));
        }
    }
    sets
}

/// In a class whose pointers move by whole words, an offset gives a residue, if all objects start at the same one.
fn narrow_by_strides(program: &Program, calls: &CallGraph, points_to: &PointsTo, sets: &mut [Set]) {
    let (classes, mut origins) = (&points_to.classes, FxHashMap::<Node, Set>::default());
    for id in calls.callees_first() {
        for inst in program[id].insts().filter(|inst| makes_object(program, inst)) {
            let (class, offset) = classes.find(points_to.value(id, inst.results[0]));
            origins.entry(class).or_default().0 |= Set::of(-offset).0;
        }
    }
    for node in classes.nodes().filter(|&node| !classes.traits(node).intersects(Traits::MADE_FROM_INTEGER)) {
        let (class, offset) = classes.find(node);
        let Some(origin) = origins.get(&class) else { continue };
        let offsets = points_to.choices.displacements(node).iter().fold(0, |all, step| all | Set::of(offset + step).0);
        let found = origin.plus(Set(offsets)).plus(Set::multiples_of(classes.stride(class)));
        sets[node.index()] = if found.single().is_some() { found } else { sets[node.index()] };
    }
}

fn makes_object(program: &Program, inst: &Inst) -> bool {
    allocates(program, inst) || matches!(inst.op, Op::Address(_) | Op::Alloca { .. })
}

fn of_accesses(function: &Function, id: FuncId, points_to: &PointsTo, sets: &[Set]) -> Vec<Residue> {
    let (cfg, mut found) = (Cfg::new(function), Vec::new());
    // For each offset, the pointer that it starts from, and what it adds.
    let mut paths: FxHashMap<Value, (Value, Set)> = FxHashMap::default();
    let mut checked: FxHashMap<Value, (Block, Set)> = FxHashMap::default();
    // In this order, a check that does not dominate the block at hand dominates no later one.
    for &block in &cfg.tree_order {
        for (index, inst) in function[block].insts.iter().enumerate() {
            let path = |pointer: Value| paths.get(&pointer).copied().unwrap_or((pointer, ALIGNED));
            if let Op::Offset { scale, .. } = inst.op {
                let (root, added) = path(inst.args[0]);
                paths.insert(inst.results[0], (root, added.plus(step(function, id, points_to, inst.args[1], scale))));
                continue;
            }
            let (mut is_claimed, mut checks) = (false, Vec::new());
            let residue_of = |&pointer: &Value| {
                if let Some(proved) = sets[points_to.value(id, pointer).index()].single() {
                    return Some(proved);
                }
                // A pointer that has just moved by some number of bytes has been cast, so its type says nothing.
                let (root, added) = path(pointer);
                let added = added.single()?;
                is_claimed = true;
                match checked.get(&root).filter(|(earlier, _)| cfg.dominates(*earlier, block)) {
                    Some((_, start)) => start.plus(Set::of(added.into())).single(),
                    None => {
                        let start = Set::of(i64::from(inst.residue?) - i64::from(added));
                        checked.insert(root, (block, start));
                        checks.extend(start.single().map(|start| (root, start)));
                        inst.residue
                    }
                }
            };
            let residues: Vec<_> = accessed(function, inst).0.iter().map(residue_of).collect();
            if let [first, rest @ ..] = &residues[..] {
                let residue = first.filter(|_| rest.iter().all(|other| other == first));
                found.push(Residue { block, index, residue, is_claimed, checks });
            }
        }
    }
    found
}
