//! Has a simulator check the pointers that would otherwise go wrong in silence. A check costs no step.
//!
//! An access checks its root against its class's floor, so any member or element of a null pointer is caught.

use rustc_hash::FxHashMap;
use topdeck_machine::assembly::{Bounds, Trap};

use crate::analysis::Cfg;
use crate::ir::*;
use crate::memory::analysis::{Analysis, Path, Provenance, Strays, Traits, paths};
use crate::memory::idioms::{accessed, count_and_size};
use crate::memory::layout::Layouts;

pub fn insert(program: &mut Program, Analysis { calls, provenance, strays, .. }: &Analysis, layouts: &Layouts) {
    let mut accessed_params = SecondaryMap::new();
    for id in calls.callees_first().filter(|id| !layouts.points_to.in_allocator[*id]) {
        let (cfg, pointer_width) = (Cfg::new(&program[id]), program.pointer_width);
        let function = &mut program[id];
        let mut guards = Guards {
            layouts,
            provenance,
            id,
            pointer_width,
            strays: &strays[id],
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
        accessed_params[id] = params;
    }
}

struct Guards<'a> {
    layouts: &'a Layouts<'a>,
    provenance: &'a Provenance,
    id: FuncId,
    pointer_width: u32,
    strays: &'a Strays,
    cfg: Cfg,
    paths: PrimaryMap<Value, Path>,
    /// For each function that is done, which of its parameters it accesses before all else.
    accessed_params: &'a SecondaryMap<FuncId, Vec<bool>>,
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
        let name = |names: &FxHashMap<Value, usize>, pointer: Value| names.get(&self.paths[pointer].root).copied();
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
            (Op::Call(callee), _) => chosen(&inst.args, &self.accessed_params[*callee]),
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
        if !self.paths.get(pointer).is_some_and(|path| path.has_index) {
            return;
        }
        let layout = self.layouts.of_value(self.id, pointer).layout;
        let is_number =
            layout.traits.intersects(Traits::MEASURED | Traits::READ_AS_INTEGER | Traits::MADE_FROM_INTEGER);
        let is_accessed = layout.traits.contains(Traits::MAY_BE_NULL | Traits::HOLDS_OBJECT);
        let check = self.null_check(block, pointer).filter(|check| check.0 != pointer && is_accessed && !is_number);
        let Some((root, bounds)) = check else { return };
        let is_null = builder.compare_with(Predicate::Equal, root, 0);
        let below = Bounds { least: 0, most: layout.floor - 1, ..bounds };
        builder.either(is_null, |builder| builder.emit(Op::Check(below), &[pointer], &[]), |_| Values::new());
    }

    fn null_check(&self, block: Block, pointer: Value) -> Option<(Value, Bounds)> {
        let (root, layout) = (self.paths[pointer].root, self.layouts.of_value(self.id, pointer).layout);
        // A root that has strayed may be any number.
        let has_strayed = layout.traits.intersects(Traits::REBASED) || self.strays.wrapping.contains(&root);
        let tested = if has_strayed { pointer } else { root };
        let is_checked = self.checked.get(&tested).is_some_and(|&earlier| self.cfg.dominates(earlier, block));
        let (least, most) =
            if layout.traits.intersects(Traits::HOLDS_OBJECT) { (layout.floor, u64::MAX) } else { (1, 0) };
        (!is_checked && self.provenance.may_be_null(self.layouts.points_to.value(self.id, pointer)))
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
        if layout.traits.intersects(Traits::HOLDS_OBJECT) && !layout.traits.intersects(Traits::REBASED) {
            let spare_bits = if self.strays.in_bytes.contains(&pointer) { layout.scale.trailing_zeros() } else { 0 };
            let most = farthest_pointer(self.pointer_width) >> spare_bits;
            builder.effect(Op::Check(Bounds { least: 0, most, trap: Trap::StrayPointer }), &[pointer]);
        }
    }
}

fn chosen(values: &[Value], choice: &[bool]) -> Values {
    values.iter().zip(choice).filter(|(_, is_chosen)| **is_chosen).map(|(&value, _)| value).collect()
}
