//! Threads, one at a time. The machine cannot switch stacks, so a thread starts when another waits, and runs to its end
//! on top of that one. These take the place of the C library's functions, for Rust alone.

use std::ptr::{self, addr_of_mut};
use std::thread::{self, ThreadId};
use std::time::Duration;

type Start = extern "C" fn(*mut u8) -> *mut u8;
type Destructor = extern "C" fn(*mut u8);

extern "C" {
    /// The back end defines it. It makes the call with a new copy of every thread local.
    fn __topdeck_with_new_thread_locals(call: extern "C" fn(usize), argument: usize);
    fn __topdeck_set_scheduler(run_next: extern "C" fn() -> bool);
    fn __topdeck_abort(reason: *const u8) -> !;
    fn __cxa_atexit(destructor: Destructor, object: *mut u8, library: *mut u8) -> i32;
    fn isatty(descriptor: i32) -> i32;
}

extern "Rust" {
    #[link_name = "topdeck threads calls std::thread::functions::sleep"]
    fn sleep(time: Duration);
}

#[derive(Clone, Copy)]
enum State {
    New(Start, *mut u8),
    Running,
    Ended,
}

/// The C library numbers the main thread 1.
const FIRST_NUMBER: usize = 2;

// SAFETY, of each use of these: only one thread runs at a time, and no borrow lasts over a call that may start another.
// A program that spawns none never writes them, so the optimiser drops what depends on them.
static mut THREADS: Vec<State> = Vec::new();
/// All threads before this one have started.
static mut NEXT: usize = 0;
static mut MAIN: Option<ThreadId> = None;
/// Those of the running thread's locals. It is null in the main thread.
static mut DESTRUCTORS: *mut Vec<(Destructor, *mut u8)> = ptr::null_mut();
static mut MAIN_SLEEPS: bool = false;

fn threads() -> &'static mut Vec<State> {
    unsafe { &mut *addr_of_mut!(THREADS) }
}

pub fn is_main(thread: &thread::Thread) -> bool {
    unsafe { MAIN }.map_or(true, |main| main == thread.id())
}

pub fn is_in_main() -> bool {
    unsafe { DESTRUCTORS.is_null() }
}

/// A game that leaves its keys to a thread would stand still, with nothing to say why.
#[inline(always)]
pub fn check_reader() {
    const REASON: &[u8] = b"a thread reads the terminal while the main one sleeps, and only one can run at a time\0";
    unsafe {
        if MAIN_SLEEPS && isatty(0) != 0 {
            __topdeck_abort(REASON.as_ptr())
        }
    }
}

extern "C" fn run(index: usize) {
    let State::New(start, argument) = std::mem::replace(&mut threads()[index], State::Running) else { return };
    let mut destructors = Vec::new();
    unsafe {
        let outer = addr_of_mut!(DESTRUCTORS).replace(addr_of_mut!(destructors));
        start(argument);
        while let Some((destructor, object)) = (*DESTRUCTORS).pop() {
            destructor(object);
        }
        DESTRUCTORS = outer;
    }
    threads()[index] = State::Ended;
}

/// Runs the oldest thread that has not started, and says whether there was one.
extern "C" fn run_next() -> bool {
    unsafe {
        while let Some(&state) = threads().get(NEXT) {
            NEXT += 1;
            if let State::New(..) = state {
                __topdeck_with_new_thread_locals(run, NEXT - 1);
                return true;
            }
        }
    }
    false
}

/// Set with the first thread, so that a program with none needs nothing of the back end.
static mut SCHEDULER: Option<extern "C" fn() -> bool> = None;

#[no_mangle]
unsafe extern "C" fn pthread_create(number: *mut usize, _: *const u8, start: Start, argument: *mut u8) -> i32 {
    if is_in_main() {
        MAIN = Some(thread::current().id());
    }
    SCHEDULER = Some(run_next);
    __topdeck_set_scheduler(run_next);
    *number = FIRST_NUMBER + threads().len();
    threads().push(State::New(start, argument));
    0
}

#[no_mangle]
unsafe extern "C" fn pthread_join(number: usize, _: *mut *mut u8) -> i32 {
    let index = number - FIRST_NUMBER;
    match threads()[index] {
        State::New(..) => __topdeck_with_new_thread_locals(run, index),
        State::Running => __topdeck_abort(b"a thread joins one that cannot go on until it has ended\0".as_ptr()),
        State::Ended => {}
    }
    0
}

#[no_mangle]
extern "C" fn pthread_detach(_: usize) -> i32 {
    0
}

#[no_mangle]
unsafe extern "C" fn __cxa_thread_atexit_impl(destructor: Destructor, object: *mut u8, library: *mut u8) -> i32 {
    if is_in_main() {
        return __cxa_atexit(destructor, object, library);
    }
    (*DESTRUCTORS).push((destructor, object));
    0
}

replace! { "threads":
    // Other threads often sleep while they hold a lock, which one that started then could never take.
    replaces "std::thread::functions::sleep" => fn(time: Duration) {
        unsafe {
            if let Some(run_next) = SCHEDULER.filter(|_| is_in_main()) {
                MAIN_SLEEPS = true;
                while run_next() {}
                MAIN_SLEEPS = false;
            }
            sleep(time)
        }
    }
    replaces "std::thread::functions::yield_now" => fn() {
        if let Some(run_next) = unsafe { SCHEDULER } {
            run_next();
        }
    }
}
