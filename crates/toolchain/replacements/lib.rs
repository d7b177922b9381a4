//! Functions that take the place of some in Rust's standard library, which suit a processor and an operating system.
//!
//! The user's own rustc compiles this crate, so each function has the same calling convention as the one that it
//! replaces. The back end's `llvm/rust/replace.rs` says what the names mean. Each module is one group.

macro_rules! replace {
    ($group:literal: $($verb:ident $path:expr => fn $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        const _: () = {
            #[export_name = concat!("topdeck ", $group, " ", stringify!($verb), " ", $path)]
            fn replacement $parameters $(-> $result)? $body
        };
    )*};
}

mod heap;
mod input;
mod panics;
mod start;
mod system;
mod text;
mod threads;
