//! The host of a run: the standard streams, with a line on the terminal that shows how a long run is getting on.

use crate::failure::tell;
use crate::interrupt;
use crate::streams::{Output, kind_of};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};
use topdeck::{Host, Notice, Stream, StreamKind};

/// Runs shorter than this show nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(200);

pub struct Terminal {
    output: BufWriter<Output>,
    /// What gives `malloc` more.
    heap_help: &'static str,
    someone_watches: bool,
    shares_terminal: bool,
    /// The line would overwrite the program's unfinished one.
    mid_line: bool,
    /// The width of the line, which is cleared with spaces so that no escape code is needed.
    shown: usize,
    due: Instant,
}

impl Terminal {
    pub fn new(heap_help: &'static str) -> Self {
        Self {
            heap_help,
            output: BufWriter::new(Output),
            someone_watches: io::stderr().is_terminal(),
            shares_terminal: io::stdout().is_terminal(),
            mid_line: false,
            shown: 0,
            due: Instant::now() + PATIENCE,
        }
    }

    /// Clears the line before the program writes these bytes to the terminal.
    fn make_way_for(&mut self, bytes: &[u8]) {
        if let Some(&last) = bytes.last() {
            self.hide();
            (self.mid_line, self.due) = (last != b'\n', Instant::now() + PATIENCE);
        }
    }

    fn hide(&mut self) {
        if self.shown > 0 {
            write!(io::stderr(), "\r{}\r", " ".repeat(std::mem::take(&mut self.shown))).ok();
        }
    }
}

impl Host for Terminal {
    fn write_errors(&mut self, bytes: &[u8]) {
        self.make_way_for(bytes);
        io::stderr().write_all(bytes).ok();
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Prompt(player) => drop(write!(io::stderr(), "{player:?}> ")),
            Notice::BadInput(complaint) => tell(complaint),
            Notice::Abort { reason, trace } => tell(format!("error: {reason}{trace}")),
            Notice::File(notice) => tell(crate::world::note(&notice)),
            Notice::HeapRefusal => tell(format!("note: malloc refused a block. {}", self.heap_help)),
        }
    }

    fn progress(&mut self, steps: u64, frames: Option<u64>) -> io::Result<()> {
        self.output.flush()?;
        if self.someone_watches && !self.mid_line && Instant::now() >= self.due {
            let frames = frames.map(|frames| format!(" in {frames} frames")).unwrap_or_default();
            let line = format!("{:1$}", format!("{steps} steps{frames}"), self.shown);
            write!(io::stderr(), "\r{line}").ok();
            (self.shown, self.due) = (line.len(), Instant::now() + REFRESH);
        }
        Ok(())
    }

    fn kind(&self, stream: Stream) -> StreamKind {
        if stream == Stream::Error { kind_of(io::stderr()) } else { kind_of(io::stdout()) }
    }

    fn is_interrupted(&self) -> bool {
        interrupt::requested()
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // From its first output on, a run has something to lose to a signal.
        interrupt::postpone();
        if self.shares_terminal {
            self.make_way_for(bytes);
        }
        self.output.write_all(bytes).map(|()| bytes.len())
    }

    /// Also clears the line, as a flush comes before every wait for input.
    fn flush(&mut self) -> io::Result<()> {
        self.hide();
        self.output.flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.hide();
    }
}
