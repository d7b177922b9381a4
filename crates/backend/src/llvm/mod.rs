//! From LLVM modules to our own IR: link the program with the C library, optimise the whole, and import what is used.

mod bit_fields;
mod distances;
mod divisions;
mod door;
mod formats;
mod import;
mod link;
mod odds;
mod optimise;
mod sharing;
#[cfg(test)]
mod tests;
mod undefined;
mod unset;

use crate::error::Error;
use crate::ir::Program;
use crate::options::{Input, Options, Target};
pub use door::LLVM_VERSION;
use door::{Layout, Llvm};
use import::Importer;
pub use undefined::UNOPTIMISED;

pub struct Module {
    pub program: Program,
    /// The optimised module, if the options ask for it.
    pub text: Option<String>,
    pub warnings: Vec<String>,
}

/// The processor of the first module that names one.
pub fn target(inputs: &[Input]) -> Result<Target, Error> {
    let llvm = Llvm::new();
    let mut pointer_bits = 32;
    for input in inputs {
        let module = link::parse(&llvm, input)?;
        if link::has_layout(&module) {
            pointer_bits = Layout::of(&module).pointer_width();
        }
        let triple = link::triple(&module);
        if !triple.is_empty() {
            if !link::has_layout(&module) {
                pointer_bits = if triple.split('-').next().is_some_and(|name| name.contains("64")) { 64 } else { 32 };
            }
            return Ok(Target { triple, pointer_bits });
        }
    }
    let triple = if pointer_bits == 64 { "x86_64-unknown-elf" } else { "i386-unknown-elf" };
    Ok(Target { triple: triple.into(), pointer_bits })
}

pub fn read(inputs: &[Input], runtime: &Input, options: &Options) -> Result<Module, Error> {
    let llvm = Llvm::new();
    let (mut module, allocators) = link::program(&llvm, inputs, runtime, options.level)?;
    optimise::whole_program(&mut module, options.level)?;
    let text = options.keep_llvm.then(|| module.to_string());

    let mut importer = Importer::new(Layout::of(&module).pointer_width(), &link::triple(&module));
    importer.import_program(&module, &allocators)?;
    // Only now is it known which operations on floats are left. Their helpers keep no state, so they can come from
    // another copy of the library.
    while let Some(names) = importer.wanted_helpers() {
        let mut helpers = link::helpers(&llvm, runtime, &names)?;
        optimise::whole_program(&mut helpers, options.level)?;
        importer.import_helpers(&helpers, &names)?;
    }
    Ok(Module { program: importer.finish(), text, warnings: llvm.take_warnings() })
}
