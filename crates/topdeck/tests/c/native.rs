//! Native builds, which are the oracle.

use crate::rig::{Folder, Run};
use std::env;
use std::path::Path;
use std::process::Command;

pub fn clang() -> Command {
    Command::new(env::var_os("TOPDECK_CLANG").unwrap_or_else(|| "clang-22".into()))
}

pub fn native_output(source: &Path, flags: &[&str], input: &str) -> String {
    let folder = Folder::new();
    let program = folder.path("native");
    let old_style = ["implicit-int", "implicit-function-declaration", "int-conversion", "return-mismatch"];
    let mut build = clang();
    build.args(["-m32", "-msse2", "-mfpmath=sse", "-ffp-contract=off", "-fno-builtin", "-w"]).args(flags);
    build.args(old_style.map(|warning| format!("-Wno-{warning}")));
    build.arg(source).args(["-lm", "-latomic", "-o"]).arg(&program).run("").output();
    Command::new(program).env("TZ", "UTC").run(input).output()
}

/// Names the first line on which `agree` fails, since whole outputs are too long to read.
pub fn assert_lines_agree(ours: &str, expected: &str, what: &str, agree: impl Fn(&str, &str) -> bool) {
    for (number, (ours, expected)) in ours.lines().zip(expected.lines()).enumerate() {
        assert!(agree(ours, expected), "{what}, line {}:\n topdeck: {ours}\nexpected: {expected}", number + 1);
    }
    assert_eq!(ours.lines().count(), expected.lines().count(), "{what}: the number of lines");
    assert!(!expected.is_empty(), "{what} prints nothing");
}
