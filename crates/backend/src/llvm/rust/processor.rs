//! Crates see an x86-64 target, and use its instructions. The machine acts as one that has no extensions.

use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, IntValue};

use crate::Error;
use crate::llvm::ffi::{Node, Opcode, definitions};

const ABORT: &str = "__topdeck_abort";

/// The operands of `div`, as big integers write it: the remainder and quotient, then the divisor, high and low words.
const DIVISION: &str = "=&{dx},=&{ax},r,0,1";

/// Spells out wide arithmetic, and makes `cpuid` and `xgetbv` give zeros. An instruction of an extension stops the run,
/// as it would on a processor without it. Otherwise code that is never chosen would stop the build.
pub fn replace_instructions(module: &Module) -> Result<(), Error> {
    let builder = module.get_context().create_builder();
    let mut replaced = Vec::new();
    for function in definitions(module) {
        for call in function.body().filter(|inst| inst.is(Opcode::LLVMCall)) {
            let (callee, name) = (call.callee(), call.callee().name());
            let assembly = if callee.is_assembly() { callee.assembly_text() } else { String::new() };
            builder.position_before(&call.as_instruction());
            let result = if assembly.starts_with("div ") && callee.assembly_constraints().starts_with(DIVISION) {
                Some(pair(&builder, call, divide(module, &builder, call)?)?)
            } else if name.starts_with("llvm.x86.addcarry.") || name.starts_with("llvm.x86.subborrow.") {
                Some(pair(&builder, call, carry(module, &builder, call, name.contains("add"))?)?)
            } else if assembly.contains("cpuid") || name == "llvm.x86.xgetbv" {
                None
            } else if name.starts_with("llvm.x86.") && needs_extension(module, function) {
                abort(module, &builder, &format!("the card machine lacks the x86 instruction `{name}`"))?;
                None
            } else {
                continue;
            };
            if call.ty().is_sized() {
                call.replace_uses(result.unwrap_or_else(|| call.ty().as_basic().const_zero()));
            }
            replaced.push(call.as_instruction());
        }
    }
    replaced.into_iter().for_each(|call| call.erase_from_basic_block());
    Ok(())
}

/// The three arguments, with room for a product of two words.
fn widened<'c>(module: &Module<'c>, builder: &Builder<'c>, call: Node) -> Result<[IntValue<'c>; 3], Error> {
    let wide = module.get_context().i128_type();
    let widen = |index| builder.build_int_z_extend(call.operand(index).as_value().into_int_value(), wide, "");
    Ok([widen(0)?, widen(1)?, widen(2)?])
}

fn word_width<'c>(module: &Module<'c>, call: Node) -> IntValue<'c> {
    module.get_context().i128_type().const_int(call.operand(1).ty().bits().unwrap_or(0).into(), false)
}

fn divide<'c>(module: &Module<'c>, builder: &Builder<'c>, call: Node) -> Result<[IntValue<'c>; 2], Error> {
    let [divisor, high, low] = widened(module, builder, call)?;
    let dividend = builder.build_int_add(builder.build_left_shift(high, word_width(module, call), "")?, low, "")?;
    Ok([builder.build_int_unsigned_rem(dividend, divisor, "")?, builder.build_int_unsigned_div(dividend, divisor, "")?])
}

/// The carry or borrow, and the sum or difference. Any byte but zero counts as a carry in.
fn carry<'c>(module: &Module<'c>, builder: &Builder<'c>, call: Node, adds: bool) -> Result<[IntValue<'c>; 2], Error> {
    use inkwell::IntPredicate::{NE, ULT};
    let [carried, left, right] = widened(module, builder, call)?;
    let is_carried = builder.build_int_compare(NE, carried, carried.get_type().const_zero(), "")?;
    let right = builder.build_int_add(right, builder.build_int_z_extend(is_carried, right.get_type(), "")?, "")?;
    if adds {
        let sum = builder.build_int_add(left, right, "")?;
        return Ok([builder.build_right_shift(sum, word_width(module, call), false, "")?, sum]);
    }
    Ok([builder.build_int_compare(ULT, left, right, "")?, builder.build_int_sub(left, right, "")?])
}

/// The struct of two integers that the call gives.
fn pair<'c>(builder: &Builder<'c>, call: Node, members: [IntValue<'c>; 2]) -> Result<BasicValueEnum<'c>, Error> {
    let mut pair = call.ty().as_basic().into_struct_type().const_zero();
    for (index, member) in (0_u32..).zip(members) {
        let of = call.ty().part(index.into()).as_basic().into_int_type();
        let member = builder.build_int_cast_sign_flag(member, of, false, "")?;
        pair = builder.build_insert_value(pair, member, index, "")?.into_struct_value();
    }
    Ok(pair.into())
}

fn abort<'c>(module: &Module<'c>, builder: &Builder<'c>, reason: &str) -> Result<(), Error> {
    let context = module.get_context();
    let signature = context.void_type().fn_type(&[context.ptr_type(AddressSpace::default()).into()], false);
    let abort = module.get_function(ABORT).unwrap_or_else(|| module.add_function(ABORT, signature, None));
    let reason = builder.build_global_string_ptr(reason, "")?.as_pointer_value();
    Ok(builder.build_call(abort, &[reason.into()], "").map(drop)?)
}

/// rustc lists only the features that a function has beyond those of every x86-64.
fn needs_extension(module: &Module, function: Node) -> bool {
    let features = module.get_function(&function.name());
    let features = features.and_then(|it| it.get_string_attribute(AttributeLoc::Function, "target-features"));
    features.is_some_and(|list| {
        list.get_string_value().to_string_lossy().split(',').any(|name| !["", "+sse", "+sse2"].contains(&name))
    })
}
