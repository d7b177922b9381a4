//! A program's input and output: decimal numbers, and characters in UTF-8.

use std::io::{self, BufRead, Write};

use num_bigint::{BigInt, Sign};

use crate::{Cause, Limits};

/// The input and the output of a run.
pub struct Io<R, W> {
    input: R,
    pub output: W,
    /// How many bytes can be read without waiting.
    buffered: usize,
    /// A terminal would go on after its end-of-input key, but the shader machine's end is final.
    input_ended: bool,
}

impl<R: BufRead, W: Write> Io<R, W> {
    pub fn new(input: R, output: W) -> Self {
        Self { input, output, buffered: 0, input_ended: false }
    }

    /// Reads as `scanf` does: white space, perhaps a sign, and the digits. Whatever follows stays unread.
    pub(crate) fn read_number(&mut self, limits: &Limits) -> Result<Option<BigInt>, Cause> {
        while self.take_if(|byte| matches!(byte, b' ' | b'\t'..=b'\r'))?.is_some() {}
        let sign = if self.take_if(|byte| b"+-".contains(&byte))? == Some(b'-') { Sign::Minus } else { Sign::Plus };
        let mut digits = Vec::new();
        while let Some(digit) = self.take_if(|byte| byte.is_ascii_digit())? {
            if digits == b"0" {
                digits.clear();
            }
            // Each digit after the first adds more than three bits.
            limits.check_bits(digits.len() as u64 * 3)?;
            digits.push(digit);
        }
        Ok(BigInt::parse_bytes(&digits, 10).map(|number| BigInt::from_biguint(sign, number.into_parts().1)))
    }

    /// The longest start of a character that goes no further gives U+FFFD, as Unicode recommends.
    pub(crate) fn read_char(&mut self) -> io::Result<Option<char>> {
        let Some(lead) = self.take_if(|_| true)? else { return Ok(None) };
        let mut bytes = vec![lead];
        let is_unfinished = |bytes: &[u8]| str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none());
        while is_unfinished(&bytes) {
            let fits = |longer: &[u8]| str::from_utf8(longer).is_ok() || is_unfinished(longer);
            let Some(byte) = self.take_if(|byte| fits(&[&bytes[..], &[byte]].concat()))? else { break };
            bytes.push(byte);
        }
        Ok(String::from_utf8_lossy(&bytes).chars().next())
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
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
