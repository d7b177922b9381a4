mod random;

use rustc_hash::FxHashMap;

use super::*;
use crate::Level;
use crate::int::*;
use crate::ir::verify::verify;
use crate::ir::*;
use crate::tests::interpret::{Run, run};
use crate::tests::{MEMORY, at};

const WORD: u32 = 32;
const LIMIT: u64 = 1_000_000;

/// Adds a `malloc` and a `free` for blocks that are freed in reverse order, and returns their names.
fn add_allocator(program: &mut Program) -> [FuncId; 2] {
    let used = program.add_variable("used");
    let mut malloc = Function::new("malloc", &[WORD, 1], &[WORD]);
    malloc.allocator = Some(Allocator::Allocate);
    let b = &mut Builder::new(&mut malloc, Block::ENTRY);
    let (size, counter) = (b.enter(Block::ENTRY)[0], b.value(Op::Address(used), &[], WORD));
    let (heap, before) = (b.value(Op::Boundary(Boundary::HeapStart), &[], WORD), b.load(counter, WORD));
    let header = b.value(Op::Offset { scale: 16, flags: WrapFlags::all() }, &[heap, before], WORD);
    b.store(header, before);
    let grains = b.with(BinaryOp::UDiv, size, 16);
    let grains = b.with(BinaryOp::Add, grains, 2);
    let after = b.binary(BinaryOp::Add, before, grains);
    b.store(counter, after);
    let (block, clears) = (b.offset(header, 16), b.function.params()[1]);
    let clear = |b: &mut Builder| b.emit(Op::Blind(BlindOp::Clear), &[block, size], &[]);
    b.either(clears, clear, |_| Values::new());
    b.terminate(TerminatorKind::Return, &[block], &[]);

    let mut free = Function::new("free", &[WORD], &[]);
    free.allocator = Some(Allocator::Free);
    let b = &mut Builder::new(&mut free, Block::ENTRY);
    let args = [b.enter(Block::ENTRY)[0], b.constant(WORD, -16)];
    let header = b.value(Op::Offset { scale: 1, flags: WrapFlags::NSW }, &args, WORD);
    let (counter, before) = (b.value(Op::Address(used), &[], WORD), b.load(header, WORD));
    b.store(counter, before);
    b.terminate(TerminatorKind::Return, &[], &[]);
    [malloc, free].map(|function| program.functions.push(function))
}

fn assign(program: &mut Program, memory: u64, level: Level) -> Result<(), Error> {
    program.map.size = memory;
    assign_cells(program, &at(level))
}

fn allocate(b: &mut Builder, malloc: FuncId, size: Value) -> Value {
    let clears = b.constant(1, 1);
    b.value(Op::Call(malloc), &[size, clears], WORD)
}

/// Runs a program on cells, and checks that each load sees only what its field promises.
fn run_on_cells(program: &Program, input: &[Int]) -> Run {
    let mut loads = FxHashMap::default();
    let mut stores = FxHashMap::<_, Vec<Field>>::default();
    let mut ranges = program.fields.clone();
    let mut widen = |field: Field, number: &Int| {
        let (low, high) = ranges[field].clone();
        ranges[field] = (low.min(number.clone()), high.max(number.clone()));
    };
    for id in program.function_ids() {
        for inst in program[id].insts() {
            match (&inst.op, inst.args.last().and_then(|&value| program[id].constant(value))) {
                (&Op::LoadCell(field), _) if field > Field::TABLE => _ = loads.insert((id, inst.results[0]), field),
                (&Op::StoreCell(field), Some(number)) => widen(field, number),
                (&Op::StoreCell(field), None) => stores.entry((id, inst.args[1])).or_default().push(field),
                _ => {}
            }
        }
    }
    let mut observe = |id: FuncId, value: Value, number: &Int| {
        if let Some(field) = loads.get(&(id, value)) {
            let (low, high) = &ranges[*field];
            assert!(
                low <= number && number <= high && number.bit_length() <= program[id].width(value),
                "{number}, {field:?}"
            );
        }
        for field in stores.get(&(id, value)).into_iter().flatten() {
            let (low, high) = ranges[*field].clone();
            ranges[*field] = (low.min(number.clone()), high.max(number.clone()));
        }
    };
    run(program, input, LIMIT, &mut observe).unwrap()
}

#[test]
fn random_programs_print_the_same_on_cells() {
    let input: Vec<Int> = (0..500u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13).into()).collect();
    for seed in 0..100 {
        let mut program = random::program(seed);
        verify(&program, Stage::Bytes).unwrap();
        let expected = run(&program, &input, LIMIT, &mut |_, _, _| {}).unwrap();
        let level = if seed % 2 == 0 { Level::O2 } else { Level::Oz };
        assign(&mut program, MEMORY, level).unwrap();
        verify(&program, Stage::Cells).unwrap();
        assert!(run_on_cells(&program, &input) == expected, "seed {seed}");
    }
}

/// A program of one function, with a global of each size and an allocator.
fn small_program(sizes: &[u64], body: impl FnOnce(&mut Builder, &[Value], [FuncId; 2])) -> Program {
    let mut program = Program::new(WORD);
    let allocator = add_allocator(&mut program);
    let mut function = Function::new("entry", &[], &[]);
    let b = &mut Builder::new(&mut function, Block::ENTRY);
    let objects =
        sizes.iter().map(|&size| program.objects.push(ObjectData { size, align: 4, ..ObjectData::default() }));
    let addresses: Vec<Value> = objects.map(|object| b.value(Op::Address(object), &[], WORD)).collect();
    body(b, &addresses, allocator);
    b.terminate(TerminatorKind::Draw, &[], &[]);
    program.entry = program.functions.push(function);
    program
}

fn print_element(b: &mut Builder, array: Value, scale: i64) {
    let index = b.value(Op::Input(Source::Alice), &[], WORD);
    let address = b.value(Op::Offset { scale, flags: WrapFlags::all() }, &[array, index], WORD);
    let value = b.value(Op::Load, &[address], WORD);
    b.effect(Op::Output { error: false }, &[value]);
}

fn count_loads(program: &Program) -> usize {
    program[program.entry].insts().filter(|inst| matches!(inst.op, Op::LoadCell(_))).count()
}

#[test]
fn an_array_of_words_takes_a_cell_for_each() {
    let mut program = small_program(&[400], |b, arrays, _| print_element(b, arrays[0], 4));
    assign(&mut program, MEMORY, Level::O2).unwrap();
    assert_eq!(program.statics.end, program.statics.spare_cells.len() as u64 + 100);
    assert_eq!(count_loads(&program), 1);
}

#[test]
fn words_that_are_indexed_by_bytes_may_be_unaligned() {
    let mut program = small_program(&[400], |b, arrays, _| print_element(b, arrays[0], 1));
    assign(&mut program, MEMORY, Level::O2).unwrap();
    assert_eq!(count_loads(&program), 4);
}

#[test]
fn a_choice_of_links_leaves_the_other_members_apart() {
    let mut program = small_program(&[12], |b, nodes, _| {
        let (left, right, count) = (nodes[0], b.offset(nodes[0], 4), b.offset(nodes[0], 8));
        let coin = b.value(Op::Input(Source::Alice), &[], 1);
        let link = b.select(coin, left, right);
        b.store(link, nodes[0]);
        b.load(left, WORD);
        b.load(count, 8);
    });
    assign(&mut program, MEMORY, Level::O2).unwrap();
    assert_eq!(count_loads(&program), 2);
}

#[test]
fn an_address_in_an_initialiser_goes_into_the_image() {
    let mut program = small_program(&[4, 40], |b, objects, _| {
        b.store(objects[0], objects[1]);
        let array = b.load(objects[0], WORD);
        print_element(b, array, 4);
    });
    assign(&mut program, MEMORY, Level::O2).unwrap();
    assert_eq!(program.statics.image.cells().len(), 1);
    assert!(!program[program.entry].insts().any(|inst| matches!(inst.op, Op::StoreCell(_))));
    assert_eq!(run_on_cells(&program, &[Int::ONE]).output, [Int::ZERO]);
}

#[test]
fn a_reused_block_does_not_spoil_a_load_of_several_cells() {
    let mut program = small_program(&[], |b, _, [malloc, free]| {
        let (size, large, small) = (b.constant(WORD, 4), b.constant(WORD, 0x1234_5678), b.constant(8, 7));
        let first = allocate(b, malloc, size);
        b.store(first, large);
        b.load(first, WORD);
        b.effect(Op::Call(free), &[first]);
        let second = allocate(b, malloc, size);
        let high = b.offset(second, 1);
        b.store(high, small);
        let both = b.load(second, 16);
        let byte = b.extract_bits(both, 8, 8);
        b.effect(Op::Output { error: false }, &[byte]);
    });
    assign(&mut program, MEMORY, Level::O2).unwrap();
    assert_eq!(run_on_cells(&program, &[]).output, [Int::from(7)]);
}

#[test]
fn no_object_lies_in_the_spread_table() {
    for (width, start) in [(16, SPREAD_CELLS), (WORD, 0)] {
        let mut program = small_program(&[4000], |b, arrays, _| {
            let input = b.value(Op::Input(Source::Alice), &[], WORD);
            let input = b.resize(input, width, View::Unsigned);
            b.with(BinaryOp::Xor, input, 0x5555);
            print_element(b, arrays[0], 4);
        });
        assign(&mut program, MEMORY, Level::O2).unwrap();
        let (StaticCells { end, spare_cells, .. }, table) = (&program.statics, start..start + SPREAD_CELLS);
        assert_eq!(program.map.spread_table, Some(start));
        assert!(start == 0 || *end == table.end + 1000);
        assert!(end - 1000 >= table.end && !spare_cells.iter().any(|cell| table.contains(cell)));
    }
}

#[test]
fn too_little_memory_is_an_error() {
    let mut program = small_program(&[4000], |b, arrays, _| print_element(b, arrays[0], 4));
    let result = assign(&mut program, 1000, Level::O2);
    assert!(matches!(result, Err(Error::Memory { needed: 1024, available: 1000 })));
}
