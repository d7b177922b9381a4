//! Ends the process with an `error:` line when the computer's memory runs out, where Rust and LLVM would abort.

use crate::{failure, tty};
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::{hint, panic};

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// The system's allocator, but it never returns a failure.
struct Watched;

#[allow(unsafe_code)]
// SAFETY: every call is passed on to the system's allocator as it is, and nothing here unwinds.
unsafe impl GlobalAlloc for Watched {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has promised all that this asks.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() { give_up() } else { block }
}

/// Nothing may allocate from here on, so no handler for the exit is run.
#[cold]
fn give_up() -> ! {
    tty::restore();
    io::stderr().write_all(b"error: this computer has no more memory for topdeck\n").ok();
    signal_hook::low_level::exit(failure::OTHER.into())
}

/// Covers the memory that does not come from Rust's allocator.
pub fn watch() {
    // The standard library panics when it gets no stack for a thread. Asking for as much again tells if that is why.
    const MORE_THAN_A_STACK: usize = 4 << 20;
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        drop(hint::black_box(Vec::<u8>::with_capacity(MORE_THAN_A_STACK)));
        usual(info);
    }));
    #[cfg(all(feature = "compiler", unix))]
    watch_llvm();
}

/// Has LLVM's own allocations end in the same way. It offers this only in C++, so these are the Itanium ABI's names.
#[cfg(all(feature = "compiler", unix))]
#[allow(unsafe_code)]
fn watch_llvm() {
    use std::ffi::{c_char, c_void};

    type Handler = extern "C" fn(data: *mut c_void, reason: *const c_char, wants_diagnosis: bool);
    unsafe extern "C" {
        #[link_name = "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_"]
        fn install_bad_alloc_error_handler(handler: Handler, data: *mut c_void);
        #[link_name = "_ZSt15set_new_handlerPFvvE"]
        fn set_new_handler(handler: extern "C" fn()) -> Option<extern "C" fn()>;
    }
    extern "C" fn on_failed_malloc(_: *mut c_void, _: *const c_char, _: bool) {
        give_up()
    }
    extern "C" fn on_failed_new() {
        give_up()
    }
    // SAFETY: the signatures are those that the names spell out, and neither handler returns.
    unsafe {
        install_bad_alloc_error_handler(on_failed_malloc, std::ptr::null_mut());
        set_new_handler(on_failed_new);
    }
}
