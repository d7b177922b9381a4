//! Does for Rust what the system's linker would: makes one module of a program's crates and the standard library.

mod classes;
mod processor;
mod replace;

use inkwell::AddressSpace;
use inkwell::module::Module;
use inkwell::values::BasicMetadataValueEnum;

use super::ffi::{Linkage, Llvm, Node, run_passes, symbols};
use super::link::parse;
use crate::{Error, Input, Level};

/// The C library's function that calls an entry of `.init_array` with the arguments and the environment.
const INITIALISE: &str = "__topdeck_initialise_with_arguments";

/// Enough to show whether anything reads the arguments that `main` and `.init_array` are given.
const TIDY: &str = "globaldce,always-inline,globalopt,function(sroa,instsimplify,simplifycfg<no-speculate-blocks>),\
                    globaldce,globalopt,deadargelim,function(adce),globaldce";

/// Joins the crates of the standard library and our replacements for its functions, as bitcode that is worth keeping.
pub fn link_rust_library(crates: &[Input]) -> Result<Vec<u8>, Error> {
    let llvm = Llvm::new();
    // What is inlined from the library then counts as the caller's line.
    let library = join(&llvm, crates, |module| _ = module.strip_debug_info())?;
    Ok(bitcode(&library))
}

/// Joins a program's crates and what they use of the library. Only names that are not mangled stay visible.
pub fn link_rust(crates: &[Input], library: &Input, level: Level) -> Result<Vec<u8>, Error> {
    let llvm = Llvm::new();
    let mut module = join(&llvm, crates, |_| ())?;
    let standard = parse(&llvm, library)?;
    replace::apply(&standard);
    for symbol in symbols(&standard).into_iter().filter(|&symbol| is_external_definition(symbol)) {
        // The linker then takes it only if something uses it.
        symbol.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
    }
    llvm.link(&mut module, standard).map_err(|cause| Error::Link { file: library.name.clone(), cause })?;

    if !level.for_size() {
        classes::separate_vectors(&module);
        classes::copy_formatted_values(&module)?;
    }
    hide_names(&module);
    processor::replace_instructions(&module)?;
    run_passes(&mut module, TIDY).map_err(Error::Internal)?;
    run_init_array(&module)?;
    run_passes(&mut module, "globaldce").map_err(Error::Internal)?;
    Ok(bitcode(&module))
}

fn join<'c>(llvm: &'c Llvm, crates: &[Input], prepare: impl Fn(&Module)) -> Result<Module<'c>, Error> {
    let mut whole = None;
    for input in crates {
        let module = parse(llvm, input)?;
        prepare(&module);
        match &mut whole {
            None => whole = Some(module),
            Some(whole) => llvm.link(whole, module).map_err(|cause| Error::Link { file: input.name.clone(), cause })?,
        }
    }
    whole.ok_or(Error::NoMain)
}

fn bitcode(module: &Module) -> Vec<u8> {
    module.write_bitcode_to_memory().as_slice().to_vec()
}

/// A symbol's path as Rust spells it, without hashes.
fn path_of(symbol: Node) -> Option<String> {
    Some(format!("{:#}", rustc_demangle::try_demangle(&symbol.name()).ok()?))
}

fn is_external_definition(symbol: Node) -> bool {
    !symbol.is_declaration() && symbol.linkage() == Linkage::LLVMExternalLinkage
}

/// Another Rust file of the same program brings its own copy of the library. Faults and profiles show the new names.
fn hide_names(module: &Module) {
    for symbol in symbols(module) {
        let path = path_of(symbol);
        if !symbol.is_declaration() && (path.is_some() || symbol.linkage() == Linkage::LLVMLinkOnceODRLinkage) {
            symbol.set_linkage(Linkage::LLVMInternalLinkage);
        }
        path.inspect(|path| symbol.set_name(path));
    }
}

/// Makes a constructor of each variable that glibc would call before `main`. That is how `std` learns the arguments.
fn run_init_array(module: &Module) -> Result<(), Error> {
    const DEFAULT_PRIORITY: u64 = 65535;
    let context = module.get_context();
    let (builder, pointer) = (context.create_builder(), context.ptr_type(AddressSpace::default()));
    let mut constructors = Vec::new();
    for variable in symbols(module).into_iter().filter(|symbol| symbol.is_variable()) {
        let section = variable.section();
        let Some(suffix) = section.strip_prefix(".init_array") else { continue };
        let Some(function) = variable.initialiser().filter(|entry| entry.is_function()) else { continue };
        let signature = context.void_type().fn_type(&[], false);
        let constructor = module.add_function("init_array", signature, Some(inkwell::module::Linkage::Internal));
        builder.position_at_end(context.append_basic_block(constructor, ""));
        let callee = module.get_function(&function.name()).expect("it is a function of the module");
        if callee.get_param_iter().any(|parameter| inkwell::values::BasicValue::get_first_use(&parameter).is_some()) {
            let signature = context.void_type().fn_type(&[pointer.into()], false);
            let caller =
                module.get_function(INITIALISE).unwrap_or_else(|| module.add_function(INITIALISE, signature, None));
            builder.build_call(caller, &[function.as_pointer().into()], "")?;
        } else {
            let zeros = callee.get_param_iter().map(|parameter| parameter.get_type().const_zero().into());
            builder.build_call(callee, &zeros.collect::<Vec<BasicMetadataValueEnum>>(), "")?;
        }
        builder.build_return(None)?;
        let priority =
            context.i32_type().const_int(suffix.trim_start_matches('.').parse().unwrap_or(DEFAULT_PRIORITY), false);
        let entry =
            [priority.into(), constructor.as_global_value().as_pointer_value().into(), pointer.const_null().into()];
        constructors.push(context.const_struct(&entry, false));
    }
    if let Some(first) = constructors.first() {
        let entries = first.get_type().const_array(&constructors);
        let list = module.add_global(entries.get_type(), None, "llvm.global_ctors");
        list.set_initializer(&entries);
        list.set_linkage(inkwell::module::Linkage::Appending);
    }
    Ok(())
}
