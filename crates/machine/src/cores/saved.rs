//! A game of many cores that was put aside, perhaps between two barriers.

use super::*;
use std::collections::{BTreeMap, BTreeSet};

/// One core of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedCore {
    pub state: State,
    /// See [`Dice::position`](crate::Dice::position).
    pub dice_position: u64,
    /// `None` if it can play.
    pub pause: Option<Pause>,
    /// What its latest fetch gave, and the addition of one that waits.
    pub fetched: u64,
    pub fetch: Option<Addition>,
    /// The shared cells that it has written since the last barrier, if it [goes on](SavedCore::goes_on).
    pub views: BTreeMap<u32, CellView>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedCores {
    pub cores: Vec<SavedCore>,
    /// The shared cells that were not 0 at the last barrier, with their values.
    pub published: Vec<(u32, u64)>,
    pub pending: Vec<Pending>,
}

impl SavedCore {
    /// Whether it will play again before the next barrier completes.
    pub fn goes_on(&self) -> bool {
        matches!(self.pause, None | Some(Pause::Waiting(Wait::Fetch)))
    }
}

impl SavedCores {
    /// How many shared cells the game needs so far.
    pub fn shared_cells(&self) -> u64 {
        let cells = self.published.iter().map(|cell| cell.0).chain(self.pending.iter().map(|pending| pending.cell));
        cells.max().map_or(0, |last| u64::from(last) + 1)
    }

    /// The cells that are [forgotten](Pending::is_forgotten).
    pub fn forgotten(&self) -> impl Iterator<Item = u32> {
        self.pending.iter().filter(|pending| pending.is_forgotten).map(|pending| pending.cell)
    }

    /// Whether its parts agree with each other. Only such a game can be resumed.
    pub fn is_sound(&self) -> bool {
        let written = BTreeSet::from_iter(self.pending.iter().map(|pending| pending.cell));
        let is_core = |core: u32| (core as usize) < self.cores.len();
        let has_cores =
            |pending: &Pending| is_core(pending.last_writer) && pending.store.is_none_or(|it| is_core(it.0));
        let has_cells = |core: &SavedCore| {
            let may_fetch = core.fetch.is_none() || core.pause == Some(Pause::Waiting(Wait::Fetch));
            may_fetch && core.views.keys().chain(core.fetch.iter().map(|it| &it.cell)).all(|it| written.contains(it))
        };
        written.len() == self.pending.len()
            && self.pending.iter().all(has_cores)
            && self.cores.iter().all(has_cells)
            && self.cores.iter().any(|core| core.pause.is_none())
    }
}

impl From<SavedCores> for crate::SavedGame {
    fn from(saved: SavedCores) -> Self {
        let SavedCore { state, dice_position, .. } = saved.cores.first().cloned().unwrap_or_default();
        Self { state, dice_position, cores: Some(saved), ..Self::default() }
    }
}
