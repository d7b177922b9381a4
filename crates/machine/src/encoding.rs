//! Instructions as cards, and back. [`Triple::decode`] states the encoding, and [`Instruction::encode`] inverts it.

use crate::{Condition, Direction, Instruction, Reg, Triple};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// In the order of their encoding.
const CONDITIONS: [Condition; 3] = [Condition::Always, Condition::FlagClear, Condition::FlagSet];

impl Triple {
    /// `None` for a triple that the machine leaves undefined in every state.
    pub fn decode(self) -> Option<Instruction> {
        use Instruction::*;
        let [x, y, z] = self.symbols();
        let (ry, rz) = (Reg::new(y), Reg::new(z));
        Some(match (x, y, z) {
            (0, _, _) => Add(ry, rz),
            (1, _, _) if y == z => Sub1Cond(rz),
            (1, _, _) => SubCond(rz, ry),
            (2, _, 0) => AInput(ry),
            (2, _, 1) => BInput(ry),
            (2, _, 2) => SetF(ry),
            (2, _, 3) => SetNF(ry),
            (2, _, 4) => Rand6(ry),
            (2, _, 5) => Rand20(ry),
            (3, 0 | 2 | 4, _) => Jump(CONDITIONS[usize::from(y / 2)], Direction::Forward, z),
            (3, 1 | 3 | 5, _) => Jump(CONDITIONS[usize::from(y / 2)], Direction::Backward, z),
            (3, 6, 0) => CallFwd,
            (3, 6, 1) => CallBwd,
            (3, 6, 2) => CallBwdR,
            (3, 7, _) => Return(z),
            (4, 0, 0) => HaltD,
            (4, 0, 1) => HaltA,
            (4, 0, 2) => HaltB,
            (4, 1, _) => Add1(rz),
            (4, 2, _) => Halve(rz),
            (4, 3, _) => Output(rz),
            (4, 6, _) if z != 0 && z != 6 => Divide(rz),
            (5, _, _) if y == z => Zero(ry),
            (5, _, _) => Move(ry, rz),
            (6, _, _) => Mult(rz, ry),
            (7, _, _) if y != z => DivCeil(ry, rz),
            (8, _, _) => Store(rz, ry),
            (9, _, _) => Load(ry, rz),
            (10, _, _) => NumBuild(12 * y + z),
            (11, _, _) if y == z => FIsZero(rz),
            (11, _, _) => FLess(rz, ry),
            _ => return None,
        })
    }
}

impl Instruction {
    /// `None` when no cards mean this, as for `Move r1, r1`, whose cards would mean `Zero r1`.
    pub fn encode(self) -> Option<Triple> {
        static TRIPLES: LazyLock<FxHashMap<Instruction, Triple>> =
            LazyLock::new(|| Triple::all().filter_map(|triple| Some((triple.decode()?, triple))).collect());
        TRIPLES.get(&self).copied()
    }
}
