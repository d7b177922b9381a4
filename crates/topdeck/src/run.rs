//! `topdeck run`.

use crate::arguments::RunArguments;
use crate::failure::Result;
use crate::source::Source;
use crate::{files, play};
use std::process::ExitCode;

pub fn run(arguments: &RunArguments) -> Result<ExitCode> {
    for output in [&arguments.report, &arguments.annotate].into_iter().flatten() {
        files::refuse_to_overwrite(&arguments.program.files, output)?;
    }
    match Source::load(&arguments.program)? {
        Source::Deck(deck) => play::play(&deck, arguments),
    }
}
