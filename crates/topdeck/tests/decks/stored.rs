//! Cards and assembly play as their source does.

use crate::rig::Folder;

const FAILING: &str = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
char *volatile p;
int dive(volatile int *q) { volatile int a[9] = {*q}; return dive(a) + a[1]; }
int main(void) {
  int c = getchar();
  fputs("working\n", stderr);
  assert(c != 'a');
  if (c == 's') return dive(&c);
  if (c == 'f') { p = malloc(9); free(p);
    free(p); }
  if (c == 'n') return strtol(p, 0, c - 100) + strtol(p, 0, 2);
  if (c == 'm') { p = malloc(1 << 30); p[3] = getchar(); }
  puts("done");
}"#;

/// Builds `a.cards`, and `b.s` from it, and `a.s`.
fn build(folder: &Folder, flags: &str) {
    for words in [format!("a.c -o a.cards{flags}"), format!("a.c -o a.s{flags}"), "a.cards -o b.s".into()] {
        let ran = folder.run(&format!("build {words}"), "");
        assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    }
    for file in ["a.cards", "a.s", "b.s"] {
        assert!(
            folder.run(&format!("build {file} -o -"), "").output() == folder.read("a.cards"),
            "{file} gives other cards"
        );
    }
}

#[test]
fn errors_and_standard_error_are_as_from_source() {
    let folder = Folder::with("a.c", FAILING);
    build(&folder, " --stack 500");
    for (input, said) in [
        ("", "working\n"),
        ("a", "c != 'a'"),
        ("s", "stack exhausted in dive (a.c"),
        ("f", "in free, called from main (a.c:12)"),
        ("n", ", called from main (a.c:13)"),
        ("m", "null pointer in main (a.c:14)"),
    ] {
        let run = |words: &str| {
            let ran = folder.run(&format!("run {words}"), input);
            let without_help: String = ran.err.split_inclusive('\n').filter(|it| !it.starts_with("help:")).collect();
            (ran.code, ran.out, without_help)
        };
        let from_source = run("a.c --stack 500");
        assert!(from_source.2.contains(said) && !from_source.1.contains("working"), "{from_source:?}");
        for words in ["a.cards", "a.cards --simulator plain", "b.s"] {
            assert_eq!(run(words), from_source, "{words}");
        }
    }
}

#[test]
fn a_fault_after_a_refusal_of_malloc_names_the_flag_that_gives_more() {
    let folder = Folder::with("a.c", FAILING);
    folder.run("build a.c -o a.cards", "").output();
    for (words, help) in [
        ("a.c", "a larger --max-memory"),
        ("a.c --memory 9000", "a larger --memory"),
        ("a.cards", "build the deck again with a larger --memory"),
    ] {
        let said = folder.run(&format!("run {words}"), "m").err;
        assert!(said.contains(&format!("help: malloc refused a block earlier: {help}")), "{said}");
    }
}

#[test]
fn numbers_and_cores_are_kept() {
    let source = "#include <stdio.h>\n#include <topdeck.h>\n\
                  int main(void) { if (!topdeck_core()) putchar(topdeck_cores()); }";
    let folder = Folder::with_files(&[("a.c", source), ("echo.s", "AInput r1\nOutput r1\nHaltD")]);
    build(&folder, " --numbers --cores 3");
    folder.run("build a.cards -o a.png", "").output();
    folder.run("build a.png -o c.cards", "").output();
    for file in ["a.cards", "a.s", "a.png", "c.cards"] {
        assert_eq!(folder.run(&format!("run {file}"), "").output(), "3\n", "{file}");
    }
    assert_eq!(folder.run("run a.cards --cores 5", "").output(), "5\n");
    folder.run("table a.cards -o a.html", "").fails(2, &["many cores"]);
    folder.run("build echo.s --numbers -o echo.cards", "").output();
    assert_eq!(folder.run("run echo.cards", "1000").output(), "1000\n");
}

#[test]
fn a_profile_and_a_cartridge_are_as_from_source() {
    let folder = Folder::with("a.c", FAILING);
    build(&folder, " --stack 9000");
    let profile = |words: &str| folder.run(&format!("run {words} --profile"), "").err;
    assert_eq!(profile("a.cards"), profile("a.c --stack 9000"));
    folder.run("build a.c --stack 9000 -o source.png", "").output();
    folder.run("build a.cards -o cards.png", "").output();
    assert!(folder.bytes("source.png") == folder.bytes("cards.png"));
}

#[test]
fn a_page_holds_no_file_that_only_notes_name() {
    let folder = Folder::with("a.c", "int main(void) { return 3; /* private */ }");
    build(&folder, "");
    assert!(!folder.run("table a.cards -o -", "").output().contains("/* private */"));
}
