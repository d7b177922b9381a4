//! Chooses the lines of memory that a deck's ticks start with in their cache. Traces know where these *pinned* lines
//! lie, so a spill, a global or an element of a small array costs them no search, and never stalls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use topdeck_machine::Instruction::{Load, NumBuild, Store, Zero};
use topdeck_machine::Reg;
use topdeck_sim::{Code, Region, Survey};

use super::constants::Constants;
use crate::cards::CardsDesign;
use crate::cards::cell_map::CellMap;
use crate::cards::memory::{CoreMemory, GOLDEN_RATIO, PAGE_CELLS, SLOT_BITS};

/// Each costs a read in every tick.
const MOST_PINS: usize = 48;
/// A line is pinned if it is used at least once in so many steps.
const RAREST_PIN: u64 = 2000;
/// A slot that a round would not have used ends it sooner. All of a round's slots are worth about so many searches.
const SEARCHES_A_CACHE: u64 = 4000;
/// Other lines keep half of the cache's slots, and half of each set of its index. Many cores' shared writes need more.
const CACHE_SHARE: usize = 2;
const CACHE_SHARE_OF_MANY: usize = 3;
const PINS_A_SET: usize = 2;

pub struct Pins {
    memory: CoreMemory,
    /// Each line's entry in the index. The lines take the first slots in this order.
    entries: BTreeMap<u32, u32>,
}

/// How often some lines that follow each other were used, and how many stalls each had no part in, added up.
#[derive(Clone, Copy)]
struct Candidate {
    uses: u64,
    idle_rounds: u64,
}

/// By their first line and their count.
type Candidates = BTreeMap<(u32, u32), Candidate>;

/// The lines of the pages from one address to another, if those are few enough to pin.
fn lines_between(map: CellMap, (lowest, highest): (u64, u64)) -> Option<Range<u32>> {
    let [first, last] = [map.cell(lowest)?, map.cell(highest)?].map(|cell| cell / PAGE_CELLS * PAGE_CELLS / 4);
    let is_one_run = map.run_of(lowest) == map.run_of(highest);
    Some(first..last + PAGE_CELLS / 4).filter(|lines| is_one_run && lines.len() <= MOST_PINS)
}

impl Pins {
    /// Only inlined traces gain by pinned pages, so those are for instructions that are played `least_inlined` times.
    pub fn choose(
        code: &Code,
        region: &Region,
        constants: &Constants,
        design: &CardsDesign,
        map: CellMap,
        least_inlined: u64,
    ) -> Pins {
        let mut pins = Pins { memory: CoreMemory::of(design), entries: BTreeMap::new() };
        let mut candidates = Vec::from_iter(pins.candidates(code, region, constants, design, map, least_inlined));
        let (rarest, slot_price) = (code.steps() / RAREST_PIN, SEARCHES_A_CACHE / u64::from(design.cache_lines));
        candidates.retain(|&((_, count), it)| it.uses >= (rarest * u64::from(count)).max(it.idle_rounds * slot_price));
        candidates.sort_by_key(|&((_, count), it)| Reverse(it.uses / u64::from(count)));
        let share = design.cores.map_or(CACHE_SHARE, |_| CACHE_SHARE_OF_MANY);
        let most = MOST_PINS.min(design.cache_lines as usize / share);
        for ((first, count), _) in candidates {
            let mut entries = pins.entries.clone();
            if (first..first + count).all(|line| enter(&mut entries, line, design)) && entries.len() <= most {
                pins.entries = entries;
            }
        }
        pins
    }

    fn candidates(
        &self,
        code: &Code,
        region: &Region,
        constants: &Constants,
        design: &CardsDesign,
        map: CellMap,
        least_inlined: u64,
    ) -> Candidates {
        let idle =
            |address, is_box| code.survey().stalls_without(address, is_box, design.cache_lines).map_or(0, u64::from);
        let addresses = super::addresses(code, region);
        let builds = |&before: &usize| matches!(code.sites[before].instruction, Some(NumBuild(_) | Zero(Reg::R0)));
        let after_builds = BTreeSet::from_iter(addresses.iter().copied().filter(builds).map(|it| code.after(it)));
        let mut candidates = Candidates::new();
        for address in addresses {
            let (site, seen) = (code.sites[address], code.survey().sites[address]);
            let Some(Load(value, pointer) | Store(pointer, value)) = site.instruction else { continue };
            let Some((lowest, highest)) = seen.addresses else { continue };
            let mut add = |lines, idle_rounds| {
                candidates.entry(lines).or_insert(Candidate { uses: 0, idle_rounds }).uses += site.count;
            };
            let is_wide = seen.limbs_after(value) > 1;
            let is_fixed = pointer == Reg::R0 && after_builds.contains(&address);
            if is_fixed && constants.at(lowest).is_some() {
                continue;
            }
            if let Some(cell) = map.cell(lowest).filter(|_| is_fixed) {
                add((Survey::word_of(cell.into()) as u32 / 4, 1), idle(lowest, false));
                if let Some(line) = self.memory.fixed_box(cell).filter(|_| is_wide) {
                    add((line, 1), idle(lowest, true));
                }
            } else if let Some(lines) =
                lines_between(map, (lowest, highest)).filter(|_| !is_wide && site.count >= least_inlined)
            {
                let (page, count) = (u64::from(PAGE_CELLS), lines.len() as u64);
                let cell_of = |line: u64| lowest / page * page + Survey::word_of(4 * line);
                add((lines.start, count as u32), (0..count).map(|line| idle(cell_of(line), false)).sum());
            }
        }
        candidates
    }

    fn first_word(&self, line: u32) -> Option<usize> {
        self.entries.keys().position(|&pinned| pinned == line).map(|slot| 4 * slot)
    }

    /// Where `cache_words` has a cell's word, and the first of its box.
    pub fn of(&self, cell: u32) -> (Option<usize>, Option<usize>) {
        let word = Survey::word_of(cell.into()) as u32;
        let at = self.first_word(word / 4).map(|first| first + word as usize % 4);
        (at, self.memory.fixed_box(cell).and_then(|line| self.first_word(line)))
    }

    /// The `PinnedRun` of the pages from one address to another, if they are all pinned.
    pub fn run(&self, map: CellMap, addresses: (u64, u64)) -> Option<String> {
        let lines = lines_between(map, addresses).filter(|it| self.entries.range(it.clone()).count() == it.len())?;
        Some(format!("PinnedRun({}u, {}u, {}u)", 4 * lines.start, 4 * lines.len(), self.first_word(lines.start)?))
    }

    /// The statements that fill an empty cache.
    pub fn wgsl(&self) -> String {
        let pin = |((line, entry), slot): ((&u32, &u32), u32)| {
            format!("cache_index[{entry}] = {}u; pin_line({line}u, {}u); ", (line + 1) << SLOT_BITS | slot, 4 * slot)
        };
        self.entries.iter().zip(0..).map(pin).chain([format!("slots_used = {}u;", self.entries.len())]).collect()
    }
}

/// Gives a line the entry in which `find_line` in `cache.wgsl` will find it, and says whether there was room.
fn enter(entries: &mut BTreeMap<u32, u32>, line: u32, design: &CardsDesign) -> bool {
    let home = ((line.wrapping_mul(GOLDEN_RATIO) >> 16) * 4 * (design.cache_sets() - 1)) >> 16;
    let taken = Vec::from_iter(entries.values().copied().filter(|entry| entry / 4 == home / 4));
    if let Some(free) = (0..4).map(|way| home ^ way).find(|it| !taken.contains(it)).filter(|_| taken.len() < PINS_A_SET)
    {
        entries.entry(line).or_insert(free);
    }
    entries.contains_key(&line)
}
