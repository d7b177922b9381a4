//! The shader computers on a real adapter, against the CPU. Without an adapter, these tests fail.
//!
//! Compiling shaders takes longer than running them, so a test puts many programs through one computer.

mod blocks;
mod brainfuck;
mod cards;
mod piet;
mod rig;
