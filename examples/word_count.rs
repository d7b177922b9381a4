//! Counts the words of its input, with `core::fmt` and `alloc`.
//!
//!     echo 'tap a land, untap a land' | topdeck run examples/word_count.rs
//!
//! Everything below `main` joins Rust to topdeck's C library, and is the same in every program.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::alloc::{GlobalAlloc, Layout};
use core::fmt::{self, Write};
use core::iter;

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let input: Vec<u8> = iter::from_fn(|| u8::try_from(getchar()).ok()).collect();
    let text = String::from_utf8_lossy(&input).to_ascii_lowercase();

    let mut counts = BTreeMap::new();
    for word in text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
        *counts.entry(word).or_insert(0_u32) += 1;
    }
    let printed = counts.iter().try_for_each(|(word, count)| writeln!(Output, "{count:>4} {word}"));
    printed.is_err().into()
}

unsafe extern "C" {
    safe fn getchar() -> i32;
    safe fn putchar(byte: i32) -> i32;
    safe fn exit(status: i32) -> !;
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            putchar(byte.into());
        }
        Ok(())
    }
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: the C library gives a block of the size and alignment asked for, or null.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { aligned_alloc(layout.align(), layout.size()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block) }
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let _ = writeln!(Output, "{info}");
    exit(101)
}
