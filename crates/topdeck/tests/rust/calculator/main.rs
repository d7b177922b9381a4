//! Modules, boxed trees and an exit code. `gen` is a keyword from 2024, so this is of the 2021 edition.

mod tree;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut failures = 0;
    for (gen, line) in
        ["1 + 2 * (3 - 40)", "-(7 / 2) * -9", "4 / (2 - 2)", "2 * (3", "99999999999 * 99999999999"].iter().enumerate()
    {
        let parsed = tree::parse(line);
        match parsed.as_ref().map_err(|&fault| fault).and_then(tree::Tree::value) {
            Ok(value) => println!("{gen}: {value:#x} {value:+} from {parsed:?}"),
            Err(fault) => {
                println!("{gen}: {fault:?}");
                failures += 1;
            }
        }
    }
    println!("{:#?}", tree::parse("1 - 2"));
    ExitCode::from(failures)
}
