//! Chooses the cells whose numbers traces take as known. The compiler keeps its pool of long constants in the lowest cells,
//! and a fifth of a large program's accesses may be loads from there.
//!
//! Nothing proves that a deck leaves such a cell alone. So each tick starts by checking it, a trace guards that it is still
//! *intact*, and leaves a store there to the interpreter, which ends that. A fill ends the tick.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::{self, Load};
use topdeck_sim::{Code, Region};

use super::limbs::Number;
use crate::cards::cell_map::CellMap;

/// A smaller number is built sooner than it is loaded. So its cell is a variable, which other input may change.
const LEAST_POOLED: u128 = Instruction::BASE as u128;

/// By their cells, which are also their addresses.
pub struct Constants(BTreeMap<u32, u128>);

impl Constants {
    /// Those that the trial never changed, and that an instruction of the region has always loaded.
    pub fn choose(code: &Code, region: &Region, map: CellMap) -> Constants {
        let loaded = |address: usize| {
            let (cell, highest) = code.survey().sites[address].addresses?;
            let number = code.survey().constant_in(cell).filter(|&number| number >= LEAST_POOLED)?;
            let is_fixed = matches!(code.sites[address].instruction, Some(Load(..))) && cell == highest;
            (is_fixed && map.cell(cell) == Some(cell as u32)).then_some((cell as u32, number))
        };
        Constants(super::addresses(code, region).into_iter().filter_map(loaded).collect())
    }

    pub fn at(&self, address: u64) -> Option<u128> {
        self.0.get(&address.try_into().ok()?).copied()
    }

    /// The address after the last.
    pub fn end(&self) -> u32 {
        self.0.last_key_value().map_or(0, |(cell, _)| cell + 1)
    }

    /// The statements that check them.
    pub fn wgsl(&self) -> String {
        let check = |(cell, &number)| format!("check_constant({cell}u, {}); ", Number::known(number).to_quad());
        self.0.iter().map(check).collect()
    }
}
