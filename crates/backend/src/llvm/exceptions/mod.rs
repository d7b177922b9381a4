//! Exceptions: `invoke`, `landingpad` and `resume`, for C++ and for Rust's panics.
//!
//! The return stack cannot be read, so an exception unwinds by returning, and each call that it may pass is followed by
//! a test. A *site* is a call, and it is *live* if something can be thrown there that a handler there or above can
//! catch. Only live sites are tested, and only their landing pads are kept.
//!
//! That is sound because, as on a processor, nothing unwinds unless a handler is waiting: [`RAISE`] looks first.

mod flow;
mod handlers;
mod pads;
mod uncaught;

use inkwell::AddressSpace;
use inkwell::module::Module;

use super::Linked;
use super::ffi::{Linkage, Node, Opcode::*, definitions, run_passes, symbol};
use super::rtti::TypeInfo;
use super::undefined::UNOPTIMISED;
use crate::{Error, Level};
use flow::Flow;

/// Unwinds to a handler for its argument, and returns if there is none. [`lower`] defines it.
const RAISE: &str = "_Unwind_RaiseException";
/// The primitive that leaves the function at hand by unwinding.
pub const UNWIND: &str = "__topdeck_unwind";
/// Marks a live site for the import.
pub const LIVE: &str = "topdeck-may-unwind";

// These are in the C++ runtime, whose `abi/back_end.h` describes them.
const THROW: &str = "__cxa_throw";
const BEGIN_CATCH: &str = "__cxa_begin_catch";
const CATCHES: &str = "__topdeck_catches";

fn has_exceptions(module: &Module) -> bool {
    module.get_function(RAISE).is_some() || definitions(module).any(|function| function.personality().is_some())
}

/// Does what must be done before any of LLVM's optimiser runs.
pub fn prepare(module: &Module) -> Result<(), Error> {
    if has_exceptions(module) {
        forget_false_promises(module);
        call_formats_plainly(module)?;
        uncaught::note_reasons(module);
        define_facts(module);
    }
    uncaught::define_type_names(module);
    Ok(())
}

/// Tells the optimiser which sites are not live, so that it removes their landing pads. The module must be whole.
pub fn prune(Linked { module, .. }: &mut Linked, _: Level) -> Result<(), Error> {
    if has_exceptions(module) {
        run_passes(module, "globaldce").map_err(Error::Internal)?;
        forget_false_promises(module);
        Flow::new(module).mark();
        // `lower` needs these two, with all their parameters.
        for function in [THROW, CATCHES].into_iter().filter_map(|name| symbol(module, name)) {
            function.set_linkage(Linkage::LLVMExternalLinkage);
        }
    }
    Ok(())
}

/// Leaves the import nothing to do for exceptions but to test the sites that are marked [`LIVE`].
pub fn lower(Linked { module, .. }: &mut Linked, _: Level) -> Result<(), Error> {
    let Some(raise) = module.get_function(RAISE).filter(|raise| raise.count_basic_blocks() == 0) else { return Ok(()) };
    let flow = Flow::new(module);
    flow.mark();
    uncaught::abort_at_once(module, &flow)?;
    let unwinder = pads::Unwinder::new(module);
    let flags = handlers::track(module, &flow)?;
    unwinder.lower_pads(&flow)?;
    unwinder.define_raise(raise, &flags)?;
    flow.sites.iter().filter(|site| site.is_live).for_each(|site| site.call.set_call_marker(LIVE, ""));
    run_passes(module, "globaldce").map_err(Error::Internal)?;
    uncaught::define_thrown_names(module);
    Ok(())
}

/// clang says of every function in C that it does not unwind, but an exception passes through one that calls back.
/// An optimiser has copied that promise to the function's calls.
fn forget_false_promises(module: &Module) {
    for function in definitions(module) {
        function.remove_attribute("nounwind");
        let is_mangled = ["_Z", "_R"].iter().any(|prefix| function.name().starts_with(prefix));
        if !is_mangled && !function.has_marker(UNOPTIMISED) && function.personality().is_none() {
            function.body().filter(|inst| inst.is_call()).for_each(|call| call.remove_call_attribute("nounwind"));
        }
    }
}

/// `printf` and its like throw nothing, and only a plain call of one is specialised to its format. The `invoke` stays,
/// to keep the edges, but calls nothing.
fn call_formats_plainly(module: &Module) -> Result<(), Error> {
    let context = module.get_context();
    let (builder, void) = (context.create_builder(), context.void_type().fn_type(&[], false));
    let invokes: Vec<_> = definitions(module).flat_map(Node::body).filter(|inst| inst.is(LLVMInvoke)).collect();
    for invoke in invokes {
        let (callee, arguments) = (invoke.callee(), invoke.arguments());
        let is_external = callee.is_function() && callee.is_declaration();
        let has_format = invoke.called_type().is_variadic() || matches!(&*callee.name(), "puts" | "fputs");
        if !is_external || !has_format || (0..arguments.len()).any(|index| invoke.by_value_type(index).is_some()) {
            continue;
        }
        let name = "llvm.donothing";
        let nothing = module.get_function(name).unwrap_or_else(|| module.add_function(name, void, None));
        let arguments: Vec<_> = arguments.into_iter().map(|argument| argument.as_value().into()).collect();
        builder.position_before(&invoke.as_instruction());
        let call =
            builder.build_indirect_call(invoke.called_type().as_signature(), callee.as_pointer(), &arguments, "");
        call?.try_as_basic_value().basic().inspect(|&result| invoke.replace_uses(result));
        let [next, pad] = [0, 1].map(|index| invoke.successors()[index].as_block());
        builder.build_invoke(nothing, &[], next, pad, "")?;
        invoke.as_instruction().erase_from_basic_block();
    }
    Ok(())
}

/// Every type that the program may throw.
fn thrown_types<'m>(module: &'m Module) -> Vec<TypeInfo<'m>> {
    let named_by = |user: Node<'m>| TypeInfo::of(*user.is_call().then(|| user.arguments())?.get(1)?);
    let throwers = [THROW, "__cxa_init_primary_exception"].into_iter().filter_map(|name| symbol(module, name));
    let named: Option<Vec<_>> = throwers.flat_map(Node::users).map(named_by).collect();
    TypeInfo::all(module).into_iter().filter(|it| named.as_ref().is_none_or(|named| named.contains(it))).collect()
}

/// Lets the runtime leave out what this program cannot need.
fn define_facts(module: &Module) {
    let thrown = thrown_types(module);
    let mut news = ["_Znwj", "_Znwm", "_Znaj", "_Znam"].into_iter().filter_map(|name| symbol(module, name));
    for (name, holds) in [
        ("__topdeck_throws_pointers", thrown.iter().any(|it| it.is_pointer())),
        ("__topdeck_throws_many_bases", !thrown.iter().all(|it| it.has_single_inheritance())),
        // Those of the runtime are all inlined.
        ("__topdeck_replaces_new", news.any(|new| !new.has_attribute("alwaysinline"))),
    ] {
        if let Some(fact) = module.get_global(name) {
            fact.set_initializer(&module.get_context().i8_type().const_int(holds.into(), false));
            fact.set_constant(true);
        }
    }
}
