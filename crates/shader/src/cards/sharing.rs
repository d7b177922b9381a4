//! A saved game's shared memory, views and fetches, to and from the forms of `routing.wgsl` and `sharing.wgsl`.

use std::collections::{BTreeSet, HashMap};

use topdeck_machine::cores::{Addition, CellView, Pause, Pending, SavedCore, SavedCores, WINDOW_BITS, Wait, wrap};

use super::CardsDesign;
use super::memory::{GOLDEN_RATIO, number_of};

shader_constants! {
    /// In a kept view's tag: one more than its cell.
    const KEPT_OFFSET: u32 = (2 << WINDOW_BITS) - 1;
    /// The tag's marks. The core has stored, so its adds count as stores of their sums.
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

/// The number whose [`halves`] begin these words.
fn whole(words: &[u32]) -> u64 {
    number_of(&words[..2]) as u64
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

/// Which of a core's kept lines is for a cell. The shader has a function of this name too.
fn keeper_of(cell: u32, lines: u32, design: &CardsDesign) -> usize {
    let spread = ((cell.wrapping_mul(GOLDEN_RATIO) >> 16) * lines) >> 16;
    (if lines == design.shared_cells { cell } else { spread }) as usize
}

/// The lines in which a core keeps its views.
pub fn kept_lines(core: &SavedCore, forgotten: &BTreeSet<u32>, design: &CardsDesign) -> Vec<[u32; 4]> {
    let count = design.kept_cells();
    let mut lines = vec![[0; 4]; count as usize];
    for &cell in forgotten.iter().filter(|_| core.goes_on()) {
        lines[keeper_of(cell, count, design)][0] = HAS_PUSHED_OUT;
    }
    for (&cell, view) in core.views.iter().filter(|(cell, view)| view.has_stored || !forgotten.contains(cell)) {
        let line = &mut lines[keeper_of(cell, count, design)];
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

/// The reverse of [`held`], which begins these words.
pub fn take_held(core: &mut SavedCore, words: &[u32]) {
    let (is_narrow, value) = (words[1] != 0, whole(&words[2..]));
    match words[0] {
        _ if core.pause != Some(Pause::Waiting(Wait::Fetch)) => {}
        HAS_TICKET => core.fetched = wrap(value, is_narrow),
        place => core.fetch = Some(Addition { cell: place - 1, amount: value, is_narrow }),
    }
}

/// Completes a game from the words of region `shared`, and from the lines that each core has `kept`.
pub fn read<'a>(
    design: &CardsDesign,
    mut cores: Vec<SavedCore>,
    shared: &[u32],
    kept: impl Fn(u32) -> &'a [[u32; 4]],
    barriers: u32,
) -> SavedCores {
    let count = design.kept_cells();
    let mut has_pushed_out = vec![false; count as usize];
    let mut waiting = HashMap::<u32, u64>::new();
    for (core, number) in cores.iter_mut().zip(0..).filter(|(core, _)| core.goes_on()) {
        for (line, has_pushed_out) in kept(number).iter().zip(&mut has_pushed_out).filter(|it| it.0[1] == barriers) {
            let [has_stored, is_narrow, is_lost] = [HAS_STORED, IS_NARROW, IS_LOST].map(|mark| line[0] & mark != 0);
            *has_pushed_out |= line[0] & HAS_PUSHED_OUT != 0;
            let cell = (line[0] & KEPT_OFFSET).checked_sub(1).filter(|_| !is_lost);
            core.views.extend(cell.map(|cell| (cell, CellView { value: whole(&line[2..]), has_stored, is_narrow })));
        }
        if let Some(Addition { cell, amount, .. }) = core.fetch {
            let sum = waiting.entry(cell).or_default();
            *sum = sum.wrapping_add(amount);
        }
    }
    let (firsts, seconds) = shared.as_chunks::<4>().0.split_at(design.shared_cells as usize);
    let published = (0..).zip(firsts.iter().map(|first| whole(first))).filter(|cell| cell.1 != 0).collect();
    let written = (0..).zip(firsts.iter().zip(seconds)).filter(|(_, (_, second))| second[3] != 0);
    let pending = written.map(|(cell, (first, second))| {
        let mut pending = pending_of(cell, first, second);
        pending.sum = pending.sum.wrapping_sub(waiting.get(&cell).copied().unwrap_or(0));
        pending.is_forgotten = pending.has_several_writers && has_pushed_out[keeper_of(cell, count, design)];
        let writer = &mut cores[pending.last_writer as usize];
        if pending.has_several_writers && pending.store.is_none() {
            pending.view = writer.views.get(&cell).copied().unwrap_or(pending.view);
        } else if writer.goes_on() {
            writer.views.insert(cell, pending.view);
        }
        pending
    });
    SavedCores { pending: pending.collect(), cores, published }
}

/// A written cell, from its two quads. The cell tells the view of its only writer or of its leading store, whose core
/// stands for the last writer. Otherwise core 0 does, with the view of one that has not written.
fn pending_of(cell: u32, first: &[u32; 4], second: &[u32; 4]) -> Pending {
    let [.., marks, writer] = *second;
    let store = (marks & 0xFFFF).checked_sub(1).map(|core| (core, whole(second)));
    let (published, sum, is_narrow) = (whole(first), whole(&first[2..]), marks >> 16 != 0);
    let (last_writer, value) = match (store, writer) {
        (Some(store), _) => store,
        (None, SEVERAL_WRITERS) => (0, published),
        (None, _) => (writer - 1, wrap(published.wrapping_add(sum), is_narrow)),
    };
    let (has_stored, has_several_writers) = (store.is_some(), writer == SEVERAL_WRITERS);
    let view = CellView { value, has_stored, is_narrow: is_narrow && !has_stored && !has_several_writers };
    Pending { cell, store, sum, is_narrow, last_writer, view, has_several_writers, is_forgotten: false }
}
