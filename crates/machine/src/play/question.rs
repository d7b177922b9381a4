//! What a deck may ask of its host, or tell it, through a [`Watch::Ask`](crate::assembly::Watch::Ask).
//!
//! A host need not answer. The number then stays as it is, so the deck chooses one that is a sound answer itself, or
//! that no host would give. Times are in nanoseconds, and a *stream* is 0, 1 or 2, as in C.

use strum::VariantArray;

/// The numbers are stored in decks, and the C library has them in `primitives.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum Question {
    /// `malloc` is about to refuse a block. There is no answer.
    HeapRefusal = 0,
    /// What has been printed is to go out now. There is no answer.
    Flush = 1,
    /// From now on, what is printed is to go out at once. There is no answer.
    Unbuffer = 2,
    /// This stream is closed: it gives no more input, or takes no more output. There is no answer.
    Close = 3,
    /// Which [`StreamKind`] is this stream?
    StreamKind = 4,
    /// How many of this many bytes can be read without waiting for anyone?
    InputReady = 5,
    /// How many bytes of the input file lie before the next one?
    InputPosition = 6,
    /// How many bytes has the input file?
    InputLength = 7,
    /// The input file is to go on from this position. There is no answer.
    SeekInput = 8,
    /// How long after the start of 1970 did the run begin?
    StartTime = 9,
    /// How long has the run lasted?
    ElapsedTime = 10,
    /// How long has the run lasted, less its sleeps and its waits for input?
    BusyTime = 11,
    /// The run is to pause for this long. There is no answer.
    Sleep = 12,
    /// `srand` was given this seed. There is no answer.
    Seed = 13,
}

/// The answers to [`Question::StreamKind`]. None is the number of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamKind {
    Terminal = 3,
    Pipe = 4,
    /// Anything else that has a position.
    File = 5,
}

impl Question {
    /// In the order of their numbers.
    pub const ALL: [Question; Question::VARIANTS.len()] = *Question::VARIANTS.as_array().unwrap();

    /// The question that a stored deck means by this number.
    pub fn from_number(number: u64) -> Option<Question> {
        Question::ALL.into_iter().find(|&question| question as u64 == number)
    }
}
