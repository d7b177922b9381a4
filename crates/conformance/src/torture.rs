//! The top-level programs of GCC's `gcc.c-torture/execute`. Each checks itself, and aborts on a wrong result.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::{Selection, each, native};

const ARCHIVE: &str = "/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz";
const SUITE: &str = "gcc-12.2.0/gcc/testsuite/gcc.c-torture/execute";
const LEFT_OUT: &str = include_str!("../torture-left-out.txt");
const KNOWN_FAILURES: &str = include_str!("../torture-failures.txt");
/// The sample is every so many programs, in the order of their names.
const SAMPLE_STRIDE: usize = 20;
const NATIVE_SECONDS: u32 = 20;

/// The `dg-options` that change what a program means and that clang knows. The rest tune gcc's own passes.
const MEANINGFUL_OPTIONS: &[&str] = &[
    "-std=",
    "-fwrapv",
    "-fgnu89-inline",
    "-ffast-math",
    "-finput-charset",
    "-finstrument-functions",
    "-fno-builtin",
    "-fno-common",
    "-fno-inline",
    "-fno-strict-",
];

/// The programs that pass natively at both -O0 and -O2, less those that are left out.
pub fn cases(folder: &Path, selection: &Selection) -> Result<Vec<Case>> {
    let suite = unpack(folder)?;
    let results = folder.join("torture");
    native::prepare(&results)?;

    let mut names = Vec::new();
    for entry in fs::read_dir(&suite)? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".c").map(String::from));
    }
    names.sort();
    let names: Vec<String> = match selection {
        Selection::All => names,
        Selection::Sample => names.into_iter().step_by(SAMPLE_STRIDE).collect(),
        Selection::Only(names) => names.to_vec(),
    };

    let cases = each(&names, |name| case(&suite, &results, name))?;
    let (left_out, cases): (Vec<_>, Vec<_>) =
        cases.into_iter().flatten().partition(|case| listed(LEFT_OUT, &case.name).is_some());
    let native = left_out.len() + cases.len();
    println!("torture: of {} programs, {native} pass natively and {} are left out", names.len(), left_out.len());
    Ok(cases)
}

fn unpack(folder: &Path) -> Result<PathBuf> {
    let unpacked = folder.join("gcc");
    if !unpacked.exists() {
        let draft = folder.join("gcc.partial");
        fs::create_dir_all(&draft)?;
        if !Command::new("tar").args(["-xJf", ARCHIVE, "-C"]).arg(&draft).arg(SUITE).status()?.success() {
            return Err(Error::MissingPackage { fault: "cannot unpack GCC's source", package: "gcc-12-source" });
        }
        fs::rename(draft, &unpacked)?;
    }
    Ok(unpacked.join(SUITE))
}

fn case(suite: &Path, results: &Path, name: &str) -> Result<Option<Case>> {
    let source = suite.join(format!("{name}.c"));
    let bytes = fs::read(&source).map_err(|cause| Error::Unusable(source.clone(), cause))?;
    let text = String::from_utf8_lossy(&bytes);
    let flags = options(&text);

    let at_level = |level: &str| {
        let flags = [&flags[..], &[level.into()]].concat();
        native::output(&source, &flags, NATIVE_SECONDS, &results.join(format!("{name}{level}")))
    };
    let Some(output) = at_level("-O0")? else { return Ok(None) };
    let Some(optimised_output) = at_level("-O2")? else { return Ok(None) };
    let output = (output == optimised_output).then_some(output);
    let is_narrow = !["int128", "(TI)", "__TI__"].iter().any(|wide_type| text.contains(wide_type));
    let known_failure = listed(KNOWN_FAILURES, name);
    Ok(Some(Case { name: name.into(), source, flags, input: None, output, is_narrow, known_failure }))
}

fn options(text: &str) -> Vec<String> {
    let directives = text.lines().filter(|line| line.contains("dg-options") || line.contains("dg-additional-options"));
    let words = directives.filter_map(|line| line.split('"').nth(1)).flat_map(str::split_whitespace);
    words.filter(|word| MEANINGFUL_OPTIONS.iter().any(|option| word.starts_with(option))).map(String::from).collect()
}

/// Looks a program up in a list of `name: cause` lines.
fn listed(list: &'static str, name: &str) -> Option<&'static str> {
    list.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_come_from_both_directives() {
        let text = "/* { dg-options { \"-fwrapv -fno-dce\" } } */\n/* { dg-additional-options \"-std=c89\" } */";
        assert_eq!(options(text), ["-fwrapv", "-std=c89"]);
    }

    #[test]
    fn a_list_matches_whole_names() {
        assert_eq!(listed("loop-2f: mmap\nloop-2: other", "loop-2"), Some("other"));
        assert_eq!(listed("loop-2f: mmap", "loop"), None);
    }
}
