//! A program's standard output, with a line on the terminal that shows how a long run is getting on.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::time::{Duration, Instant};

/// Runs shorter than this show nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(200);

pub struct Progress {
    output: BufWriter<StdoutLock<'static>>,
    someone_watches: bool,
    shares_terminal: bool,
    /// The line would overwrite the program's unfinished one.
    mid_line: bool,
    showing: bool,
    due: Instant,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            output: BufWriter::new(io::stdout().lock()),
            someone_watches: io::stderr().is_terminal(),
            shares_terminal: io::stdout().is_terminal(),
            mid_line: false,
            showing: false,
            due: Instant::now() + PATIENCE,
        }
    }

    pub fn show(&mut self, text: impl Display) {
        if self.someone_watches && !self.mid_line && Instant::now() >= self.due {
            write!(anstream::stderr(), "\r{text}\x1b[K").ok();
            (self.showing, self.due) = (true, Instant::now() + REFRESH);
        }
    }

    /// Lets the output so far out, and leaves the line as it is.
    pub fn pass_on(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    pub fn hide(&mut self) {
        if std::mem::take(&mut self.showing) {
            write!(anstream::stderr(), "\r\x1b[K").ok();
        }
    }
}

impl Write for Progress {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(&last) = bytes.last().filter(|_| self.shares_terminal) {
            self.hide();
            (self.mid_line, self.due) = (last != b'\n', Instant::now() + PATIENCE);
        }
        self.output.write_all(bytes).map(|()| bytes.len())
    }

    /// Also clears the line, as a flush comes before every wait for input.
    fn flush(&mut self) -> io::Result<()> {
        self.hide();
        self.output.flush()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}
