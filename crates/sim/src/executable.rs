//! One Cranelift function, and the memory that holds its code.

use crate::asking::Asker;
use crate::frame::Frame;
use cranelift_codegen::Context;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};
use std::mem::ManuallyDrop;

type Function = unsafe extern "C" fn(
    frame: *mut Frame,
    low: *mut u64,
    high: *mut u64,
    stack: *mut u32,
    asker: &mut Asker,
    entry_point: u64,
) -> u64;

/// A function that is not yet compiled.
#[derive(Clone)]
pub struct Draft(Box<ir::Function>);

/// Quick code takes a third of the time to compile.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Quick,
    Optimised,
}

pub struct Executable {
    /// It may be called for as long as this lives.
    pub function: Function,
    module: ManuallyDrop<JITModule>,
}

/// `None` on a processor that we do not compile for.
fn module(tier: Tier) -> Option<JITModule> {
    let is_known = cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"));
    if !is_known || cfg!(target_endian = "big") {
        return None;
    }
    let (level, allocator) = if tier == Tier::Quick { ("none", "single_pass") } else { ("speed", "backtracking") };
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let flags = [("opt_level", level), ("regalloc_algorithm", allocator), ("enable_verifier", verify)];
    Some(JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names()).ok()?))
}

impl Draft {
    pub fn build<T>(body: impl FnOnce(FunctionBuilder, TargetFrontendConfig) -> T) -> Option<(Draft, T)> {
        let (module, mut scratch) = (module(Tier::Quick)?, FunctionBuilderContext::new());
        let mut function = module.make_context().func;
        function.signature.params = vec![AbiParam::new(I64); 6];
        function.signature.returns = vec![AbiParam::new(I64)];
        let result = body(FunctionBuilder::new(&mut function, &mut scratch), module.target_config());
        Some((Draft(Box::new(function)), result))
    }

    #[allow(unsafe_code)]
    pub fn compile(self, tier: Tier) -> Option<Executable> {
        let (mut module, mut context) = (module(tier)?, Context::for_function(*self.0));
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(!matches!(defined, Err(ModuleError::Compilation(_))), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was compiled with this signature in the C convention, on a 64-bit processor.
        let function = unsafe { std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id)) };
        Some(Executable { function, module: ManuallyDrop::new(module) })
    }
}

impl Drop for Executable {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and the only pointer into its code goes away with `self`.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
