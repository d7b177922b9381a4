//! Keeps a division by zero from being optimised away.
//!
//! The machine stops at a division by zero, but LLVM removes one that it can see coming, and the program then goes on
//! with any value. So each division by a variable is preceded by a call that takes "the divisor is zero". If the
//! optimiser makes that true, the call becomes an abort. Otherwise it becomes nothing, and costs no step.

use inkwell::IntPredicate;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::BuilderError;
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, FunctionValue, InstructionOpcode};

pub const CHECK: &str = "__topdeck_divisor_is_zero";

/// LLVM's encoding of `memory(inaccessiblemem: write)`: the call must stay, but touches nothing of the program's.
const WRITES_ONLY_ITS_OWN_MEMORY: u64 = 0b1000;

pub fn mark(module: &Module) -> Result<(), BuilderError> {
    use InstructionOpcode::*;
    let context = module.get_context();
    let check = module.add_function(CHECK, context.void_type().fn_type(&[context.bool_type().into()], false), None);
    let attributes = [("memory", WRITES_ONLY_ITS_OWN_MEMORY), ("nounwind", 0), ("nocallback", 0), ("nomerge", 0)];
    for (name, value) in attributes {
        let attribute = context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value);
        check.add_attribute(AttributeLoc::Function, attribute);
    }
    check.add_attribute(AttributeLoc::Function, context.create_string_attribute("call-inline-cost", "0"));

    let builder = context.create_builder();
    let blocks = module.get_functions().flat_map(FunctionValue::get_basic_block_iter);
    let instructions = blocks.flat_map(|block| block.get_instructions());
    for division in instructions.filter(|it| matches!(it.get_opcode(), UDiv | SDiv | URem | SRem)) {
        let divisor = division.get_operand(1).and_then(|operand| operand.value());
        let Some(BasicValueEnum::IntValue(divisor)) = divisor else { continue };
        if !divisor.is_constant_int() || divisor.is_null() {
            builder.position_before(&division);
            let is_zero = builder.build_int_compare(IntPredicate::EQ, divisor, divisor.get_type().const_zero(), "")?;
            builder.build_call(check, &[is_zero.into()], "")?;
        }
    }
    Ok(())
}
