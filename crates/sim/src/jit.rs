//! The loop that alternates between the interpreter and native code, and compiles when that is due.

use crate::interpreter::{Interceptor, Interpreter};
use crate::native::Native;
use crate::region::{Region, Start};
use crate::schedule::{Schedule, Tuning};
use topdeck_machine::{Cause, Io, Outcome};

/// Going into native code and out again takes as long as interpreting this many steps.
const CROSSING_COST: u64 = 3;
/// The most steps interpreted between two calls of [`Io::is_interrupted`]. A step on a long number is slow.
const STEPS_BETWEEN_POLLS: u64 = 1024;

pub struct Jit {
    schedule: Schedule,
    native: Native,
    waits_for_compiler: bool,
}

impl Jit {
    pub fn new(tuning: Tuning) -> Jit {
        Jit {
            schedule: Schedule::new(tuning),
            native: Native::default(),
            waits_for_compiler: tuning.waits_for_compiler,
        }
    }

    /// Plays to the end of the game, or gives `None` when the interceptor pauses it.
    pub fn play<I: Interceptor>(
        &mut self,
        game: &mut Interpreter,
        io: &mut dyn Io,
        interceptor: &mut I,
    ) -> Result<Option<Outcome>, I::Error> {
        let max_steps = game.limits.steps.unwrap_or(u64::MAX);
        loop {
            if io.is_interrupted() {
                return Err(Cause::Interrupted.into());
            }
            if self.schedule.is_due() && !game.chaining && !self.native.is_compiling() {
                self.compile(game);
            }
            if self.native.is_compiling() && self.native.finish(game, self.waits_for_compiler).is_none() {
                self.schedule.give_up();
            }
            if let Some(entry) = game.code.sites[game.address].entries[usize::from(game.combining)] {
                self.schedule.count(CROSSING_COST);
                let steps_left = max_steps - game.steps;
                if self.native.play(entry, game, steps_left, io)? {
                    continue;
                }
            }
            let start = game.steps;
            if start == max_steps {
                return Err(Cause::StepLimit(max_steps).into());
            }
            let until_due = if self.native.is_compiling() { u64::MAX } else { self.schedule.steps_until_due() };
            let steps = until_due.min(STEPS_BETWEEN_POLLS).clamp(1, max_steps - start);
            let outcome = game.play(steps, io, interceptor)?;
            self.schedule.count(game.steps - start);
            if outcome.is_some() || interceptor.has_paused() {
                return Ok(outcome);
            }
        }
    }

    #[cold]
    fn compile(&mut self, game: &mut Interpreter) {
        let Some(budget) = self.schedule.budget(&game.code.sites[game.address]) else { return };
        let root = Start { address: game.address, combining: game.combining };
        let region = Region::grow(&game.code, root, budget, self.schedule.least_count());
        let (size, wait) = (region.size, self.schedule.steps_to_optimising(region.size));
        match (game.memory.shape().extent.near > 0).then(|| self.native.start(game, region, wait)).flatten() {
            Some(()) => self.schedule.wait(size),
            None => self.schedule.give_up(),
        }
    }
}
