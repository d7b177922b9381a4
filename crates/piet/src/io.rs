//! A program's input: decimal numbers, and characters in UTF-8.

use std::io::{self, BufRead, Write};

use num_bigint::{BigInt, Sign};

use crate::{Cause, Io, Limits};

/// Reads as `scanf` does: white space, perhaps a sign, and the digits. Whatever follows stays unread.
pub fn read_number(io: &mut Io<impl BufRead, impl Write>, limits: &Limits) -> Result<Option<BigInt>, Cause> {
    while io.take_if(|byte| matches!(byte, b' ' | b'\t'..=b'\r'))?.is_some() {}
    let sign = if io.take_if(|byte| b"+-".contains(&byte))? == Some(b'-') { Sign::Minus } else { Sign::Plus };
    let mut digits = Vec::new();
    while let Some(digit) = io.take_if(|byte| byte.is_ascii_digit())? {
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
pub fn read_char(io: &mut Io<impl BufRead, impl Write>) -> io::Result<Option<char>> {
    let Some(lead) = io.take_if(|_| true)? else { return Ok(None) };
    let mut bytes = vec![lead];
    let is_unfinished = |bytes: &[u8]| str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none());
    while is_unfinished(&bytes) {
        let fits = |longer: &[u8]| str::from_utf8(longer).is_ok() || is_unfinished(longer);
        let Some(byte) = io.take_if(|byte| fits(&[&bytes[..], &[byte]].concat()))? else { break };
        bytes.push(byte);
    }
    Ok(String::from_utf8_lossy(&bytes).chars().next())
}
