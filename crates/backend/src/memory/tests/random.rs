//! Random programs that use memory in ways that C allows.
//!
//! Every variable is an array of one kind of record. Each program uses only some of the troublesome features, so that
//! coarse and scaled layouts come up as often as the worst case.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{WORD, add_allocator, allocate};
use crate::ir::*;

const RECORDS: u64 = 8;
const KINDS: usize = 3;
const ENTRY: FuncId = FuncId(0);
const RECURSIVE: FuncId = FuncId(1);
const MALLOC: FuncId = FuncId(2);
const FREE: FuncId = FuncId(3);

#[derive(Clone)]
struct Kind {
    size: u64,
    align: u32,
    /// The offset and size of each integer.
    members: Vec<(u64, u64)>,
    /// The bytes before the link.
    data_size: u64,
    /// The kind that a pointer at the end of each record points to.
    link: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    VariableIndex,
    Punning,
    Copies,
    Fills,
    BytewiseCopies,
    Disguises,
    Distances,
    Wrapping,
    Swaps,
    OddSizes,
    MemberChoices,
    PlainBounds,
}

struct Generator {
    rng: ChaCha8Rng,
    features: Vec<Feature>,
    kinds: Vec<Kind>,
    objects: Vec<ObjectData>,
    /// For each kind, the arrays that the function at hand can reach. The first is a global.
    arrays: Vec<Vec<Value>>,
}

pub fn program(seed: u64) -> Program {
    use Feature::*;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let all = [
        VariableIndex,
        Punning,
        Copies,
        Fills,
        BytewiseCopies,
        Disguises,
        Distances,
        Wrapping,
        Swaps,
        OddSizes,
        MemberChoices,
        PlainBounds,
    ];
    let features = all.into_iter().filter(|_| rng.random_bool(0.4)).collect();
    let mut generator = Generator { rng, features, kinds: Vec::new(), objects: Vec::new(), arrays: Vec::new() };
    for kind in 0..KINDS {
        generator.add_kind();
        generator.add_object(kind, None);
    }
    let mut program = Program::new(WORD);
    program.functions = vec![generator.entry(), generator.recursive()].into();
    program.objects = generator.objects.into();
    add_allocator(&mut program);
    program
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn sometimes(&mut self, feature: Feature) -> bool {
        self.has(feature) && self.rng.random_bool(0.4)
    }

    fn add_kind(&mut self) {
        let is_packed = self.has(Feature::OddSizes);
        let sizes: &[u64] = if is_packed { &[1, 2, 3, 4, 6, 8] } else { &[2, 4, 4, 4, 4, 8] };
        let (mut members, mut end) = (Vec::new(), 0u64);
        for _ in 0..self.rng.random_range(1..5) {
            let size = *sizes.choose(&mut self.rng).unwrap();
            let start = if is_packed { end } else { end.next_multiple_of(size.min(4)) };
            members.push((start, size));
            end = start + size;
        }
        let align = if is_packed { 1 } else { 4 };
        let data_size = end.next_multiple_of(align.into());
        let link = self.rng.random_bool(0.5).then(|| self.rng.random_range(0..KINDS));
        self.kinds.push(Kind { size: data_size + 4 * u64::from(link.is_some()), align, members, data_size, link });
    }

    fn add_object(&mut self, kind: usize, owner: Option<FuncId>) -> Object {
        let (size, align) = (self.kinds[kind].size * RECORDS, self.kinds[kind].align);
        let initialised = if owner.is_some() { 0 } else { self.rng.random_range(0..=size) };
        let bytes = (0..initialised).map(|_| self.rng.random()).collect();
        self.objects.push(ObjectData { name: String::new(), size, align, bytes, owner, is_function: false });
        Object::new(self.objects.len() - 1)
    }

    fn name_globals(&mut self, b: &mut Builder) {
        self.arrays = (0..KINDS).map(|kind| vec![b.value(Op::Address(Object::new(kind)), &[], WORD)]).collect();
    }

    fn entry(&mut self) -> Function {
        let mut function = Function::new("entry", &[], &[]);
        let b = &mut Builder::new(&mut function, Block::ENTRY);
        self.name_globals(b);
        (0..KINDS).for_each(|kind| self.set_links(b, kind, self.arrays[kind][0]));
        for _ in 0..2 {
            self.body(b, ENTRY, |generator, b| {
                let args = [b.constant(WORD, 2), generator.array(0)];
                b.effect(Op::Call(RECURSIVE), &args);
            });
        }
        b.terminate(TerminatorKind::Draw, &[], &[]);
        function
    }

    fn recursive(&mut self) -> Function {
        let mut function = Function::new("recursive", &[WORD, WORD], &[]);
        let b = &mut Builder::new(&mut function, Block::ENTRY);
        let params = b.enter(Block::ENTRY);
        self.name_globals(b);
        self.arrays[0].push(params[1]);
        self.body(b, RECURSIVE, |generator, b| {
            let args = [b.with(BinaryOp::Sub, params[0], 1), generator.array(0)];
            let goes_deeper = b.compare_with(Predicate::NotEqual, params[0], 0);
            b.either(goes_deeper, |b| b.emit(Op::Call(RECURSIVE), &args, &[]), |_| Values::new());
        });
        b.terminate(TerminatorKind::Return, &[], &[]);
        function
    }

    /// Statements on both sides of a call, while one more array lives.
    fn body(&mut self, b: &mut Builder, owner: FuncId, call: impl FnOnce(&mut Self, &mut Builder)) {
        let kind = self.rng.random_range(0..KINDS);
        let size = b.constant(WORD, self.kinds[kind].size * RECORDS);
        let op = match self.rng.random_range(0..3) {
            0 => Op::Address(self.add_object(kind, Some(owner))),
            1 => Op::Alloca { align: 4 },
            _ => Op::Call(MALLOC),
        };
        let array = match op {
            Op::Address(_) => b.value(op.clone(), &[], WORD),
            Op::Call(malloc) => allocate(b, malloc, size),
            _ => b.value(op.clone(), &[size], WORD),
        };
        let zero = b.constant(8, 0);
        b.effect(Op::Fill, &[array, zero, size]);
        self.set_links(b, kind, array);
        self.arrays[kind].push(array);
        (0..8).for_each(|_| self.statement(b));
        call(self, b);
        (0..8).for_each(|_| self.statement(b));
        self.print(b, kind, array);
        (0..KINDS).for_each(|kind| self.print(b, kind, self.arrays[kind][0]));
        self.arrays[kind].pop();
        if op == Op::Call(MALLOC) {
            b.effect(Op::Call(FREE), &[array]);
        }
    }

    fn set_links(&mut self, b: &mut Builder, kind: usize, array: Value) {
        let Kind { size, data_size, link: Some(link), .. } = self.kinds[kind] else { return };
        for index in 0..RECORDS {
            let target = b.offset(self.arrays[link][0], self.kinds[link].size * self.rng.random_range(0..RECORDS));
            let slot = b.offset(array, index * size + data_size);
            b.effect(Op::Store, &[slot, target]);
        }
    }

    fn print(&mut self, b: &mut Builder, kind: usize, array: Value) {
        for index in 0..RECORDS {
            let record = b.offset(array, index * self.kinds[kind].size);
            self.print_member(b, kind, record);
        }
    }

    fn print_member(&mut self, b: &mut Builder, kind: usize, record: Value) {
        let (address, width) = self.member(b, kind, record);
        let value = b.value(Op::Load, &[address], width);
        b.effect(Op::Output { error: false }, &[value]);
    }

    fn array(&mut self, kind: usize) -> Value {
        *self.arrays[kind].choose(&mut self.rng).unwrap()
    }

    /// A number below a power of two.
    fn index(&mut self, b: &mut Builder, bound: u64) -> Value {
        if !self.sometimes(Feature::VariableIndex) {
            return b.constant(WORD, self.rng.random_range(0..bound));
        }
        let input = b.value(Op::Input(Source::Alice), &[], WORD);
        // The analysis sees the bound of a mask, and not that of a shift.
        if self.has(Feature::PlainBounds) {
            b.with(BinaryOp::And, input, bound - 1)
        } else {
            let high = b.with(BinaryOp::Shl, input, WORD - 8);
            let high = b.with(BinaryOp::UDiv, high, 2);
            b.with(BinaryOp::LShr, high, WORD - 1 - bound.ilog2())
        }
    }

    fn element(&mut self, b: &mut Builder, kind: usize, array: Value, bound: u64) -> Value {
        let (index, scale) = (self.index(b, bound), self.kinds[kind].size as i64);
        if !self.sometimes(Feature::Wrapping) {
            return b.value(Op::Offset { scale, flags: WrapFlags::all() }, &[array, index], WORD);
        }
        let wrapping = Op::Offset { scale, flags: WrapFlags::empty() };
        let (back, lost) = (b.constant(WORD, -100_000), (1u64 << WORD) >> scale.trailing_zeros());
        let (below, index) = (b.value(wrapping.clone(), &[array, back], WORD), b.with(BinaryOp::Add, index, 100_000));
        let index = b.with(BinaryOp::Add, index, lost);
        b.value(wrapping, &[below, index], WORD)
    }

    fn record(&mut self, b: &mut Builder, kind: usize) -> Value {
        let array = self.array(kind);
        let record = self.element(b, kind, array, RECORDS);
        if !(self.sometimes(Feature::Disguises) && self.rng.random_bool(0.2)) {
            return record;
        }
        let number = b.value(Op::PtrToInt, &[record], WORD);
        let hidden = b.with(BinaryOp::Xor, number, 0x55);
        let number = b.with(BinaryOp::Xor, hidden, 0x55);
        b.value(Op::IntToPtr, &[number], WORD)
    }

    /// The address and width of an integer in the record.
    fn member(&mut self, b: &mut Builder, kind: usize, record: Value) -> (Value, u32) {
        let (mut offset, mut size) = *self.kinds[kind].members.choose(&mut self.rng).unwrap();
        if self.sometimes(Feature::Punning) && self.rng.random_bool(0.2) {
            offset = self.rng.random_range(0..self.kinds[kind].data_size);
            size = self.rng.random_range(1..=self.kinds[kind].data_size - offset);
        }
        let Kind { ref members, data_size, .. } = self.kinds[kind];
        let other = members.choose(&mut self.rng).unwrap().0;
        if !self.sometimes(Feature::MemberChoices) || other + size > data_size {
            return (b.offset(record, offset), size as u32 * 8);
        }
        let coin = b.value(Op::Input(Source::Alice), &[], 1);
        let address = if self.rng.random() {
            let addresses = [offset, other].map(|offset| b.offset(record, offset));
            b.select(coin, addresses[0], addresses[1])
        } else {
            let offsets = [offset, other].map(|offset| b.constant(WORD, offset));
            let index = b.select(coin, offsets[0], offsets[1]);
            b.value(Op::Offset { scale: 1, flags: WrapFlags::all() }, &[record, index], WORD)
        };
        (address, size as u32 * 8)
    }

    fn statement(&mut self, b: &mut Builder) {
        let kind = self.rng.random_range(0..KINDS);
        let Kind { size, data_size, link, .. } = self.kinds[kind];
        let (first, second) = (self.record(b, kind), self.record(b, kind));
        match (self.rng.random_range(0..10), link) {
            (0, _) if self.has(Feature::Copies) => {
                let [to, from] = [(); 2].map(|()| self.array(kind)).map(|array| self.element(b, kind, array, 2));
                let length = self.length(b, size);
                b.effect(Op::Copy { may_overlap: true }, &[to, from, length]);
            }
            (1, _) if self.has(Feature::Copies) => copy_by_pieces(b, first, second, size, size),
            (2, _) if self.has(Feature::BytewiseCopies) => copy_by_pieces(b, first, second, size, 1),
            (3, _) if self.has(Feature::Fills) => {
                let byte = self.index(b, 2);
                let byte = b.with(BinaryOp::Mul, byte, 0xa7);
                let byte = b.resize(byte, 8, View::Unsigned);
                let (to, length) = match link {
                    Some(_) => (first, b.constant(WORD, self.rng.random_range(0..=data_size))),
                    None => (self.array(kind), self.length(b, size)),
                };
                b.effect(Op::Fill, &[to, byte, length]);
            }
            (4, Some(link)) => {
                let slot = b.offset(first, data_size);
                let target = b.value(Op::Load, &[slot], WORD);
                self.update(b, link, target);
            }
            (5, _) if self.has(Feature::Distances) => {
                let array = self.array(kind);
                let ends = [(); 2].map(|()| self.element(b, kind, array, RECORDS));
                let ends = ends.map(|end| b.value(Op::PtrToInt, &[end], WORD));
                let moved = if self.rng.random() { ends[0] } else { b.with(BinaryOp::Add, ends[0], size) };
                let bytes = b.binary(BinaryOp::Sub, moved, ends[1]);
                let count = b.with(BinaryOp::SDiv, bytes, size);
                b.effect(Op::Output { error: false }, &[count]);
            }
            (6, _) if self.has(Feature::Swaps) => {
                let length = b.constant(WORD, size);
                b.effect(Op::Blind(BlindOp::Swap), &[first, second, length]);
            }
            (7, _) => {
                let coin = b.value(Op::Input(Source::Alice), &[], 1);
                let either = b.select(coin, first, second);
                self.update(b, kind, either);
            }
            _ => self.update(b, kind, first),
        }
    }

    /// The size of up to seven records.
    fn length(&mut self, b: &mut Builder, size: u64) -> Value {
        let count = self.index(b, RECORDS);
        b.with(BinaryOp::Mul, count, size)
    }

    fn update(&mut self, b: &mut Builder, kind: usize, record: Value) {
        self.print_member(b, kind, record);
        let (address, width) = self.member(b, kind, record);
        let old = b.value(Op::Load, &[address], width);
        let new = b.with(BinaryOp::Add, old, self.rng.random::<u64>());
        b.effect(Op::Store, &[address, new]);
    }
}

fn copy_by_pieces(b: &mut Builder, to: Value, from: Value, size: u64, piece: u64) {
    for offset in (0..size).step_by(piece as usize) {
        let (to, from) = (b.offset(to, offset), b.offset(from, offset));
        let value = b.value(Op::Load, &[from], piece as u32 * 8);
        b.effect(Op::Store, &[to, value]);
    }
}
