//! The Brainfuck machines, and with them the devices that all machines share.

mod cartridges;
mod editor;
mod full_size;
mod lines;
mod machines;
mod pictures;
#[path = "../../../brainfuck/tests/engines/random.rs"]
mod random;
mod support;
mod terminal;
mod touch;
mod world;
