//! The questions that the console answers, in `wgsl/cards/questions.wgsl`.

use heck::ToShoutySnakeCase;
use topdeck_machine::{Question, TerminalMode};

use crate::builder::Builder;

/// Cartridges number them by their places here, from 1.
const ANSWERED: [Question; 9] = [
    Question::Sleep,
    Question::AwaitInput,
    Question::TimeLeft,
    Question::ElapsedTime,
    Question::BusyTime,
    Question::StartTime,
    Question::InputReady,
    Question::TerminalMode,
    Question::WindowSize,
];

pub fn number_of(question: Question) -> Option<u32> {
    ANSWERED.iter().zip(1..).find_map(|(&answered, number)| (answered == question).then_some(number))
}

/// Whether the answer depends on the console's keys or its clock.
pub fn answers(question: Question) -> bool {
    number_of(question).is_some()
}

pub fn declare(builder: &mut Builder) {
    for (question, number) in ANSWERED.into_iter().zip(1..) {
        builder.constant(&format!("ASK_{}", format!("{question:?}").to_shouty_snake_case()), number);
    }
    builder.constants(&[
        ("NO_TERMINAL", Question::NO_TERMINAL),
        ("TERMINAL_RAW_OUTPUT", TerminalMode::RAW_OUTPUT.into()),
        ("TERMINAL_DISCARD", TerminalMode::DISCARD.into()),
        ("TERMINAL_LASTING", (TerminalMode::KEYS | TerminalMode::NO_ECHO | TerminalMode::RAW_ENTER).into()),
    ]);
}
