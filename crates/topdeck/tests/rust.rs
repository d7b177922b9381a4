//! Rust with `std`, against native builds by the same rustc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::rig::{Folder, Ran, Run, checkout, topdeck};

fn fixture(name: &str) -> PathBuf {
    checkout("crates/topdeck/tests/rust").join(name)
}

/// A panic's message has the number of its thread, which differs from run to run.
fn without_thread_numbers(text: &str) -> String {
    let plain = |line: &str| match line.split_once("' (").zip(line.split_once(") panicked")) {
        Some(((thread, _), (_, rest))) => format!("{thread}' panicked{rest}"),
        None => line.into(),
    };
    text.split_inclusive('\n').map(plain).collect()
}

fn native(source: &Path, edition: &str, folder: &Folder) -> Command {
    let program = folder.path("native");
    Command::new("rustc").args(["--edition", edition, "-o"]).arg(&program).arg(source).run("").output();
    let mut command = Command::new(program);
    command.env_remove("RUST_BACKTRACE").current_dir(folder.root());
    command
}

/// rustc's warnings come before whatever the program says.
fn assert_agree(ours: &Ran, native: &Ran) {
    assert!(!native.out.is_empty());
    assert_eq!((ours.code, &ours.out), (native.code, &native.out), "{}", ours.err);
    let (ours, native) = (without_thread_numbers(&ours.err), without_thread_numbers(&native.err));
    assert!(ours.ends_with(&native), "topdeck:\n{ours}\nexpected:\n{native}");
}

fn assert_matches_native(name: &str, edition: &str, level: &str) {
    let source = fixture(&format!("{name}.rs"));
    let input = fs::read(source.with_extension("in")).unwrap_or_default();
    let ours = topdeck("run").args([level, "--max-number-bits=128"]).arg(&source).run(&input);
    assert_agree(&ours, &native(&source, edition, &Folder::new()).run(&input));
}

#[test]
fn a_contest_program_reads_and_writes_in_bulk() {
    assert_matches_native("shortest_paths", "2024", "-O2");
}

#[test]
fn hash_maps_count_words() {
    assert_matches_native("frequencies", "2024", "-O2");
}

#[test]
fn floats_are_parsed_and_printed() {
    assert_matches_native("floats", "2024", "-Os");
}

#[test]
fn prompts_keep_their_order_and_main_may_fail() {
    assert_matches_native("guessing", "2024", "-Oz");
}

#[test]
fn modules_of_the_2021_edition_build() {
    assert_matches_native("calculator/main", "2021", "-O2");
}

#[test]
fn the_2015_edition_builds() {
    assert_matches_native("maze", "2015", "-O1");
}

#[test]
fn trait_objects_are_shared_and_dropped() {
    assert_matches_native("battlefield", "2024", "-O2");
}

#[test]
fn integers_of_every_width_work() {
    assert_matches_native("number_theory", "2024", "-O2");
}

#[test]
fn a_panic_unwinds() {
    assert_matches_native("unwinding", "2024", "-O2");
}

#[test]
fn locks_thread_locals_and_clocks_work() {
    assert_matches_native("globals", "2024", "-O2");
}

#[test]
fn arguments_the_environment_and_files_work() {
    let (source, folder) = (fixture("files.rs"), Folder::new());
    let expected = native(&source, "2024", &folder).env("COLOUR", "red").args(["one", "two words"]).run("");
    let mut ours = folder.command("run --dir . --env COLOUR=red");
    assert_agree(&ours.arg(&source).args(["--", "one", "two words"]).run(""), &expected);
}

#[test]
fn what_crates_ask_of_the_processor_and_of_glibc_works() {
    assert_matches_native("crate_idioms", "2024", "-O2");
}

#[test]
fn printing_an_element_leaves_its_vector_in_whole_cells() {
    /// With a cell for each byte, it takes over 200.
    const MOST_STEPS_FOR_AN_ITERATION: u64 = 50;
    let source = "fn main() { let n = std::hint::black_box(100); let mut table = vec![vec![1_u64; n]; n];\n\
                  for _ in 0..10 { for i in 1..n { for j in 1..n {\n\
                  table[i][j] = (table[i - 1][j] + table[i][j - 1]) % 1009; } } }\n\
                  println!(\"{}\", table[3][4]); }";
    let folder = Folder::with("paths.rs", source);
    folder.run("run paths.rs --report report.json", "").prints("35\n");
    let steps = folder.json("report.json")["steps"].as_u64().unwrap();
    assert!(steps < MOST_STEPS_FOR_AN_ITERATION * 100_000, "{steps} steps");
}

#[test]
fn overflow_panics_only_without_optimisation() {
    let source = "fn main() { println!(\"{}\", std::hint::black_box(250_u8) + 10); }";
    let folder = Folder::with("sum.rs", source);
    folder.run("run -O0 sum.rs", "").says(101, &["sum.rs:1:28:\nattempt to add with overflow"]);
    folder.run("run sum.rs", "").prints("4\n");
}

#[test]
fn threads_run_one_at_a_time() {
    assert_matches_native("threads", "2024", "-O2");
}

#[test]
fn threads_that_must_take_turns_stop_the_run() {
    let source = "use std::sync::*;\nstatic MEETING: Barrier = Barrier::new(2);\n\
                  fn main() { let meet = || (MEETING.wait(), MEETING.wait()); std::thread::spawn(meet); meet(); }";
    Folder::with("meet.rs", source).run("run -Oz meet.rs", "").says(134, &["one at a time"]);
}

/// As if a later rustc had renamed every function that we replace.
#[test]
fn the_library_s_own_functions_serve_where_ours_do_not_fit() {
    let script = "#!/bin/bash\n\
                  if [[ $* == *=replacements* ]]; then exec rustc \"${@:1:$#-1}\" - < /dev/null; fi\n\
                  exec rustc \"$@\"";
    let source = "fn main() { println!(\"{}\", std::env::args().count()); print!(\"unflushed\"); panic!(\"at last\") }";
    let folder = Folder::with_files(&[("rustc", script), ("plain.rs", source)]);
    let run = "chmod +x rustc; RUSTC=$PWD/rustc TOPDECK_CACHE=$PWD/cache $TOPDECK run -Oz plain.rs";
    assert_eq!(folder.shell(run).run("").says(101, &["thread 'main'", "at last"]).out, "1\nunflushed");
}

#[test]
fn hello_world_is_small() {
    /// The budget is 3,000. Far fewer are needed, and more would show that a replacement no longer fits.
    const MOST_CARDS: u64 = 300;
    let folder = Folder::with("hello.rs", "fn main() { println!(\"Hello, world!\"); }");
    folder.run("run -Oz hello.rs --report report.json", "").prints("Hello, world!\n");
    let cards = folder.json("report.json")["cards"].as_u64().unwrap();
    assert!(cards <= MOST_CARDS, "{cards} cards");
}

#[test]
fn rust_and_c_call_each_other() {
    let folder = Folder::with_files(&[
        (
            "main.c",
            "#include <stdio.h>\nvoid greet(long);\nlong twice(long n) { return 2 * n; }\n\
                    int main(void) { printf(\"C, \"); greet(21); puts(\"C\"); }",
        ),
        (
            "greet.rs",
            "unsafe extern \"C\" { safe fn twice(n: i64) -> i64; }\n\
                      #[unsafe(no_mangle)] extern \"C\" fn greet(n: i64) { print!(\"Rust {}, \", twice(n)); }",
        ),
    ]);
    folder.run("run main.c greet.rs", "").prints("C, Rust 42, C\n");
}

#[test]
fn a_mistake_is_reported_for_the_file_s_own_edition() {
    let folder = Folder::with("wrong.rs", "fn main() { let gen: u8 = \"one\"; }");
    let ran = folder.run("run wrong.rs", "").fails(125, &["mismatched types"]);
    assert!(!ran.err.contains("keyword"), "{}", ran.err);
}

/// It builds a library as the `cc` crate would.
const BUILD_SCRIPT: &str = r#"fn main() {
    let script = "for f in *.c *.s; do $CC $CFLAGS -c $f -o $OUT_DIR/$f.o; done; cd $OUT_DIR; ar r libc1.a *.o";
    std::process::Command::new("sh").args(["-c", script]).status().unwrap();
    println!("cargo::rustc-link-search={}", std::env::var("OUT_DIR").unwrap());
    println!("cargo::rustc-link-lib=static=c1\ncargo::rustc-env=BUILT=by a script\ncargo::rerun-if-changed=length.c");
}"#;

fn package() -> Folder {
    let manifest = |name, rest| format!("[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '2021'\n{rest}");
    let dependencies = "[dependencies]\nsums = { path = 'sums' }\nanswer = { path = 'answer' }\n[workspace]";
    let files = [
        ("Cargo.toml", &*manifest("survey", dependencies)),
        ("build.rs", BUILD_SCRIPT),
        ("length.c", "#include <string.h>\nint length(const char *text) { return strlen(text); }"),
        ("native.s", ".globl native\nnative: ret\n"),
        (
            "src/main.rs",
            "extern \"C\" { fn length(text: *const u8) -> u32; }\n\
             fn main() { println!(\"{} {} {}\", env!(\"CARGO_PKG_VERSION\"), env!(\"BUILT\"),\n\
             sums::up_to(answer::it!() - 2 + unsafe { length(b\"ab\\0\".as_ptr()) })); }",
        ),
        ("sums/Cargo.toml", &manifest("sums", "")),
        ("sums/src/lib.rs", "#[inline(never)] pub fn up_to(n: u32) -> String { (1..=n).sum::<u32>().to_string() }"),
        ("answer/Cargo.toml", &manifest("answer", "[lib]\nproc-macro = true")),
        (
            "answer/src/lib.rs",
            "use proc_macro::TokenStream;\n\
             #[proc_macro] pub fn it(_: TokenStream) -> TokenStream { \"42\".parse().unwrap() }",
        ),
    ];
    Folder::with_files(
        &files.map(|(name, text)| (format!("山 pack/{name}"), text)).each_ref().map(|(name, text)| (&**name, text)),
    )
}

#[test]
fn a_cargo_package_builds_with_its_dependencies() {
    let folder = package();
    let run = |arguments| folder.command(arguments).run("");
    let mut files = folder.tree("");
    run("run 山␣pack").prints("1.2.3 by a script 903\n");
    files.insert("山 pack/Cargo.lock".into(), Some(folder.bytes("山 pack/Cargo.lock")));
    assert!(folder.tree("") == files, "only the lock file is new");

    folder.write("山 pack/src/bin/other.rs", "fn main() { print!(\"{}\", sums::up_to(4)); }");
    run("run 山␣pack/Cargo.toml").fails(125, &["several binaries", "山 pack/src/bin/other.rs", "山 pack/src/main.rs"]);
    run("run 山␣pack/src/bin/other.rs").prints("10");
    folder.write("山 pack/src/bin/other.rs", "extern \"C\" { fn native(); }\nfn main() { unsafe { native() } }");
    run("run 山␣pack/src/bin/other.rs").says(125, &["libc1.a has `native` only as code for this computer"]);
    run("run 山␣pack/sums").fails(125, &["has no binary"]);
}
