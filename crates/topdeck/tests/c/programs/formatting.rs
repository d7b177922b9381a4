//! `core::fmt`, `alloc`, 128-bit and saturating arithmetic, trait objects, vector stores and a panic.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{boxed::Box, format, vec, vec::Vec};
use core::alloc::{GlobalAlloc, Layout};
use core::fmt::Debug;
use core::hint::black_box;

#[derive(Debug)]
#[expect(dead_code, reason = "the fields are only printed")]
enum Card {
    Land { snow: bool },
    Spell(&'static str, Option<i8>),
}

fn say(line: &str) {
    line.bytes().chain([b'\n']).for_each(|byte| _ = putchar(byte.into()));
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let items: [Box<dyn Debug>; 3] =
        [Box::new(Card::Land { snow: true }), Box::new(Card::Spell("Ærø\n", Some(-3))), Box::new([1.5_f32, 1e-7])];
    say(&format!("{items:?}"));

    let (big, third) = black_box((i128::MIN / 3, 1.0_f64 / 3.0));
    say(&format!("{big} {:#x} {:?} {}", big as u128, big.checked_mul(4), big as f64));
    say(&format!("{third} {third:8.3} {:e} {} {}", third * 1e300, (third * 1e30) as i32, (-third / 0.0) as u8));
    say(&format!("{:?} {:?}", black_box("-12.5e3").parse::<f64>(), black_box("300").parse::<u8>()));
    say(&format!("{} {}", black_box(200_u8).saturating_add(100), black_box(-7_i64).rem_euclid(5).rotate_right(3)));

    let mut numbers: Vec<i32> = (0..black_box(40)).map(|n: i32| (n * 7919) % 101 - 50).collect();
    numbers.sort();
    let mut grid = vec![[1_u32, 2, 3, 4]; black_box(3)];
    grid[1].reverse();
    grid.swap(0, 1);
    say(&format!("{:?} {grid:?}", &numbers[..5]));
    numbers[black_box(40)]
}

unsafe extern "C" {
    safe fn putchar(byte: i32) -> i32;
    safe fn exit(status: i32) -> !;
    fn malloc(size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

#[global_allocator]
static HEAP: Heap = Heap;
struct Heap;

// SAFETY: nothing here needs more than malloc's alignment.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { malloc(layout.size()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block) }
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    say(&format!("{}", info.message()));
    exit(101)
}
