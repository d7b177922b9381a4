//! A panic runs destructors, can be caught, poisons a lock, and ends the program with 101.

use std::io::{BufWriter, Write};
use std::sync::Mutex;
use std::{hint, panic, thread};

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {} while panicking: {}", self.0, thread::panicking());
    }
}

fn descend(depth: usize) -> usize {
    let _level = Noisy("level");
    if depth == 0 { [1, 2, 3][hint::black_box(7)] } else { descend(depth - 1) + 1 }
}

static LOCK: Mutex<i32> = Mutex::new(0);

fn main() {
    let payload = panic::catch_unwind(|| descend(2)).unwrap_err();
    println!("{:?}", payload.downcast_ref::<String>().map(String::len));

    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        println!("hook at line {}", info.location().unwrap().line());
        previous(info);
    }));
    let payload = panic::catch_unwind(|| {
        let _held = LOCK.lock();
        panic::panic_any(17_u8)
    });
    println!("{:?} {}", payload.unwrap_err().downcast_ref::<u8>().copied(), LOCK.is_poisoned());
    drop(panic::take_hook());

    let _last = Noisy("last");
    let mut out = BufWriter::new(std::io::stdout());
    writeln!(out, "written by a destructor").unwrap();
    assert_eq!(hint::black_box(2) + 2, 5, "arithmetic is {}", "broken");
}
