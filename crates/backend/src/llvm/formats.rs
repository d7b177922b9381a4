//! Takes apart calls of `printf` and `scanf` whose format is a constant.
//!
//! A general `printf` holds every conversion, floats included, and that is thousands of cards. The C library builds it
//! from small pieces (`print.h` and `scan.h` in `crates/toolchain/runtime/src/stdio`), and here a call becomes calls of
//! just the pieces that its format names. Whatever is unusual, in the format or in the arguments, is left to the
//! general function.

mod features;
mod plan;
mod print;
mod scan;

use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::builder::{Builder, BuilderError};
use inkwell::module::{Linkage, Module};
use inkwell::types::{BasicMetadataTypeEnum, FunctionType, IntType};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, FunctionValue, PointerValue};
use rustc_hash::FxHashMap;

use super::ffi::{Layout, Node, Opcode, TypeKind, definitions, symbols};
use super::undefined::attribute;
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

/// The functions of the C library through which standard output can come to be a file.
const REDIRECTING: [&str; 5] = ["freopen", "freopen64", "close", "dup2", "dup3"];

/// Call this on the program, before the C library is linked to it.
pub fn rewrite(module: &Module) -> Result<(), crate::Error> {
    let (mut sites, mut passes_floats) = (Vec::new(), false);
    for inst in definitions(module).flat_map(Node::body).filter(|inst| inst.is_call()) {
        let callee = inst.callee();
        let name = if callee.is_function() && callee.is_declaration() { callee.name() } else { String::new() };
        if !inst.called_type().is_variadic() && !matches!(&*name, "puts" | "fputs") {
            continue;
        }
        let arguments: Vec<_> = inst.arguments().into_iter().map(classify).collect();
        let (is_result_used, pointer_bits) = (inst.users().next().is_some(), Layout::of(module).pointer_width());
        let call = Call { name: &name, arguments: &arguments, is_result_used, pointer_bits };
        // C++ that was compiled with exceptions calls by `invoke`, which is always left to the general function.
        let is_plain = inst.is(Opcode::LLVMCall) && classify(inst) == Argument::Integer(32);
        match is_plain.then(|| print::plan(&call).or_else(|| scan::plan(&call))).flatten() {
            Some(pieces) => sites.push((inst, pieces)),
            None => passes_floats |= inst.arguments().iter().any(|it| it.ty().is_float()),
        }
    }

    let builder = module.get_context().create_builder();
    let output = if may_redirect_output(module) { "__topdeck_print_literal" } else { "__topdeck_output" };
    let mut writer = Writer { module, builder, output, uses: FxHashMap::default(), calls: Vec::new() };
    for piece in sites.iter().flat_map(|(_, pieces)| pieces) {
        if let Piece::Output(text) = piece {
            *writer.uses.entry(text.clone()).or_default() += 1;
        }
    }
    sites.into_iter().try_for_each(|(call, pieces)| writer.replace(call, &pieces))?;
    writer.keep_common_pieces_whole();
    Ok(writer.choose_features(features::needed(module) | if passes_floats { features::FLOATS } else { 0 })?)
}

/// A program may also assign to `stdout`.
fn may_redirect_output(module: &Module) -> bool {
    symbols(module).into_iter().filter(|symbol| symbol.is_declaration()).any(|symbol| match &*symbol.name() {
        "stdout" => symbol.users().any(|user| !user.is(Opcode::LLVMLoad)),
        name => REDIRECTING.contains(&name),
    })
}

fn classify(value: Node) -> Argument {
    let is_stdout = |it: Node| it.is_variable() && it.is_declaration() && it.name() == "stdout";
    match (value.ty().kind(), value.ty().bits()) {
        (TypeKind::LLVMIntegerTypeKind, Some(bits)) => Argument::Integer(bits),
        (TypeKind::LLVMDoubleTypeKind, _) => Argument::Double,
        _ if value.ty().kind() != TypeKind::LLVMPointerTypeKind => Argument::Other,
        _ if value.is(Opcode::LLVMLoad) && is_stdout(value.operand(0)) => Argument::StandardOutput,
        _ => value.string_literal().map_or(Argument::Pointer, Argument::Text),
    }
}

struct Writer<'a, 'ctx> {
    module: &'a Module<'ctx>,
    builder: Builder<'ctx>,
    /// The function that sends a byte to standard output.
    output: &'static str,
    /// How many pieces send each text to standard output.
    uses: FxHashMap<Vec<u8>, usize>,
    /// The calls of pieces so far, each with its callee.
    calls: Vec<(FunctionValue<'ctx>, CallSiteValue<'ctx>)>,
}

impl<'ctx> Writer<'_, 'ctx> {
    fn replace(&mut self, call: Node, pieces: &[Piece]) -> Result<(), BuilderError> {
        // Read only now: an argument may be the result of a call that has since been replaced.
        let arguments: Vec<_> = call.arguments().into_iter().map(Node::as_value).collect();
        self.builder.position_before(&call.as_instruction());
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
        if call.users().next().is_some() {
            call.replace_uses(result.expect("a plan whose result is used ends with a call that gives it"));
        }
        call.as_instruction().erase_from_basic_block();
        Ok(())
    }

    fn output(&mut self, text: &[u8]) -> Result<(), BuilderError> {
        let repeated = text.len() * (self.uses[text] - 1);
        if text.len() > LONGEST_SPELT_TEXT || (text.len() > CALL_LENGTH && repeated > MOST_REPEATED_CHARACTERS) {
            self.call("__topdeck_print_string", &[self.text(text).into()], None)?;
            return Ok(());
        }
        for &byte in text {
            self.call(self.output, &[self.integer(32).const_int(byte.into(), false).into()], None)?;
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
        let bits = bits.try_into().expect("an integer has bits");
        self.module.get_context().custom_width_int_type(bits).expect("LLVM has this width")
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
        for (_, call) in self.calls.iter().filter(|(piece, _)| counts[piece] > MOST_INLINED_CALLS) {
            call.add_attribute(AttributeLoc::Function, attribute(self.module, "noinline", 0));
        }
    }

    /// Overrides the library's choice, which is every feature.
    fn choose_features(&mut self, features: u32) -> Result<(), BuilderError> {
        let function = self.module.add_function("__topdeck_format_features", self.signature(&[], Some(32)), None);
        self.builder.position_at_end(self.module.get_context().append_basic_block(function, ""));
        self.builder.unset_current_debug_location();
        self.builder.build_return(Some(&self.integer(32).const_int(features.into(), false))).map(drop)
    }
}
