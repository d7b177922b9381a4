//! Does for Rust what the system's linker would: makes one module of a program's crates and the standard library.

mod classes;
mod constructors;
mod processor;
mod replace;
mod threads;

use inkwell::module::Module;

use super::ffi::{Linkage, Llvm, Node, run_passes, symbols};
use super::link::{bitcode, join, parse};
use crate::{Error, Input, Level};

/// Enough to show whether anything reads the arguments that `main` and `.init_array` are given.
const TIDY: &str = "globaldce,always-inline,globalopt,function(sroa,instsimplify,simplifycfg<no-speculate-blocks>),\
                    globaldce,globalopt,deadargelim,function(adce),globaldce";

/// Joins the crates of the standard library and our replacements for its functions, as bitcode that is worth keeping.
pub fn link_rust_library(crates: &[Input]) -> Result<Vec<u8>, Error> {
    let llvm = Llvm::new();
    // What is inlined from the library then counts as the caller's line.
    let library = join(&llvm, crates, |_, module| {
        module.strip_debug_info();
        Ok(())
    })?;
    Ok(bitcode(&library))
}

/// Joins a program's crates and what they use of the library. Only names that are not mangled stay visible.
pub fn link_rust(crates: &[Input], library: &Input, level: Level) -> Result<Vec<u8>, Error> {
    let llvm = Llvm::new();
    let mut module = join(&llvm, crates, |_, _| Ok(()))?;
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
    threads::separate_locals(&module)?;
    hide_names(&module);
    processor::replace_instructions(&module)?;
    run_passes(&mut module, TIDY).map_err(Error::Internal)?;
    constructors::list(&module)?;
    Ok(bitcode(&module))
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
