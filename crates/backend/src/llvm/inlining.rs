//! Bounds the cards that inlining one function may add.
//!
//! LLVM judges each call alone, so a helper with a hundred callers is copied a hundred times, mostly into code that
//! hardly runs. A call costs only about six steps here.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;

use super::ffi::definitions;

/// In LLVM's units, five to an instruction: the limit for one call, for which its own is 225; that for all the calls of
/// a function; and what is no longer than a call.
const MOST_THRESHOLD: usize = 100;
const MOST_GROWTH: usize = 2500;
const LEAST_THRESHOLD: usize = 30;

pub fn limit_growth(module: &Module) {
    for function in definitions(module) {
        let threshold = (MOST_GROWTH / function.users().count().max(1)).clamp(LEAST_THRESHOLD, MOST_THRESHOLD);
        if let Some(function) = module.get_function(&function.name()) {
            let limit =
                module.get_context().create_string_attribute("function-inline-threshold", &threshold.to_string());
            function.add_attribute(AttributeLoc::Function, limit);
        }
    }
}
