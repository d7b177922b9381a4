//! The analysis of Piet pictures by fragment passes.

mod full_size;
mod oracle;
mod shapes;
mod small;
mod support;
