//! Chooses what to compile: the most played code that can be reached from a root.
//!
//! A block runs to the next jump, call or return, even past the start of another block. So combining and chaining
//! are known at each of its instructions without any analysis, at the price of a few copied instructions.

use crate::code::Code;
use crate::word::Registers;
use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;
use topdeck_machine::assembly::Watch;
use topdeck_machine::{Condition, Instruction, Reg};

/// A block ends after this many instructions, or as soon after as it is not building a number.
const LONG_BLOCK: usize = 128;

/// Where a block may start. Chaining is off there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Start {
    pub address: usize,
    pub combining: bool,
}

pub struct Block {
    pub start: Start,
    pub length: usize,
    /// Indices of the blocks that it has been seen to go to.
    pub successors: Vec<usize>,
    /// Whether it has several ways in. Any other block is compiled as part of its one predecessor.
    pub is_join: bool,
    /// Every cycle has such a block, so that at most [`Region::size`] steps pass between two checks.
    pub checks_fuel: bool,
    /// The registers that it or a later block reads before writing them.
    pub live: Registers,
    written: Registers,
}

pub struct Region {
    /// The root comes first.
    pub blocks: Vec<Block>,
    /// In instructions.
    pub size: usize,
}

impl Region {
    pub fn grow(code: &Code, root: Start, budget: usize) -> Region {
        let mut region = Region { blocks: Vec::new(), size: 0 };
        let mut indices = FxHashMap::default();
        let mut onward = Vec::new();
        let mut candidates = BinaryHeap::from([(0, root)]);
        while region.size < budget
            && let Some((_, start)) = candidates.pop()
        {
            if indices.contains_key(&start) {
                continue;
            }
            let (block, exits) = scan(code, start);
            let played = exits.starts().iter().map(|&start| (code.sites[start.address].count, start));
            candidates.extend(played.filter(|&(count, _)| count > 0));
            indices.insert(start, region.blocks.len());
            region.size += block.length.max(1);
            region.blocks.push(block);
            onward.push(exits);
        }
        region.link(&onward, &indices);
        region.find_live_registers();
        region
    }

    fn link(&mut self, onward: &[Onward], indices: &FxHashMap<Start, usize>) {
        let mut is_reached = vec![false; self.blocks.len()];
        self.blocks[0].is_join = true;
        for (from, exits) in onward.iter().enumerate() {
            for &to in exits.starts().iter().filter_map(|start| indices.get(start)) {
                let is_native = matches!(exits, Onward::Native(_));
                self.blocks[to].is_join |= std::mem::replace(&mut is_reached[to], true) || !is_native;
                if is_native {
                    self.blocks[to].checks_fuel |= to <= from;
                    self.blocks[from].successors.push(to);
                }
            }
        }
    }

    fn find_live_registers(&mut self) {
        let mut settled = false;
        while !settled {
            settled = true;
            for index in (0..self.blocks.len()).rev() {
                let block = &self.blocks[index];
                let later = block.successors.iter().map(|&next| self.blocks[next].live.without(block.written));
                let live = later.fold(block.live, Registers::with);
                settled &= live == block.live;
                self.blocks[index].live = live;
            }
        }
    }
}

enum Onward {
    Native(Vec<Start>),
    /// The interpreter plays an instruction in between.
    Interpreted(Vec<Start>),
}

impl Onward {
    fn starts(&self) -> &[Start] {
        let (Onward::Native(starts) | Onward::Interpreted(starts)) = self;
        starts
    }
}

fn scan(code: &Code, start: Start) -> (Block, Onward) {
    let none = Registers::default();
    let mut block = Block {
        start,
        length: 0,
        successors: Vec::new(),
        is_join: false,
        checks_fuel: false,
        live: none,
        written: none,
    };
    let mut here = start;
    loop {
        let Some(instruction) = code.sites[here.address].instruction else {
            return (block, Onward::Native(Vec::new()));
        };
        let next = Start {
            address: code.after(here.address),
            combining: code.sites[here.address].traits.combining_after(here.combining),
        };
        let Some((read, written)) = native_operands(instruction).filter(|_| may_be_native(code, here.address)) else {
            let goes_on = code.sites[here.address].traits.goes_straight_on;
            return (block, Onward::Interpreted(Vec::from_iter(goes_on.then_some(next))));
        };
        block.length += 1;
        block.live = block.live.with(read.without(block.written));
        block.written = block.written.with(written);

        use Instruction::*;
        match instruction {
            Jump(..) | CallFwd | CallBwd | CallBwdR | Return(_) => {
                let transfers = code
                    .operands(here.address)
                    .into_iter()
                    .filter_map(|operand| code.transfer(here.address, instruction, operand.into()));
                let mut starts: Vec<Start> =
                    transfers.map(|transfer| Start { address: transfer.target, ..next }).collect();
                starts
                    .extend(matches!(instruction, Jump(Condition::FlagClear | Condition::FlagSet, ..)).then_some(next));
                return (block, Onward::Native(starts));
            }
            NumBuild(_) if block.length >= 2 * LONG_BLOCK => return (block, Onward::Native(Vec::new())),
            NumBuild(_) => {}
            _ if block.length >= LONG_BLOCK => return (block, Onward::Native(vec![next])),
            _ => {}
        }
        here = next;
    }
}

fn may_be_native(code: &Code, address: usize) -> bool {
    !code.sites[address].is_interpreted
        && code.watches(address).iter().all(|watch| matches!(watch, Watch::StackLimit { .. } | Watch::Bounds { .. }))
}

/// The registers read and written, or `None` for an instruction that is left to the interpreter.
fn native_operands(instruction: Instruction) -> Option<(Registers, Registers)> {
    use Instruction::*;
    let of = |read: &[Reg], written: &[Reg]| Some((Registers::of(read), Registers::of(written)));
    match instruction {
        Add(a, b) | SubCond(a, b) | Mult(a, b) | DivCeil(a, b) => of(&[a, b], &[a]),
        Sub1Cond(a) | Add1(a) | Halve(a) => of(&[a], &[a]),
        Divide(a) => of(&[a, Reg::R0], &[a, Reg::R6]),
        Move(a, b) | Load(a, b) => of(&[b], &[a]),
        SetF(a) | SetNF(a) | Zero(a) => of(&[], &[a]),
        NumBuild(_) => of(&[], &[Reg::R0]),
        Store(a, b) | FLess(a, b) => of(&[a, b], &[]),
        FIsZero(a) | Output(a) => of(&[a], &[]),
        Jump(_, _, 0) | Return(0) | CallFwd | CallBwd | CallBwdR => of(&[Reg::R0], &[]),
        Jump(..) | Return(_) => of(&[], &[]),
        AInput(_) | BInput(_) | Rand6(_) | Rand20(_) | HaltD | HaltA | HaltB => None,
    }
}
