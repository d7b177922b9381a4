//! Calls of `llvm.*`.

use smallvec::smallvec;

use super::*;
use crate::llvm::unset;

/// Hints, by the start of their names. Any result is zero.
const IGNORED: &[&str] = &[
    "lifetime.",
    "dbg.",
    "invariant.",
    "assume",
    "donothing",
    "sideeffect",
    "prefetch",
    "var.annotation",
    "va_end",
    "experimental.noalias.scope.decl",
    "fake.use",
    "pseudoprobe",
    "clear_cache",
    "x86.sse2.pause",
    "allow.",
    // Its uses have been given their number.
    "eh.typeid.for",
];

/// Intrinsics that give their first argument.
const TRANSPARENT: &[&str] = &[
    "expect",
    "expect.with.probability",
    "threadlocal.address",
    "launder.invariant.group",
    "strip.invariant.group",
    "annotation",
    "ptr.annotation",
    "ssa.copy",
];

/// `llvm.uadd.sat.v4i32` is `uadd.sat`.
fn base_name(name: &str) -> String {
    let is_type = |part: &str| {
        let rest = ["i", "f", "p", "v", "bf", "ppcf"].iter().filter_map(|prefix| part.strip_prefix(prefix));
        rest.into_iter().any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    name.split('.').skip(1).take_while(|part| !is_type(part)).collect::<Vec<_>>().join(".")
}

impl<'m> Body<'_, '_, 'm> {
    /// Gives `None` if the intrinsic does not return.
    pub fn intrinsic(&mut self, call: Node<'m>, full_name: &str) -> Result<Option<Values>> {
        let (name, arguments) = (&*base_name(full_name), call.arguments());
        Ok(Some(match name {
            _ if IGNORED.iter().any(|start| name.starts_with(start)) => self.zeros(call.ty())?,
            _ if TRANSPARENT.contains(&name) => self.values(arguments[0])?,
            "trap" | "debugtrap" | "ubsantrap" => {
                self.b.abort("trap");
                return Ok(None);
            }
            "memset" if unset::is_any(arguments[1]) => Values::new(),
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => self.block_operation(call, name)?,
            "va_start" => self.start_varargs(arguments[0])?,
            "va_copy" => self.copy_varargs(arguments[0], arguments[1])?,
            "stacksave" => self.b.emit(Op::StackSave, &[], &[self.pointer_width]),
            "stackrestore" => {
                let saved = self.scalar(arguments[0])?;
                self.b.emit(Op::StackRestore, &[saved], &[])
            }
            "is.constant" => smallvec![self.b.constant(1, arguments[0].number().is_some())],
            // The size is unknown: no less than 0, and no more than everything.
            "objectsize" => {
                let wants_most = arguments[1].is_blank();
                smallvec![self.b.constant(self.widths(call.ty())?[0], -i32::from(wants_most))]
            }
            // Rounding is always to nearest.
            "get.rounding" => smallvec![self.b.constant(32, 1)],
            "load.relative" => self.load_relative(arguments[0], arguments[1])?,
            "returnaddress" | "frameaddress" | "addressofreturnaddress" => {
                return Err(self.unsupported("taking a return address or a frame address"));
            }
            "frexp" | "modf" | "sincos" => self.pairs(call, |this, args| this.float_pair(name, args[0]))?,
            _ if name.ends_with(".with.overflow") => {
                let op = match &name[1..4] {
                    "add" => BinaryOp::Add,
                    "sub" => BinaryOp::Sub,
                    _ => BinaryOp::Mul,
                };
                let view = arithmetic::view_of(name);
                self.pairs(call, |this, args| Ok(arithmetic::overflowing(&mut this.b, op, view, args[0], args[1])))?
            }
            _ if name.starts_with("vector.reduce.") => self.reduce(call, &name["vector.reduce.".len()..], full_name)?,
            _ => {
                let is_plain = arguments.iter().all(|argument| argument.ty().is_sized()) && call.ty().is_sized();
                if !is_plain {
                    return Err(self.unknown_intrinsic(full_name));
                }
                self.lanewise(arguments, call.ty(), |this, args, width| {
                    this.lane_intrinsic(name, full_name, args, width)
                })?
            }
        }))
    }

    fn unknown_intrinsic(&self, full_name: &str) -> Error {
        self.unsupported(format!("the intrinsic `{full_name}`"))
    }

    fn lane_intrinsic(&mut self, name: &str, full_name: &str, args: &[Value], width: u32) -> Result<Value> {
        if name == "ptrmask" {
            return Ok(self.mask_pointer(args[0], args[1]));
        }
        match arithmetic::intrinsic(&mut self.b, name, args, width) {
            Some(result) => Ok(result),
            None => self.float_intrinsic(name, args, width)?.ok_or_else(|| self.unknown_intrinsic(full_name)),
        }
    }

    /// An intrinsic that gives two results for each lane, as a struct of two vectors.
    fn pairs(
        &mut self,
        call: Node<'m>,
        each: impl Fn(&mut Self, &[Value]) -> Result<(Value, Value)>,
    ) -> Result<Values> {
        let mut seconds = Values::new();
        let mut results = self.lanewise(call.arguments(), call.ty().part(0), |this, args, _| {
            let (first, second) = each(this, args)?;
            seconds.push(second);
            Ok(first)
        })?;
        results.extend(seconds);
        let widths = self.widths(call.ty())?;
        Ok(calls::fit(&mut self.b, &results, &widths))
    }

    fn reduce(&mut self, call: Node<'m>, name: &str, full_name: &str) -> Result<Values> {
        // Sums and products of floats take a value to start from, which comes first here.
        let lanes = self.all_values(call.arguments())?;
        let width = self.b.width(lanes[0]);
        let result = lanes[1..].iter().try_fold(lanes[0], |result, &lane| match name {
            "add" => Ok(self.b.binary(BinaryOp::Add, result, lane)),
            "mul" => Ok(self.b.binary(BinaryOp::Mul, result, lane)),
            "and" => Ok(self.b.binary(BinaryOp::And, result, lane)),
            "or" => Ok(self.b.binary(BinaryOp::Or, result, lane)),
            "xor" => Ok(self.b.binary(BinaryOp::Xor, result, lane)),
            "fadd" | "fmul" => self.float_arithmetic(&name[1..], result, lane),
            "fmin" | "fmax" => self.math(name, &[result, lane]),
            _ => self.lane_intrinsic(name.trim_start_matches('f'), full_name, &[result, lane], width),
        })?;
        Ok(smallvec![result])
    }

    fn block_operation(&mut self, call: Node<'m>, name: &str) -> Result<Values> {
        let operands = self.all_values(call.operands().take(3))?;
        let length = self.b.resize(operands[2], self.pointer_width, View::Unsigned);
        let op = match name {
            "memset" | "memset.inline" => Op::Fill,
            _ => Op::Copy { may_overlap: name == "memmove" },
        };
        self.b.effect(op, &[operands[0], operands[1], length]);
        self.claim_residue(call, operands[0]);
        Ok(Values::new())
    }

    /// Steps back by the bits that are cleared, so that the result is still seen to point into the same object.
    fn mask_pointer(&mut self, pointer: Value, mask: Value) -> Value {
        let (width, mask) = (self.pointer_width, self.b.resize(mask, self.pointer_width, View::Signed));
        let cleared = self.b.with(BinaryOp::Xor, mask, -1);
        if self.b.function.constant(cleared).is_some_and(|cleared| cleared.bits() == 0) {
            return pointer;
        }
        let address = self.pointer_to_integer(pointer, width);
        let excess = self.b.binary(BinaryOp::And, address, cleared);
        let distance = self.b.negate(excess);
        self.b.value(Op::Offset { scale: 1, flags: WrapFlags::empty() }, &[pointer, distance], width)
    }

    /// Reads an entry from a table of distances, each from the table to something else.
    fn load_relative(&mut self, table: Node<'m>, offset: Node<'m>) -> Result<Values> {
        let (width, table, offset) = (self.pointer_width, self.scalar(table)?, self.scalar(offset)?);
        let offset = self.b.resize(offset, width, View::Signed);
        let entry = self.b.value(Op::Offset { scale: 1, flags: WrapFlags::NSW }, &[table, offset], width);
        let distance = self.b.load(entry, 32);
        let (start, distance) = (self.pointer_to_integer(table, width), self.b.resize(distance, width, View::Signed));
        let target = self.b.binary(BinaryOp::Add, start, distance);
        Ok(smallvec![self.integer_to_pointer(target)])
    }
}
