//! What the fast simulator is measured against: a tight `match` over decoded instructions, with machine words for
//! registers and the standard `HashMap` for memory. It checks for no overflow and no fault.

use num_traits::{PrimInt, WrappingAdd, WrappingMul};
use std::collections::HashMap;
use std::hash::Hash;
use topdeck_machine::{Deck, Direction, END_OF_INPUT, Instruction, Reg};

/// Gives the output and the steps.
pub fn play<W: PrimInt + WrappingAdd + WrappingMul + Hash + From<u32>>(deck: &Deck, input: &[u8]) -> (Vec<u8>, u64) {
    use Instruction::*;
    let code: Vec<Instruction> =
        deck.ring().iter().map(|triple| triple.decode().expect("compiled code is defined")).collect();
    let (n, zero, one) = (code.len(), W::zero(), W::one());
    let word = |value: u8| <W as From<u32>>::from(value.into());
    // With sixteen registers and a mask, indexing needs no bounds check.
    let mut r = [zero; 16];
    let at = |register: Reg| register.index() & 15;
    let (mut memory, mut stack, mut output, mut input) = (HashMap::<W, W>::new(), Vec::new(), Vec::new(), input.iter());
    let (mut address, mut steps, mut chained_step) = (0, 0u64, 0u64);
    let (mut flag, mut combining) = (false, false);
    loop {
        let instruction = code[address];
        address += 1;
        steps += 1;
        let operand =
            |immediate: u8| if immediate == 0 { r[0].to_usize().unwrap_or(usize::MAX) } else { immediate.into() };
        match instruction {
            Add(a, b) => r[at(a)] = r[at(a)].wrapping_add(&r[at(b)]),
            Add1(a) => r[at(a)] = r[at(a)].wrapping_add(&one),
            Mult(a, b) => r[at(a)] = r[at(a)].wrapping_mul(&r[at(b)]),
            SubCond(a, b) => {
                let difference = r[at(a)].checked_sub(&r[at(b)]);
                (r[at(a)], flag) = (difference.unwrap_or(r[at(a)]), difference.is_none() | (combining & flag));
            }
            Sub1Cond(a) => (r[at(a)], flag) = (r[at(a)].saturating_sub(one), (r[at(a)] == zero) | (combining & flag)),
            Halve(a) => (r[at(a)], flag) = (r[at(a)] >> 1, (r[at(a)] & one == one) | (combining & flag)),
            Divide(a) => {
                (r[6], r[at(a)]) = (r[at(a)] / r[0], r[at(a)] % r[0]);
                flag = (r[at(a)] != zero) | (combining & flag);
            }
            Move(a, b) => r[at(a)] = r[at(b)],
            Zero(a) => r[at(a)] = zero,
            NumBuild(digit) => {
                let higher = if chained_step == steps { r[0].wrapping_mul(&word(Instruction::BASE)) } else { zero };
                (r[0], chained_step) = (higher.wrapping_add(&word(digit)), steps + 1);
            }
            Load(a, b) => r[at(a)] = memory.get(&r[at(b)]).copied().unwrap_or(zero),
            Store(a, b) => drop(memory.insert(r[at(a)], r[at(b)])),
            FLess(a, b) => (flag, combining) = ((r[at(a)] < r[at(b)]) | (combining & flag), true),
            FIsZero(a) => (flag, combining) = ((r[at(a)] == zero) | (combining & flag), true),
            SetF(a) => (r[at(a)], combining) = (word(flag.into()), false),
            SetNF(a) => (r[at(a)], combining) = (word((!flag).into()), false),
            AInput(a) | BInput(a) => r[at(a)] = input.next().map_or(END_OF_INPUT.into(), |&byte| word(byte)),
            Output(a) => output.extend((r[at(a)] & word(u8::MAX)).to_u8()),
            Jump(condition, direction, distance) => {
                combining = false;
                if condition.holds(flag) {
                    address += if direction == Direction::Forward { operand(distance) } else { n - operand(distance) };
                }
            }
            CallFwd | CallBwd | CallBwdR => {
                let d = operand(0);
                stack.push(if instruction == CallFwd {
                    n - d
                } else if instruction == CallBwd {
                    d
                } else {
                    n + d
                });
                (address, combining) = (address + if instruction == CallFwd { d } else { n - d }, false);
            }
            Return(length) => {
                let Some(entry) = stack.pop() else { return (output, steps) };
                (address, combining) = (address + entry.saturating_sub(operand(length)), false);
            }
            HaltD | HaltA | HaltB => return (output, steps),
            DivCeil(..) | Rand6(_) | Rand20(_) => unreachable!("no benchmark holds {instruction}"),
        }
        while address >= n {
            address -= n;
        }
    }
}
