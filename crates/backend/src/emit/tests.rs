//! Plays random programs before and after each transformation.

mod random;

use std::collections::BTreeMap;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use topdeck_machine::Instruction::*;
use topdeck_machine::assembly::{Item, assemble, parse};
use topdeck_machine::{Cause, Game, Outcome, Reg, play};

use super::body::constant;
use super::*;
use crate::code::{CodeBlock, End, Late, STACK_POINTER, Step};
use crate::int::{Int, pow2};
use crate::ir::{FuncId, Function, Place};

const SEEDS: u64 = 200;
const SPEED: Goal = Goal { for_size: false };
const SIZE: Goal = Goal { for_size: true };
const INPUTS: [&[u8]; 3] = [&[1, 0, 9, 3, 3, 200, 0, 5], &[8, 7, 0, 1, 20, 2, 9, 9, 1], &[0, 0, 1, 0, 7, 6]];

fn as_it_stands(unit: &Unit) -> Assembly {
    let order: Vec<usize> = (0..unit.bodies.len()).filter(|&index| !unit.bodies[index].blocks.is_empty()).collect();
    write::write(
        unit,
        &order,
        &Regions::new(unit, &MemoryMap { size: 1 << 22, ..MemoryMap::default() }, &Options::default()).unwrap(),
    )
}

fn run(assembly: &Assembly, input: &[u8]) -> Game {
    play(&assemble(assembly).unwrap(), input, 1_000_000)
}

fn assert_same_games(before: &Assembly, after: &Assembly, seed: u64) {
    let seen = |assembly, input| {
        let Game { outcome, output, error_output, mut memory, registers, .. } = run(assembly, input);
        memory.retain(|cell, _| *cell < random::CELLS.into());
        let status = (outcome == Ok(Outcome::Bob)).then(|| registers[1].clone());
        (outcome.unwrap(), output, error_output, memory, status)
    };
    for input in INPUTS {
        assert_eq!(seen(before, input), seen(after, input), "seed {seed}");
    }
}

fn started(program: &Program, routines: Vec<Routine>) -> Unit {
    let mut unit = Unit::new(program, routines).unwrap();
    startup::prepend(&mut unit, &program.image, SPEED);
    unit
}

/// The pass must change no game, and must change some programs.
fn check_unit(pass: impl Fn(&mut Unit)) {
    let mut changed = 0;
    for seed in 0..SEEDS {
        let (program, routines) = random::program(seed);
        let mut unit = started(&program, routines);
        let original = as_it_stands(&unit);
        unit.for_each_body(|body, signatures, _| _ = flow::simplify(body, signatures));
        flow::remove_uncalled_bodies(&mut unit);
        let before = as_it_stands(&unit);
        pass(&mut unit);
        let after = as_it_stands(&unit);
        assert_same_games(&original, &after, seed);
        changed += u64::from(before != after);
    }
    assert!(changed >= 5, "only {changed} programs changed");
}

fn check(pass: impl Fn(&mut Body, Context)) {
    check_unit(|unit| with_context(unit, &FixedCells::default(), true, &pass));
}

#[test]
fn propagation_keeps_games() {
    check(|body, context| _ = forward::propagate(body, context));
}

#[test]
fn coalescing_keeps_games() {
    check(|body, context| _ = coalesce::coalesce(body, context.signatures));
}

#[test]
fn fused_branches_keep_games() {
    check(|body, context| _ = branches::fuse(body, context.signatures, SIZE));
}

#[test]
fn hoisting_keeps_games() {
    check(|body, context| hoist::stores(body, context.signatures));
    check(|body, context| _ = hoist::arms(body, context, SIZE));
}

#[test]
fn merged_tails_keep_games() {
    check(|body, context| _ = tails::merge(body, context.signatures));
}

#[test]
fn copied_tails_keep_games() {
    check(|body, _| _ = tails::copy_in_place_of_jumps(body));
}

#[test]
fn layout_and_hops_keep_games() {
    check(|body, _| _ = layout::arrange(body, SPEED, 6));
    check(|body, _| {
        layout::arrange(body, SIZE, 6);
        placed::hop(body);
    });
}

#[test]
fn carrying_r0_keeps_games() {
    check(|body, context| {
        layout::arrange(body, SPEED, 4);
        placed::carry_r0(body, context, 10_000);
    });
}

#[test]
fn inlining_keeps_games() {
    check_unit(|unit| calls::inline(unit, SPEED));
}

#[test]
fn outlining_keeps_games() {
    check_unit(|unit| _ = outline::outline(unit));
}

#[test]
fn packed_text_keeps_games() {
    check_unit(text::pack);
}

#[test]
fn spelling_keeps_games() {
    check_unit(constants::spell);
}

#[test]
fn every_level_keeps_games_and_prints_what_parses() {
    for seed in 0..SEEDS {
        let (program, routines) = random::program(seed);
        let original = as_it_stands(&started(&program, routines.clone()));
        for level in [Level::O2, Level::Oz] {
            let mut map = MemoryMap { size: 1 << 22, end: random::CELLS, ..MemoryMap::default() };
            let assembly =
                emit(&program, routines.clone(), &mut map, &Options { level, ..Options::default() }).unwrap();
            assert_same_games(&original, &assembly, seed);
            let read_back = parse(&assembly.to_string(), "test.s").unwrap();
            assert_eq!(assemble(&read_back).unwrap().deck, assemble(&assembly).unwrap().deck, "seed {seed}");
        }
    }
}

/// Each routine is a list of blocks.
fn emit_code(
    code: Vec<Vec<(Vec<Step>, End)>>,
    image: &BTreeMap<u64, Int>,
    options: &Options,
) -> Result<Assembly, Error> {
    let mut program = Program { image: image.clone(), ..Program::new(32) };
    let block = |(steps, end): (Vec<Step>, End)| {
        let steps = steps.into_iter().map(|step| (step, Place::UNKNOWN)).collect();
        CodeBlock { steps, end, end_place: Place::UNKNOWN, frequency: 1.0 }
    };
    let routine = |blocks: Vec<_>| {
        let (id, blocks) =
            (program.add_function(Function::new("f", &[], &[])), blocks.into_iter().map(block).collect());
        Routine { id, blocks, frequency: 1.0, reads: 0xffe, clobbers: 0xff, live_out: 0xffe }
    };
    let routines = code.into_iter().map(routine).collect();
    emit(
        &program,
        routines,
        &mut MemoryMap { size: options.memory.unwrap_or(1 << 22), end: 1000, ..MemoryMap::default() },
        options,
    )
}

fn at(level: Level) -> Options {
    Options { level, ..Options::default() }
}

#[test]
fn start_up_stores_the_image_packed_or_not() {
    let mut packed = 0;
    for seed in 0..SEEDS {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (span, bits) = (random.random_range(1..300), *[1, 7, 8, 16, 64].choose(&mut random).unwrap());
        let mut image = BTreeMap::new();
        for _ in 0..random.random_range(0..span) {
            let value = if random.random_ratio(1, 20) { u64::MAX } else { random.random::<u64>() >> (64 - bits) };
            image.insert(random.random_range(0..span), Int::from(value.max(1)));
        }
        let [direct, small] = [Level::O2, Level::Oz].map(|level| {
            let game = run(&emit_code(vec![vec![(vec![], End::Return)]], &image, &at(level)).unwrap(), b"");
            let cells = game.memory.iter().map(|(cell, value)| format!("{cell} {value}"));
            assert!(cells.eq(image.iter().map(|(cell, value)| format!("{cell} {value}"))), "seed {seed}");
            assert!(game.outcome == Ok(Outcome::Draw) && game.largest.bits() <= 128);
            game.steps
        });
        packed += u64::from(small > direct);
    }
    assert!(packed > SEEDS / 4);
}

#[test]
fn a_long_constant_that_is_used_often_gets_a_cell() {
    let number: Int = pow2(70) + 12345;
    let phrase = |register| {
        [constant(number.clone()), Step::Plain(Add(register, Reg::R0)), constant(9), Step::Plain(Output(Reg::R0))]
    };
    let steps = [Step::Plain(AInput(Reg::R1))].into_iter().chain((0..4).flat_map(|_| phrase(Reg::R1)));
    let steps: Vec<Step> = steps.chain([Step::Plain(Output(Reg::R1))]).collect();
    let game = run(&emit_code(vec![vec![(steps, End::Return)]], &BTreeMap::new(), &at(Level::Oz)).unwrap(), &[1]);
    assert_eq!(game.output, [9, 9, 9, 9, ((4 * 12345 + 1) % 256) as u8]);
    assert_eq!(game.memory.values().map(ToString::to_string).collect::<Vec<_>>(), [number.to_string()]);
}

#[test]
fn identical_routines_become_one() {
    let echo = || {
        vec![(
            [AInput(Reg::R1), Output(Reg::R1), Add1(Reg::R1), Output(Reg::R1), Output(Reg::R1)].map(Step::Plain).into(),
            End::Return,
        )]
    };
    let main = vec![([1, 2, 1, 2].map(|callee| Step::Call(FuncId(callee))).into(), End::Return)];
    let assembly = emit_code(vec![main, echo(), echo()], &BTreeMap::new(), &at(Level::Oz)).unwrap();
    assert_eq!(assembly.items.iter().filter(|item| matches!(item, Item::Return(_))).count(), 1);
    assert_eq!(run(&assembly, b"adgj").output, b"abbdeeghhjkk");
}

#[test]
fn unreachable_code_aborts_with_a_message() {
    let game = run(&emit_code(vec![vec![(vec![], End::Unreachable)]], &BTreeMap::new(), &at(Level::O2)).unwrap(), b"");
    assert_eq!((game.outcome, &game.registers[1], game.aborts.len()), (Ok(Outcome::Bob), &134u8.into(), 1));
}

fn endless_recursion() -> Vec<Vec<(Vec<Step>, End)>> {
    let call = Step::Call(FuncId(1));
    let main = vec![Step::Boundary(Late::StackStart), Step::Plain(Move(STACK_POINTER, Reg::R0)), call.clone()];
    let push = [Store(STACK_POINTER, STACK_POINTER), Add1(STACK_POINTER)].map(Step::Plain);
    vec![vec![(main, End::Return)], vec![([&[Step::CheckStack(1)], &push[..], &[call]].concat(), End::Return)]]
}

#[test]
fn the_stack_has_just_the_cells_asked_for() {
    let options = Options { stack: Some(50), ..Options::default() };
    let game = run(&emit_code(endless_recursion(), &BTreeMap::new(), &options).unwrap(), b"");
    assert_eq!((game.outcome.unwrap_err().cause, game.memory.len()), (Cause::StackExhausted, 50));
}

#[test]
fn too_little_memory_is_an_error() {
    let options = Options { stack: Some(50), memory: Some(1049), ..Options::default() };
    let result = emit_code(endless_recursion(), &BTreeMap::new(), &options);
    assert!(matches!(result, Err(Error::Memory { needed: 1050, available: 1049 })));
}
