//! Numbers as the simulator holds them.

use num_bigint::BigUint;
use topdeck_machine::Reg;

/// A number below [`BIG`], or `BIG` itself.
pub type Word = u128;

/// Stands for a number at least this large, whose value is kept elsewhere. Being the largest word, it compares
/// rightly with any other, and any sum with it overflows or is `BIG` again.
pub const BIG: Word = Word::MAX;

pub fn to_word(value: &BigUint) -> Word {
    value.try_into().unwrap_or(BIG)
}

/// Whether the number needs more than one 64-bit half.
pub fn is_wide(word: Word) -> bool {
    word > u64::MAX.into()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers(u16);

impl Registers {
    pub fn of(registers: &[Reg]) -> Registers {
        Registers(registers.iter().fold(0, |set, register| set | 1 << register.index()))
    }

    pub fn all() -> impl Iterator<Item = Reg> {
        (0..Reg::COUNT as u8).map(Reg::new)
    }

    pub fn iter(self) -> impl Iterator<Item = Reg> {
        let sets = std::iter::successors(Some(self.0), |set| Some(set & set.wrapping_sub(1)));
        sets.take_while(|&set| set != 0).map(|set| Reg::new(set.trailing_zeros() as u8))
    }

    pub fn contains(self, register: Reg) -> bool {
        self.0 >> register.index() & 1 == 1
    }

    pub fn set(&mut self, register: Reg, member: bool) {
        self.0 = self.0 & !(1 << register.index()) | u16::from(member) << register.index();
    }

    pub fn with(self, others: Registers) -> Registers {
        Registers(self.0 | others.0)
    }

    pub fn without(self, others: Registers) -> Registers {
        Registers(self.0 & !others.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}
