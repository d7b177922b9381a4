//! The questions that native code puts to the host itself. They come for every few bytes of a file, and leaving native
//! code for each would take most of the run's time.

use topdeck_machine::{Cause, Io, Question};

/// None of them waits for the user, or cares whether output is still being gathered.
const QUESTIONS: [Question; 4] = [Question::FileRequest, Question::FileReply, Question::ReadByte, Question::WriteByte];

/// What native code passes to [`ask`], if it may put this question.
pub fn index_of(question: Question) -> Option<usize> {
    QUESTIONS.iter().position(|&it| it == question)
}

#[repr(C)]
pub struct Asker<'a> {
    /// Native code reads this after each question, and leaves if it is not 0.
    has_failed: u64,
    pub failure: Option<Cause>,
    io: &'a mut dyn Io,
}

impl<'a> Asker<'a> {
    pub fn new(io: &'a mut dyn Io) -> Asker<'a> {
        Asker { has_failed: 0, failure: None, io }
    }
}

/// Called by native code. It gives the answer, or the same number if there is none.
pub extern "C" fn ask(asker: &mut Asker, index: usize, number: u64) -> u64 {
    match asker.io.answer(QUESTIONS[index], number) {
        Ok(answer) => answer.unwrap_or(number),
        Err(cause) => {
            (asker.has_failed, asker.failure) = (1, Some(cause));
            number
        }
    }
}
