//! When to compile, and how much.
//!
//! Compiling is paid for with time already spent in the interpreter, so it never takes much longer than that did.
//! The instruction at which payment is complete is a random sample of the interpreter's work, and so a good root.

use crate::code::Site;

/// The defaults suit every deck. Tests change them to reach native code at once.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The steps to interpret before compiling, or `None` to never compile.
    pub warm_up: Option<u64>,
    /// The steps that could be interpreted in the time that it takes to compile one instruction.
    pub compile_cost: u64,
    /// The most instructions to compile at a time.
    pub region_size: usize,
    /// How many of the lowest cells native code reaches as an array, and how many from `stack_start`.
    pub dense_cells: u64,
    /// Where a compiled deck's stack starts, if that is known.
    pub stack_start: Option<u64>,
    /// How many of the lowest cells it reaches at all. The others are left to the interpreter.
    pub paged_cells: u64,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            warm_up: Some(300_000),
            compile_cost: 4000,
            region_size: 4000,
            dense_cells: 1 << 22,
            stack_start: None,
            paged_cells: 1 << 32,
        }
    }
}

/// A region may be this large however little has been paid.
const FREE_REGION_SIZE: u64 = 400;
/// An instruction is hot enough to start a region once interpreting it has cost one part in this many of compiling it.
/// That keeps a large deck with no hot spot in the interpreter.
const HOT_COST_DIVISOR: u64 = 8;
/// After code is compiled again, the interpreter's work must grow by this factor before that happens once more.
const RECOMPILE_BACKOFF: u64 = 2;

pub struct Schedule {
    tuning: Tuning,
    /// In interpreted steps.
    work: u64,
    due: u64,
    /// When code that is already compiled may be compiled again. Each wait is longer, since the interpreter's work
    /// may be of a kind that native code cannot take over.
    recompile_due: u64,
}

impl Schedule {
    pub fn new(tuning: Tuning) -> Schedule {
        Schedule { tuning, work: 0, due: tuning.warm_up.unwrap_or(u64::MAX), recompile_due: 0 }
    }

    pub fn count(&mut self, steps: u64) {
        self.work += steps;
    }

    pub fn steps_until_due(&self) -> u64 {
        self.due.saturating_sub(self.work)
    }

    /// Whether it is time to think of compiling.
    pub fn is_due(&self) -> bool {
        self.work >= self.due
    }

    /// The size of the region to compile now, if any.
    pub fn budget(&mut self, root: &Site) -> Option<usize> {
        let is_cold = root.count < self.tuning.compile_cost / HOT_COST_DIVISOR;
        if is_cold || (root.is_compiled && self.work < self.recompile_due) {
            self.wait(0);
            return None;
        }
        if root.is_compiled {
            self.recompile_due = self.work * RECOMPILE_BACKOFF;
        }
        let affordable = (self.work / self.tuning.compile_cost.max(1)).max(FREE_REGION_SIZE);
        Some(affordable.min(self.tuning.region_size as u64) as usize)
    }

    /// Puts off the next compilation until this one is paid for.
    pub fn wait(&mut self, compiled_instructions: usize) {
        self.due =
            self.work + (compiled_instructions as u64 * self.tuning.compile_cost).max(self.tuning.warm_up.unwrap_or(0));
    }

    pub fn give_up(&mut self) {
        self.due = u64::MAX;
    }
}
