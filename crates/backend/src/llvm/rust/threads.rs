//! Gives each of Rust's threads its own thread locals. `replacements/threads.rs` runs a thread as one call, so that
//! call's frame holds them. A program that spawns no thread keeps plain variables.

use inkwell::AddressSpace;
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicValueEnum, GlobalValue};

use crate::Error;
use crate::llvm::ffi::{Layout, Node, symbols};

/// Calls its first argument with its second.
const WITH_NEW_LOCALS: &str = "__topdeck_with_new_thread_locals";
/// Gives the address of the running thread's copy.
const LOOKUP: &str = "llvm.threadlocal.address";

pub fn separate_locals(module: &Module) -> Result<(), Error> {
    let Some(function) = module.get_function(WITH_NEW_LOCALS) else { return Ok(()) };
    let context = module.get_context();
    let (builder, loader) = (context.create_builder(), context.create_builder());
    let pointer = context.ptr_type(AddressSpace::default());
    function.set_linkage(Linkage::Internal);
    builder.position_at_end(context.append_basic_block(function, ""));

    let mut outer_copies = Vec::new();
    for local in symbols(module).into_iter().filter(|symbol| symbol.is_variable()) {
        let Some(variable) = module.get_global(&local.name()).filter(|it| it.is_thread_local()) else { continue };
        let Some(contents) = variable.get_initializer() else { continue };
        let is_lookup = |user: &Node| user.is_call() && user.callee().name().starts_with(LOOKUP);
        let lookups: Vec<_> = local.users().filter(is_lookup).collect();
        variable.set_thread_local(false);
        let current = private(module, variable.as_pointer_value().into(), "thread.current").as_pointer_value();
        for lookup in lookups {
            loader.position_before(&lookup.as_instruction());
            lookup.replace_uses(loader.build_load(pointer, current, "")?);
            lookup.as_instruction().erase_from_basic_block();
        }

        let (fresh, alignment) = (private(module, contents, "thread.fresh"), variable.get_alignment().max(1));
        fresh.set_constant(true);
        fresh.set_alignment(alignment);
        let copy = builder.build_alloca(contents.get_type(), "")?;
        let aligned = copy.as_instruction().map(|alloca| alloca.set_alignment(alignment));
        aligned.transpose().map_err(|cause| Error::Internal(cause.to_string()))?;
        let size = context.i64_type().const_int(Layout::of(module).size(local.content_type()), false);
        builder.build_memcpy(copy, alignment, fresh.as_pointer_value(), alignment, size)?;
        outer_copies.push((current, builder.build_load(pointer, current, "")?));
        builder.build_store(current, copy)?;
    }

    let (callee, argument) = (function.get_params()[0], function.get_params()[1]);
    let signature = context.void_type().fn_type(&[argument.get_type().into()], false);
    builder.build_indirect_call(signature, callee.into_pointer_value(), &[argument.into()], "")?;
    for (current, outer) in outer_copies {
        builder.build_store(current, outer)?;
    }
    Ok(builder.build_return(None).map(drop)?)
}

fn private<'c>(module: &Module<'c>, contents: BasicValueEnum<'c>, name: &str) -> GlobalValue<'c> {
    let variable = module.add_global(contents.get_type(), None, name);
    variable.set_linkage(Linkage::Private);
    variable.set_initializer(&contents);
    variable
}
