//! What code costs, in instructions and in steps.

use topdeck_machine::Instruction;

use crate::Level;
use crate::code::Step;
use crate::int::{Int, IntExt};
use crate::ir::Place;

/// The farthest that a jump or return reaches without r0.
pub const SHORT_REACH: usize = Instruction::MAX_SHORT as usize;
/// A call with a distance of one digit.
pub const CALL_SIZE: usize = 2;
pub const ABORT_SIZE: usize = 3;

/// The rate of exchange between cards and steps.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub for_size: bool,
}

impl Goal {
    pub fn new(level: Level) -> Goal {
        Goal { for_size: level.for_size() }
    }

    /// The price of one instruction that runs this often. What is not the goal only breaks ties.
    pub fn price(self, frequency: f64) -> f64 {
        self.cost(1.0, frequency)
    }

    pub fn cost(self, instructions: f64, steps: f64) -> f64 {
        if self.for_size { instructions + steps.min(1e6) * 1e-8 } else { steps + instructions * 0.02 }
    }
}

pub fn digit_count(number: &Int) -> usize {
    number.to_u64().map_or_else(|| number.digits().len(), small_digit_count)
}

pub fn small_digit_count(number: u64) -> usize {
    match number {
        0..144 => 1,
        _ => number.ilog(Instruction::BASE.into()) as usize + 1,
    }
}

/// The instructions of a jump or return that spans this many.
pub fn jump_size(distance: usize) -> usize {
    if (1..=SHORT_REACH).contains(&distance) { 1 } else { 1 + small_digit_count(distance as u64) }
}

/// Exact but for calls and boundaries, which are guessed.
pub fn step_size(step: &Step) -> usize {
    match step {
        Step::Plain(_) | Step::OutputError(_) => 1,
        Step::Constant(number) => digit_count(number),
        Step::Boundary(_) => 2,
        Step::Call(_) => CALL_SIZE,
        Step::CheckStack(_) | Step::CheckAllocas(_) | Step::Check(..) | Step::Ask(..) => 0,
    }
}

pub fn size(steps: &[(Step, Place)]) -> usize {
    steps.iter().map(|(step, _)| step_size(step)).sum()
}
