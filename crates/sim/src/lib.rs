//! The fast simulator. It plays any deck exactly as the plain interpreter does.
//!
//! A game starts in a quick `interpreter`, which keeps in `code` a profile of what each instruction meets. Once
//! `schedule` finds that it pays, the hottest `region` goes through `translate` and Cranelift, and `native` runs it.
//! Whatever that code was not made for, it hands back to the interpreter. `jit` is the loop between the two.
//!
//! The shader's compiler works from the same profile and regions, after a trial game that also takes a `survey`.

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
mod survey;
mod translate;
mod word;

pub use code::{Code, Site};
pub use cores::FastCores;
pub use region::{Block, Region, Start};
pub use schedule::Tuning;
pub use survey::{Sightings, Stalls, Survey};

use interpreter::{Interpreter, SingleCore};
use jit::Jit;
use num_bigint::BigUint;
use topdeck_machine::{Cause, Dice, Instruction, Io, Limits, Outcome, Program, Script, State, Stop};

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

    /// Takes up the game at `state`, before its first step. That fails if the state passes a limit.
    pub fn restore(&mut self, state: &State) -> Result<(), Cause> {
        self.game.restore(state)
    }

    /// Goes back to an earlier state in all but the cells, to play on within other limits.
    pub fn rewind(&mut self, state: &State, limits: Limits) {
        self.game.rewind(state, limits);
    }

    /// Plays while `goes_on` holds of the next instruction and nothing stops the game, but only what needs no host, no
    /// dice and no cell from `end` on.
    pub fn advance(&mut self, end: u64, goes_on: impl Fn(usize) -> bool) {
        use Instruction::*;
        let game = &mut self.game;
        while Some(game.steps) != game.limits.steps && goes_on(game.address) {
            let site = &game.code.sites[game.address];
            let is_plain = match site.instruction {
                Some(Load(_, cell) | Store(cell, _)) => game.frame.registers[cell.index()] < end.into(),
                Some(Return(_)) => game.frame.depth > 0,
                Some(Output(_)) | None => false,
                Some(instruction) => code::native_operands(instruction).is_some(),
            };
            if !is_plain || site.watches != 0 || game.play(1, &mut Script::default(), &mut SingleCore).is_err() {
                break;
            }
        }
    }

    /// Takes a [`Survey`] from now on, of the parts of memory that start at these addresses.
    pub fn survey(&mut self, part_starts: &[u64]) {
        self.game.code.survey = Some(Survey::new(self.game.code.sites.len(), part_starts));
    }

    /// The deck with its profile.
    pub fn into_code(self) -> Code<'a> {
        self.game.code
    }

    /// As the rolls so far have left them.
    pub fn dice(&self) -> &Dice {
        &self.game.dice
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
