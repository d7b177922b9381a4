//! What a deck may ask of its host, or tell it, through a [`Watch::Ask`](crate::assembly::Watch::Ask).

/// The numbers are stored in decks, and the C library has them in `primitives.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// `malloc` is about to refuse a block. There is no answer.
    HeapRefusal = 0,
}

impl Question {
    pub const ALL: [Question; 1] = [Question::HeapRefusal];

    pub fn from_number(number: u64) -> Option<Question> {
        Question::ALL.into_iter().find(|&question| question as u64 == number)
    }
}
