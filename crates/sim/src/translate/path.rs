//! What is known about the machine at one point of the code being compiled.

use super::Translator;
use crate::code::Code;
use crate::frame::Frame;
use crate::region::Start;
use crate::word::{Registers, Word};
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use std::mem::offset_of;
use topdeck_machine::Reg;

/// 64 bits of a number, or a truth as 0 or 1 in 8 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    Constant(u64),
    Variable { value: Value, max: u64 },
}

impl Half {
    pub const ZERO: Half = Half::Constant(0);

    pub fn any(value: Value) -> Half {
        Half::Variable { value, max: u64::MAX }
    }

    pub fn truth(value: Value) -> Half {
        Half::Variable { value, max: 1 }
    }

    pub fn at_most(value: Value, max: u64) -> Half {
        if max == 0 { Half::ZERO } else { Half::Variable { value, max } }
    }

    pub fn max(self) -> u64 {
        let (Half::Constant(max) | Half::Variable { max, .. }) = self;
        max
    }

    pub fn min(self) -> u64 {
        if let Half::Constant(value) = self { value } else { 0 }
    }
}

/// A number that is not `BIG`.
#[derive(Clone, Copy)]
pub struct Number {
    pub low: Half,
    pub high: Half,
}

impl Number {
    pub fn narrow(low: Half) -> Number {
        Number { low, high: Half::ZERO }
    }

    pub fn constant(word: Word) -> Number {
        Number { low: Half::Constant(word as u64), high: Half::Constant((word >> 64) as u64) }
    }

    pub fn is_narrow(self) -> bool {
        self.high == Half::ZERO
    }

    pub fn max(self) -> Word {
        Word::from(self.high.max()) << 64 | Word::from(self.low.max())
    }

    pub fn as_constant(self) -> Option<Word> {
        matches!((self.low, self.high), (Half::Constant(_), Half::Constant(_))).then(|| self.max())
    }
}

/// A place in the frame whose value the code keeps at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Low(Reg),
    High(Reg),
    Flag,
}

impl Slot {
    const COUNT: usize = 2 * Reg::COUNT + 1;

    fn all() -> impl Iterator<Item = Slot> {
        Registers::all().flat_map(|register| [Slot::Low(register), Slot::High(register)]).chain([Slot::Flag])
    }

    fn index(self) -> usize {
        match self {
            Slot::Low(register) => 2 * register.index(),
            Slot::High(register) => 2 * register.index() + 1,
            Slot::Flag => 2 * Reg::COUNT,
        }
    }

    fn offset(self) -> i32 {
        (if self == Slot::Flag { offset_of!(Frame, flag) } else { offset_of!(Frame, registers) + 8 * self.index() })
            as i32
    }
}

#[derive(Clone)]
pub struct Path {
    pub address: usize,
    pub combining: bool,
    pub chaining: bool,
    /// How many of the instruction's watches are over, up to its last question.
    pub watches_done: usize,
    /// The fuel at the last join, and the steps since.
    pub fuel: Value,
    pub steps: u32,
    /// The value of each slot, or `None` if only the frame has it.
    current: [Option<Half>; Slot::COUNT],
    /// What the frame is known to hold.
    stored: [Option<Half>; Slot::COUNT],
}

impl Path {
    /// The state at a join, where the frame is up to date.
    pub fn at(start: Start, wide: Registers, fuel: Value) -> Path {
        let (Start { address, combining }, unknown) = (start, [None; Slot::COUNT]);
        let mut path = Path {
            address,
            combining,
            chaining: false,
            watches_done: 0,
            fuel,
            steps: 0,
            current: unknown,
            stored: unknown,
        };
        for register in Registers::all().filter(|&register| !wide.contains(register)) {
            path.learn(Slot::High(register), Half::ZERO);
        }
        path
    }

    pub fn advance(&mut self, code: &Code, next: usize) {
        let properties = code.sites[self.address].properties;
        self.address = next;
        self.watches_done = 0;
        self.steps += 1;
        self.combining = properties.combining_after(self.combining);
        self.chaining = properties.chains;
    }

    pub fn known(&self, slot: Slot) -> Option<Half> {
        self.current[slot.index()]
    }

    pub fn set(&mut self, slot: Slot, value: Half) {
        self.current[slot.index()] = Some(value);
    }

    /// Records more about the value that the slot already has.
    pub fn learn(&mut self, slot: Slot, value: Half) {
        if self.stored[slot.index()] == self.known(slot) {
            self.stored[slot.index()] = Some(value);
        }
        self.set(slot, value);
    }

    pub fn write(&mut self, register: Reg, number: Number) {
        self.set(Slot::Low(register), number.low);
        self.set(Slot::High(register), number.high);
    }
}

impl Translator<'_, '_> {
    pub(super) fn constant(&mut self, value: u64) -> Value {
        self.builder.ins().iconst(I64, value as i64)
    }

    pub(super) fn value(&mut self, half: Half) -> Value {
        match half {
            Half::Constant(value) => self.constant(value),
            Half::Variable { value, .. } => value,
        }
    }

    pub(super) fn get(&mut self, slot: Slot) -> Half {
        self.path.known(slot).unwrap_or_else(|| {
            let (kind, max) = if slot == Slot::Flag { (I8, 1) } else { (I64, u64::MAX) };
            let half =
                Half::at_most(self.builder.ins().load(kind, MemFlagsData::trusted(), self.frame, slot.offset()), max);
            self.path.learn(slot, half);
            half
        })
    }

    pub(super) fn write_back(&mut self) {
        for slot in Slot::all() {
            let value = match self.path.known(slot) {
                known if known == self.path.stored[slot.index()] => continue,
                Some(Half::Constant(flag)) if slot == Slot::Flag => self.builder.ins().iconst(I8, flag as i64),
                known => self.value(known.expect("a slot is not forgotten once it is known")),
            };
            self.builder.ins().store(MemFlagsData::trusted(), value, self.frame, slot.offset());
        }
    }

    pub(super) fn read_narrow_high(&mut self, register: Reg) {
        let high = self.get(Slot::High(register));
        self.guard_on(high, false);
        self.path.learn(Slot::High(register), Half::ZERO);
    }

    pub(super) fn read_narrow(&mut self, register: Reg) -> Half {
        self.read_narrow_high(register);
        self.get(Slot::Low(register))
    }

    /// Reads a register as narrow, unless this instruction has seen it wide.
    pub(super) fn read(&mut self, register: Reg) -> Number {
        if !self.site().wide_inputs.contains(register) {
            return Number::narrow(self.read_narrow(register));
        }
        // Native code never makes `BIG`, so only what comes from the frame can be that.
        let may_be_big = self.path.known(Slot::High(register)).is_none();
        let number = Number { low: self.get(Slot::Low(register)), high: self.get(Slot::High(register)) };
        if may_be_big {
            self.guard_not_big(number);
        }
        number
    }
}
