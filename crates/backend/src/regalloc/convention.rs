//! What a caller and its callee agree on.
//!
//! A function takes its parameters and leaves its results wherever its own allocation put them. Only a recursive
//! function must say so beforehand, and then its group saves everything around calls among its members.

use std::collections::BTreeMap;

use topdeck_machine::Reg;

use super::live::Liveness;
use super::moves::Location;
use super::registers::{ALLOCATABLE, members, set_of};
use super::select::Selected;
use crate::analysis::graph;
use crate::ir::{FuncId, SecondaryMap, StaticCells, Value};
use crate::mir::{Block, Inst, RegSet, STACK_POINTER, Terminator, bit, effects};

/// How many parameters, and how many results, travel in registers.
pub const IN_REGISTERS: usize = 9;

const MOST_VARIANTS: u32 = 4;

#[derive(Clone, Debug, Default)]
pub struct Convention {
    /// A parameter that is never used is not passed.
    pub params: Vec<Option<Location>>,
    pub results: Vec<Location>,
    /// Includes the registers of parameters and results.
    pub clobbers: RegSet,
    /// Whether the stack pointer must be at or above the last cell in use. It is there again after the call.
    pub needs_stack: bool,
}

impl Convention {
    pub fn fix(&mut self, body: &Selected, live: &Liveness, cells: &mut SharedCells) {
        let mut registers = members(ALLOCATABLE);
        self.params = place_params(body, live, cells, |_| registers.next().expect("few enough"));
        let mut registers = members(ALLOCATABLE);
        self.results = place_results(body, cells, |_| registers.next().expect("few enough"));
        self.clobbers = ALLOCATABLE;
    }

    /// For a function with one result, the same convention with that in each of the other registers worth trying.
    pub fn variants(&self) -> impl Iterator<Item = Convention> {
        let count = if self.results.len() == 1 { self.param_registers().count_ones().min(MOST_VARIANTS) } else { 0 };
        let registers = members(ALLOCATABLE).skip(1).take(count as usize);
        registers.map(|register| Convention { results: vec![Location::Register(register)], ..self.clone() })
    }

    pub fn param_registers(&self) -> RegSet {
        set_of(self.params.iter().flatten().filter_map(|location| location.register()))
    }

    pub fn result_registers(&self) -> RegSet {
        set_of(self.results.iter().filter_map(|location| location.register()))
    }
}

/// The first [`IN_REGISTERS`] parameters that are used get a register.
pub fn place_params(
    body: &Selected,
    live: &Liveness,
    cells: &mut SharedCells,
    mut register: impl FnMut(Value) -> Reg,
) -> Vec<Option<Location>> {
    let mut count = 0;
    let mut place = |param| {
        count += 1;
        if count <= IN_REGISTERS { Location::Register(register(param)) } else { cells.get(Purpose::Passing(count)) }
    };
    body.blocks[0].params.iter().map(|&param| live.is_used(param).then(|| place(param))).collect()
}

pub fn place_results(
    body: &Selected,
    cells: &mut SharedCells,
    mut register: impl FnMut(usize) -> Reg,
) -> Vec<Location> {
    let place = |index| {
        if index < IN_REGISTERS { Location::Register(register(index)) } else { cells.get(Purpose::Passing(index + 1)) }
    };
    (0..body.result_count).map(place).collect()
}

/// What the allocation of one function must know about the rest of the program.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub available: RegSet,
    pub conventions: &'a SecondaryMap<FuncId, Convention>,
    /// The function's own convention, if that is settled already.
    pub fixed: Option<&'a Convention>,
    /// Whether it is the entry and keeps a stack pointer.
    pub starts_stack: bool,
}

impl Environment<'_> {
    pub fn capacity(&self) -> usize {
        self.available.count_ones() as usize
    }

    /// A function that runs only while the stack is empty uses the stack pointer's register like any other, and sets
    /// it up for each callee that needs it.
    pub fn starts_stack_for(&self, callee: FuncId) -> bool {
        self.conventions[callee].needs_stack && self.available & bit(STACK_POINTER) != 0
    }

    /// The registers in which values survive a call.
    pub fn preserved_by(&self, callee: FuncId) -> RegSet {
        let stack_pointer = if self.starts_stack_for(callee) { bit(STACK_POINTER) } else { 0 };
        self.available & !self.conventions[callee].clobbers & !stack_pointer
    }

    /// The registers that the code changes on the way to a return, leaving out the callees in its own group.
    pub fn changed_registers(&self, blocks: &[Block], in_group: impl Fn(FuncId) -> bool) -> RegSet {
        let changes = |(inst, _): &(Inst, _)| match *inst {
            Inst::Plain(instruction) => effects::of_plain(instruction).writes,
            Inst::Call(callee) if !in_group(callee) => self.conventions[callee].clobbers,
            _ => 0,
        };
        let changed = returning(blocks).flat_map(|block| &block.insts).map(changes).fold(0, |all, some| all | some);
        changed & self.available | bit(Reg::R0)
    }
}

/// The blocks from which a return can be reached.
fn returning(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    let backward = blocks.iter().enumerate().flat_map(|(index, block)| block.targets().map(move |to| (to, index)));
    let returns = (0..blocks.len()).filter(|&index| blocks[index].terminator == Terminator::Return);
    graph::reachable(blocks.len(), backward, returns).into_ones().map(|index| &blocks[index])
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Holds one value of a cycle of moves.
    Cycle,
    /// Holds a register that is borrowed to copy between cells.
    Borrowing,
    /// Holds the argument or result with this number, until the other side has taken it.
    Passing(usize),
}

/// Cells that are needed only for a moment, so that all functions can share them.
pub struct SharedCells<'a> {
    pub statics: &'a mut StaticCells,
    placed: BTreeMap<Purpose, u64>,
}

impl SharedCells<'_> {
    pub fn new(statics: &mut StaticCells) -> SharedCells<'_> {
        SharedCells { statics, placed: BTreeMap::new() }
    }

    pub fn get(&mut self, purpose: Purpose) -> Location {
        Location::Cell(*self.placed.entry(purpose).or_insert_with(|| self.statics.allocate(1)))
    }
}
