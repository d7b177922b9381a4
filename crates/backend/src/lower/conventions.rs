//! Chooses the form in which each value crosses a jump, a call or a return.
//!
//! Values that may be negative are gathered into *webs* along the additions, comparisons and crossings that join them.
//! A web is biased when its members are more often needed signed than unsigned, and all its crossings share the
//! bias, so that counters, their limits and their differences need no conversion.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::analysis::{CallGraph, Interval, Loops, Range, Ranges};
use crate::int::{Int, pow2};
use crate::ir::*;

/// A bias up to this is one digit.
const SMALL_BIAS: i64 = 143;

/// A number within `bounds` crosses as the natural that lacks `offset` of it.
pub struct Crossing {
    pub view: View,
    pub offset: Int,
    pub bounds: Interval,
}

#[derive(Clone, Default)]
struct Web {
    /// Signed uses less unsigned ones, by frequency.
    signedness: f32,
    /// Uses in products less values that arrive unsigned, by frequency.
    products: f32,
    low: Int,
}

pub struct Conventions {
    /// Where each function's members start: its values, then its results.
    starts: PrimaryMap<FuncId, (usize, usize)>,
    /// For each member, the key of its web.
    roots: FxHashMap<usize, usize>,
    webs: FxHashMap<usize, Web>,
}

impl Conventions {
    pub fn new(
        program: &Program,
        ranges: &Ranges,
        graph: &CallGraph,
        calls: &SecondaryMap<FuncId, f32>,
    ) -> Conventions {
        let mut count = 0;
        let starts = program.functions.values().map(|function| {
            let (values, results) = (count, count + function.value_count());
            count = results + function.result_widths.len();
            (values, results)
        });
        let starts = starts.collect();
        let mut survey = Survey { program, ranges, members: FxHashMap::default(), links: Vec::new(), starts };
        graph.callees_first().for_each(|id| survey.function(id, calls[id]));
        let mut linked = UnionFind::new(count);
        survey.links.into_iter().for_each(|(a, b)| _ = linked.union(a, b));
        let mut conventions =
            Conventions { starts: survey.starts, roots: FxHashMap::default(), webs: FxHashMap::default() };
        let mut members: Vec<_> = survey.members.into_iter().collect();
        members.sort_unstable_by_key(|member| member.0);
        for (member, votes) in members {
            let root = linked.find_mut(member);
            conventions.roots.insert(member, root);
            let web = conventions.webs.entry(root).or_default();
            web.signedness += votes.signedness;
            web.products += votes.products;
            web.low = votes.low.min(web.low.clone());
        }
        conventions
    }

    fn crossing(&self, member: usize, range: Range) -> Crossing {
        let web = self.roots.get(&member).map(|root| &self.webs[root]);
        let Some(web) = web.filter(|web| web.signedness > 0.0 && range.may_be_negative()) else {
            return Crossing { view: View::Unsigned, offset: Int::ZERO, bounds: range.unsigned };
        };
        let offset = match (&web.low).min(&range.signed.low) {
            low if *low >= Int::from(-SMALL_BIAS) => low.clone(),
            // This bias is also congruent to zero, so a product can use the node as it is.
            _ if web.products > 0.0 && range.width <= 32 => -pow2(range.width),
            _ => -pow2(range.width - 1),
        };
        Crossing { view: View::Signed, offset, bounds: range.signed }
    }

    pub fn of_value(&self, id: FuncId, value: Value, range: Range) -> Crossing {
        self.crossing(self.starts[id].0 + value.index(), range)
    }

    pub fn of_result(&self, id: FuncId, index: usize, range: Range) -> Crossing {
        self.crossing(self.starts[id].1 + index, range)
    }
}

struct Survey<'a> {
    program: &'a Program,
    ranges: &'a Ranges,
    starts: PrimaryMap<FuncId, (usize, usize)>,
    members: FxHashMap<usize, Web>,
    links: Vec<(usize, usize)>,
}

impl Survey<'_> {
    fn enrol(&mut self, member: usize, range: Range) -> Option<usize> {
        range.may_be_negative().then(|| {
            self.members.entry(member).or_default().low = range.signed.low;
            member
        })
    }

    /// The value as a member of a web, unless it is a constant or never negative.
    fn value(&mut self, id: FuncId, value: Value) -> Option<usize> {
        let function = &self.program[id];
        let range = (!function.is_constant(value)).then(|| self.ranges.of(id).defined(function, value))?;
        self.enrol(self.starts[id].0 + value.index(), range)
    }

    fn result(&mut self, id: FuncId, index: usize) -> Option<usize> {
        self.enrol(self.starts[id].1 + index, self.ranges.result(id, index, self.program[id].result_widths[index]))
    }

    fn link(&mut self, id: FuncId, value: Value, other: Option<usize>) {
        let member = self.value(id, value);
        self.links.extend(member.zip(other));
    }

    fn link_values(&mut self, id: FuncId, value: Value, other_id: FuncId, other: Value) {
        let other = self.value(other_id, other);
        self.link(id, value, other);
    }

    fn vote(&mut self, id: FuncId, values: &[Value], signedness: f32, products: f32) {
        for &value in values {
            if let Some(web) = self.value(id, value).and_then(|member| self.members.get_mut(&member)) {
                web.signedness += signedness;
                web.products += products;
            }
        }
    }

    fn function(&mut self, id: FuncId, calls: f32) {
        let (function, ranges) = (&self.program[id], self.ranges.of(id));
        let loops = Loops::new(function, &ranges.facts.cfg);
        for block in function.block_ids().filter(|&block| ranges.is_reached(block)) {
            function[block].insts.iter().for_each(|inst| self.inst(id, inst, calls * loops.frequency(block)));
            let terminator = &function[block].terminator;
            for (index, &arg) in terminator.args.iter().enumerate() {
                match terminator.kind {
                    TerminatorKind::Jump => {
                        self.link_values(id, arg, id, function[terminator.targets[0]].params[index])
                    }
                    TerminatorKind::Return => {
                        let result = self.result(id, index);
                        self.link(id, arg, result);
                    }
                    _ => {}
                }
            }
        }
    }

    fn inst(&mut self, id: FuncId, Inst { op, args, results, .. }: &Inst, weight: f32) {
        let sign = |signed: bool| if signed { weight } else { -weight };
        match *op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub, flags) => {
                args.iter().for_each(|&arg| self.link_values(id, arg, id, results[0]));
                if !flags.is_empty() {
                    self.vote(id, results, sign(!flags.contains(WrapFlags::NUW)), 0.0);
                }
            }
            Op::Binary(BinaryOp::Mul, _) if !self.program[id].is_constant(args[1]) => self.vote(id, args, 0.0, weight),
            Op::Binary(BinaryOp::Mul | BinaryOp::Shl, _) | Op::Trunc => {}
            Op::Binary(BinaryOp::AShr, _) | Op::SExt => {
                self.vote(id, &args[..1], weight, 0.0);
                self.vote(id, results, weight, 0.0);
            }
            Op::Compare(predicate) => {
                self.link_values(id, args[0], id, args[1]);
                if let Predicate::Less(view) | Predicate::LessOrEqual(view) = predicate {
                    self.vote(id, args, sign(view == View::Signed), 0.0);
                }
            }
            Op::Offset { flags, .. } => {
                self.vote(id, &[args[0], results[0]], -weight, 0.0);
                self.vote(id, &args[1..], if flags == WrapFlags::NSW { weight } else { 0.0 }, 0.0);
            }
            Op::Call(callee) => {
                args.iter()
                    .zip(self.program[callee].params())
                    .for_each(|(&arg, &param)| self.link_values(id, arg, callee, param));
                for (index, &value) in results.iter().enumerate() {
                    let result = self.result(callee, index);
                    self.link(id, value, result);
                }
            }
            _ => {
                self.vote(id, args, -weight, 0.0);
                self.vote(id, results, -weight / 2.0, -weight);
            }
        }
    }
}
