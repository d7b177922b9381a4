//! Addresses, loads, stores and local variables.

use smallvec::smallvec;

use super::*;
use crate::int::*;
use crate::llvm::ffi::{AtomicOp, Opcode, Type, TypeKind};

/// Whether this is a vector whose lanes lie bit to bit, and not as the elements of an array would.
pub fn has_packed_lanes(of: Type) -> bool {
    of.is_vector() && of.part(0).bits().is_some_and(|width| width < 8 || !width.is_power_of_two())
}

/// Scalars that are loaded and stored as one: a single scalar, or packed lanes.
struct Piece {
    offset: u64,
    widths: Vec<u32>,
}

impl Piece {
    fn stored_width(&self) -> u32 {
        self.widths.iter().sum::<u32>().next_multiple_of(8)
    }
}

/// One term of an address.
enum Term<'m> {
    Bytes(Int),
    Scaled(Node<'m>, i64, WrapFlags),
}

impl<'m> Body<'_, '_, 'm> {
    pub fn address(&mut self, object: Object) -> Value {
        self.b.value(Op::Address(object), &[], self.pointer_width)
    }

    fn add_local(&mut self, name: &str, size: u64, align: u32) -> Object {
        let name = format!("{}.{name}", self.b.function.name);
        self.unit.importer.program.objects.push(ObjectData {
            name,
            size,
            align,
            owner: Some(self.id),
            ..ObjectData::default()
        })
    }

    /// The address of a new local variable.
    pub fn temporary(&mut self, name: &str, size: u64, align: u32) -> Value {
        let object = self.add_local(name, size, align);
        self.address(object)
    }

    pub fn local_address(&mut self, alloca: Node<'m>) -> Value {
        let object = self.unit.objects.get(&alloca).copied().unwrap_or_else(|| {
            let count = alloca.operand(0).number().and_then(|count| count.to_u64()).unwrap_or(u64::MAX);
            let size = self.layout.size(alloca.allocated_type()).saturating_mul(count);
            self.add_local("local", size, alloca.alignment())
        });
        self.unit.objects.insert(alloca, object);
        self.address(object)
    }

    pub fn variable_alloca(&mut self, alloca: Node<'m>) -> Result<Values> {
        let count = self.scalar(alloca.operand(0))?;
        let count = self.b.resize(count, self.pointer_width, View::Unsigned);
        let size = self.b.with(BinaryOp::Mul, count, self.layout.size(alloca.allocated_type()));
        Ok(self.b.emit(Op::Alloca { align: alloca.alignment() }, &[size], &[self.pointer_width]))
    }

    fn pieces(&self, of: Type<'m>, offset: u64, pieces: &mut Vec<Piece>) -> Result<()> {
        match of.part_count().filter(|_| !has_packed_lanes(of)) {
            Some(count) => (0..count)
                .try_for_each(|index| self.pieces(of.part(index), offset + self.layout.offset(of, index), pieces)),
            None => self.widths(of).map(|widths| pieces.push(Piece { offset, widths })),
        }
    }

    pub fn load(&mut self, address: Value, of: Type<'m>) -> Result<Values> {
        let (mut pieces, mut values) = (Vec::new(), Values::new());
        self.pieces(of, 0, &mut pieces)?;
        for piece in pieces {
            let at = self.b.offset(address, piece.offset);
            let whole = self.b.load(at, piece.stored_width());
            values.extend(arithmetic::split(&mut self.b, whole, &piece.widths));
        }
        Ok(values)
    }

    pub fn store(&mut self, address: Value, of: Type<'m>, mut values: &[Value]) -> Result<()> {
        let mut pieces = Vec::new();
        self.pieces(of, 0, &mut pieces)?;
        for piece in pieces {
            let (own, rest) = values.split_at(piece.widths.len());
            let whole = self.b.concatenate(own, piece.stored_width());
            let at = self.b.offset(address, piece.offset);
            self.b.store(at, whole);
            values = rest;
        }
        Ok(())
    }

    /// Passes on an access's mark, if it has become one instruction, the last so far.
    pub fn claim_residue(&mut self, access: Node<'m>, address: Value) {
        let is_access = |inst: &&mut Inst| matches!(inst.op, Op::Load | Op::Store | Op::Copy { .. } | Op::Fill);
        let last = self.b.function[self.b.block].insts.last_mut().filter(is_access);
        if let Some(inst) = last.filter(|inst| inst.args[0] == address) {
            inst.residue = self.unit.marks.residue(access);
        }
    }

    pub fn copy(&mut self, to: Value, from: Value, size: u64) {
        let size = self.b.constant(self.pointer_width, size);
        self.b.effect(Op::Copy { may_overlap: false }, &[to, from, size]);
    }

    pub fn pointer_to_integer(&mut self, pointer: Value, width: u32) -> Value {
        let is_known = self.b.function.is_constant(pointer);
        let integer = if is_known { pointer } else { self.b.value(Op::PtrToInt, &[pointer], self.pointer_width) };
        self.b.resize(integer, width, View::Unsigned)
    }

    pub fn integer_to_pointer(&mut self, integer: Value) -> Value {
        let integer = self.b.resize(integer, self.pointer_width, View::Unsigned);
        let is_null = self.b.function.constant(integer).is_some_and(Int::is_zero);
        if is_null { integer } else { self.b.value(Op::IntToPtr, &[integer], self.pointer_width) }
    }

    /// `getelementptr`
    pub fn element_address(&mut self, inst: Node<'m>) -> Result<Values> {
        let (no_signed_wrap, no_unsigned_wrap) = inst.address_flags();
        let flags = WrapFlags::new(no_unsigned_wrap, no_signed_wrap);
        let terms = self.terms(inst, flags)?;
        let indices =
            terms.iter().filter_map(|term| if let Term::Scaled(index, ..) = term { Some(*index) } else { None });
        self.lanewise([inst.operand(0)].into_iter().chain(indices), inst.ty(), |this, operands, width| {
            // An offset from null is an integer in disguise, unless it claims to find an element.
            let is_integer = this.b.function.is_constant(operands[0]) && (!no_signed_wrap || operands.len() == 1);
            let (mut address, mut next) = (operands[0], 0);
            for term in &terms {
                let (index, scale, flags) = match *term {
                    Term::Bytes(ref bytes) => (this.b.constant(width, bytes.clone()), 1, flags),
                    Term::Scaled(_, scale, flags) => {
                        next += 1;
                        (this.b.resize(operands[next], width, View::Signed), scale, flags)
                    }
                };
                address = if is_integer {
                    let distance = this.b.with(BinaryOp::Mul, index, scale);
                    this.b.binary(BinaryOp::Add, address, distance)
                } else {
                    this.b.emit(Op::Offset { scale, flags }, &[address, index], &[width])[0]
                };
            }
            Ok(if is_integer { this.integer_to_pointer(address) } else { address })
        })
    }

    /// The terms stay in order, since the wrap flags are about each partial sum.
    fn terms(&self, inst: Node<'m>, flags: WrapFlags) -> Result<Vec<Term<'m>>> {
        let (mut terms, mut within) = (Vec::new(), None::<Type>);
        for index in inst.operands().skip(1) {
            let bytes = if let Some(record) = within.filter(|of| of.kind() == TypeKind::LLVMStructTypeKind) {
                let field = if index.ty().is_vector() { index.part(0) } else { Some(index) };
                let field = field.and_then(|field| field.number()?.to_u64());
                let field = field.ok_or_else(|| self.unsupported("a field that is not a constant"))?;
                within = Some(record.part(field));
                Int::from(self.layout.offset(record, field))
            } else {
                let element = within.map_or(inst.indexed_type(), |array| array.part(0));
                within = Some(element);
                let size = self.layout.size(element);
                match (index.number(), index.ty().bits()) {
                    (Some(number), Some(width)) => number.signed(width) * size,
                    _ if size == 0 => continue,
                    _ => {
                        terms.push(self.scaled(index, size as i64, flags));
                        continue;
                    }
                }
            };
            match terms.last_mut() {
                Some(Term::Bytes(sum)) => *sum += bytes,
                _ if bytes.is_zero() => {}
                _ => terms.push(Term::Bytes(bytes)),
            }
        }
        Ok(terms)
    }

    /// Takes a constant factor of the index into the scale, where the product is promised not to wrap.
    fn scaled(&self, index: Node<'m>, size: i64, flags: WrapFlags) -> Term<'m> {
        let scale = || {
            let width = index.ty().bits().filter(|&width| index.is_instruction() && width <= self.pointer_width)?;
            let is_exact =
                index.has_nsw() || (index.has_nuw() && flags.contains(WrapFlags::NUW) && width == self.pointer_width);
            let operand = (is_exact && flags.contains(WrapFlags::NSW) && !self.frozen.contains(&index))
                .then(|| index.operand(1))?
                .number()?
                .signed(width);
            let factor = match index.opcode()? {
                Opcode::LLVMMul => operand,
                Opcode::LLVMShl => pow2(operand.to_u64().filter(|&count| count < 31)? as u32),
                _ => return None,
            };
            (factor * size).to_i64().filter(|scale| (1..1 << 31).contains(scale))
        };
        scale().map_or(Term::Scaled(index, size, flags), |scale| Term::Scaled(index.operand(0), scale, flags))
    }

    /// `cmpxchg`. With one thread, nothing can come between the load and the store.
    pub fn compare_and_exchange(&mut self, inst: Node<'m>) -> Result<Values> {
        let of = inst.operand(1).ty();
        let [address, expected, new] = [0, 1, 2].map(|index| self.scalar(inst.operand(index)));
        let address = address?;
        let old = self.load(address, of)?[0];
        let is_expected = self.b.compare(Predicate::Equal, old, expected?);
        let stored = self.b.select(is_expected, new?, old);
        self.store(address, of, &[stored])?;
        Ok(smallvec![old, is_expected])
    }

    /// `atomicrmw`
    pub fn read_and_modify(&mut self, inst: Node<'m>) -> Result<Values> {
        use AtomicOp::*;
        let (address, operand) = (self.scalar(inst.operand(0))?, self.scalar(inst.operand(1))?);
        let old = self.load(address, inst.ty())?[0];
        let b = &mut self.b;
        let new = match inst.atomic_op() {
            LLVMAtomicRMWBinOpXchg => operand,
            LLVMAtomicRMWBinOpAdd => b.binary(BinaryOp::Add, old, operand),
            LLVMAtomicRMWBinOpSub => b.binary(BinaryOp::Sub, old, operand),
            LLVMAtomicRMWBinOpAnd => b.binary(BinaryOp::And, old, operand),
            LLVMAtomicRMWBinOpOr => b.binary(BinaryOp::Or, old, operand),
            LLVMAtomicRMWBinOpXor => b.binary(BinaryOp::Xor, old, operand),
            LLVMAtomicRMWBinOpNand => {
                let both = b.binary(BinaryOp::And, old, operand);
                b.with(BinaryOp::Xor, both, -1)
            }
            LLVMAtomicRMWBinOpMax => arithmetic::maximum(b, View::Signed, old, operand),
            LLVMAtomicRMWBinOpMin => arithmetic::minimum(b, View::Signed, old, operand),
            LLVMAtomicRMWBinOpUMax => arithmetic::maximum(b, View::Unsigned, old, operand),
            LLVMAtomicRMWBinOpUMin => arithmetic::minimum(b, View::Unsigned, old, operand),
            LLVMAtomicRMWBinOpFAdd => self.float_arithmetic("add", old, operand)?,
            LLVMAtomicRMWBinOpFSub => self.float_arithmetic("sub", old, operand)?,
            LLVMAtomicRMWBinOpFMax => self.math("fmax", &[old, operand])?,
            LLVMAtomicRMWBinOpFMin => self.math("fmin", &[old, operand])?,
            _ => return Err(self.unsupported(format!("the instruction `{}`", inst.text().trim()))),
        };
        self.store(address, inst.ty(), &[new])?;
        Ok(smallvec![old])
    }
}
