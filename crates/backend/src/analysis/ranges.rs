//! The range of every value in the program.
//!
//! A *summary* is the range of a parameter, of a result, or of all that is stored in a field. Summaries start empty
//! and grow. A function is solved for the summaries as they stand, by sweeps that widen at loop headers and then
//! narrow, and is solved again when one that it reads has grown. When nothing grows any more, every range holds, by
//! induction over a run. A value's range at its definition is narrowed at each use by the facts that hold there.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::facts::Facts;
use super::transfer::{assume, transfer};
use super::{CallGraph, Interval, Range};
use crate::int::Int;
use crate::ir::*;

/// How often a range may grow before it is widened.
const FREE_GROWTH: u8 = 2;
/// How often it may grow while the tests that end its loop still hold the widening back.
const LIMITED_GROWTH: u8 = 6;
const NARROWING_SWEEPS: usize = 3;
/// After this many iterations a summary that grows becomes full, and after twice as many all do.
const PATIENCE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Summary {
    Param(FuncId, usize),
    Result(FuncId, usize),
    /// With the width of the accesses.
    Field(Field, u32),
}

/// `None` for a value that is never computed.
type ValueRanges = SecondaryMap<Value, Option<Range>>;

pub struct Ranges {
    functions: PrimaryMap<FuncId, FunctionRanges>,
    summaries: FxHashMap<Summary, (Range, u8)>,
    given_up: bool,
}

pub struct FunctionRanges {
    pub facts: Facts,
    values: ValueRanges,
    reached: SecondaryMap<Block, bool>,
}

impl Ranges {
    pub fn new(program: &mut Program, memory: u64) -> Ranges {
        let pointer_width = program.pointer_width;
        let unsolved = |function: &mut Function| FunctionRanges {
            facts: Facts::new(function, pointer_width, memory),
            values: SecondaryMap::new(),
            reached: SecondaryMap::new(),
        };
        let functions = program.functions.values_mut().map(unsolved).collect();
        let mut ranges = Ranges { functions, summaries: FxHashMap::default(), given_up: false };
        let order: Vec<FuncId> = CallGraph::new(program).callees_first().rev().collect();
        let readers = ranges.start_summaries(program, &order);
        let mut stale = SecondaryMap::with_default(true);
        for iteration in 0.. {
            if iteration == 2 * PATIENCE {
                ranges.given_up = true;
                stale = SecondaryMap::with_default(true);
            }
            for &id in &order {
                if std::mem::take(&mut stale[id]) {
                    for (summary, range) in ranges.solve(id, &program[id]) {
                        if ranges.grow(summary, &range, iteration >= PATIENCE) {
                            readers.get(&summary).into_iter().flatten().for_each(|reader| stale[*reader] = true);
                        }
                    }
                }
            }
            if order.iter().all(|id| !stale[*id]) {
                break;
            }
        }
        ranges
    }

    /// Gives fields their initial contents, and returns the functions that read each summary.
    fn start_summaries(&mut self, program: &Program, order: &[FuncId]) -> FxHashMap<Summary, Vec<FuncId>> {
        let mut readers: FxHashMap<Summary, Vec<FuncId>> = FxHashMap::default();
        let mut field_widths = FxHashMap::default();
        let mut mixed = vec![Field::ANY, Field::TABLE];
        for &id in order {
            let function = &program[id];
            let mut read = |summary| readers.entry(summary).or_default().push(id);
            (0..function.params().len()).for_each(|index| read(Summary::Param(id, index)));
            for inst in function.insts() {
                let (field, width) = match inst.op {
                    Op::Call(callee) => {
                        (0..inst.results.len()).for_each(|index| read(Summary::Result(callee, index)));
                        continue;
                    }
                    Op::LoadCell(field) => {
                        read(Summary::Field(field, function.width(inst.results[0])));
                        (field, function.width(inst.results[0]))
                    }
                    Op::StoreCell(field) => (field, function.width(inst.args[1])),
                    _ => continue,
                };
                if *field_widths.entry(field).or_insert(width) != width {
                    mixed.push(field);
                }
            }
        }
        mixed.sort_unstable();
        for &summary in readers.keys() {
            if let Summary::Field(field, width) = summary {
                let (low, high) = program.fields[field].clone();
                let tracked = mixed.binary_search(&field).is_err();
                let start = if tracked { Range::wrapping(&Interval { low, high }, width) } else { Range::full(width) };
                self.summaries.insert(summary, (start, 0));
            }
        }
        readers
    }

    fn grow(&mut self, summary: Summary, range: &Range, to_full: bool) -> bool {
        let Some((known, growths)) = self.summaries.get_mut(&summary) else {
            self.summaries.insert(summary, (range.clone(), 0));
            return !self.given_up;
        };
        let joined = known.join(range);
        if joined == *known || self.given_up {
            return false;
        }
        *growths += 1;
        *known = match *growths > FREE_GROWTH {
            _ if to_full => Range::full(range.width),
            true => known.widen(&joined),
            false => joined,
        };
        true
    }

    fn summary(&self, summary: Summary, width: u32) -> Option<Range> {
        if self.given_up { Some(Range::full(width)) } else { self.summaries.get(&summary).map(|known| known.0.clone()) }
    }

    /// Solves one function, and returns what it adds to the summaries.
    fn solve(&mut self, id: FuncId, function: &Function) -> FxHashMap<Summary, Range> {
        let (values, reached) = Solver::new(self, id, function).run();
        let solved = &mut self.functions[id];
        (solved.values, solved.reached) = (values, reached);
        let mut found: FxHashMap<Summary, Range> = FxHashMap::default();
        for block in function.block_ids().filter(|&block| solved.is_reached(block)) {
            let mut add = |summary, value| {
                if let Some(range) = narrowed(&solved.facts, &solved.values, value, block) {
                    found.entry(summary).and_modify(|known| *known = known.join(&range)).or_insert(range);
                }
            };
            for Inst { op, args, .. } in &function[block].insts {
                match *op {
                    Op::Call(callee) => {
                        args.iter().enumerate().for_each(|(at, &arg)| add(Summary::Param(callee, at), arg))
                    }
                    Op::StoreCell(field) => add(Summary::Field(field, function.width(args[1])), args[1]),
                    _ => {}
                }
            }
            if function[block].terminator.kind == TerminatorKind::Return {
                function[block]
                    .terminator
                    .args
                    .iter()
                    .enumerate()
                    .for_each(|(at, &arg)| add(Summary::Result(id, at), arg));
            }
        }
        found
    }

    pub fn of(&self, id: FuncId) -> &FunctionRanges {
        &self.functions[id]
    }

    pub fn result(&self, id: FuncId, index: usize, width: u32) -> Range {
        self.summary(Summary::Result(id, index), width).unwrap_or_else(|| Range::full(width))
    }
}

impl FunctionRanges {
    /// What follows from the function itself, whatever its arguments and memory hold.
    pub fn alone(function: &mut Function, pointer_width: u32) -> FunctionRanges {
        let facts = Facts::new(function, pointer_width, u64::MAX);
        let unsolved = FunctionRanges { facts, values: SecondaryMap::new(), reached: SecondaryMap::new() };
        let mut ranges = Ranges { functions: vec![unsolved].into(), summaries: FxHashMap::default(), given_up: true };
        ranges.solve(FuncId(0), function);
        ranges.functions.into_iter().next().expect("there is one function").1
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.reached[block]
    }

    /// The range of a value at its definition.
    pub fn defined(&self, function: &Function, value: Value) -> Range {
        self.values[value].clone().unwrap_or_else(|| Range::full(function.width(value)))
    }

    /// The range of a value in a block.
    pub fn at(&self, function: &Function, value: Value, block: Block) -> Range {
        narrowed(&self.facts, &self.values, value, block).unwrap_or_else(|| self.defined(function, value))
    }
}

fn narrowed(facts: &Facts, values: &ValueRanges, value: Value, block: Block) -> Option<Range> {
    narrow(facts, values, value, block, values[value].clone()?)
}

/// What the facts about a value leave of a range.
fn narrow(facts: &Facts, values: &ValueRanges, value: Value, block: Block, range: Range) -> Option<Range> {
    facts.about(value, block).try_fold(range, |range, fact| {
        let other = values[fact.other].as_ref()?;
        let Some(addend) = &fact.addend else { return assume(fact.predicate, &range, other, fact.is_left) };
        let width = range.width;
        let sum = transfer(&Op::plain(BinaryOp::Add), &[range.clone(), addend.clone()], width);
        let sum = assume(fact.predicate, &sum, other, fact.is_left)?;
        range.meet(&transfer(&Op::plain(BinaryOp::Sub), &[sum, addend.clone()], width))
    })
}

struct Solver<'a> {
    program: &'a Ranges,
    id: FuncId,
    function: &'a Function,
    facts: &'a Facts,
    values: ValueRanges,
    growths: SecondaryMap<Value, u8>,
    reached: SecondaryMap<Block, bool>,
    /// For each value, the blocks whose work depends on its range.
    dependents: SecondaryMap<Value, SmallVec<[Block; 2]>>,
    stale: SecondaryMap<Block, bool>,
    narrowing: bool,
}

impl<'a> Solver<'a> {
    fn new(program: &'a Ranges, id: FuncId, function: &'a Function) -> Solver<'a> {
        let facts = &program.of(id).facts;
        let constant = |value| function.constant(value).map(|number| Range::constant(number, function.width(value)));
        let values = function.values().map(|value| (value, constant(value))).collect();
        let mut dependents: SecondaryMap<Value, SmallVec<_>> = SecondaryMap::new();
        for &block in &facts.cfg.order {
            let data = &function[block];
            // The arguments of a jump are read when its target's parameters are worked out.
            let terminator_reader =
                if data.terminator.kind == TerminatorKind::Jump { data.terminator.targets[0] } else { block };
            let reads = data.insts.iter().flat_map(|inst| &inst.args).map(|arg| (arg, block));
            for (&value, reader) in reads.chain(data.terminator.args.iter().map(|arg| (arg, terminator_reader))) {
                for read in facts.about(value, block).map(|fact| fact.other).chain([value]) {
                    if !function.is_constant(read) && dependents[read].last() != Some(&reader) {
                        dependents[read].push(reader);
                    }
                }
            }
        }
        let blocks = SecondaryMap::new();
        let growths = SecondaryMap::new();
        Solver {
            program,
            id,
            function,
            facts,
            values,
            growths,
            reached: blocks.clone(),
            dependents,
            stale: blocks,
            narrowing: false,
        }
    }

    fn run(mut self) -> (ValueRanges, SecondaryMap<Block, bool>) {
        self.reach(Block::ENTRY);
        while self.sweep() {}
        self.narrowing = true;
        for block in self.function.block_ids() {
            self.stale[block] = self.is_header(block);
        }
        for _ in 0..NARROWING_SWEEPS {
            self.sweep();
        }
        (self.values, self.reached)
    }

    fn is_header(&self, block: Block) -> bool {
        let cfg = &self.facts.cfg;
        cfg.predecessors(block).last().is_some_and(|&last| cfg.rank(last) >= cfg.rank(block))
    }

    fn reach(&mut self, block: Block) {
        self.reached[block] = true;
        self.stale[block] = true;
        if self.function[block].terminator.kind == TerminatorKind::Jump {
            self.stale[self.function[block].terminator.targets[0]] = true;
        }
    }

    /// Visits the stale blocks, and says whether there were any.
    fn sweep(&mut self) -> bool {
        let mut any = false;
        for &block in &self.facts.cfg.order {
            if self.stale[block] && self.reached[block] {
                self.visit(block);
                any = true;
            }
        }
        any
    }

    fn at(&self, value: Value, block: Block) -> Option<Range> {
        narrowed(self.facts, &self.values, value, block)
    }

    fn visit(&mut self, block: Block) {
        let data = &self.function[block];
        self.stale[block] = false;
        for (index, &param) in data.params.iter().enumerate() {
            let range = if block == Block::ENTRY {
                self.program.summary(Summary::Param(self.id, index), self.function.width(param))
            } else {
                let sources = self.facts.cfg.predecessors(block).iter().filter(|&&source| self.reached[source]);
                sources
                    .filter_map(|&source| self.at(self.function[source].terminator.args[index], source))
                    .reduce(|a, b| a.join(&b))
            };
            let range = range.map(|range| self.widened(block, index, range));
            self.update(param, range);
        }
        for inst in &data.insts {
            for (index, &result) in inst.results.iter().enumerate() {
                let range = self.evaluate(inst, index, block);
                self.update(result, range);
            }
        }
        // Uses in this block have seen the new ranges, but the parameters of a header may depend on them.
        self.stale[block] &= self.is_header(block);
        let outcome =
            (data.terminator.kind == TerminatorKind::Branch).then(|| self.at(data.terminator.args[0], block)).flatten();
        let never = outcome.and_then(|range| range.unsigned.single().map(|truth| usize::from(*truth == Int::ONE)));
        for (index, &target) in data.terminator.targets.iter().enumerate() {
            if never != Some(index) && !self.reached[target] {
                self.reach(target);
            }
        }
    }

    fn evaluate(&self, inst: &Inst, index: usize, block: Block) -> Option<Range> {
        let width = self.function.width(inst.results[index]);
        let op = match inst.op {
            Op::Call(callee) => return self.program.summary(Summary::Result(callee, index), width),
            Op::LoadCell(field) => return self.program.summary(Summary::Field(field, width), width),
            Op::Binary(BinaryOp::Sub, _)
                if self.facts.is_ordered(inst.args[1], inst.args[0], View::Unsigned, block) =>
            {
                &Op::Binary(BinaryOp::Sub, WrapFlags::NUW)
            }
            ref op => op,
        };
        let args: SmallVec<[Range; 2]> = inst.args.iter().map(|&arg| self.at(arg, block)).collect::<Option<_>>()?;
        if matches!(op, Op::Binary(BinaryOp::Sub, _))
            && self.facts.is_ordered(inst.args[1], inst.args[0], View::Signed, block)
        {
            let difference = args[0].signed.minus(&args[1].signed).meet(&Interval::full(width, View::Unsigned))?;
            return Some(Range::wrapping(&difference, width));
        }
        Some(transfer(op, &args, width))
    }

    /// A header's parameter that keeps growing is widened, at first only as far as the loop's tests allow. A counter
    /// that went further would seem to wrap, and lose its other bound too.
    fn widened(&self, header: Block, index: usize, range: Range) -> Range {
        let param = self.function[header].params[index];
        let is_due = !self.narrowing && self.growths[param] >= FREE_GROWTH && self.is_header(header);
        let Some(known) = self.values[param].as_ref().filter(|_| is_due) else { return range };
        let joined = known.join(&range);
        if joined == *known {
            return joined;
        }
        let (widened, cfg) = (known.widen(&joined), &self.facts.cfg);
        let latches = cfg.predecessors(header).iter().filter(|&&latch| cfg.rank(latch) >= cfg.rank(header));
        let allowed = latches.filter_map(|&latch| {
            let arg = self.function[latch].terminator.args[index];
            let most = if self.function.is_constant(arg) { joined.clone() } else { Range::full(joined.width) };
            narrow(self.facts, &self.values, arg, latch, most)
        });
        let limit = allowed.fold(joined.clone(), |limit, range| limit.join(&range));
        widened.meet(&limit).filter(|_| self.growths[param] < LIMITED_GROWTH).unwrap_or(widened)
    }

    fn update(&mut self, value: Value, range: Option<Range>) {
        let Some(range) = range else { return };
        let next = match &self.values[value] {
            None => range,
            Some(known) if *known == range => return,
            Some(known) if self.narrowing => known.meet(&range).unwrap_or(range),
            Some(known) => known.join(&range),
        };
        if self.values[value].as_ref() != Some(&next) {
            self.values[value] = Some(next);
            self.growths[value] = self.growths[value].saturating_add(1);
            self.dependents[value].iter().for_each(|block| self.stale[*block] = true);
        }
    }
}
