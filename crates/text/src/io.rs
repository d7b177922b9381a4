//! The input and the output of an interpreted program.

use std::io::{self, BufRead, Write};

/// A program's streams, as raw bytes.
pub struct Io<R, W> {
    input: R,
    pub output: W,
    /// How many bytes can be read without waiting.
    buffered: usize,
    /// A terminal would go on after its end-of-input key, but a shader machine's end is final.
    pub input_ended: bool,
}

impl<R: BufRead, W: Write> Io<R, W> {
    pub fn new(input: R, output: W) -> Self {
        Self { input, output, buffered: 0, input_ended: false }
    }

    /// The next byte, unless the input has ended or the byte is not wanted. It then stays unread.
    pub fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        if self.input_ended {
            return Ok(None);
        }
        if self.buffered == 0 {
            // A prompt must show before the program waits for its answer.
            self.output.flush()?;
        }
        let waiting = self.input.fill_buf()?;
        let byte = waiting.first().copied().filter(|&byte| wanted(byte));
        (self.buffered, self.input_ended) = (waiting.len() - usize::from(byte.is_some()), waiting.is_empty());
        self.input.consume(byte.is_some().into());
        Ok(byte)
    }
}
