//! Follows the escape sequences that a program prints, so that none of their effects outlasts it.

use crate::tty;
use anstyle_parse::{Params, Parser, Perform};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

/// What a program may leave changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    /// A private mode that is usually off is on.
    Set(u16),
    /// One that is usually on is off.
    Reset(u16),
    Style,
    Margins,
    CursorShape,
    Keypad,
    LineDrawing,
}

/// Each with what undoes it and, where that is always the same, what does it again.
const CHANGES: [(Change, &str, &str); 19] = [
    (Change::Set(1049), "\x1b[?1049l", "\x1b[?1049h"),
    (Change::Set(1047), "\x1b[?1047l", "\x1b[?1047h"),
    (Change::Set(47), "\x1b[?47l", "\x1b[?47h"),
    (Change::Set(1), "\x1b[?1l", "\x1b[?1h"),
    (Change::Set(5), "\x1b[?5l", "\x1b[?5h"),
    (Change::Set(1000), "\x1b[?1000l", "\x1b[?1000h"),
    (Change::Set(1002), "\x1b[?1002l", "\x1b[?1002h"),
    (Change::Set(1003), "\x1b[?1003l", "\x1b[?1003h"),
    (Change::Set(1004), "\x1b[?1004l", "\x1b[?1004h"),
    (Change::Set(1006), "\x1b[?1006l", "\x1b[?1006h"),
    (Change::Set(2004), "\x1b[?2004l", "\x1b[?2004h"),
    (Change::Set(2026), "\x1b[?2026l", ""),
    (Change::Reset(7), "\x1b[?7h", "\x1b[?7l"),
    (Change::Reset(25), "\x1b[?25h", "\x1b[?25l"),
    (Change::Style, "\x1b[0m", ""),
    // Setting the margins also moves the cursor.
    (Change::Margins, "\x1b7\x1b[r\x1b8", ""),
    (Change::CursorShape, "\x1b[0 q", ""),
    (Change::Keypad, "\x1b>", "\x1b="),
    (Change::LineDrawing, "\x1b(B", ""),
];

/// A bit for each of [`CHANGES`] that the program has in force. Handlers of signals read it.
static CHANGED: AtomicU32 = AtomicU32::new(0);
static IS_UNDONE: AtomicBool = AtomicBool::new(false);

/// Reads what goes to the terminal.
#[derive(Default)]
pub struct Screen {
    parser: Parser,
    effects: Effects,
}

#[derive(Default)]
struct Effects {
    has_placed_cursor: bool,
}

impl Screen {
    pub fn follow(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.parser.advance(&mut self.effects, byte));
    }

    /// Whether the program draws, and does not only print lines.
    pub fn is_drawn_on(&self) -> bool {
        self.effects.has_placed_cursor
    }
}

impl Perform for Effects {
    fn csi_dispatch(&mut self, parameters: &Params, intermediates: &[u8], _: bool, action: u8) {
        let mut numbers = parameters.iter().map(|parts| parts[0]);
        match (intermediates, action) {
            (b"?", b'h' | b'l') => numbers.for_each(|mode| {
                note(Change::Set(mode), action == b'h');
                note(Change::Reset(mode), action == b'l');
            }),
            (b"", b'm') => note(Change::Style, numbers.any(|number| number != 0)),
            (b"", b'r') => note(Change::Margins, numbers.any(|number| number != 0)),
            (b" ", b'q') => note(Change::CursorShape, numbers.any(|number| number != 0)),
            (b"", b'A' | b'F' | b'H' | b'f') => self.has_placed_cursor = true,
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, action: u8) {
        match (intermediates, action) {
            (b"", b'c') => CHANGED.store(0, SeqCst),
            (b"", b'=' | b'>') => note(Change::Keypad, action == b'='),
            (b"(", _) => note(Change::LineDrawing, action != b'B'),
            _ => {}
        }
    }
}

fn note(change: Change, is_in_force: bool) {
    let Some(index) = CHANGES.iter().position(|entry| entry.0 == change) else { return };
    if is_in_force {
        tty::guard();
        CHANGED.fetch_or(1 << index, SeqCst);
        IS_UNDONE.store(false, SeqCst);
    } else {
        CHANGED.fetch_and(!(1 << index), SeqCst);
    }
}

fn in_force() -> impl Iterator<Item = (Change, &'static str, &'static str)> {
    let changed = CHANGED.load(SeqCst);
    CHANGES.into_iter().enumerate().filter(move |(index, _)| changed >> index & 1 != 0).map(|(_, entry)| entry)
}

pub fn undo(write: impl Fn(&str)) {
    if !IS_UNDONE.swap(true, SeqCst) {
        in_force().for_each(|(_, undo, _)| write(undo));
    }
}

#[cfg(unix)]
pub fn redo(write: impl Fn(&str)) {
    if IS_UNDONE.swap(false, SeqCst) {
        in_force().for_each(|(_, _, redo)| write(redo));
    }
}

/// When the program has ended, nothing is to be done again.
pub fn forget() {
    CHANGED.store(0, SeqCst);
}
