//! Flags, the cache, and what a deck costs.

use std::path::Path;
use std::thread;

use crate::c::native::clang;
use crate::c::run_source;
use crate::rig::{Folder, Run, example, topdeck};

fn cards(source: &Path) -> usize {
    let deck = topdeck("build").args(["-Oz", "--emit=cards", "-o", "-"]).arg(source).run("").output();
    deck.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).count()
}

#[test]
fn hello_world_takes_at_most_100_cards() {
    let cards = cards(&example("hello.c"));
    assert!((42..=100).contains(&cards), "{cards} cards");
}

#[test]
fn fizzbuzz_with_printf_takes_at_most_700_cards() {
    let source = r#"#include <stdio.h>
        int main(void) {
          for (int i = 1; i <= 100; i++) {
            if (i % 15 == 0) printf("FizzBuzz\n");
            else if (i % 3 == 0) printf("Fizz\n");
            else if (i % 5 == 0) printf("Buzz\n");
            else printf("%d\n", i);
          }
        }"#;
    let cards = cards(&Folder::new().write("fizzbuzz.c", source));
    assert!((100..=700).contains(&cards), "{cards} cards");
}

#[test]
fn several_files_take_a_makefile_s_flags() {
    let folder = Folder::new();
    folder.write("inc/api.h", "int answer(void);\n");
    let main = "#include <api.h>\n__attribute__((weak)) int answer(void) { return 1; }\nstatic int own = 2;\n\
                int main(void) { return answer() + own + (__STDC_VERSION__ != 199901L); }";
    let other = "static int own = BASE;\nextern \"C\" int answer() { return own; }";
    let mut run = topdeck("run");
    run.args([
        "-Wall",
        "-Wextra",
        "-g",
        "-pipe",
        "-std=c99",
        "-fno-strict-aliasing",
        "-march=native",
        "-DBASE=40",
        "-I",
    ]);
    run.arg(folder.path("inc")).arg(folder.write("main.c", main)).arg(folder.write("other.cpp", other)).arg("-lm");
    assert_eq!(run.run("").says(42, &[]).err, "");
}

#[test]
fn standard_error_is_kept_apart() {
    let source = "#include <stdio.h>\nint main(void) { printf(\"a\"); fprintf(stderr, \"b%d\", 1); putchar('c'); }";
    let run = run_source("a.c", source, &[]);
    assert_eq!((run.out, run.err), ("ac".into(), "b1".into()));
}

#[test]
fn builds_at_once_share_an_empty_cache_and_give_the_same_cards() {
    let cache = Folder::new();
    let build = || {
        let mut build = topdeck("build");
        build.env("TOPDECK_CACHE", cache.path("cache")).args(["--emit=cards", "-o", "-"]);
        build.args(["calculator/main.c", "calculator/tokens.c"].map(example)).run("").output()
    };
    let decks = thread::scope(|scope| [(); 3].map(|()| scope.spawn(build)).map(|build| build.join().unwrap()));
    let from_the_cache = build();
    assert!(decks.iter().all(|deck| *deck == from_the_cache));
}

#[test]
fn a_cache_that_cannot_be_made_is_done_without() {
    let folder = Folder::new();
    let mut run = topdeck("run");
    run.env("TOPDECK_CACHE", folder.write("a file", "")).arg(example("hello.c"));
    assert_eq!(run.run("").output(), "Hello, world!\n");
}

/// The files come in the order of the file system, so none may lean on another but through a header.
#[test]
fn the_c_library_compiles_without_warnings() {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../toolchain/runtime");
    let folders = runtime.join("src").read_dir().unwrap().filter_map(|entry| entry.unwrap().path().read_dir().ok());
    let files = folders.flatten().map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "c");
    let unity: String = files.map(|file| format!("#include \"{}\"\n", file.display())).collect();
    assert!(unity.contains("malloc.c"));
    for target in ["i386-unknown-elf", "x86_64-unknown-elf", "aarch64-unknown-linux-gnu"] {
        let mut check = clang();
        check.current_dir(&runtime).args(["-target", target, "-nostdlibinc", "-Iinclude", "-Isrc", "-D_GNU_SOURCE"]);
        check.args([
            "-fforce-enable-int128",
            "-fno-builtin",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-fsyntax-only",
            "-xc",
            "-",
        ]);
        check.run(&unity).output();
    }
}
