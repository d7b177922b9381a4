//! Compiles regions on another thread, and enters them. Each is compiled quickly, and again with care if it is played much.

use crate::asking::Asker;
use crate::executable::{Draft, Executable, Tier};
use crate::interpreter::Interpreter;
use crate::memory::Shape;
use crate::region::Region;
use crate::translate::{EntryPoint, Exit, translate};
use crate::word::{Registers, is_wide};
use std::num::NonZeroU32;
use std::panic::resume_unwind;
use std::thread::{self, JoinHandle};
use topdeck_machine::{Cause, Io};

/// Native code comes back about this often, so that what it wrote is not held up.
const SLICE_STEPS: u64 = 1 << 22;

struct Compiled {
    code: Executable,
    exits: Vec<Exit>,
    /// The most steps that it takes once its fuel has run out.
    overrun: u64,
    shape: Shape,
    /// Kept until it is optimised, which is due after so many more of its steps.
    draft: Option<Draft>,
    steps_to_optimising: u64,
}

/// What another thread is compiling.
enum Job {
    New {
        region: Region,
        entry_points: Vec<EntryPoint>,
        exits: Vec<Exit>,
        shape: Shape,
        draft: Draft,
        wait: u64,
    },
    /// The index of the code that it replaces.
    Optimising(usize),
}

struct Entry {
    compiled: usize,
    entry_point: u64,
    wide: Registers,
}

#[derive(Default)]
pub struct Native {
    compiled: Vec<Compiled>,
    /// What [`crate::code::Site::entries`] refers to.
    entries: Vec<Entry>,
    pending: Option<(JoinHandle<Option<Executable>>, Job)>,
}

impl Native {
    /// Starts to compile a region, to be optimised after `wait` of its steps. This fails on a processor that we do not
    /// compile for.
    pub fn start(&mut self, game: &Interpreter, region: Region, wait: u64) -> Option<()> {
        let shape = game.memory.shape();
        let (draft, (entry_points, exits)) =
            Draft::build(|builder, target| translate(&game.code, &region, shape, builder, target))?;
        self.spawn(draft.clone(), Tier::Quick, Job::New { region, entry_points, exits, shape, draft, wait })
    }

    fn spawn(&mut self, draft: Draft, tier: Tier, job: Job) -> Option<()> {
        self.pending = Some((thread::Builder::new().spawn(move || draft.compile(tier)).ok()?, job));
        Some(())
    }

    pub fn is_compiling(&self) -> bool {
        self.pending.is_some()
    }

    /// Takes the pending region into use if it is ready, or waits for that. This fails where the system refuses to make
    /// memory executable, which only costs speed.
    pub fn finish(&mut self, game: &mut Interpreter, waits: bool) -> Option<()> {
        let Some((code, job)) = self.pending.take_if(|(code, _)| waits || code.is_finished()) else { return Some(()) };
        let code = code.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        let (region, entry_points, exits, shape, draft, steps_to_optimising) = match job {
            Job::New { region, entry_points, exits, shape, draft, wait } => {
                (region, entry_points, exits, shape, Some(draft), wait)
            }
            Job::Optimising(index) => {
                self.compiled[index].code = code;
                return Some(());
            }
        };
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
        self.compiled.push(Compiled { code, exits, overrun: region.size as u64, shape, draft, steps_to_optimising });
        Some(())
    }

    fn note_steps(&mut self, index: usize, steps: u64) {
        let compiled = &mut self.compiled[index];
        compiled.steps_to_optimising = compiled.steps_to_optimising.saturating_sub(steps);
        if let Some(draft) = compiled.draft.take_if(|_| compiled.steps_to_optimising == 0 && self.pending.is_none()) {
            self.spawn(draft, Tier::Optimised, Job::Optimising(index));
        }
    }

    /// Plays at most `steps` steps if the entry suits the state. Says whether to look for another entry at once.
    #[allow(unsafe_code)]
    pub fn play(
        &mut self,
        entry: NonZeroU32,
        game: &mut Interpreter,
        steps: u64,
        io: &mut dyn Io,
    ) -> Result<bool, Cause> {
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
        let exit =
            unsafe { (compiled.code.function)(&raw mut game.frame, low, high, stack, &mut asker, entry.entry_point) };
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
        self.note_steps(entry.compiled, played);
        failure.map_or(Ok(exit.between_blocks && played > 0), Err)
    }
}
