//! Rewrites each step in the light of what registers and cells are known to hold.
//!
//! No rewrite changes what any register or cell holds after the step, or the flag where it is live, and none makes
//! code longer. So one analysis serves the whole pass, and what loses its readers is left for dead-code removal.

use smallvec::{SmallVec, smallvec};
use topdeck_machine::Instruction::*;
use topdeck_machine::{Instruction, Reg};

use super::body::{Body, constant, moves_onto_itself, registers};
use super::cost::{digit_count, step_size};
use super::effects::{FLAG, Liveness, effects, with_operands};
use super::values::{Context, Knowledge, Value, analyse};
use crate::code::Step;
use crate::int::Int;

const R0: Reg = Reg::R0;
const ONE_DIGIT: u128 = Instruction::BASE as u128;

type Rewrite = SmallVec<[Step; 2]>;

pub fn propagate(body: &mut Body, context: Context) -> bool {
    let liveness = Liveness::new(body, context.signatures);
    let on_entry = analyse(body, context);
    let mut changed = false;
    for (block, knowledge) in body.blocks.iter_mut().zip(on_entry) {
        let Some(mut knowledge) = knowledge else { continue };
        let live = liveness.through(block, context.signatures);
        let mut steps = std::mem::take(&mut block.steps).into_iter().enumerate().peekable();
        while let Some((index, (step, place))) = steps.next() {
            let site = Site { knowledge: &knowledge, context, flag_is_free: live[index + 1] & FLAG == 0 };
            let pair = steps.peek().and_then(|(_, (next, _))| site.rewrite_pair(&step, next));
            if pair.is_some() {
                steps.next();
            }
            let rewrite = pair.unwrap_or_else(|| site.rewrite(&step));
            changed |= rewrite[..] != [step];
            for step in rewrite {
                knowledge.apply(&step, context);
                block.steps.push((step, place));
            }
        }
    }
    changed
}

/// The point just before a step.
struct Site<'a> {
    knowledge: &'a Knowledge,
    context: Context<'a>,
    flag_is_free: bool,
}

impl Site<'_> {
    fn rewrite(&self, step: &Step) -> Rewrite {
        let step = match *step {
            Step::Constant(ref number) => return self.build(number).unwrap_or_else(|| smallvec![step.clone()]),
            Step::Plain(instruction) => self.simplify(instruction),
            Step::OutputError(register) => Some(Step::OutputError(self.knowledge.original(register))),
            _ => Some(step.clone()),
        };
        step.into_iter().filter(|step| !moves_onto_itself(step)).collect()
    }

    /// An address of the form `register + constant` is often at hand, or one step from what r0 holds.
    fn rewrite_pair(&self, first: &Step, second: &Step) -> Option<Rewrite> {
        let (Step::Constant(number), &Step::Plain(Add(R0, base))) = (first, second) else { return None };
        let sum = self.knowledge.value(base).plus(Value::of(number.try_into().ok()?)).filter(|_| base != R0)?;
        self.reach(sum)
    }

    fn simplify(&self, instruction: Instruction) -> Option<Step> {
        let known = self.knowledge;
        let writes_flag = effects(&Step::Plain(instruction), &[]).writes & FLAG != 0;
        let result = known.result(instruction, self.context.fixed).filter(|_| self.flag_is_free || !writes_flag);
        if let Some((register, value)) = result {
            let is_next = known.value(register).plus(Value::of(1)) == Some(value);
            let holder = known.holder(value);
            match (value.number(), holder) {
                _ if known.value(register) == value => return None,
                (Some(number @ 0..ONE_DIGIT), _) if register == R0 => return Some(constant(number)),
                (Some(0), _) => return Some(Step::Plain(Zero(register))),
                (Some(_), Some(R0) | None) if is_next => return Some(Step::Plain(Add1(register))),
                (_, Some(holder)) if !matches!(instruction, Move(..) | Add1(_)) => {
                    return Some(Step::Plain(Move(register, holder)));
                }
                _ => {}
            }
        }
        let simpler = match instruction {
            Store(address, value) if known.cell(known.value(address)) == Some(known.value(value)) => return None,
            Mult(_, b) if known.number(b) == Some(1) => return None,
            Mult(a, b) if known.number(b) == Some(2) => Add(a, a),
            Mult(a, b) if known.number(a) == Some(1) => Move(a, b),
            Add(a, b) if known.number(b) == Some(1) => Add1(a),
            SubCond(a, b) if known.number(b) == Some(1) => Sub1Cond(a),
            FLess(a, b) if known.number(b) == Some(1) => FIsZero(a),
            other => other,
        };
        Some(Step::Plain(with_operands(simpler, |read| known.original(read), |written| written).unwrap_or(simpler)))
    }

    /// A shorter way to put a number in r0 than its digits.
    fn build(&self, number: &Int) -> Option<Rewrite> {
        let (target, digits) = (u128::try_from(number).ok()?, digit_count(number));
        if digits == 1 {
            return (self.knowledge.number(R0) == Some(target)).then(Rewrite::new);
        }
        let rewrite = self.reach(Value::of(target)).or_else(|| self.reach_in_two_steps(target))?;
        (rewrite.iter().map(step_size).sum::<usize>() < digits).then_some(rewrite)
    }

    /// At most one instruction that puts the value in r0.
    fn reach(&self, value: Value) -> Option<Rewrite> {
        if self.knowledge.value(R0) == value {
            return Some(Rewrite::new());
        }
        let copy = self.knowledge.holder(value).map(|holder| Move(R0, holder));
        copy.or_else(|| self.step_to(self.knowledge, value)).map(|instruction| smallvec![Step::Plain(instruction)])
    }

    fn step_to(&self, knowledge: &Knowledge, value: Value) -> Option<Instruction> {
        let plain = registers().flat_map(|other| [Add(R0, other), Mult(R0, other)]);
        let flagging = [Sub1Cond(R0), Halve(R0)].into_iter().chain(registers().skip(1).map(|other| SubCond(R0, other)));
        let mut choices = [Add1(R0)].into_iter().chain(plain).chain(flagging.filter(|_| self.flag_is_free));
        choices.find(|&choice| knowledge.result(choice, self.context.fixed) == Some((R0, value)))
    }

    fn reach_in_two_steps(&self, target: u128) -> Option<Rewrite> {
        registers().skip(1).find_map(|other| {
            let number = self.knowledge.number(other).filter(|&number| number >= ONE_DIGIT)?;
            let small = [target.checked_sub(number), Some(target / number)].into_iter().flatten();
            let starts = small.filter(|&small| small < ONE_DIGIT).map(constant);
            [Step::Plain(Move(R0, other))].into_iter().chain(starts).find_map(|start| {
                let mut knowledge = self.knowledge.clone();
                knowledge.apply(&start, self.context);
                Some(smallvec![start, Step::Plain(self.step_to(&knowledge, Value::of(target))?)])
            })
        })
    }
}
