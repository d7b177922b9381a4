//! Chooses the lines of memory that a deck's ticks start with in their cache. Traces reach these *pinned* lines by
//! constant indices, so a spill or a global costs them no search, and never stalls.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use topdeck_machine::Instruction::{Load, NumBuild, Store, Zero};
use topdeck_machine::Reg;
use topdeck_sim::{Code, Region, Survey};

use crate::cards::CardsDesign;
use crate::cards::cell_map::CellMap;
use crate::cards::memory::{CoreMemory, GOLDEN_RATIO, SLOT_BITS};

/// Each costs a read in every tick.
const MOST_PINS: usize = 48;
/// A line is pinned if it is used at least once in so many steps.
const RAREST_PIN: u64 = 2000;
/// A slot that a round would not have used ends it sooner. All of a round's slots are worth about so many searches.
const SEARCHES_A_CACHE: u64 = 4000;
/// Other lines keep two thirds of the cache's slots, and half of each set of its index.
const CACHE_SHARE: usize = 3;
const PINS_A_SET: usize = 2;

pub struct Pins {
    memory: CoreMemory,
    /// Each slot's line, and its entry in the index.
    slots: Vec<(u32, u32)>,
}

/// How often a line was used by an address that had just been built, and how many stalls it had no part in.
#[derive(Clone, Copy)]
struct Candidate {
    uses: u64,
    idle_rounds: u64,
}

impl Pins {
    pub fn choose(code: &Code, region: &Region, design: &CardsDesign, map: CellMap) -> Pins {
        let mut pins = Pins { memory: CoreMemory::of(design), slots: Vec::new() };
        let steps = code.steps();
        let mut lines = Vec::from_iter(pins.candidates(code, region, design, map));
        let slot_price = SEARCHES_A_CACHE / u64::from(design.cache_lines);
        lines.retain(|(_, it)| it.uses >= (steps / RAREST_PIN).max(it.idle_rounds * slot_price));
        lines.sort_by_key(|(_, it)| Reverse(it.uses));
        for (line, _) in lines {
            // As `find_line` in `cache.wgsl` searches.
            let home = ((line.wrapping_mul(GOLDEN_RATIO) >> 16) * 4 * (design.cache_sets() - 1)) >> 16;
            let taken = Vec::from_iter(pins.slots.iter().map(|slot| slot.1).filter(|entry| entry / 4 == home / 4));
            let free = (0..4).map(|way| home ^ way).find(|entry| !taken.contains(entry));
            pins.slots.extend(free.filter(|_| taken.len() < PINS_A_SET).map(|entry| (line, entry)));
        }
        pins.slots.truncate(MOST_PINS.min(design.cache_lines as usize / CACHE_SHARE));
        pins
    }

    fn candidates(&self, code: &Code, region: &Region, design: &CardsDesign, map: CellMap) -> BTreeMap<u32, Candidate> {
        let mut candidates = BTreeMap::new();
        for before in super::addresses(code, region) {
            let address = code.after(before);
            let (Some(NumBuild(_) | Zero(Reg::R0)), Some(Load(value, Reg::R0) | Store(Reg::R0, value))) =
                (code.sites[before].instruction, code.sites[address].instruction)
            else {
                continue;
            };
            let seen = code.survey().sites[address];
            let Some((fixed, _)) = seen.addresses else { continue };
            let Some(cell) = map.cell(fixed) else { continue };
            let wide = self.memory.fixed_box(cell).filter(|_| seen.limbs_after[value.index()] > 1);
            let own = Survey::word_of(cell.into()) as u32 / 4;
            for (line, is_box) in wide.map(|line| (line, true)).into_iter().chain([(own, false)]) {
                let idle_rounds = code.survey().fills_without(fixed, is_box, design.cache_lines).unwrap_or(0).into();
                candidates.entry(line).or_insert(Candidate { uses: 0, idle_rounds }).uses += code.sites[address].count;
            }
        }
        candidates
    }

    fn first_word(&self, line: u32) -> Option<usize> {
        self.slots.iter().position(|slot| slot.0 == line).map(|slot| 4 * slot)
    }

    /// Where `cache_words` has a cell's word, and the first of its box.
    pub fn of(&self, cell: u32) -> (Option<usize>, Option<usize>) {
        let word = Survey::word_of(cell.into()) as u32;
        let at = self.first_word(word / 4).map(|first| first + word as usize % 4);
        (at, self.memory.fixed_box(cell).and_then(|line| self.first_word(line)))
    }

    /// The statements that fill an empty cache.
    pub fn wgsl(&self) -> String {
        let pin = |(&(line, entry), slot): (&(u32, u32), u32)| {
            format!("cache_index[{entry}] = {}u; pin_line({line}u, {}u); ", (line + 1) << SLOT_BITS | slot, 4 * slot)
        };
        self.slots.iter().zip(0..).map(pin).chain([format!("slots_used = {}u;", self.slots.len())]).collect()
    }
}
