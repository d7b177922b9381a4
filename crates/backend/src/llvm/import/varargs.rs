//! Variable arguments.
//!
//! The caller lays them out in a local variable as they would lie on the borrowed processor's stack, and passes its
//! address last. The front end has already expanded `va_arg` for that processor, so `va_start` must make its kind of
//! `va_list`: where that has registers, one that says they are all used up.

use super::*;
use crate::llvm::ffi::{Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// A pointer, and nothing is aligned beyond a word.
    I386,
    /// Two offsets into the registers, and then the pointer.
    X86_64,
    /// The pointer, two more, and then two offsets into the registers.
    AArch64,
    /// A pointer, and each argument has its own alignment.
    Aligned,
}

impl Convention {
    pub fn of(triple: &str) -> Convention {
        let processor = triple.split('-').next().unwrap_or_default();
        let is_windows = triple.contains("windows");
        match processor {
            "i386" | "i486" | "i586" | "i686" => Convention::I386,
            "x86_64" | "amd64" if !is_windows => Convention::X86_64,
            "aarch64" | "arm64" if !is_windows && !triple.contains("apple") => Convention::AArch64,
            _ => Convention::Aligned,
        }
    }
}

/// x86-64's offsets once the 6 integer registers, and then the 8 vector registers, are used.
const USED_REGISTERS: [u32; 2] = [6 * 8, 6 * 8 + 8 * 16];

impl<'m> Body<'_, '_, 'm> {
    fn word(&self) -> u32 {
        self.pointer_width / 8
    }

    /// The size and alignment of an argument's slot.
    fn slot(&self, of: Type<'m>, align: Option<u32>) -> (u64, u32) {
        let own = align.unwrap_or_else(|| self.layout.align(of));
        let align = if self.unit.importer.convention == Convention::I386 { 1 } else { own };
        (self.layout.size(of).next_multiple_of(self.word().into()), align.max(self.word()))
    }

    /// Ready-made IR can hold one, which the C library's `printf` would read as a `double`.
    fn is_wide_long_double(&self, of: Type<'m>) -> bool {
        match of.kind() {
            TypeKind::LLVMX86_FP80TypeKind => true,
            TypeKind::LLVMFP128TypeKind => self.unit.importer.convention == Convention::AArch64,
            _ => false,
        }
    }

    /// The address of a copy of the arguments after the fixed ones, and its size in words.
    pub fn pack_varargs(&mut self, call: Node<'m>, fixed: usize) -> Result<(Value, u64)> {
        let (mut slots, mut end, mut align) = (Vec::new(), 0u64, self.word());
        for (index, argument) in call.arguments().into_iter().enumerate().skip(fixed) {
            if self.is_wide_long_double(argument.ty()) {
                return Err(self.unsupported("a `long double` of more than 64 bits as a variable argument"));
            }
            let by_value = call.by_value_type(index).map(|of| (of, call.argument_alignment(index)));
            let (size, slot_align) =
                by_value.map_or(self.slot(argument.ty(), None), |(of, align)| self.slot(of, align));
            let offset = end.next_multiple_of(slot_align.into());
            slots.push((argument, by_value, offset));
            (end, align) = (offset + size, align.max(slot_align));
        }
        if slots.is_empty() {
            return Ok((self.b.constant(self.pointer_width, 0), 0));
        }
        let start = self.temporary("varargs", end, align);
        for (argument, by_value, offset) in slots {
            let values = self.values(argument)?;
            let address = self.b.offset(start, offset);
            match by_value {
                Some((of, _)) => self.copy(address, values[0], self.layout.size(of)),
                None => self.store(address, argument.ty(), &values)?,
            }
        }
        Ok((start, end / u64::from(self.word())))
    }

    /// The offset and width of the pointer in a `va_list`, and then of its two offsets if it has them.
    fn list_fields(&self) -> Vec<(u64, u32)> {
        match self.unit.importer.convention {
            Convention::X86_64 => vec![(8, self.pointer_width), (0, 32), (4, 32)],
            Convention::AArch64 => vec![(0, self.pointer_width), (24, 32), (28, 32)],
            Convention::I386 | Convention::Aligned => vec![(0, self.pointer_width)],
        }
    }

    fn set_list(&mut self, list: Value, pointer: Value) -> Values {
        let used = if self.unit.importer.convention == Convention::X86_64 { USED_REGISTERS } else { [0, 0] };
        let values = [pointer, self.b.constant(32, used[0]), self.b.constant(32, used[1])];
        for ((offset, _), value) in self.list_fields().into_iter().zip(values) {
            let address = self.b.offset(list, offset);
            self.b.store(address, value);
        }
        Values::new()
    }

    fn list_pointer(&mut self, list: Value) -> Value {
        let address = self.b.offset(list, self.list_fields()[0].0);
        self.b.load(address, self.pointer_width)
    }

    pub fn start_varargs(&mut self, list: Node<'m>) -> Result<Values> {
        let pointer = self.varargs.ok_or_else(|| self.unsupported("`va_start` without variable arguments"))?;
        let list = self.scalar(list)?;
        Ok(self.set_list(list, pointer))
    }

    pub fn copy_varargs(&mut self, to: Node<'m>, from: Node<'m>) -> Result<Values> {
        let (to, from) = (self.scalar(to)?, self.scalar(from)?);
        let pointer = self.list_pointer(from);
        Ok(self.set_list(to, pointer))
    }

    /// The `va_arg` instruction, which front ends use for some processors.
    pub fn next_vararg(&mut self, inst: Node<'m>) -> Result<Values> {
        let list = self.scalar(inst.operand(0))?;
        let (size, align) = self.slot(inst.ty(), None);
        let mut pointer = self.list_pointer(list);
        if align > self.word() {
            let address = self.pointer_to_integer(pointer, self.pointer_width);
            let negated = self.b.negate(address);
            let padding = self.b.with(BinaryOp::And, negated, align - 1);
            let op = Op::Offset { scale: 1, flags: WrapFlags::all() };
            pointer = self.b.value(op, &[pointer, padding], self.pointer_width);
        }
        let next = self.b.offset(pointer, size);
        self.set_list(list, next);
        self.load(pointer, inst.ty())
    }
}
