mod assembler;
mod callers;
mod cards;
mod cores;
mod interpreter;
mod model;
mod notes;
mod parser;

use topdeck_machine::assembly::{assemble, parse};
use topdeck_machine::{Game, Program, play};

/// `|` stands for the end of a line.
fn program(source: &str) -> Program {
    assemble(&parse(&source.replace('|', "\n"), "test.s").unwrap()).unwrap()
}

fn run(source: &str) -> Game {
    play(&program(source), b"", 1_000_000)
}

/// The instructions that the source becomes.
fn assembled(source: &str) -> String {
    program(source).deck.triples().iter().map(ToString::to_string).collect::<Vec<_>>().join("|")
}
