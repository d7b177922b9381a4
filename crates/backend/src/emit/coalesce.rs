//! Removes a move by giving one name to both its registers, for the short stretch of a block where one of them lives.

use topdeck_machine::Instruction::*;
use topdeck_machine::Reg;

use super::body::{Body, Signature, moves_onto_itself};
use super::effects::{Liveness, R0, effects, with_operands};
use crate::code::{RegSet, Step, bit};
use crate::ir::Place;

/// How many steps on either side of a move are looked at.
const REACH: usize = 16;

/// New steps for some positions of a block.
type Edits = Vec<(usize, Step)>;

pub fn coalesce(body: &mut Body, signatures: &[Signature]) -> bool {
    let liveness = Liveness::new(body, signatures);
    let mut changed = false;
    for block in &mut body.blocks {
        let live = liveness.through(block, signatures);
        let mut index = 0;
        while index < block.steps.len() {
            let stretch = Stretch { steps: &block.steps, live: &live, signatures };
            if let Step::Plain(Move(to, from)) = block.steps[index].0
                && let Some(edits) =
                    stretch.define_in_place(index, to, from).or_else(|| stretch.use_in_place(index, to, from))
            {
                block.steps[index].0 = Step::Plain(Move(to, to));
                changed = true;
                for (position, step) in edits {
                    block.steps[position].0 = step;
                    // Liveness is out of date up to the last edit, and right from there on.
                    index = index.max(position);
                }
            }
            index += 1;
        }
        block.steps.retain(|(step, _)| !moves_onto_itself(step));
    }
    changed
}

struct Stretch<'a> {
    steps: &'a [(Step, Place)],
    live: &'a [RegSet],
    signatures: &'a [Signature],
}

impl Stretch<'_> {
    /// Makes the steps that compute `from` compute `to`.
    fn define_in_place(&self, index: usize, to: Reg, from: Reg) -> Option<Edits> {
        let mut edits = self.rename_readers(index, from, to)?;
        for position in (index.saturating_sub(REACH)..index).rev() {
            let step = &self.steps[position].0;
            let effects = effects(step, self.signatures);
            let first = match *step {
                Step::Plain(Add(a, b)) if (a, b) == (from, to) => Some(Step::Plain(Add(to, from))),
                Step::Plain(Mult(a, b)) if (a, b) == (from, to) => Some(Step::Plain(Mult(to, from))),
                Step::Plain(instruction @ (Load(a, _) | Move(a, _) | Zero(a) | SetF(a) | SetNF(a) | AInput(a)))
                    if a == from && !moves_onto_itself(step) =>
                {
                    with_operands(instruction, |read| read, |_| to).map(Step::Plain)
                }
                _ => None,
            };
            if let Some(first) = first {
                edits.push((position, first));
                return Some(edits);
            } else if effects.touches() & bit(to) != 0 {
                return None;
            } else if effects.touches() & bit(from) != 0 {
                edits.push((position, rename(step, from, to)?));
            }
        }
        None
    }

    /// Makes the steps that work on `to` work on `from`.
    fn use_in_place(&self, index: usize, to: Reg, from: Reg) -> Option<Edits> {
        if self.live[index + 1] & bit(from) != 0 {
            return None;
        }
        let mut edits = Edits::new();
        for position in self.after(index) {
            let step = &self.steps[position].0;
            let effects = effects(step, self.signatures);
            if effects.reads & bit(to) != 0 && self.is_last_read(position, to) {
                edits.push((position, rename_reads(step, to, from)?));
                return Some(edits);
            } else if effects.touches() & bit(from) != 0 {
                return None;
            } else if effects.touches() & bit(to) != 0 {
                edits.push((position, rename(step, to, from)?));
            }
        }
        None
    }

    fn after(&self, index: usize) -> std::ops::Range<usize> {
        index + 1..self.steps.len().min(index + 1 + REACH)
    }

    fn is_last_read(&self, position: usize, register: Reg) -> bool {
        let is_replaced = matches!(self.steps[position].0, Step::Plain(Load(a, _)) if a == register);
        is_replaced || self.live[position + 1] & bit(register) == 0
    }

    /// Makes all that read `old` after a step read `new`, which holds the same.
    fn rename_readers(&self, index: usize, old: Reg, new: Reg) -> Option<Edits> {
        let mut edits = Edits::new();
        if self.live[index + 1] & bit(old) == 0 {
            return Some(edits);
        }
        for position in self.after(index) {
            let step = &self.steps[position].0;
            let effects = effects(step, self.signatures);
            if effects.reads & bit(old) != 0 {
                edits.push((position, rename_reads(step, old, new)?));
                if self.is_last_read(position, old) {
                    return Some(edits);
                }
            }
            if effects.writes & (bit(old) | bit(new)) != 0 {
                return None;
            }
        }
        None
    }
}

/// `None` if the step needs that very register, or would have no cards.
fn rename(step: &Step, old: Reg, new: Reg) -> Option<Step> {
    let swap = |register| if register == old { new } else { register };
    match *step {
        Step::Plain(Divide(_)) if bit(old) & (R0 | bit(Reg::R6)) != 0 => None,
        Step::Plain(instruction) => with_operands(instruction, swap, swap).map(Step::Plain),
        Step::Check(register, bounds) => Some(Step::Check(swap(register), bounds)),
        _ => None,
    }
}

/// `None` also if the step changes `old` in place.
fn rename_reads(step: &Step, old: Reg, new: Reg) -> Option<Step> {
    let instruction = match *step {
        Step::Plain(instruction) => instruction,
        Step::Check(..) => return rename(step, old, new),
        _ => return None,
    };
    let renamed =
        Step::Plain(with_operands(instruction, |read| if read == old { new } else { read }, |written| written)?);
    (effects(&renamed, &[]).reads & bit(old) == 0).then_some(renamed)
}
