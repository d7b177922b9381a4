//! Changes to the IR that keep it within one family of operations.

mod branches;
mod dispatch;
mod division;
mod motion;
mod narrow;
mod numbering;
mod promises;
mod setjmp;
mod switches;
mod tidy;

pub use branches::expand_choices;
pub use dispatch::define_dispatchers;
pub use division::expand_signed_division;
pub use motion::{hoist, sink};
pub use narrow::narrow_bitwise;
pub use numbering::number_values;
pub use promises::promise_forward_indices;
pub use setjmp::lower_setjmp;
pub use switches::expand_switches;
pub use tidy::tidy;
