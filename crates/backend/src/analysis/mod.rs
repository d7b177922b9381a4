//! What the passes need to know about a program. Nothing here changes what it does.

mod calls;
mod cfg;
mod facts;
pub mod graph;
mod loops;
mod range;
mod ranges;
mod scoped;
mod transfer;

pub use calls::CallGraph;
pub use cfg::Cfg;
pub use loops::{LOOP_TRIPS, Loop, Loops};
pub use range::{Interval, Range};
pub use ranges::{FunctionRanges, Ranges};
