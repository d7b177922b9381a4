//! Finds the pointers that are meant to leave their array, and lets them wrap.
//!
//! C forbids such pointers, but programs make them, and elsewhere they work. Here arrays lie so close to address 0
//! that one may be negative, and wrapping costs steps. So an offset wraps only where the program shows the intent:
//! it leads back and is then compared or indexed, or it leads back from the very start of an object, which makes its
//! whole class *rebased*. Any other offset is promised not to wrap, and lowering has a simulator check that.

use rustc_hash::FxHashSet;

use super::classes::Traits;
use super::points_to::{Fact, PointsTo};
use super::provenance::Provenance;
use crate::Level;
use crate::analysis::{CallGraph, Cfg};
use crate::int::*;
use crate::ir::*;
use crate::memory::idioms::*;

/// How many sums back to look for the address that an integer comes from.
const SEARCH_DEPTH: u32 = 4;

/// The pointers of one function that may have wrapped.
#[derive(Default)]
pub struct Strays {
    pub wrapping: FxHashSet<Value>,
    /// Those of them that are read as signed, so that they compare as less than their array.
    pub signed: FxHashSet<Value>,
    /// Those of them that wrap in bytes, and so in fewer bits if their class is scaled.
    pub in_bytes: FxHashSet<Value>,
}

/// Gives the strays of each function, and tells their classes what they need.
pub fn find(
    program: &Program,
    calls: &CallGraph,
    points_to: &mut PointsTo,
    provenance: &Provenance,
    level: Level,
) -> PrimaryMap<FuncId, Strays> {
    let mut all: PrimaryMap<_, _> = program.functions.values().map(|_| Strays::default()).collect();
    for id in calls.callees_first() {
        all[id] = Seeds { function: &program[id], id, points_to, provenance, level }.find();
    }
    // Only now is it known which classes are rebased.
    for id in calls.callees_first() {
        let (function, strays) = (&program[id], &mut all[id]);
        for result in offsets(function).map(|(inst, ..)| inst.results[0]) {
            let traits = points_to.classes.traits(points_to.value(id, result));
            // With no object to point to, a pointer is an integer in disguise.
            if traits.intersects(Traits::REBASED) || !traits.intersects(Traits::HOLDS_OBJECT) {
                strays.in_bytes.insert(result);
            }
        }
        strays.spread(function);
        strays.in_bytes.iter().for_each(|&value| points_to.classes.mark(points_to.value(id, value), Traits::WRAPS));
    }
    all
}

fn offsets(function: &Function) -> impl Iterator<Item = (&Inst, i64, WrapFlags)> {
    function.insts().filter_map(|inst| match inst.op {
        Op::Offset { scale, flags } => Some((inst, scale, flags)),
        _ => None,
    })
}

/// Pairs of a value and the block parameter or the select that it may become.
fn merges(function: &Function) -> impl Iterator<Item = (Value, Value)> {
    let selects = function.insts().filter(|inst| inst.op == Op::Select);
    function
        .jump_arguments()
        .chain(selects.flat_map(|select| select.args[1..].iter().map(|&arg| (arg, select.results[0]))))
}

impl Strays {
    /// What is made from a stray is one too. Only a signed one goes on through a merge: others are checked there.
    fn spread(&mut self, function: &Function) {
        let steps: Vec<_> = offsets(function).map(|(inst, ..)| (inst.args[0], inst.results[0])).collect();
        let merges: Vec<_> = merges(function).collect();
        let selects: FxHashSet<_> = function.insts().filter(|it| it.op == Op::Select).map(|it| it.results[0]).collect();
        self.wrapping.extend(self.signed.iter().chain(&self.in_bytes));
        let size = |strays: &Strays| strays.wrapping.len() + strays.signed.len() + strays.in_bytes.len();
        loop {
            let before = size(self);
            for (from, to) in &steps {
                for set in [&mut self.wrapping, &mut self.signed, &mut self.in_bytes] {
                    set.extend(set.contains(from).then_some(*to));
                }
            }
            for (from, to) in &merges {
                if self.signed.contains(from) || self.wrapping.contains(from) && selects.contains(to) {
                    self.wrapping.insert(*to);
                    self.signed.extend(self.signed.contains(from).then_some(*to));
                    self.in_bytes.extend(self.in_bytes.contains(from).then_some(*to));
                }
                if self.signed.contains(to) && self.wrapping.contains(from) {
                    self.signed.insert(*from);
                }
            }
            if size(self) == before {
                return;
            }
        }
    }
}

struct Seeds<'a> {
    function: &'a Function,
    id: FuncId,
    points_to: &'a mut PointsTo,
    provenance: &'a Provenance,
    level: Level,
}

impl Seeds<'_> {
    fn find(mut self) -> Strays {
        let function = self.function;
        let (definitions, kept, ordered) = (function.definitions(), kept_values(function), ordered_values(function));
        let passed: FxHashSet<(Value, Value)> = merges(function).collect();
        let (mut strays, onward) = (Strays::default(), onward_steps(function));
        let (def_blocks, accessed) = (function.def_blocks(), accesses(function));
        let is_allocator = self.points_to.in_allocator[self.id];
        for (inst, scale, flags) in offsets(function) {
            let (base, index, result) = (inst.args[0], inst.args[1], inst.results[0]);
            let step = constant_offset(function, index, scale);
            let is_back = leads_back(function, &definitions, index, scale);
            let is_near = step.is_some_and(|step| step.unsigned_abs() <= NEAR_OFFSET);
            let is_tested = ordered.contains(&result);
            let walks = passed.contains(&(result, base)) && (is_tested || ordered.contains(&base));
            // An integer that has become a pointer may be any number.
            if definitions[base].is_some_and(|base| base.op == Op::IntToPtr) && step.is_none() {
                strays.wrapping.insert(result);
            }
            if flags.is_empty() {
                strays.in_bytes.insert(result);
            }
            // Unoptimised code keeps its pointers in memory, where intent does not show, and can afford to wrap.
            let is_unclear = self.level == Level::O0 && is_back && kept.contains(&result) && !is_allocator;
            if is_unclear || step.is_some_and(|step| step.unsigned_abs() >= HUGE_OFFSET) {
                self.mark(result, Traits::REBASED);
            } else if is_back && is_near {
                // The last element of an empty array lies before null, which is harmless until it is used.
                let is_accessed = [base, result].iter().any(|&it| accessed.contains(&(it, def_blocks[result])));
                if kept.contains(&result)
                    && !is_accessed
                    && self.provenance.may_be_null(self.points_to.value(self.id, base))
                {
                    strays.wrapping.insert(result);
                }
            } else if is_back {
                if is_tested || walks {
                    strays.signed.insert(result);
                } else if kept.contains(&result) && self.leaves_start(&definitions, inst, onward[result]) {
                    self.mark(result, Traits::REBASED);
                }
                match onward[result] {
                    0 => {}
                    bytes @ ..=NEAR_OFFSET => {
                        self.points_to.facts.push((self.points_to.value(self.id, base), Fact::BackStep(bytes)));
                    }
                    _ => _ = strays.wrapping.insert(result),
                }
            } else if walks && step.is_none() && !flags.contains(WrapFlags::NUW) {
                self.mark(result, Traits::WALKED);
            }
        }
        for inst in function.insts().filter(|inst| inst.op == Op::IntToPtr) {
            let (integer, result) = (inst.args[0], inst.results[0]);
            let Some(is_back) = moved_address(function, &definitions, integer, SEARCH_DEPTH) else { continue };
            strays.wrapping.insert(result);
            strays.signed.extend(ordered.contains(&result).then_some(result));
            if is_back && kept.contains(&result) {
                self.mark(result, Traits::REBASED);
            }
        }
        // A step back that ends up where a signed pointer does is tested there.
        let leads_back = |value: Value| {
            matches!(definitions[value], Some(Inst { op: Op::Offset { scale, .. }, args, .. })
                if leads_back(function, &definitions, args[1], *scale))
        };
        strays.spread(function);
        let feeding: Vec<_> =
            passed.iter().filter(|(from, to)| strays.signed.contains(to) && leads_back(*from)).collect();
        strays.signed.extend(feeding.into_iter().map(|(from, _)| *from));
        strays
    }

    /// Whether a step back starts from the very start of its object, and not as `&buffer[SIZE - n]` from its end.
    fn leaves_start(&self, definitions: &Definitions, offset: &Inst, onward: u64) -> bool {
        let (base, index) = (offset.args[0], offset.args[1]);
        let is_from_end = minuend(self.function, definitions, index).is_some_and(|minuend| minuend > Int::ONE);
        let is_variable = definitions[base].is_some_and(|base| matches!(base.op, Op::Address(_)));
        let comes_back = onward != u64::MAX && onward > if is_variable { 0 } else { SPARE_ELEMENT };
        !is_from_end && !comes_back && !self.provenance.may_be_interior(self.points_to.value(self.id, base))
    }

    fn mark(&mut self, pointer: Value, traits: Traits) {
        self.points_to.classes.mark(self.points_to.value(self.id, pointer), traits);
    }
}

/// Whether an integer is evidently an address plus or minus some terms, and then whether one of them leads far back.
fn moved_address(function: &Function, definitions: &Definitions, integer: Value, depth: u32) -> Option<bool> {
    let Inst { op, args, .. } = definitions[integer].filter(|_| depth > 0)?;
    let moved = |index: usize| moved_address(function, definitions, args[index], depth - 1);
    let is_far_back = |term: Value, sign: i64| {
        let is_padding =
            definitions[term].is_some_and(|it| matches!(it.op, Op::Binary(BinaryOp::And | BinaryOp::URem, _)));
        let is_near = constant_offset(function, term, sign).is_some_and(|step| step.unsigned_abs() <= NEAR_OFFSET);
        leads_back(function, definitions, term, sign) && !is_padding && !is_near
    };
    match op {
        Op::PtrToInt => Some(false),
        Op::Binary(BinaryOp::Add, _) => (0..2).find_map(|side| Some(moved(side)? || is_far_back(args[1 - side], 1))),
        Op::Binary(BinaryOp::Sub, _) if moved(1).is_none() => Some(moved(0)? || is_far_back(args[1], -1)),
        _ => None,
    }
}

/// For each pointer, how many bytes forward further offsets may take it. A variable one may go any distance.
fn onward_steps(function: &Function) -> SecondaryMap<Value, u64> {
    let mut onward = SecondaryMap::new();
    for inst in Cfg::new(function).order.iter().rev().flat_map(|&block| function[block].insts.iter().rev()) {
        if let Op::Offset { scale, .. } = inst.op {
            let step = constant_offset(function, inst.args[1], scale).map_or(u64::MAX, |step| step.max(0) as u64);
            let whole = step.saturating_add(onward[inst.results[0]]);
            onward[inst.args[0]] = whole.max(onward[inst.args[0]]);
        }
    }
    onward
}

/// The pointers that are accessed, themselves or after one offset, each with the block.
fn accesses(function: &Function) -> FxHashSet<(Value, Block)> {
    let (definitions, mut found) = (function.definitions(), FxHashSet::default());
    for block in function.block_ids() {
        for address in
            function[block].insts.iter().filter(|it| matches!(it.op, Op::Load | Op::Store)).map(|it| it.args[0])
        {
            let base = definitions[address].filter(|it| matches!(it.op, Op::Offset { .. })).map(|it| it.args[0]);
            found.extend([address].into_iter().chain(base).map(|pointer| (pointer, block)));
        }
    }
    found
}

/// The operands of `<` and `<=`.
fn ordered_values(function: &Function) -> FxHashSet<Value> {
    let is_ordering = |inst: &&Inst| matches!(inst.op, Op::Order(_));
    function.insts().filter(is_ordering).flat_map(|inst| &inst.args).copied().collect()
}
