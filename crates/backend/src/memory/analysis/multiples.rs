//! Finds a number that each value, read as signed, is always a multiple of.
//!
//! Every value starts at 0, which says that it is always zero, and falls to a divisor until nothing changes. Wrapping
//! keeps only the factors of two.

use num_integer::gcd;

use super::differences::Differences;
use crate::analysis::{CallGraph, Cfg};
use crate::int::*;
use crate::ir::*;

/// No larger factor is tracked, so the product of two fits.
const LARGEST: u64 = 1 << 30;

/// Gives the factor of a result that is not to be worked out from its operands.
type Given<'a> = &'a dyn Fn(FuncId, &Inst) -> Option<u64>;

pub struct Multiples(PrimaryMap<FuncId, PrimaryMap<Value, u64>>);

/// The largest power of two that divides the number, or zero for zero.
pub fn power_of_two_in(number: u64) -> u64 {
    (number & number.wrapping_neg()).min(LARGEST)
}

fn bounded(factor: u64) -> u64 {
    if factor > LARGEST { power_of_two_in(factor) } else { factor }
}

impl Multiples {
    pub fn new(program: &Program, calls: &CallGraph) -> Multiples {
        Multiples::solve(program, calls, &|_, _| None)
    }

    /// Adds what follows from the factors of differences of pointers. Between two objects, such a factor holds only
    /// modulo their distance. That cancels in any sum that leads back into an object, but not in a mask or a remainder.
    pub fn refined(&self, program: &Program, calls: &CallGraph, differences: &Differences) -> Multiples {
        use BinaryOp::*;
        Multiples::solve(program, calls, &|id, inst| match inst.op {
            Op::Binary(Sub, _) => differences.factor(id, inst.results[0]).map(bounded),
            Op::Binary(Add | Mul | Shl, _) | Op::Select | Op::SExt => None,
            _ => inst.results.first().map(|&result| self.of(id, result)),
        })
    }

    fn solve(program: &Program, calls: &CallGraph, given: Given) -> Multiples {
        let mut multiples = Multiples(program.functions.values().map(factors_of_constants).collect());
        program[program.entry].params().iter().for_each(|param| multiples.0[program.entry][*param] = 1);
        for group in calls.groups.iter().rev() {
            let cfgs: Vec<Cfg> = group.iter().map(|&id| Cfg::new(&program[id])).collect();
            let mut changed = true;
            while std::mem::take(&mut changed) {
                group.iter().zip(&cfgs).for_each(|(&id, cfg)| changed |= multiples.sweep(program, id, cfg, given));
            }
        }
        multiples
    }

    pub fn of(&self, function: FuncId, value: Value) -> u64 {
        self.0[function][value]
    }

    fn lower(&mut self, function: FuncId, value: Value, factor: u64) -> bool {
        let known = &mut self.0[function][value];
        let lowered = gcd(*known, factor);
        std::mem::replace(known, lowered) != lowered
    }

    /// Says whether any parameter changed.
    fn sweep(&mut self, program: &Program, id: FuncId, cfg: &Cfg, given: Given) -> bool {
        let function = &program[id];
        let mut changed = false;
        for &block in &cfg.order {
            for inst in &function[block].insts {
                let factor = given(id, inst).unwrap_or_else(|| self.of_result(id, function, inst));
                for &result in &inst.results {
                    self.lower(id, result, factor);
                }
                if let Op::Call(callee) = inst.op {
                    for (&param, &arg) in program[callee].params().iter().zip(&inst.args) {
                        changed |= self.lower(callee, param, self.of(id, arg));
                    }
                }
            }
            let terminator = &function[block].terminator;
            if terminator.kind == TerminatorKind::Jump {
                for (&param, &arg) in function[terminator.targets[0]].params.iter().zip(&terminator.args) {
                    changed |= self.lower(id, param, self.of(id, arg));
                }
            }
        }
        changed
    }

    fn of_result(&self, id: FuncId, function: &Function, inst: &Inst) -> u64 {
        let arg = |index: usize| self.of(id, inst.args[index]);
        match inst.op {
            Op::Select => gcd(arg(1), arg(2)),
            Op::SExt => arg(0),
            Op::ZExt | Op::Trunc => power_of_two_in(arg(0)),
            Op::Binary(op, flags) => {
                let (a, b) = (arg(0), arg(1));
                let wrapped =
                    |factor| if flags.contains(WrapFlags::NSW) { bounded(factor) } else { power_of_two_in(factor) };
                match op {
                    BinaryOp::Add | BinaryOp::Sub => wrapped(gcd(a, b)),
                    BinaryOp::Mul => wrapped(a * b),
                    BinaryOp::Shl => {
                        let count = function.small_constant(inst.args[1]).unwrap_or(0);
                        wrapped(a << (count % u64::from(function.width(inst.args[0]))).min(LARGEST.ilog2().into()))
                    }
                    BinaryOp::And if a == 0 || b == 0 => 0,
                    BinaryOp::And => power_of_two_in(a).max(power_of_two_in(b)),
                    BinaryOp::Or | BinaryOp::Xor | BinaryOp::URem => power_of_two_in(gcd(a, b)),
                    BinaryOp::SRem => gcd(a, b),
                    BinaryOp::LShr | BinaryOp::AShr if a == 0 => 0,
                    BinaryOp::LShr | BinaryOp::AShr => {
                        let count = function.small_constant(inst.args[1]).filter(|&count| count < 32);
                        count.map_or(1, |count| (power_of_two_in(a) >> count).max(1))
                    }
                    BinaryOp::UDiv | BinaryOp::SDiv => 1,
                }
            }
            _ => 1,
        }
    }
}

fn factors_of_constants(function: &Function) -> PrimaryMap<Value, u64> {
    let factor = |value| {
        let number = function.constant(value).map(|number| number.signed(function.width(value)).abs());
        number.map_or(0, |number| number.to_u64().map_or(1, bounded))
    };
    function.values().map(factor).collect()
}
