//! Stopping a run from outside: by Ctrl-C, SIGTERM or SIGHUP, or by closing the pipe that it writes to.
//!
//! A run asks [`requested`] now and then. Until a run starts, the signals have their
//! usual effect, so that they still end a compilation at once.
//!
//! A program that handles Ctrl-C is given a moment to take the signal, and is stopped only if it does not.

use crate::tty;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

/// How long to wait for anything before looking for a signal again.
pub const POLL: Duration = Duration::from_millis(50);

/// After this long, another signal ends the process whatever it is doing. `timeout` sends two at once.
const GRACE: Duration = Duration::from_millis(500);

/// Whoever sends SIGTERM or SIGHUP may send no second one, so the process ends this much later in any case.
const LAST_CHANCE: Duration = Duration::from_secs(3);

/// As programs know them, whatever the system.
const LINUX_SIGINT: u8 = 2;
const LINUX_SIGWINCH: u8 = 28;

/// The number of the signal that came last, or 0.
static SIGNAL: OnceLock<Arc<AtomicUsize>> = OnceLock::new();
/// The signal has had its [`GRACE`].
static IS_OVERDUE: AtomicBool = AtomicBool::new(false);
static IS_HELD_OFF: AtomicBool = AtomicBool::new(false);
static PROGRAM_TAKES_CTRL_C: AtomicBool = AtomicBool::new(false);
static PROGRAM_TAKES_RESIZES: AtomicBool = AtomicBool::new(false);
static WAS_RESIZED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let was_resized = Arc::default();
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGWINCH, Arc::clone(&was_resized)).ok();
    was_resized
});
static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn requested() -> bool {
    (SIGNAL.get_or_init(catch_signals).load(Relaxed) != 0 && !is_ctrl_c_on_offer()) || is_pipe_closed()
}

fn is_ctrl_c_on_offer() -> bool {
    PROGRAM_TAKES_CTRL_C.load(Relaxed) && was_ctrl_c_pressed() && !IS_OVERDUE.load(Relaxed)
}

/// Keeps for the program those of these signals that it may have.
pub fn offer(signals: u64) {
    postpone();
    LazyLock::force(&WAS_RESIZED);
    PROGRAM_TAKES_CTRL_C.store(signals >> LINUX_SIGINT & 1 != 0, Relaxed);
    PROGRAM_TAKES_RESIZES.store(signals >> LINUX_SIGWINCH & 1 != 0, Relaxed);
}

pub fn on_offer() -> Option<u8> {
    let was_resized = PROGRAM_TAKES_RESIZES.load(Relaxed) && WAS_RESIZED.load(Relaxed);
    is_ctrl_c_on_offer().then_some(LINUX_SIGINT).or(was_resized.then_some(LINUX_SIGWINCH))
}

pub fn take() -> Option<u8> {
    on_offer().inspect(|&signal| match signal {
        LINUX_SIGINT => drop(SIGNAL.wait().compare_exchange(SIGINT as usize, 0, Relaxed, Relaxed)),
        _ => WAS_RESIZED.store(false, Relaxed),
    })
}

/// From now on, a signal lets the command finish what it is doing.
pub fn postpone() {
    SIGNAL.get_or_init(catch_signals);
}

/// While so, no signal ends the process. It is for work that must be finished, and that has a bound.
pub fn hold_off(is_held: bool) {
    IS_HELD_OFF.store(is_held, Relaxed);
}

#[allow(unsafe_code)]
fn catch_signals() -> Arc<AtomicUsize> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        let end_if_overdue = move || {
            if IS_OVERDUE.load(Relaxed) && !IS_HELD_OFF.load(Relaxed) {
                die_of(signal);
            }
        };
        // SAFETY: the action only reads atomics and makes calls that are async-signal-safe. Where a signal cannot be
        // caught, it keeps its usual effect.
        unsafe { low_level::register(signal, end_if_overdue) }.ok();
        flag::register_usize(signal, Arc::clone(&caught), signal as usize).ok();
    }
    thread::spawn(move || {
        wait_until_lasting(GRACE, || caught_signal().is_some());
        IS_OVERDUE.store(true, Relaxed);
        if let Some(signal) = caught_signal().filter(|&signal| signal != SIGINT) {
            wait_until_lasting(LAST_CHANCE, || !IS_HELD_OFF.load(Relaxed));
            die_of(signal);
        }
    });
    caught
}

/// Returns once a condition has held for so long without a break.
fn wait_until_lasting(length: Duration, holds: impl Fn() -> bool) {
    let mut since = Instant::now();
    while since.elapsed() < length {
        thread::sleep(POLL);
        if !holds() {
            since = Instant::now();
        }
    }
}

fn die_of(signal: c_int) {
    tty::restore();
    low_level::emulate_default_handler(signal).ok();
}

/// SIGHUP, unless it is ignored. Catching it would otherwise undo `nohup`.
#[cfg(target_os = "linux")]
fn hang_up() -> Option<c_int> {
    Some(signal_hook::consts::SIGHUP).filter(|&signal| !is_ignored(signal))
}

#[cfg(not(target_os = "linux"))]
fn hang_up() -> Option<c_int> {
    None
}

/// Only Linux tells.
#[cfg(unix)]
pub fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|ignored| ignored >> (signal - 1) & 1 != 0)
}

fn caught_signal() -> Option<c_int> {
    SIGNAL.get().map(|signal| signal.load(Relaxed) as c_int).filter(|&signal| signal != 0)
}

pub fn note_closed_pipe() {
    PIPE_CLOSED.store(true, Relaxed);
}

pub fn is_pipe_closed() -> bool {
    PIPE_CLOSED.load(Relaxed)
}

pub fn was_ctrl_c_pressed() -> bool {
    caught_signal() == Some(SIGINT)
}

/// Dies of the signal that stopped the run, if one did, so that a shell ends its loop or script too.
pub fn pass_on(code: ExitCode) -> ExitCode {
    if let Some(signal) = caught_signal() {
        low_level::emulate_default_handler(signal).ok();
    }
    #[cfg(unix)]
    if is_pipe_closed() {
        low_level::emulate_default_handler(signal_hook::consts::SIGPIPE).ok();
    }
    code
}
