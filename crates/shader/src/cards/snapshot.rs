//! A card machine's state, read back from a host that runs it.

use topdeck_machine::State;

use super::core_grid::{CoreGrid, REGISTERS_AT};
use super::memory::{CoreMemory, number_of};
use super::records::{self, Census, MARK_REFUSAL};
use super::{CardsDesign, MEMORY, Mode};
use crate::{Packed, ReadBack, Record};

/// One core.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Core {
    /// What it is doing, or why it stopped.
    pub mode: Mode,
    /// With its return stack, but an empty memory.
    pub state: State,
    /// Ticks cut short by the cache, or by too many shared writes.
    pub stalls: u32,
    /// Ticks that played a step.
    pub rounds: u32,
    /// The instruction at which the program began to abort.
    pub abort_at: Option<usize>,
    /// Whether `malloc` has refused a block.
    pub was_refused: bool,
}

/// The cores of a running computer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// By number.
    pub cores: Vec<Core>,
    /// The number of the core whose halt or fault ended the game.
    pub named: u32,
}

impl CardsDesign {
    /// Reads the cores from a host that runs this computer.
    pub fn snapshot<H: ReadBack>(&self, host: &H) -> Result<Game, H::Error> {
        let [blocks, memory] = host.read_regions([records::Core::REGION, MEMORY])?;
        let named = if self.cores.is_some() { host.record::<Census>()?.named } else { 0 };
        Ok(Game { cores: (0..self.core_count()).map(|number| self.core(&blocks, &memory, number)).collect(), named })
    }

    /// The number in each of a core's cells, given the words of [`MEMORY`].
    pub fn cells_of(&self, memory: &[u32], core: u32) -> impl Iterator<Item = u128> {
        CoreMemory::of(self).cells(self.words_of(memory, core))
    }

    pub(super) fn words_of<'a>(&self, memory: &'a [u32], core: u32) -> &'a [u32] {
        &memory[(core * self.lines_a_core()) as usize * 4..]
    }

    pub(super) fn core(&self, blocks: &[u32], memory: &[u32], number: u32) -> Core {
        let from_quad = |quad: u32| CoreGrid::of(self).words_from(blocks, number, quad);
        let record = records::Core::from_words(from_quad(0));
        let register = |index: usize| number_of(&from_quad(REGISTERS_AT + index as u32)[..4]).into();
        let calls = CoreMemory::of(self).stack(self.words_of(memory, number)).iter().take(record.depth as usize);
        let state = State {
            registers: std::array::from_fn(register),
            flag: record.flag != 0,
            combining: record.combining != 0,
            chaining: record.chaining != 0,
            address: record.counter as usize,
            steps: u64::from(record.steps_high) << 32 | u64::from(record.steps_low),
            return_stack: calls.map(|&entry| entry as usize).collect(),
            ..State::default()
        };
        let (abort_at, was_refused) = ((record.abort_at as usize).checked_sub(1), record.marks & MARK_REFUSAL != 0);
        Core {
            mode: Mode::numbered(record.mode),
            state,
            stalls: record.stalls,
            rounds: record.rounds,
            abort_at,
            was_refused,
        }
    }
}
