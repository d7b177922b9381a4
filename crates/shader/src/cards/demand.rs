//! What a trial game asks of a computer's rounds and frames.

use topdeck_machine::Instruction::{self, AInput, BInput, Output, Rand6, Rand20, Store};
use topdeck_machine::assembly::Watch;
use topdeck_sim::{Code, Stalls, Survey};

use super::traces::{Coverage, STEPS_A_DISPATCH};

/// What the interpreter fuses, on average.
const STEPS_AN_OPERATION: f64 = 1.7;

/// Counts over all cores.
pub struct Demand {
    pub compiled_steps: u64,
    pub interpreted_steps: u64,
    /// Of outlined traces.
    pub requests: u64,
    pub shared_writes: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
    /// Those that go to standard error.
    pub error_bytes: u64,
    pub rolls: u64,
    stalls: Stalls,
}

impl Demand {
    pub fn of(trial: &Code, Coverage { steps: compiled_steps, requests, saved_stalls }: Coverage) -> Demand {
        let count = |test: &dyn Fn(usize, Instruction) -> bool| {
            let played = trial.sites.iter().enumerate().filter(|(_, site)| site.count > 0);
            let chosen = played.filter(|(address, site)| site.instruction.is_some_and(|it| test(*address, it)));
            chosen.map(|(_, site)| site.count).sum()
        };
        Demand {
            compiled_steps,
            interpreted_steps: trial.steps() - compiled_steps,
            requests,
            shared_writes: count(&|at, it| matches!(it, Store(..)) && trial.survey().sites[at].is_in_windows()),
            bytes_read: count(&|_, it| matches!(it, AInput(_) | BInput(_))),
            bytes_written: count(&|at, it| matches!(it, Output(_)) || it.printed_in_row(trial.watches(at)).is_some()),
            error_bytes: count(&|address, _| trial.watches(address).contains(&Watch::ErrorOutput)),
            rolls: count(&|_, it| matches!(it, Rand6(_) | Rand20(_))),
            stalls: std::array::from_fn(|cache| trial.survey().stalls[cache] - saved_stalls[cache]),
        }
    }

    pub fn dispatches(&self) -> f64 {
        let compiled = (self.compiled_steps as f64 / f64::from(STEPS_A_DISPATCH)).max(self.requests as f64);
        compiled + self.interpreted_steps as f64 / STEPS_AN_OPERATION
    }

    /// Of one core, if the survey has counted them for such a cache.
    pub fn stalls(&self, cache_lines: u32) -> u64 {
        Survey::CACHES.iter().position(|&lines| lines == cache_lines).map_or(0, |cache| self.stalls[cache].into())
    }
}
