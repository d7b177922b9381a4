//! Undoes the tricks with sign bits that spare a processor a branch. Here a comparison is cheaper than a shift, and a
//! branch than an and.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::int::*;
use crate::ir::BinaryOp::*;
use crate::ir::*;

pub fn simplify_signs(function: &mut Function) {
    function.rewrite(|builder, inst| {
        let view = match inst.op {
            Op::Binary(AShr, _) => View::Signed,
            Op::Binary(LShr, _) => View::Unsigned,
            _ => return None,
        };
        let width = builder.width(inst.args[0]);
        builder.function.small_constant(inst.args[1]).filter(|&count| count == u64::from(width - 1) && count > 0)?;
        let is_negative = builder.is_negative(inst.args[0]);
        Some(smallvec![builder.resize(is_negative, width, view)])
    });

    let is_mask = |inst: &&Inst| inst.op == Op::SExt && function.width(inst.args[0]) == 1;
    let masks: FxHashMap<_, _> = function.insts().filter(is_mask).map(|inst| (inst.results[0], inst.args[0])).collect();
    function.rewrite(|builder, inst| {
        let Op::Binary(Or, _) = inst.op else { return None };
        let (side, &condition) = (0..2).find_map(|side| Some((side, masks.get(&inst.args[side])?)))?;
        let ones = builder.constant_like(inst.results[0], Int::NEG_ONE);
        Some(smallvec![builder.select(condition, ones, inst.args[1 - side])])
    });
}
