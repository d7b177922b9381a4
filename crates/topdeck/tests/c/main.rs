//! Real C, C++ and Rust through the `topdeck` command. Where it can, a test takes a native 32-bit build as its oracle.

#![cfg(feature = "compiler")]

mod builds;
mod cores;
mod everyday;
mod failures;
mod languages;
mod library;
mod support;
