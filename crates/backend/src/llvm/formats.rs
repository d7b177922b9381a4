//! Takes apart calls of `printf` and `scanf` whose format is a constant.
//!
//! A general `printf` holds every conversion, floats included, and that is thousands of cards. The C library builds it
//! from small pieces (`print.h` and `scan.h` in `crates/toolchain/runtime/src/stdio`), and here a call becomes calls of
//! just the pieces that its format names. Whatever is unusual, in the format or in the arguments, is left to the
//! general function.

mod plan;
mod print;
mod scan;

use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::{Builder, BuilderError};
use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetData;
use inkwell::types::{BasicMetadataTypeEnum, FunctionType, IntType};
use inkwell::values::{
    BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, FunctionValue, GlobalValue, InstructionValue, PointerValue,
};
use rustc_hash::FxHashMap;

use super::ffi::{Node, Opcode, TypeKind, definitions};
use plan::{Argument, Call, Operand, Piece};

/// Text for standard output takes two instructions a character, which is as few cards as data would and fewer steps.
/// Text that is long, or that adds this many characters by being repeated, is kept once as data instead.
const LONGEST_SPELT_TEXT: usize = 64;
const MOST_REPEATED_CHARACTERS: usize = 24;
/// Text of up to this many characters is no longer than the call that would print it.
const CALL_LENGTH: usize = 4;
/// A piece with more calls than this is not inlined. Its copies would save few steps for many cards, and LLVM takes
/// quadratic time over thousands of them in one function.
const MOST_INLINED_CALLS: usize = 100;

/// Call this on the program, before the C library is linked to it.
pub fn rewrite(module: &Module) -> Result<(), crate::Error> {
    let layout = TargetData::create(&module.get_data_layout().as_str().to_string_lossy());
    let pointer_bits = 8 * layout.get_pointer_byte_size(None);
    let globals = module.get_globals().map(|global| (global.as_pointer_value(), global)).collect();
    let library = module.get_functions().filter(|function| function.as_global_value().is_declaration());
    let library: FxHashMap<_, _> =
        library.map(|function| (function.as_global_value().as_pointer_value(), function)).collect();

    let mut sites = Vec::new();
    let mut passes_floats = invokes_with_floats(module);
    let blocks = module.get_functions().flat_map(FunctionValue::get_basic_block_iter);
    for instruction in blocks.flat_map(|block| block.get_instructions()) {
        let Ok(call) = CallSiteValue::try_from(instruction) else { continue };
        let operand = |index| instruction.get_operand(index).and_then(|operand| operand.value());
        let callee =
            operand(instruction.get_num_operands() - 1).and_then(|callee| library.get(&callee.into_pointer_value()));
        let name = callee.map(|callee| callee.get_name().to_string_lossy()).unwrap_or_default();
        let is_variadic = call.get_called_fn_type().is_var_arg();
        if !is_variadic && !matches!(&*name, "puts" | "fputs") {
            continue;
        }
        let values: Vec<_> = (0..call.count_arguments()).filter_map(operand).collect();
        let arguments: Vec<_> = values.iter().map(|&value| classify(value, &globals)).collect();
        let is_result_used = instruction.get_first_use().is_some();
        let call = Call { name: &name, arguments: &arguments, is_result_used, pointer_bits };
        let returns_int = IntType::try_from(instruction.get_type()).is_ok_and(|int| int.get_bit_width() == 32);
        match returns_int.then(|| print::plan(&call).or_else(|| scan::plan(&call))).flatten() {
            Some(pieces) => sites.push((instruction, pieces)),
            None => passes_floats |= values.iter().any(|value| value.is_float_value()),
        }
    }

    let builder = module.get_context().create_builder();
    let mut writer = Writer { module, builder, uses: FxHashMap::default(), calls: Vec::new() };
    for piece in sites.iter().flat_map(|(_, pieces)| pieces) {
        if let Piece::Output(text) = piece {
            *writer.uses.entry(text.clone()).or_default() += 1;
        }
    }
    for (call, pieces) in sites {
        writer.replace(call, &pieces).expect("the builder has a position");
    }
    writer.keep_common_pieces_whole();
    if !passes_floats {
        writer.leave_out_floats().expect("the builder has a position");
    }
    Ok(())
}

/// C++ that was compiled with exceptions calls by `invoke`, which is always left to the general function.
fn invokes_with_floats(module: &Module) -> bool {
    let invokes = definitions(module).flat_map(Node::body).filter(|inst| inst.is(Opcode::LLVMInvoke));
    let mut arguments = invokes.filter(|invoke| invoke.called_type().is_variadic()).flat_map(Node::arguments);
    arguments.any(|argument| argument.ty().kind() == TypeKind::LLVMDoubleTypeKind)
}

type Globals<'ctx> = FxHashMap<PointerValue<'ctx>, GlobalValue<'ctx>>;

fn classify<'ctx>(value: BasicValueEnum<'ctx>, globals: &Globals<'ctx>) -> Argument {
    match value {
        BasicValueEnum::IntValue(int) => Argument::Integer(int.get_type().get_bit_width()),
        BasicValueEnum::FloatValue(float) if float.get_type() == float.get_type().get_context().f64_type() => {
            Argument::Double
        }
        BasicValueEnum::PointerValue(pointer) if is_standard_output(pointer, globals) => Argument::StandardOutput,
        BasicValueEnum::PointerValue(pointer) => {
            globals.get(&pointer).and_then(|&global| string_literal(global)).map_or(Argument::Pointer, Argument::Text)
        }
        _ => Argument::Other,
    }
}

fn is_standard_output<'ctx>(pointer: PointerValue<'ctx>, globals: &Globals<'ctx>) -> bool {
    let load = pointer.as_instruction().filter(|load| load.get_opcode() == inkwell::values::InstructionOpcode::Load);
    let global = load.and_then(|load| globals.get(&load.get_operand(0)?.value()?.into_pointer_value()));
    global.is_some_and(|global| global.is_declaration() && global.get_name() == c"stdout")
}

fn string_literal(global: GlobalValue) -> Option<Vec<u8>> {
    let BasicValueEnum::ArrayValue(array) = global.get_initializer().filter(|_| global.is_constant())? else {
        return None;
    };
    // LLVM writes the empty string as `zeroinitializer`.
    if array.get_type().const_zero() == array {
        return Some(Vec::new());
    }
    let bytes = array.is_const_string().then(|| array.as_const_string())??;
    Some(bytes[..bytes.iter().position(|&byte| byte == 0)?].to_vec())
}

struct Writer<'a, 'ctx> {
    module: &'a Module<'ctx>,
    builder: Builder<'ctx>,
    /// How many pieces send each text to standard output.
    uses: FxHashMap<Vec<u8>, usize>,
    /// The calls of pieces so far, each with its callee.
    calls: Vec<(FunctionValue<'ctx>, CallSiteValue<'ctx>)>,
}

impl<'ctx> Writer<'_, 'ctx> {
    fn replace(&mut self, call: InstructionValue<'ctx>, pieces: &[Piece]) -> Result<(), BuilderError> {
        // Read only now: an argument may be the result of a call that has since been replaced.
        let arguments: Vec<_> = call.get_operands().flatten().filter_map(|operand| operand.value()).collect();
        self.builder.position_before(&call);
        let mut result = None;
        for piece in pieces {
            match piece {
                Piece::Output(text) => self.output(text)?,
                Piece::Call { name, operands, result_bits } => {
                    let operands = operands.iter().map(|operand| self.operand(operand, &arguments, result));
                    let operands = operands.collect::<Result<Vec<_>, _>>()?;
                    result = self.call(name, &operands, *result_bits)?;
                }
            }
        }
        if call.get_first_use().is_some() {
            let result = result.and_then(|result| result.into_int_value().as_instruction());
            call.replace_all_uses_with(&result.expect("a plan whose result is used ends with a call that gives it"));
        }
        call.erase_from_basic_block();
        Ok(())
    }

    fn output(&mut self, text: &[u8]) -> Result<(), BuilderError> {
        let repeated = text.len() * (self.uses[text] - 1);
        if text.len() > LONGEST_SPELT_TEXT || (text.len() > CALL_LENGTH && repeated > MOST_REPEATED_CHARACTERS) {
            self.call("__topdeck_print_string", &[self.text(text).into()], None)?;
            return Ok(());
        }
        for &byte in text {
            self.call("__topdeck_output", &[self.integer(32).const_int(byte.into(), false).into()], None)?;
        }
        Ok(())
    }

    fn operand(
        &self,
        operand: &Operand,
        arguments: &[BasicValueEnum<'ctx>],
        previous: Option<BasicValueEnum<'ctx>>,
    ) -> Result<BasicValueEnum<'ctx>, BuilderError> {
        let context = self.module.get_context();
        Ok(match *operand {
            Operand::Int(value) => self.integer(32).const_int(u64::from(value.cast_unsigned()), false).into(),
            Operand::Argument(index) => arguments[index],
            Operand::Resized { index, kept, bits, is_signed } => {
                let cast =
                    |value, bits| self.builder.build_int_cast_sign_flag(value, self.integer(bits), is_signed, "");
                cast(cast(arguments[index].into_int_value(), kept)?, bits)?.into()
            }
            Operand::FloatBits(index) => self.builder.build_bit_cast(arguments[index], context.i64_type(), "")?,
            Operand::Text(ref text) => self.text(text).into(),
            Operand::Null => context.ptr_type(AddressSpace::default()).const_null().into(),
            Operand::Previous => previous.expect("the piece before gives a value"),
        })
    }

    fn integer(&self, bits: u32) -> IntType<'ctx> {
        let context = self.module.get_context();
        match bits {
            8 => context.i8_type(),
            16 => context.i16_type(),
            32 => context.i32_type(),
            _ => context.i64_type(),
        }
    }

    fn text(&self, text: &[u8]) -> PointerValue<'ctx> {
        let array = self.module.get_context().const_string(text, true);
        let global = self.module.add_global(array.get_type(), None, ".text");
        global.set_initializer(&array);
        global.set_linkage(Linkage::Private);
        global.set_constant(true);
        global.set_unnamed_addr(true);
        global.set_alignment(1);
        global.as_pointer_value()
    }

    fn signature(&self, parameters: &[BasicMetadataTypeEnum<'ctx>], result_bits: Option<u32>) -> FunctionType<'ctx> {
        match result_bits {
            Some(bits) => self.integer(bits).fn_type(parameters, false),
            None => self.module.get_context().void_type().fn_type(parameters, false),
        }
    }

    /// The call carries its own signature, since the program may have declared a primitive with another.
    fn call(
        &mut self,
        name: &str,
        operands: &[BasicValueEnum<'ctx>],
        result_bits: Option<u32>,
    ) -> Result<Option<BasicValueEnum<'ctx>>, BuilderError> {
        let parameters: Vec<_> = operands.iter().map(|operand| operand.get_type().into()).collect();
        let signature = self.signature(&parameters, result_bits);
        let function =
            self.module.get_function(name).unwrap_or_else(|| self.module.add_function(name, signature, None));
        let operands: Vec<BasicMetadataValueEnum> = operands.iter().map(|&operand| operand.into()).collect();
        let callee = function.as_global_value().as_pointer_value();
        let call = self.builder.build_indirect_call(signature, callee, &operands, "")?;
        self.calls.push((function, call));
        Ok(call.try_as_basic_value().basic())
    }

    fn keep_common_pieces_whole(&self) {
        let mut counts: FxHashMap<FunctionValue, usize> = FxHashMap::default();
        self.calls.iter().for_each(|&(piece, _)| *counts.entry(piece).or_default() += 1);
        let noinline =
            self.module.get_context().create_enum_attribute(Attribute::get_named_enum_kind_id("noinline"), 0);
        for (_, call) in self.calls.iter().filter(|(piece, _)| counts[piece] > MOST_INLINED_CALLS) {
            call.add_attribute(AttributeLoc::Function, noinline);
        }
    }

    /// Overrides the general `printf`'s conversion of floats, in a program that passes none to a variadic function.
    fn leave_out_floats(&mut self) -> Result<(), BuilderError> {
        let parameters = [64, 32, 32, 32, 32].map(|bits| self.integer(bits).into());
        let function =
            self.module.add_function("__topdeck_print_float_argument", self.signature(&parameters, None), None);
        self.builder.position_at_end(self.module.get_context().append_basic_block(function, ""));
        self.builder.unset_current_debug_location();
        self.call(
            "__topdeck_abort",
            &[self.text(b"printf's format asks for a float, and none was given").into()],
            None,
        )?;
        self.builder.build_unreachable()?;
        Ok(())
    }
}
