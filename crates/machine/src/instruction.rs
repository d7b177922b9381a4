//! The 35 instructions. Operands stand in the order in which they are written.

/// One of the twelve registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u8);

impl Reg {
    pub const COUNT: usize = 12;
    /// Receives constants, and supplies divisors and long distances.
    pub const R0: Reg = Reg(0);
    /// Holds the exit status when Bob wins.
    pub const R1: Reg = Reg(1);
    /// Receives the quotient of `Divide`.
    pub const R6: Reg = Reg(6);

    /// Panics unless `index` is below 12.
    pub const fn new(index: u8) -> Reg {
        assert!((index as usize) < Reg::COUNT);
        Reg(index)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Backward,
}

/// When a jump is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Always,
    FlagClear,
    FlagSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Add(Reg, Reg),
    SubCond(Reg, Reg),
    Sub1Cond(Reg),
    AInput(Reg),
    BInput(Reg),
    SetF(Reg),
    SetNF(Reg),
    Rand6(Reg),
    Rand20(Reg),
    /// A distance of 0 stands for r0.
    Jump(Condition, Direction, u8),
    CallFwd,
    CallBwd,
    CallBwdR,
    /// A length of 0 stands for r0.
    Return(u8),
    HaltD,
    HaltA,
    HaltB,
    Add1(Reg),
    Halve(Reg),
    Output(Reg),
    Divide(Reg),
    Move(Reg, Reg),
    Zero(Reg),
    Mult(Reg, Reg),
    DivCeil(Reg, Reg),
    /// Address, then value.
    Store(Reg, Reg),
    /// Destination, then address.
    Load(Reg, Reg),
    /// One base-144 digit.
    NumBuild(u8),
    FLess(Reg, Reg),
    FIsZero(Reg),
}
