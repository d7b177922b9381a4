//! The card machine in shaders, against the interpreters that define it.

mod arithmetic;
mod compiled;
mod console;
mod constants;
mod decks;
mod fills;
mod many_cores;
mod memory;
mod one_core;
mod patches;
mod pointers;
mod questions;
mod saved_cores;
mod support;
mod watches;
mod widths;
