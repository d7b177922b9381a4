//! All that lies outside a core: shared memory, the writes that wait for the barrier, and the ports.

use super::*;
use std::collections::HashMap;

/// What a store makes its core wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Barrier,
    Fetch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addition {
    pub cell: u32,
    pub amount: u64,
    pub is_narrow: bool,
}

/// A cell as one core sees it after writing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellView {
    pub value: u64,
    /// If so, the core's later adds count as stores of their sums.
    pub has_stored: bool,
    /// It has made a 32-bit add, and no store.
    pub is_narrow: bool,
}

impl CellView {
    fn after(self, Addition { amount, is_narrow, .. }: Addition) -> CellView {
        let is_narrow = is_narrow || self.is_narrow;
        let value = wrap(self.value.wrapping_add(amount), is_narrow);
        CellView { value, is_narrow: is_narrow && !self.has_stored, ..self }
    }
}

/// What has been written to a cell since the last barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pending {
    pub cell: u32,
    /// The highest core that has stored, and its last value.
    pub store: Option<(u32, u64)>,
    /// Of the additions, without fetches that wait.
    pub sum: u64,
    pub is_narrow: bool,
    pub last_writer: u32,
    /// The last writer's.
    pub view: CellView,
    pub has_several_writers: bool,
    /// The shader that saved the game may have lost a writer's view. Only views of stores are then known.
    pub is_forgotten: bool,
}

/// Shared memory and the ports, as every core sees them.
pub struct Bus {
    sizes: Sizes,
    /// As of the last barrier.
    shared: Vec<u64>,
    pending: Vec<Pending>,
    /// For each cell, 0 or one more than its index in `pending`.
    slots: Vec<u32>,
    /// By core and cell, the views of cores that are not the last writer. Only one that goes on can still need them.
    earlier_views: HashMap<(u32, u32), CellView>,
    /// For each core, whether it will play again before the barrier, as after a fetch.
    goes_on: Vec<bool>,
    fetches: Vec<(u32, Addition)>,
    fetched: Vec<u64>,
}

impl Bus {
    pub(super) fn new(sizes: Sizes) -> Bus {
        Bus {
            sizes,
            shared: vec![0; sizes.shared_cells as usize],
            pending: Vec::new(),
            slots: vec![0; sizes.shared_cells as usize],
            earlier_views: HashMap::new(),
            goes_on: vec![false; sizes.cores as usize],
            fetches: Vec::new(),
            fetched: vec![0; sizes.cores as usize],
        }
    }

    /// Whether a core handles this address itself. Here, `u128::MAX` stands for every greater number too.
    #[inline]
    pub fn is_private(&self, address: u128) -> bool {
        address < self.sizes.private_cells.into()
    }

    /// The address must not be private.
    pub fn load(&self, core: u32, address: u128) -> Result<u64, Fault> {
        match self.split(address).ok_or(Fault::NoLoad(address))?? {
            (WINDOW_SHARED, offset) => Ok(self.view(core, self.cell(offset)?, |_| true)?.value),
            (WINDOW_PORTS, PORT_CORE) => Ok(core.into()),
            (WINDOW_PORTS, PORT_CORES) => Ok(self.sizes.cores.into()),
            (WINDOW_PORTS, PORT_FETCHED) => Ok(self.fetched[core as usize]),
            _ => Err(Fault::NoLoad(address)),
        }
    }

    /// The address must not be private.
    pub fn store(&mut self, core: u32, address: u128, value: u128) -> Result<Option<Wait>, Fault> {
        let (window, cell) = match self.split(address).ok_or(Fault::NoStore(address))?? {
            (WINDOW_PORTS, PORT_BARRIER) => {
                self.goes_on[core as usize] = false;
                return Ok(Some(Wait::Barrier));
            }
            (window @ WINDOW_SHARED..=WINDOW_FETCH64, offset) => (window, self.cell(offset)?),
            _ => return Err(Fault::NoStore(address)),
        };
        let amount = u64::try_from(value).map_err(|_| Fault::TooWide(cell))?;
        if window == WINDOW_SHARED {
            self.write(core, cell, CellView { value: amount, has_stored: true, is_narrow: false });
            return Ok(None);
        }
        let addition = Addition { cell, amount, is_narrow: matches!(window, WINDOW_ADD32 | WINDOW_FETCH32) };
        // A higher core's store may hide one of this core's, which would make this a store too.
        let may_have_stored = |pending: &Pending| pending.store.is_some_and(|(storer, _)| storer > core);
        let (before, fetches) = (self.view(core, cell, may_have_stored)?, window >= WINDOW_FETCH32);
        self.write(core, cell, before.after(addition));
        match (before.has_stored, fetches) {
            (true, true) => self.fetched[core as usize] = wrap(before.value, addition.is_narrow),
            (true, false) => {}
            (false, true) => self.fetches.push((core, addition)),
            (false, false) => _ = self.add(addition),
        }
        self.goes_on[core as usize] |= fetches;
        Ok(fetches.then_some(Wait::Fetch))
    }

    /// The window and the offset, unless the address is beyond every window.
    fn split(&self, address: u128) -> Option<Result<(u32, u32), Fault>> {
        let address = u32::try_from(address).ok()?;
        Some(match (address >> WINDOW_BITS, address % WINDOW_CELLS) {
            (WINDOW_PRIVATE, offset) => Err(Fault::PastPrivate { offset, cells: self.sizes.private_cells }),
            parts => Ok(parts),
        })
    }

    fn cell(&self, offset: u32) -> Result<u32, Fault> {
        let cells = self.sizes.shared_cells;
        if offset < cells { Ok(offset) } else { Err(Fault::PastShared { offset, cells }) }
    }

    /// What a core sees in a cell. If the shader may have lost that, `matters` says whether the access is then a race.
    fn view(&self, core: u32, cell: u32, matters: impl Fn(&Pending) -> bool) -> Result<CellView, Fault> {
        let published = CellView { value: self.shared[cell as usize], has_stored: false, is_narrow: false };
        let Some(index) = self.slots[cell as usize].checked_sub(1) else { return Ok(published) };
        let pending = &self.pending[index as usize];
        let own = if pending.last_writer == core { Some(&pending.view) } else { self.earlier_views.get(&(core, cell)) };
        let view = *own.unwrap_or(&published);
        if pending.is_forgotten && !view.has_stored && matters(pending) { Err(Fault::Race(cell)) } else { Ok(view) }
    }

    /// Records what the core now sees, and its store if it has made one.
    fn write(&mut self, core: u32, cell: u32, view: CellView) {
        let slot = &mut self.slots[cell as usize];
        if *slot == 0 {
            self.pending.push(Pending { cell, last_writer: core, ..Pending::default() });
            *slot = self.pending.len() as u32;
        }
        let pending = &mut self.pending[*slot as usize - 1];
        if pending.last_writer != core {
            pending.has_several_writers = true;
            if self.goes_on[pending.last_writer as usize] {
                self.earlier_views.insert((pending.last_writer, cell), pending.view);
            }
        }
        (pending.last_writer, pending.view) = (core, view);
        if view.has_stored && pending.store.is_none_or(|(winner, _)| winner <= core) {
            pending.store = Some((core, view.value));
        }
    }

    /// Gives the sum of the earlier additions. The cell must have been [written](Bus::write).
    fn add(&mut self, Addition { cell, amount, is_narrow }: Addition) -> u64 {
        let pending = &mut self.pending[self.slots[cell as usize] as usize - 1];
        let earlier = pending.sum;
        pending.sum = earlier.wrapping_add(amount);
        pending.is_narrow |= is_narrow;
        earlier
    }

    /// Keeps the views of a core that has been stopped, since its game may be resumed.
    pub(super) fn hold(&mut self, core: u32) {
        self.goes_on[core as usize] = true;
    }

    /// The published cells that are not 0, and what has been written since.
    pub(super) fn save(&self, cores: &mut [SavedCore]) -> (Vec<(u32, u64)>, Vec<Pending>) {
        let latest = self.pending.iter().map(|pending| ((pending.last_writer, pending.cell), pending.view));
        for ((core, cell), view) in self.earlier_views.clone().into_iter().chain(latest) {
            if cores[core as usize].goes_on() {
                cores[core as usize].views.insert(cell, view);
            }
        }
        self.fetches.iter().for_each(|&(core, addition)| cores[core as usize].fetch = Some(addition));
        cores.iter_mut().zip(&self.fetched).for_each(|(core, &fetched)| core.fetched = fetched);
        ((0..).zip(self.shared.iter().copied()).filter(|cell| cell.1 != 0).collect(), self.pending.clone())
    }

    pub(super) fn restore(&mut self, saved: &SavedCores) {
        saved.published.iter().for_each(|&(cell, value)| self.shared[cell as usize] = value);
        self.pending.clone_from(&saved.pending);
        saved.pending.iter().zip(1..).for_each(|(pending, slot)| self.slots[pending.cell as usize] = slot);
        for (core, number) in saved.cores.iter().zip(0..) {
            (self.goes_on[number as usize], self.fetched[number as usize]) = (core.goes_on(), core.fetched);
            self.earlier_views.extend(core.views.iter().map(|(&cell, &view)| ((number, cell), view)));
            self.fetches.extend(core.fetch.map(|addition| (number, addition)));
        }
    }

    pub(super) fn serve_fetches(&mut self) {
        self.fetches.sort_by_key(|fetch| fetch.0);
        for (core, addition) in std::mem::take(&mut self.fetches) {
            let earlier = self.add(addition);
            let ticket = self.shared[addition.cell as usize].wrapping_add(earlier);
            self.fetched[core as usize] = wrap(ticket, addition.is_narrow);
        }
    }

    pub(super) fn commit(&mut self) {
        for Pending { cell, store, sum, is_narrow, view, has_several_writers, .. } in self.pending.drain(..) {
            let value = &mut self.shared[cell as usize];
            let merged = wrap(store.map_or(*value, |(_, stored)| stored).wrapping_add(sum), is_narrow);
            *value = if has_several_writers { merged } else { view.value };
            self.slots[cell as usize] = 0;
        }
        self.earlier_views.clear();
    }

    /// Applies every write that was made, those of unserved fetches included.
    pub(super) fn finish(mut self) -> Vec<u64> {
        self.serve_fetches();
        self.commit();
        self.shared
    }
}

/// A sum as a 32-bit add leaves it, or else whole.
pub fn wrap(value: u64, is_narrow: bool) -> u64 {
    if is_narrow { (value as u32).into() } else { value }
}
