//! The functions that have no body because they are the machine's own. The C library declares them in
//! `primitives.h` and `topdeck.h`.

use topdeck_machine::Question;

use super::calls::fit;
use super::*;
use crate::int::*;
use crate::llvm::ffi::Type;
use crate::llvm::{exceptions, names};

pub enum Primitive {
    Output { error: bool },
    Input(Source),
    Ask(Question),
    Boundary(Boundary),
    Blind(BlindOp),
    SetJump,
    LongJump,
    Unwind,
    Exit,
    AliceWins,
    Abort(Option<String>),
    Service(Service),
}

impl Primitive {
    pub fn named(name: &str) -> Option<Primitive> {
        // The `__mtg_` names are those of sbite0138's back end, so that programs written for it compile.
        Some(match name {
            "__topdeck_output" | "__mtg_output" => Primitive::Output { error: false },
            "__topdeck_output_error" => Primitive::Output { error: true },
            "__topdeck_input_a" | "__mtg_input_a" => Primitive::Input(Source::Alice),
            "__topdeck_input_b" | "__mtg_input_b" => Primitive::Input(Source::Bob),
            "__topdeck_rand6" => Primitive::Input(Source::Rand6),
            "__topdeck_rand20" => Primitive::Input(Source::Rand20),
            "__topdeck_heap_start" => Primitive::Boundary(Boundary::HeapStart),
            "__topdeck_heap_end" => Primitive::Boundary(Boundary::HeapEnd),
            "__topdeck_copy_cells" => Primitive::Blind(BlindOp::Copy),
            "__topdeck_clear_cells" => Primitive::Blind(BlindOp::Clear),
            "__topdeck_swap_cells" => Primitive::Blind(BlindOp::Swap),
            "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" => Primitive::SetJump,
            "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => Primitive::LongJump,
            exceptions::UNWIND => Primitive::Unwind,
            "__topdeck_exit" => Primitive::Exit,
            "__topdeck_halt_alice" => Primitive::AliceWins,
            "__topdeck_abort" => Primitive::Abort(None),
            _ => match name.strip_prefix("__topdeck_ask_") {
                Some(number) => Primitive::Ask(Question::from_number(number.parse().ok()?)?),
                None => Primitive::Service(services::named(name)?),
            },
        })
    }
}

impl<'m> Body<'_, '_, 'm> {
    /// Gives `None` if the primitive does not return. A program may have declared it with any integer types.
    pub fn primitive(&mut self, primitive: Primitive, args: &[Value], result_widths: &[u32]) -> Option<Values> {
        let (b, pointer) = (&mut self.b, self.pointer_width);
        let first_width = args.first().map_or(32, |&first| b.width(first));
        let (op, parameters, results): (_, &[u32], &[u32]) = match primitive {
            Primitive::Output { error } => (Op::Output { error }, &[first_width], &[]),
            Primitive::Input(source) => (Op::Input(source), &[], result_widths.get(..1).unwrap_or(&[32])),
            Primitive::Ask(question) => (Op::Ask(question), &[64], &[64]),
            Primitive::Boundary(boundary) => (Op::Boundary(boundary), &[], &[pointer]),
            Primitive::Blind(BlindOp::Clear) => (Op::Blind(BlindOp::Clear), &[pointer; 2], &[]),
            Primitive::Blind(op) => (Op::Blind(op), &[pointer; 3], &[]),
            Primitive::SetJump => (Op::SetJump, &[pointer], &[32]),
            Primitive::LongJump => {
                let args = fit(b, args, &[pointer, 32]);
                b.effect(Op::LongJump, &args);
                return halt(b, TerminatorKind::Unreachable);
            }
            Primitive::Unwind => {
                b.unwind();
                return None;
            }
            Primitive::Exit => {
                let status = fit(b, args, &[8])[0];
                exit(b, status);
                return None;
            }
            Primitive::Service(service) => return Some(self.service(service, args)),
            Primitive::AliceWins => return halt(b, TerminatorKind::AliceWins),
            Primitive::Abort(reason) => return halt(b, TerminatorKind::Abort(reason)),
        };
        let args = fit(b, args, parameters);
        Some(b.emit(op, &args, results))
    }

    /// Makes the function at hand the body of a primitive whose address is taken.
    pub fn wrap_primitive(&mut self, name: &str) -> Result<()> {
        let primitive = Primitive::named(name).expect("any other declaration is undefined");
        let (parameters, widths) = (self.b.function.params().to_vec(), self.b.function.result_widths.clone());
        if let Some(results) = self.primitive(primitive, &parameters, &widths) {
            let results = fit(&mut self.b, &results, &widths);
            self.b.terminate(TerminatorKind::Return, &results, &[]);
        }
        Ok(())
    }

    /// Notes a symbol, and gives values that settle no branch, so that the import goes on to find all the others.
    pub fn undefined(&mut self, name: &str, of: Type<'m>) -> Result<Values> {
        // This one is missing because what it stands for cannot work, and that is the better thing to say.
        if name == services::OTHER_ADD {
            return Err(self.unsupported("an atomic add to anything but an integer of 32 or 64 bits"));
        }
        let origin = self.origin();
        self.unit.undefined.entry(names::declaration(name)).or_insert(origin);
        Ok(self.widths(of)?.into_iter().map(|width| self.b.value(Op::Input(Source::Alice), &[], width)).collect())
    }
}

fn halt(b: &mut Builder, kind: TerminatorKind) -> Option<Values> {
    b.terminate(kind, &[], &[]);
    None
}

fn exit(b: &mut Builder, status: Value) {
    match b.function.constant(status).map(|status| status.is_zero()) {
        Some(true) => b.terminate(TerminatorKind::Draw, &[], &[]),
        Some(false) => b.terminate(TerminatorKind::BobWins, &[status], &[]),
        None => {
            let has_failed = b.compare_with(Predicate::NotEqual, status, 0);
            b.leave_if(has_failed, |b| b.terminate(TerminatorKind::BobWins, &[status], &[]));
            b.terminate(TerminatorKind::Draw, &[], &[]);
        }
    }
}
