//! A saved game's shared memory, views and fetches, in the forms of `routing.wgsl` and `sharing.wgsl`.

use std::collections::HashMap;

use topdeck_machine::cores::{Addition, Pause, Pending, SavedCore, SavedCores, Wait};

use super::CardsDesign;
use super::memory::GOLDEN_RATIO;

shader_constants! {
    /// The marks of a kept view. The core has stored, so its adds count as stores of their sums.
    const HAS_STORED: u32 = 1 << 27;
    /// Only the shared cell's leading store is known, and that may have hidden one of this core's.
    const MAY_HAVE_STORED: u32 = 1 << 28;
    const IS_NARROW: u32 = 1 << 29;
    const IS_LOST: u32 = 1 << 30;
    /// Since the barrier, the line has kept the views of other offsets too.
    const HAS_PUSHED_OUT: u32 = 1 << 31;
    /// In place of a waiting fetch's offset: it is of the core's own store, so the core holds what it gives.
    const HAS_TICKET: u32 = u32::MAX;
    const SEVERAL_WRITERS: u32 = u32::MAX;
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// The words of region `shared`, if it has the room. A cell's sum there includes the fetches that wait.
pub fn shared_words(saved: Option<&SavedCores>, design: &CardsDesign) -> Option<Vec<u32>> {
    let mut cells = vec![[[0; 2]; 4]; design.shared_cells as usize];
    for &(cell, value) in saved.iter().flat_map(|it| &it.published) {
        cells.get_mut(cell as usize)?[0] = halves(value);
    }
    let mut pending = HashMap::<_, _>::from_iter(saved.iter().flat_map(|it| &it.pending).map(|&it| (it.cell, it)));
    for fetch in saved.iter().flat_map(|it| &it.cores).filter_map(|core| core.fetch) {
        let written = pending.get_mut(&fetch.cell)?;
        (written.sum, written.is_narrow) =
            (written.sum.wrapping_add(fetch.amount), written.is_narrow || fetch.is_narrow);
    }
    for Pending { cell, store, sum, is_narrow, last_writer, has_several_writers, .. } in pending.into_values() {
        let (storer, stored) = store.map_or((0, 0), |(core, value)| (core + 1, value));
        let writer = if has_several_writers { SEVERAL_WRITERS } else { last_writer + 1 };
        let marks = [storer | u32::from(is_narrow) << 16, writer];
        cells.get_mut(cell as usize)?[1..].copy_from_slice(&[halves(sum), halves(stored), marks]);
    }
    let quads = [0..2, 2..4].map(|pairs| cells.iter().flat_map(move |cell| cell[pairs.clone()].as_flattened()));
    Some(quads.into_iter().flatten().copied().collect())
}

/// The lines in which a core keeps its views.
pub fn kept_lines(core: &SavedCore, design: &CardsDesign) -> Vec<[u32; 4]> {
    let count = design.kept_cells();
    let mut lines = vec![[0; 4]; count as usize];
    for (&cell, view) in &core.views {
        // As `keeper_of` chooses.
        let spread = ((cell.wrapping_mul(GOLDEN_RATIO) >> 16) * count) >> 16;
        let line = &mut lines[if count == design.shared_cells { cell } else { spread } as usize];
        let marks = [(view.has_stored, HAS_STORED), (view.is_narrow, IS_NARROW), (line[0] != 0, HAS_PUSHED_OUT)];
        let [low, high] = halves(view.value);
        *line = [marks.iter().filter(|mark| mark.0).fold(cell + 1, |tag, mark| tag | mark.1), 0, low, high];
    }
    lines
}

/// What a core holds while it waits for a fetch.
pub fn held(core: &SavedCore) -> [u32; 4] {
    let (place, is_narrow, [low, high]) = match core.fetch {
        Some(Addition { cell, amount, is_narrow }) => (cell + 1, is_narrow, halves(amount)),
        None if core.pause == Some(Pause::Waiting(Wait::Fetch)) => (HAS_TICKET, false, halves(core.fetched)),
        None => return [0; 4],
    };
    [place, is_narrow.into(), low, high]
}
