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
    /// Whether play stops while a region is compiled, so that the same steps are native in every run.
    pub waits_for_compiler: bool,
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
            warm_up: Some(50_000),
            compile_cost: 1000,
            waits_for_compiler: false,
            region_size: 2000,
            dense_cells: 1 << 22,
            stack_start: None,
            paged_cells: 1 << 32,
        }
    }
}

/// A region may be this large however little has been paid.
const FREE_REGION_SIZE: u64 = 400;
/// These are in the cost of compiling an instruction. It is hot enough to start a region once it has been played so often,
/// which keeps a large deck with no hot spot in the interpreter. For a block to join one, this share of that is enough.
const HOT_COST: u64 = 2;
const JOINING_SHARE: u64 = 8;
/// Optimising pays once a region has taken so many steps for each of its instructions.
const OPTIMISING_COST: u64 = 50;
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
        let is_cold = root.count < self.tuning.compile_cost * HOT_COST;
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

    /// How often a block must have been played to join a region.
    pub fn least_count(&self) -> u64 {
        (self.tuning.compile_cost * HOT_COST / JOINING_SHARE).max(1)
    }

    /// The steps after which a region of so many instructions is optimised.
    pub fn steps_to_optimising(&self, size: usize) -> u64 {
        size as u64 * self.tuning.compile_cost.max(1) * OPTIMISING_COST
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
