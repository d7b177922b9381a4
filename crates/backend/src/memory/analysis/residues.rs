//! Finds where in a word each access lies: its *residue*, which is its address modulo 4 if every object is aligned.
//!
//! The residues that a value may have spread along jumps, calls and memory, and that proves most of them in a small
//! program. In a large heap every pointer may be any other, so nothing is proved of one that is loaded. There the
//! program's types *claim* a residue. If a claim is relied on, the pointer that the offsets start from is checked.
//!
//! A pool's pointers are not proved aligned either, since the numbers in the pool may be taken for them. So the
//! residues are spread a second time, from addresses alone. A claim that even this does not bear out is *doubted*.

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{Node, Traits};
use super::points_to::PointsTo;
use crate::analysis::{CallGraph, Cfg};
use crate::int::*;
use crate::ir::*;
use crate::memory::idioms::{SMALL_MASK, accessed, allocates, constant_offset};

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
    pub is_doubted: bool,
    /// The pointers that must be checked first, with the residue of each.
    pub checks: Vec<(Value, u8)>,
}

pub fn find(program: &Program, calls: &CallGraph, points_to: &PointsTo) -> PrimaryMap<FuncId, Vec<Residue>> {
    let [mut sets, likely] = [Source::AnyNumber, Source::Addresses].map(|from| spread(program, calls, points_to, from));
    let mut all = PrimaryMap::new();
    narrow_by_strides(program, calls, points_to, &mut sets);
    program.function_ids().for_each(|_| _ = all.push(Vec::new()));
    for id in calls.callees_first() {
        all[id] = of_accesses(&program[id], id, points_to, &sets, &likely);
    }
    all
}

/// What an `Offset` may add.
fn step(function: &Function, id: FuncId, points_to: &PointsTo, index: Value, scale: i64) -> Set {
    let factor = || scale.unsigned_abs().wrapping_mul(points_to.multiples.of(id, index));
    constant_offset(function, index, scale).map_or_else(|| Set::multiples_of(factor()), Set::of)
}

/// What a pointer is taken to come from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    AnyNumber,
    Addresses,
}

/// The residues of each node, and after those of what memory holds of each class.
fn spread(program: &Program, calls: &CallGraph, points_to: &PointsTo, source: Source) -> Vec<Set> {
    let count = points_to.classes.nodes().count();
    let (mut sets, mut edges) = (vec![Set::default(); 2 * count], Vec::new());
    // Constants in memory are not followed. A program that knows an address's low bits may write some over them.
    for (set, node) in sets[count..].iter_mut().zip(points_to.classes.nodes()) {
        let is_known = points_to.classes.traits(node).intersects(Traits::READ_AS_INTEGER | Traits::ALIGNMENT_SEEN);
        *set = if is_known && source == Source::AnyNumber { ANY } else { ALIGNED };
    }
    let class = |id: FuncId, value: Value| points_to.classes.class(points_to.value(id, value));
    let claimed =
        |id: FuncId| program[id].insts().filter(|inst| inst.residue.is_some()).map(move |inst| class(id, inst.args[0]));
    let with_claims: FxHashSet<_> = calls.callees_first().flat_map(claimed).collect();
    for id in calls.callees_first() {
        let function = &program[id];
        let vertex = |value: Value| points_to.value(id, value).index();
        let in_memory = |value: Value| count + points_to.classes.class(points_to.value(id, value)).index();
        let result = |function: FuncId, index: usize| points_to.first_results[function].plus(index).index();
        // A pool's cursor may be a variable that is used both as a pointer and as an integer.
        let definitions = function.definitions();
        let may_be_address = |load: &Inst| {
            let is_word = |inst: &Inst| matches!(inst.op, Op::Address(it) if program.objects[it].size == WORD_BYTES);
            definitions[load.args[0]].is_some_and(is_word) && with_claims.contains(&class(id, load.args[0]))
        };
        let (pointers, paddings) = match source {
            Source::AnyNumber => (function.values().map(|value| (value, true)).collect(), FxHashSet::default()),
            Source::Addresses => (pointer_like(function, may_be_address), paddings(function)),
        };
        for value in function.values().filter(|&value| pointers[value]) {
            if let Some(number) = function.constant(value) {
                sets[vertex(value)] = Set::of(number.unsigned(2).to_i64().expect("it has two bits"));
            }
        }
        let is_tested_aligned = aligned_if(function);
        let mut flow = |from, to, added| edges.push((from, to, added));
        for inst @ Inst { op, args, results, .. } in function.insts() {
            match *op {
                _ if makes_object(program, inst) => sets[vertex(results[0])] = ALIGNED,
                Op::Offset { .. } if paddings.contains(&results[0]) => sets[vertex(results[0])] = ALIGNED,
                Op::Select => {
                    for (&arg, truth) in args[1..].iter().zip([true, false]) {
                        match is_tested_aligned(arg, args[0], truth) {
                            true => sets[vertex(results[0])].0 |= ALIGNED.0,
                            false => flow(vertex(arg), vertex(results[0]), ALIGNED),
                        }
                    }
                }
                Op::IntToPtr if source == Source::Addresses => {
                    sets[vertex(results[0])] = Set::multiples_of(points_to.multiples.of(id, args[0]))
                }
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
                    for &result in results.iter().filter(|&&result| pointers[result]) {
                        sets[vertex(result)] = Set::multiples_of(points_to.multiples.of(id, result));
                    }
                }
            }
        }
        let cfg = Cfg::new(function);
        for (block, BlockData { terminator: jump, .. }) in
            function.blocks.iter().filter(|it| it.1.terminator.kind == TerminatorKind::Jump)
        {
            let test = if let [before] = cfg.predecessors(block) { Some(&function[*before].terminator) } else { None };
            let test = test.filter(|test| test.kind == TerminatorKind::Branch);
            for (&arg, &param) in jump.args.iter().zip(&function[jump.targets[0]].params) {
                match test.is_some_and(|test| is_tested_aligned(arg, test.args[0], test.targets[0] == block)) {
                    true => sets[vertex(param)].0 |= ALIGNED.0,
                    false => flow(vertex(arg), vertex(param), ALIGNED),
                }
            }
        }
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

/// The integers that become pointers, and those that are made from an address and may still hold all of it.
fn pointer_like(function: &Function, may_be_address: impl Fn(&Inst) -> bool) -> SecondaryMap<Value, bool> {
    let mut is_like = SecondaryMap::new();
    for inst @ Inst { op, args, results, .. } in
        Cfg::new(function).order.iter().flat_map(|&block| &function[block].insts)
    {
        match op {
            Op::PtrToInt => is_like[results[0]] = true,
            Op::IntToPtr => is_like[args[0]] = true,
            Op::Load => is_like[results[0]] = may_be_address(inst),
            Op::Binary(BinaryOp::Sub, _) if is_like[args[1]] => {}
            Op::Binary(BinaryOp::And, _) if function.small_constant(args[1]).is_some_and(|it| it < SMALL_MASK) => {}
            Op::Binary(..) => is_like[results[0]] |= is_like[args[0]] || is_like[args[1]],
            _ => {}
        }
    }
    is_like
}

/// Tells whether a pointer is aligned when a condition has this truth, as the condition tests its low bits.
fn aligned_if(function: &Function) -> impl Fn(Value, Value, bool) -> bool {
    let definitions = function.definitions();
    move |pointer, condition, truth| {
        let operands = |value: Value, is_wanted: &dyn Fn(&Op) -> bool| {
            definitions[value].filter(|inst| is_wanted(&inst.op)).map(|inst| &inst.args)
        };
        let predicate = if truth { Predicate::Equal } else { Predicate::NotEqual };
        operands(condition, &|op| *op == Op::Compare(predicate))
            .filter(|args| function.small_constant(args[1]) == Some(0))
            .and_then(|args| operands(args[0], &|op| matches!(op, Op::Binary(BinaryOp::And, _))))
            .filter(|args| function.small_constant(args[1]).is_some_and(|mask| mask % WORD_BYTES == WORD_BYTES - 1))
            .and_then(|args| operands(args[0], &|op| *op == Op::PtrToInt))
            .is_some_and(|args| args[0] == pointer)
    }
}

/// The offsets that pad a pointer to a word or more, by `-p & 3` or `4 - (p & 3)`.
fn paddings(function: &Function) -> FxHashSet<Value> {
    let definitions = function.definitions();
    let operands = |value: Value, wanted: BinaryOp| match definitions[value]? {
        Inst { op: Op::Binary(op, _), args, .. } if *op == wanted => Some((args[0], args[1])),
        _ => None,
    };
    let is_words = |value: Value, more: u64| {
        function.small_constant(value).is_some_and(|number| number.wrapping_add(more).is_multiple_of(WORD_BYTES))
    };
    let low_bits = |value: Value| operands(value, BinaryOp::And).filter(|it| is_words(it.1, 1)).map(|it| it.0);
    let negated = |value: Value| operands(value, BinaryOp::Sub).filter(|it| is_words(it.0, 0)).map(|it| it.1);
    let padding = |inst: &Inst| {
        let (Op::Offset { scale: 1, .. }, &[pointer, index]) = (&inst.op, &inst.args[..]) else { return None };
        let address = definitions[low_bits(index).and_then(negated).or_else(|| low_bits(negated(index)?))?]?;
        (address.op == Op::PtrToInt && address.args[0] == pointer).then(|| inst.results[0])
    };
    function.insts().filter_map(padding).collect()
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

fn of_accesses(function: &Function, id: FuncId, points_to: &PointsTo, sets: &[Set], likely: &[Set]) -> Vec<Residue> {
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
                let is_doubted = checks.iter().any(|&(root, residue): &(Value, u8)| {
                    likely[points_to.value(id, root).index()].0 & !Set::of(residue.into()).0 != 0
                });
                found.push(Residue { block, index, residue, is_claimed, is_doubted, checks });
            }
        }
    }
    found
}
