//! A second reading of the specification. It works on raw symbols and shares no code with the interpreter.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use std::collections::BTreeMap;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Model {
    pub r: [BigInt; 12],
    pub memory: BTreeMap<BigInt, BigInt>,
    pub stack: Vec<i64>,
    pub flag: bool,
    pub output: Vec<BigInt>,
    pub steps: u64,
}

impl Model {
    /// Gives `draw`, `alice`, `bob`, `limit` or `fault`.
    pub fn play(
        &mut self,
        deck: &[[u8; 3]],
        max_steps: u64,
        mut ask: impl FnMut(Option<u32>) -> BigInt,
    ) -> &'static str {
        let n = deck.len().max(2) as i64;
        let mut history: Vec<[usize; 3]> = Vec::new();
        let mut at = 0i64;
        while self.steps < max_steps {
            let symbols = deck[at as usize % deck.len()].map(usize::from);
            let mut skip = BigInt::zero();
            let mut ending = None;
            match symbols {
                [4, 0, z @ 0..=2] => ending = Some(["draw", "alice", "bob"][z]),
                [3, 7, _] if self.stack.is_empty() => ending = Some("draw"),
                [3, y, z] => match self.transfer(y, z, n) {
                    Some(distance) => skip = distance,
                    None => return "fault",
                },
                _ if self.compute(symbols, &history, &mut ask).is_none() => return "fault",
                _ => {}
            }
            self.steps += 1;
            if let Some(ending) = ending {
                return ending;
            }
            history.push(symbols);
            at = (at + 1 + (skip % n).to_i64().unwrap()).rem_euclid(n);
        }
        "limit"
    }

    fn transfer(&mut self, y: usize, z: usize, n: i64) -> Option<BigInt> {
        let operand = if z == 0 { self.r[0].clone() } else { z.into() };
        let taken = [true, !self.flag, self.flag].get(y / 2).copied();
        Some(match (y, taken) {
            (_, Some(false)) => BigInt::zero(),
            (0 | 2 | 4, _) => operand,
            (1 | 3 | 5, _) if operand > n.into() => BigInt::zero(),
            (1 | 3 | 5, _) => -operand,
            (6, _) => {
                let d = self.r[0].to_i64().filter(|&d| z < 3 && if z == 0 { d != 0 && d <= n } else { d < n })?;
                self.stack.push([n - d, d, n + d][z]);
                [d, -d, -d][z].into()
            }
            (7, _) => (self.stack.pop()? - operand).max(BigInt::zero()),
            _ => return None,
        })
    }

    /// The hidden bits are not kept, but worked out from what was executed.
    fn compute(
        &mut self,
        [x, y, z]: [usize; 3],
        history: &[[usize; 3]],
        ask: &mut impl FnMut(Option<u32>) -> BigInt,
    ) -> Option<()> {
        let switch = history.iter().rev().find(|symbols| matches!(symbols, [11 | 3, _, _] | [2, _, 2 | 3]));
        let kept = self.flag && matches!(switch, Some([11, _, _]));
        let old = self.r.clone();
        let other = if y == z { 1.into() } else { old[y].clone() };
        let r = &mut self.r;
        match (x, y, z) {
            (0, _, _) => r[y] = &old[y] + &old[z],
            (1, _, _) => {
                let difference = &old[z] - other;
                self.flag = kept || difference.is_negative();
                if !difference.is_negative() {
                    r[z] = difference;
                }
            }
            (2, _, 0 | 1) => r[y] = ask(None),
            (2, _, 2) => r[y] = self.flag.into(),
            (2, _, 3) => r[y] = (!self.flag).into(),
            (2, _, 4) => r[y] = ask(Some(6)),
            (2, _, 5) => r[y] = ask(Some(20)),
            (4, 1, _) => r[z] += 1,
            (4, 2, _) => (r[z], self.flag) = (&old[z] / 2, kept || old[z].bit(0)),
            (4, 3, _) => self.output.push(old[z].clone()),
            (4, 6, 1..=5 | 7..) => {
                r[6] = old[z].checked_div(&old[0])?;
                r[z] = &old[z] - &r[6] * &old[0];
                self.flag = kept || r[z].is_positive();
            }
            (5, _, _) => r[y] = if y == z { BigInt::zero() } else { old[z].clone() },
            (6, _, _) => r[z] = &old[z] * &old[y],
            (7, _, _) if y != z => {
                r[y] = (&old[y] + &old[z] - 1u8).checked_div(&old[z])?;
                self.flag = kept || &r[y] * &old[z] != old[y];
            }
            (8, _, _) if old[y].is_zero() => drop(self.memory.remove(&old[z])),
            (8, _, _) => drop(self.memory.insert(old[z].clone(), old[y].clone())),
            (9, _, _) => r[y] = self.memory.get(&old[z]).cloned().unwrap_or_default(),
            (10, _, _) => {
                r[0] = &old[0] * if matches!(history.last(), Some([10, _, _])) { 144 } else { 0 } + 12 * y + z
            }
            (11, _, _) => self.flag = kept || old[z] < other,
            _ => return None,
        }
        Some(())
    }
}
