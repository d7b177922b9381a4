//! All that a running program can reach of the world.

use crate::options::RunOptions;
use crate::outcome::{Ending, Outcome, Place, Stop, Trace};
use std::io::{self, BufRead, Cursor, Seek, Write};
use std::time::Instant;
use topdeck_machine::{Player, Stream, StreamKind};

/// A program's standard input. A [`Cursor`] is one.
pub trait Input: BufRead + Seek {
    /// Only a [`StreamKind::File`] is asked to seek.
    fn kind(&self) -> StreamKind;

    /// How many bytes can be read without waiting.
    fn buffered(&self) -> usize;

    /// Fills an empty buffer if more is on its way, without waiting for a writer who wants an answer first.
    fn read_ahead(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<T: AsRef<[u8]>> Input for Cursor<T> {
    fn kind(&self) -> StreamKind {
        StreamKind::File
    }

    fn buffered(&self) -> usize {
        self.get_ref().as_ref().len().saturating_sub(self.position() as usize)
    }
}

/// Whoever watches a run. What is written to it is the program's standard output.
pub trait Host: Write {
    /// Takes the program's standard error.
    fn write_errors(&mut self, bytes: &[u8]);

    /// Takes what topdeck has to say during the run.
    fn notice(&mut self, notice: Notice);

    /// Says now and then how a long run is getting on. The output so far should go out.
    fn progress(&mut self, _steps: u64, _frames: Option<u64>) -> io::Result<()> {
        self.flush()
    }

    /// What a program is told that this stream is.
    fn kind(&self, _: Stream) -> StreamKind {
        StreamKind::Pipe
    }

    /// Is asked now and then. If so, the run ends as [`Ending::Interrupted`].
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// What topdeck has to say while a deck is played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The game waits for this player to type.
    Prompt(Player),
    /// What was typed is of no use, for this reason, and the game waits for more.
    BadInput(String),
    /// The program is about to abort, as after a failed assertion.
    Abort { reason: String, trace: Trace },
    /// `malloc` has refused a block for the first time.
    HeapRefusal,
}

/// A host that keeps all that it is given.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// The program's standard output.
    pub output: Vec<u8>,
    /// Its standard error.
    pub errors: Vec<u8>,
    /// What topdeck said.
    pub notices: Vec<Notice>,
    /// When to interrupt the run.
    pub deadline: Option<Instant>,
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Host for Recording {
    fn write_errors(&mut self, bytes: &[u8]) {
        self.errors.extend(bytes);
    }

    fn notice(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    fn is_interrupted(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// What an engine gives a machine for one run.
pub(crate) struct Run<'a> {
    pub options: &'a RunOptions,
    pub input: &'a mut dyn Input,
    pub host: &'a mut dyn Host,
    start: Instant,
    /// When the program ended, if more work follows that is not its own.
    pub end: Option<Instant>,
}

impl<'a> Run<'a> {
    pub fn start(options: &'a RunOptions, input: &'a mut dyn Input, host: &'a mut dyn Host) -> Run<'a> {
        Run { options, input, host, start: Instant::now(), end: None }
    }

    /// Lets the last output out. An interruption also breaks off a read or a write, so it explains any stop.
    pub fn finish(&mut self, ending: Ending, steps: u64, place: Option<Place>) -> Outcome {
        let time = self.end.unwrap_or_else(Instant::now) - self.start;
        let ending = match (ending, self.host.flush()) {
            (Ending::Stopped(_), _) | (_, Err(_)) if self.host.is_interrupted() => Ending::Interrupted,
            (ending @ Ending::Stopped(_), _) | (ending, Ok(())) => ending,
            (_, Err(cause)) => Ending::Stopped(Stop::Output(cause)),
        };
        Outcome { ending, steps, time, place, game: None, adapter: None, counts: Vec::new(), screenshot: None }
    }
}
