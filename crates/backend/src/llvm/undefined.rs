//! Gives what C leaves undefined the meaning that it has on x86, before LLVM's optimiser can assume it away.
//!
//! Afterwards no arithmetic of the program makes poison. So every promise about it that LLVM adds later is one that
//! it has proved, and the import may believe it.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType, VectorType};
use inkwell::values::{BasicValueEnum, FunctionValue};

use super::ffi::{AddressFlag, Node, Opcode::*, TypeKind, definitions, symbols};
use crate::int::*;

type Result<T> = std::result::Result<T, crate::Error>;

/// The names of the functions that stand for `fptosi` and `fptoui` start so. LLVM cannot see into them.
pub const TO_SIGNED: &str = "__topdeck_fptosi.";
pub const TO_UNSIGNED: &str = "__topdeck_fptoui.";

pub const HEAP_FUNCTIONS: [&str; 4] = ["malloc", "calloc", "realloc", "aligned_alloc"];

/// The attribute of functions that come straight from a front end, with no optimiser between.
pub const UNOPTIMISED: &str = "topdeck-unoptimised";
/// Stands where the front end has folded what it should have left to the processor, and aborts.
pub const FOLDED: &str = "__topdeck_folded_to_poison";

/// The second argument of each says whether some first one gives poison.
const POISONING_INTRINSICS: [&str; 3] = ["llvm.abs.", "llvm.ctlz.", "llvm.cttz."];

pub fn define(module: &Module) -> Result<()> {
    for function in symbols(module).into_iter().filter(|symbol| symbol.is_function() && symbol.is_declaration()) {
        // LLVM would take an unused block to have been granted, and a power to be a product, which sets no `errno`.
        if HEAP_FUNCTIONS.iter().chain(&["pow", "powf"]).any(|&name| function.name() == name) {
            function.add_attribute("nobuiltin");
        }
    }
    definitions(module).try_for_each(|function| define_in(module, function))
}

pub fn define_in(module: &Module, function: Node) -> Result<()> {
    let builder = module.get_context().create_builder();
    // Or LLVM would remove an access through a null pointer, and the tests that follow one.
    function.add_attribute("null_pointer_is_valid");
    for inst in function.body() {
        replace_poison(module, &builder, function, inst)?;
        // What is replaced stays behind, with no user.
        match inst.opcode() {
            Some(LLVMAdd | LLVMSub | LLVMMul) => let_wrap(inst),
            Some(LLVMShl | LLVMLShr | LLVMAShr) => {
                let_wrap(inst);
                reduce_count(&builder, inst)?;
            }
            Some(LLVMSDiv | LLVMSRem) if is_minus_one(inst.operand(1)) => {
                inst.replace_uses(negate(&builder, inst)?);
                inst.as_instruction().set_operand(0, inst.operand(1).as_value());
            }
            // Pointers leave their objects, null has members, and an unsigned index may wrap to lead back.
            Some(LLVMGetElementPtr) => {
                inst.clear_address_flag(AddressFlag::InBounds);
                inst.clear_address_flag(AddressFlag::NoUnsignedWrap);
            }
            Some(LLVMFPToSI | LLVMFPToUI) => inst.replace_uses(hide_conversion(module, &builder, inst)?),
            Some(LLVMCall) if POISONING_INTRINSICS.iter().any(|name| inst.callee().name().starts_with(name)) => {
                inst.as_instruction().set_operand(1, module.get_context().bool_type().const_zero());
            }
            _ => {}
        }
    }
    Ok(())
}

/// LLVM takes what `puts` or `strlen` is given to be readable, and so would drop the null from `(c ? 0 : p)->name`.
/// The module's local variables must be in SSA values.
pub fn keep_null_arguments(module: &Module) -> Result<()> {
    let may_be_null = |mut pointer: Node| {
        while pointer.is(LLVMGetElementPtr) {
            pointer = pointer.operand(0);
        }
        pointer.ty().kind() == TypeKind::LLVMPointerTypeKind && !pointer.is_constant() && !pointer.is(LLVMAlloca)
    };
    for call in definitions(module).flat_map(Node::body).filter(|inst| inst.is_call()) {
        let is_external = call.callee().is_function() && call.callee().is_declaration();
        if is_external && !call.callee().name().starts_with("llvm.") && call.arguments().into_iter().any(may_be_null) {
            call.add_call_attribute("nobuiltin");
        }
    }
    Ok(())
}

/// Lets the offsets wrap that the program tests for it: `p + n < p`, and `&p->link == NULL` after a `container_of`.
/// The module's local variables must be in SSA values.
pub fn keep_tests_for_wrapping(module: &Module) -> Result<()> {
    let is_offset = |value: Node| value.is_instruction() && value.is(LLVMGetElementPtr);
    for test in definitions(module).flat_map(Node::body).filter(|inst| inst.is(LLVMICmp)) {
        for (offset, other) in [(0, 1), (1, 0)].map(|(own, other)| (test.operand(own), test.operand(other))) {
            if is_offset(offset) && (offset.operand(0) == other || other.is_constant() && other.is_blank()) {
                offset.clear_address_flag(AddressFlag::NoSignedWrap);
            }
        }
    }
    Ok(())
}

/// In IR that has been optimised already, a `nuw` may have been derived from the `nsw` beside it.
fn let_wrap(inst: Node) {
    if inst.has_nsw() {
        inst.clear_wrap_flags();
    }
}

/// A shift takes its count modulo the width.
fn reduce_count(builder: &Builder, shift: Node) -> Result<()> {
    let (count, of) = (shift.operand(1), shift.ty());
    let Some(width) = of.bits().or_else(|| of.part(0).bits()) else { return Ok(()) };
    if count.number().is_some_and(|count| count < width.into()) {
        return Ok(());
    }
    builder.position_before(&shift.as_instruction());
    let reduced: BasicValueEnum = match count.as_value() {
        BasicValueEnum::IntValue(count) => {
            builder.build_int_unsigned_rem(count, count.get_type().const_int(width.into(), false), "")?.into()
        }
        BasicValueEnum::VectorValue(counts) => {
            let width = counts.get_type().get_element_type().into_int_type().const_int(width.into(), false);
            let widths = VectorType::const_vector(&vec![width; counts.get_type().get_size() as usize]);
            builder.build_int_unsigned_rem(counts, widths, "")?.into()
        }
        _ => return Ok(()),
    };
    shift.as_instruction().set_operand(1, reduced);
    Ok(())
}

fn is_minus_one(value: Node) -> bool {
    value.number().zip(value.ty().bits()).is_some_and(|(number, width)| number.unsigned(width) == mask(width))
}

/// What a division by -1, or its remainder, comes to. LLVM would promise that the negation does not wrap.
fn negate<'c>(builder: &Builder<'c>, division: Node) -> Result<BasicValueEnum<'c>> {
    let dividend = division.operand(0).as_value().into_int_value();
    builder.position_before(&division.as_instruction());
    Ok(if division.is(LLVMSRem) { dividend.get_type().const_zero() } else { builder.build_int_neg(dividend, "")? }
        .into())
}

fn hide_conversion<'c>(module: &Module<'c>, builder: &Builder<'c>, conversion: Node) -> Result<BasicValueEnum<'c>> {
    let (float, result) = (conversion.operand(0).as_value(), conversion.as_value().get_type());
    let prefix = if conversion.is(LLVMFPToSI) { TO_SIGNED } else { TO_UNSIGNED };
    let name = format!("{prefix}{}.{}", conversion.operand(0).ty().text(), conversion.ty().text());
    builder.position_before(&conversion.as_instruction());
    call_opaque((module, builder), &name, Some(float), result)
}

pub fn attribute(module: &Module, name: &str, value: u64) -> Attribute {
    module.get_context().create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
}

/// A function that only the import knows. It costs nothing to the inliner.
pub fn declare<'c>(
    module: &Module<'c>,
    name: &str,
    of: FunctionType<'c>,
    attributes: &[(&str, u64)],
) -> FunctionValue<'c> {
    module.get_function(name).unwrap_or_else(|| {
        let function = module.add_function(name, of, None);
        let attributes = attributes.iter().chain(&[("nounwind", 0), ("nocallback", 0)]);
        let cost = module.get_context().create_string_attribute("call-inline-cost", "0");
        for attribute in attributes.map(|&(name, value)| attribute(module, name, value)).chain([cost]) {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
        function
    })
}

/// Calls such a function that has no effect, and whose result LLVM therefore cannot know.
pub fn call_opaque<'c>(
    (module, builder): (&Module<'c>, &Builder<'c>),
    name: &str,
    argument: Option<BasicValueEnum<'c>>,
    result: BasicTypeEnum<'c>,
) -> Result<BasicValueEnum<'c>> {
    let of = result.fn_type(argument.map(|it| it.get_type().into()).as_slice(), false);
    let function = declare(module, name, of, &[("memory", 0), ("willreturn", 0), ("nofree", 0), ("nosync", 0)]);
    Ok(builder.build_call(function, argument.map(Into::into).as_slice(), "")?.try_as_basic_value().unwrap_basic())
}

/// A front end folds `1 << 40` and `(int)1e20` to poison itself, and what x86 would give is then lost. An optimiser
/// leaves poison only where the value does not matter.
fn replace_poison<'c>(module: &Module<'c>, builder: &Builder<'c>, function: Node, inst: Node) -> Result<()> {
    for (index, operand) in (0..).zip(inst.operands()).filter(|(_, it)| it.is_poison() && it.ty().bits().is_some()) {
        inst.as_instruction().set_operand(index, operand.as_value().get_type().const_zero());
        if function.has_marker(UNOPTIMISED) && !inst.is(LLVMSelect) {
            let signature = module.get_context().void_type().fn_type(&[], false);
            let folded = module.get_function(FOLDED).unwrap_or_else(|| module.add_function(FOLDED, signature, None));
            let place =
                if inst.is(LLVMPHI) { inst.incoming()[index as usize].0.instructions().last() } else { Some(inst) };
            builder.position_before(&place.expect("a block has a terminator").as_instruction());
            builder.build_call(folded, &[], "")?;
        }
    }
    Ok(())
}
