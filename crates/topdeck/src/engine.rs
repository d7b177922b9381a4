//! What runs programs.

use crate::error::Result;
use crate::host::{Host, Input, Run};
use crate::options::RunOptions;
use crate::outcome::Outcome;
use crate::program::Program;

/// A way to run programs.
pub trait Engine {
    /// Runs the program to its end. An error means that it could not be run: its own faults are in the outcome.
    fn run(
        &self,
        program: &Program,
        options: &RunOptions,
        input: &mut dyn Input,
        host: &mut dyn Host,
    ) -> Result<Outcome>;
}

/// Runs programs on this computer's processor.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

impl Engine for Cpu {
    fn run(&self, it: &Program, options: &RunOptions, input: &mut dyn Input, host: &mut dyn Host) -> Result<Outcome> {
        it.machine().run_on_cpu(&mut Run::start(options, input, host))
    }
}

#[cfg(feature = "gpu")]
impl Engine for crate::gpu::Shader {
    fn run(&self, it: &Program, options: &RunOptions, input: &mut dyn Input, host: &mut dyn Host) -> Result<Outcome> {
        it.machine().run_on_shader(self, &mut Run::start(options, input, host))
    }
}
