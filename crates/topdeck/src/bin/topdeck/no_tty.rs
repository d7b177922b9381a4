//! Stands in for `tty` on a system without termios, where a terminal keeps its modes.

use std::io::{self, Write};
use topdeck::TerminalMode;

pub fn window_size() -> Option<(u16, u16)> {
    None
}

pub fn set_mode(_: TerminalMode) {}

pub fn guard() {}

pub fn restore() {
    crate::screen::undo(|sequence| drop(io::stderr().write_all(sequence.as_bytes())));
}
