//! The flags of a C compiler that topdeck takes.

use crate::arguments::VERBATIM;
use std::ffi::OsString;

/// clang's flags whose value is either joined to them or the next argument.
pub const WITH_VALUE: &[&str] = &["-include", "-imacros", "-isystem", "-iquote", "-idirafter"];

/// Those about this computer's processor, linker or debugger, by how they start.
const IDLE: &[&str] = &["-l", "-L", "-Wl,", "-g", "-m", "-flto", "-fpic", "-fPIC", "-fpie", "-fPIE", "-fcf-protection"];
/// The same, in full. Only what a program uses of the C library becomes cards, so none needs to do without it.
const IDLE_FLAGS: &[&str] = &[
    "-s",
    "-pipe",
    "-static",
    "-pthread",
    "-pie",
    "-no-pie",
    "-nostdlib",
    "-nostartfiles",
    "-nodefaultlibs",
    "--target=mtg",
];

/// A whole command line, from the program's name on.
pub fn command_line(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = Vec::from_iter(arguments);
    match &arguments[..] {
        [_, _, flag] if flag == "--help" || flag == "-h" => {}
        [_, command, ..] if VERBATIM.iter().any(|name| command == name) => arguments.insert(2, "--".into()),
        _ => return respell(arguments),
    }
    arguments
}

/// Respells the flags that Makefiles give a C compiler, whose single dashes clap cannot read, and drops those that
/// are about linking, debugging or the host's processor.
pub fn respell(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.into_iter();
    let mut respelt = Vec::new();
    while let Some(argument) = arguments.next() {
        let flag = argument.to_str().unwrap_or_default();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.starts_with(prefix));
        match flag {
            "--" => respelt.extend([argument].into_iter().chain(&mut arguments)),
            // The next argument is a value, whatever it looks like.
            "-o" | "-I" | "-D" | "-U" | "--clang" => respelt.extend([argument].into_iter().chain(arguments.next())),
            _ if WITH_VALUE.contains(&flag) => {
                respelt.extend(["--clang".into(), argument, "--clang".into()].into_iter().chain(arguments.next()));
            }
            "-l" | "-L" => drop(arguments.next()),
            "-O" | "-Og" => respelt.push("-O1".into()),
            "-Ofast" | "-O4" => respelt.push("-O2".into()),
            "-ansi" => respelt.push("--std=c89".into()),
            "-m32" | "-m64" => respelt.push(format!("--pointer-bits={}", &flag[2..]).into()),
            "-MD" | "-MMD" | "-MP" => {}
            "-mms-bitfields" | "-malign-double" => respelt.extend(["--clang".into(), argument]),
            _ if starts(&["-std="]) => respelt.push(format!("-{flag}").into()),
            _ if starts(IDLE) || IDLE_FLAGS.contains(&flag) => {}
            _ if starts(&["-W", "-f", "-pedantic"]) || starts(WITH_VALUE) || flag == "-w" => {
                respelt.extend(["--clang".into(), argument])
            }
            _ => respelt.push(argument),
        }
    }
    respelt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelt(line: &str) -> OsString {
        respell(line.split(' ').map(OsString::from)).join(" ".as_ref())
    }

    #[test]
    fn a_makefile_s_flags_are_respelt_or_dropped() {
        assert_eq!(
            respelt("-Wall -g3 -std=c99 -O a.c -lm -L lib -Wl,-s -U X -march=native -m64"),
            "--clang -Wall --std=c99 -O1 a.c -U X --pointer-bits=64"
        );
    }

    #[test]
    fn a_value_may_be_joined_or_apart() {
        for flag in WITH_VALUE {
            assert_eq!(respelt(&format!("{flag}/x {flag} x")), *format!("--clang {flag}/x --clang {flag} --clang x"));
        }
    }

    #[test]
    fn values_and_files_are_left_alone() {
        let line = "-o -lands.cards -D -g --stats -- -fizz.c";
        assert_eq!(respelt(line), line);
    }
}
