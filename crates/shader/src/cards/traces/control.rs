//! The jumps, calls and returns of a trace.

use std::cmp::Reverse;

use topdeck_machine::{Condition, Direction, Instruction, Reg};
use topdeck_sim::Start;

use super::body::{Truth, Word, ZERO};
use super::path::Writer;
use super::requests::Store;
use super::{DEEPEST_TRACE, Entry, MOST_BRANCHES};

/// After so many steps, a trip of the traces' loop costs little beside them.
const LONG_PATH: usize = 32;
/// A copy must be entered once in so many steps of the trial, divided by its size.
const STEPS_A_COPIED_INSTRUCTION: f64 = 2000.0;

/// So many targets of a leap take less time to compare than the deck's operations take to read.
const MOST_COMPARED: usize = 16;

/// One way on from a jump, a call or a return.
struct Arm<T> {
    condition: Truth,
    target: usize,
    course: T,
}

impl Writer<'_> {
    /// Goes on from the end of a block to where the path stands.
    pub fn go_on(&mut self, from: usize) {
        let (plan, at) = (self.plan, self.path.at);
        let successors = &plan.region.blocks[from].successors;
        let inner = successors.iter().find(|&&next| plan.is_inner[next] && plan.region.blocks[next].start == at);
        let entry = plan.entries.get(&at.address).filter(|_| !at.combining && !self.path.chaining);
        let Some(next) = inner.copied().or_else(|| self.copy(entry?)) else {
            return self.commit(entry.map(|entry| Word::Known(entry.number as u32)).as_ref());
        };
        if self.path.has_attempted {
            self.commit(None);
        }
        self.block(next);
    }

    /// The first block of another trace, or of this one again, if the path is to go on in a copy of it.
    fn copy(&mut self, entry: &Entry) -> Option<usize> {
        let path = &self.path;
        let is_short = path.length < LONG_PATH && path.nesting < DEEPEST_TRACE;
        let pays = path.weight * STEPS_A_COPIED_INSTRUCTION >= entry.size as f64;
        *self.spare = self.spare.checked_sub(entry.size).filter(|_| is_short && pays)?;
        Some(entry.block)
    }

    /// Writes the code of each arm whose condition may hold. The conditions exclude each other. If `is_whole`, they are opposites.
    fn branch<T>(&mut self, mut arms: Vec<Arm<T>>, is_whole: bool, mut write: impl FnMut(&mut Self, T)) {
        arms.retain(|arm| arm.condition != Truth::Known(false));
        if arms.len() == 1 {
            let arm = arms.remove(0);
            self.guard(&arm.condition);
            return write(self, arm.course);
        }
        if self.stops_lookahead() || arms.is_empty() {
            return;
        }
        // The trial counts instructions and not jumps, so this is an estimate.
        let here = self.site().count;
        let count = |arm: &Arm<T>| self.plan.code.sites[arm.target].count.min(here);
        let total = arms.iter().map(count).sum::<u64>().max(1);
        arms.sort_by_key(|arm| Reverse(count(arm)));
        let shares = Vec::from_iter(arms.iter().map(|arm| count(arm) as f64 / total as f64));
        let (path, waiting) = (self.path.clone(), self.interrupted.len());
        // The hottest arm leads past the other tests. Those stand side by side, to keep the nesting shallow.
        for (index, (Arm { condition, course, .. }, share)) in arms.into_iter().zip(shares).enumerate() {
            let (opening, levels) = match index {
                0 => (format!("if {condition} {{"), 1),
                1 if is_whole => ("} else {".into(), 1),
                1 => (format!("}} else {{ if {condition} {{"), 2),
                _ => (format!("}} if {condition} {{"), 2),
            };
            self.path = path.clone();
            (self.path.nesting, self.path.weight) = (path.nesting + levels, path.weight * share);
            self.body.line(opening);
            write(self, course);
            self.finish_segments(waiting);
        }
        self.body.line(if is_whole { "}" } else { "} }" }.into());
    }

    pub fn transfer(&mut self, block: usize, instruction: Instruction) {
        let Instruction::Jump(condition @ (Condition::FlagClear | Condition::FlagSet), ..) = instruction else {
            return self.take(block, instruction);
        };
        let (code, here) = (self.plan.code, self.path.at.address);
        let (set, clear) = (self.path.flag.clone(), self.body.not(&self.path.flag));
        let (taken, passed) = if condition.holds(true) { (set, clear) } else { (clear, set) };
        // An arm that the trial never took is left to a guard.
        let jump = self.site().operand.and_then(|operand| code.transfer(here, instruction, operand));
        let jumping = jump.map(|jump| Arm { condition: taken, target: jump.target, course: true });
        let passing = Arm { condition: passed, target: code.after(here), course: false };
        let arms = jumping.into_iter().chain((code.sites[passing.target].count > 0).then_some(passing)).collect();
        self.branch(arms, true, |this, is_taken| {
            this.path.flag = Truth::Known(is_taken == condition.holds(true));
            if is_taken {
                this.take(block, instruction);
            } else {
                this.advance(code.after(here));
                this.go_on(block);
            }
        });
    }

    fn operand(&mut self, immediate: u8) -> Word {
        if immediate == 0 { self.read_word(Reg::R0) } else { Word::Known(immediate.into()) }
    }

    fn take(&mut self, block: usize, instruction: Instruction) {
        let (code, here) = (self.plan.code, self.path.at.address);
        let operand = match instruction {
            Instruction::Jump(_, _, distance) => self.operand(distance),
            Instruction::Return(length) => {
                let (popped, length) = (self.pop(), self.operand(length));
                let (is_short, difference) = (self.body.below(&popped, &length), self.body.minus(&popped, &length));
                self.body.choose(&is_short, &ZERO, &difference)
            }
            _ => self.operand(0),
        };
        let seen = if let Word::Known(operand) = operand { vec![operand.into()] } else { code.operands(here) };
        if seen.len() > MOST_BRANCHES && matches!(instruction, Instruction::Jump(..) | Instruction::Return(_)) {
            return self.leap(instruction, &operand);
        }
        let arm = |seen: u64| {
            let transfer = code.transfer(here, instruction, seen.into())?;
            let condition = self.body.equal(&operand, &Word::Known(seen.try_into().ok()?));
            Some(Arm { condition, target: transfer.target, course: transfer })
        };
        let arms = seen.into_iter().take(MOST_BRANCHES).filter_map(arm).collect();
        self.branch(arms, false, |this, transfer| {
            transfer.pushes.into_iter().for_each(|entry| this.push(entry));
            this.advance(transfer.target);
            this.go_on(block);
        });
    }

    /// Goes to a target that is only known in play.
    fn leap(&mut self, instruction: Instruction, distance: &Word) {
        let (here, ring) = (self.path.at.address, Word::Known(self.plan.code.sites.len() as u32));
        let goes_round = self.body.below(&ring, distance);
        self.guard_not(&goes_round);
        let is_backward = matches!(instruction, Instruction::Jump(_, Direction::Backward, _));
        let forward = if is_backward { self.body.minus(&ring, distance) } else { distance.clone() };
        let target = self.body.word(format!("skipping({here}u, {forward}, {ring})"));
        let next = self.trace_at(&target);
        self.advance(here);
        debug_assert_eq!(self.path.at, Start { address: here, combining: false });
        self.path.assignments.insert("live[COUNTER]".into(), target.to_string());
        self.commit(Some(&next));
    }

    /// The number of the trace at a target of the present block's leap, or NOWHERE.
    fn trace_at(&mut self, target: &Word) -> Word {
        let plan = self.plan;
        let addresses = plan.region.blocks[self.path.block].targets.iter().map(|start| start.address);
        let entries = Vec::from_iter(addresses.filter_map(|address| plan.entries.get_key_value(&address)));
        if entries.len() > MOST_COMPARED {
            return self.body.word(format!("trace_at({target})"));
        }
        entries.into_iter().fold(Word::Named("NOWHERE".into()), |otherwise, (&address, entry)| {
            let is_there = self.body.equal(target, &Word::Known(address as u32));
            self.body.choose(&is_there, &Word::Known(entry.number as u32), &otherwise)
        })
    }

    fn push(&mut self, entry: u32) {
        let depth = self.path.depth.clone();
        let has_room = self.body.truth(format!("{depth} < CALL_DEPTH"));
        self.guard(&has_room);
        let at = self.body.word(format!("STACK_AT + {depth}"));
        if !self.is_outlined {
            self.attempt("write_word", format!("{at}, {entry}u, true"));
        } else if !self.stops_lookahead() {
            self.request(Some(Store { at, value: format!("{entry}u"), is_wide: false }), false);
        }
        self.path.depth = self.body.plus(&self.path.depth, &Word::Known(1));
        self.path.pushed.push(entry);
    }

    fn pop(&mut self) -> Word {
        if self.path.pushed.is_empty() && self.must_request() {
            self.request(None, true);
        }
        let is_empty = self.body.equal(&self.path.depth, &ZERO);
        self.guard_not(&is_empty);
        let depth = self.body.minus(&self.path.depth, &Word::Known(1));
        self.path.depth = depth.clone();
        let known = self.path.pushed.pop().map(Word::Known);
        known.unwrap_or_else(|| {
            let at = self.body.word(format!("STACK_AT + {depth}"));
            let entry = if self.is_outlined { self.served(&at, false) } else { format!("read_word({at})") };
            self.body.word(entry)
        })
    }
}
