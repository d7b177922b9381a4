//! Reports a panic as the library does, without its code for backtraces, which reads a program's debug information.

use std::any::Any;
use std::fmt::{self, Display};
use std::panic::{self, Location, PanicHookInfo};
use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::start::Stderr;

type Hook = Box<dyn Fn(&PanicHookInfo) + Sync + Send>;

/// The library's private trait for what a panic carries has `Display` as its only supertrait, and so starts its table
/// of methods as `Display` does.
type Payload<'a> = &'a mut dyn Display;

extern "Rust" {
    #[link_name = "topdeck panics calls std::panicking::panic_with_hook"]
    fn panic_with_hook(payload: Payload, location: &Location, can_unwind: bool, has_no_backtrace: bool) -> !;
    #[link_name = "topdeck panics calls std::panicking::set_hook"]
    fn set_hook(hook: Hook);
    #[link_name = "topdeck panics calls std::panicking::take_hook"]
    fn take_hook() -> Hook;
    #[link_name = "topdeck panics calls std::panicking::panic_count::increase"]
    fn count_panic(runs_hook: bool) -> u8;
    #[link_name = "topdeck panics calls __rustc::__rust_start_panic"]
    fn start_panic(payload: Payload) -> u32;
}

/// Nothing sets this in most programs, and then the optimiser drops the library's code for hooks.
static HAS_HOOK: AtomicBool = AtomicBool::new(false);
static IS_REPORTING: AtomicBool = AtomicBool::new(false);
static HAS_REPORTED: AtomicBool = AtomicBool::new(false);

fn report(location: &Location, message: &dyn Display) {
    let (file, line, column) = (location.file(), location.line(), location.column());
    if crate::threads::is_in_main() {
        Stderr::put(b"\nthread 'main' (1) panicked at ");
    } else {
        Stderr::put(b"\nthread '");
        Stderr::put(std::thread::current().name().unwrap_or("<unnamed>").as_bytes());
        Stderr::put(b"' (1) panicked at ");
    }
    Stderr::put(file.as_bytes());
    for number in [line, column] {
        Stderr::put(b":");
        Stderr::put_number(number.into());
    }
    Stderr::put(b":\n");
    let _ = fmt::write(&mut Stderr {}, format_args!("{message}\n"));
    if !HAS_REPORTED.swap(true, Relaxed) {
        Stderr::put(b"note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n");
    }
}

fn default_hook(info: &PanicHookInfo) {
    let payload: &dyn Any = info.payload();
    let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    report(info.location().unwrap_or(Location::caller()), &text.unwrap_or("Box<dyn Any>"));
}

// SAFETY, of each call below: it is the library's own function, given what the library would give it.
replace! { "panics":
    replaces "std::panicking::panic_with_hook"
    => fn(payload: Payload, location: &Location, can_unwind: bool, has_no_backtrace: bool) -> ! {
        if HAS_HOOK.load(Relaxed) {
            unsafe { panic_with_hook(payload, location, can_unwind, has_no_backtrace) }
        }
        unsafe { count_panic(false) };
        if IS_REPORTING.swap(true, Relaxed) {
            Stderr::put(b"thread panicked while processing panic. aborting.\n");
            process::abort()
        }
        report(location, payload);
        IS_REPORTING.store(false, Relaxed);
        if can_unwind {
            unsafe { start_panic(payload) };
        } else {
            Stderr::put(b"thread caused non-unwinding panic. aborting.\n");
        }
        process::abort()
    }
    replaces "std::panicking::set_hook" => fn(hook: Hook) {
        unsafe { set_hook(hook) };
        HAS_HOOK.store(true, Relaxed);
    }
    replaces "std::panicking::take_hook" => fn() -> Hook {
        let hook = unsafe { take_hook() };
        if HAS_HOOK.swap(false, Relaxed) { hook } else { Box::new(default_hook) }
    }
    replaces "std::panicking::default_hook" => fn(info: &panic::PanicHookInfo) { default_hook(info) }
}
