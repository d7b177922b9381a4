//! Compiles LLVM modules to assembly for the card machine.

mod options;

pub use options::{Input, Level, Options, Target};
