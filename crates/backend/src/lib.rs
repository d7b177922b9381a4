//! Compiles LLVM modules to assembly for the card machine. `pipeline` lists the passes in order.

mod analysis;
#[cfg(test)]
mod checks;
mod code;
mod emit;
mod error;
mod int;
pub mod ir;
mod llvm;
mod lower;
mod memory;
mod options;
mod partition;
mod passes;
mod pipeline;
mod regalloc;

use topdeck_machine::assembly::Assembly;

pub use error::Error;
pub use llvm::{LLVM_VERSION, UNOPTIMISED, target};
pub use options::{Dump, Input, Level, Options, Target};
pub use topdeck_machine::Footprint;

pub struct Compiled {
    pub assembly: Assembly,
    /// The whole program after LLVM's optimiser, if [`Options::keep_llvm`] asked for it.
    pub llvm: Option<String>,
    pub footprint: Footprint,
    pub warnings: Vec<String>,
}

/// The names that [`Dump::after`] takes, in the order in which they first run.
pub fn pass_names() -> Vec<&'static str> {
    vec!["import", "cells", "branches", "naturals"]
}

/// Links the inputs with what they use of the C runtime, and compiles the whole.
pub fn compile(inputs: &[Input], runtime: &Input, options: &Options) -> Result<Compiled, Error> {
    let llvm::Module { program, text, warnings } = llvm::read(inputs, runtime, options)?;
    let (assembly, footprint) = pipeline::generate(program, options)?;
    Ok(Compiled { assembly, llvm: text, footprint, warnings })
}

/// Like [`compile`], and also says how the deck uses memory.
pub fn compile_with_footprint(
    inputs: &[Input],
    runtime: &Input,
    options: &Options,
) -> Result<(Compiled, Footprint), Error> {
    let compiled = compile(inputs, runtime, options)?;
    let footprint = compiled.footprint.clone();
    Ok((compiled, footprint))
}
