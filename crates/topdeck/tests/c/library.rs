//! The C library against the host's, on seeded random values and edge values.

mod costs;
mod headers;
mod host;
mod messages;
#[cfg(unix)]
mod terminal;

use crate::c::fixture;
use crate::c::native::{assert_lines_agree, native_output};
use crate::rig::{Run, topdeck};

const INPUT: &str = "10 20\nword 2.5\nthe rest\n7";

fn compare(name: &str, flags: &[&str], agree: impl Fn(&str, &str) -> bool) {
    let source = fixture(&format!("library/{name}.c"));
    let defines: Vec<_> = flags.iter().copied().filter(|flag| flag.starts_with("-D")).collect();
    let ours = topdeck("run").args(flags).arg("--max-number-bits=128").arg(&source).run(INPUT).output();
    assert_lines_agree(&ours, &native_output(&source, &defines, INPUT), name, agree);
}

fn same(ours: &str, native: &str) -> bool {
    ours == native
}

/// Floats of one sign are in the order of their bits, so a difference of bits counts units in the last place.
fn within_two_ulp(ours: &str, native: &str) -> bool {
    let split = |line: &str| {
        let (call, result) = line.split_once('~')?;
        Some((call.to_owned(), u64::from_str_radix(result, 16).ok()?))
    };
    match (split(ours), split(native)) {
        (Some((our_call, ours)), Some((call, native))) => our_call == call && ours.abs_diff(native) <= 2,
        _ => ours == native,
    }
}

#[test]
fn float_operations_are_exact() {
    compare("floats", &[], same);
}

#[test]
fn math_functions_are_within_two_ulp() {
    compare("math", &[], within_two_ulp);
}

#[test]
fn math_functions_set_errno_as_the_host_does() {
    compare("math_errors", &[], same);
}

#[test]
fn complex_functions_hold_at_the_edges_of_their_range() {
    compare("complex", &[], same);
}

#[test]
fn complex_trigonometry_and_bessel_functions_match_the_host() {
    compare("complex_trigonometry", &[], same);
}

#[test]
fn locales_and_wide_characters_match_the_host() {
    compare("wide", &[], same);
}

#[test]
fn options_are_parsed_as_the_host_parses_them() {
    compare("options", &[], same);
}

#[test]
fn the_additions_of_posix_match_the_host() {
    compare("posix", &[], same);
}

#[test]
fn the_additions_of_bsd_match_the_host() {
    compare("bsd", &[], same);
}

#[test]
fn regular_expressions_match_what_the_host_matches() {
    compare("regex", &[], same);
}

#[test]
fn printf_prints_what_the_host_prints() {
    compare("printf", &[], same);
}

#[test]
fn wide_and_positional_formats_match_the_host() {
    compare("wide_formats", &[], same);
}

#[test]
fn scanf_reads_what_the_host_reads() {
    compare("scanf", &[], same);
}

#[test]
fn plain_decimals_are_read_as_the_host_reads_them() {
    let numbers = "0,-0,+7, \t\n12,-,+,--1,q,007,2147483647,2147483648,-2147483648,-2147483649,9223372036854775807,\
                   9223372036854775808,-9223372036854775808,-9223372036854775809,99999999999999999999999";
    let cases = ('a'..='g').flat_map(|case| numbers.split(',').map(move |it| format!("{case}{it} {it}; ;")));
    let (source, input) = (fixture("library/decimals.c"), String::from_iter(cases) + "b5");
    let native = native_output(&source, &[], &input);
    for level in ["-O2", "-Oz"] {
        assert_lines_agree(&topdeck("run").arg(level).arg(&source).run(&input).output(), &native, level, same);
    }
}

#[test]
fn numbers_are_parsed_as_the_host_parses_them() {
    compare("strtod", &[], same);
}

#[test]
fn strings_sorting_and_calendars_match_the_host() {
    compare("strings", &[], same);
}

#[test]
fn strftime_prints_what_the_host_prints() {
    compare("calendar", &[], same);
}

#[test]
fn handlers_of_signals_run_as_on_the_host() {
    compare("signals", &[], same);
    compare("signals", &["-O0", "-D_POSIX_C_SOURCE=200809L"], same);
}

#[test]
fn signals_are_blocked_timed_and_cut_waits_short_as_on_the_host() {
    compare("posix_signals", &[], same);
    compare("posix_signals", &["-O0", "--seed=1"], same);
}

#[test]
fn strptime_reads_what_the_host_reads() {
    compare("strptime", &[], same);
}

#[test]
fn what_the_standard_leaves_open_matches_the_host() {
    compare("edges", &[], same);
}

#[test]
fn malloc_reuses_freed_memory() {
    compare("heap", &["--memory=65536", "--stack=2048"], same);
}
