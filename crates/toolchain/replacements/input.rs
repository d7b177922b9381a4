//! Reads lines straight from the C library, until some other way of reading has put bytes in the library's buffer.

use std::io::{self, ErrorKind};
use std::str;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

extern "C" {
    fn __topdeck_get() -> i32;
}

static IS_BUFFERED: AtomicBool = AtomicBool::new(false);

/// Says whether all that it read is ASCII.
#[inline(always)]
fn read_until(last: u8, bytes: &mut Vec<u8>) -> bool {
    /// Room for a number or two, so that a short line is allocated once.
    const ROOM: usize = 32;
    let mut is_ascii = true;
    loop {
        bytes.reserve(ROOM);
        let (start, capacity, mut length) = (bytes.as_mut_ptr(), bytes.capacity(), bytes.len());
        let mut has_ended = false;
        // SAFETY: only the spare capacity is written, and the length takes in only what was.
        unsafe {
            while !has_ended && length < capacity {
                let Ok(byte) = u8::try_from(__topdeck_get()) else {
                    has_ended = true;
                    break;
                };
                start.add(length).write(byte);
                length += 1;
                if !byte.is_ascii() {
                    is_ascii = false;
                }
                has_ended = byte == last;
            }
            bytes.set_len(length);
        }
        if has_ended {
            return is_ascii;
        }
    }
}

#[inline(never)]
fn read_line(line: &mut String) -> io::Result<usize> {
    // SAFETY: what is not UTF-8 is cut off again.
    let (start, bytes) = (line.len(), unsafe { line.as_mut_vec() });
    if !read_until(b'\n', bytes) && bytes.get(start..).is_some_and(|new| str::from_utf8(new).is_err()) {
        bytes.truncate(start);
        // The library's error for this cannot be named, so it is provoked.
        return io::Read::read_to_string(&mut &[u8::MAX][..], line).and(Err(ErrorKind::InvalidData.into()));
    }
    Ok(bytes.len() - start)
}

/// Replaces a method by `$body`, in which `$own` is the library's call with the same arguments.
macro_rules! wrap {
    ($path:expr, ($($name:ident: $type:ty),*) -> $result:ty, |$own:ident| $body:expr) => {const _: () = {
        extern "Rust" {
            #[link_name = concat!("topdeck input calls ", $path)]
            fn own(handle: *mut u8, $($name: $type),*) -> $result;
        }
        replace! { "input":
            replaces $path => fn(handle: *mut u8, $($name: $type),*) -> $result {
                // SAFETY: it is the library's own function, given what the library would give it.
                let $own = |$($name),*| unsafe { own(handle, $($name),*) };
                crate::threads::check_reader();
                $body
            }
        }
    };};
}

macro_rules! buffered {
    ($methods:expr, $($method:literal ($($name:ident: $type:ty),*) -> $result:ty;)*) => {
        const _: () = {
            #[export_name = concat!("topdeck input covers ", $methods)]
            static COVER: u8 = 0;
        };
        $(wrap!(concat!($methods, $method), ($($name: $type),*) -> $result, |own| {
            IS_BUFFERED.store(true, Relaxed);
            own($($name),*)
        });)*
    };
}

macro_rules! readers {
    ($($handle:literal)*) => {$(buffered! { concat!("<", $handle, " as std::io::Read>::"),
        "read"(bytes: &mut [u8]) -> io::Result<usize>;
        "read_exact"(bytes: &mut [u8]) -> io::Result<()>;
        "read_vectored"(pieces: &mut [io::IoSliceMut]) -> io::Result<usize>;
        "read_to_end"(bytes: &mut Vec<u8>) -> io::Result<usize>;
        "read_to_string"(text: &mut String) -> io::Result<usize>;
        "read_buf"(cursor: *mut u8) -> io::Result<()>;
        "read_buf_exact"(cursor: *mut u8) -> io::Result<()>;
    })*};
}

readers!("std::io::stdio::Stdin" "&std::io::stdio::Stdin" "std::io::stdio::StdinLock");

buffered! { "<std::io::stdio::StdinLock as std::io::BufRead>::",
    "fill_buf"() -> io::Result<&'static [u8]>;
    "consume"(count: usize) -> ();
}

wrap!("<std::io::stdio::Stdin>::read_line", (line: &mut String) -> io::Result<usize>, |own| {
    if IS_BUFFERED.load(Relaxed) { own(line) } else { read_line(line) }
});

wrap!("<std::io::stdio::StdinLock as std::io::BufRead>::read_line", (line: &mut String) -> io::Result<usize>, |own| {
    if IS_BUFFERED.load(Relaxed) { own(line) } else { read_line(line) }
});

wrap!("<std::io::stdio::StdinLock as std::io::BufRead>::read_until",
      (last: u8, bytes: &mut Vec<u8>) -> io::Result<usize>, |own| {
    if IS_BUFFERED.load(Relaxed) {
        return own(last, bytes);
    }
    let start = bytes.len();
    read_until(last, bytes);
    Ok(bytes.len() - start)
});
