//! The host of a run: the standard streams, with a line on the terminal that shows how a long run is getting on.
//!
//! Once a program has the screen to itself, topdeck shows no such line and no prompt, and its notes wait for the end.

use crate::failure::tell;
use crate::screen::{self, Screen};
use crate::streams::{Output, kind_of};
use crate::{interrupt, tty};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};
use topdeck::{Host, Notice, Stream, StreamKind, TerminalMode};

/// Runs shorter than this show nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(200);

pub struct Terminal {
    output: BufWriter<Output>,
    /// What gives `malloc` more.
    heap_help: &'static str,
    /// The shell is executing the deck.
    is_command: bool,
    someone_watches: bool,
    shares_terminal: bool,
    /// The line would overwrite the program's unfinished one.
    mid_line: bool,
    /// The width of the line, which is cleared with spaces so that no escape code is needed.
    shown: usize,
    due: Instant,
    screen: Screen,
    has_set_mode: bool,
    held_notices: Vec<Notice>,
}

impl Terminal {
    pub fn new(heap_help: &'static str, is_command: bool) -> Self {
        Self {
            heap_help,
            is_command,
            output: BufWriter::new(Output),
            someone_watches: io::stderr().is_terminal(),
            shares_terminal: io::stdout().is_terminal(),
            mid_line: false,
            shown: 0,
            due: Instant::now() + PATIENCE,
            screen: Screen::default(),
            has_set_mode: false,
            held_notices: Vec::new(),
        }
    }

    fn program_has_screen(&self) -> bool {
        self.has_set_mode || self.screen.is_drawn_on()
    }

    /// Clears the line before the program writes these bytes to the terminal.
    fn make_way_for(&mut self, bytes: &[u8]) {
        if let Some(&last) = bytes.last() {
            self.hide();
            self.screen.follow(bytes);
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
        if self.someone_watches {
            self.make_way_for(bytes);
        }
        io::stderr().write_all(bytes).ok();
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Prompt(_) if self.is_command || self.program_has_screen() => {}
            // The player must hear at once of what was mistyped.
            _ if self.program_has_screen() && !matches!(notice, Notice::BadInput(_)) => self.held_notices.push(notice),
            Notice::Prompt(player) => drop(write!(io::stderr(), "{player:?}> ")),
            Notice::BadInput(complaint) => tell(complaint),
            Notice::Abort { reason, trace } => tell(format!("error: {reason}{trace}")),
            Notice::File(notice) => tell(crate::world::note(&notice, self.is_command)),
            Notice::HeapRefusal => tell(format!("note: malloc refused a block. {}", self.heap_help)),
        }
    }

    fn progress(&mut self, steps: u64, frames: Option<u64>) -> io::Result<()> {
        self.output.flush()?;
        if self.someone_watches && !self.mid_line && !self.program_has_screen() && Instant::now() >= self.due {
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

    fn set_writing_back(&mut self, is_writing: bool) {
        interrupt::hold_off(is_writing);
    }

    fn set_terminal_mode(&mut self, mode: TerminalMode) {
        self.has_set_mode |= mode.has(!TerminalMode::DISCARD);
        tty::set_mode(mode);
    }

    fn window_size(&self) -> Option<(u16, u16)> {
        tty::window_size()
    }

    fn catch_signals(&mut self, signals: u64) {
        interrupt::offer(signals);
    }

    fn has_signal(&self) -> bool {
        interrupt::on_offer().is_some()
    }

    fn take_signal(&mut self) -> Option<u8> {
        interrupt::take()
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
        self.flush().ok();
        tty::set_mode(TerminalMode::default());
        tty::restore();
        screen::forget();
        (self.has_set_mode, self.screen) = Default::default();
        std::mem::take(&mut self.held_notices).into_iter().for_each(|notice| self.notice(notice));
    }
}
