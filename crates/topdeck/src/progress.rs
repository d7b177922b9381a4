//! A program's standard output, with a line on the terminal that shows how a long run is getting on.

use crate::streams::Output;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Runs shorter than this show nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(200);

pub struct Progress {
    output: BufWriter<Output>,
    someone_watches: bool,
    shares_terminal: bool,
    /// The line would overwrite the program's unfinished one.
    mid_line: bool,
    /// The width of the line, which is cleared with spaces so that no escape code is needed.
    shown: usize,
    due: Instant,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            output: BufWriter::new(Output),
            someone_watches: io::stderr().is_terminal(),
            shares_terminal: io::stdout().is_terminal(),
            mid_line: false,
            shown: 0,
            due: Instant::now() + PATIENCE,
        }
    }

    pub fn show(&mut self, text: impl Display) {
        if self.someone_watches && !self.mid_line && Instant::now() >= self.due {
            let line = format!("{:1$}", text.to_string(), self.shown);
            write!(io::stderr(), "\r{line}").ok();
            (self.shown, self.due) = (line.chars().count(), Instant::now() + REFRESH);
        }
    }

    /// Lets the output so far out, and leaves the line as it is.
    pub fn pass_on(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// The program's own standard error, which shares the line.
    #[cfg(feature = "gpu")]
    pub fn write_errors(&mut self, bytes: &[u8]) {
        if let Some(&last) = bytes.last() {
            self.hide();
            (self.mid_line, self.due) = (last != b'\n', Instant::now() + PATIENCE);
            io::stderr().write_all(bytes).ok();
        }
    }

    pub fn hide(&mut self) {
        if self.shown > 0 {
            write!(io::stderr(), "\r{}\r", " ".repeat(std::mem::take(&mut self.shown))).ok();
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
