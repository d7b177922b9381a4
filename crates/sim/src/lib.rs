//! The fast simulator. It plays any deck exactly as the plain interpreter does.
//!
//! A game starts in a quick `interpreter`, which keeps in `code` a profile of what each instruction meets. Once
//! `schedule` finds that it pays, the hottest `region` goes through `translate` and Cranelift, and `native` runs it.
//! Whatever that code was not made for, it hands back to the interpreter. `jit` is the loop between the two.

mod asking;
mod code;
mod cores;
mod executable;
mod frame;
mod interpreter;
mod jit;
mod memory;
mod narrow;
mod native;
mod plane;
mod region;
mod schedule;
mod translate;
mod word;

pub use cores::FastCores;
pub use schedule::Tuning;

use code::Code;
use interpreter::{Interpreter, SingleCore};
use jit::Jit;
use num_bigint::BigUint;
use topdeck_machine::{Dice, Io, Limits, Outcome, Program, State, Stop};

/// One game on one core.
pub struct Simulator<'a> {
    game: Interpreter<'a>,
    jit: Jit,
}

impl<'a> Simulator<'a> {
    /// A game at its start. Nothing is compiled yet.
    pub fn new(program: &'a Program, limits: Limits, dice: Dice, tuning: Tuning) -> Simulator<'a> {
        Simulator { game: Interpreter::new(Code::new(program), limits, dice, tuning), jit: Jit::new(tuning) }
    }

    /// Two stops may come at another step than in the plain interpreter: the limit on memory, which is held in
    /// another way here, and a failure to write output, which is gathered for a while.
    pub fn run(&mut self, io: &mut dyn Io) -> Result<Outcome, Stop> {
        let outcome = self.jit.play(&mut self.game, io, &mut SingleCore).map(|it| it.expect("nothing pauses the game"));
        outcome.map_err(|cause| Stop { cause, address: self.game.address, step: self.game.steps + 1 })
    }

    /// The steps that were completed.
    pub fn steps(&self) -> u64 {
        self.game.steps
    }

    /// How often the interpreter played each instruction of the ring. With no [`Tuning::warm_up`], that is every step.
    pub fn interpreted_counts(&self) -> impl Iterator<Item = u64> {
        self.game.code.sites.iter().map(|site| site.count)
    }

    /// The cells that are not 0, in no order. This searches all the dense ones.
    pub fn cells(&self) -> impl Iterator<Item = (BigUint, BigUint)> {
        self.game.memory.cells()
    }

    /// [`Simulator::state`] with no cells, which take long to find.
    pub fn state_without_memory(&self) -> State {
        self.game.state_without_memory()
    }

    /// Everything about the game, as the plain interpreter would hold it.
    pub fn state(&self) -> State {
        self.game.state()
    }
}
