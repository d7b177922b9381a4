//! Compiles C to a deck, plays it, and writes a page on which a shader computer plays it too.
//!
//! `cargo run --example embed -- squares.html`

use std::io::Cursor;
use topdeck::{Cpu, Ending, Engine, Level, Options, Program, Recording, RunOptions, Source, export};

const SQUARES: &str = r#"
#include <stdio.h>
int main(void) {
    for (int n; scanf("%d", &n) == 1;) printf("%d squared is %d\n", n, n * n);
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = Options::default();
    options.compiler.level = Some(Level::Oz);
    let mut warnings = Vec::new();
    let program = Program::load(&[Source::new("squares.c", SQUARES)], &options, &mut warnings)?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));

    let mut host = Recording::default();
    let outcome = Cpu.run(&program, &RunOptions::default(), &mut Cursor::new("3 12"), &mut host)?;
    if let Ending::Stopped(stop) = outcome.ending {
        return Err(stop.into());
    }
    println!("{}That took {} steps.", String::from_utf8(host.output)?, outcome.steps);

    let page = std::env::args().nth(1).unwrap_or("squares.html".into());
    Ok(std::fs::write(page, export::page(&program, "Squares")?)?)
}
