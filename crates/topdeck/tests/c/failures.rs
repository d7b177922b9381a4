//! What cannot work is an error that says what and where.

use crate::c::run_source;
use crate::rig::{Folder, Run, topdeck};

fn assert_fails(name: &str, source: &str, status: i32, words: &[&str]) {
    run_source(name, source, &[]).says(status, words);
}

#[test]
fn real_assembly_is_refused() {
    let source = "void stamp(void) {\n  __asm__ volatile(\"rdtsc\");\n}\nint main(void) { stamp(); }";
    assert_fails("a.c", source, 125, &["error:", "assembly", "stamp", "a.c:2"]);
}

#[test]
fn an_undefined_function_is_refused() {
    let source = "int missing(void);\nint caller(void) {\n  return missing();\n}\nint main(void) { return caller(); }";
    assert_fails("a.c", source, 125, &["error:", "missing", "caller", "a.c:3"]);
}

#[test]
fn every_undefined_symbol_is_named_but_those_that_the_optimiser_removes() {
    let source = "int first(void), second(void), listed(void), link_error(void), getchar(void); extern int count;
        int (*volatile table[])(void) = {listed};
        int main(void) { int c = getchar(); if (c > 5 && c < 3) link_error();
          return first() ? second() : count + table[0](); }";
    let names = ["4 symbols", "`first`", "a.c:4: in `main`: undefined symbol `second`", "`listed`", "`count`", "help:"];
    run_source("a.c", source, &[]).fails(125, &names);
}

#[test]
fn a_large_program_hears_of_undefined_symbols_before_it_is_optimised() {
    let source = format!(
        "void missing(void), unreached(void); volatile int kept; static int never;
        void unused(void) {{ unreached(); }}
        int main(void) {{ if (never) {{ missing(); {} }} }}",
        "kept++;".repeat(8000)
    );
    let said = run_source("a.c", &source, &[]).says(0, &["warning: ", "a.c:3", "`missing`", "help:"]).err;
    assert!(!said.contains("unreached"), "{said}");
}

#[test]
fn a_math_error_shows_though_errno_is_never_named() {
    for show in [r#"printf("%-5m")"#, r#"wprintf(L"%m")"#, "warn(0)"] {
        let source = format!(
            "#include <err.h>\n#include <math.h>\n#include <stdio.h>\n#include <wchar.h>\n\
             volatile double x = -1; int main(void) {{ x = sqrt(x); {show}; }}"
        );
        let run = run_source("a.c", &source, &[]);
        assert!((run.out + &run.err).contains("Numerical argument out of domain"), "{show}");
    }
}

#[test]
fn a_thread_that_failed_to_start_cannot_be_joined() {
    let source = "#include <pthread.h>\nvoid spawn(pthread_t t) {\n  pthread_create(&t, 0, 0, 0), pthread_join(t, 0);\n}\n\
                  int main(void) { spawn(0); }";
    assert_fails("a.c", source, 134, &["thread was never started", "spawn", "a.c:3"]);
}

#[test]
fn a_wide_long_double_is_not_printed_as_a_double() {
    let source = "@format = constant [4 x i8] c\"%Lf\\00\"\ndeclare i32 @printf(ptr, ...)\n\
                  define void @main() { call i32 (ptr, ...) @printf(ptr @format, x86_fp80 0xK3FFFC000000000000000)\n\
                  ret void }";
    assert_fails("a.ll", source, 125, &["error:", "`long double` of more than 64 bits", "in `main`"]);
}

#[test]
fn the_host_s_headers_do_not_leak_in() {
    let folder = Folder::new();
    let source = folder.write("a.c", "#include <sys/epoll.h>\nint main(void) {}");
    let run = topdeck("run").env("CPATH", "/usr/include/x86_64-linux-gnu:/usr/include").arg(source).run("");
    assert!(run.err.contains("'sys/epoll.h' file not found"), "{}", run.err);
}

#[test]
fn division_by_zero_names_the_function() {
    let source = "volatile int zero;\nint share(int n) {\n  return n / zero;\n}\nint main(void) { return share(7); }";
    assert_fails("a.c", source, 125, &["error:", "zero", "share", "a.c:3"]);
    assert_fails("a.c", &source.replace("volatile int zero", "static int zero"), 134, &["zero", "share", "a.c:3"]);
}

#[test]
fn without_optimisation_a_division_whose_result_is_known_still_faults() {
    let source = "int getchar(void);\nint main(void) { unsigned which = getchar(), x = getchar() - '0';\n\
                  return which == 'a' ? 7 / (x != 0) : which == 'b' ? 7 % (x & 1) + which / 49 : 0 / x; }";
    let folder = Folder::with("a.c", source);
    folder.run("build a.c -O0 -o a.cards", "").output();
    for (which, result) in [('a', 7), ('b', 2), ('c', 0)] {
        folder.run("run a.cards", format!("{which}0")).says(134, &["division by zero", "a.c:3"]);
        folder.run("run a.cards", format!("{which}1")).says(result, &[]);
    }
}

#[test]
fn a_failed_assert_names_the_condition_and_function() {
    let source =
        "#include <assert.h>\nvoid check(int n) {\n  assert(n > 1);\n}\nint main(int n, char **v) { check(n); }";
    assert_fails("a.c", source, 134, &["n > 1", "check", "a.c:3"]);
}

#[test]
fn stack_exhaustion_names_the_function() {
    let source = "int dive(volatile int *p) { volatile int a[9] = {*p}; return dive(a) + a[1]; }\n\
                  int main(void) { int n = 0; return dive(&n); }";
    let run = run_source("a.c", source, &[]);
    let message = run.err;
    assert!(run.code != 0 && message.contains("stack") && message.contains("dive"), "{message}");
}

#[test]
fn a_second_free_stops_the_run() {
    let source = "#include <stdlib.h>\nint main(void) { void *volatile p = malloc(1); free(p); free(p); }";
    assert_fails("a.c", source, 134, &["freed already"]);
}

#[test]
fn malloc_gives_null_when_memory_is_out() {
    let source = r#"#include <stdlib.h>
        int main(void) {
          int blocks = 0;
          for (volatile char *block; (block = malloc(1000)); blocks++)
            for (int i = 0; i < 1000; i++) block[i] = 1;
          return blocks;
        }"#;
    let blocks = run_source("a.c", source, &["--memory=20000", "--stack=1000"]).code;
    assert!((15..=80).contains(&blocks), "{blocks} blocks");
}

#[test]
fn a_missing_clang_or_rustc_is_named() {
    let folder = Folder::new();
    for (file, variable, words) in [("a.c", "PATH", "clang was not found"), ("a.rs", "RUSTC", "rustc was not found")] {
        let mut run = topdeck("run");
        run.env(variable, folder.path("nothing")).arg(folder.write(file, ""));
        if variable == "PATH" {
            run.env_remove("TOPDECK_CLANG");
        }
        let run = run.run("");
        assert_eq!(run.code, 125);
        assert!(run.err.contains(words), "{}", run.err);
    }
}
