//! Turns selects and the logic of conditions into branches.
//!
//! A branch is one step here and there is no pipeline to stall, so LLVM's branch-free forms only add work. Branches
//! also give the range analysis facts, and give `sink` arms to move work into.

use rustc_hash::FxHashMap;

use super::simplify;
use crate::analysis::{Cfg, Loops};
use crate::int::*;
use crate::ir::{BinaryOp, Block, Builder, Function, Inst, Op, Predicate, TerminatorKind, Value, Values};

/// Conditions are taken apart to this depth, since a shared part is tested again for each of its uses.
const MAX_DEPTH: u32 = 6;

pub fn expand_choices(function: &mut Function) {
    expand_selects(function, |width| width > 1);
    short_circuit(function);
    simplify(function);
    expand_selects(function, |_| true);
}

fn expand_selects(function: &mut Function, wanted: impl Fn(u32) -> bool) {
    let mut last: Option<Diamond> = None;
    function.rewrite(|builder, inst| {
        if inst.op != Op::Select || !wanted(builder.width(inst.results[0])) {
            return None;
        }
        let condition = inst.args[0];
        let follows = |diamond: &Diamond| {
            diamond.condition == condition
                && diamond.join == builder.block
                && builder.function[diamond.join].insts.is_empty()
        };
        let diamond = last.take().filter(follows).unwrap_or_else(|| Diamond::new(builder, condition));
        Some(Values::from_slice(&[last.insert(diamond).choose(builder.function, inst)]))
    });
}

/// A branch and its join, shared by neighbouring selects on one condition.
struct Diamond {
    condition: Value,
    arms: [Block; 2],
    join: Block,
    /// What each select so far comes to in each arm.
    chosen: FxHashMap<Value, [Value; 2]>,
}

impl Diamond {
    fn new(builder: &mut Builder, condition: Value) -> Diamond {
        let arms = builder.branch(condition);
        let join = builder.function.add_block(&[]);
        for arm in arms {
            builder.block = arm;
            builder.jump(join, &[]);
        }
        builder.block = join;
        Diamond { condition, arms, join, chosen: FxHashMap::default() }
    }

    fn choose(&mut self, function: &mut Function, select: &Inst) -> Value {
        let values =
            [0, 1].map(|arm| self.chosen.get(&select.args[1 + arm]).map_or(select.args[1 + arm], |chosen| chosen[arm]));
        self.chosen.insert(select.results[0], values);
        self.arms.into_iter().zip(values).for_each(|(arm, value)| function[arm].terminator.args.push(value));
        let param = function.add_value(function.width(values[0]));
        function[self.join].params.push(param);
        param
    }
}

/// A condition as `if first { second } else { third }`.
type Choice = [Value; 3];

fn short_circuit(function: &mut Function) {
    let [no, yes] = [0, 1].map(|truth| function.add_constant(1, truth));
    let as_choice = |inst: &Inst| match (&inst.op, inst.args.as_slice()) {
        (Op::Select, &[condition, a, b]) => Some([condition, a, b]),
        (Op::Binary(BinaryOp::And, _), &[a, b]) => Some([a, b, no]),
        (Op::Binary(BinaryOp::Or, _), &[a, b]) => Some([a, yes, b]),
        (Op::Binary(BinaryOp::Xor, _), &[a, b]) if b == yes => Some([a, no, yes]),
        _ => None,
    };
    let booleans = function.insts().filter(|inst| inst.results.len() == 1 && function.width(inst.results[0]) == 1);
    let choices: FxHashMap<Value, Choice> =
        booleans.filter_map(|inst| Some((inst.results[0], as_choice(inst)?))).collect();
    for block in function.block_ids() {
        let terminator = function[block].terminator.clone();
        if terminator.kind == TerminatorKind::Branch && choices.contains_key(&terminator.args[0]) {
            let mut builder = Builder { function, block, loc: terminator.loc };
            test(&mut builder, &choices, terminator.args[0], [terminator.targets[0], terminator.targets[1]], 0);
        }
    }
}

/// Ends the builder's block with tests that lead to the first target if the condition holds, else to the second.
fn test(builder: &mut Builder, choices: &FxHashMap<Value, Choice>, condition: Value, targets: [Block; 2], depth: u32) {
    if let Some(truth) = builder.function.constant(condition) {
        return builder.jump(targets[usize::from(truth.is_zero())], &[]);
    }
    let Some(&[first, second, third]) = choices.get(&condition).filter(|_| depth < MAX_DEPTH) else {
        for (edge, target) in builder.branch(condition).into_iter().zip(targets) {
            builder.block = edge;
            builder.jump(target, &[]);
        }
        return;
    };
    let arms = [builder.function.add_block(&[]), builder.function.add_block(&[])];
    test(builder, choices, first, arms, depth + 1);
    for (arm, rest) in arms.into_iter().zip([second, third]) {
        builder.block = arm;
        test(builder, choices, rest, targets, depth + 1);
    }
}

/// Where a search tests for equality and then for order, tests for order first. That is one comparison, and then so is
/// equality.
pub fn order_first(function: &mut Function) {
    let (uses, loops) = (function.use_counts(), Loops::new(function, &Cfg::new(function)));
    let is_of_variables = |inst: &&Inst| !inst.args.iter().any(|&arg| function.is_constant(arg));
    let comparisons = function.insts().filter(|inst| matches!(inst.op, Op::Compare(_))).filter(is_of_variables);
    let comparisons: FxHashMap<Value, Inst> = comparisons.map(|inst| (inst.results[0], inst.clone())).collect();
    for block in function.block_ids() {
        let tested = |block: Block| {
            let terminator = &function[block].terminator;
            let inst =
                comparisons.get(terminator.args.first().filter(|_| terminator.kind == TerminatorKind::Branch)?)?;
            let Op::Compare(predicate) = inst.op else { return None };
            Some((predicate, inst, [terminator.targets[0], terminator.targets[1]]))
        };
        let (first, same, unequal) = match tested(block) {
            Some((Predicate::Equal, inst, [same, unequal]) | (Predicate::NotEqual, inst, [unequal, same])) => {
                (inst, same, unequal)
            }
            _ => continue,
        };
        let Some((Predicate::Less(view) | Predicate::LessOrEqual(view), second, [less, greater])) = tested(unequal)
        else {
            continue;
        };
        let (a, b) = (second.args[0], second.args[1]);
        let does_more =
            function[unequal].insts.iter().any(|it| it.results != second.results || uses[it.results[0]] > 1);
        let is_mostly_same = loops.frequency(same) > loops.frequency(unequal);
        if does_more || is_mostly_same || first.args[..] != [a, b] && first.args[..] != [b, a] {
            continue;
        }
        function[unequal].insts.clear();
        for (block, predicate, targets) in
            [(block, Predicate::Less(view), [less, unequal]), (unequal, Predicate::Equal, [same, greater])]
        {
            let builder = &mut Builder { function, block, loc: second.loc };
            let condition = builder.compare(predicate, a, b);
            builder.terminate(TerminatorKind::Branch, &[condition], &targets);
        }
    }
}
