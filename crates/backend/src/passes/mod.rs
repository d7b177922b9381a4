//! Changes to the IR that keep it within one family of operations.

mod addresses;
mod biases;
mod branches;
mod counters;
mod dispatch;
mod division;
mod forward_offsets;
mod induction;
mod logic;
mod motion;
mod narrow;
mod numbering;
mod setjmp;
mod signs;
mod simplify;
mod switches;
mod threading;
mod unwinding;

pub use addresses::rematerialise_addresses;
pub use biases::bias_fields;
pub use branches::{expand_choices, order_first};
pub use counters::{count_down, rotate_countdowns, unroll};
pub use dispatch::define_dispatchers;
pub use division::expand_signed_division;
pub use forward_offsets::infer_forward_offsets;
pub use induction::reduce_strength;
pub use logic::simplify_logic;
pub use motion::{hoist, sink};
pub use narrow::narrow_bitwise;
pub use numbering::{LONGEST_WAIT, number_values};
pub use setjmp::lower_setjmp;
pub use signs::simplify_signs;
pub use simplify::simplify;
pub use switches::expand_switches;
pub use threading::thread_jumps;
pub use unwinding::lower_unwinding;
