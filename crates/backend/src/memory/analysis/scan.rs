//! Gathers what each instruction says about the classes of its operands.

use rustc_hash::FxHashMap;

use super::choices::FewValues;
use super::classes::{Node, Traits};
use super::multiples::power_of_two_in;
use super::points_to::{Fact, PointsTo, Span};
use crate::analysis::{CallGraph, Cfg};
use crate::int::*;
use crate::ir::*;
use crate::memory::cores::PIXEL_BYTES;
use crate::memory::idioms::{HUGE_OFFSET, SMALL_MASK, constant_offset, count_and_size, mark_of};

/// Numbers up to this may stand in a pointer as marks: those of the first page.
const LARGEST_MARK: u64 = 1 << 12;
/// The same, where it is plainly an address that is compared, as Windows tells a name from a number.
const LARGEST_PLAIN_MARK: u64 = 1 << 16;
pub struct Scan<'a> {
    out: &'a mut PointsTo,
    program: &'a Program,
    calls: &'a CallGraph,
    id: FuncId,
    function: &'a Function,
    definitions: Definitions<'a>,
    few_values: FewValues<'a>,
    /// For each pointer made by offsets, the pointer that they start from.
    origins: FxHashMap<Value, Value>,
    /// For each integer that is an address plus a constant, the pointer.
    addresses: FxHashMap<Value, Node>,
    /// For each value, how many of its uses do something other than store it.
    other_uses: SecondaryMap<Value, u32>,
    /// For each wide value that is only loaded and stored, the first of the nodes for its words.
    words: FxHashMap<Value, Node>,
}

impl<'a> Scan<'a> {
    pub fn new(out: &'a mut PointsTo, program: &'a Program, calls: &'a CallGraph, id: FuncId) -> Scan<'a> {
        let function = &program[id];
        let mut other_uses = function.use_counts();
        let stores = function.insts().filter(|inst| matches!(inst.op, Op::Store));
        stores.for_each(|store| other_uses[store.args[1]] -= 1);
        let (addresses, words, definitions) = (FxHashMap::default(), FxHashMap::default(), function.definitions());
        let (few_values, origins) = (FewValues::new(function), FxHashMap::default());
        Scan { out, program, calls, id, function, definitions, few_values, origins, addresses, other_uses, words }
    }

    pub fn run(mut self) {
        let function = self.function;
        for &block in &Cfg::new(function).order {
            for inst in &function[block].insts {
                if !self.measures_addresses(inst) {
                    self.expose(&inst.args);
                    self.follow_sum(inst);
                }
                self.inst(inst);
            }
            self.terminator(&function[block].terminator);
        }
    }

    fn node(&self, value: Value) -> Node {
        self.out.value(self.id, value)
    }

    fn mark(&mut self, values: &[Value], traits: Traits) {
        for &value in values.iter().filter(|&&value| !self.function.is_constant(value)) {
            self.out.classes.mark(self.node(value), traits);
        }
    }

    /// A constant points to no object, so it joins no class.
    fn flow(&mut self, from: Value, to: Node) {
        if self.function.is_constant(from) {
            return;
        }
        let origin = self.origins.get(&from).map(|&origin| self.node(origin));
        if origin == Some(to) {
            // A pointer that advances in a loop has no end of offsets.
            self.out.classes.unify(self.node(from), to);
        }
        self.out.choices.join(self.node(from), to, origin.is_some());
    }

    /// Records that two pointers have the very same offset.
    fn match_up(&mut self, a: Value, b: Value) {
        self.out.classes.unify(self.node(a), self.node(b));
        self.out.choices.pin(self.node(a));
        self.out.choices.pin(self.node(b));
    }

    fn expose(&mut self, values: &[Value]) {
        for &pointer in values.iter().filter_map(|value| self.addresses.get(value)) {
            self.out.classes.mark(pointer, Traits::READ_AS_INTEGER);
        }
    }

    /// Handles the uses of an address as an integer from which the address cannot be recovered.
    fn measures_addresses(&mut self, inst: &Inst) -> bool {
        let &[a, b] = inst.args.as_slice() else { return false };
        let Some(&pointer) = self.addresses.get(&a) else { return false };
        match (&inst.op, self.addresses.get(&b)) {
            (Op::Binary(BinaryOp::Sub, _), Some(&other)) => {
                self.out.subtracted.push((pointer, other, self.node(inst.results[0])));
                self.mark(&inst.results, Traits::FROM_DISTANCE);
            }
            (Op::Compare(_), Some(&other)) => self.out.compared.push((pointer, other)),
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub, _), None) if self.function.is_constant(b) => {
                self.addresses.insert(inst.results[0], pointer);
                self.follow_sum(inst);
            }
            (Op::Binary(BinaryOp::And, _), None)
                if self.function.small_constant(b).is_some_and(|mask| mask < SMALL_MASK) =>
            {
                self.out.classes.mark(pointer, Traits::ALIGNMENT_SEEN);
            }
            (Op::Compare(_), None) if self.function.is_constant(b) => self.meet_number(pointer, b, LARGEST_PLAIN_MARK),
            _ => return false,
        }
        true
    }

    /// Records that a pointer is made from a number or compared with it.
    fn meet_number(&mut self, pointer: Node, number: Value, largest: u64) {
        self.out.classes.mark(pointer, Traits::UNSCALED);
        if let Some(number) = self.function.small_constant(number).filter(|&number| number <= largest) {
            self.out.facts.push((pointer, Fact::Mark(number)));
        }
    }

    fn inst(&mut self, inst: &Inst) {
        let (args, results) = (inst.args.as_slice(), inst.results.as_slice());
        match inst.op {
            Op::Select => args[1..].iter().for_each(|&arg| self.flow(arg, self.node(results[0]))),
            Op::Compare(_) | Op::Order(_) => {
                for (value, other) in [(args[0], args[1]), (args[1], args[0])] {
                    if self.function.constant(other).is_some_and(|number| !number.is_zero()) {
                        self.meet_number(self.node(value), other, LARGEST_MARK);
                    } else if let Some(number) = self.definitions[other].and_then(|it| mark_of(self.function, it)) {
                        self.meet_number(self.node(value), number, LARGEST_PLAIN_MARK);
                    }
                }
            }
            Op::Offset { scale, .. } if !self.function.is_constant(args[0]) => self.offset(args, results[0], scale),
            Op::Address(object) => {
                let data = &self.program.objects[object];
                self.out.classes.unify(self.node(results[0]), self.out.object(object));
                let traits = match data.owner {
                    _ if data.is_function => return,
                    _ if self.out.is_shared[object] => Traits::HOLDS_SHARED,
                    Some(owner) if self.calls.is_recursive(owner) => Traits::ZEROED | Traits::HOLDS_TRANSIENT,
                    Some(_) => Traits::ZEROED,
                    None => Traits::empty(),
                };
                self.new_object(results[0], traits);
                self.note_alignment(results[0], data.align.into());
            }
            Op::Alloca { align } => {
                self.note_alignment(results[0], align.into());
                self.mark(args, Traits::READ_AS_INTEGER);
                self.new_object(results[0], Traits::ZEROED | Traits::HOLDS_TRANSIENT);
            }
            Op::Boundary(_) => {
                self.new_object(results[0], Traits::ZEROED | Traits::HOLDS_TRANSIENT | Traits::HOLDS_HEAP);
                let heap = self.node(results[0]);
                self.out.classes.unify(heap, self.out.block);
                self.out.classes.allow_stride(heap, 1);
            }
            Op::PtrToInt => {
                self.addresses.insert(results[0], self.node(args[0]));
                self.mark(results, Traits::MADE_FROM_INTEGER | Traits::FROM_ADDRESS);
            }
            Op::IntToPtr if self.function.is_constant(args[0]) => {
                self.meet_number(self.node(results[0]), args[0], LARGEST_PLAIN_MARK)
            }
            Op::Load => self.access(args[0], results[0], true),
            Op::Store => self.access(args[0], args[1], false),
            Op::Copy { .. } => {
                self.match_up(args[0], args[1]);
                self.bulk(args[0], args[2]);
            }
            Op::Fill => {
                self.mark(&args[1..2], Traits::READ_AS_INTEGER);
                self.mark(&args[..1], Traits::ZEROED);
                let length = self.function.small_constant(args[2]).unwrap_or_else(|| self.factor_of_length(args[2]));
                if !length.is_multiple_of((self.program.pointer_width / 8).into()) {
                    self.write_part(self.node(args[0]), length.min(u32::MAX.into()) - 1);
                }
                self.bulk(args[0], args[2]);
            }
            Op::Blind(op) => self.blind(op, args),
            Op::Call(callee) => match self.program[callee].service {
                Some(service) => self.service(service, args, results),
                None => self.call(callee, args, results),
            },
            Op::StackSave | Op::StackRestore | Op::SetJump | Op::LongJump => {}
            _ if self.function.is_dispatcher && args.first() == self.function.params().last() => {}
            _ => self.arithmetic(inst),
        }
    }

    fn arithmetic(&mut self, inst: &Inst) {
        self.mark(&inst.args, Traits::READ_AS_INTEGER);
        self.mark(&inst.results, Traits::MADE_FROM_INTEGER);
    }

    /// Masks and remainders make hashes and paddings, which lead to no other object.
    fn follow_sum(&mut self, inst: &Inst) {
        use BinaryOp::*;
        if matches!(
            inst.op,
            Op::Binary(Add | Sub | Xor | Mul | Shl | SDiv | UDiv | AShr, _) | Op::ZExt | Op::SExt | Op::Trunc
        ) {
            let result = self.node(inst.results[0]);
            let terms: Vec<_> = inst.args.iter().map(|&arg| (self.node(arg), result)).collect();
            self.out.sums.extend(terms);
        }
    }

    fn new_object(&mut self, address: Value, traits: Traits) {
        let home = if traits.intersects(Traits::HOLDS_SHARED) { Traits::HOLDS_SHARED } else { Traits::HOLDS_PRIVATE };
        self.mark(&[address], Traits::HOLDS_OBJECT | home | traits);
    }

    fn note_alignment(&mut self, address: Value, align: u64) {
        if align > u8::MAX.into() {
            self.mark(&[address], Traits::LOW_BYTE_KNOWN);
        }
    }

    /// Records that a constant byte is written so far from an address.
    fn write_part(&mut self, address: Node, distance: u64) {
        let contents = self.out.classes.add(1);
        self.out.classes.mark(contents, Traits::PART_WRITTEN);
        self.out.keep(address, distance, 1, contents);
    }

    fn offset(&mut self, args: &[Value], result: Value, scale: i64) {
        self.origins.insert(result, self.origins.get(&args[0]).copied().unwrap_or(args[0]));
        let (base, index, result) = (self.node(args[0]), args[1], self.node(result));
        let (step, size) = (constant_offset(self.function, index, scale), scale.unsigned_abs());
        match step {
            Some(0..) => {}
            Some(step) => self.out.facts.push((base, Fact::BackStep(step.unsigned_abs()))),
            None => {
                self.mark(&[index], Traits::READ_AS_INTEGER);
                self.out.indices.push((self.node(index), base));
                self.out.facts.extend([(base, Fact::Scale(size)), (base, Fact::BackStep(size))]);
            }
        }
        if let Some(steps) = self.few_steps(args[0], index, scale) {
            let displacements = (steps.len() > 1).then(|| steps.iter().map(|step| step - steps[0]).collect());
            self.out.classes.unify_at(result, base, steps[0]);
            return self.out.choices.derive(base, result, displacements);
        }
        let stride = match (step, size.saturating_mul(self.out.multiples.of(self.id, index))) {
            (Some(step), _) => power_of_two_in(step.unsigned_abs()),
            (None, HUGE_OFFSET..) => power_of_two_in(size),
            (None, stride) => stride,
        };
        self.out.classes.unify(result, base);
        self.out.classes.allow_stride(base, stride);
        self.out.choices.derive(base, result, None);
    }

    /// The distances that an offset may cover, if they are few, and do not simply run through a whole array.
    fn few_steps(&self, base: Value, index: Value, scale: i64) -> Option<Vec<i64>> {
        let step = |number: &Int| (number * scale).signed(self.program.pointer_width).to_i64();
        let steps: Vec<i64> = self.few_values.of(index)?.iter().map(step).collect::<Option<_>>()?;
        let is_whole_array = matches!(self.definitions[base], Some(Inst { op: Op::Address(object), .. })
            if steps.len() > 1 && self.program.objects[*object].size / steps.len() as u64 <= scale.unsigned_abs());
        (!is_whole_array && steps.iter().all(|step| step.unsigned_abs() < HUGE_OFFSET)).then_some(steps)
    }

    fn dereference(&mut self, address: Value) -> Node {
        let public = if self.out.in_allocator[self.id] { Traits::empty() } else { Traits::PUBLIC };
        self.out.classes.mark(self.node(address), Traits::DEREFERENCED | public);
        self.node(address)
    }

    fn access(&mut self, address: Value, value: Value, is_load: bool) {
        let (address, contents) = (self.dereference(address), self.node(value));
        let (size, word) = (u64::from(self.function.width(value) / 8), u64::from(self.program.pointer_width / 8));
        self.out.spans.push(Span { address, size, is_load });
        // LLVM copies a small struct as one wide integer, which must not mix up the pointers in it.
        if is_load && size > word && size.is_multiple_of(word) && self.other_uses[value] == 0 {
            self.words.insert(value, self.out.classes.add((size / word) as usize));
        }
        if let Some(first) = self.words.get(&value) {
            for index in 0..size / word {
                self.out.keep(address, index * word, word, first.plus(index as usize));
            }
        } else if !self.function.is_constant(value) {
            self.out.keep(address, 0, size, contents);
            self.out.choices.pin(contents);
        } else if size < word {
            (0..size).for_each(|distance| self.write_part(address, distance));
        }
    }

    fn bulk(&mut self, address: Value, length: Value) {
        let address = self.dereference(address);
        self.out.choices.pin(address);
        let size = self.function.small_constant(length).map(|size| size.min(u32::MAX.into()));
        let factor = size.unwrap_or_else(|| self.factor_of_length(length));
        if size.is_none() {
            self.mark(&[length], Traits::READ_AS_INTEGER);
            self.out.classes.allow_stride(address, factor);
        }
        if factor != 0 {
            self.out.spans.push(Span { address, size: size.unwrap_or(0), is_load: false });
        }
    }

    fn factor_of_length(&self, length: Value) -> u64 {
        let product = self.definitions[length].and_then(|inst| count_and_size(self.function, inst));
        self.out.multiples.of(self.id, length).max(product.map_or(0, |(_, size)| size))
    }

    fn blind(&mut self, op: BlindOp, args: &[Value]) {
        let address = self.dereference(args[0]);
        self.out.choices.pin(address);
        self.mark(&args[args.len() - 1..], Traits::READ_AS_INTEGER);
        // Cells then move whole, and each to a place of its own kind.
        self.out.classes.allow_stride(address, self.factor_of_length(args[args.len() - 1]));
        match op {
            BlindOp::Clear => self.out.classes.mark(address, Traits::ZEROED),
            BlindOp::Copy | BlindOp::Swap => self.match_up(args[0], args[1]),
        }
    }

    /// The machine reads what is added to or shown, so it needs cells even if the program never loads it.
    fn service(&mut self, service: Service, args: &[Value], results: &[Value]) {
        self.mark(args.get(1..).unwrap_or_default(), Traits::READ_AS_INTEGER);
        self.mark(results, Traits::MADE_FROM_INTEGER);
        let size = match service {
            Service::Add { width, .. } => u64::from(width / 8),
            Service::Show => PIXEL_BYTES,
            _ => return,
        };
        let (address, contents) = (self.dereference(args[0]), self.out.classes.add(1));
        self.out.classes.mark(contents, Traits::MADE_FROM_INTEGER | Traits::READ_AS_INTEGER);
        self.out.keep(address, 0, size, contents);
        self.out.spans.push(Span { address, size, is_load: true });
        if service == Service::Show {
            self.out.classes.allow_stride(address, PIXEL_BYTES);
        }
    }

    fn call(&mut self, callee: FuncId, args: &[Value], results: &[Value]) {
        let role = self.out.role(self.id, self.program[callee].allocator);
        let first_result = self.out.first_results[callee];
        for (index, (&arg, &param)) in args.iter().zip(self.program[callee].params()).enumerate() {
            let param = self.out.value(callee, param);
            match role {
                None => self.flow(arg, param),
                Some(Allocator::Free | Allocator::Reallocate) if index == 0 => {
                    self.out.classes.unify(param, self.out.block);
                }
                Some(_) => self.mark(&[arg], Traits::READ_AS_INTEGER),
            }
        }
        match (role, results) {
            (Some(_), &[block]) => {
                self.out.classes.unify(first_result, self.out.block);
                self.new_object(block, Traits::ZEROED | Traits::HOLDS_TRANSIENT);
                if role == Some(Allocator::AllocateAligned) {
                    self.note_alignment(block, self.function.small_constant(args[0]).unwrap_or(u64::MAX));
                }
                if role == Some(Allocator::Reallocate) {
                    self.mark(results, Traits::REALLOCATED);
                    if !self.function.is_constant(args[0]) {
                        self.match_up(args[0], block);
                    }
                }
            }
            _ => {
                for (index, &result) in results.iter().enumerate() {
                    self.out.choices.join(first_result.plus(index), self.node(result), false);
                }
            }
        }
    }

    fn terminator(&mut self, terminator: &Terminator) {
        self.expose(&terminator.args);
        for (index, &arg) in terminator.args.iter().enumerate() {
            match terminator.kind {
                TerminatorKind::Jump => self.flow(arg, self.node(self.function[terminator.targets[0]].params[index])),
                TerminatorKind::Return => self.flow(arg, self.out.first_results[self.id].plus(index)),
                _ if self.function.is_dispatcher => {}
                _ => self.mark(&[arg], Traits::READ_AS_INTEGER),
            }
        }
    }
}
