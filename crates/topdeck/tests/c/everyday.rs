//! What people really write, though C leaves it undefined. It gives what a 32-bit x86 gives with `-fwrapv`, or stops.

use std::fs;
use std::path::Path;

use crate::c::{fixture, without_notes};
use crate::rig::{Folder, Ran, Run, topdeck};

/// Runs a program from source at three levels, and from its cards. Its input is a file, so that it can be rewound.
fn runs(source: &Path, flags: &[&str]) -> Vec<(&'static str, Ran)> {
    let folder = Folder::new();
    let cards = folder.path("deck.cards");
    topdeck("build").arg("-w").args(flags).arg(source).arg("-o").arg(&cards).run("").output();
    let input = Some(source.with_extension("in")).filter(|it| it.exists()).unwrap_or_else(|| folder.write("empty", ""));
    let run = |way: &'static str| {
        let mut command = topdeck("run");
        match way {
            "cards" => command.arg(&cards),
            level => command.args(["-w", level]).args(flags).arg(source),
        };
        (way, command.run_on_file(&input))
    };
    ["-O0", "-O2", "-Oz", "cards"].map(run).into()
}

fn assert_prints_its_output(name: &str, may_stop_with: Option<&str>) {
    let source = fixture(&format!("everyday/{name}.c"));
    let expected = fs::read_to_string(source.with_extension("out")).unwrap();
    let is_parallel = fs::read_to_string(&source).unwrap().contains("topdeck_barrier");
    for (way, run) in runs(&source, if is_parallel { &["--cores", "2"] } else { &[] }) {
        let errors = run.err;
        if errors.contains("error:") {
            assert!(may_stop_with.is_some_and(|cause| errors.contains(cause)), "{way}: {errors}");
            assert!(run.code != 0 && errors.contains(&format!("{name}.c:")), "{way}: {errors}");
        } else {
            assert_eq!(run.out, expected, "{way}");
        }
    }
}

macro_rules! cases {
    ($($name:ident $(or $cause:literal)?,)*) => {$(
        #[test]
        fn $name() {
            assert_prints_its_output(stringify!($name), None$(.or(Some($cause)))?);
        }
    )*};
}

cases! {
    arena_aligned, cards_stack, cards_stderr, clock_wait, conversions, counter_ovf, errno_math, factorial, far_before,
    far_pointers, fn_sentinel, fn_tag, fn_vs_data, lcg, loose_calls, lz_back or "outside its array", malloc_null,
    memcpy_typed, neg_to_unsigned, negate, own_write, pointer_table, read_all, rebase_heap, relptr, rewind_stdin, rotate,
    sig_abort, square, stale_bits, stale_heap, stale_stack, unaligned4,
    grown_from_null, loose_structures, stored_distances, unset_variables, wrapping_pointers,
}

fn assert_stops(source: &Path, cause: &str, line: usize) {
    let place = format!("{}:{line})", source.file_name().unwrap().display());
    for (way, run) in runs(source, &[]) {
        let errors = run.err;
        assert_eq!(run.code, 125, "{way}: {errors}\n{}", fs::read_to_string(source).unwrap());
        assert!(errors.contains("error:") && errors.contains(cause) && errors.contains(&place), "{way}: {errors}");
    }
}

#[test]
fn nullderef() {
    assert_stops(&fixture("everyday/nullderef.c"), "null pointer", 6);
}

#[test]
fn any_member_or_element_of_a_null_pointer_stops_the_run() {
    let uses = [
        "p->far = 1;",
        "p->name[n] = 1;",
        "p[n].near = 1;",
        "strcpy(p->name, real.name);",
        "memset(p->name, 1, n);",
        "real = *p;",
        "set(&p->far);",
        "set(&p[n].near);",
        "p = n ? 0 : both[0]; puts(p->name);",
        "kept = &p->far; *kept = 1;",
        "kept = &p->near + n; *kept = 1;",
        "kept = &p[n].near; *kept = 1;",
        "p = n ? 0 : &real; memset(p->name, 1, 4);",
        "p = 0; p->far = n;",
        "((int *)0)[n] = 1;",
    ];
    for statement in uses {
        let folder = Folder::new();
        let source = format!(
            "#include <stdio.h>\n#include <string.h>\n\
             struct s {{ int near; char name[2000]; int far; }} real = {{1, \"x\"}}, *volatile both[] = {{&real, 0}};\n\
             int *volatile kept; volatile int n = 1000;\n\
             __attribute__((noinline)) void set(int *to) {{ *to = 1; }} int main(void) {{ struct s *p = both[1]; {statement}\n\
             printf(\"%d %d %s\", both[0]->near, both[0]->far, both[0]->name); }}"
        );
        assert_stops(&folder.write("a.c", &source), "null pointer", 5);
    }
}

#[test]
fn a_null_pointer_that_is_not_accessed_is_harmless() {
    let source = "#include <stdio.h>\n#include <string.h>\nchar *volatile none; volatile int zero, ten = 10;\n\
                  int main(void) { char *p = none, to[4] = \"abc\"; memcpy(to, p, zero); char *volatile end = p + ten;\n\
                  printf(\"%s %d\", to, (int)(end - p)); }";
    for (way, run) in runs(&Folder::new().write("a.c", source), &[]) {
        assert_eq!(run.out, "abc 10", "{way}: {}", run.err);
    }
}

#[test]
fn a_pointer_that_cannot_be_followed_stops_the_run() {
    let source = "int a[4], *volatile kept; volatile int far = -100000;\nint main(void) {\n  kept = a + 2 + far;\n  \
                  return kept[-far]; }";
    assert_stops(&Folder::new().write("a.c", source), "outside its array", 3);
}

#[test]
fn an_index_that_comes_back_only_by_wrapping_stops_the_run() {
    for far in ["1084513708", "-1063000000"] {
        let source = format!(
            "int a[4], *volatile kept; volatile int far = {far};\nint main(void) {{\n  \
             kept = (int *)((char *)a + far * sizeof(int)); kept[-far] = 5;\n  return a[0]; }}"
        );
        assert_stops(&Folder::new().write("a.c", &source), "outside its array", 3);
    }
}

#[test]
fn the_least_int_over_minus_one_stops_the_run() {
    for divisor in ["volatile int", "static int"] {
        let source = format!(
            "volatile int least = -2147483647 - 1; {divisor} by = -1;\nint main(void) {{ return least / by; }}"
        );
        assert_stops(&Folder::new().write("a.c", &source), "division overflow", 2);
    }
}

#[test]
fn a_constant_that_clang_folds_out_of_range_stops_the_run() {
    for constant in ["1 << 40", "(int)1e20"] {
        let source = format!("volatile int kept;\nint main(void) {{ kept = {constant}; }}");
        for (way, run) in runs(&Folder::new().write("a.c", &source), &[]) {
            let errors = run.err;
            assert_eq!(run.code, 134, "{way}: {errors}");
            assert!(errors.contains("out of range") && errors.contains("a.c:2)"), "{way}: {errors}");
        }
    }
}

#[test]
fn bare_cards_keep_their_heap_when_the_stack_overflows() {
    let folder = Folder::new();
    let bare_run = |source: &Path| {
        let cards = topdeck("build").args(["--stack", "1000", "-o", "-"]).arg(source).run("").output();
        topdeck("run").arg(folder.write("bare.cards", without_notes(&cards))).run("1500")
    };
    assert_eq!(bare_run(&fixture("everyday/cards_stack.c")).out, "9282 4950\n");
    let array = "volatile int n = 5000;\nint main(void) { volatile char a[n]; a[n - 1] = 1; return a[n - 1] - 1; }";
    assert_eq!(bare_run(&folder.write("array.c", array)).code, 134);
}

#[test]
fn memory_follows_the_program_and_the_flags() {
    let folder = Folder::new();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nchar globals[20000000];\nint main(void) {\n\
                  char *volatile block = malloc(100000000); int c = getchar();\n\
                  block[99999999 + c] = globals[19999999 + c] = 3;\n  printf(\"%d\", block[99999998] + globals[19999998]); }";
    let source = folder.write("a.c", source);
    assert_eq!(topdeck("run").arg(&source).run("").output(), "6");
    let errors = topdeck("run").args(["--max-memory", "64"]).arg(&source).run("").err;
    assert!(errors.contains("null pointer") && errors.contains("--max-memory"), "{errors}");

    let small = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { printf(\"%u\", (unsigned)malloc(1)); }";
    let address: u32 = topdeck("run").arg(folder.write("small.c", small)).run("").output().parse().unwrap();
    assert!(address < 20_000, "{address}");
}
