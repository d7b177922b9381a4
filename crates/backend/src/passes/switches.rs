//! Turns each switch into comparisons and jump tables.

use crate::int::*;
use crate::ir::{BinaryOp, Block, Builder, Function, Predicate, Program, TerminatorKind, Value, View};
use crate::{Error, Level, Options};

/// A table costs about three comparisons.
const MIN_TABLE_RUNS: usize = 5;
/// The most entries that a table may have for each run. An entry is as long as half a comparison, but costs no step.
const ENTRIES_FOR_SIZE: usize = 2;
const ENTRIES_FOR_SPEED: usize = 8;
/// The most runs that are tested one by one. Halving them saves steps, but takes a comparison of its own.
const CHAIN_FOR_SIZE: usize = 12;
const CHAIN_FOR_SPEED: usize = 2;

/// Consecutive cases with one target.
struct Run {
    first: Int,
    last: Int,
    target: Block,
}

struct Switch {
    value: Value,
    /// `None` if no value can miss every case.
    default: Option<Block>,
    level: Level,
}

pub fn expand_switches(program: &mut Program, options: &Options) -> Result<(), Error> {
    program.functions.values_mut().for_each(|function| expand(function, options.level));
    Ok(())
}

fn expand(function: &mut Function, level: Level) {
    for block in function.block_ids() {
        let terminator = function[block].terminator.clone();
        let TerminatorKind::Switch(mut cases) = terminator.kind else { continue };
        cases.sort();
        let mut runs: Vec<Run> = Vec::new();
        for (number, target) in cases {
            let target = destination(function, terminator.targets[target]);
            match runs.last_mut() {
                Some(run) if run.target == target && &run.last + 1 == number => run.last = number,
                _ => runs.push(Run { first: number.clone(), last: number, target }),
            }
        }
        let default = &function[terminator.targets[0]];
        let is_possible =
            runs.is_empty() || !default.insts.is_empty() || default.terminator.kind != TerminatorKind::Unreachable;
        let switch = Switch { value: terminator.args[0], default: is_possible.then_some(terminator.targets[0]), level };
        switch.search(&mut Builder { function, block, loc: terminator.loc }, &runs);
    }
}

/// Looks through an empty edge block, so that cases with one body are seen to be alike.
fn destination(function: &Function, edge: Block) -> Block {
    let data = &function[edge];
    if data.insts.is_empty() && data.terminator.kind == TerminatorKind::Jump && data.terminator.args.is_empty() {
        data.terminator.targets[0]
    } else {
        edge
    }
}

impl Switch {
    fn search(&self, builder: &mut Builder, runs: &[Run]) {
        if self.suits_table(runs) {
            self.table(builder, runs);
        } else if runs.len() <= if self.level.for_size() { CHAIN_FOR_SIZE } else { CHAIN_FOR_SPEED } {
            self.chain(builder, runs);
        } else {
            let (lower, upper) = runs.split_at(runs.len() / 2);
            let is_lower = builder.compare_with(Predicate::Less(View::Unsigned), self.value, upper[0].first.clone());
            for (block, half) in builder.branch(is_lower).into_iter().zip([lower, upper]) {
                builder.block = block;
                self.search(builder, half);
            }
        }
    }

    fn suits_table(&self, runs: &[Run]) -> bool {
        let entries_for_each = if self.level.for_size() { ENTRIES_FOR_SIZE } else { ENTRIES_FOR_SPEED };
        runs.len() >= MIN_TABLE_RUNS
            && &runs[runs.len() - 1].last - &runs[0].first < Int::from(runs.len() * entries_for_each)
    }

    /// Goes on in a block that only values from `first` to `last` reach, and returns the block for the others.
    fn test(&self, builder: &mut Builder, index: Value, first: &Int, last: &Int) -> Block {
        let inside = match first == last {
            true => builder.compare_with(Predicate::Equal, self.value, first.clone()),
            false => builder.compare_with(Predicate::LessOrEqual(View::Unsigned), index, last - first),
        };
        let [yes, no] = builder.branch(inside);
        builder.block = yes;
        no
    }

    fn chain(&self, builder: &mut Builder, runs: &[Run]) {
        let (tested, otherwise) = match self.default {
            Some(default) => (runs, default),
            None => (&runs[..runs.len() - 1], runs[runs.len() - 1].target),
        };
        for run in tested {
            let index = builder.with(BinaryOp::Add, self.value, -&run.first);
            let next = self.test(builder, index, &run.first, &run.last);
            builder.jump(run.target, &[]);
            builder.block = next;
        }
        builder.jump(otherwise, &[]);
    }

    fn table(&self, builder: &mut Builder, runs: &[Run]) {
        let (first, last) = (&runs[0].first, &runs[runs.len() - 1].last);
        let index = builder.with(BinaryOp::Add, self.value, -first);
        if let Some(default) = self.default {
            let outside = self.test(builder, index, first, last);
            Builder { function: builder.function, block: outside, loc: builder.loc }.jump(default, &[]);
        }
        let position = |number: &Int| (number - first).to_u64().unwrap_or(0) as usize;
        let mut entries = vec![self.default.unwrap_or(runs[0].target); position(last) + 1];
        runs.iter().for_each(|run| entries[position(&run.first)..=position(&run.last)].fill(run.target));
        let mut targets = entries.clone();
        targets.sort_unstable();
        targets.dedup();
        let entries = entries.iter().map(|entry| targets.partition_point(|target| target < entry)).collect();
        let edges: Vec<Block> = targets.iter().map(|_| builder.function.add_block(&[])).collect();
        builder.terminate(TerminatorKind::Table(entries), &[index], &edges);
        for (edge, target) in edges.into_iter().zip(targets) {
            builder.block = edge;
            builder.jump(target, &[]);
        }
    }
}
