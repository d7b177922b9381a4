//! The Piet machine against the CPU.

#[path = "../../../piet/tests/paintings/cases.rs"]
mod cases;
mod console;
mod machine;
#[allow(dead_code)]
#[path = "../../../piet/tests/paintings/painter.rs"]
mod painter;
mod support;
