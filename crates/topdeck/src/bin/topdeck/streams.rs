//! The standard streams, made so that Ctrl-C ends a wait for input and a closed pipe ends the run.

use crate::interrupt;
use std::fs::File;
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::fd::AsFd as Stream;
#[cfg(windows)]
use std::os::windows::io::AsHandle as Stream;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};
use topdeck::{Input, StreamKind};

/// How long a pipe may be empty before its writer is taken to be waiting for an answer.
const PIPE_PATIENCE: Duration = Duration::from_millis(100);

const MOST_PEEKED: usize = 1 << 20;

/// Standard input. It reads nothing until asked, and fails once [`interrupt::requested`].
pub struct Stdin {
    reader: Option<Reader>,
    bytes: Vec<u8>,
    taken: usize,
    /// A read has come back empty, and the program has yet to learn of it.
    is_at_end: bool,
    kind: StreamKind,
    /// How long to wait when reading ahead. A file is always worth the wait.
    patience: Option<Duration>,
}

/// A read cannot be called off, so another thread makes it.
struct Reader {
    requests: Sender<()>,
    answers: Receiver<io::Result<Vec<u8>>>,
    is_reading: bool,
}

impl Stdin {
    pub fn new() -> Stdin {
        let kind = kind_of(io::stdin());
        let patience = (kind != StreamKind::File).then_some(PIPE_PATIENCE);
        Stdin { reader: None, bytes: Vec::new(), taken: 0, is_at_end: false, kind, patience }
    }

    /// Says whether the read came back in time.
    fn refill(&mut self, patience: Option<Duration>) -> io::Result<bool> {
        if self.is_at_end {
            return Ok(true);
        }
        let Some(bytes) = self.reader.get_or_insert_with(Reader::start).read(patience)? else { return Ok(false) };
        (self.is_at_end, self.bytes, self.taken) = (bytes.is_empty(), bytes, 0);
        Ok(true)
    }
}

impl Input for Stdin {
    fn kind(&self) -> StreamKind {
        self.kind
    }

    fn buffered(&self) -> usize {
        self.bytes.len() - self.taken
    }

    /// A writer that once fell silent is in a dialogue, and is not waited for again.
    fn read_ahead(&mut self) -> io::Result<()> {
        if self.buffered() == 0 && !self.refill(self.patience)? {
            self.patience = Some(Duration::ZERO);
        }
        Ok(())
    }

    fn peek(&mut self) -> io::Result<(Vec<u8>, bool)> {
        let mut all = self.bytes.split_off(self.taken);
        // A pipe that trickles must not hold up the run.
        let (start, patience) = (Instant::now(), self.patience);
        let is_late = || patience.is_some_and(|patience| start.elapsed() > patience);
        while all.len() < MOST_PEEKED && !self.is_at_end && !is_late() && self.refill(patience)? {
            all.append(&mut self.bytes);
        }
        (self.bytes, self.taken) = (all.clone(), 0);
        Ok((all, self.is_at_end))
    }

    fn wait(&mut self, patience: Duration) -> io::Result<bool> {
        if self.kind != StreamKind::Terminal {
            self.read_ahead()?;
        }
        // The reader needs a moment even for bytes that are there.
        let patience = if has_unread_bytes() { patience.max(PIPE_PATIENCE) } else { patience };
        Ok(self.buffered() > 0 || self.refill(Some(patience))?)
    }

    fn discard_typed(&mut self) {
        if self.kind == StreamKind::Terminal {
            #[cfg(unix)]
            rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush).ok();
            if self.reader.as_ref().is_some_and(|reader| reader.is_reading) {
                self.refill(Some(Duration::ZERO)).ok();
            }
            self.taken = self.bytes.len();
        }
    }
}

#[cfg(unix)]
fn has_unread_bytes() -> bool {
    rustix::io::ioctl_fionread(io::stdin()).is_ok_and(|count| count > 0)
}

#[cfg(not(unix))]
fn has_unread_bytes() -> bool {
    false
}

impl Seek for Stdin {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let to = if let SeekFrom::Current(by) = to { SeekFrom::Current(by - self.buffered() as i64) } else { to };
        as_file(io::stdin())?.seek(to).inspect(|_| (self.taken, self.is_at_end) = (self.bytes.len(), false))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(as_file(io::stdin())?.stream_position()?.saturating_sub(self.buffered() as u64))
    }
}

impl Reader {
    fn start() -> Reader {
        let ((requests, asked), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || asked.iter().try_for_each(|()| answer.send(read_some())));
        Reader { requests, answers, is_reading: false }
    }

    /// A read that outlasts the patience goes on, and a later call gives its bytes.
    fn read(&mut self, patience: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        if !std::mem::replace(&mut self.is_reading, true) {
            self.requests.send(()).map_err(io::Error::other)?;
        }
        let start = Instant::now();
        while !interrupt::requested() {
            let left = patience.map_or(Duration::MAX, |patience| patience.saturating_sub(start.elapsed()));
            match self.answers.recv_timeout(left.min(interrupt::POLL)) {
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                // Ctrl-C also ends whatever feeds the pipe, which is not the end of the input.
                _ if interrupt::requested() => break,
                answer => {
                    self.is_reading = false;
                    return answer.map_err(io::Error::other)?.map(Some);
                }
            }
        }
        // Callers would retry an error of the kind `Interrupted`.
        Err(io::Error::other("interrupted"))
    }
}

/// The buffer is larger than that of `io::Stdin`, which therefore stays empty and never hides the file's position.
fn read_some() -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; 1 << 16];
    loop {
        match io::stdin().read(&mut bytes) {
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            count => {
                bytes.truncate(count?);
                return Ok(bytes);
            }
        }
    }
}

impl BufRead for Stdin {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.buffered() == 0 {
            self.refill(None)?;
            self.is_at_end = false;
        }
        Ok(&self.bytes[self.taken..])
    }

    fn consume(&mut self, count: usize) {
        self.taken += count;
    }
}

impl Read for Stdin {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

pub fn kind_of(stream: impl Stream + IsTerminal) -> StreamKind {
    // On Windows, even a pipe claims a position.
    let has_position = |mut file: File| {
        if cfg!(unix) { file.stream_position().is_ok() } else { file.metadata().is_ok_and(|file| file.is_file()) }
    };
    if stream.is_terminal() {
        StreamKind::Terminal
    } else if as_file(stream).is_ok_and(has_position) {
        StreamKind::File
    } else {
        StreamKind::Pipe
    }
}

/// The file shares its position with the stream.
fn as_file(stream: impl Stream) -> io::Result<File> {
    #[cfg(unix)]
    let borrowed = stream.as_fd();
    #[cfg(windows)]
    let borrowed = stream.as_handle();
    borrowed.try_clone_to_owned().map(File::from)
}

/// Standard output.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(note)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(note)
    }
}

fn note(cause: &io::Error) {
    if cause.kind() == ErrorKind::BrokenPipe {
        interrupt::note_closed_pipe();
    }
}
