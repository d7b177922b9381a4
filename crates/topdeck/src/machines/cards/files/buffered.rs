//! An open file with a stream's buffer. That lies here and not in the deck, so that it costs no step, and no way of
//! stopping the deck can lose it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// As `BUFSIZ`.
const BUFFER_BYTES: usize = 8192;

/// At most one of its two buffers holds anything, unless the file has no position.
pub struct Buffered {
    file: File,
    read_ahead: Vec<u8>,
    taken: usize,
    unwritten: Vec<u8>,
}

impl Buffered {
    pub fn new(file: File) -> Buffered {
        Buffered { file, read_ahead: Vec::new(), taken: 0, unwritten: Vec::new() }
    }

    pub fn read_byte(&mut self) -> io::Result<Option<u8>> {
        Ok(self.read(1, true)?.first().copied())
    }

    /// Gives up to `length` bytes, and none only at the end.
    #[inline]
    pub fn read(&mut self, length: usize, reads_ahead: bool) -> io::Result<&[u8]> {
        if self.unread() == 0 && length > 0 {
            self.fill(if reads_ahead { length.max(BUFFER_BYTES) } else { length })?;
        }
        let start = self.taken;
        self.taken += length.min(self.unread());
        Ok(&self.read_ahead[start..self.taken])
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.unread() > 0 {
            self.settle()?;
        }
        self.unwritten.extend(bytes);
        if self.unwritten.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        if to == SeekFrom::Current(0) && self.unread() > 0 {
            return Ok(self.file.stream_position()?.saturating_sub(self.unread() as u64));
        }
        self.settle()?.seek(to)
    }

    /// Counts what is still unwritten as if it were appended, so it may be too high.
    pub fn length(&self) -> u64 {
        self.file.metadata().map_or(0, |it| it.len()) + self.unwritten.len() as u64
    }

    /// Brings the file itself to where the deck takes it to be.
    pub fn settle(&mut self) -> io::Result<&mut File> {
        self.flush()?;
        if self.unread() > 0 && self.file.seek_relative(-(self.unread() as i64)).is_ok() {
            self.taken = self.read_ahead.len();
        }
        Ok(&mut self.file)
    }

    /// As in C, what cannot be written is dropped.
    fn flush(&mut self) -> io::Result<()> {
        let result = self.file.write_all(&self.unwritten);
        self.unwritten.clear();
        result
    }

    fn unread(&self) -> usize {
        self.read_ahead.len() - self.taken
    }

    fn fill(&mut self, length: usize) -> io::Result<()> {
        self.flush()?;
        self.read_ahead.resize(length, 0);
        let result = self.file.read(&mut self.read_ahead);
        self.read_ahead.truncate(*result.as_ref().unwrap_or(&0));
        self.taken = 0;
        result.map(drop)
    }
}
