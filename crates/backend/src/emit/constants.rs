//! Shortens long constants: by keeping them in a cell with a short address, or by squaring a shorter one.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::*;
use topdeck_machine::Reg;

use super::body::{Steps, Unit, constant};
use super::cost::{Goal, digit_count, small_digit_count, step_size};
use super::values::FixedCells;
use crate::code::Step;
use crate::int::{Int, IntExt};
use crate::memory::MemoryMap;

const R0: Reg = Reg::R0;
/// Bounds the memory that the pool takes from a program.
const MAX_POOLED: usize = 128;

/// Gives a cell to each constant that is worth one, and adds those cells to the image.
pub fn pool(unit: &mut Unit, map: &mut MemoryMap, image: &mut BTreeMap<u64, Int>, goal: Goal) -> FixedCells {
    let mut candidates: Vec<(Int, Uses)> = uses(unit, goal).into_iter().collect();
    candidates.sort_by(|a, b| b.1.gain(&b.0, 1, goal).total_cmp(&a.1.gain(&a.0, 1, goal)));
    let mut cells = BTreeMap::new();
    for (number, uses) in candidates.into_iter().take(MAX_POOLED) {
        let address = map.spare_cells.get(map.spares_taken).copied().unwrap_or(map.end);
        if uses.gain(&number, small_digit_count(address), goal) > 0.0 {
            cells.insert(number, map.spare(map.spares_taken));
        }
    }
    replace_constants(unit, |number| Some(vec![constant(*cells.get(number)?), Step::Plain(Load(R0, R0))]));
    image.extend(cells.iter().map(|(number, &cell)| (cell, number.clone())));
    cells.iter().filter_map(|(number, &cell)| Some((cell.into(), number.try_into().ok()?))).collect()
}

/// The summed prices of one instruction at each use.
#[derive(Default)]
struct Uses {
    all: f64,
    /// Of the uses that go on to another register, which a load can write directly.
    moved: f64,
}

impl Uses {
    fn gain(&self, number: &Int, address_digits: usize, goal: Goal) -> f64 {
        let length = shortest_length(number) as f64;
        let storing = (length + 2.5) * goal.price(1.0);
        self.all * (length - address_digits as f64 - 1.0) + self.moved - storing
    }
}

fn uses(unit: &Unit, goal: Goal) -> BTreeMap<Int, Uses> {
    let mut uses: BTreeMap<Int, Uses> = BTreeMap::new();
    for block in unit.blocks() {
        for (position, (step, _)) in block.steps.iter().enumerate() {
            if let Step::Constant(number) = step
                && digit_count(number) > 1
            {
                let (uses, price) = (uses.entry(number.clone()).or_default(), goal.price(block.frequency));
                uses.all += price;
                if matches!(block.steps.get(position + 1), Some((Step::Plain(Move(_, R0)), _))) {
                    uses.moved += price;
                }
            }
        }
    }
    uses
}

/// Writes each constant as a shorter one that is squared, doubled or counted up, where there is such a way.
pub fn spell(unit: &mut Unit) {
    replace_constants(unit, shorter_spelling);
}

fn shortest_length(number: &Int) -> usize {
    shorter_spelling(number).map_or_else(|| digit_count(number), |steps| steps.iter().map(step_size).sum())
}

fn shorter_spelling(number: &Int) -> Option<Vec<Step>> {
    spell_within(number.try_into().ok()?, digit_count(number) - 1, 2)
}

/// The shortest way of at most `limit` instructions, with at most `extras` that are not squarings.
fn spell_within(number: u128, limit: usize, extras: usize) -> Option<Vec<Step>> {
    let length = |steps: &Vec<Step>| steps.iter().map(step_size).sum::<usize>();
    let mut ways = vec![vec![constant(number)]];
    if limit > 1 && number >= 144 {
        let root = number.isqrt();
        let starts = [
            (root * root == number).then_some((root, Mult(R0, R0), extras)),
            (extras > 0 && number.is_multiple_of(2)).then(|| (number / 2, Add(R0, R0), extras - 1)),
            (extras > 0).then(|| (number - 1, Add1(R0), extras - 1)),
        ];
        for (start, last, extras) in starts.into_iter().flatten() {
            ways.extend(spell_within(start, limit - 1, extras).map(|steps| [steps, vec![Step::Plain(last)]].concat()));
        }
    }
    ways.into_iter().min_by_key(length).filter(|steps| length(steps) <= limit)
}

fn replace_constants(unit: &mut Unit, replacement: impl Fn(&Int) -> Option<Vec<Step>>) {
    for block in unit.blocks_mut() {
        let mut steps = Steps::with_capacity(block.steps.len());
        for (step, place) in block.steps.drain(..) {
            let new = if let Step::Constant(number) = &step { Some(number) } else { None };
            match new.filter(|number| number.bits() > 7).and_then(&replacement) {
                Some(new) => steps.extend(new.into_iter().map(|step| (step, place))),
                None => steps.push((step, place)),
            }
        }
        block.steps = steps;
    }
}
