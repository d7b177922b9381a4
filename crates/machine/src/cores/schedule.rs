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
    fn dice_position(&self, core: u32) -> u64;
    /// Takes up a core's game before its first step. That fails if the state passes a limit.
    fn restore(&mut self, core: u32, state: &State, dice_position: u64) -> Result<(), Cause>;
    /// Takes a core back to an earlier state in all but its cells, to play on within other limits.
    fn rewind(&mut self, core: u32, state: &State, limits: Limits);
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
    /// The game where it was stopped, if that was asked for.
    pub saved: Option<SavedCores>,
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

/// Plays a game from its start to its end.
pub fn run(cores: &mut dyn Cores, sizes: Sizes, io: &mut dyn Io) -> Ending {
    Schedule::new(sizes).run(cores, io, false)
}

/// What lies between the cores of a game.
pub struct Schedule {
    bus: Bus,
    /// `None` for a core that can play.
    statuses: Vec<Option<Status>>,
}

impl Schedule {
    pub fn new(sizes: Sizes) -> Schedule {
        let memories_fit = sizes.private_cells.max(sizes.shared_cells) <= WINDOW_CELLS;
        assert!((1..=MAX_CORES).contains(&sizes.cores) && memories_fit);
        Schedule { bus: Bus::new(sizes), statuses: vec![None; sizes.cores as usize] }
    }

    /// Takes up a [sound](SavedCores::is_sound) game, which has as many cores and no more shared cells.
    pub fn resume(&mut self, cores: &mut dyn Cores, saved: &SavedCores) {
        self.bus.restore(saved);
        for ((status, core), number) in self.statuses.iter_mut().zip(&saved.cores).zip(0..) {
            let restored = cores.restore(number, &core.state, core.dice_position);
            *status = restored.map(|()| core.pause).map_err(Reason::from).transpose();
        }
    }

    /// Plays each core in turn until it waits, and then releases the waiting ones, until the game ends or is stopped.
    pub fn run(mut self, cores: &mut dyn Cores, io: &mut dyn Io, saves: bool) -> Ending {
        let mut waits = Waits::default();
        let (core, outcome) = loop {
            waits.span += self.play_each(cores, io);
            let released = match decide(&Vec::from_iter(self.statuses.iter().flatten())) {
                Break(end) => break end,
                Continue(wait) => wait,
            };
            if released == Wait::Fetch {
                waits.fetch_batches += 1;
                self.bus.serve_fetches();
            } else {
                waits.barriers += 1;
                self.bus.commit();
            }
            self.statuses.iter_mut().for_each(|status| _ = status.take_if(|it| *it == Ok(Pause::Waiting(released))));
        };
        let (address, played) = cores.position(core);
        let outcome = outcome.map_err(|reason| {
            let has_halted = matches!(reason, Reason::Barrier { .. });
            Stop { core, reason, address, step: played + u64::from(!has_halted) }
        });
        let steps = (0..self.statuses.len() as u32).map(|core| cores.position(core).1).sum();
        let saved = (saves && outcome.is_err()).then(|| self.save(cores));
        Ending { outcome, core, steps, waits, saved, shared: self.bus.finish() }
    }

    /// Gives the steps of the busiest.
    fn play_each(&mut self, cores: &mut dyn Cores, io: &mut dyn Io) -> u64 {
        let mut longest = 0;
        for (core, status) in (0..).zip(&mut self.statuses).filter(|(_, status)| status.is_none()) {
            let before = cores.position(core).1;
            let status = status.insert(match core {
                0 => cores.play(core, &mut self.bus, io),
                _ => cores.play(core, &mut self.bus, &mut Unanswered(io)),
            });
            if status.is_err() {
                self.bus.hold(core);
            }
            longest = longest.max(cores.position(core).1 - before);
        }
        longest
    }

    /// A core that was stopped will try its instruction again.
    fn save(&self, cores: &mut dyn Cores) -> SavedCores {
        let saved = |(core, status): (u32, &Option<Status>)| SavedCore {
            state: cores.state(core),
            dice_position: cores.dice_position(core),
            pause: status.clone().and_then(Result::ok),
            ..SavedCore::default()
        };
        let mut cores = Vec::from_iter((0..).zip(&self.statuses).map(saved));
        let (published, pending) = self.bus.save(&mut cores);
        SavedCores { cores, published, pending }
    }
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
fn decide(statuses: &[&Status]) -> ControlFlow<(u32, Result<Outcome, Reason>), Wait> {
    let lowest =
        |test: &dyn Fn(&Status) -> bool| statuses.iter().position(|status| test(status)).map(|core| core as u32);
    let is_out_of_steps = |status: &Status| matches!(status, Err(Reason::Plain(Cause::StepLimit(_))));
    let faulted = lowest(&|status| status.is_err() && !is_out_of_steps(status));
    if let Some(core) = faulted.or_else(|| lowest(&is_out_of_steps))
        && let Err(reason) = statuses[core as usize]
    {
        return Break((core, Err(reason.clone())));
    }
    if let Some(core) = lowest(&|status| *status == Ok(Pause::Halted(Outcome::Bob))) {
        return Break((core, Ok(Outcome::Bob)));
    }
    if statuses.contains(&&Ok(Pause::Waiting(Wait::Fetch))) {
        return Continue(Wait::Fetch);
    }
    let halted = lowest(&|status| matches!(status, Ok(Pause::Halted(_))));
    let waiting = lowest(&|status| matches!(status, Ok(Pause::Waiting(_))));
    match (halted, waiting, statuses[0]) {
        (Some(core), Some(waiting), _) => Break((core, Err(Reason::Barrier { waiting }))),
        (_, None, &Ok(Pause::Halted(outcome))) => Break((0, Ok(outcome))),
        _ => Continue(Wait::Barrier),
    }
}
