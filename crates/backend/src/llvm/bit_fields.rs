//! Splits the very wide integers through which clang reaches packed bit-fields.
//!
//! A run of fields that share bytes is loaded, masked and stored as one integer of any width. No type in such a
//! program is wider than 64 bits, so its deck must hold no value of 2^128 or more. Here each of these expressions is
//! computed in 64-bit words instead. They have only loads, extensions, masks and constant shifts, and end in a store
//! or a truncation; anything else is a wide integer of the program's own, and stays.

// inkwell marks `build_gep` unsafe.
#![allow(unsafe_code)]

use inkwell::builder::{Builder, BuilderError};
use inkwell::module::Module;
use inkwell::types::IntType;
use inkwell::values::{BasicValueEnum, FunctionValue, InstructionOpcode, InstructionValue, IntValue, PointerValue};

use InstructionOpcode::*;

type Result<T> = std::result::Result<T, BuilderError>;

const WORD: u32 = 64;
const TOO_WIDE: u32 = 128;
/// Deeper than any expression that clang makes for a field.
const DEEPEST: u32 = 6;

pub fn split(module: &Module) -> std::result::Result<(), crate::Error> {
    let context = module.get_context();
    let words = Words { builder: context.create_builder(), word: context.i64_type(), byte: context.i8_type() };
    let blocks = module.get_functions().flat_map(FunctionValue::get_basic_block_iter);
    let ends: Vec<_> = blocks.flat_map(|block| block.get_instructions()).filter(|&end| ends_a_field(end)).collect();
    Ok(ends.into_iter().try_for_each(|end| words.replace(end))?)
}

fn operand(instruction: InstructionValue, index: u32) -> BasicValueEnum {
    instruction.get_operand(index).and_then(|operand| operand.value()).expect("the instruction has this operand")
}

fn width(value: IntValue) -> u32 {
    value.get_type().get_bit_width()
}

fn shift_count(shift: InstructionValue) -> Option<u32> {
    let count = operand(shift, 1).into_int_value();
    let low_word = count.is_constant_int().then(|| count.const_truncate(count.get_type().get_context().i32_type()))?;
    u32::try_from(low_word.get_zero_extended_constant()?).ok().filter(|&bits| bits < width(count))
}

fn ends_a_field(end: InstructionValue) -> bool {
    let is_end = match end.get_opcode() {
        Trunc => IntType::try_from(end.get_type()).is_ok_and(|narrow| narrow.get_bit_width() <= WORD),
        Store => is_packed(end),
        _ => false,
    };
    is_end
        && matches!(operand(end, 0), BasicValueEnum::IntValue(wide)
            if width(wide) >= TOO_WIDE && width(wide).is_multiple_of(8) && is_splittable(wide, DEEPEST))
}

/// A real `__int128` is aligned to its size.
fn is_packed(access: InstructionValue) -> bool {
    access.get_alignment().is_ok_and(|bytes| bytes < TOO_WIDE / 8)
}

fn is_splittable(value: IntValue, depth: u32) -> bool {
    let Some(instruction) = value.as_instruction() else { return value.is_constant_int() };
    let part = |index| depth > 0 && is_splittable(operand(instruction, index).into_int_value(), depth - 1);
    match instruction.get_opcode() {
        Load => is_packed(instruction),
        ZExt => width(operand(instruction, 0).into_int_value()) <= WORD,
        And | Or => part(0) && part(1),
        Shl | LShr | AShr => shift_count(instruction).is_some() && part(0),
        _ => false,
    }
}

/// Removes an instruction that nothing uses, and then the wide operands that only it used.
fn erase(instruction: InstructionValue) {
    let operands = instruction.get_operands().flatten().filter_map(|operand| IntValue::try_from(operand.value()?).ok());
    let mut wide: Vec<_> = operands.filter(|&it| width(it) >= TOO_WIDE).filter_map(IntValue::as_instruction).collect();
    wide.dedup();
    instruction.erase_from_basic_block();
    wide.retain(|operand| operand.get_first_use().is_none());
    wide.into_iter().for_each(erase);
}

struct Words<'ctx> {
    builder: Builder<'ctx>,
    word: IntType<'ctx>,
    byte: IntType<'ctx>,
}

impl<'ctx> Words<'ctx> {
    fn replace(&self, end: InstructionValue<'ctx>) -> Result<()> {
        let wide = operand(end, 0).into_int_value();
        // Even a constant, which needs no instruction, is split by a builder that has a place.
        self.builder.position_before(&end);
        let words = self.words(wide)?;
        self.builder.position_before(&end);
        if end.get_opcode() == Trunc {
            let narrow = self.builder.build_int_truncate_or_bit_cast(words[0], end.get_type().into_int_type(), "")?;
            IntValue::try_from(end).expect("a truncation gives an integer").replace_all_uses_with(narrow);
        } else {
            for (index, word) in (0..).zip(words) {
                let (address, stored) = self.place(operand(end, 1).into_pointer_value(), width(wide), index)?;
                let word = self.builder.build_int_truncate_or_bit_cast(word, stored, "")?;
                like(self.builder.build_store(address, word)?, end);
            }
        }
        erase(end);
        Ok(())
    }

    /// The address and type of one word of a wide integer in memory.
    fn place(&self, start: PointerValue<'ctx>, bits: u32, index: u32) -> Result<(PointerValue<'ctx>, IntType<'ctx>)> {
        let offset = self.word.const_int((index * WORD / 8).into(), false);
        // SAFETY: one integer index is valid for any element type.
        let address = unsafe { self.builder.build_in_bounds_gep(self.byte, start, &[offset], "")? };
        let bits = (bits - index * WORD).min(WORD).try_into().expect("the word has bits");
        Ok((address, self.word.get_context().custom_width_int_type(bits).expect("LLVM has this width")))
    }

    /// The words of a value, lowest first, computed where the value is. Bits beyond its width are unspecified.
    fn words(&self, value: IntValue<'ctx>) -> Result<Vec<IntValue<'ctx>>> {
        let (b, bits) = (&self.builder, width(value));
        let indices = 0..bits.div_ceil(WORD);
        let Some(instruction) = value.as_instruction() else {
            let shifted = |index| b.build_right_shift(value, value.get_type().const_int(index, false), false, "");
            return indices.map(|index| b.build_int_truncate(shifted((index * WORD).into())?, self.word, "")).collect();
        };
        let inner = |index| {
            b.position_before(&instruction);
            let words = self.words(operand(instruction, index).into_int_value());
            b.position_before(&instruction);
            words
        };
        b.position_before(&instruction);
        match instruction.get_opcode() {
            Load => {
                let load = |index| {
                    let (address, loaded) = self.place(operand(instruction, 0).into_pointer_value(), bits, index)?;
                    let word = b.build_load(loaded, address, "")?.into_int_value();
                    like(word.as_instruction().expect("a load is an instruction"), instruction);
                    b.build_int_z_extend_or_bit_cast(word, self.word, "")
                };
                indices.map(load).collect()
            }
            ZExt => {
                let low = b.build_int_z_extend_or_bit_cast(operand(instruction, 0).into_int_value(), self.word, "")?;
                Ok(indices.map(|index| if index == 0 { low } else { self.word.const_zero() }).collect())
            }
            And => inner(0)?.into_iter().zip(inner(1)?).map(|(x, y)| b.build_and(x, y, "")).collect(),
            Or => inner(0)?.into_iter().zip(inner(1)?).map(|(x, y)| b.build_or(x, y, "")).collect(),
            opcode => {
                let count = i64::from(shift_count(instruction).expect("the shift is by a constant"));
                self.shifted(inner(0)?, bits, if opcode == Shl { -count } else { count }, opcode == AShr)
            }
        }
    }

    /// The words that start `from` bits up, with zeros below the value and its extension above.
    fn shifted(
        &self,
        mut words: Vec<IntValue<'ctx>>,
        bits: u32,
        from: i64,
        is_signed: bool,
    ) -> Result<Vec<IntValue<'ctx>>> {
        let (b, zero, last) = (&self.builder, self.word.const_zero(), words.len() - 1);
        let number = |count: u32| self.word.const_int(count.into(), false);
        let spare = number(bits.next_multiple_of(WORD) - bits);
        words[last] = b.build_right_shift(b.build_left_shift(words[last], spare, "")?, spare, is_signed, "")?;
        let above = if is_signed { b.build_right_shift(words[last], number(WORD - 1), true, "")? } else { zero };
        let at = |index: i64| usize::try_from(index).map_or(zero, |index| words.get(index).copied().unwrap_or(above));

        let (first, rest) = (from.div_euclid(WORD.into()), from.rem_euclid(WORD.into()) as u32);
        let word = |index| match rest {
            0 => Ok(at(index)),
            _ => {
                let low = b.build_right_shift(at(index), number(rest), false, "")?;
                b.build_or(low, b.build_left_shift(at(index + 1), number(WORD - rest), "")?, "")
            }
        };
        (first..).take(words.len()).map(word).collect()
    }
}

/// Gives a word's load or store the volatility of the whole, and no more than its alignment.
fn like(part: InstructionValue, whole: InstructionValue) {
    let alignment = whole.get_alignment().unwrap_or(1).min(WORD / 8);
    part.set_alignment(alignment).and(part.set_volatile(whole.get_volatile() == Ok(true))).expect("it accesses memory");
}
