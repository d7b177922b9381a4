//! Random programs that do what people's programs do and other suites avoid: overflow, reuse memory, cast, and stray.
//!
//! A program is a few *scenarios*, each a function that does one kind of thing and prints what comes of it. They draw
//! on the same inputs, storage and allocator, so that the compiler's whole-program analyses meet them in many mixtures.
//!
//! | Module | Its job |
//! |---|---|
//! | `program`, `integers`, `storage` | Write C: functions and inputs, types and expressions, arrays and allocators |
//! | `arithmetic`, `stale`, `casts`, `pointers`, `callbacks`, `null` | The scenarios |
//! | `oracle` | What a program gives natively |
//! | `suite` | Plays the programs, and judges them |

/// Adds formatted lines to the function that is being written.
macro_rules! put {
    ($program:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $program.put(&text)
    }};
}

mod arithmetic;
mod callbacks;
mod casts;
mod integers;
mod null;
mod oracle;
mod pointers;
mod program;
mod stale;
mod storage;
mod suite;

use program::{Program, Source};
pub use suite::{prepare, run};

/// A program prints this line before anything that topdeck may refuse to do.
const MAY_STOP: &str = "may stop";

/// A scenario's name, and what writes its body.
type Scenario = (&'static str, fn(&mut Program));

/// These must work. One that is listed twice comes twice as often.
const MUST_WORK: &[Scenario] = &[
    ("arithmetic", arithmetic::statements),
    ("arithmetic", arithmetic::statements),
    ("arithmetic", arithmetic::statements),
    ("floats", arithmetic::conversions),
    ("stale_heap", stale::heap),
    ("stale_stack", stale::stack),
    ("lists", stale::lists),
    ("casts", casts::buffer),
    ("casts", casts::buffer),
    ("unions", casts::unions),
    ("alignment", casts::alignment),
    ("near_pointers", pointers::near),
    ("callbacks", callbacks::loose),
    ("handles", callbacks::handles),
];

/// One of these may end a program, so that a stop hides no other scenario.
const LAST: &[Scenario] =
    &[("far_pointers", pointers::far), ("differences", pointers::differences), ("null", null::dereference)];

fn generate(seed: u64) -> Source {
    let mut p = Program::new(seed);
    let has_last = p.chance(0.35);
    // A short program matters too: the less it does, the more the compiler dares to assume.
    let count = p.between(1, 3) - i64::from(has_last);
    let mut scenarios: Vec<Scenario> = (0..count).map(|_| p.pick(MUST_WORK)).collect();
    if has_last {
        scenarios.push(p.pick(LAST));
    }
    for (index, (name, write)) in (0..).zip(scenarios) {
        let function = p.function("void", name, "void", write);
        if index == count {
            put!(p, "puts(\"{MAY_STOP}\");");
        }
        put!(p, "{function}();");
    }
    p.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_one_program_of_its_own() {
        let texts: std::collections::HashSet<String> =
            (1..=200).chain(1..=200).map(|seed| generate(seed).text).collect();
        assert_eq!(texts.len(), 200);
    }
}
