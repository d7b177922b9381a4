//! Compiles regions and enters them.

use crate::asking::Asker;
use crate::frame::Frame;
use crate::interpreter::Interpreter;
use crate::memory::Shape;
use crate::region::{Region, Start};
use crate::translate::{Exit, translate};
use crate::word::{Registers, is_wide};
use cranelift_codegen::ir::AbiParam;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};
use std::mem::ManuallyDrop;
use std::num::NonZeroU32;
use topdeck_machine::{Cause, Io};

/// Native code comes back about this often, so that what it wrote is not held up.
const SLICE_STEPS: u64 = 1 << 22;

type Function = unsafe extern "C" fn(
    frame: *mut Frame,
    low: *mut u64,
    high: *mut u64,
    stack: *mut u32,
    asker: &mut Asker,
    entry_point: u64,
) -> u64;

struct Compiled {
    function: Function,
    exits: Vec<Exit>,
    /// The most steps that it takes once its fuel has run out.
    overrun: u64,
    shape: Shape,
}

struct Entry {
    compiled: usize,
    entry_point: u64,
    wide: Registers,
}

pub struct Native {
    module: ManuallyDrop<JITModule>,
    compiled: Vec<Compiled>,
    /// What [`crate::code::Site::entries`] refers to.
    entries: Vec<Entry>,
}

impl Native {
    /// `None` on a processor that we do not compile for.
    pub fn new() -> Option<Native> {
        let is_known = cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"));
        if !is_known || cfg!(target_endian = "big") {
            return None;
        }
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        let builder =
            JITBuilder::with_flags(&[("opt_level", "speed"), ("enable_verifier", verify)], default_libcall_names());
        let module = ManuallyDrop::new(JITModule::new(builder.ok()?));
        Some(Native { module, compiled: Vec::new(), entries: Vec::new() })
    }

    /// Compiles a region around the next instruction, and gives its size. This fails where the system refuses
    /// to make memory executable, which only costs speed.
    #[allow(unsafe_code)]
    pub fn compile(&mut self, game: &mut Interpreter, budget: usize) -> Option<usize> {
        let region = Region::grow(&game.code, Start { address: game.address, combining: game.combining }, budget);
        let (mut context, mut scratch) = (self.module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params = vec![AbiParam::new(I64); 6];
        context.func.signature.returns = vec![AbiParam::new(I64)];
        let (shape, target) = (game.memory.shape(), self.module.target_config());
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let (entry_points, exits) = translate(&game.code, &region, shape, builder, target);

        let id = self.module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = self.module.define_function(id, &mut context);
        debug_assert!(!matches!(defined, Err(ModuleError::Compilation(_))), "{defined:?}");
        defined.ok()?;
        self.module.finalize_definitions().ok()?;
        // SAFETY: the function was compiled with this signature in the C convention, on a 64-bit processor.
        let function = unsafe { std::mem::transmute::<*const u8, Function>(self.module.get_finalized_function(id)) };

        let ring = game.code.sites.len();
        for block in &region.blocks {
            for address in block.start.address..block.start.address + block.length.max(1) {
                game.code.sites[address % ring].is_compiled = true;
            }
            // Older code would otherwise keep control where this has no entry point.
            game.code.sites[block.start.address].entries[usize::from(block.start.combining)] = None;
        }
        for (point, entry_point) in entry_points.into_iter().zip(0..) {
            game.code.sites[point.start.address].entries[usize::from(point.start.combining)] =
                NonZeroU32::new(self.entries.len() as u32 + 1);
            self.entries.push(Entry { compiled: self.compiled.len(), entry_point, wide: point.wide });
        }
        self.compiled.push(Compiled { function, exits, overrun: region.size as u64, shape });
        Some(region.size)
    }

    /// Plays at most `steps` steps if the entry suits the state. Says whether to look for another entry at once.
    #[allow(unsafe_code)]
    pub fn play(&self, entry: NonZeroU32, game: &mut Interpreter, steps: u64, io: &mut dyn Io) -> Result<bool, Cause> {
        let entry = &self.entries[entry.get() as usize - 1];
        let compiled = &self.compiled[entry.compiled];
        if compiled.shape != game.memory.shape() {
            game.code.sites[game.address].entries = [None; 2];
            return Ok(false);
        }
        if game.chaining || !game.wide.without(entry.wide).is_empty() || steps < compiled.overrun {
            return Ok(false);
        }
        let fuel = (steps - compiled.overrun).min(SLICE_STEPS) as i64;
        (game.frame.fuel, game.frame.stack_room) = (fuel, game.stack.len() as u64);
        let ((low, high), stack) = (game.memory.bases(), game.stack.as_mut_ptr());
        let mut asker = Asker::new(io);
        // SAFETY: the code lives as long as `self`. It touches the frame, the cells after checking the address against
        // the shape that was compared above and finding its page whole, and the stack below `stack_room`. All three
        // are borrowed for the call, as is the asker, which it reads and hands to `ask`.
        let exit = unsafe { (compiled.function)(&raw mut game.frame, low, high, stack, &mut asker, entry.entry_point) };
        let failure = asker.failure;

        let exit = compiled.exits[exit as usize];
        let played = (fuel - game.frame.fuel) as u64 + u64::from(exit.steps);
        (game.address, game.combining, game.chaining) = (exit.address, exit.combining, exit.chaining);
        game.watches_done = exit.watches_done;
        game.steps += played;
        for register in Registers::all() {
            game.wide.set(register, is_wide(game.frame.registers[register.index()]));
        }
        match std::mem::take(&mut game.frame.output_count) as usize {
            0 => {}
            count => io.output_many(&game.frame.output[..count])?,
        }
        failure.map_or(Ok(exit.between_blocks && played > 0), Err)
    }
}

impl Drop for Native {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and the only pointers into its code go away with `self`.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
