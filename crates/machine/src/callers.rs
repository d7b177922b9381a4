//! Works out from the return stack which calls led to an instruction.
//!
//! An entry is no address: it is the distance between a call and the function that it entered. So the caller is the
//! call that pushes this number. If several do, it is the one whose function leads to the instruction.

use crate::assembly::Origin;
use crate::{Condition, Deck, Direction, Instruction, Program, Triple};
use std::collections::{BTreeMap, HashMap, HashSet};

struct Call {
    address: usize,
    entry: usize,
}

impl Program {
    /// If the instruction has no line of its own, the origin of the innermost call that has one. The search ends early
    /// at a call whose distance is computed, or that cannot be told apart.
    pub fn caller_with_line(&self, address: usize, return_stack: &[usize]) -> Option<&Origin> {
        if self.origin(address)?.line > 0 {
            return None;
        }
        let ring = Ring::of(&self.deck);
        let (calls, mut known, mut here) = (ring.calls(), HashMap::new(), address);
        for pushed in return_stack.iter().rev() {
            here = (*known.entry((here, pushed)).or_insert_with(|| {
                let alike = calls.get(pushed)?;
                let mut fitting = alike.iter().filter(|call| alike.len() == 1 || ring.leads(call.entry, here));
                fitting.next().filter(|_| fitting.next().is_none()).map(|call| call.address)
            }))?;
            if let Some(origin) = self.origin(here).filter(|origin| origin.line > 0) {
                return Some(origin);
            }
        }
        None
    }

    /// For each entry that the return stack may hold, the calls that push it, if their distances are written out.
    pub fn calls(&self) -> BTreeMap<usize, Vec<usize>> {
        let addresses = |alike: Vec<Call>| alike.iter().map(|call| call.address).collect();
        Ring::of(&self.deck).calls().into_iter().map(|(pushed, alike)| (pushed, addresses(alike))).collect()
    }
}

struct Ring(Vec<Option<Instruction>>);

impl Ring {
    fn of(deck: &Deck) -> Ring {
        Ring(deck.ring().into_iter().map(Triple::decode).collect())
    }

    /// By what they push.
    fn calls(&self) -> HashMap<usize, Vec<Call>> {
        let n = self.0.len();
        let mut calls = HashMap::<_, Vec<_>>::new();
        for (address, instruction) in self.0.iter().enumerate() {
            let Some(call @ (Instruction::CallFwd | Instruction::CallBwd | Instruction::CallBwdR)) = instruction else {
                continue;
            };
            let Some((forward, pushed)) = self.number_before(address).and_then(|d| call.call_effect(d, n)) else {
                continue;
            };
            calls.entry(pushed).or_default().push(Call { address, entry: (address + 1 + forward) % n });
        }
        calls
    }

    /// What the `NumBuild`s just before the instruction leave in r0.
    fn number_before(&self, address: usize) -> Option<usize> {
        let digit = |instruction: &Option<Instruction>| match *instruction {
            Some(Instruction::NumBuild(digit)) => Some(usize::from(digit)),
            _ => None,
        };
        let digits: Vec<usize> = self.0[..address].iter().rev().map_while(digit).collect();
        let append = |number: usize, &digit| number.checked_mul(Instruction::BASE.into())?.checked_add(digit);
        digits.iter().rev().try_fold(0, append).filter(|_| !digits.is_empty())
    }

    /// Whether play may get from one instruction to the other within a function.
    fn leads(&self, from: usize, to: usize) -> bool {
        use Instruction::*;
        let n = self.0.len();
        let (mut seen, mut pending) = (HashSet::new(), vec![from]);
        while let Some(address) = pending.pop().map(|address| address % n) {
            if address == to {
                return true;
            }
            if !seen.insert(address) {
                continue;
            }
            let next = address + 1;
            match self.0[address] {
                Some(Jump(condition, direction, short)) => {
                    pending.extend((condition != Condition::Always).then_some(next));
                    match (if short > 0 { Some(short.into()) } else { self.number_before(address) }, direction) {
                        (Some(d), Direction::Forward) => pending.push(next + d % n),
                        (Some(d), Direction::Backward) => pending.push(next + n.saturating_sub(d)),
                        // A table: a row of jumps, the last of which may be left out.
                        (None, _) => {
                            let is_in_row = |it: &&Option<_>| matches!(it, Some(Jump(..) | NumBuild(_) | HaltD));
                            pending.extend(next..=next + self.0[next..].iter().take_while(is_in_row).count());
                        }
                    }
                }
                None | Some(Return(_) | HaltD | HaltA | HaltB) => {}
                Some(_) => pending.push(next),
            }
        }
        false
    }
}
