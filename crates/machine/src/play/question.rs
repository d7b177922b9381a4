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
    /// The terminal is to take this [`TerminalMode`]. There is no answer.
    TerminalMode = 14,
    /// The run is to pause until the input has a byte or has ended, but at most this long, which is 1 to wait not at
    /// all. The only answer is 0, if neither has come about.
    AwaitInput = 15,
    /// How large is this stream's terminal? The answer is 65,536 times its rows plus its columns, or
    /// [`Question::NO_TERMINAL`].
    WindowSize = 16,
    /// The program handles the signals whose bits are set, as Linux numbers them. There is no answer.
    CatchSignals = 17,
    /// Which of those has come, if any? One that waits to be taken cuts every pause short.
    TakeSignal = 18,
    /// The program's timer runs out in this long, or with 0 is off. There is no answer.
    Alarm = 19,
    /// Which byte of the program's name and arguments is this, from 1? Each ends with a 0. For 0, how many are there?
    Arguments = 20,
    /// The same of its environment, whose entries are `NAME=VALUE`.
    Environment = 21,
    /// This number is the next of a request about files, which the C library's `files/host.h` describes. There is no
    /// answer.
    FileRequest = 22,
    /// The request is whole, and is to be carried out. What is its `errno`, or 0?
    FileCall = 23,
    /// What is the next number of the reply?
    FileReply = 24,
    /// What is the next byte of the file with this handle? At the end it is 256, and on a failure 256 plus `errno`.
    ReadByte = 25,
    /// This is 256 times a handle, plus a byte for its file. What is the `errno`, or 0?
    WriteByte = 26,
    /// How much of the latest pause was left when input or a signal ended it?
    TimeLeft = 27,
    /// Has the game ended? The deck holds stores that its files lack. So however the game ends, the host is to return
    /// here and answer 1. It restores the registers and the return stack, but leaves memory as the game ended. The deck
    /// then writes the stores.
    WriteBack = 28,
}

/// The answers to [`Question::StreamKind`]. None is the number of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamKind {
    Terminal = 3,
    Pipe = 4,
    /// Anything else that has a position.
    File = 5,
}

/// How a terminal differs from the way that it was found. Decks store these bits, and `primitives.h` has them too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerminalMode(pub u8);

impl TerminalMode {
    /// Each key comes at once, and no line is edited.
    pub const KEYS: u8 = 1;
    /// What is typed does not show.
    pub const NO_ECHO: u8 = 2;
    /// Ctrl-C and Ctrl-Z are keys like any other.
    pub const NO_SIGNALS: u8 = 4;
    /// So are Ctrl-S and Ctrl-Q.
    pub const NO_FLOW_CONTROL: u8 = 8;
    /// Enter gives a carriage return.
    pub const RAW_ENTER: u8 = 16;
    /// A newline in the output does not return the cursor.
    pub const RAW_OUTPUT: u8 = 32;
    /// No lasting state: what has been typed and not read is to be dropped.
    pub const DISCARD: u8 = 64;

    /// Whether any of these bits is set.
    pub fn has(self, bits: u8) -> bool {
        self.0 & bits != 0
    }
}

impl Question {
    /// The answer to [`Question::WindowSize`] for a file or a pipe. It is not the number of a stream.
    pub const NO_TERMINAL: u32 = 3;

    /// In the order of their numbers.
    pub const ALL: [Question; Question::VARIANTS.len()] = *Question::VARIANTS.as_array().unwrap();

    /// The question that a stored deck means by this number.
    pub fn from_number(number: u64) -> Option<Question> {
        Question::ALL.into_iter().find(|&question| question as u64 == number)
    }
}
