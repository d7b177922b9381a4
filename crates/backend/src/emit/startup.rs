//! The code that fills memory before the entry function runs.
//!
//! Stored directly, a cell costs its value's digits, a store and an advance of the address. Packed, a run of cells shares
//! one number below 2¹²⁸, which a small function splits by repeated division; that saves cards and costs steps.

use std::collections::BTreeMap;

use topdeck_machine::Instruction::{self, *};
use topdeck_machine::Reg;

use super::cost::{self, Goal, digit_count, small_digit_count};
use crate::int::*;
use crate::ir::{FuncId, SourceLoc};
use crate::mir::*;
use crate::{Error, Options};

const ADDRESS: Reg = Reg::new(1);
/// Holds the cells that are still to be unpacked, the next in its lowest digit.
const PACKED: Reg = Reg::R6;
const DIGIT: Reg = Reg::new(2);
/// Holds the base when one function unpacks several numbers.
const BASE: Reg = Reg::new(3);
const MAX_BITS: u32 = 128;
/// Crossing a gap of six digits costs more than starting again.
const LONGEST_GAP: u128 = (Instruction::BASE as u128).pow(6);
/// The widths of the values for which packing is tried.
const PACKED_BITS: [u32; 7] = [1, 2, 4, 7, 8, 12, 16];

type Cell<'a> = (u64, &'a Int);

/// Puts the code before the entry function. It relies on every register being zero.
pub fn prepend(program: &mut Program, options: &Options) -> Result<(), Error> {
    let (image, goal) = (std::mem::take(&mut program.statics.image), Goal::new(options.level));
    let cells: Vec<Cell> = image.iter().map(|(&cell, value)| (cell, value)).filter(|cell| !cell.1.is_zero()).collect();
    let loc = program.add_loc("(start-up)");
    let plans = bases(&cells, goal).into_iter().map(|base| Plan::new(&cells, base, loc));
    let plan = plans.fold(Plan::direct(&cells, loc), |best, plan| if plan.size() < best.size() { plan } else { best });

    let unpack = program.functions.next_key();
    let mut blocks = vec![Block::new(Vec::new(), Terminator::Jump(1), loc, 1.0)];
    for (inst, loc) in plan.insts {
        match inst {
            Inst::Call(_) if plan.calls == 1 => {
                blocks.push(unpacking_loop(plan.base, false, 1, loc));
                blocks.push(Block::new(Vec::new(), Terminator::Jump(3), loc, 1.0));
            }
            Inst::Call(_) => blocks[0].insts.push((Inst::Call(unpack), loc)),
            inst => blocks.last_mut().expect("there is a first block").insts.push((inst, loc)),
        }
    }
    if plan.calls > 1 {
        let blocks =
            vec![unpacking_loop(plan.base, true, 0, loc), Block::new(Vec::new(), Terminator::Return, loc, 1.0)];
        let walked = bit(ADDRESS) | bit(PACKED);
        let signature = Signature { reads: walked | bit(BASE), clobbers: walked | bit(DIGIT) };
        program.functions.push(Function::new("unpack".into(), blocks, signature, bit(ADDRESS)));
    }
    let entry = &mut program.functions[ENTRY].blocks;
    entry.iter_mut().for_each(|block| block.retarget(|target| target + blocks.len()));
    entry.splice(0..0, blocks);
    program.has_startup = true;
    Ok(())
}

/// The bases worth trying: for each width, the least that holds all values of that width.
fn bases(cells: &[Cell], goal: Goal) -> Vec<u64> {
    let largest =
        |bits: u32| cells.iter().filter(|cell| cell.1.bit_length() <= bits).filter_map(|cell| cell.1.to_u64()).max();
    let mut bases: Vec<u64> = PACKED_BITS.into_iter().filter(|_| goal.for_size).filter_map(largest).collect();
    bases.dedup();
    bases.into_iter().map(|largest| largest + 1).collect()
}

/// Block `index`, which stores digits until none but zeroes are left and then goes on to the next block.
fn unpacking_loop(base: u64, base_is_held: bool, index: usize, loc: SourceLoc) -> Block {
    let divisor = if base_is_held { Inst::Plain(Move(Reg::R0, BASE)) } else { constant(base) };
    let rest = [Move(DIGIT, PACKED), Divide(DIGIT), Store(ADDRESS, DIGIT), Add1(ADDRESS), FIsZero(PACKED)];
    let insts = [divisor].into_iter().chain(rest.map(Inst::Plain)).map(|inst| (inst, loc)).collect();
    Block::repeat_until_set(insts, index, loc)
}

/// Straight code in which a call stands for the unpacking loop.
struct Plan {
    insts: Insts,
    loc: SourceLoc,
    base: u64,
    calls: usize,
    address: u64,
    r0: Option<Int>,
}

impl Plan {
    fn empty(base: u64, loc: SourceLoc) -> Plan {
        Plan { insts: Vec::new(), loc, base, calls: 0, address: 0, r0: None }
    }

    fn direct(cells: &[Cell], loc: SourceLoc) -> Plan {
        let mut plan = Plan::empty(0, loc);
        plan.store_all(cells);
        plan
    }

    /// Packs each run of cells for which that is shorter, and stores the others afterwards.
    fn new(mut cells: &[Cell], base: u64, loc: SourceLoc) -> Plan {
        let (mut plan, mut others) = (Plan::empty(base, loc), Vec::new());
        while let [first, ..] = cells {
            let (count, number) = pack(cells, base);
            let directly: usize = cells[..count].iter().map(|cell| digit_count(cell.1) + 2).sum();
            if count < 2 || directly <= digit_count(&number) + 2 + cost::CALL_SIZE {
                others.push(*first);
                cells = &cells[1..];
                continue;
            }
            // A zero digit is shorter than advancing the address, where there is room for one.
            let shifted = &number * base;
            if first.0 == plan.address + 1
                && shifted.bit_length() <= MAX_BITS
                && digit_count(&shifted) == digit_count(&number)
            {
                plan.unpack(shifted, cells[count - 1].0);
            } else {
                plan.point_at(first.0);
                plan.unpack(number, cells[count - 1].0);
            }
            cells = &cells[count..];
        }
        plan.store_all(&others);
        if plan.calls > 1 {
            plan.insts.splice(0..0, [(constant(base), loc), (Inst::Plain(Move(BASE, Reg::R0)), loc)]);
        }
        plan
    }

    fn size(&self) -> usize {
        let unpacking = cost::size(&unpacking_loop(self.base, self.calls > 1, 0, self.loc).insts) + 1;
        match self.calls {
            0 => cost::size(&self.insts),
            1 => cost::size(&self.insts) - cost::CALL_SIZE + unpacking,
            _ => cost::size(&self.insts) + unpacking + 1,
        }
    }

    fn push(&mut self, instruction: Instruction) {
        self.insts.push((Inst::Plain(instruction), self.loc));
    }

    fn load(&mut self, number: Int) {
        if self.r0.as_ref() != Some(&number) {
            self.insts.push((Inst::Constant(number.clone()), self.loc));
            self.r0 = Some(number);
        }
    }

    fn unpack(&mut self, number: Int, last_cell: u64) {
        self.load(number);
        self.push(Move(PACKED, Reg::R0));
        self.insts.push((Inst::Call(FuncId(0)), self.loc));
        (self.calls, self.address, self.r0) = (self.calls + 1, last_cell + 1, None);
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
    fn store_all(&mut self, cells: &[Cell]) {
        let mut homes: BTreeMap<&Int, Vec<u64>> = BTreeMap::new();
        cells.iter().for_each(|cell| homes.entry(cell.1).or_default().push(cell.0));
        homes.retain(|value, addresses| {
            let walking = |(position, &cell): (usize, &u64)| {
                let repeats = position > 0 && addresses[position - 1] + 1 == cell;
                if repeats { 2 } else { digit_count(value) + 1 }
            };
            let apart: usize = addresses.iter().map(|&cell| small_digit_count(cell) + 1).sum();
            digit_count(value) + 1 + apart < addresses.iter().enumerate().map(walking).sum()
        });
        for &(cell, value) in cells.iter().filter(|cell| !homes.contains_key(cell.1)) {
            self.point_at(cell);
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

/// How many of the first cells fit in one number, and that number. The cells between them are its zero digits.
fn pack(cells: &[Cell], base: u64) -> (usize, Int) {
    let (mut number, mut weight, mut address) = (0u128, 1u128, cells[0].0);
    let mut count = 0;
    for &(cell, value) in cells {
        let Some(value) = value.to_u64().filter(|&value| value < base) else { break };
        let gap = u32::try_from(cell - address).ok().and_then(|gap| u128::from(base).checked_pow(gap));
        let Some(next_weight) = gap.filter(|&gap| gap < LONGEST_GAP).and_then(|gap| gap.checked_mul(weight)) else {
            break;
        };
        let Some(sum) = next_weight.checked_mul(value.into()).and_then(|term| term.checked_add(number)) else { break };
        (number, weight, address, count) = (sum, next_weight, cell, count + 1);
    }
    (count, number.into())
}
