//! The instructions that neither call nor jump, and the constant expressions that look like them.

use super::*;
use crate::int::*;
use crate::llvm::ffi::{IntPredicate, Opcode, Type, TypeKind};

impl<'m> Body<'_, '_, 'm> {
    pub fn operation(&mut self, inst: Node<'m>) -> Result<Values> {
        use Opcode::*;
        let opcode = inst.opcode().expect("only instructions and expressions are operations");
        match opcode {
            LLVMAlloca => self.variable_alloca(inst),
            LLVMGetElementPtr => self.element_address(inst),
            LLVMLoad => {
                let address = self.scalar(inst.operand(0))?;
                let values = self.load(address, inst.ty())?;
                self.claim_residue(inst, address);
                Ok(values)
            }
            LLVMStore => {
                let (values, address) = (self.values(inst.operand(0))?, self.scalar(inst.operand(1))?);
                self.store(address, inst.operand(0).ty(), &values)?;
                self.claim_residue(inst, address);
                Ok(Values::new())
            }
            LLVMAtomicCmpXchg => self.compare_and_exchange(inst),
            LLVMAtomicRMW => self.read_and_modify(inst),
            LLVMFence => Ok(Values::new()),
            LLVMVAArg => self.next_vararg(inst),
            LLVMFreeze | LLVMAddrSpaceCast => self.values(inst.operand(0)),
            LLVMBitCast => {
                let (values, widths) = (self.values(inst.operand(0))?, self.widths(inst.ty())?);
                Ok(arithmetic::regroup(&mut self.b, &values, &widths))
            }
            LLVMExtractValue => {
                let start = self.member_start(inst.operand(0).ty(), &inst.member_path())?;
                Ok(self.values(inst.operand(0))?[start..][..self.widths(inst.ty())?.len()].into())
            }
            LLVMInsertValue => {
                let start = self.member_start(inst.ty(), &inst.member_path())?;
                let (mut whole, member) = (self.values(inst.operand(0))?, self.values(inst.operand(1))?);
                whole[start..][..member.len()].copy_from_slice(&member);
                Ok(whole)
            }
            LLVMExtractElement | LLVMInsertElement => self.access_lane(inst),
            LLVMShuffleVector if inst.is_instruction() => {
                let lanes = self.all_values(inst.operands().take(2))?;
                let zero = self.b.constant_like(lanes[0], 0);
                Ok(inst.shuffle_mask().into_iter().map(|lane| lane.map_or(zero, |lane| lanes[lane])).collect())
            }
            // Its uses have been given the exception.
            LLVMLandingPad => Ok(Values::new()),
            _ => self.lanewise(inst.operands(), inst.ty(), |this, args, width| this.lane(inst, opcode, args, width)),
        }
    }

    fn lane(&mut self, inst: Node<'m>, opcode: Opcode, args: &[Value], width: u32) -> Result<Value> {
        use Opcode::*;
        if let Some(op) = binary_op(opcode) {
            let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
            let args = [args[0], if is_shift { self.shift_count(inst, args[1])? } else { args[1] }];
            return Ok(match op {
                BinaryOp::Or if inst.is_disjoint() && !self.frozen.contains(&inst) => self.b.join(args[0], args[1]),
                _ => self.b.with_flags(op, self.flags(inst), args[0], args[1]),
            });
        }
        Ok(match opcode {
            LLVMICmp => {
                let (predicate, is_swapped) = predicate(inst.int_predicate());
                let is_order =
                    matches!(predicate, Predicate::Less(View::Unsigned) | Predicate::LessOrEqual(View::Unsigned))
                        && inst.operand(0).ty().kind() == TypeKind::LLVMPointerTypeKind;
                let op = if is_order { Op::Order(predicate) } else { Op::Compare(predicate) };
                self.b.value(op, &[args[usize::from(is_swapped)], args[usize::from(!is_swapped)]], 1)
            }
            LLVMSelect => self.b.select(args[0], args[1], args[2]),
            LLVMTrunc | LLVMZExt => self.b.resize(args[0], width, View::Unsigned),
            LLVMSExt => self.b.resize(args[0], width, View::Signed),
            LLVMPtrToInt => self.pointer_to_integer(args[0], width),
            #[cfg(feature = "llvm22")]
            LLVMPtrToAddr => self.pointer_to_integer(args[0], width),
            LLVMIntToPtr => self.integer_to_pointer(args[0]),
            LLVMFNeg => floats::negate(&mut self.b, args[0]),
            LLVMFAdd => self.float_arithmetic("add", args[0], args[1])?,
            LLVMFSub => self.float_arithmetic("sub", args[0], args[1])?,
            LLVMFMul => self.float_arithmetic("mul", args[0], args[1])?,
            LLVMFDiv => self.float_arithmetic("div", args[0], args[1])?,
            LLVMFRem => self.math("fmod", args)?,
            LLVMFCmp => self.compare_floats(inst.float_predicate(), args[0], args[1])?,
            LLVMFPExt | LLVMFPTrunc => self.resize_float(args[0], width)?,
            LLVMFPToSI => self.truncate_float(args[0], width, View::Signed)?,
            LLVMFPToUI => self.truncate_float(args[0], width, View::Unsigned)?,
            LLVMSIToFP => self.integer_to_float(args[0], width, View::Signed)?,
            LLVMUIToFP => self.integer_to_float(args[0], width, View::Unsigned)?,
            _ => return Err(self.unsupported(format!("the instruction `{}`", inst.text().trim()))),
        })
    }

    /// Our shifts take their counts modulo the width themselves.
    fn shift_count(&mut self, shift: Node<'m>, count: Value) -> Result<Value> {
        let (source, width) = (shift.operand(1), self.b.width(count));
        let is_by = |number: u32| source.operand(1).number() == Some(number.into());
        let is_reduced = source.is(Opcode::LLVMURem) && is_by(width)
            || source.is(Opcode::LLVMAnd) && width.is_power_of_two() && is_by(width - 1);
        if is_reduced { self.scalar(source.operand(0)) } else { Ok(count) }
    }

    /// Poison that is frozen must still be a number of its type, so what leads to a `freeze` promises nothing.
    fn flags(&self, inst: Node<'m>) -> WrapFlags {
        let is_frozen = self.frozen.contains(&inst);
        WrapFlags::new(inst.has_nuw() && !is_frozen, inst.has_nsw() && !is_frozen)
    }

    /// How many scalars come before a member of an aggregate.
    fn member_start(&self, mut of: Type<'m>, path: &[u32]) -> Result<usize> {
        let mut start = 0;
        for &index in path {
            for earlier in 0..index {
                start += self.widths(of.part(earlier.into()))?.len();
            }
            of = of.part(index.into());
        }
        Ok(start)
    }

    /// `extractelement` and `insertelement`
    fn access_lane(&mut self, inst: Node<'m>) -> Result<Values> {
        let mut lanes = self.values(inst.operand(0))?;
        let index = self.scalar(inst.operand(inst.operand_count() - 1))?;
        let index = self.b.resize(index, 32, View::Unsigned);
        let pick = |b: &mut Builder, lane: usize, chosen: Value, other: Value| {
            let is_chosen = b.compare_with(Predicate::Equal, index, lane);
            match b.function.constant(is_chosen) {
                Some(known) => [chosen, other][usize::from(known.is_zero())],
                None => b.select(is_chosen, chosen, other),
            }
        };
        if inst.is(Opcode::LLVMExtractElement) {
            let found = (1..lanes.len()).fold(lanes[0], |found, lane| pick(&mut self.b, lane, lanes[lane], found));
            return Ok([found].into_iter().collect());
        }
        let new = self.scalar(inst.operand(1))?;
        lanes.iter_mut().enumerate().for_each(|(lane, old)| *old = pick(&mut self.b, lane, new, *old));
        Ok(lanes)
    }
}

/// The instructions from which poison could reach a `freeze`.
pub fn frozen_values<'m>(function: Node<'m>) -> FxHashSet<Node<'m>> {
    let mut pending: Vec<_> = function.body().filter(|inst| inst.is(Opcode::LLVMFreeze)).collect();
    let mut frozen = FxHashSet::default();
    while let Some(inst) = pending.pop() {
        if inst.is_instruction() && !inst.is(Opcode::LLVMLoad) && !inst.is_call() && frozen.insert(inst) {
            pending.extend(inst.operands());
        }
    }
    frozen
}

fn binary_op(opcode: Opcode) -> Option<BinaryOp> {
    use Opcode::*;
    Some(match opcode {
        LLVMAdd => BinaryOp::Add,
        LLVMSub => BinaryOp::Sub,
        LLVMMul => BinaryOp::Mul,
        LLVMUDiv => BinaryOp::UDiv,
        LLVMURem => BinaryOp::URem,
        LLVMSDiv => BinaryOp::SDiv,
        LLVMSRem => BinaryOp::SRem,
        LLVMAnd => BinaryOp::And,
        LLVMOr => BinaryOp::Or,
        LLVMXor => BinaryOp::Xor,
        LLVMShl => BinaryOp::Shl,
        LLVMLShr => BinaryOp::LShr,
        LLVMAShr => BinaryOp::AShr,
        _ => return None,
    })
}

/// Our predicate, and whether it takes the operands swapped.
fn predicate(predicate: IntPredicate) -> (Predicate, bool) {
    use IntPredicate::*;
    let view = if matches!(predicate, LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE) {
        View::Signed
    } else {
        View::Unsigned
    };
    match predicate {
        LLVMIntEQ => (Predicate::Equal, false),
        LLVMIntNE => (Predicate::NotEqual, false),
        LLVMIntULT | LLVMIntSLT => (Predicate::Less(view), false),
        LLVMIntULE | LLVMIntSLE => (Predicate::LessOrEqual(view), false),
        LLVMIntUGT | LLVMIntSGT => (Predicate::Less(view), true),
        LLVMIntUGE | LLVMIntSGE => (Predicate::LessOrEqual(view), true),
    }
}
