//! Plays allocated programs on the machine, and compares them with the interpreter.

mod random;

use topdeck_machine::{Cause, Outcome};

use crate::Level;
use crate::int::*;
use crate::ir::{Program, Stage, verify::verify};
use crate::pipeline::Unit;
use crate::tests::interpret;
use crate::tests::{MEMORY, at, play_assembly, run};
use random::Shape;

const INSTRUCTION_LIMIT: u64 = 30_000;

/// False if the program runs too long to be compared.
fn plays_alike(program: &Program, level: Level, seed: u64) -> bool {
    verify(program, Stage::Naturals).unwrap();
    let input: Vec<u8> = (0..2000u64).map(|index| ((index * index * 7 + seed * 31 + index / 3) % 251) as u8).collect();
    let numbers: Vec<Int> = input.iter().map(|&byte| byte.into()).collect();
    let Ok(expected) = interpret::run(program, &numbers, INSTRUCTION_LIMIT, &mut |_, _, _| {}) else { return false };
    let expected: Vec<u8> = expected.output.iter().map(|number| number.unsigned(8).to_u64().unwrap() as u8).collect();

    let mut program = program.clone();
    (program.map.size, program.statics.end) = (MEMORY, random::CELLS);
    let code = run("allocate-registers", "machine", Unit::Ir(program), &at(level)).unwrap().reparsed().unwrap();
    let game = play_assembly(&run("machine", "write", code, &at(level)).unwrap().into_assembly(), &input);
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

#[test]
fn a_stack_that_is_too_small_is_reported() {
    let output_with = |cells| {
        let mut program: Program = include_str!("../../filetests/regalloc/recursion.ir").parse().unwrap();
        program.map.size = MEMORY;
        let options = crate::Options { stack: Some(cells), ..at(Level::O2) };
        let assembly = run("allocate-registers", "write", Unit::Ir(program), &options).unwrap().into_assembly();
        let game = play_assembly(&assembly, &[10]);
        game.outcome.map(|_| game.output).map_err(|stop| stop.cause)
    };
    assert_eq!(output_with(32), Ok(vec![55]));
    assert_eq!(output_with(5), Err(Cause::StackExhausted));
}
