//! What the instructions of one function show about their pointers, with no analysis.

use rustc_hash::FxHashSet;

use crate::analysis::Cfg;
use crate::int::*;
use crate::ir::*;

/// Objects are placed high enough for a pointer to go this many bytes before them.
pub const NEAR_OFFSET: u64 = 256;
/// A block that is to be rebased often has up to this many spare bytes at its start.
pub const SPARE_ELEMENT: u64 = 8;
/// A larger factor of a length is not taken to be the size of an element.
const LARGEST_ELEMENT: u64 = 1 << 16;
/// Masks below this test alignment.
pub const SMALL_MASK: u64 = 1024;
/// Offsets from this size up may wrap around the address space.
pub const HUGE_OFFSET: u64 = 1 << 28;

/// The distance in bytes that an `Offset` covers, if its index is a constant.
pub fn constant_offset(function: &Function, index: Value, scale: i64) -> Option<i64> {
    (function.constant(index)? * scale).signed(function.width(index)).to_i64()
}

/// The number, if the instruction makes a pointer of one, as `(void *)-1` does.
pub fn mark_of(function: &Function, inst: &Inst) -> Option<Value> {
    inst.args.first().copied().filter(|&number| inst.op == Op::IntToPtr && function.is_constant(number))
}

/// The factors, if the instruction multiplies a count by the size of an element. Such a length is taken not to wrap,
/// which `guards` has a simulator check.
pub fn count_and_size(function: &Function, inst: &Inst) -> Option<(Value, u64)> {
    let size = matches!(inst.op, Op::Binary(BinaryOp::Mul, _)).then(|| function.constant(inst.args[1]))??.to_u64()?;
    (size < LARGEST_ELEMENT && size > 0 && !size.is_power_of_two()).then_some((inst.args[0], size))
}

/// Whether an offset is evidently backward: by a negative constant, or by `-x` or `c - x`, or a multiple of that.
pub fn leads_back(function: &Function, definitions: &Definitions, index: Value, scale: i64) -> bool {
    match constant_offset(function, index, scale) {
        Some(step) => step < 0,
        None => minuend(function, definitions, index).is_some() != (scale < 0),
    }
}

/// The `c`, if the value is `c - x` or a multiple of that.
pub fn minuend(function: &Function, definitions: &Definitions, value: Value) -> Option<Int> {
    let Inst { op, args, .. } = definitions[value]?;
    let number = |index: usize| function.constant(args[index]).map(|number| number.signed(function.width(value)));
    match op {
        Op::Binary(BinaryOp::Sub, _) => number(0),
        Op::Binary(BinaryOp::Mul | BinaryOp::Xor, _) if number(1).is_some_and(|it| it.is_negative()) => Some(Int::ZERO),
        Op::Binary(BinaryOp::Mul | BinaryOp::Shl, _) | Op::SExt => minuend(function, definitions, args[0]),
        _ => None,
    }
}

/// The pointers that are used, themselves or after more offsets, other than as the address of a load or store.
pub fn kept_values(function: &Function) -> FxHashSet<Value> {
    let mut kept: FxHashSet<Value> =
        function.blocks.values().flat_map(|block| &block.terminator.args).copied().collect();
    for inst in Cfg::new(function).order.iter().rev().flat_map(|&block| function[block].insts.iter().rev()) {
        let passes_on = matches!(inst.op, Op::Offset { .. }) && !kept.contains(&inst.results[0]);
        kept.extend(&inst.args[usize::from(passes_on || matches!(inst.op, Op::Load | Op::Store))..]);
    }
    kept
}

/// The pointers that an instruction reads or writes through, and the length if that may be zero.
pub fn accessed<'a>(function: &Function, inst: &'a Inst) -> (&'a [Value], Option<Value>) {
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

/// Whether this is a call that gives a block of the heap.
pub fn allocates(program: &Program, inst: &Inst) -> bool {
    matches!(inst.op, Op::Call(callee) if program[callee].allocator.is_some()) && !inst.results.is_empty()
}
