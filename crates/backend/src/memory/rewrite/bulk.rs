//! Copies and fills. Both sides of a copy have the same class and offset, so cells move whole.

use super::rewriter::Rewriter;
use super::routines::{BulkOp, CellLoop, Routine};
use crate::int::*;
use crate::ir::*;
use crate::memory::layout::{Cell, Position};

const MOST_UNROLLED_FOR_SPEED: usize = 16;
const MOST_UNROLLED_FOR_SIZE: usize = 2;
/// An unrolled copy that may overlap holds all its cells in registers at once.
const MOST_HELD: usize = 6;
/// The most cells that one iteration of a loop handles.
const MOST_PER_ITERATION: u64 = 8;

/// The addresses that a number of bytes takes.
pub fn extent(builder: &mut Builder, bytes: Value, scale: u64) -> Value {
    if scale == 1 {
        return bytes;
    }
    let (whole, rest) = (builder.with(BinaryOp::UDiv, bytes, scale), builder.with(BinaryOp::URem, bytes, scale));
    let has_rest = builder.compare_with(Predicate::NotEqual, rest, 0);
    let extra = builder.resize(has_rest, builder.width(bytes), View::Unsigned);
    builder.with_flags(BinaryOp::Add, WrapFlags::NUW, whole, extra)
}

/// The same, for a multiple of the scale.
fn whole_extent(builder: &mut Builder, bytes: Value, scale: u64) -> Value {
    if scale == 1 { bytes } else { builder.with(BinaryOp::UDiv, bytes, scale) }
}

impl Rewriter<'_> {
    /// The cells of a range, if they are known and few enough to handle one by one.
    fn few_cells(&self, position: Position, length: Option<u64>) -> Option<Vec<(u64, Cell)>> {
        let most = if self.plan.for_size { MOST_UNROLLED_FOR_SIZE } else { MOST_UNROLLED_FOR_SPEED };
        Some(position.cells(length?).take(most + 1).collect::<Vec<_>>()).filter(|cells| cells.len() <= most)
    }

    /// Calls a loop over the cells of a range. `is_whole` says that a variable length is a multiple of the period.
    fn call_loop(&mut self, builder: &mut Builder, task: BulkOp, position: Position, args: &[Value], is_whole: bool) {
        let (layout, stride) = (position.layout, position.stride());
        let Some((&length, pointers)) = args.split_last().filter(|_| layout.has_cells()) else { return };
        let (span, known_strides) = match builder.function.small_constant(length) {
            Some(bytes) => {
                let strides = layout.extent(bytes).div_ceil(stride);
                (builder.constant_like(length, Int::from(strides) * stride), strides)
            }
            None if is_whole => (whole_extent(builder, length, layout.scale), layout.period / layout.scale / stride),
            None => {
                let (bytes, unit) = (self.plan.layouts.points_to.multiples.of(self.id, length), layout.scale * stride);
                (extent(builder, length, layout.scale), if bytes.is_multiple_of(unit) { bytes / unit } else { 1 })
            }
        };
        let most = if self.plan.for_size { 1 } else { MOST_PER_ITERATION };
        let per_iteration = (1..=most).rev().find(|&count| known_strides.is_multiple_of(count)).unwrap_or(1);
        if task == BulkOp::Clear {
            self.routines.cleared_fields.extend(layout.fields());
        }
        let routine = Routine::Loop(CellLoop { task, stride, per_iteration });
        self.routines.run(builder, routine, &[pointers, &[span]].concat(), false);
    }

    /// Takes to, from and length.
    pub fn copy(&mut self, builder: &mut Builder, args: &[Value], may_overlap: bool) {
        let (to, from, position) = (args[0], args[1], self.position(args[0]));
        let cells = self.few_cells(position, builder.function.small_constant(args[2]));
        let Some(cells) = cells.filter(|cells| !may_overlap || cells.len() <= MOST_HELD) else {
            let task = if may_overlap { BulkOp::Move } else { BulkOp::Copy };
            return self.call_loop(builder, task, position, args, true);
        };
        let layout = position.layout;
        for batch in cells.chunks(if may_overlap { MOST_HELD } else { 1 }) {
            let load = |&(distance, cell): &(u64, Cell)| {
                let address = builder.offset(from, distance / layout.scale);
                self.load_cell(builder, layout, address, cell)
            };
            let values: Vec<Value> = batch.iter().map(load).collect();
            store_cells(builder, to, layout.scale, batch, &values);
        }
    }

    pub fn blind(&mut self, builder: &mut Builder, op: BlindOp, args: &[Value]) {
        let position = self.position(args[0]);
        match op {
            BlindOp::Copy => self.call_loop(builder, BulkOp::Copy, position, args, false),
            BlindOp::Swap => self.call_loop(builder, BulkOp::Swap, position, args, false),
            BlindOp::Clear => self.call_loop(builder, BulkOp::Clear, position, &[args[0], args[args.len() - 1]], false),
        }
    }

    /// Zeroes every cell that starts within the range.
    pub fn clear(&mut self, builder: &mut Builder, position: Position, to: Value, length: Value, is_whole: bool) {
        match self.few_cells(position, builder.function.small_constant(length)) {
            Some(cells) => clear_cells(builder, to, position.layout.scale, &cells),
            None => self.call_loop(builder, BulkOp::Clear, position, &[to, length], is_whole),
        }
    }

    pub fn fill(&mut self, builder: &mut Builder, to: Value, byte: Value, length: Value) {
        let position = self.position(to);
        let (period, scale, bytes) =
            (position.layout.period, position.layout.scale, builder.function.small_constant(length));
        if builder.function.small_constant(byte) == Some(0) {
            return self.clear(builder, position, to, length, true);
        }
        if period == 0 || self.few_cells(position, bytes).is_some() {
            return fill_cells(builder, position, to, byte, bytes.unwrap_or(0));
        }
        let whole = bytes.map_or(length, |bytes| builder.constant_like(length, bytes - bytes % period));
        let span = whole_extent(builder, whole, scale);
        let end = builder.value(Op::Offset { scale: 1, flags: WrapFlags::all() }, &[to, span], self.plan.pointer_width);
        let cells: Vec<_> = position.cells(period).collect();
        let values = Vec::from_iter(cells.iter().map(|(_, cell)| repeat_byte(builder, byte, cell.width())));
        let fill_periods = |builder: &mut Builder| {
            builder.repeat(&[to], |builder, state| {
                store_cells(builder, state[0], scale, &cells, &values);
                let next = builder.offset(state[0], period / scale);
                ([next].as_slice().into(), builder.compare(Predicate::Less(View::Unsigned), next, end))
            });
            Values::new()
        };
        let any = builder.compare_with(Predicate::NotEqual, whole, 0);
        builder.either(any, fill_periods, |_| Values::new());
        fill_cells(builder, position, end, byte, bytes.map_or(0, |bytes| bytes % period));
    }
}

pub fn clear_cells(builder: &mut Builder, to: Value, scale: u64, cells: &[(u64, Cell)]) {
    let zeroes: Vec<Value> = cells.iter().map(|(_, cell)| builder.constant(cell.width(), 0)).collect();
    store_cells(builder, to, scale, cells, &zeroes);
}

fn fill_cells(builder: &mut Builder, position: Position, to: Value, byte: Value, length: u64) {
    let cells: Vec<_> = position.cells(length).collect();
    let values = Vec::from_iter(cells.iter().map(|(_, cell)| repeat_byte(builder, byte, cell.width())));
    store_cells(builder, to, position.layout.scale, &cells, &values);
}

/// The value all of whose bytes are `byte`.
pub fn repeat_byte(builder: &mut Builder, byte: Value, width: u32) -> Value {
    let (wide, ones) = (builder.resize(byte, width, View::Unsigned), builder.constant(width, mask(width) / 255));
    if width == 8 { wide } else { builder.with_flags(BinaryOp::Mul, WrapFlags::NUW, wide, ones) }
}

fn store_cells(builder: &mut Builder, to: Value, scale: u64, cells: &[(u64, Cell)], values: &[Value]) {
    for (&(distance, cell), &value) in cells.iter().zip(values) {
        let address = builder.offset(to, distance / scale);
        builder.effect(Op::StoreCell(cell.field), &[address, value]);
    }
}
