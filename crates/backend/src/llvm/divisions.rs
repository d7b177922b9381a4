//! Keeps a division that faults from being optimised away.
//!
//! The machine stops at a division by zero, but LLVM removes one that it can see coming, and the program then goes on
//! with any value. So each division by a variable is preceded by a call that takes "the divisor is zero". If the
//! optimiser makes that true, the call becomes an abort. Otherwise it becomes nothing, and costs no step.

use inkwell::IntPredicate;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, FunctionValue, InstructionOpcode};

pub const CHECK: &str = "__topdeck_divisor_is_zero";
/// Takes "the divisor is -1" and "the dividend is the least integer", and counts if the first becomes true.
pub const SIGNED_CHECK: &str = "__topdeck_quotient_overflows";

/// LLVM's encoding of `memory(inaccessiblemem: write)`: the call must stay, but touches nothing of the program's.
const WRITES_ONLY_ITS_OWN_MEMORY: u64 = 0b1000;

pub fn mark(module: &Module) -> Result<(), crate::Error> {
    use InstructionOpcode::*;
    let (check, signed_check) = (declare(module, CHECK, 1), declare(module, SIGNED_CHECK, 2));
    let builder = module.get_context().create_builder();
    let equals = |a, b| builder.build_int_compare(IntPredicate::EQ, a, b, "").map(Into::into);
    let blocks = module.get_functions().flat_map(FunctionValue::get_basic_block_iter);
    let instructions = blocks.flat_map(|block| block.get_instructions());
    for division in instructions.filter(|it| matches!(it.get_opcode(), UDiv | SDiv | URem | SRem)) {
        let operands = [0, 1].map(|index| division.get_operand(index).and_then(|operand| operand.value()));
        let [Some(BasicValueEnum::IntValue(dividend)), Some(BasicValueEnum::IntValue(divisor))] = operands else {
            continue;
        };
        let of = divisor.get_type();
        let is_variable = !divisor.is_constant_int();
        builder.position_before(&division);
        if is_variable || divisor.is_null() {
            builder.build_call(check, &[equals(divisor, of.const_zero())?], "")?;
        }
        if is_variable && matches!(division.get_opcode(), SDiv | SRem) {
            let top = of.const_int((of.get_bit_width() - 1).into(), false);
            let least = builder.build_left_shift(of.const_int(1, false), top, "")?;
            builder.build_call(signed_check, &[equals(divisor, of.const_all_ones())?, equals(dividend, least)?], "")?;
        }
    }
    Ok(())
}

fn declare<'c>(module: &Module<'c>, name: &str, conditions: usize) -> FunctionValue<'c> {
    let context = module.get_context();
    let signature = context.void_type().fn_type(&vec![context.bool_type().into(); conditions], false);
    let check = module.add_function(name, signature, None);
    let attributes = [("memory", WRITES_ONLY_ITS_OWN_MEMORY), ("nounwind", 0), ("nocallback", 0), ("nomerge", 0)];
    for (name, value) in attributes {
        let attribute = context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value);
        check.add_attribute(AttributeLoc::Function, attribute);
    }
    check.add_attribute(AttributeLoc::Function, context.create_string_attribute("call-inline-cost", "0"));
    check
}
