//! Shortens long constants: by keeping them in a cell with a short address, or by squaring a shorter one.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::*;
use topdeck_machine::{Instruction, Reg};

use super::cost::{Goal, digit_count, inst_size, small_digit_count};
use super::{Context, for_each_function};
use crate::int::*;
use crate::mir::effects::Liveness;
use crate::mir::*;
use crate::{Error, Options};

const R0: Reg = Reg::R0;
/// Bounds the memory that the pool takes from a program.
const MAX_POOLED: usize = 512;
/// Frequencies are guesses, so one deep loop must not outweigh a constant that is needed everywhere.
const MOST_FREQUENCY: f64 = 1e3;
/// What the start-up code spends on a cell beside its digits: a store, and on average 1.5 to reach its address.
const STORING_SIZE: f64 = 2.5;

/// Gives a cell to each constant that is worth one, and adds those cells to the image.
pub fn pool(program: &mut Program, options: &Options) -> Result<(), Error> {
    let goal = Goal::new(options.level);
    let mut candidates: Vec<(Int, Uses)> = uses(program, goal).into_iter().collect();
    candidates.sort_by(|a, b| b.1.gain(&b.0, 1, goal).total_cmp(&a.1.gain(&a.0, 1, goal)));
    let (statics, mut cells) = (&mut program.statics, BTreeMap::new());
    for (number, uses) in candidates.into_iter().take(MAX_POOLED) {
        let spare = if cells.len() < statics.kept_for_constants { cells.len() } else { statics.spares_taken };
        let address = statics.spare_cells.get(spare).copied().unwrap_or(statics.end);
        if uses.gain(&number, small_digit_count(address), goal) > 0.0 {
            cells.insert(number, statics.spare(spare));
        }
    }
    statics.image.store(cells.iter().map(|(number, &cell)| (cell, number.clone())));
    program.pool.extend(cells.iter().filter_map(|(number, &cell)| Some((cell.into(), number.to_u128()?))));
    let load = |number: &Int, _| Some(vec![constant(*cells.get(number)?), Inst::Plain(Load(R0, R0))]);
    for_each_function(program, options.level, |function, context| replace_constants(function, context, load));
    Ok(())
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
        let storing = (length + STORING_SIZE) * goal.price(1.0);
        self.all * (length - address_digits as f64 - 1.0) + self.moved - storing
    }
}

fn uses(program: &Program, goal: Goal) -> BTreeMap<Int, Uses> {
    let mut uses: BTreeMap<Int, Uses> = BTreeMap::new();
    for block in program.blocks() {
        for (position, (inst, _)) in block.insts.iter().enumerate() {
            if let Inst::Constant(number) = inst
                && digit_count(number) > 1
            {
                let (uses, price) =
                    (uses.entry(number.clone()).or_default(), goal.price(block.frequency.min(MOST_FREQUENCY)));
                uses.all += price;
                if matches!(block.insts.get(position + 1), Some((Inst::Plain(Move(_, R0)), _))) {
                    uses.moved += price;
                }
            }
        }
    }
    uses
}

/// Writes each constant as a shorter one that is squared and then adjusted, where there is such a way.
pub fn spell(function: &mut Function, context: Context) -> bool {
    replace_constants(function, context, shorter_spelling)
}

fn shortest_length(number: &Int) -> usize {
    shorter_spelling(number, true).map_or_else(|| digit_count(number), |insts| length(&insts))
}

fn length(insts: &[Inst]) -> usize {
    insts.iter().map(inst_size).sum()
}

fn shorter_spelling(number: &Int, flag_is_free: bool) -> Option<Vec<Inst>> {
    let number = u128::try_from(number).ok()?;
    let starts = [
        Some((number, None)),
        number.is_multiple_of(2).then_some((number / 2, Some(Add(R0, R0)))),
        number.checked_sub(1).map(|start| (start, Some(Add1(R0)))),
        number.checked_add(1).filter(|_| flag_is_free).map(|start| (start, Some(Sub1Cond(R0)))),
        number.checked_mul(2).filter(|_| flag_is_free).map(|start| (start, Some(Halve(R0)))),
    ];
    let finish =
        |(start, last): (u128, Option<_>)| by_squaring(start).into_iter().chain(last.map(Inst::Plain)).collect();
    let ways = starts.into_iter().flatten().map(finish);
    ways.min_by_key(|insts: &Vec<Inst>| length(insts)).filter(|insts| length(insts) < digit_count(&number.into()))
}

fn by_squaring(number: u128) -> Vec<Inst> {
    let (digits, root) = (vec![constant(number)], number.isqrt());
    if number < Instruction::BASE.into() || root * root != number {
        return digits;
    }
    std::cmp::min_by_key(digits, [by_squaring(root), vec![Inst::Plain(Mult(R0, R0))]].concat(), |insts| length(insts))
}

/// `replacement` also learns whether it may change the flag.
fn replace_constants(
    function: &mut Function,
    context: Context,
    replacement: impl Fn(&Int, bool) -> Option<Vec<Inst>>,
) -> bool {
    let liveness = Liveness::new(function, context.signatures);
    let mut changed = false;
    for block in &mut function.blocks {
        let live = liveness.through(block, context.signatures);
        for ((inst, loc), live) in std::mem::take(&mut block.insts).into_iter().zip(live) {
            let shorter = match &inst {
                Inst::Constant(number) if digit_count(number) > 1 => replacement(number, live & FLAG == 0),
                _ => None,
            };
            changed |= shorter.is_some();
            block.insts.extend(shorter.unwrap_or_else(|| vec![inst]).into_iter().map(|inst| (inst, loc)));
        }
    }
    changed
}
