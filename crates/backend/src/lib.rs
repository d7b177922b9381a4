//! Compiles LLVM modules to assembly for the card machine.

mod error;
mod options;

pub use error::Error;
pub use options::{Input, Level, Options, Target};

pub struct Compiled {
    pub assembly: topdeck_machine::assembly::Assembly,
    pub llvm: Option<String>,
    pub warnings: Vec<String>,
}

pub fn target(_inputs: &[Input]) -> Result<Target, Error> {
    Ok(Target { triple: "i386-unknown-unknown-elf".into(), pointer_bits: 32 })
}

pub fn compile(_inputs: &[Input], _runtime: &Input, _options: &Options) -> Result<Compiled, Error> {
    Err(Error::Internal("the back end is not there yet".into()))
}
