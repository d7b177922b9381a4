//! Keeps a division that faults from being optimised away.
//!
//! The machine stops at a division by zero, but LLVM removes one that it can see coming, and the program then goes on
//! with any value. So each division by a variable is preceded by a call that takes "the divisor is zero". If the
//! optimiser makes that true, the call becomes an abort. Otherwise it becomes nothing, and costs no step.

use inkwell::IntPredicate;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{SDiv, SRem, UDiv, URem};
use inkwell::values::{BasicValueEnum, InstructionValue, Operand};

use super::ffi::{Node, Opcode::*, definitions};
use super::undefined::declare;

pub const CHECK: &str = "__topdeck_divisor_is_zero";
/// Takes "the divisor is -1" and "the dividend is the least integer", and counts if the first becomes true.
pub const SIGNED_CHECK: &str = "__topdeck_quotient_overflows";

/// LLVM's encoding of `memory(inaccessiblemem: write)`: the call must stay, but touches nothing of the program's.
const WRITES_ONLY_ITS_OWN_MEMORY: u64 = 0b1000;

pub fn mark(module: &Module) -> Result<(), crate::Error> {
    let (context, attributes) = (module.get_context(), [("memory", WRITES_ONLY_ITS_OWN_MEMORY), ("nomerge", 0)]);
    let taking = |conditions| context.void_type().fn_type(&vec![context.bool_type().into(); conditions], false);
    let [check, signed_check] =
        [(CHECK, 1), (SIGNED_CHECK, 2)].map(|it| declare(module, it.0, taking(it.1), &attributes));
    let builder = context.create_builder();
    let equals = |a, b| builder.build_int_compare(IntPredicate::EQ, a, b, "").map(Into::into);
    let divides = |inst: &Node| matches!(inst.opcode(), Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem));
    for division in definitions(module).flat_map(Node::body).filter(divides).filter(|it| !it.ty().is_vector()) {
        let [dividend, divisor] = [0, 1].map(|index| division.operand(index).as_value().into_int_value());
        let of = divisor.get_type();
        let is_variable = !divisor.is_constant_int();
        builder.position_before(&division.as_instruction());
        if is_variable && matches!(division.opcode(), Some(LLVMSDiv | LLVMSRem)) {
            let top = of.const_int((of.get_bit_width() - 1).into(), false);
            let least = builder.build_left_shift(of.const_int(1, false), top, "")?;
            builder.build_call(signed_check, &[equals(divisor, of.const_all_ones())?, equals(dividend, least)?], "")?;
        }
        if is_variable || divisor.is_null() {
            builder.build_call(check, &[equals(divisor, of.const_zero())?], "")?;
        }
    }
    Ok(())
}

/// Whether the division after a check is gone. Even at -O0, LLVM works out `0 / x` and `7 / (x & 1)` from their ranges.
pub fn is_folded(check: Node) -> bool {
    let divides = |inst: &InstructionValue| matches!(inst.get_opcode(), UDiv | SDiv | URem | SRem);
    let divisor = check.as_instruction().get_next_instruction().filter(divides).and_then(|inst| inst.get_operand(1));
    !matches!(divisor, Some(Operand::Value(BasicValueEnum::IntValue(divisor))) if !divisor.is_const())
}
