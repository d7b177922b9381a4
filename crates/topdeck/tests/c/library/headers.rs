//! The C library's headers against glibc's, and against the library itself.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use crate::c::native::clang;
use crate::rig::{Folder, Run, checkout, tree};

const C17: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign \
                   stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar \
                   wchar wctype";

fn runtime() -> PathBuf {
    checkout("crates/toolchain/runtime")
}

fn with_our_headers() -> Command {
    let mut command = clang();
    command.args(["--target=i386-unknown-elf", "-mlong-double-64", "-nostdlibinc", "-isystem"]);
    command.arg(runtime().join("include"));
    command
}

fn with_glibc() -> Command {
    let mut command = clang();
    command.arg("-m32");
    command
}

fn including(headers: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    headers.into_iter().map(|header| format!("#include <{}.h>\n", header.as_ref())).collect()
}

/// Those that glibc has too, without their `.h`.
fn shared_headers() -> Vec<String> {
    let paths = tree(&runtime().join("include")).into_keys().map(|path| path.display().to_string());
    let names = paths.filter_map(|path| Some(path.strip_suffix(".h")?.to_owned()));
    names.filter(|name| !name.starts_with("bits/") && !["topdeck", "mtg"].contains(&&**name)).collect()
}

/// The functions and variables that a source declares, less the reserved names.
fn declared(mut compiler: Command, flags: &str, source: &str) -> BTreeSet<String> {
    compiler.args(flags.split(' ')).args(["-fsyntax-only", "-fno-builtin", "-Xclang", "-ast-dump", "-xc", "-"]);
    let dump = compiler.run(source).output();
    let lines = dump.lines().filter(|line| ["-FunctionDecl", "-VarDecl"].iter().any(|it| line[1..].starts_with(it)));
    let names = lines.filter_map(|line| line.split_once(" '")?.0.rsplit(' ').next());
    names.filter(|name| !name.starts_with('_')).map(String::from).collect()
}

#[test]
fn all_of_c17_is_declared() {
    let source = including(C17.split(' '));
    let [ours, glibc] = [with_our_headers(), with_glibc()].map(|compiler| declared(compiler, "-std=c17", &source));
    assert!(glibc.len() > 450, "{}", glibc.len());
    assert_eq!(Vec::from_iter(glibc.difference(&ours)), [""; 0]);
}

#[test]
fn a_program_keeps_every_name_that_glibc_leaves_to_it() {
    let source = including("ctype errno locale math setjmp stdio stdlib string strings unistd".split(' '));
    let modes = [
        "-ansi",
        "-std=c99",
        "-std=gnu17",
        "-std=c99 -D_POSIX_C_SOURCE=200112L",
        "-D_POSIX_C_SOURCE=200809L",
        "-D_XOPEN_SOURCE=500",
        "-D_XOPEN_SOURCE=700",
        "-D_GNU_SOURCE",
    ];
    for flags in modes {
        let [ours, glibc] = [with_our_headers(), with_glibc()].map(|compiler| declared(compiler, flags, &source));
        // Far more programs call these two without asking for them than define their own.
        let taken = ours.difference(&glibc).filter(|&name| name != "gets" && name != "usleep");
        assert_eq!(Vec::from_iter(taken), [""; 0], "{flags}");
    }
}

#[test]
fn all_that_is_declared_is_defined() {
    let mut source = including(shared_headers());
    let names = declared(with_our_headers(), "-D_GNU_SOURCE", &source);
    source +=
        &format!("void *const all[] = {{{}}};", Vec::from_iter(names.iter().map(|it| format!("&{it}"))).join(","));
    let files = tree(&runtime().join("src")).into_keys().map(|path| path.display().to_string());
    let unity: String =
        files.filter(|path| path.ends_with(".c")).map(|path| format!("#include \"{path}\"\n")).collect();

    let symbols = |source: &str, wanted: fn(&str) -> bool| -> BTreeSet<String> {
        let mut compiler = with_our_headers();
        compiler.args("-D_GNU_SOURCE -fno-builtin -fforce-enable-int128 -w -S -emit-llvm -o - -xc - -I".split(' '));
        let module = compiler.arg(runtime().join("src")).run(source).output();
        let names = module.lines().filter(|line| wanted(line)).filter_map(|line| line.split_once('@'));
        names.filter_map(|(_, rest)| rest.split(['(', ' ']).next()).map(String::from).collect()
    };
    let used = symbols(&source, |line| line.starts_with("declare") || line.contains("= external"));
    let defined =
        symbols(&unity, |line| line.starts_with("define") || line.starts_with('@') && !line.contains("external"));
    assert!(used.len() > 1000, "{}", used.len());
    // The back end lowers these.
    assert_eq!(Vec::from_iter(used.difference(&defined)), ["longjmp", "setjmp"]);
}

#[test]
fn constants_have_the_values_that_they_have_on_linux() {
    let source = including(shared_headers());
    let macros = with_our_headers().args(["-D_GNU_SOURCE", "-E", "-dM", "-xc", "-"]).run(&source).output();
    let constants = macros.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let is_whole = |value: &str| {
        let digits = value.trim_matches(['(', '-', ')']);
        digits.starts_with("0x") || digits.parse::<u64>().is_ok()
    };
    // Limits are each library's own, and O_LARGEFILE is that of a 64-bit system.
    let is_own = |name: &str| ["_MAX", "_MIN", "SIGSTKSZ", "O_LARGEFILE"].iter().any(|end| name.ends_with(end));
    let is_reserved = |name: &str| name.starts_with('_') && !name.starts_with("_SC_") && !name.starts_with("_PC_");
    let constants = constants.filter(|&(name, value)| !is_reserved(name) && !is_own(name) && is_whole(value));
    let checks: Vec<_> = constants.map(|(name, value)| format!("_Static_assert({name} == {value}, \"\");\n")).collect();
    assert!(checks.len() > 700, "{}", checks.len());
    with_glibc().args(["-D_GNU_SOURCE", "-fsyntax-only", "-xc", "-"]).run(source + &checks.concat()).output();
}

#[test]
fn each_header_stands_alone_in_c89() {
    let folder = Folder::new();
    let sources = shared_headers().into_iter().enumerate();
    let sources = sources.map(|(index, header)| folder.write(format!("{index}.c"), including([header])));
    with_our_headers().args(["-ansi", "-fsyntax-only", "-fintegrated-cc1"]).args(sources).run("").output();
}
