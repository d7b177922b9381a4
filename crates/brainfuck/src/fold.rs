//! Folds commands into operations that each do much and all look alike.
//!
//! Every operation moves, changes one cell, and then may print it or jump on it. A GPU pays for every kind of
//! dispatch whether it is taken or not, so one shape with one load and one store is the fastest. Runs, clears and
//! scans need no kinds of their own: `[>>]` is a jump to itself.
//!
//! Operations stay in source order and know how far the pointer strays within them. So an engine can tell before an
//! operation whether it would leave the tape, and then finds the very command by stepping through the source.

use crate::Program;
use crate::program::Command;

/// The furthest that the pointer strays within one operation, so that an offset and both reaches fit one word.
pub const MAX_REACH: i32 = 1023;

/// What an operation does to its cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    /// Adds the operand.
    #[default]
    Add,
    /// Stores the operand.
    Set,
    /// Opens a multiply loop: the cell plus the operand becomes the factor, and the cell becomes 0. The jump that
    /// follows tests the factor, so a loop that runs no times touches no cell.
    Take,
    /// Adds the factor times the operand. The pointer stays on the loop's counter.
    Multiply,
    Input,
}

/// What an operation does last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Then {
    #[default]
    Next,
    Output,
    JumpIfZero,
    JumpUnlessZero,
}

/// One operation: a move, a [`Change`] and a [`Then`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Op {
    /// The source offset of the first command.
    pub position: u32,
    /// From the pointer to the cell that changes.
    pub offset: i32,
    /// How far the commands take the pointer to each side. A loop's first `Multiply` answers for the whole body.
    pub left: u16,
    pub right: u16,
    pub change: Change,
    pub operand: u32,
    pub then: Then,
    pub target: u32,
}

impl Op {
    /// Moves by one cell, unless that would pass [`MAX_REACH`].
    fn try_move(&mut self, symbol: u8) -> bool {
        let offset = self.offset + if symbol == b'>' { 1 } else { -1 };
        if offset.abs() > MAX_REACH {
            return false;
        }
        self.offset = offset;
        self.left = self.left.max((-offset).max(0) as u16);
        self.right = self.right.max(offset.max(0) as u16);
        true
    }

    fn changes_cell(&self) -> bool {
        self.change != Change::Add || self.operand != 0
    }
}

/// The operations of `program`. They are the same for every cell width.
pub fn fold(program: &Program) -> Vec<Op> {
    let mut folder = Folder::default();
    let mut index = 0;
    while let Some(&command) = program.commands.get(index) {
        let is_open = command.symbol == b'[';
        match is_open.then(|| multiplies(&program.commands[index..command.partner as usize])).flatten() {
            Some(multiplies) => {
                folder.multiply_loop(command, multiplies);
                index = command.partner as usize;
            }
            None => folder.command(command),
        }
        index += 1;
    }
    folder.finish_op();
    folder.ops
}

#[derive(Default)]
struct Folder {
    ops: Vec<Op>,
    /// The operation that further commands may still join.
    growing: Option<Op>,
    open_loops: Vec<usize>,
    /// Whether every way to the end of `ops` has just left a loop, and so stands on a zero.
    after_loop: bool,
}

impl Folder {
    fn op(&mut self, command: Command) -> &mut Op {
        self.after_loop = false;
        self.growing.get_or_insert(Op { position: command.offset, ..Op::default() })
    }

    fn finish_op(&mut self) {
        self.ops.extend(self.growing.take());
    }

    fn finish_with(&mut self, command: Command, then: Then, target: usize) {
        let op = self.op(command);
        (op.then, op.target) = (then, target as u32);
        self.finish_op();
    }

    fn command(&mut self, command: Command) {
        match command.symbol {
            b'+' | b'-' => {
                let op = self.op(command);
                op.operand = op.operand.wrapping_add(amount(command.symbol));
            }
            b'<' | b'>' => {
                let op = self.op(command);
                if op.changes_cell() || !op.try_move(command.symbol) {
                    self.finish_op();
                    self.op(command).try_move(command.symbol);
                }
            }
            b'.' => self.finish_with(command, Then::Output, 0),
            b',' => {
                // The end of input may leave the cell as it was, so an earlier change must really happen.
                if self.op(command).changes_cell() {
                    self.finish_op();
                }
                self.op(command).change = Change::Input;
                self.finish_op();
            }
            b'[' => {
                self.open_loops.push(self.ops.len());
                self.finish_with(command, Then::JumpIfZero, 0);
            }
            _ => {
                let open = self.open_loops.pop().expect("a program's brackets balance");
                if !self.after_loop {
                    self.finish_with(command, Then::JumpUnlessZero, open + 1);
                }
                self.ops[open].target = self.ops.len() as u32;
                self.after_loop = true;
            }
        }
    }

    fn multiply_loop(&mut self, open: Command, multiplies: Vec<Op>) {
        if multiplies.is_empty() {
            let op = self.op(open);
            (op.change, op.operand) = (Change::Set, 0);
            return;
        }
        if self.op(open).change == Change::Set {
            self.finish_op();
        }
        self.op(open).change = Change::Take;
        self.finish_with(open, Then::JumpIfZero, self.ops.len() + 1 + multiplies.len());
        self.ops.extend(multiplies);
        self.after_loop = true;
    }
}

fn amount(symbol: u8) -> u32 {
    if symbol == b'+' { 1 } else { u32::MAX }
}

/// The `Multiply` operations of a loop, given without its `]`, if it only adds and comes back to a counter that
/// must reach zero. A plain clear has none.
fn multiplies(commands: &[Command]) -> Option<Vec<Op>> {
    let mut walk = Op { position: commands[0].offset, change: Change::Multiply, ..Op::default() };
    let mut counter_change = 0u32;
    let mut targets: Vec<Op> = Vec::new();
    for command in &commands[1..] {
        match command.symbol {
            b'<' | b'>' if walk.try_move(command.symbol) => {}
            b'+' | b'-' if walk.offset == 0 => counter_change = counter_change.wrapping_add(amount(command.symbol)),
            b'+' | b'-' => match targets.iter_mut().find(|target| target.offset == walk.offset) {
                Some(target) => target.operand = target.operand.wrapping_add(amount(command.symbol)),
                None => targets.push(Op { operand: amount(command.symbol), left: 0, right: 0, ..walk }),
            },
            _ => return None,
        }
    }
    // An even change, as in `[--]`, may pass zero for ever.
    if walk.offset != 0 || counter_change.is_multiple_of(2) {
        return None;
    }
    match targets.first_mut() {
        Some(first) => (first.left, first.right) = (walk.left, walk.right),
        None if (walk.left, walk.right) != (0, 0) => return None,
        None => {}
    }
    let trips_per_unit = inverse(counter_change.wrapping_neg());
    for target in &mut targets {
        target.operand = target.operand.wrapping_mul(trips_per_unit);
    }
    Some(targets)
}

/// The inverse of an odd number modulo 2³², and so modulo every smaller power of two.
fn inverse(odd: u32) -> u32 {
    // Newton's method doubles the right bits, and any odd number is its own inverse in three.
    (0..4).fold(odd, |guess, _| guess.wrapping_mul(2u32.wrapping_sub(odd.wrapping_mul(guess))))
}
