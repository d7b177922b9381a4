//! `topdeck run`.

use crate::arguments::{ProgramArguments, RunArguments};
use crate::failure::Result;
use crate::source::Source;
use crate::{applicable, cores, deck_on_shader, files, piet, play, run_brainfuck};
use std::process::ExitCode;

pub fn run(mut arguments: RunArguments) -> Result<ExitCode> {
    for output in [&arguments.report, &arguments.annotate, &arguments.placement.screenshot].into_iter().flatten() {
        files::refuse_to_overwrite(&arguments.program.files, output)?;
        files::check_folder_of(output)?;
    }
    let simulator_bytes = Some(play::limits(&arguments).memory_bytes);
    let source = Source::load(&ProgramArguments { simulator_bytes, ..arguments.program.clone() })?;
    if let Source::Deck(deck) = &source {
        arguments.program = deck.flags(&arguments.program);
    }
    let arguments = &arguments;
    applicable::check_place(arguments.placement.is_shader()?)?;
    match source {
        Source::Deck(deck) if arguments.placement.is_shader()? => deck_on_shader::run(&deck, arguments),
        Source::Deck(deck) if cores::count(&deck, &arguments.program).is_some() => cores::play(&deck, arguments),
        Source::Deck(deck) => play::play(&deck, arguments),
        Source::Brainfuck(loaded) => run_brainfuck::run(&loaded, arguments),
        Source::Piet(loaded) => piet::run(&loaded, arguments),
    }
}
