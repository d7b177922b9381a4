//! `topdeck run`.

use crate::arguments::RunArguments;
use crate::failure::Result;
use crate::source::{Source, deck_on_shader};
use crate::{files, play, run_brainfuck};
use std::process::ExitCode;

pub fn run(arguments: &RunArguments) -> Result<ExitCode> {
    for output in [&arguments.report, &arguments.annotate, &arguments.placement.screenshot].into_iter().flatten() {
        files::refuse_to_overwrite(&arguments.program.files, output)?;
    }
    match Source::load(&arguments.program)? {
        Source::Deck(_) if arguments.placement.is_shader()? => Err(deck_on_shader()),
        Source::Deck(deck) => play::play(&deck, arguments),
        Source::Brainfuck(loaded) => run_brainfuck::run(&loaded, arguments),
    }
}
