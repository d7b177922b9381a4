//! What is known about registers and cells: which hold the same value, and which hold a known number.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use topdeck_machine::Instruction::*;
use topdeck_machine::cores::WINDOW_CELLS;
use topdeck_machine::{Instruction, Reg};

use super::Context;
use crate::mir::effects::effects;
use crate::mir::*;

const REMEMBERED_CELLS: usize = 8;

/// Some natural that has a name, plus an offset. The name 0 stands for the number 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    name: u32,
    offset: u128,
}

impl Value {
    pub fn of(number: u128) -> Value {
        Value { name: 0, offset: number }
    }

    pub fn number(self) -> Option<u128> {
        (self.name == 0).then_some(self.offset)
    }

    pub fn plus(self, other: Value) -> Option<Value> {
        let offset = self.offset.checked_add(other.offset)?;
        (self.name == 0 || other.name == 0).then_some(Value { name: self.name + other.name, offset })
    }

    fn minus(self, other: Value) -> Option<Value> {
        Some(Value { offset: self.offset.checked_sub(other.number()?)?, ..self })
    }

    fn differs_from(self, other: Value) -> bool {
        self.name == other.name && self.offset != other.offset
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knowledge {
    values: [Value; Reg::COUNT],
    /// When in the block each register was written.
    times: [u32; Reg::COUNT],
    /// Addresses and contents.
    cells: SmallVec<[(Value, Value); 2]>,
    /// Above every name and time so far.
    clock: u32,
}

impl Knowledge {
    fn new(values: [Value; Reg::COUNT]) -> Knowledge {
        Knowledge { values, times: [0; Reg::COUNT], cells: SmallVec::new(), clock: Reg::COUNT as u32 + 1 }
    }

    pub fn value(&self, register: Reg) -> Value {
        self.values[register.index()]
    }

    pub fn number(&self, register: Reg) -> Option<u128> {
        self.value(register).number()
    }

    pub fn holder(&self, value: Value) -> Option<Reg> {
        registers().rev().filter(|&other| self.value(other) == value).min_by_key(|other| self.times[other.index()])
    }

    /// The register that has held this one's value longest, so that copies lose their readers.
    pub fn original(&self, register: Reg) -> Reg {
        let is_older = |other: &Reg| self.times[other.index()] < self.times[register.index()];
        self.holder(self.value(register)).filter(is_older).unwrap_or(register)
    }

    pub fn cell(&self, address: Value) -> Option<Value> {
        self.cells.iter().find(|cell| cell.0 == address).map(|cell| cell.1)
    }

    /// The register that an instruction writes and what it gets, if that is known. `Divide` writes two, so is left out.
    pub fn result(&self, instruction: Instruction, pool: &BTreeMap<u128, u128>) -> Option<(Reg, Value)> {
        Some(match instruction {
            Move(a, b) => (a, self.value(b)),
            Zero(a) => (a, Value::of(0)),
            Add(a, b) => (a, self.value(a).plus(self.value(b))?),
            Add1(a) => (a, self.value(a).plus(Value::of(1))?),
            SubCond(a, b) => (a, self.value(a).minus(self.value(b))?),
            Sub1Cond(a) => (a, self.value(a).minus(Value::of(1))?),
            Mult(a, b) => (a, Value::of(self.number(a)?.checked_mul(self.number(b)?)?)),
            Halve(a) => (a, Value::of(self.number(a)? / 2)),
            DivCeil(a, b) => (a, Value::of(self.number(a)?.div_ceil(self.number(b).filter(|&divisor| divisor > 0)?))),
            Load(a, b) => {
                let pooled = self.number(b).and_then(|address| pool.get(&address));
                (a, pooled.map(|&number| Value::of(number)).or_else(|| self.cell(self.value(b)))?)
            }
            _ => return None,
        })
    }

    fn set(&mut self, register: Reg, value: Option<Value>) {
        self.values[register.index()] = value.unwrap_or(Value { name: self.clock, offset: 0 });
        self.times[register.index()] = self.clock;
        self.clock += 1;
    }

    fn remember(&mut self, address: Value, contents: Value, context: Context) {
        if context.is_parallel && address.number().is_none_or(|address| address >= WINDOW_CELLS.into()) {
            return;
        }
        if self.cells.len() == REMEMBERED_CELLS {
            self.cells.remove(0);
        }
        self.cells.push((address, contents));
    }

    pub fn apply(&mut self, inst: &Inst, context: Context) {
        match *inst {
            Inst::Constant(ref number) => self.set(Reg::R0, number.try_into().ok().map(Value::of)),
            Inst::Plain(instruction) if self.apply_plain(instruction, context) => {}
            _ => {
                let writes = effects(inst, context.signatures).writes;
                registers()
                    .filter(|&register| writes & bit(register) != 0)
                    .for_each(|register| self.set(register, None));
                if matches!(inst, Inst::Call(_)) {
                    self.cells.clear();
                }
            }
        }
    }

    /// Returns false if all there is to do is to forget what the instruction writes.
    fn apply_plain(&mut self, instruction: Instruction, context: Context) -> bool {
        match (self.result(instruction, context.pool), instruction) {
            (Some((register, value)), _) => self.set(register, Some(value)),
            (None, Load(register, address)) => {
                let address = self.value(address);
                self.set(register, None);
                self.remember(address, self.value(register), context);
            }
            (None, Store(address, register)) => {
                let address = self.value(address);
                self.cells.retain(|cell| cell.0.differs_from(address));
                self.remember(address, self.value(register), context);
            }
            _ => return false,
        }
        true
    }

    /// What both know. Values are named after their first register, so equal knowledge compares equal.
    fn meet(&self, other: &Knowledge) -> Knowledge {
        let common = |ours: Value, theirs: Value| {
            if ours == theirs && ours.number().is_some() {
                return Some(ours);
            }
            let first = (0..Reg::COUNT).find(|&index| (self.values[index], other.values[index]) == (ours, theirs))?;
            Some(Value { name: first as u32 + 1, offset: 0 })
        };
        let value = |index| common(self.values[index], other.values[index]).expect("the register itself holds both");
        let mut both = Knowledge::new(std::array::from_fn(value));
        for ours in &self.cells {
            let shared = |theirs: &(Value, Value)| common(ours.0, theirs.0).zip(common(ours.1, theirs.1));
            both.cells.extend(other.cells.iter().find_map(shared));
        }
        both
    }

    /// What is known on the way from the end of a block to one of its targets.
    fn along_edge(&self, block: &Block, target: usize, keeps_r0: bool) -> Knowledge {
        let mut knowledge = self.clone();
        if let Some(register) = zero_on_edge(block, target) {
            knowledge.set(register, Some(Value::of(0)));
        }
        if !keeps_r0 {
            knowledge.set(Reg::R0, None);
        }
        knowledge
    }
}

fn zero_on_edge(block: &Block, target: usize) -> Option<Reg> {
    let (Terminator::Branch { set, clear }, [before @ .., (Inst::Plain(FIsZero(register)), _)]) =
        (&block.terminator, &block.insts[..])
    else {
        return None;
    };
    (target == *set && set != clear && !crate::mir::effects::combines_at_end(before)).then_some(*register)
}

/// What is known on entry to each block that can be reached.
pub fn analyse(function: &Function, context: Context) -> Vec<Option<Knowledge>> {
    let initial = |index: usize| Value { name: if context.starts_the_deck { 0 } else { index as u32 + 1 }, offset: 0 };
    let mut on_entry = vec![None; function.blocks.len()];
    on_entry[0] = Some(Knowledge::new(std::array::from_fn(initial)));
    let mut pending = std::collections::BTreeSet::from([0]);
    let mut index = 0;
    // Sweeping on before going back settles all the loops of a function together.
    while let Some(&next) = pending.range(index..).next().or(pending.first()) {
        index = next;
        pending.remove(&index);
        let block = &function.blocks[index];
        let mut knowledge: Knowledge = on_entry[index].clone().expect("a block is pending only once it is reached");
        block.insts.iter().for_each(|(inst, _)| knowledge.apply(inst, context));
        for target in block.targets() {
            let arriving = knowledge.along_edge(block, target, context.keeps_r0.get(index) == Some(&true));
            let merged = Some(on_entry[target].as_ref().unwrap_or(&arriving).meet(&arriving));
            if on_entry[target] != merged {
                on_entry[target] = merged;
                pending.insert(target);
            }
        }
        index += 1;
    }
    on_entry
}
