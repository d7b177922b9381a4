//! Text and numbers, a byte at a time. The library takes a word at a time with masks, or looks up pairs of digits to
//! save divisions. Here masks and tables are costly, and a division is one step.

use std::fmt::{self, Formatter};
use std::mem::MaybeUninit;
use std::str::{self, Utf8Error};

/// The room is for a sign and the digits of a `u64`.
#[inline(always)]
pub fn digits(mut number: u64, is_negative: bool, room: &mut MaybeUninit<[u8; 21]>) -> &str {
    let (mut start, mut length) = (room.as_mut_ptr().wrapping_add(1).cast::<u8>(), 0);
    // SAFETY: there is room for all that is put before the end, and it is ASCII.
    unsafe {
        let mut put = |byte| {
            (start, length) = (start.sub(1), length + 1);
            start.write(byte);
        };
        loop {
            put(b'0' + (number % 10) as u8);
            number /= 10;
            if number == 0 {
                break;
            }
        }
        if is_negative {
            put(b'-');
        }
        str::from_utf8_unchecked(std::slice::from_raw_parts(start, length))
    }
}

#[inline(never)]
fn decimal(magnitude: u64, is_negative: bool, f: &mut Formatter) -> fmt::Result {
    let is_plain = f.width().is_none() && !f.sign_plus();
    let mut room = MaybeUninit::uninit();
    let text = digits(magnitude, is_negative && is_plain, &mut room);
    if is_plain { f.write_str(text) } else { f.pad_integral(!is_negative, "", text) }
}

macro_rules! replace_numbers {
    ($($unsigned:ident $signed:ident,)*) => {replace! { "numbers": $(
        replaces concat!("<", stringify!($unsigned), " as core::fmt::Display>::fmt")
        => fn(number: &$unsigned, f: &mut Formatter) -> fmt::Result {
            decimal(*number as u64, false, f)
        }
        replaces concat!("<", stringify!($signed), " as core::fmt::Display>::fmt")
        => fn(number: &$signed, f: &mut Formatter) -> fmt::Result {
            decimal(number.unsigned_abs() as u64, *number < 0, f)
        }
    )*}};
}

replace_numbers!(u8 i8, u16 i16, u32 i32, u64 i64, usize isize,);

replace! { "searches":
    replaces "core::slice::memchr::memchr_aligned" => fn(wanted: u8, bytes: &[u8]) -> Option<usize> {
        bytes.iter().position(|&byte| byte == wanted)
    }
    replaces "core::slice::memchr::memrchr" => fn(wanted: u8, bytes: &[u8]) -> Option<usize> {
        bytes.iter().rposition(|&byte| byte == wanted)
    }
}

replace! { "counts":
    replaces "core::str::count::do_count_chars" => fn(text: &str) -> usize {
        text.bytes().filter(|byte| !(0x80..0xC0).contains(byte)).count()
    }
}

extern "Rust" {
    #[link_name = "topdeck validation calls core::str::converts::from_utf8"]
    fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error>;
}

replace! { "validation":
    replaces "core::str::converts::from_utf8" => fn(bytes: &[u8]) -> Result<&str, Utf8Error> {
        // SAFETY: ASCII is UTF-8, and the library's function takes any bytes.
        unsafe { if bytes.iter().all(u8::is_ascii) { Ok(str::from_utf8_unchecked(bytes)) } else { from_utf8(bytes) } }
    }
}
