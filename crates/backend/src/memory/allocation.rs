//! Objects that come and go: blocks of the heap, variable-length arrays, and variables in frames.
//!
//! Their cells may still hold numbers of another class, wider than a load expects. That is harmless where the program
//! then has an indeterminate value anyway. In a fragile class it could spoil a neighbour, so new objects are cleared.

use super::bulk::extent;
use super::layout::Layout;
use super::rewrite::{Rewriter, align_up};
use crate::int::{Int, IntExt};
use crate::ir::*;

impl Rewriter<'_> {
    /// Asks the allocator for only as many cells as the object needs.
    pub fn allocate(&mut self, builder: &mut Builder, callee: FuncId, call: &Inst) -> Option<Value> {
        let role = self.layouts.points_to.role(self.id, self.roles[callee.index()])?;
        let position = self.position(*call.results.first()?);
        let (layout, mut args) = (position.layout, call.args.clone());
        match role {
            Allocator::Allocate(index) => args[index] = extent(builder, args[index], layout.scale),
            Allocator::Reallocate => args[1] = extent(builder, args[1], layout.scale),
            Allocator::AllocateZeroed => scale_a_factor(builder, &mut args, layout),
            Allocator::Free => return None,
        }
        let block = builder.value(call.op.clone(), &args, self.pointer_width);
        if let Allocator::Allocate(index) = role
            && layout.is_fragile
            && !layout.is_untrusted()
            && self.layouts.points_to.heap_is_reused
        {
            let succeeded = builder.compare_with(Predicate::NotEqual, block, 0);
            let clear = |builder: &mut Builder| {
                self.clear(builder, position, block, call.args[index], false);
                Values::new()
            };
            builder.either(succeeded, clear, |_| Values::new());
        }
        Some(block)
    }

    pub fn alloca(&mut self, builder: &mut Builder, size: Value, align: u32, result: Value) -> Value {
        self.has_allocas = true;
        let position = self.position(result);
        let top = self.allocas_top(builder);
        let start = align_up(builder, top, if position.layout.shows_alignment() { align.max(1).into() } else { 1 });
        let cells = extent(builder, size, position.layout.scale);
        let end = builder.promised(BinaryOp::Add, Promises::UNSIGNED, start, cells);
        builder.effect(Op::CheckAllocas, &[end]);
        self.set_allocas_top(builder, end);
        if position.layout.is_fragile {
            self.clear(builder, position, start, size, false);
        }
        start
    }

    fn allocas_cell(&self, builder: &mut Builder) -> Value {
        let cell = self.placement.allocas_top.expect("a program that uses the cell has one");
        builder.constant(self.pointer_width, cell)
    }

    pub fn allocas_top(&self, builder: &mut Builder) -> Value {
        let cell = self.allocas_cell(builder);
        builder.value(Op::LoadCell(self.allocas_field), &[cell], self.pointer_width)
    }

    pub fn set_allocas_top(&self, builder: &mut Builder, top: Value) {
        let cell = self.allocas_cell(builder);
        builder.effect(Op::StoreCell(self.allocas_field), &[cell, top]);
    }

    /// Clears the fragile variables of the frame, and has each return give back the variable-length arrays.
    pub fn add_prologue(&mut self, function: &mut Function, is_entry: bool) {
        let body = std::mem::take(&mut function[Block::ENTRY].insts);
        let builder = &mut Builder::new(function, Block::ENTRY);
        self.frame_objects.sort_unstable();
        self.frame_objects.dedup();
        for object in std::mem::take(&mut self.frame_objects) {
            let position = self.layouts.of_object(object);
            if position.layout.is_fragile {
                let address = self.address(builder, object);
                let size = builder.constant(self.pointer_width, self.objects[object.index()].size);
                self.clear(builder, position, address, size, false);
            }
        }
        if is_entry && self.placement.allocas_top.is_some() {
            let start = builder.value(Op::Boundary(Boundary::AllocasStart), &[], self.pointer_width);
            self.set_allocas_top(builder, start);
        }
        let saved_top = self.has_allocas.then(|| self.allocas_top(builder));
        function[Block::ENTRY].insts.extend(body);
        let Some(saved_top) = saved_top else { return };
        for block in function.block_ids() {
            if function[block].exit.kind == ExitKind::Return {
                self.set_allocas_top(&mut Builder::new(function, block), saved_top);
            }
        }
    }
}

/// Scales the product of some factors, if one of them is a constant that allows it.
fn scale_a_factor(builder: &mut Builder, factors: &mut [Value], layout: &Layout) {
    for factor in factors {
        let number = builder.function.constant(*factor).and_then(Int::to_u64);
        if let Some(number) = number.filter(|number| number.is_multiple_of(layout.scale)) {
            *factor = builder.constant_like(*factor, layout.extent(number));
            return;
        }
    }
}
