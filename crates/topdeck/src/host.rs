//! All that a running program can reach of the world.

use crate::machines::cards::FileNotice;
use crate::options::RunOptions;
use crate::outcome::{Ending, Outcome, Place, Stop, Trace};
use std::io::{self, BufRead, Cursor, Seek, Write};
use std::time::{Duration, Instant};
use topdeck_machine::{Player, SavedGame, Stream, StreamKind, TerminalMode};

/// Rows and columns.
const USUAL_WINDOW: (u16, u16) = (24, 80);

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

    /// Waits at most so long for a byte or for the end, and says whether either has come.
    fn wait(&mut self, _patience: Duration) -> io::Result<bool> {
        Ok(true)
    }

    /// The first bytes of a file or a pipe, as far as they come without a long wait, and whether they are all. They stay
    /// unread.
    fn peek(&mut self) -> io::Result<(Vec<u8>, bool)> {
        self.read_ahead()?;
        Ok((if self.buffered() > 0 { self.fill_buf()?.to_vec() } else { Vec::new() }, false))
    }

    /// Drops what has been typed at a terminal and not yet read.
    fn discard_typed(&mut self) {}
}

impl<T: AsRef<[u8]>> Input for Cursor<T> {
    fn kind(&self) -> StreamKind {
        StreamKind::File
    }

    fn buffered(&self) -> usize {
        self.get_ref().as_ref().len().saturating_sub(self.position() as usize)
    }

    fn peek(&mut self) -> io::Result<(Vec<u8>, bool)> {
        Ok((self.fill_buf()?.to_vec(), true))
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

    /// Says whether a game that has ended is still writing to its files. Data is lost if the process ends meanwhile.
    fn set_writing_back(&mut self, _: bool) {}

    /// Changes how the terminal, if there is one, passes keys on. The host puts it back when the run is over.
    fn set_terminal_mode(&mut self, _: TerminalMode) {}

    /// The rows and columns of the terminal, if it tells them.
    fn window_size(&self) -> Option<(u16, u16)> {
        None
    }

    /// The program handles the signals whose bits are set, as Linux numbers them. The host may keep those for it.
    fn catch_signals(&mut self, _signals: u64) {}

    /// Whether a signal is kept for the program.
    fn has_signal(&self) -> bool {
        false
    }

    /// Hands that signal over.
    fn take_signal(&mut self) -> Option<u8> {
        None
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
    /// The program has wanted a file that it cannot have.
    File(FileNotice),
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
    /// When play began, if other work came first.
    pub start: Instant,
    /// When the program ended, if more work follows that is not its own.
    pub end: Option<Instant>,
    /// Of a game that is to be saved, the output's last line, or enough of it to show that it is no prompt.
    last_line: Vec<u8>,
}

impl<'a> Run<'a> {
    pub fn start(options: &'a RunOptions, input: &'a mut dyn Input, host: &'a mut dyn Host) -> Run<'a> {
        Run { options, input, host, start: Instant::now(), end: None, last_line: Vec::new() }
    }

    /// A resumed game's output goes on in the line that it had begun.
    pub fn go_on_from(&mut self, game: Option<&SavedGame>) {
        self.last_line = game.map_or("", |game| &game.prompt).into();
    }

    /// Passes the program's output on.
    pub fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.options.saves_state {
            for &byte in bytes {
                match byte {
                    b'\n' => self.last_line.clear(),
                    _ if self.last_line.len() <= SavedGame::LONGEST_PROMPT => self.last_line.push(byte),
                    _ => {}
                }
            }
        }
        self.host.write_all(bytes)
    }

    /// For [`SavedGame::prompt`].
    pub fn prompt(&self) -> String {
        let is_plain = |line: &&str| line.len() <= SavedGame::LONGEST_PROMPT && !line.contains(char::is_control);
        str::from_utf8(&self.last_line).ok().filter(is_plain).unwrap_or_default().into()
    }

    /// The answer to [`Question::WindowSize`](topdeck_machine::Question::WindowSize).
    pub fn window_size(&self, stream: u64) -> u32 {
        let kind = match stream {
            0 => self.input.kind(),
            1 => self.host.kind(Stream::Output),
            _ => self.host.kind(Stream::Error),
        };
        let (rows, columns) = self.host.window_size().unwrap_or(USUAL_WINDOW);
        let size = u32::from(rows) << 16 | u32::from(columns);
        if kind == StreamKind::Terminal { size } else { topdeck_machine::Question::NO_TERMINAL }
    }

    /// Whether a game that has ended so is to be saved.
    pub fn keeps(&self, ending: &Ending) -> bool {
        self.options.saves_state && matches!(ending, Ending::Paused | Ending::Interrupted)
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
