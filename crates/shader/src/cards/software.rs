//! Shapes a computer for Mesa. That replays the game for every eight pixels of the core's block, so a larger
//! cache or outbox slows every step. A smaller one ends more rounds, and each pass has a cost however little it does.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::Store;
use topdeck_machine::cores::{self, WINDOW_CELLS, WINDOW_PORTS};
use topdeck_sim::{Code, Survey};

use super::core_grid::CoreGrid;
use super::demand::Demand;
use super::traces::Coverage;
use super::{CardsDesign, LEAST_CACHE_LINES_OF_MANY, MAX_ROUNDS, MAX_WORK_A_ROUND, PackedDeck};
use crate::MAX_SIDE;
use crate::console::{Machine, STROKES};

/// In nanoseconds, as measured on Mesa 26 with two threads: the passes of a frame outside its rounds, those of a round,
/// and the commit of a line.
const FRAME_TIME: f64 = 400_000.0;
const ROUND_TIME: f64 = 190_000.0;
const LINE_TIME: f64 = 8.0;
/// Each of many cores' share of a round.
const CORE_ROUND_TIME: f64 = 16_000.0;
/// A step of a deck that loads and stores much, for each quad of the block.
const COMPILED_TIME: f64 = 0.7;
const INTERPRETED_TIME: f64 = 7.0;
/// A compiled step of one that mostly computes, as each of many cores does.
const COMPUTING_TIME: f64 = 0.1;

const OUTBOXES: [u32; 3] = [128, 512, 2048];
/// A host notices an interrupt only between frames, so they stay short.
const MOST_WORK: u32 = 16 * MAX_WORK_A_ROUND;
/// A game that differs from its trial may need a frame for every number or key.
const MOST_ROUNDS_UNTRIED: u32 = 16;
/// The trial does not count a full set of the index. A round too few costs a whole frame.
const STALLS_A_SPARE_ROUND: u64 = 20;

/// A core may store so many times as often in one round as on average.
const BUSY_ROUND: f64 = 2.0;

/// How far a computer's frames may be fitted to a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameFreedom {
    /// The user has chosen their work.
    None,
    /// Their work may be spread over more rounds.
    Rounds,
    /// The trial has shown the whole game, so their work may change too.
    Work,
}

impl CardsDesign {
    /// The same computer in the shape that would soonest play a trial, given `budget` compiled instructions.
    pub fn for_software(self, deck: &PackedDeck, trial: &Code, budget: usize, freedom: FrameFreedom) -> Self {
        let demand = Demand::of(trial, Coverage::expected(trial, &self, budget));
        if self.cores.is_some() {
            return self.for_many_cores(trial, &demand);
        }
        let work = self.work_a_round * self.rounds;
        let (rounds, most_work) = match freedom {
            FrameFreedom::None => (self.rounds..=self.rounds, work),
            FrameFreedom::Rounds => (self.rounds..=MOST_ROUNDS_UNTRIED, work),
            FrameFreedom::Work => (1..=MAX_ROUNDS, MOST_WORK),
        };
        let frames = Vec::from_iter(rounds.map(|rounds| (rounds, self.work_a_round.min(most_work / rounds))));
        let shapes = (Survey::CACHES.into_iter().map(|cache_lines| Self { cache_lines, ..self }))
            .flat_map(|shape| OUTBOXES.map(|outbox_bytes| Self { outbox_bytes, ..shape }))
            .flat_map(|shape| frames.iter().map(move |&(rounds, work_a_round)| Self { rounds, work_a_round, ..shape }))
            .filter(|shape| shape.fits())
            .filter(|shape| CoreGrid::of(shape).size().0 * shape.devices.encoding.quad_side() <= MAX_SIDE);
        shapes.min_by_key(|shape| shape.time_on_mesa(&demand, deck.settings.numbers) as u64).unwrap_or(self)
    }

    /// With a smaller cache, if its shorter steps gain more than its further rounds cost.
    fn for_many_cores(self, trial: &Code, demand: &Demand) -> Self {
        let rounds = demand.dispatches() / f64::from(self.work_a_round);
        let mut stores = BTreeMap::new();
        for (site, seen) in trial.sites.iter().zip(&trial.survey().sites) {
            if let (Some(Store(..)), Some(addresses)) = (site.instruction, seen.addresses) {
                *stores.entry(addresses).or_insert(0.0) += BUSY_ROUND * site.count as f64 / rounds;
            }
        }
        let cells_from = |first: u64| -> f64 {
            let before_ports = first..u64::from(cores::address(WINDOW_PORTS, 0));
            let stores = stores.iter().filter(|((_, highest), _)| before_ports.contains(highest));
            stores.map(|((lowest, highest), count)| count.min((highest - lowest) as f64 + 1.0)).sum()
        };
        let time = |shape: &Self| {
            let by_writes = cells_from(WINDOW_CELLS.into()) / f64::from(shape.shared_writes());
            let overflow = by_writes.max(cells_from(0) / f64::from(shape.cache_lines)).max(1.0);
            (rounds * overflow * CORE_ROUND_TIME + shape.time_of_steps(demand, COMPUTING_TIME)) as u64
        };
        std::cmp::min_by_key(self, Self { cache_lines: LEAST_CACHE_LINES_OF_MANY, ..self }, time)
    }

    fn time_of_steps(&self, demand: &Demand, compiled_time: f64) -> f64 {
        let quad = compiled_time * demand.compiled_steps as f64 + INTERPRETED_TIME * demand.interpreted_steps as f64;
        quad * f64::from(CoreGrid::of(self).block_quads())
    }

    fn time_on_mesa(&self, demand: &Demand, has_numbers: bool) -> f64 {
        let stalls = demand.stalls(self.cache_lines);
        let rounds = (stalls + stalls.div_ceil(STALLS_A_SPARE_ROUND) + 1)
            .max(demand.bytes_written.div_ceil(self.outbox_bytes().into()))
            .max((demand.dispatches() / f64::from(self.work_a_round)).ceil() as u64);
        let numbers = if has_numbers { demand.bytes_read + demand.bytes_written } else { 0 };
        let shown = if self.devices.visible { demand.bytes_written } else { 0 };
        let frames = (rounds.div_ceil(self.rounds.into()).max(numbers).max(demand.error_bytes))
            .max(demand.bytes_read.div_ceil(self.devices.input_bytes.into()))
            .max(demand.bytes_written.div_ceil(self.devices.output_bytes.into()))
            .max(shown.div_ceil((STROKES * self.terminal_rounds()).into()))
            .max(demand.rolls.div_ceil(self.dice_words().into()));
        let round = ROUND_TIME + LINE_TIME * self.all_lines().min(self.patches_in_lines().into()) as f64;
        frames as f64 * (FRAME_TIME + round * f64::from(self.rounds)) + self.time_of_steps(demand, COMPILED_TIME)
    }
}
