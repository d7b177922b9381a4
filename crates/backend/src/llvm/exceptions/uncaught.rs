//! What is said of an exception that nothing catches.
//!
//! libc++ throws through functions such as `__throw_length_error("vector")`. Where nothing can catch that, the call
//! becomes an abort, whose reason costs no card. Anything else is reported by the runtime, from tables of names.

use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicValue, PointerValue};

use super::flow::Flow;
use super::*;

/// Marks a call with the reason for which it would abort.
const REASON: &str = "topdeck-uncaught";
const ABORT: &str = "__topdeck_abort";
/// A program that uses one of these may want to run on after `std::terminate`.
const HOOKS: [&str; 4] = ["_ZSt13set_terminatePFvvE", "signal", "__sysv_signal", "sigaction"];

pub fn note_reasons(module: &Module) {
    let Some(throw) = symbol(module, THROW).filter(|throw| throw.is_function()) else { return };
    // Each call must keep its own type.
    throw.add_attribute("nomerge");
    if HOOKS.iter().any(|name| module.get_function(name).is_some()) {
        return;
    }
    let is_standard = |name: &str| ["_ZSt", "_ZNSt"].iter().any(|it| name.starts_with(it)) && name.contains("__throw_");
    for thrower in definitions(module).filter(|function| is_standard(&function.name())) {
        let throws: Vec<_> = thrower.body().filter(|inst| inst.is_call() && inst.callee() == throw).collect();
        let [only] = throws[..] else { continue };
        let Some(name) = TypeInfo::of(only.operand(1)).map(TypeInfo::demangled) else { continue };
        for call in thrower.users().filter(|user| user.is_call() && user.callee() == thrower) {
            let what = match call.arguments()[..] {
                // The `what()` of `bad_alloc` and its like says no more than the name.
                [] if name.contains("::bad_") => Some(String::new()),
                [text] => text.string_literal().map(|text| format!(": {}", String::from_utf8_lossy(&text))),
                _ => None,
            };
            if let Some(what) = what {
                call.set_call_marker(REASON, &format!("uncaught exception of type {name}{what}"));
                call.add_call_attribute("nomerge");
                call.add_call_attribute("noinline");
            }
        }
    }
}

pub fn abort_at_once(module: &Module, flow: &Flow) -> Result<(), Error> {
    let context = module.get_context();
    let signature = context.void_type().fn_type(&[context.ptr_type(AddressSpace::default()).into()], false);
    let builder = context.create_builder();
    for call in flow.sites.iter().filter(|site| !site.is_live).map(|site| site.call) {
        if let Some(reason) = call.call_marker(REASON) {
            let abort = module.get_function(ABORT).unwrap_or_else(|| module.add_function(ABORT, signature, None));
            builder.position_before(&call.as_instruction());
            builder.build_call(abort, &[constant(module, context.const_string(reason.as_bytes(), true)).into()], "")?;
            // The import stops at the abort. The callee is the last operand.
            call.as_instruction().set_operand(call.operand_count() - 1, call.callee().zero_like().as_value());
        }
    }
    Ok(())
}

/// For `abi::__cxa_demangle`.
pub fn define_type_names(module: &Module) {
    define_table(module, "__topdeck_type_names", || TypeInfo::all(module), TypeInfo::name);
}

pub fn define_thrown_names(module: &Module) {
    define_table(module, "__topdeck_thrown_names", || thrown_types(module), |thrown| Some(thrown.0));
}

/// Pairs of a key and a readable name, up to a null key.
fn define_table<'m>(
    module: &Module,
    name: &str,
    types: impl Fn() -> Vec<TypeInfo<'m>>,
    key: impl Fn(TypeInfo<'m>) -> Option<Node<'m>>,
) {
    let Some(table) = symbol(module, name) else { return };
    let (context, mut entries) = (module.get_context(), Vec::new());
    for (key, text) in types().into_iter().filter_map(|it| Some((key(it)?, it.demangled()))) {
        entries.push(key.as_value().into_pointer_value());
        entries.push(constant(module, context.const_string(text.as_bytes(), true)));
    }
    let pointer = context.ptr_type(AddressSpace::default());
    entries.extend([pointer.const_null(); 2]);
    table.replace_uses(constant(module, pointer.const_array(&entries)).into());
}

fn constant<'c>(module: &Module<'c>, contents: impl BasicValue<'c>) -> PointerValue<'c> {
    let variable = module.add_global(contents.as_basic_value_enum().get_type(), None, "exception.text");
    variable.set_linkage(Linkage::Private);
    variable.set_constant(true);
    variable.set_initializer(&contents);
    variable.as_pointer_value()
}
