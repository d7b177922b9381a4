//! What the library would ask of the processor or the system, at great length.

use std::backtrace::Backtrace;
use std::fmt::{self, Formatter};

extern "C" {
    fn getentropy(block: *mut u8, size: usize) -> i32;
}

replace! { "backtraces":
    replaces "<std::backtrace::Backtrace>::capture" => fn() -> Backtrace { Backtrace::disabled() }
    replaces "<std::backtrace::Backtrace>::force_capture" => fn() -> Backtrace { Backtrace::disabled() }
    replaces "<std::backtrace::Backtrace as core::fmt::Display>::fmt"
    => fn(_: &Backtrace, f: &mut Formatter) -> fmt::Result {
        f.write_str("disabled backtrace")
    }
    replaces "<std::backtrace::Backtrace as core::fmt::Debug>::fmt"
    => fn(_: &Backtrace, f: &mut Formatter) -> fmt::Result {
        f.write_str("<disabled>")
    }
}

replace! { "traces":
    replaces "<<std::sys::backtrace::BacktraceLock>::print::DisplayBacktrace as core::fmt::Display>::fmt"
    => fn(_: &u8, f: &mut Formatter) -> fmt::Result {
        f.write_str("the card machine gives no backtrace\n")
    }
}

// With no feature ever recorded, the optimiser drops the code for each.
replace! { "features":
    inlines "std_detect::detect::cache::detect_and_initialize" => fn() -> u128 { 0 }
}

// The library would fall back on `/dev/urandom`, and so bring in files.
replace! { "keys":
    replaces "std::sys::random::linux::hashmap_random_keys" => fn() -> (u64, u64) {
        let mut key = [0; 8];
        // SAFETY: the size is the array's.
        unsafe { getentropy(key.as_mut_ptr(), key.len()) };
        (u64::from_le_bytes(key), 0)
    }
}
