//! The sequential instructions of a trace, and their watches.

use topdeck_machine::assembly::{Bounds, Watch};
use topdeck_machine::{Instruction, Reg};

use super::body::{Body, Truth, Word};
use super::limbs::{MOST_LIMBS, Number, largest};
use super::path::Writer;
use crate::cards::code::watching;

/// A sum of words that has yet to be wrapped has so many. Its upper limb needs no high half of a product.
const BITS_WITH_CARRY: u32 = u32::BITS + 1;

/// What a watch asks of a register: that it lies from the least to the most, and has a residue under a mask.
pub struct Check {
    pub register: Reg,
    pub least: u64,
    pub most: u64,
    pub mask: u32,
}

impl Check {
    pub fn of(watch: &Watch) -> Option<Check> {
        match *watch {
            Watch::StackLimit { register, limit } => Some(Check { register, least: 0, most: limit, mask: 0 }),
            Watch::Bounds { register, bounds: Bounds { least, most, trap } } => {
                Some(Check { register, least, most, mask: trap.step() as u32 - 1 })
            }
            _ => None,
        }
    }

    /// Whether the register's lowest limb has the residue of the least number.
    pub fn is_in_step(&self, body: &mut Body, word: &Word) -> Truth {
        let residue = body.masked(word, self.mask);
        body.equal(&residue, &Word::Known(self.least as u32 & self.mask))
    }
}

/// Whether a watch is a check, or nothing to the shader.
pub fn is_guardable(watch: &Watch) -> bool {
    Check::of(watch).is_some() || watching(watch).is_empty()
}

impl Writer<'_> {
    fn write_checked(&mut self, register: Reg, (number, fits): (Number, Truth)) {
        self.guard(&fits);
        self.write(register, &number);
    }

    fn write_flag(&mut self, truth: Truth) {
        self.path.flag = if self.path.at.combining { self.body.either(&truth, &self.path.flag) } else { truth };
    }

    /// Guards that a register is no larger than `most`.
    fn bound(&mut self, register: Reg, most: u128) {
        let number = self.read(register);
        let is_larger = self.body.less(&Number::known(most), &number);
        self.guard_not(&is_larger);
        self.path.registers[register.index()] = Some(number.at_most(most));
    }

    /// Says whether the instruction's watches can all be guards. The interpreter tells of a check that fails.
    pub fn check_watches(&mut self) -> bool {
        let watches = self.plan.code.watches(self.path.at.address);
        if !watches.iter().all(is_guardable) {
            return false;
        }
        for check in watches.iter().filter_map(Check::of) {
            self.bound(check.register, check.most.into());
            let number = self.read(check.register);
            let is_smaller = self.body.less(&number, &Number::known(check.least.into()));
            self.guard_not(&is_smaller);
            let is_in_step = check.is_in_step(&mut self.body, &number.limb(0));
            self.guard(&is_in_step);
        }
        true
    }

    /// Plays a sequential instruction.
    pub fn compute(&mut self, instruction: Instruction) {
        use Instruction::*;
        let one = Number::known(1);
        match instruction {
            Add(a, b) => {
                let amount = self.read(b);
                self.add(a, &amount);
            }
            Add1(a) => self.add(a, &one),
            SubCond(a, b) => {
                let amount = self.read(b);
                self.subtract(a, &amount);
            }
            Sub1Cond(a) => self.subtract(a, &one),
            Mult(a, b) => self.multiply(a, b),
            Halve(a) => {
                let [half, _] = self.divide(a, &Number::known(2), MOST_LIMBS);
                self.write(a, &half);
            }
            Divide(a) => {
                let divisor = self.read_divisor(Reg::R0);
                let limbs = if a == Reg::R6 { MOST_LIMBS } else { self.seen().limbs_after(Reg::R6) };
                let [quotient, remainder] = self.divide(a, &divisor, limbs);
                if a != Reg::R6 {
                    self.write(Reg::R6, &quotient);
                }
                self.write(a, &remainder);
            }
            DivCeil(a, b) => {
                let divisor = self.read_divisor(b);
                let [quotient, remainder] = self.divide(a, &divisor, MOST_LIMBS);
                let is_exact = self.body.fits(&remainder, 0);
                let rounding = self.body.choose_number(&is_exact, &Number::known(0), &one);
                let sum = self.body.add(&quotient, &rounding);
                self.write_checked(a, sum);
            }
            Move(a, b) => {
                let number = self.read(b);
                self.write(a, &number);
            }
            Zero(a) => self.write(a, &Number::known(0)),
            NumBuild(digit) => {
                let earlier = if self.path.chaining { self.read(Reg::R0) } else { Number::known(0) };
                let (raised, fits) = self.body.multiply(&earlier, &Number::known(Instruction::BASE.into()));
                self.guard(&fits);
                let sum = self.body.add(&raised, &Number::known(digit.into()));
                self.write_checked(Reg::R0, sum);
            }
            FLess(a, b) => {
                let (a, b) = (self.read(a), self.read(b));
                let is_less = self.body.less(&a, &b);
                self.write_flag(is_less);
            }
            FIsZero(a) => {
                let number = self.read(a);
                let is_zero = self.body.fits(&number, 0);
                self.write_flag(is_zero);
            }
            SetF(a) | SetNF(a) => {
                let [set, clear] = [SetF(a), SetNF(a)].map(|it| Number::known((instruction == it).into()));
                let number = self.body.choose_number(&self.path.flag, &set, &clear);
                self.write(a, &number);
            }
            Load(a, address) => self.load(a, address),
            Store(_, a) if instruction.printed_in_row(self.plan.code.watches(self.path.at.address)).is_some() => {
                let size = self.read(a);
                let is_zero = self.body.fits(&size, 0);
                self.guard_not(&is_zero);
                let byte = self.body.subtract(&size, &one).limb(0);
                self.attempt("write_output", byte.to_string());
            }
            Store(address, a) => self.store(address, a),
            Output(a) => {
                let byte = self.read(a).limb(0);
                self.attempt("write_output", byte.to_string());
            }
            _ => unreachable!("{instruction} ends a block"),
        }
    }

    fn add(&mut self, register: Reg, amount: &Number) {
        let number = self.read(register);
        let sum = self.body.add(&number, amount);
        self.write_checked(register, sum);
    }

    fn subtract(&mut self, register: Reg, amount: &Number) {
        let number = self.read(register);
        let mut borrows = self.body.less(&number, amount);
        if !self.site().has_borrowed {
            self.guard_not(&std::mem::replace(&mut borrows, Truth::Known(false)));
        }
        let difference = self.body.subtract(&number, amount);
        let result = self.body.choose_number(&borrows, &number, &difference);
        self.write(register, &result);
        self.write_flag(borrows);
    }

    fn multiply(&mut self, a: Reg, b: Reg) {
        // A comparison is cheaper than the high half of a product.
        for (known, other) in [(a, b), (b, a)] {
            let factor = self.read(known).value().filter(|&factor| factor > 1);
            if let Some(factor) = factor.filter(|_| self.seen().limbs_after(a) <= 1) {
                self.bound(other, largest(1) / factor);
            }
            if self.seen().bits_before(other) == BITS_WITH_CARRY {
                self.bound(other, (1 << BITS_WITH_CARRY) - 1);
            }
        }
        let factors = [self.read(a), self.read(b)];
        let product = self.body.multiply(&factors[0], &factors[1]);
        self.write_checked(a, product);
    }

    /// A divisor that never varied may still depend on the input, so only a power of two is taken as known.
    fn read_divisor(&mut self, register: Reg) -> Number {
        if let Some(power) = self.seen().power_before(register) {
            let actual = self.read(register);
            let usual = self.assumed(&actual, power);
            return self.path.registers[register.index()].insert(usual).clone();
        }
        let divisor = self.read_limbs(register, 1);
        let is_zero = self.body.fits(&divisor, 0);
        self.guard_not(&is_zero);
        self.body.choose_number(&is_zero, &Number::known(1), &divisor)
    }

    /// Also writes the flag. A quotient that has had fewer `limbs` than the dividend, as in a product's remainder, saves
    /// a division.
    fn divide(&mut self, register: Reg, divisor: &Number, limbs: usize) -> [Number; 2] {
        let number = self.read(register);
        let is_top_below = number.limb_count() > limbs.max(1) && !divisor.value().is_some_and(u128::is_power_of_two);
        if is_top_below {
            let is_below = self.body.below(&number.limb(number.limb_count() - 1), &divisor.limb(0));
            self.guard(&is_below);
        }
        let [quotient, remainder] = self.body.divide(&number, divisor, is_top_below);
        let is_exact = self.body.fits(&remainder, 0);
        let is_inexact = self.body.not(&is_exact);
        self.write_flag(is_inexact);
        [quotient, remainder]
    }
}
