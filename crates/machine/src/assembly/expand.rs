//! The instructions for a jump, call, return or table, in a given amount of room.
//!
//! Each function appends exactly as many instructions as the room holds, or gives `None` if they do not fit. Both
//! relaxation and emission use these, so they cannot disagree.

use crate::{Condition, Direction, Instruction, Reg};

const BASE: usize = Instruction::BASE as usize;
/// Fills room that is never executed.
const FILLER: Instruction = Instruction::HaltD;

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub start: usize,
    pub size: usize,
    /// The number of instructions in the deck.
    pub ring: usize,
    /// Whether a `NumBuild` at the start would chain.
    pub after_num_build: bool,
}

impl Room {
    fn end(self) -> usize {
        self.start + self.size
    }

    /// The distance forward from the end of the room, around the ring if need be.
    fn ahead(self, target: usize) -> usize {
        (target + self.ring - self.end()) % self.ring
    }

    /// Fills the room with `last`, after instructions that put `value` in r0.
    fn with_r0(self, value: usize, last: Instruction, code: &mut Vec<Instruction>) -> Option<()> {
        let digits = self.size.checked_sub(1 + usize::from(self.after_num_build)).filter(|&digits| digits > 0)? as u32;
        if BASE.checked_pow(digits).is_some_and(|limit| value >= limit) {
            return None;
        }
        code.extend(self.after_num_build.then_some(Instruction::Zero(Reg::R0)));
        let digit = |place| BASE.checked_pow(place).map_or(0, |weight| value / weight % BASE) as u8;
        code.extend((0..digits).rev().map(|place| Instruction::NumBuild(digit(place))));
        code.push(last);
        Some(())
    }
}

fn short(distance: usize) -> Option<u8> {
    u8::try_from(distance).ok().filter(|distance| (1..=Instruction::MAX_SHORT).contains(distance))
}

pub(super) fn jump(room: Room, condition: Condition, target: usize, code: &mut Vec<Instruction>) -> Option<()> {
    let ahead = room.ahead(target);
    let mut ways = [(Direction::Forward, ahead), (Direction::Backward, room.ring - ahead)];
    if target < room.end() {
        // Going around the ring is harder to read, so it is the second choice.
        ways.reverse();
    }
    match room.size {
        1 => code
            .push(ways.iter().find_map(|&(way, distance)| Some(Instruction::Jump(condition, way, short(distance)?)))?),
        // No jump holds a distance of 0, and leaving it out would leave combining and chaining on.
        2 if ahead == 0 => code.extend([Instruction::Jump(Condition::Always, Direction::Forward, 1), FILLER]),
        _ => ways
            .iter()
            .find_map(|&(way, distance)| room.with_r0(distance, Instruction::Jump(condition, way, 0), code))?,
    }
    Some(())
}

/// `CallBwdR` is right for every call. `CallFwd` pushes less, which is too little if the call lies between the entry
/// and one of its returns, so the caller says whether it may be used.
pub(super) fn call(room: Room, entry: usize, may_go_forward: bool, code: &mut Vec<Instruction>) -> Option<()> {
    let ahead = room.ahead(entry);
    let behind = (room.ring - ahead) % room.ring;
    if may_go_forward && ahead > 0 && (entry > room.end() || ahead < behind) {
        return room
            .with_r0(ahead, Instruction::CallFwd, code)
            .or_else(|| room.with_r0(behind, Instruction::CallBwdR, code));
    }
    room.with_r0(behind, Instruction::CallBwdR, code)
}

pub(super) fn return_to_caller(room: Room, entry: usize, code: &mut Vec<Instruction>) -> Option<()> {
    let length = room.ring - room.ahead(entry);
    match room.size {
        1 => code.push(Instruction::Return(short(length)?)),
        _ => room.with_r0(length, Instruction::Return(0), code)?,
    }
    Some(())
}

/// A table is a computed jump into a row of jumps, `stride` instructions apart.
#[derive(Clone, Copy)]
pub(super) struct Table {
    index: Reg,
    entries: usize,
    after_num_build: bool,
    stride: usize,
    /// The room of the last jump, which needs no padding and no instruction at all if its target follows the table.
    last: usize,
}

impl Table {
    pub fn smallest(index: Reg, entries: usize, after_num_build: bool) -> Table {
        Table { index, entries, after_num_build, stride: 1, last: 0 }
    }

    pub fn size(self) -> usize {
        self.head().len() + (self.entries - 1) * self.stride + self.last
    }

    fn head(self) -> Vec<Instruction> {
        let mut code = Vec::new();
        if self.index == Reg::R0 || self.stride <= 2 {
            code.extend((self.index != Reg::R0).then_some(Instruction::Move(Reg::R0, self.index)));
            code.extend((0..self.stride.ilog2()).map(|_| Instruction::Add(Reg::R0, Reg::R0)));
        } else {
            code.extend(self.after_num_build.then_some(Instruction::Zero(Reg::R0)));
            code.extend([Instruction::NumBuild(self.stride as u8), Instruction::Mult(Reg::R0, self.index)]);
        }
        code.push(Instruction::Jump(Condition::Always, Direction::Forward, 0));
        code
    }

    /// Fails with the next larger table to try.
    pub fn expand(
        self,
        room: Room,
        targets: impl Iterator<Item = usize>,
        code: &mut Vec<Instruction>,
    ) -> Result<(), Table> {
        let head = self.head();
        let first = room.start + head.len();
        code.extend(head);
        for (number, target) in targets.enumerate() {
            let is_last = number + 1 == self.entries;
            let size = if is_last { self.last } else { self.stride };
            let entry = Room { start: first + number * self.stride, size, after_num_build: false, ..room };
            let end = code.len() + size;
            let fits = (size == 0 && entry.ahead(target) == 0)
                || (1..=size).any(|size| jump(Room { size, ..entry }, Condition::Always, target, code).is_some());
            match fits {
                true => code.resize(end, FILLER),
                false if is_last => return Err(Table { last: self.last + 1, ..self }),
                // With the index in r0 there is nowhere to build a stride, so it can only be doubled.
                false if self.index == Reg::R0 => return Err(Table { stride: self.stride * 2, ..self }),
                false => return Err(Table { stride: self.stride + 1, ..self }),
            }
        }
        Ok(())
    }
}
