//! The cells that do not start at zero.

use crate::int::*;

/// Addresses in order, each with its number. A tree would take three times the memory, and there may be millions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image(Vec<(u64, Int)>);

impl Image {
    pub fn cells(&self) -> &[(u64, Int)] {
        &self.0
    }

    pub fn into_cells(self) -> Vec<(u64, Int)> {
        self.0
    }

    pub fn get(&self, address: u64) -> Option<&Int> {
        self.0.binary_search_by_key(&address, |cell| cell.0).ok().map(|index| &self.0[index].1)
    }

    /// Takes the cells from this address up.
    pub fn split_off(&mut self, address: u64) -> Vec<(u64, Int)> {
        self.0.split_off(self.0.partition_point(|cell| cell.0 < address))
    }

    /// Of several numbers for one cell, the last holds.
    pub fn store(&mut self, cells: impl IntoIterator<Item = (u64, Int)>) {
        self.0.extend(cells);
        self.0.sort_by_key(|cell| cell.0);
        self.0.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                std::mem::swap(later, earlier);
            }
            is_same
        });
        self.0.retain(|cell| !cell.1.is_zero());
    }
}
