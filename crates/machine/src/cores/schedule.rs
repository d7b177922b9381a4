//! Decides what happens whenever no core can run. Every simulator of many cores shares it.

use super::*;
use crate::{Cause, Player, Stream};
use num_bigint::BigUint;
use std::ops::ControlFlow::{self, Break, Continue};

/// Why a core has stopped playing, if nothing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Halted(Outcome),
    Waiting(Wait),
}

/// The cores of one simulator.
pub trait Cores {
    /// Plays one core until it pauses. An instruction that fails leaves the core as it was.
    fn play(&mut self, core: u32, bus: &mut Bus, io: &mut dyn Io) -> Result<Pause, Reason>;
    /// The core's next instruction, or the one that halted it, and the steps that it has completed.
    fn position(&mut self, core: u32) -> (usize, u64);
    fn state(&mut self, core: u32) -> State;
}

/// How a game of many cores ended, and what it took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Result<Outcome, Stop>,
    /// The core whose halt or stop ended the game.
    pub core: u32,
    /// The sum over all cores.
    pub steps: u64,
    pub waits: Waits,
    pub shared: Vec<u64>,
}

/// How often many cores waited for each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Waits {
    /// The steps of the busiest core between each two waits, summed: the time that the game takes if all play at once.
    pub span: u64,
    /// The barriers that were completed.
    pub barriers: u64,
    /// How often waiting fetches were served.
    pub fetch_batches: u64,
}

type Status = Result<Pause, Reason>;

/// Plays each core in turn until it waits, and then releases the waiting ones, until the game ends.
pub fn run(cores: &mut dyn Cores, sizes: Sizes, io: &mut dyn Io) -> Ending {
    assert!((1..=MAX_CORES).contains(&sizes.cores) && sizes.private_cells.max(sizes.shared_cells) <= WINDOW_CELLS);
    let mut bus = Bus::new(sizes);
    let (mut steps, mut waits) = (0, Waits::default());
    // The start is like the end of a barrier.
    let mut released = Wait::Barrier;
    let mut statuses: Vec<Status> = vec![Ok(Pause::Waiting(released)); sizes.cores as usize];
    let (core, outcome) = loop {
        let mut longest = 0;
        for (core, status) in (0..).zip(&mut statuses).filter(|(_, status)| **status == Ok(Pause::Waiting(released))) {
            let before = cores.position(core).1;
            *status = match core {
                0 => cores.play(core, &mut bus, io),
                _ => cores.play(core, &mut bus, &mut Unanswered(io)),
            };
            let played = cores.position(core).1 - before;
            (steps, longest) = (steps + played, longest.max(played));
        }
        waits.span += longest;
        match decide(&statuses) {
            Break(end) => break end,
            Continue(wait) => released = wait,
        }
        if released == Wait::Fetch {
            waits.fetch_batches += 1;
            bus.serve_fetches();
        } else {
            waits.barriers += 1;
            bus.commit();
        }
    };
    let (address, played) = cores.position(core);
    let outcome = outcome.map_err(|reason| {
        let has_halted = matches!(reason, Reason::Barrier { .. });
        Stop { core, reason, address, step: played + u64::from(!has_halted) }
    });
    Ending { outcome, core, steps, waits, shared: bus.finish() }
}

/// The host as the cores after the first know it: their questions get no answer.
struct Unanswered<'a>(&'a mut dyn Io);

impl Io for Unanswered<'_> {
    fn input(&mut self, player: Player) -> Result<BigUint, Cause> {
        self.0.input(player)
    }

    fn output(&mut self, stream: Stream, value: &BigUint) -> Result<(), Cause> {
        self.0.output(stream, value)
    }

    fn abort(&mut self, reason: &str, address: usize, return_stack: &[usize]) {
        self.0.abort(reason, address, return_stack);
    }

    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted()
    }
}

/// Ends the game on one core, or names the wait that is over.
fn decide(statuses: &[Status]) -> ControlFlow<(u32, Result<Outcome, Reason>), Wait> {
    let lowest = |test: &dyn Fn(&Status) -> bool| statuses.iter().position(test).map(|core| core as u32);
    let is_out_of_steps = |status: &Status| matches!(status, Err(Reason::Plain(Cause::StepLimit(_))));
    let faulted = lowest(&|status| status.is_err() && !is_out_of_steps(status));
    if let Some(core) = faulted.or_else(|| lowest(&is_out_of_steps))
        && let Err(reason) = &statuses[core as usize]
    {
        return Break((core, Err(reason.clone())));
    }
    if let Some(core) = lowest(&|status| *status == Ok(Pause::Halted(Outcome::Bob))) {
        return Break((core, Ok(Outcome::Bob)));
    }
    if statuses.contains(&Ok(Pause::Waiting(Wait::Fetch))) {
        return Continue(Wait::Fetch);
    }
    let halted = lowest(&|status| matches!(status, Ok(Pause::Halted(_))));
    let waiting = lowest(&|status| matches!(status, Ok(Pause::Waiting(_))));
    match (halted, waiting, &statuses[0]) {
        (Some(core), Some(waiting), _) => Break((core, Err(Reason::Barrier { waiting }))),
        (_, None, &Ok(Pause::Halted(outcome))) => Break((0, Ok(outcome))),
        _ => Continue(Wait::Barrier),
    }
}
