//! Changes to the IR that keep it within one family of operations.

mod addresses;
mod branches;
mod dispatch;
mod division;
mod forward_offsets;
mod induction;
mod logic;
mod motion;
mod narrow;
mod numbering;
mod setjmp;
mod simplify;
mod switches;
mod unwinding;

pub use addresses::rematerialise_addresses;
pub use branches::expand_choices;
pub use dispatch::define_dispatchers;
pub use division::expand_signed_division;
pub use forward_offsets::infer_forward_offsets;
pub use induction::reduce_strength;
pub use logic::simplify_logic;
pub use motion::{hoist, sink};
pub use narrow::narrow_bitwise;
pub use numbering::number_values;
pub use setjmp::lower_setjmp;
pub use simplify::simplify;
pub use switches::expand_switches;
pub use unwinding::lower_unwinding;
