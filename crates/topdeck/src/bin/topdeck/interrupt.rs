//! Stopping a run from outside: by Ctrl-C, SIGTERM or SIGHUP, or by closing the pipe that it writes to.
//!
//! A run asks [`requested`] now and then. Until a run starts, the signals have their
//! usual effect, so that they still end a compilation at once.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

/// How long to wait for anything before looking for a signal again.
pub const POLL: Duration = Duration::from_millis(50);

/// After this long, another signal ends the process whatever it is doing. `timeout` sends two at once.
const GRACE: Duration = Duration::from_millis(500);

/// Whoever sends SIGTERM or SIGHUP may send no second one, so the process ends this much later in any case.
const LAST_CHANCE: Duration = Duration::from_secs(3);

/// The number of the signal that came last, or 0.
static SIGNAL: OnceLock<Arc<AtomicUsize>> = OnceLock::new();
static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn requested() -> bool {
    SIGNAL.get_or_init(catch_signals).load(Relaxed) != 0 || is_pipe_closed()
}

/// From now on, a signal lets the command finish what it is doing.
pub fn postpone() {
    SIGNAL.get_or_init(catch_signals);
}

fn catch_signals() -> Arc<AtomicUsize> {
    let (caught, impatient) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        // Where a signal cannot be caught, it keeps its usual effect.
        flag::register_conditional_default(signal, Arc::clone(&impatient)).ok();
        flag::register_usize(signal, Arc::clone(&caught), signal as usize).ok();
    }
    thread::spawn(move || {
        while caught_signal().is_none() {
            thread::sleep(POLL);
        }
        thread::sleep(GRACE);
        impatient.store(true, Relaxed);
        if let Some(signal) = caught_signal().filter(|&signal| signal != SIGINT) {
            thread::sleep(LAST_CHANCE);
            low_level::emulate_default_handler(signal).ok();
        }
    });
    caught
}

/// SIGHUP, if it is known not to be ignored. Catching it would otherwise undo `nohup`.
#[cfg(target_os = "linux")]
fn hang_up() -> Option<c_int> {
    use signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    (u128::from_str_radix(ignored.trim(), 16).ok()? & (1 << (SIGHUP - 1)) == 0).then_some(SIGHUP)
}

#[cfg(not(target_os = "linux"))]
fn hang_up() -> Option<c_int> {
    None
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
