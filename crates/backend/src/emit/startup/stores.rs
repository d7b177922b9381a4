//! Stores cells from the numbers in the cards.
//!
//! Stored directly, a cell costs its value's digits, a store and an advance of the address. Packed, a run of cells shares
//! one number below 2¹²⁸, which a small function splits by repeated division; that saves cards and costs steps.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::{self, *};
use topdeck_machine::Reg;

use super::stretches::{Cell, Radix, Stretch, stretches};
use crate::emit::cost::{self, digit_count, small_digit_count};
use crate::int::*;
use crate::ir::{FuncId, SourceLoc};
use crate::mir::*;

pub const ADDRESS: Reg = Reg::new(1);
/// Holds the cells that are still to be unpacked, the next in its lowest digit.
const PACKED: Reg = Reg::R6;
const DIGIT: Reg = Reg::new(2);
/// These two hold the radix when one function unpacks several numbers.
const BASE: Reg = Reg::new(3);
const STRIDE: Reg = Reg::new(4);
/// A *batch* is a number in each of these and one to unpack first, so that they share a call.
const WAITING: [Reg; 6] = [Reg::new(5), Reg::new(7), Reg::new(8), Reg::new(9), Reg::new(10), Reg::new(11)];
const BATCH: usize = WAITING.len() + 1;
/// Fewer batches do not pay for their function.
const LEAST_BATCHES: usize = 2;
/// Crossing a gap of six digits costs more than starting again.
const LONGEST_GAP: u128 = (Instruction::BASE as u128).pow(6);
/// For small data, one radix for all is tried too, with values of each of these widths.
const PACKED_BITS: [u32; 7] = [1, 2, 4, 7, 8, 12, 16];
const SMALL_DATA: usize = 2000;
/// For speed, data is packed only if that saves this many instructions.
const LEAST_SAVING_FOR_SPEED: usize = 64;

/// The blocks that store the cells, and the functions that they call, which are numbered from `first_id` on. They rely on
/// every register being zero.
pub fn write(cells: &[Cell], for_size: bool, first_id: FuncId, loc: SourceLoc) -> (Vec<Block>, Vec<Function>) {
    let is_small = cells.len() <= SMALL_DATA;
    let uniform = (for_size && is_small).then(|| bases(cells)).into_iter().flatten();
    let uniform = uniform.map(|base| vec![(cells, Some(Radix { base, stride: 1 }))]);
    let direct = is_small.then(|| vec![(cells, None)]);
    let choices = direct.into_iter().chain(uniform).chain([stretches(cells, for_size)]);
    let handicap = |plan: &Plan| if for_size || plan.calls == 0 { 0 } else { LEAST_SAVING_FOR_SPEED };
    let plans = choices.map(|stretches| Plan::new(&stretches, loc));
    plans
        .map(|plan| (handicap(&plan), plan.finish(first_id)))
        .min_by_key(|(handicap, (blocks, functions))| {
            let all = blocks.iter().chain(functions.iter().flat_map(|function| &function.blocks));
            handicap + all.map(size).sum::<usize>()
        })
        .expect("there is always a plan")
        .1
}

/// The instructions that some stretches take, beside the functions that all share.
pub fn size_of(stretches: &[Stretch]) -> usize {
    Plan::new(stretches, SourceLoc::UNKNOWN).finish(ENTRY).0.iter().map(size).sum()
}

fn size(block: &Block) -> usize {
    cost::size(&block.insts) + usize::from(!matches!(block.terminator, Terminator::Jump(_)))
}

/// For each width, the least base that holds all values of that width.
fn bases(cells: &[Cell]) -> impl Iterator<Item = u128> {
    let largest =
        |bits: u32| cells.iter().filter(|cell| cell.1.bit_length() <= bits).filter_map(|cell| cell.1.to_u128()).max();
    let mut bases: Vec<_> = PACKED_BITS.into_iter().filter_map(largest).collect();
    bases.dedup();
    bases.into_iter().map(|largest| largest + 1)
}

/// Block `index`, which stores digits until none but zeroes are left and then goes on to the next block.
fn unpacking_loop(divisor: Inst, has_strides: bool, index: usize, loc: SourceLoc) -> Block {
    let advance = if has_strides { Add(ADDRESS, STRIDE) } else { Add1(ADDRESS) };
    let rest = [Move(DIGIT, PACKED), Divide(DIGIT), Store(ADDRESS, DIGIT), advance, FIsZero(PACKED)];
    let insts = [divisor].into_iter().chain(rest.map(Inst::Plain)).map(|inst| (inst, loc)).collect();
    Block::repeat_until_set(insts, index, loc)
}

enum Step {
    Plain(Inst),
    Unpack(u128, Radix),
}

struct Plan {
    steps: Vec<Step>,
    loc: SourceLoc,
    calls: usize,
    address: u64,
    r0: Option<Int>,
}

impl Plan {
    /// Packs each run of cells for which that is shorter, and stores the others afterwards.
    fn new(stretches: &[Stretch], loc: SourceLoc) -> Plan {
        let (mut plan, mut others) = (Plan { steps: Vec::new(), loc, calls: 0, address: 0, r0: None }, Vec::new());
        for &(mut cells, radix) in stretches {
            while let [first, rest @ ..] = cells {
                match radix.and_then(|radix| plan.unpack(cells, radix)) {
                    Some(count) => cells = &cells[count..],
                    None => (_, cells) = (others.push(first), rest),
                }
            }
        }
        plan.store_all(&others);
        plan
    }

    /// Says how many of the first cells it has taken as one number.
    fn unpack(&mut self, cells: &[Cell], radix: Radix) -> Option<usize> {
        let (first, fresh) = (cells[0].0, pack(cells, cells[0].0, radix));
        // Zero digits may be shorter than advancing the address, and they do not end a batch.
        let goes_on = (self.address <= first).then(|| pack(cells, self.address, radix));
        let is_no_longer = |(count, number): &(usize, u128)| {
            let digits = |number: u128| digit_count(&number.into());
            *count > 0 && digits(*number) * fresh.0 <= (digits(fresh.1) + usize::from(*count < fresh.0)) * count
        };
        let (start, (count, number)) = goes_on.filter(is_no_longer).map_or((first, fresh), |it| (self.address, it));
        let directly: usize = cells[..count].iter().map(|cell| digit_count(&cell.1) + 2).sum();
        if count < 2 || directly <= digit_count(&number.into()) + 2 + cost::CALL_SIZE {
            return None;
        }
        self.point_at(start);
        self.steps.push(Step::Unpack(number, radix));
        (self.calls, self.address, self.r0) = (self.calls + 1, cells[count - 1].0 + radix.stride, None);
        Some(count)
    }

    /// The blocks that start the deck, and the functions that they call, which are numbered from `unpack` on.
    fn finish(self, unpack: FuncId) -> (Vec<Block>, Vec<Function>) {
        let Plan { steps, loc, calls, .. } = self;
        let has_strides = steps.iter().any(|step| matches!(step, Step::Unpack(_, radix) if radix.stride > 1));
        let are_alike = |a: &Step, b: &Step| matches!((a, b), (Step::Unpack(_, a), Step::Unpack(_, b)) if a == b);
        let has_batches = steps.chunk_by(are_alike).map(|run| run.len() / BATCH).sum::<usize>() >= LEAST_BATCHES;
        let (unpack_batch, mut held) = (FuncId(unpack.0 + 1), Radix { base: 0, stride: 0 });
        let mut blocks = vec![Block::new(Vec::new(), Terminator::Jump(1), loc, 1.0)];
        let set = |register, number: u128| [constant(number), Inst::Plain(Move(register, Reg::R0))];
        for run in steps.chunk_by(are_alike).flat_map(|run| run.chunks(BATCH)) {
            let mut insts = Vec::new();
            let is_batch = has_batches && run.len() == BATCH;
            for (step, register) in run.iter().zip([PACKED].into_iter().chain(WAITING)) {
                let (number, radix) = match step {
                    Step::Unpack(number, radix) => (*number, *radix),
                    Step::Plain(inst) => {
                        insts.push(inst.clone());
                        continue;
                    }
                };
                insts.extend(set(BASE, radix.base).into_iter().filter(|_| calls > 1 && radix.base != held.base));
                let changes_stride = has_strides && radix.stride != held.stride;
                insts.extend(set(STRIDE, radix.stride.into()).into_iter().filter(|_| changes_stride));
                insts.extend(set(if is_batch { register } else { PACKED }, number));
                insts.extend((calls > 1 && !is_batch).then_some(Inst::Call(unpack)));
                held = radix;
            }
            insts.extend(is_batch.then_some(Inst::Call(unpack_batch)));
            blocks.last_mut().expect("there is a first block").insts.extend(insts.into_iter().map(|inst| (inst, loc)));
            if calls == 1 && matches!(run, [Step::Unpack(..)]) {
                blocks.push(unpacking_loop(constant(held.base), has_strides, 1, loc));
                blocks.push(Block::new(Vec::new(), Terminator::Jump(3), loc, 1.0));
            }
        }
        let functions = unpacking_functions(unpack, has_strides, loc);
        (blocks, functions.into_iter().take(usize::from(calls > 1) + usize::from(has_batches)).collect())
    }

    fn push(&mut self, instruction: Instruction) {
        self.steps.push(Step::Plain(Inst::Plain(instruction)));
    }

    fn load(&mut self, number: Int) {
        if self.r0.as_ref() != Some(&number) {
            self.steps.push(Step::Plain(Inst::Constant(number.clone())));
            self.r0 = Some(number);
        }
    }

    fn point_at(&mut self, cell: u64) {
        match cell.checked_sub(self.address) {
            Some(gap @ 0..=2) => (0..gap).for_each(|_| self.push(Add1(ADDRESS))),
            Some(gap) => {
                self.load(gap.into());
                self.push(Add(ADDRESS, Reg::R0));
            }
            None => {
                self.load(cell.into());
                self.push(Move(ADDRESS, Reg::R0));
            }
        }
        self.address = cell;
    }

    /// Walks the cells in order. Those of a value that is long and common come last, with the value in a register.
    fn store_all(&mut self, cells: &[&Cell]) {
        let mut homes: BTreeMap<&Int, Vec<u64>> = BTreeMap::new();
        cells.iter().for_each(|cell| homes.entry(&cell.1).or_default().push(cell.0));
        homes.retain(|value, addresses| {
            let walking = |(position, &cell): (usize, &u64)| {
                let repeats = position > 0 && addresses[position - 1] + 1 == cell;
                if repeats { 2 } else { digit_count(value) + 1 }
            };
            let apart: usize = addresses.iter().map(|&cell| small_digit_count(cell) + 1).sum();
            digit_count(value) + 1 + apart < addresses.iter().enumerate().map(walking).sum()
        });
        for (cell, value) in cells.iter().filter(|cell| !homes.contains_key(&cell.1)) {
            self.point_at(*cell);
            self.load(value.clone());
            self.push(Store(ADDRESS, Reg::R0));
        }
        for (value, addresses) in homes {
            self.load(value.clone());
            self.push(Move(DIGIT, Reg::R0));
            for cell in addresses {
                self.load(cell.into());
                self.push(Store(Reg::R0, DIGIT));
            }
        }
    }
}

/// The function for one number, and that for a batch.
fn unpacking_functions(unpack: FuncId, has_strides: bool, loc: SourceLoc) -> [Function; 2] {
    let returning = |insts| Block::new(insts, Terminator::Return, loc, 1.0);
    let (walked, radix) = (bit(ADDRESS) | bit(PACKED), bit(BASE) | if has_strides { bit(STRIDE) } else { 0 });
    let one = Signature { reads: walked | radix, clobbers: walked | bit(DIGIT) };
    let batch = Signature { reads: WAITING.into_iter().fold(one.reads, |all, register| all | bit(register)), ..one };
    let others = WAITING.into_iter().flat_map(|register| [Inst::Plain(Move(PACKED, register)), Inst::Call(unpack)]);
    let calls = [Inst::Call(unpack)].into_iter().chain(others).map(|inst| (inst, loc)).collect();
    let digits = unpacking_loop(Inst::Plain(Move(Reg::R0, BASE)), has_strides, 0, loc);
    [
        Function::new("unpack".into(), vec![digits, returning(Vec::new())], one, bit(ADDRESS)),
        Function::new("unpack_batch".into(), vec![returning(calls)], batch, bit(ADDRESS)),
    ]
}

/// How many of the first cells fit in one number, and that number. The cells from `address` to each are zero digits.
fn pack(cells: &[Cell], mut address: u64, Radix { base, stride }: Radix) -> (usize, u128) {
    let (mut number, mut weight, mut count) = (0u128, 1u128, 0);
    for (cell, value) in cells {
        let Some(value) = value.to_u128().filter(|&value| value < base) else { break };
        let places = u32::try_from((cell - address) / stride).ok().filter(|_| (cell - address).is_multiple_of(stride));
        let gap = places.and_then(|places| base.checked_pow(places)).filter(|&gap| gap < LONGEST_GAP.max(base + 1));
        let Some(next_weight) = gap.and_then(|gap| gap.checked_mul(weight)) else { break };
        let Some(sum) = next_weight.checked_mul(value).and_then(|term| term.checked_add(number)) else { break };
        (number, weight, address, count) = (sum, next_weight, *cell, count + 1);
    }
    (count, number)
}
