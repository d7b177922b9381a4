//! What a trial game notes beyond the usual profile, for the shader: its words have 32 bits, and it pays for every cell.

use crate::code::Site;
use crate::memory::Memory;
use crate::word::{Registers, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use topdeck_machine::assembly::Watch;
use topdeck_machine::cores::WINDOW_CELLS;
use topdeck_machine::{Instruction, Reg};

/// What one instruction has met.
#[derive(Clone, Copy, Default)]
pub struct Sightings {
    /// For the registers that it uses, the most bits before it and after it.
    bits_before: [u8; Reg::COUNT],
    bits_after: [u8; Reg::COUNT],
    /// Those that have not always held one power of two before it.
    uneven: Registers,
    /// The lowest and the highest address of a load or a store.
    pub addresses: Option<(u64, u64)>,
    /// How often a store has found its number there already.
    pub idle_stores: u64,
}

impl Sightings {
    pub fn bits_before(&self, register: Reg) -> u32 {
        self.bits_before[register.index()].into()
    }

    /// Of 32 bits each.
    pub fn limbs_before(&self, register: Reg) -> usize {
        self.bits_before(register).div_ceil(u32::BITS) as usize
    }

    pub fn limbs_after(&self, register: Reg) -> usize {
        u32::from(self.bits_after[register.index()]).div_ceil(u32::BITS) as usize
    }

    /// The power of two that a register has always held before it.
    pub fn power_before(&self, register: Reg) -> Option<u128> {
        self.bits_before(register).checked_sub(1).filter(|_| !self.uneven.contains(register)).map(|bit| 1 << bit)
    }

    /// Whether all its addresses have lain past the private memory of one of many cores.
    pub fn is_in_windows(&self) -> bool {
        self.addresses.is_some_and(|(lowest, _)| lowest >= WINDOW_CELLS.into())
    }
}

#[derive(Clone, Default)]
pub struct Survey {
    /// One for each instruction of the ring.
    pub sites: Vec<Sightings>,
    /// Each part of memory, from its start to the end of what has been used.
    pub parts: Vec<Range<u64>>,
    /// The most entries on the return stack.
    pub depth: u64,
    /// The pages in which a cell has needed a box.
    pub wide_pages: FxHashSet<u64>,
    /// For each of [`Survey::CACHES`], how often stores and calls have filled so many lines, each time counting afresh.
    pub stalls: Stalls,
    /// For each store, how often it has stalled a cache that had stalled before in the same steady run of stores.
    pub repeated_stalls: FxHashMap<usize, Stalls>,
    /// What the lowest cells have held.
    pool: [Contents; Survey::POOL_CELLS],
    streak: Option<Streak>,
    /// The return stack as the shader's memory has it: a return leaves its entry there.
    pushed: Vec<u32>,
    /// The lines that each cache holds now.
    held: [u32; CACHES],
    lines: FxHashMap<u64, [Stays; CACHES]>,
}

/// How often a line has come into a cache, and one more than the cache's stalls when it last did.
#[derive(Clone, Copy, Default)]
struct Stays {
    count: u32,
    latest: u32,
}

/// Stores of one number at one stride, with no load between.
#[derive(Clone, Copy)]
struct Streak {
    number: Word,
    latest: u64,
    stride: u64,
    has_stalled: [bool; CACHES],
}

impl Streak {
    /// The one that a store belongs to.
    fn after(earlier: Option<Streak>, cell: u64, number: Word) -> Streak {
        let stride = earlier.map_or(0, |it| cell.wrapping_sub(it.latest));
        let is_short = stride.min(stride.wrapping_neg()) <= Survey::LONGEST_STRIDE;
        let same = earlier.filter(|it| is_short && (it.number, it.stride) == (number, stride));
        Streak { number, latest: cell, stride, has_stalled: same.map_or([false; CACHES], |it| it.has_stalled) }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Contents {
    #[default]
    Unread,
    Always(Word),
    Varying,
}

const CACHES: usize = 5;
/// Between the lines of the cells and those of the boxes.
const FIRST_STACK_LINE: u64 = 1 << 63;

/// A count for each of [`Survey::CACHES`].
pub type Stalls = [u32; CACHES];

impl Survey {
    /// The lines of the caches that fill whole tiles of pixels with the rest of a core.
    pub const CACHES: [u32; CACHES] = [24, 44, 66, 152, 256];
    /// The shader keeps a cell in a word, unless it is larger or one of these two. Then it needs a box, and cells get
    /// those by the page.
    pub const RESERVED_WORDS: [u32; 2] = [0xD6A3_F94C, 0xD6A3_F94D];
    pub const PAGE_CELLS: u64 = 16;
    /// The lowest cells, which may hold constants. The shader has a word with a bit for each.
    pub const POOL_CELLS: usize = 32;
    /// Of the stores that the shader does all at once. It visits the cells between them too.
    pub const LONGEST_STRIDE: u64 = 1024;

    pub fn needs_box(number: u128) -> bool {
        u32::try_from(number).map_or(true, |word| Survey::RESERVED_WORDS.contains(&word))
    }

    /// A line of four words holds every fourth cell of a page.
    pub fn word_of(cell: u64) -> u64 {
        cell & !15 | (cell & 3) << 2 | cell >> 2 & 3
    }

    /// A part of memory ends where the next starts.
    pub(crate) fn new(instructions: usize, part_starts: &[u64]) -> Survey {
        let parts = part_starts.iter().map(|&start| start..start).collect();
        Survey { sites: vec![Sightings::default(); instructions], parts, ..Survey::default() }
    }

    pub(crate) fn before(
        &mut self,
        address: usize,
        site: &Site,
        watches: &[Watch],
        registers: &[Word],
        memory: &Memory,
    ) {
        let seen = &mut self.sites[address];
        let checked = watches.iter().filter_map(|watch| match *watch {
            Watch::StackLimit { register, .. } | Watch::Bounds { register, .. } => Some(register),
            _ => None,
        });
        let used = checked.fold(site.properties.operands, |used, register| used.with(Registers::of(&[register])));
        for register in used.iter() {
            let number = registers[register.index()];
            if !number.is_power_of_two() || seen.power_before(register).is_some_and(|power| power != number) {
                seen.uneven.set(register, true);
            }
            note_bits(&mut seen.bits_before[register.index()], number);
        }
        // A shader keeps the row of output on its terminal, and not in cells.
        let accessing = site.instruction.filter(|it| it.printed_in_row(watches).is_none());
        if let Some(Instruction::Load(_, cell) | Instruction::Store(cell, _)) = accessing {
            let cell = registers[cell.index()].try_into().unwrap_or(u64::MAX);
            seen.addresses = Some(seen.addresses.map_or((cell, cell), |(low, high)| (low.min(cell), high.max(cell))));
            if let Some(contents) = usize::try_from(cell).ok().and_then(|cell| self.pool.get_mut(cell)) {
                let found = Contents::Always(memory.load(cell.into()));
                let is_load = matches!(site.instruction, Some(Instruction::Load(..)));
                *contents =
                    if is_load && [Contents::Unread, found].contains(contents) { found } else { Contents::Varying };
            }
            if let Some(Instruction::Store(_, value)) = site.instruction {
                let value = registers[value.index()];
                self.streak = Some(Streak::after(self.streak, cell, value));
                if memory.load(cell.into()) == value {
                    seen.idle_stores += 1;
                } else {
                    self.note_store(address, cell, value);
                }
            } else {
                self.streak = None;
            }
            self.touch(cell);
        }
    }

    fn note_store(&mut self, address: usize, cell: u64, number: Word) {
        let before = self.stalls;
        self.note_number(cell, number);
        self.dirty(line_of(cell, false));
        if Survey::needs_box(number) {
            self.dirty(line_of(cell, true));
        }
        let Some(Streak { has_stalled, .. }) = &mut self.streak else { return };
        for cache in (0..CACHES).filter(|&cache| self.stalls[cache] != before[cache]) {
            if std::mem::replace(&mut has_stalled[cache], true) {
                self.repeated_stalls.entry(address).or_default()[cache] += 1;
            }
        }
    }

    fn dirty(&mut self, line: u64) {
        let stays = self.lines.entry(line).or_default();
        for (cache, size) in Survey::CACHES.into_iter().enumerate() {
            if stays[cache].latest != self.stalls[cache] + 1 {
                self.stalls[cache] += u32::from(self.held[cache] == size);
                self.held[cache] = self.held[cache] % size + 1;
                stays[cache] = Stays { count: stays[cache].count + 1, latest: self.stalls[cache] + 1 };
            }
        }
    }

    /// How often a cache of so many lines has filled without the line of a cell or of its box, if that is counted.
    pub fn stalls_without(&self, cell: u64, is_box: bool, cache_lines: u32) -> Option<u32> {
        let cache = Survey::CACHES.iter().position(|&lines| lines == cache_lines)?;
        let stays = self.lines.get(&line_of(cell, is_box)).map_or(0, |stays| stays[cache].count);
        Some(self.stalls[cache].saturating_sub(stays))
    }

    /// The number that every load has found in one of the lowest cells, if nothing was stored there.
    pub fn constant_in(&self, cell: u64) -> Option<u128> {
        if let Contents::Always(number) = *self.pool.get(usize::try_from(cell).ok()?)? { Some(number) } else { None }
    }

    pub(crate) fn note_number(&mut self, cell: u64, number: Word) {
        if Survey::needs_box(number) {
            self.wide_pages.insert(cell / Survey::PAGE_CELLS);
        }
    }

    pub(crate) fn touch(&mut self, cell: u64) {
        if let Some(part) = self.parts.iter_mut().rfind(|part| part.start <= cell) {
            part.end = part.end.max(cell.saturating_add(1));
        }
    }

    pub(crate) fn after(&mut self, address: usize, site: &Site, registers: &[Word], return_stack: &[u32]) {
        for index in site.properties.operands.iter().map(Reg::index) {
            note_bits(&mut self.sites[address].bits_after[index], registers[index]);
        }
        if !site.properties.is_sequential {
            self.note_return_stack(return_stack);
        }
    }

    fn note_return_stack(&mut self, return_stack: &[u32]) {
        self.depth = self.depth.max(return_stack.len() as u64);
        self.pushed.resize(self.depth as usize, 0);
        if let Some((&top, below)) = return_stack.split_last()
            && std::mem::replace(&mut self.pushed[below.len()], top) != top
        {
            self.dirty(FIRST_STACK_LINE + below.len() as u64 / 4);
        }
    }
}

fn line_of(cell: u64, is_box: bool) -> u64 {
    if is_box { !cell } else { Survey::word_of(cell) / 4 }
}

fn note_bits(most: &mut u8, number: Word) {
    *most = (*most).max((Word::BITS - number.leading_zeros()) as u8);
}
