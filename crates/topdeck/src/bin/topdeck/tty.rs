//! The terminal's modes while a program has changed them. However the process ends or is suspended, they are put back.
//!
//! Handlers of signals call much of this, so it takes no lock and allocates nothing.

use crate::interrupt::is_ignored;
use crate::screen;
use rustix::process::{getpgrp, getsid};
use rustix::stdio::{stderr, stdin, stdout};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios};
use signal_hook::consts::signal::*;
use signal_hook::low_level;
use std::ffi::c_int;
use std::os::fd::BorrowedFd;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};
use std::sync::{Once, OnceLock};
use topdeck::TerminalMode;

/// Those that end a process and that `interrupt` does not see to.
const FATAL_SIGNALS: [c_int; 9] = [SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF];

/// The terminal, with its settings before the first change.
static FOUND: OnceLock<Option<(BorrowedFd<'static>, Termios)>> = OnceLock::new();
/// What the program has asked for, and whether the terminal differs from how it was found.
static MODE: AtomicU8 = AtomicU8::new(0);
static IS_CHANGED: AtomicBool = AtomicBool::new(false);

fn terminal() -> Option<BorrowedFd<'static>> {
    [stdin(), stdout(), stderr()].into_iter().find(|&stream| termios::isatty(stream))
}

/// Rows and columns.
pub fn window_size() -> Option<(u16, u16)> {
    let size = termios::tcgetwinsize(terminal()?).ok()?;
    (size.ws_row > 0 && size.ws_col > 0).then_some((size.ws_row, size.ws_col))
}

pub fn set_mode(mode: TerminalMode) {
    let mode = mode.0 & !TerminalMode::DISCARD;
    if MODE.swap(mode, SeqCst) != mode {
        guard();
        FOUND.get_or_init(|| {
            // In the background this waits, as the settings are still those of the shell's own editor.
            let terminal = terminal().filter(|&terminal| termios::tcdrain(terminal).is_ok())?;
            Some((terminal, termios::tcgetattr(terminal).ok()?))
        });
        apply(TerminalMode(mode));
    }
}

fn apply(mode: TerminalMode) {
    let Some(Some((terminal, found))) = FOUND.get() else { return };
    let mut settings = found.clone();
    let without = [
        (TerminalMode::KEYS, LocalModes::ICANON | LocalModes::IEXTEN, InputModes::empty()),
        (TerminalMode::NO_ECHO, LocalModes::ECHO, InputModes::empty()),
        (TerminalMode::NO_SIGNALS, LocalModes::ISIG, InputModes::empty()),
        (TerminalMode::NO_FLOW_CONTROL, LocalModes::empty(), InputModes::IXON),
        (TerminalMode::RAW_ENTER, LocalModes::empty(), InputModes::ICRNL),
    ];
    for (_, local, input) in without.into_iter().filter(|&(bit, ..)| mode.has(bit)) {
        settings.local_modes -= local;
        settings.input_modes -= input;
    }
    if mode.has(TerminalMode::RAW_OUTPUT) {
        settings.output_modes -= OutputModes::OPOST;
    }
    if mode.has(TerminalMode::KEYS) {
        settings.special_codes[SpecialCodeIndex::VMIN] = 1;
        settings.special_codes[SpecialCodeIndex::VTIME] = 0;
    }
    // A signal may come at any moment, so this errs towards having something to put back.
    IS_CHANGED.store(true, SeqCst);
    termios::tcsetattr(terminal, OptionalActions::Now, &settings).ok();
    IS_CHANGED.store(mode.0 != 0, SeqCst);
}

/// Leaves the terminal as it was found.
pub fn restore() {
    if IS_CHANGED.load(SeqCst) {
        apply(TerminalMode::default());
    }
    screen::undo(write);
}

/// After a suspension. In the background, the terminal is someone else's.
fn resume() {
    if terminal().is_some_and(|terminal| termios::tcgetpgrp(terminal).is_ok_and(|group| group == getpgrp())) {
        if MODE.load(SeqCst) != 0 {
            apply(TerminalMode(MODE.load(SeqCst)));
        }
        screen::redo(write);
    }
}

fn write(sequence: &str) {
    rustix::io::write(if termios::isatty(stdout()) { stdout() } else { stderr() }, sequence.as_bytes()).ok();
}

/// From now on, whatever signal ends or suspends the process restores the terminal first.
pub fn guard() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        crate::interrupt::postpone();
        for signal in FATAL_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            on_signal(signal, obey);
        }
        // The session's own group has no shell to wake it, so the system would not suspend it either.
        if !is_ignored(SIGTSTP) && getsid(None) != Ok(getpgrp()) {
            on_signal(SIGTSTP, obey);
        }
        on_signal(SIGCONT, |_| resume());
    });
}

fn obey(signal: c_int) {
    restore();
    low_level::emulate_default_handler(signal).ok();
}

#[allow(unsafe_code)]
fn on_signal(signal: c_int, action: fn(c_int)) {
    // SAFETY: each action is in this file, and only reads atomics and makes calls that are async-signal-safe.
    unsafe { low_level::register(signal, move || action(signal)) }.ok();
}
