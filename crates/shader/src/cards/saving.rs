//! A game that is read back whole, to go on from later. `start.rs` goes the other way.

use std::time::Duration;

use topdeck_machine::cores::{Pause, SavedCore, SavedCores, Wait};
use topdeck_machine::{SavedGame, State, TerminalMode};

use super::cell_map::CellMap;
use super::core_grid::{CoreGrid, HELD_AT};
use super::memory::{CoreMemory, number_of};
use super::records::{self, Census, VERDICT_PUBLISH, VERDICT_SERVE};
use super::{CardsDesign, MEMORY, SHARED, Settings, TICKETS, sharing};
use crate::cartridge::Cartridge;
use crate::{Packed, ReadBack, Record};

impl CardsDesign {
    /// Reads all of the game that `cartridge` began, unless every core has ended or waits for ever.
    pub fn save<H: ReadBack>(&self, host: &H, cartridge: &Cartridge) -> Result<Option<SavedGame>, H::Error> {
        let [blocks, memory] = host.read_regions([records::Core::REGION, MEMORY])?;
        let map = CellMap::new(self, Settings::of(cartridge).parts);
        let mut cores = Vec::from_iter((0..self.core_count()).map(|core| self.saved_core(&blocks, &memory, map, core)));
        let game = if self.cores.is_some() {
            Some(self.with_sharing(host, &blocks, &memory, cores)?).filter(SavedCores::is_sound).map(SavedGame::from)
        } else {
            let SavedCore { state, dice_position, pause, .. } = cores.remove(0);
            pause.is_none().then(|| SavedGame { state, dice_position, ..SavedGame::default() })
        };
        let first = records::Core::from_words(&blocks);
        let time = |low, high| Duration::from_nanos(number_of(&[low, high]) as u64);
        Ok(game.map(|game| SavedGame {
            terminal_mode: TerminalMode(first.asked_mode as u8),
            elapsed: time(first.time_low, first.time_high),
            idle: time(first.idle_low, first.idle_high),
            ..game
        }))
    }

    fn saved_core(&self, blocks: &[u32], memory: &[u32], map: CellMap, number: u32) -> SavedCore {
        let cells = map.addresses().zip(self.cells_of(memory, number)).filter(|cell| cell.1 != 0);
        let cells = cells.map(|(address, value)| (address.into(), value.into())).collect();
        let core = self.core(blocks, memory, number);
        SavedCore {
            state: State { memory: cells, ..core.state },
            dice_position: records::Core::from_words(CoreGrid::of(self).words_from(blocks, number, 0)).rolled.into(),
            pause: core.mode.pause(),
            ..SavedCore::default()
        }
    }

    fn with_sharing<H: ReadBack>(
        &self,
        host: &H,
        blocks: &[u32],
        memory: &[u32],
        mut cores: Vec<SavedCore>,
    ) -> Result<SavedCores, H::Error> {
        let [census, shared, tickets] = host.read_regions([Census::REGION, SHARED, TICKETS])?;
        let census = Census::from_words(&census);
        // The cores would learn of the verdict in their next tick.
        let released = match census.verdict {
            VERDICT_PUBLISH => Some(Wait::Barrier),
            VERDICT_SERVE => Some(Wait::Fetch),
            _ => None,
        };
        for ((core, ticket), number) in cores.iter_mut().zip(tickets.chunks(4)).zip(0..) {
            core.pause.take_if(|pause| Some(*pause) == released.map(Pause::Waiting));
            core.fetched = number_of(&ticket[..2]) as u64;
            sharing::take_held(core, CoreGrid::of(self).words_from(blocks, number, HELD_AT));
        }
        let kept_at = CoreMemory::of(self).lines() as usize;
        let kept = |core| &self.words_of(memory, core).as_chunks().0[kept_at..self.lines_a_core() as usize];
        Ok(sharing::read(self, cores, &shared, kept, census.barriers))
    }
}
