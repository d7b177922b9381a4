//! Replays exported packages from their bytes, on a stand-in for Unity, and gives them to outside readers.
//!
//! Set `TOPDECK_PICTURES` to a folder to keep what the tests see.

mod breakages;
mod engine;
mod exports;
mod lettering;
mod machines;
mod readers;
mod udon;
mod visit;
mod world;
