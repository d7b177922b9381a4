//! Has a simulator check the pointers that would otherwise go wrong in silence. A check costs no step.
//!
//! An access checks its *root*, the pointer that its offsets start from, so any member or element of a null pointer is
//! caught. A root may itself be a member of one, as `&p->name` is in the function that it is passed to. So no object of
//! the class lies below its *floor*, which is above all such members, and a root must not either.

use crate::int::*;
use rustc_hash::FxHashMap;
use topdeck_machine::assembly::{Bounds, Trap};

use super::classes::Traits;
use super::flow::Flow;
use super::layout::Layouts;
use super::points_to::{Fact, PointsTo};
use super::scan::{constant_step, count_and_size};
use super::shared::is_parallel;
use super::strays::{Strays, kept_values};
use crate::analysis::{CallGraph, Cfg};
use crate::ir::*;

/// Where a pointer comes from.
#[derive(Clone, Copy)]
struct Path {
    root: Value,
    /// The sum of the constant steps from there.
    bytes: i64,
    has_index: bool,
}

/// A distance between pointers may lead from null into an object, so what it gives is a root of its own.
fn paths(function: &Function, id: FuncId, cfg: &Cfg, points_to: &PointsTo) -> Vec<Path> {
    let traits = |value: Value| points_to.classes.traits(points_to.value(id, value));
    let may_cross = |offset: &Inst| {
        traits(offset.args[1]).any(Traits::FROM_DISTANCE | Traits::FROM_ADDRESS)
            && traits(offset.args[0]).any(Traits::MEASURED | Traits::READ_AS_INTEGER)
    };
    let mut paths: Vec<_> =
        (0..function.value_count()).map(|index| Path { root: Value::new(index), bytes: 0, has_index: false }).collect();
    for inst in cfg.order.iter().flat_map(|&block| &function[block].insts) {
        if let Op::Offset { scale, .. } = inst.op
            && !may_cross(inst)
        {
            let (base, step) = (paths[inst.args[0].index()], constant_step(function, inst.args[1], scale));
            let (bytes, has_index) = (base.bytes.saturating_add(step.unwrap_or(0)), base.has_index || step.is_none());
            paths[inst.results[0].index()] = Path { bytes, has_index, ..base };
        }
    }
    paths
}

/// The pointers that an instruction reads or writes through, and the length if that may be zero.
fn accessed<'a>(function: &Function, inst: &'a Inst) -> (&'a [Value], Option<Value>) {
    let count = match inst.op {
        Op::Load | Op::Store => return (&inst.args[..1], None),
        Op::Fill | Op::Blind(BlindOp::Clear) => 1,
        Op::Copy { .. } | Op::Blind(_) => 2,
        _ => return (&[], None),
    };
    let length = inst.args[inst.args.len() - 1];
    match function.constant(length) {
        Some(length) => (&inst.args[..if length.is_zero() { 0 } else { count }], None),
        None => (&inst.args[..count], Some(length)),
    }
}

/// Tells each class whether it needs a floor, and which members of a null pointer may be roots.
pub fn note_floors(program: &Program, calls: &CallGraph, points_to: &mut PointsTo, flow: &Flow) {
    let has_cores = is_parallel(program);
    for id in calls.callees_first().filter(|id| !points_to.in_allocator[*id]).collect::<Vec<_>>() {
        let function = &program[id];
        let paths = paths(function, id, &Cfg::new(function), points_to);
        for &pointer in function.insts().flat_map(|inst| accessed(function, inst).0) {
            let node = points_to.value(id, pointer);
            if flow.may_be_null(node) {
                points_to.classes.mark(node, Traits::MAY_BE_NULL);
            }
        }
        for pointer in kept_values(function) {
            let (node, Path { bytes, has_index, .. }) = (points_to.value(id, pointer), paths[pointer.index()]);
            if flow.may_be_null(node) {
                points_to.facts.extend((bytes > 0).then_some((node, Fact::NullMember(bytes as u64))));
                // Every one of many cores would pay for the unused cells on a shader.
                points_to.facts.extend((has_index && !has_cores).then_some((node, Fact::NullElement)));
            }
        }
    }
}

pub fn insert(program: &mut Program, calls: &CallGraph, layouts: &Layouts, flow: &Flow, strays: &[Strays]) {
    let mut accessed_params = vec![Vec::new(); program.functions.len()];
    for id in calls.callees_first().filter(|id| !layouts.points_to.in_allocator[*id]) {
        let (cfg, pointer_width) = (Cfg::new(&program[id]), program.pointer_width);
        let function = &mut program[id];
        let mut guards = Guards {
            layouts,
            flow,
            id,
            pointer_width,
            strays: &strays[id.index()],
            paths: paths(function, id, &cfg, layouts.points_to),
            accessed_params: &accessed_params,
            products: function
                .insts()
                .filter_map(|it| Some((*it.results.first()?, count_and_size(function, it)?)))
                .collect(),
            checked: FxHashMap::default(),
            cfg,
        };
        let params = guards.first_accesses(function, Block::ENTRY);
        guards.insert(function);
        accessed_params[id.index()] = params;
    }
}

struct Guards<'a> {
    layouts: &'a Layouts<'a>,
    flow: &'a Flow,
    id: FuncId,
    pointer_width: u32,
    strays: &'a Strays,
    cfg: Cfg,
    paths: Vec<Path>,
    /// For each function that is done, which of its parameters it accesses before all else.
    accessed_params: &'a [Vec<bool>],
    /// For each length that is a product, its count and size.
    products: FxHashMap<Value, (Value, u64)>,
    /// For each root, a block in which it has been checked.
    checked: FxHashMap<Value, Block>,
}

impl Guards<'_> {
    /// For each parameter of a block, whether it is accessed before any branch or call could decide otherwise.
    fn first_accesses(&self, function: &Function, start: Block) -> Vec<bool> {
        let mut found = vec![false; function[start].params.len()];
        let mut names: FxHashMap<Value, usize> = function[start].params.iter().copied().zip(0..).collect();
        let name =
            |names: &FxHashMap<Value, usize>, pointer: Value| names.get(&self.paths[pointer.index()].root).copied();
        let mut block = start;
        loop {
            for inst in &function[block].insts {
                let pointers = self.surely_accessed(function, inst);
                pointers.into_iter().filter_map(|pointer| name(&names, pointer)).for_each(|index| found[index] = true);
                if matches!(inst.op, Op::Call(_)) {
                    return found;
                }
            }
            // Only the entry is followed on, into the loop that it leads to.
            let terminator = &function[block].terminator;
            if terminator.kind != TerminatorKind::Jump || block != Block::ENTRY {
                return found;
            }
            block = terminator.targets[0];
            for (&arg, &param) in terminator.args.iter().zip(&function[block].params) {
                names.extend(name(&names, arg).map(|index| (param, index)));
            }
        }
    }

    fn surely_accessed(&self, function: &Function, inst: &Inst) -> Values {
        match (&inst.op, accessed(function, inst)) {
            (Op::Call(callee), _) => chosen(&inst.args, &self.accessed_params[callee.index()]),
            (_, (pointers, None)) => pointers.into(),
            _ => Values::new(),
        }
    }

    fn insert(&mut self, function: &mut Function) {
        let entered: Vec<_> = function.block_ids().map(|block| self.first_accesses(function, block)).collect();
        // In this order, a check that does not dominate the block at hand dominates no later one.
        for block in self.cfg.tree_order.clone() {
            let (insts, terminator) =
                (std::mem::take(&mut function[block].insts), std::mem::take(&mut function[block].terminator));
            let builder = &mut Builder::new(function, block);
            for inst in insts {
                builder.loc = inst.loc;
                self.guard(builder, block, inst);
            }
            builder.loc = terminator.loc;
            if terminator.kind == TerminatorKind::Jump {
                let params = builder.function[terminator.targets[0]].params.clone();
                let leaving =
                    terminator.args.iter().zip(params).filter(|(_, param)| !self.strays.wrapping.contains(param));
                leaving.for_each(|(&arg, _)| self.check_stray(builder, arg));
                self.check_passed(builder, block, &chosen(&terminator.args, &entered[terminator.targets[0].index()]));
            } else {
                terminator.args.iter().for_each(|&arg| self.check_stray(builder, arg));
            }
            terminator.args.iter().for_each(|&arg| self.check_element(builder, block, arg));
            let last = builder.block;
            function[last].terminator = terminator;
        }
    }

    fn guard(&mut self, builder: &mut Builder, block: Block, inst: Inst) {
        match inst.op {
            Op::Store => {
                self.check_stray(builder, inst.args[1]);
                self.check_element(builder, block, inst.args[1]);
            }
            Op::Call(_) => {
                inst.args.iter().for_each(|&arg| self.check_stray(builder, arg));
                self.check_passed(builder, block, &self.surely_accessed(builder.function, &inst));
                inst.args.iter().for_each(|&arg| self.check_element(builder, block, arg));
            }
            _ => {}
        }
        let (pointers, length) = accessed(builder.function, &inst);
        if let Some(&(count, size)) = length.and_then(|length| self.products.get(&length)) {
            let most = (u64::MAX >> (u64::BITS - self.pointer_width.min(64))) / size;
            builder.effect(Op::Check(Bounds { least: 0, most, trap: Trap::StrayPointer }), &[count]);
        }
        let checks: Vec<_> = pointers.iter().filter_map(|&pointer| self.null_check(block, pointer)).collect();
        let Some(length) = length.filter(|_| !checks.is_empty()) else {
            checks.into_iter().for_each(|check| self.emit(builder, block, check));
            return builder.push(inst);
        };
        // Copying nothing from a null pointer is common, and harmless.
        let any = builder.compare_with(Predicate::NotEqual, length, 0);
        let checked = |builder: &mut Builder| {
            checks.into_iter().for_each(|(root, bounds)| builder.effect(Op::Check(bounds), &[root]));
            builder.push(inst);
            Values::new()
        };
        builder.either(any, checked, |_| Values::new());
    }

    /// An element that is passed on may lie above any floor, so its root is checked where it is sure to be accessed.
    fn check_passed(&mut self, builder: &mut Builder, block: Block, pointers: &[Value]) {
        for &pointer in pointers {
            if let Some(check) = self.null_check(block, pointer).filter(|check| check.0 != pointer) {
                self.emit(builder, block, check);
            }
        }
    }

    /// Any other element of null must stay below the floor, and that takes a branch. Programs that subtract pointers
    /// also add to null, to measure what they would write.
    fn check_element(&self, builder: &mut Builder, block: Block, pointer: Value) {
        if !self.paths.get(pointer.index()).is_some_and(|path| path.has_index) {
            return;
        }
        let layout = self.layouts.of_value(self.id, pointer).layout;
        let is_number = layout.traits.any(Traits::MEASURED | Traits::READ_AS_INTEGER | Traits::MADE_FROM_INTEGER);
        let is_accessed = layout.traits.all(Traits::MAY_BE_NULL | Traits::HOLDS_OBJECT);
        let check = self.null_check(block, pointer).filter(|check| check.0 != pointer && is_accessed && !is_number);
        let Some((root, bounds)) = check else { return };
        let is_null = builder.compare_with(Predicate::Equal, root, 0);
        let below = Bounds { least: 0, most: layout.floor - 1, ..bounds };
        builder.either(is_null, |builder| builder.emit(Op::Check(below), &[pointer], &[]), |_| Values::new());
    }

    fn null_check(&self, block: Block, pointer: Value) -> Option<(Value, Bounds)> {
        let (root, layout) = (self.paths[pointer.index()].root, self.layouts.of_value(self.id, pointer).layout);
        // A root that has strayed may be any number.
        let has_strayed = layout.traits.any(Traits::REBASED) || self.strays.wrapping.contains(&root);
        let tested = if has_strayed { pointer } else { root };
        let is_checked = self.checked.get(&tested).is_some_and(|&earlier| self.cfg.dominates(earlier, block));
        let (least, most) = if layout.traits.any(Traits::HOLDS_OBJECT) { (layout.floor, u64::MAX) } else { (1, 0) };
        (!is_checked && self.flow.may_be_null(self.layouts.points_to.value(self.id, pointer)))
            .then_some((tested, Bounds { least, most, trap: Trap::NullPointer }))
    }

    fn emit(&mut self, builder: &mut Builder, block: Block, (root, bounds): (Value, Bounds)) {
        self.checked.insert(root, block);
        builder.effect(Op::Check(bounds), &[root]);
    }

    /// A stray must be back among the addresses before it goes where nothing wraps.
    fn check_stray(&self, builder: &mut Builder, pointer: Value) {
        if !self.strays.wrapping.contains(&pointer) {
            return;
        }
        let layout = self.layouts.of_value(self.id, pointer).layout;
        if layout.traits.any(Traits::HOLDS_OBJECT) && !layout.traits.any(Traits::REBASED) {
            let spare_bits = if self.strays.in_bytes.contains(&pointer) { layout.scale.trailing_zeros() } else { 0 };
            let most = farthest_pointer(self.pointer_width) >> spare_bits;
            builder.effect(Op::Check(Bounds { least: 0, most, trap: Trap::StrayPointer }), &[pointer]);
        }
    }
}

fn chosen(values: &[Value], choice: &[bool]) -> Values {
    values.iter().zip(choice).filter(|(_, is_chosen)| **is_chosen).map(|(&value, _)| value).collect()
}
