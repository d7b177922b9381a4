//! Does the work of an unwinder and a personality routine: looks for a handler, and gives each landing pad its
//! exception and the *selector*, which numbers the clause that matches.
//!
//! The exceptions that are unwinding form a stack, since a destructor may throw and catch meanwhile. One stays on it until
//! a clause matches, so a pad that only cleans up need not keep hold of it.

use inkwell::builder::Builder;
use inkwell::module::{Linkage, Module};
use inkwell::types::{FunctionType, PointerType};
use inkwell::values::{FunctionValue, IntValue, PointerValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Flow, Handler};
use super::handlers::Flag;
use super::*;

/// What [`RAISE`] gives when no handler is waiting.
const END_OF_STACK: u64 = 5;
/// The selector of a filter, which is an exception specification that has been broken.
const FILTERED: i64 = -1;

pub fn landing_pad(call: Node) -> Option<Node> {
    call.is(LLVMInvoke).then(|| call.successors()[1])?.instructions().find(|inst| inst.is(LLVMLandingPad))
}

fn is_filter(clause: Node) -> bool {
    clause.ty().part_count().is_some()
}

fn handler(clause: Node) -> Handler {
    (!clause.is_blank()).then_some(TypeInfo(clause))
}

pub fn handlers(pad: Node) -> impl Iterator<Item = Handler> {
    pad.operands().filter(|&clause| !is_filter(clause)).map(handler)
}

pub struct Unwinder<'a, 'c> {
    module: &'a Module<'c>,
    builder: Builder<'c>,
    pointer: PointerType<'c>,
    /// The top of the stack.
    unwinding: PointerValue<'c>,
}

impl<'a, 'c> Unwinder<'a, 'c> {
    pub fn new(module: &'a Module<'c>) -> Self {
        let pointer = module.get_context().ptr_type(AddressSpace::default());
        let variable = module.add_global(pointer, None, "exception.unwinding");
        variable.set_linkage(Linkage::Internal);
        variable.set_initializer(&pointer.const_null());
        let builder = module.get_context().create_builder();
        Unwinder { module, builder, pointer, unwinding: variable.as_pointer_value() }
    }

    pub fn lower_pads(&self, flow: &Flow<'a>) -> Result<(), Error> {
        let (builder, int) = (self.module.get_context().create_builder(), self.module.get_context().i32_type());
        let mut numbers = FxHashMap::default();
        let mut number = |clause: Node<'a>| {
            let next = numbers.len() as u64 + 1;
            int.const_int(
                if is_filter(clause) { FILTERED as u64 } else { *numbers.entry(clause).or_insert(next) },
                true,
            )
        };
        let (mut selectors, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let pads = flow.sites.iter().filter(|site| site.is_live).filter_map(|site| landing_pad(site.call));
        for pad in pads.filter(|&pad| seen.insert(pad)) {
            builder.position_before(&pad.as_instruction().get_next_instruction().expect("a terminator follows"));
            let exception = builder.build_load(self.pointer, self.unwinding, "")?;
            let clauses: Vec<_> = pad.operands().collect();
            let selector = if clauses.is_empty() {
                int.const_zero().into()
            } else {
                if !selectors.contains_key(&clauses) {
                    selectors.insert(clauses.clone(), self.define_selector(&clauses, &mut number)?);
                }
                builder.build_call(selectors[&clauses], &[], "")?.try_as_basic_value().unwrap_basic()
            };
            let pair = builder.build_insert_value(pad.zero_like().as_value().into_struct_value(), exception, 0, "")?;
            pad.replace_uses(builder.build_insert_value(pair, selector, 1, "")?.into_struct_value().into());
        }
        for call in definitions(self.module).flat_map(Node::body).filter(|inst| inst.is_call()) {
            if call.callee().name().starts_with("llvm.eh.typeid.for") {
                call.replace_uses(number(call.operand(0)).into());
            }
        }
        Ok(())
    }

    fn define_selector(
        &self,
        clauses: &[Node<'a>],
        number: &mut impl FnMut(Node<'a>) -> IntValue<'c>,
    ) -> Result<FunctionValue<'c>, Error> {
        let (b, context) = (&self.builder, self.module.get_context());
        let function = self.declare("exception.select", context.i32_type().fn_type(&[], false), Linkage::Internal);
        b.position_at_end(context.append_basic_block(function, ""));
        let exception = b.build_load(self.pointer, self.unwinding, "")?.into_pointer_value();
        for &clause in clauses {
            let matches = if is_filter(clause) {
                let mut is_allowed = context.bool_type().const_zero();
                for allowed in clause.parts() {
                    is_allowed = b.build_or(is_allowed, self.catches(exception, handler(allowed))?, "")?;
                }
                b.build_not(is_allowed, "")?
            } else {
                self.catches(exception, handler(clause))?
            };
            let [matched, next] = [(); 2].map(|()| context.append_basic_block(function, ""));
            b.build_conditional_branch(matches, matched, next)?;
            b.position_at_end(matched);
            b.build_store(self.unwinding, b.build_load(self.pointer, self.link(exception)?, "")?)?;
            b.build_return(Some(&number(clause)))?;
            b.position_at_end(next);
        }
        b.build_return(Some(&context.i32_type().const_zero()))?;
        Ok(function)
    }

    pub fn define_raise(&self, raise: FunctionValue<'c>, flags: &[Flag<'_, 'c>]) -> Result<(), Error> {
        let (b, context) = (&self.builder, self.module.get_context());
        let signature = context.i32_type().fn_type(&[self.pointer.into()], false);
        let function = self.declare("exception.raise", signature, Linkage::Internal);
        raise.replace_all_uses_with(function);
        let exception = function.get_params()[0].into_pointer_value();
        let [entry, found] = [(); 2].map(|()| context.append_basic_block(function, ""));
        b.position_at_end(entry);
        for flag in flags {
            let [waiting, next] = [(); 2].map(|()| context.append_basic_block(function, ""));
            let raised = b.build_load(context.i8_type(), flag.address, "")?.into_int_value();
            b.build_conditional_branch(b.build_int_truncate(raised, context.bool_type(), "")?, waiting, next)?;
            b.position_at_end(waiting);
            b.build_conditional_branch(self.catches(exception, flag.handler)?, found, next)?;
            b.position_at_end(next);
        }
        b.build_return(Some(&context.i32_type().const_int(END_OF_STACK, false)))?;

        b.position_at_end(found);
        b.build_store(self.link(exception)?, b.build_load(self.pointer, self.unwinding, "")?)?;
        b.build_store(self.unwinding, exception)?;
        b.build_call(self.declare(UNWIND, context.void_type().fn_type(&[], false), Linkage::External), &[], "")?;
        Ok(b.build_unreachable().map(drop)?)
    }

    fn declare(&self, name: &str, signature: FunctionType<'c>, linkage: Linkage) -> FunctionValue<'c> {
        self.module.add_function(name, signature, Some(linkage))
    }

    /// The field of `_Unwind_Exception` that belongs to the unwinder. It holds the next exception down.
    fn link(&self, exception: PointerValue<'c>) -> Result<PointerValue<'c>, Error> {
        let (context, pointer) = (self.module.get_context(), self.pointer.into());
        let header = context.struct_type(&[context.i64_type().into(), pointer, pointer], false);
        Ok(self.builder.build_struct_gep(header, exception, 2, "")?)
    }

    fn catches(&self, exception: PointerValue<'c>, handler: Handler) -> Result<IntValue<'c>, Error> {
        match (handler, self.module.get_function(CATCHES)) {
            (Some(TypeInfo(caught)), Some(catches)) => {
                let call = self.builder.build_call(catches, &[exception.into(), caught.as_value().into()], "")?;
                Ok(call.try_as_basic_value().unwrap_basic().into_int_value())
            }
            // Without that function, nothing of C++'s is thrown.
            _ => Ok(self.module.get_context().bool_type().const_int(handler.is_none().into(), false)),
        }
    }
}
