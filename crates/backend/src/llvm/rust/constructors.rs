//! Rust has no constructors, so crates put pointers to functions in the sections that glibc calls before and after
//! `main`. That is also how `std` learns the arguments. Here those become LLVM's own lists.

use inkwell::AddressSpace;
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicMetadataValueEnum, BasicValue, PointerValue};

use crate::Error;
use crate::llvm::ffi::{Node, symbols};

/// The C library's function that calls an entry of `.init_array` with the arguments and the environment.
const INITIALISE: &str = "__topdeck_initialise_with_arguments";

const DEFAULT_PRIORITY: u64 = 65535;

pub fn list(module: &Module) -> Result<(), Error> {
    let context = module.get_context();
    let null = context.ptr_type(AddressSpace::default()).const_null();
    for (section, name) in [(".init_array", "llvm.global_ctors"), (".fini_array", "llvm.global_dtors")] {
        let mut entries = Vec::new();
        for variable in symbols(module).into_iter().filter(|symbol| symbol.is_variable()) {
            let own = variable.section();
            let Some((suffix, contents)) = own.strip_prefix(section).zip(variable.initialiser()) else { continue };
            let priority = suffix.trim_start_matches('.').parse().unwrap_or(DEFAULT_PRIORITY);
            let priority = context.i32_type().const_int(priority, false);
            for function in functions_in(contents) {
                entries.push(
                    context.const_struct(&[priority.into(), caller(module, function)?.into(), null.into()], false),
                );
            }
        }
        if let Some(first) = entries.first() {
            let entries = first.get_type().const_array(&entries);
            let list = module.add_global(entries.get_type(), None, name);
            list.set_initializer(&entries);
            list.set_linkage(Linkage::Appending);
        }
    }
    Ok(())
}

fn functions_in(constant: Node) -> Vec<Node> {
    let parts = (0..constant.ty().part_count().unwrap_or(0)).filter_map(|index| constant.part(index));
    if constant.is_function() { vec![constant] } else { parts.flat_map(functions_in).collect() }
}

/// A function that takes nothing and calls this one. It fetches the arguments only if they are read.
fn caller<'c>(module: &Module<'c>, function: Node) -> Result<PointerValue<'c>, Error> {
    let context = module.get_context();
    let (builder, pointer) = (context.create_builder(), context.ptr_type(AddressSpace::default()));
    let caller = module.add_function("constructor", context.void_type().fn_type(&[], false), Some(Linkage::Internal));
    builder.position_at_end(context.append_basic_block(caller, ""));
    let callee = module.get_function(&function.name()).expect("it is a function of the module");
    if callee.get_param_iter().any(|parameter| parameter.get_first_use().is_some()) {
        let signature = context.void_type().fn_type(&[pointer.into()], false);
        let initialise =
            module.get_function(INITIALISE).unwrap_or_else(|| module.add_function(INITIALISE, signature, None));
        builder.build_call(initialise, &[function.as_pointer().into()], "")?;
    } else {
        let zeros = callee.get_param_iter().map(|parameter| parameter.get_type().const_zero().into());
        builder.build_call(callee, &zeros.collect::<Vec<BasicMetadataValueEnum>>(), "")?;
    }
    builder.build_return(None)?;
    Ok(caller.as_global_value().as_pointer_value())
}
