//! The fast simulator. It plays any deck exactly as the plain interpreter does.
//!
//! A game starts in a quick `interpreter`, which notes in `code` what each instruction meets. Once `schedule` finds
//! that it pays, the hottest `region` goes through `translate` and Cranelift, and `native` runs it. Whatever that code
//! was not made for, it hands back to the interpreter.

mod code;
mod cores;
mod frame;
mod interpreter;
mod memory;
mod native;
mod plane;
mod region;
mod schedule;
mod translate;
mod word;

pub use cores::FastCores;
pub use schedule::Tuning;

use interpreter::{Interpreter, Nothing, Outside};
use native::Native;
use num_bigint::BigUint;
use schedule::Schedule;
use topdeck_machine::{Cause, Dice, Io, Limits, Outcome, Program, Reg, State, Stop};

/// Going into native code and out again takes as long as interpreting this many steps.
const CROSSING_COST: u64 = 3;

/// The most steps interpreted between two looks at [`Io::is_interrupted`]. A step on a long number is slow.
const STEPS_A_LOOK: u64 = 1024;

pub struct Simulator<'a> {
    game: Interpreter<'a>,
    schedule: Schedule,
    native: Option<Native>,
}

impl<'a> Simulator<'a> {
    pub fn new(program: &'a Program, limits: Limits, dice: Dice, tuning: Tuning) -> Simulator<'a> {
        let game = Interpreter::new(program, limits, dice, tuning);
        Simulator { game, schedule: Schedule::new(tuning), native: None }
    }

    /// Two stops may come at another step than in the plain interpreter: the limit on memory, which is held in
    /// another way here, and a failure to write output, which is gathered for a while.
    pub fn run(&mut self, io: &mut dyn Io) -> Result<Outcome, Stop> {
        let outcome = self.play(io, &mut Nothing).map(|outcome| outcome.expect("nothing pauses the game"));
        outcome.map_err(|cause| Stop { cause, address: self.game.address, step: self.game.steps + 1 })
    }

    /// Gives `None` when the outside pauses the game.
    fn play<O: Outside>(&mut self, io: &mut dyn Io, outside: &mut O) -> Result<Option<Outcome>, O::Error> {
        let max_steps = self.game.limits.steps.unwrap_or(u64::MAX);
        loop {
            if io.is_interrupted() {
                return Err(Cause::StepLimit(self.game.steps).into());
            }
            if self.schedule.is_due() && !self.game.chaining {
                self.compile();
            }
            if let Some(entry) = self.game.code.sites[self.game.address].entries[usize::from(self.game.combining)]
                && let Some(native) = &self.native
            {
                self.schedule.count(CROSSING_COST);
                let steps_left = max_steps - self.game.steps;
                if native.play(entry, &mut self.game, steps_left, io)? {
                    continue;
                }
            }
            let start = self.game.steps;
            if start == max_steps {
                return Err(Cause::StepLimit(max_steps).into());
            }
            let steps = self.schedule.steps_until_due().min(STEPS_A_LOOK).clamp(1, max_steps - start);
            let outcome = self.game.play(steps, io, outside)?;
            self.schedule.count(self.game.steps - start);
            if outcome.is_some() || outside.has_paused() {
                return Ok(outcome);
            }
        }
    }

    #[cold]
    fn compile(&mut self) {
        let Some(budget) = self.schedule.budget(&self.game.code.sites[self.game.address]) else { return };
        if self.native.is_none() && self.game.memory.shape().extent.near > 0 {
            self.native = Native::new();
        }
        match self.native.as_mut().and_then(|native| native.compile(&mut self.game, budget)) {
            Some(size) => self.schedule.wait(size),
            None => self.schedule.give_up(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.game.steps
    }

    /// How often the interpreter played each instruction of the ring. With no [`Tuning::warm_up`], that is every step.
    pub fn interpreted_counts(&self) -> impl Iterator<Item = u64> {
        self.game.code.sites.iter().map(|site| site.count)
    }

    pub fn registers(&self) -> [BigUint; Reg::COUNT] {
        std::array::from_fn(|index| self.game.value(Reg::new(index as u8)).into_owned())
    }

    /// The cells that are not 0, in no order. This searches all the dense ones.
    pub fn cells(&self) -> impl Iterator<Item = (BigUint, BigUint)> {
        self.game.memory.cells()
    }

    pub fn return_stack(&self) -> Vec<usize> {
        self.game.return_stack()
    }

    pub fn state(&self) -> State {
        let game = &self.game;
        State {
            registers: self.registers(),
            memory: self.cells().collect(),
            return_stack: game.return_stack(),
            flag: game.flag(),
            combining: game.combining,
            chaining: game.chaining,
            address: game.address,
            steps: game.steps,
        }
    }
}
