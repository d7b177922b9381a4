//! Shortens long constants: by keeping them in a cell with a short address, or by squaring a shorter one.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::*;
use topdeck_machine::Reg;

use super::body::{Unit, constant};
use super::cost::{Goal, digit_count, small_digit_count, step_size};
use super::effects::{FLAG, Liveness};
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
    replace_constants(unit, |number, _| Some(vec![constant(*cells.get(number)?), Step::Plain(Load(R0, R0))]));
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

/// Writes each constant as a shorter one that is squared and then adjusted, where there is such a way.
pub fn spell(unit: &mut Unit) {
    replace_constants(unit, shorter_spelling);
}

fn shortest_length(number: &Int) -> usize {
    shorter_spelling(number, true).map_or_else(|| digit_count(number), |steps| length(&steps))
}

fn length(steps: &[Step]) -> usize {
    steps.iter().map(step_size).sum()
}

fn shorter_spelling(number: &Int, flag_is_free: bool) -> Option<Vec<Step>> {
    let number = u128::try_from(number).ok()?;
    let starts = [
        Some((number, None)),
        number.is_multiple_of(2).then_some((number / 2, Some(Add(R0, R0)))),
        number.checked_sub(1).map(|start| (start, Some(Add1(R0)))),
        number.checked_add(1).filter(|_| flag_is_free).map(|start| (start, Some(Sub1Cond(R0)))),
        number.checked_mul(2).filter(|_| flag_is_free).map(|start| (start, Some(Halve(R0)))),
    ];
    let finish =
        |(start, last): (u128, Option<_>)| by_squaring(start).into_iter().chain(last.map(Step::Plain)).collect();
    let ways = starts.into_iter().flatten().map(finish);
    ways.min_by_key(|steps: &Vec<Step>| length(steps)).filter(|steps| length(steps) < digit_count(&number.into()))
}

fn by_squaring(number: u128) -> Vec<Step> {
    let (digits, root) = (vec![constant(number)], number.isqrt());
    if number < 144 || root * root != number {
        return digits;
    }
    std::cmp::min_by_key(digits, [by_squaring(root), vec![Step::Plain(Mult(R0, R0))]].concat(), |steps| length(steps))
}

/// `replacement` also learns whether it may change the flag.
fn replace_constants(unit: &mut Unit, replacement: impl Fn(&Int, bool) -> Option<Vec<Step>>) {
    unit.for_each_body(|body, signatures, _| {
        let liveness = Liveness::new(body, signatures);
        for block in &mut body.blocks {
            let live = liveness.through(block, signatures);
            for ((step, place), live) in std::mem::take(&mut block.steps).into_iter().zip(live) {
                let number = if let Step::Constant(number) = &step { Some(number) } else { None };
                match number.filter(|number| number.bits() > 7).and_then(|number| replacement(number, live & FLAG == 0))
                {
                    Some(steps) => block.steps.extend(steps.into_iter().map(|step| (step, place))),
                    None => block.steps.push((step, place)),
                }
            }
        }
    });
}
