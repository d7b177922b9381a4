//! Plays allocated programs on the machine, and compares them with the interpreter.

mod random;

use topdeck_machine::assembly::assemble;
use topdeck_machine::{Cause, Instruction, Outcome, play};

use super::*;
use crate::code::Step;
use crate::int::{Int, IntExt};
use crate::ir::{interpret, parse, verify::verify};
use crate::{Options, emit};
use random::Shape;

const INSTRUCTION_LIMIT: u64 = 30_000;

fn empty_map() -> MemoryMap {
    MemoryMap { size: 1 << 22, end: random::CELLS, ..MemoryMap::default() }
}

/// False if the program runs too long to be compared.
fn plays_alike(program: &Program, level: Level, seed: u64) -> bool {
    verify(program).unwrap();
    let input: Vec<u8> = (0..2000u64).map(|index| ((index * index * 7 + seed * 31 + index / 3) % 251) as u8).collect();
    let numbers: Vec<Int> = input.iter().map(|&byte| byte.into()).collect();
    let Ok(expected) = interpret::run(program, &numbers, INSTRUCTION_LIMIT, &mut |_, _, _| {}) else { return false };
    let expected: Vec<u8> = expected.output.iter().map(|number| number.unsigned(8).to_u64().unwrap() as u8).collect();

    let mut map = empty_map();
    let routines = allocate(program, &mut map, level);
    let assembly = emit::emit(program, routines, &mut map, &Options { level, ..Options::default() }).unwrap();
    let game = play(&assemble(&assembly).unwrap(), &input, 100 * INSTRUCTION_LIMIT);
    assert_eq!((game.outcome, game.output), (Ok(Outcome::Draw), expected), "seed {seed}");
    true
}

fn check_random(seeds: u64, shape: &Shape) {
    let level = |seed| if seed % 3 == 0 { Level::Oz } else { Level::O2 };
    let compared = (0..seeds).filter(|&seed| plays_alike(&random::program(seed, shape), level(seed), seed)).count();
    assert!(compared as u64 > seeds / 2, "only {compared} programs ended in time");
}

#[test]
fn programs_with_few_variables_play_alike() {
    check_random(150, &Shape { functions: 4, blocks: 4, instructions: 6, variables: 5 });
}

#[test]
fn programs_with_many_variables_play_alike() {
    check_random(150, &Shape { functions: 1, blocks: 8, instructions: 20, variables: 24 });
}

#[test]
fn programs_with_many_variables_and_calls_play_alike() {
    check_random(150, &Shape { functions: 3, blocks: 3, instructions: 14, variables: 16 });
}

const SAMPLES: &str = "
function main
entry()
    total = call.triangle 5
    f = call.fibonacci total
    output f
    draw

function triangle
entry(n)
    jump 0 0 -> head
head(i sum)
    branchless i n -> body done
body()
    more = sum sum i
    next = sum i 1
    jump next more -> head
done()
    return sum

function fibonacci
entry(n)
    branchless n 2 -> small large
small()
    return n
large()
    m = subcond n 1
    a = call.fibonacci m
    l = subcond m 1
    b = call.fibonacci l
    both = sum a b
    return both
";

const SAMPLE_NAMES: [&str; 3] = ["main", "triangle", "fibonacci"];

struct SampleNames;

impl parse::Names for SampleNames {
    fn number(&mut self, _: &str) -> Option<Int> {
        None
    }

    fn function(&mut self, name: &str) -> Option<FuncId> {
        SAMPLE_NAMES.iter().position(|&known| known == name).map(FuncId::at)
    }
}

fn samples() -> Program {
    let mut program = Program::new(32);
    for name in SAMPLE_NAMES {
        program.add_function(parse::function(SAMPLES, name, &mut SampleNames).unwrap());
    }
    program
}

/// The steps in each block of a sample.
fn steps_of(name: &str) -> Vec<Vec<Step>> {
    let program = samples();
    let routines = allocate(&program, &mut empty_map(), Level::O2);
    assert_eq!(routines[0].id, program.entry);
    let routine = routines.into_iter().find(|routine| program[routine.id].name == name).unwrap();
    routine.blocks.into_iter().map(|block| block.steps.into_iter().map(|(step, _)| step).collect()).collect()
}

#[test]
fn a_plain_loop_has_no_copies() {
    let counts: Vec<usize> = steps_of("triangle").iter().map(Vec::len).collect();
    assert_eq!(counts, [2, 1, 2, 0]);
}

#[test]
fn a_path_without_calls_leaves_the_stack_alone() {
    let blocks = steps_of("fibonacci");
    let stores =
        |steps: &Vec<Step>| steps.iter().filter(|step| matches!(step, Step::Plain(Instruction::Store(..)))).count();
    assert_eq!(blocks.iter().map(stores).collect::<Vec<_>>(), [0, 0, 2]);
    assert_eq!(blocks[1], []);
}

#[test]
fn a_stack_that_is_too_small_is_reported() {
    let output_with = |cells| {
        let (program, mut map) = (samples(), empty_map());
        let routines = allocate(&program, &mut map, Level::O2);
        let options = Options { stack: Some(cells), ..Options::default() };
        let assembly = emit::emit(&program, routines, &mut map, &options).unwrap();
        let game = play(&assemble(&assembly).unwrap(), &[], INSTRUCTION_LIMIT);
        game.outcome.map(|_| game.output).map_err(|stop| stop.cause)
    };
    assert_eq!(output_with(32), Ok(vec![55]));
    assert_eq!(output_with(5), Err(Cause::StackExhausted));
}
