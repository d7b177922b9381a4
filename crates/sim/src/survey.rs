//! What a trial game notes beyond the usual profile, for the shader: its words have 32 bits, and it pays for every cell.

use crate::code::Site;
use crate::word::{Registers, Word};
use std::ops::Range;
use topdeck_machine::assembly::Watch;
use topdeck_machine::{Instruction, Reg};

/// What one instruction has met.
#[derive(Clone, Copy, Default)]
pub struct Sightings {
    /// For the registers that it uses, the most limbs of 32 bits before it and after it.
    pub limbs_before: [u8; Reg::COUNT],
    pub limbs_after: [u8; Reg::COUNT],
    /// The lowest and the highest address of a load or a store.
    pub addresses: Option<(u64, u64)>,
}

#[derive(Clone, Default)]
pub struct Survey {
    /// One for each instruction of the ring.
    pub sites: Vec<Sightings>,
    /// Each part of memory, from its start to the end of what has been used.
    pub parts: Vec<Range<u64>>,
    /// The most entries on the return stack.
    pub depth: u64,
    /// How often [`Survey::BATCH`] different cells have been stored to, each time counting afresh.
    pub batches: u64,
    batch: Vec<u64>,
}

impl Survey {
    /// About what the smallest of the shader's caches takes before it is full.
    pub const BATCH: usize = 26;

    /// A part of memory ends where the next starts.
    pub(crate) fn new(instructions: usize, part_starts: &[u64]) -> Survey {
        let parts = part_starts.iter().map(|&start| start..start).collect();
        Survey { sites: vec![Sightings::default(); instructions], parts, ..Survey::default() }
    }

    pub(crate) fn before(&mut self, address: usize, site: &Site, watches: &[Watch], registers: &[Word]) {
        let seen = &mut self.sites[address];
        let checked = watches.iter().filter_map(|watch| match *watch {
            Watch::StackLimit { register, .. } | Watch::Bounds { register, .. } => Some(register),
            _ => None,
        });
        let used = checked.fold(site.properties.operands, |used, register| used.with(Registers::of(&[register])));
        note_limbs(&mut seen.limbs_before, used, registers);
        if let Some(Instruction::Load(_, cell) | Instruction::Store(cell, _)) = site.instruction {
            let cell = registers[cell.index()].try_into().unwrap_or(u64::MAX);
            seen.addresses = Some(seen.addresses.map_or((cell, cell), |(low, high)| (low.min(cell), high.max(cell))));
            self.touch(cell);
            if matches!(site.instruction, Some(Instruction::Store(..))) && !self.batch.contains(&cell) {
                self.batch.push(cell);
                if self.batch.len() == Survey::BATCH {
                    self.batch.clear();
                    self.batches += 1;
                }
            }
        }
    }

    pub(crate) fn touch(&mut self, cell: u64) {
        if let Some(part) = self.parts.iter_mut().rfind(|part| part.start <= cell) {
            part.end = part.end.max(cell.saturating_add(1));
        }
    }

    pub(crate) fn after(&mut self, address: usize, site: &Site, registers: &[Word], depth: u64) {
        note_limbs(&mut self.sites[address].limbs_after, site.properties.operands, registers);
        self.depth = self.depth.max(depth);
    }
}

fn note_limbs(most: &mut [u8], used: Registers, registers: &[Word]) {
    for index in used.iter().map(Reg::index) {
        most[index] = most[index].max((Word::BITS - registers[index].leading_zeros()).div_ceil(u32::BITS) as u8);
    }
}
