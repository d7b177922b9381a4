//! What a state file holds of many cores, beside the first core's own state.

use super::core::CoreContents;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use topdeck_machine::cores::{Addition, CellView, Pause, Pending, SavedCore, SavedCores, Wait};
use topdeck_machine::{Outcome, State};

const PAUSES: [(&str, Option<Pause>); 6] = [
    ("none", None),
    ("barrier", Some(Pause::Waiting(Wait::Barrier))),
    ("fetch", Some(Pause::Waiting(Wait::Fetch))),
    ("draw", Some(Pause::Halted(Outcome::Draw))),
    ("alice", Some(Pause::Halted(Outcome::Alice))),
    ("bob", Some(Pause::Halted(Outcome::Bob))),
];

/// The fields of a [`CellView`], an [`Addition`] and a [`Pending`], in their order, without `is_forgotten`.
type ViewRow = (u64, bool, bool);
type AdditionRow = (u32, u64, bool);
type PendingRow = (u32, Option<(u32, u64)>, u64, bool, u32, ViewRow, bool);

#[derive(Serialize, Deserialize)]
pub struct CoresContents {
    /// From core 1 on.
    others: Vec<CoreContents>,
    /// From core 0 on.
    waits: Vec<WaitContents>,
    published: Vec<(u32, u64)>,
    pending: Vec<PendingRow>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    forgotten: BTreeSet<u32>,
}

#[derive(Serialize, Deserialize)]
struct WaitContents {
    pause: String,
    fetched: u64,
    fetch: Option<AdditionRow>,
    views: Vec<(u32, ViewRow)>,
}

fn row(CellView { value, has_stored, is_narrow }: CellView) -> ViewRow {
    (value, has_stored, is_narrow)
}

fn view((value, has_stored, is_narrow): ViewRow) -> CellView {
    CellView { value, has_stored, is_narrow }
}

impl CoresContents {
    pub fn of(saved: &SavedCores) -> CoresContents {
        let wait = |core: &SavedCore| WaitContents {
            pause: PAUSES.iter().find(|it| it.1 == core.pause).expect("every pause is listed").0.into(),
            fetched: core.fetched,
            fetch: core.fetch.map(|it| (it.cell, it.amount, it.is_narrow)),
            views: core.views.iter().map(|(&cell, &view)| (cell, row(view))).collect(),
        };
        let pending = |it: &Pending| {
            (it.cell, it.store, it.sum, it.is_narrow, it.last_writer, row(it.view), it.has_several_writers)
        };
        CoresContents {
            others: saved.cores.iter().skip(1).map(|core| CoreContents::of(&core.state, core.dice_position)).collect(),
            waits: saved.cores.iter().map(wait).collect(),
            published: saved.published.clone(),
            pending: saved.pending.iter().map(pending).collect(),
            forgotten: saved.forgotten().collect(),
        }
    }

    pub fn read(self, first: (State, u64), ring: usize) -> Option<SavedCores> {
        let is_even = self.waits.len() == self.others.len() + 1;
        let states = std::iter::once(Some(first)).chain(self.others.into_iter().map(|core| core.read(ring)));
        let core = |(state, wait): (Option<(State, u64)>, WaitContents)| {
            let (state, dice_position) = state?;
            Some(SavedCore {
                state,
                dice_position,
                pause: PAUSES.iter().find(|it| it.0 == wait.pause)?.1,
                fetched: wait.fetched,
                fetch: wait.fetch.map(|(cell, amount, is_narrow)| Addition { cell, amount, is_narrow }),
                views: wait.views.into_iter().map(|(cell, row)| (cell, view(row))).collect(),
            })
        };
        let pending = |(cell, store, sum, is_narrow, last_writer, row, has_several_writers): PendingRow| Pending {
            cell,
            store,
            sum,
            is_narrow,
            last_writer,
            view: view(row),
            has_several_writers,
            is_forgotten: self.forgotten.contains(&cell),
        };
        let (published, pending) = (self.published, self.pending.into_iter().map(pending).collect());
        let cores = states.zip(self.waits).map(core).collect::<Option<_>>()?;
        Some(SavedCores { cores, published, pending }).filter(|saved| is_even && saved.is_sound())
    }
}
