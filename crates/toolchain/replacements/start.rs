//! The start and the end of a program, and its two outputs.
//!
//! Output goes straight to the C library. So nothing is left to flush at the end, and with no signal for a full stack,
//! nothing is left to set up at the start.

use std::fmt::{self, Arguments, Formatter};
use std::io::{self, IoSlice};
use std::thread::Thread;
use std::{mem, panic};

extern "C" {
    fn __topdeck_put(descriptor: i32, byte: u8);
    fn __topdeck_flush();
    fn exit(status: i32) -> !;
}

pub struct Output<const DESCRIPTOR: i32>;

pub type Stdout = Output<1>;
pub type Stderr = Output<2>;

impl<const DESCRIPTOR: i32> Output<DESCRIPTOR> {
    #[inline(never)]
    pub fn put(bytes: &[u8]) {
        for &byte in bytes {
            // SAFETY: it takes any byte.
            unsafe { __topdeck_put(DESCRIPTOR, byte) }
        }
    }

    #[inline(never)]
    pub fn put_number(number: u64) {
        Self::put(crate::text::digits(number, false, &mut mem::MaybeUninit::uninit()).as_bytes());
    }

    fn put_all(pieces: &[IoSlice]) -> usize {
        pieces.iter().inspect(|piece| Self::put(piece)).map(|piece| piece.len()).sum()
    }

    /// A program that prints only literals then needs no formatting, and cannot panic.
    #[inline(always)]
    fn print(arguments: Arguments) {
        match arguments.as_str() {
            Some(text) => Self::put(text.as_bytes()),
            None => Self::format(arguments),
        }
    }

    #[inline(never)]
    fn format(arguments: Arguments) {
        assert!(fmt::write(&mut Self, arguments).is_ok(), "a formatting trait returned an error");
    }
}

impl<const DESCRIPTOR: i32> fmt::Write for Output<DESCRIPTOR> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        Self::put(text.as_bytes());
        Ok(())
    }
}

macro_rules! replace_writers {
    ($($output:ident: $($handle:literal)*,)*) => {$($(
        replace_writer!($output, concat!("<", $handle, " as std::io::Write>::"));
    )*)*};
}

macro_rules! replace_writer {
    ($output:ident, $methods:expr) => {
        const _: () = {
            // A method that still wrote to the library's buffer would put the output out of order.
            #[export_name = concat!("topdeck start covers ", $methods)]
            static COVER: u8 = 0;
        };
        replace! { "start":
            replaces concat!($methods, "write") => fn(_: &mut u8, bytes: &[u8]) -> io::Result<usize> {
                $output::put(bytes);
                Ok(bytes.len())
            }
            replaces concat!($methods, "write_all") => fn(_: &mut u8, bytes: &[u8]) -> io::Result<()> {
                $output::put(bytes);
                Ok(())
            }
            replaces concat!($methods, "write_vectored") => fn(_: &mut u8, pieces: &[IoSlice]) -> io::Result<usize> {
                Ok($output::put_all(pieces))
            }
            replaces concat!($methods, "write_all_vectored") => fn(_: &mut u8, pieces: &[IoSlice]) -> io::Result<()> {
                $output::put_all(pieces);
                Ok(())
            }
            replaces concat!($methods, "flush") => fn(_: &mut u8) -> io::Result<()> {
                // SAFETY: it has no precondition.
                unsafe { __topdeck_flush() };
                Ok(())
            }
        }
    };
}

/// The locks have no `write_fmt` of their own.
macro_rules! replace_formatters {
    ($($output:ident: $($handle:literal)*,)*) => {replace! { "start": $($(
        inlines concat!("<", $handle, " as std::io::Write>::write_fmt")
        => fn(_: &mut u8, arguments: Arguments) -> io::Result<()> {
            $output::print(arguments);
            Ok(())
        }
    )*)*}};
}

replace_writers! {
    Stdout: "std::io::stdio::Stdout" "&std::io::stdio::Stdout" "std::io::stdio::StdoutLock",
    Stderr: "std::io::stdio::Stderr" "&std::io::stdio::Stderr" "std::io::stdio::StderrLock",
}

replace_formatters! {
    Stdout: "std::io::stdio::Stdout" "&std::io::stdio::Stdout",
    Stderr: "std::io::stdio::Stderr" "&std::io::stdio::Stderr",
}

extern "Rust" {
    #[link_name = "topdeck start calls <std::thread::thread::Thread>::name"]
    fn given_name(thread: &Thread) -> Option<&str>;
}

/// The library's own start would have named the main thread.
fn name(thread: &Thread) -> Option<&str> {
    // SAFETY: it is the library's own function.
    if crate::threads::is_main(thread) { Some("main") } else { unsafe { given_name(thread) } }
}

const PANICKED: i32 = 101;

replace! { "start":
    inlines "std::io::stdio::_print" => fn(arguments: Arguments) { Stdout::print(arguments) }
    inlines "std::io::stdio::_eprint" => fn(arguments: Arguments) { Stderr::print(arguments) }
    replaces "std::io::stdio::attempt_print_to_stderr" => fn(arguments: Arguments) {
        let _ = fmt::write(&mut Stderr {}, arguments);
    }

    inlines "std::rt::lang_start_internal"
    => fn(main: &dyn Fn() -> i32, _: isize, _: *const *const u8, _: u8) -> isize {
        let status = panic::catch_unwind(panic::AssertUnwindSafe(main)).unwrap_or(PANICKED);
        status as isize
    }
    replaces "std::process::exit" => fn(status: i32) -> ! {
        // SAFETY: no other thread is running.
        unsafe { exit(status) }
    }

    replaces "<std::thread::thread::Thread>::name" => fn(thread: &Thread) -> Option<&str> { name(thread) }
    replaces "<std::thread::thread::Thread as core::fmt::Debug>::fmt"
    => fn(thread: &Thread, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Thread").field("id", &thread.id()).field("name", &name(thread)).finish_non_exhaustive()
    }
}
