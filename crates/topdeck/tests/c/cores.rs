//! C on many cores.

mod scatter;

use std::path::Path;

use crate::c::native::native_output;
use crate::c::{fixture, run_source, without_notes};
use crate::rig::{Folder, Run, example, topdeck};

fn program(body: &str) -> String {
    format!("#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <topdeck.h>\n{body}")
}

/// The body starts on line 5.
#[track_caller]
fn assert_ends(body: &str, flags: &[&str], status: i32, words: &[&str]) -> String {
    run_source("a.c", &program(body), flags).says(status, words).err
}

fn output_and_report(source: &Path, flags: &[&str]) -> (String, serde_json::Value) {
    let folder = Folder::new();
    let report = folder.path("report.json");
    let output = topdeck("run").arg(source).args(flags).arg("--report").arg(&report).run("").output();
    (output, folder.json("report.json"))
}

#[test]
fn a_program_with_none_of_their_services_keeps_to_private_memory() {
    let body = "int sum(int *volatile *list, int n) { return n ? sum(list, n - 1) * 2 + **list : 0; }
        int main(void) {
          int *volatile number = malloc(sizeof(int));
          *number = 1;
          assert(sum(&number, 3 + getchar() % 1) == 7 && (size_t)number < 1 << 24);
        }";
    let folder = Folder::with("a.c", program(body));
    folder.run("run a.c --cores 1", "").prints("");
    folder.run("run a.c -O0 --cores 1", "").prints("");
    folder.run("build a.c -o a.cards", "").output();
    for command in ["run a.cards --cores 1", "build a.cards --cores 2 -o b.cards"] {
        folder.run(command, "").fails(2, &["a.cards was built for one core", "from its source with --cores"]);
    }
}

#[test]
fn every_type_can_be_shared() {
    for flags in [&["-O0"][..], &["-O2", "--simulator=plain"], &["-Oz"], &["-O2", "-m64"]] {
        assert_eq!(
            topdeck("run").arg(fixture("cores/types.c")).arg("--cores=5").args(flags).run("").output(),
            "all held\n"
        );
    }
}

#[test]
fn the_examples_match_native_builds_and_spread_their_work() {
    let include = format!("-I{}", fixture("cores/native").display());
    for (name, size, gain) in
        [("mandelbrot", "-DWIDTH=64", 150), ("sieve", "-DSIDE=151", 100), ("histogram", "-w", 100)]
    {
        let source = example(&format!("cores/{name}.c"));
        let expected = native_output(&source, &[&include, size], "");
        let [one, many] = ["--cores=1", "--cores=256"].map(|cores| {
            let (output, report) = output_and_report(&source, &[size, cores]);
            assert_eq!(output, expected, "{name} with {cores}");
            report["span"].as_u64().unwrap()
        });
        assert!(one > gain * many, "{name} takes {one} steps on one core, and {many} on the busiest of 256");
    }
}

#[test]
fn the_maze_is_painted_as_a_native_build_paints_it() {
    let (source, keys) = (example("cores/maze.c"), "wwww\x1b[C\x1b[Cwwddss\x1b[Daq");
    let expected = native_output(&source, &[&format!("-I{}", fixture("cores/native").display()), "-DWIDTH=32"], keys);
    assert_eq!(topdeck("run").args(["-DWIDTH=32", "--cores=20"]).arg(&source).run(keys).output(), expected);
}

#[test]
fn main_sees_what_constructors_wrote() {
    let source = "TOPDECK_SHARED int seed = 4;\nTOPDECK_SHARED long long twice = seed * 2;\n\
                  int main() { if (!topdeck_core()) printf(\"%lld\", topdeck_atomic_fetch_add(&twice, 1) + seed); }";
    assert_eq!(run_source("a.cpp", &program(source), &["--cores=3"]).out, "12");
}

#[test]
fn a_deck_for_cores_needs_no_flag_but_as_bare_cards() {
    let folder = Folder::new();
    let source =
        folder.write("a.c", program("int main(void) { if (!topdeck_core()) printf(\"%d\", topdeck_cores()); }"));
    let cards = folder.path("a.cards");
    assert_eq!(topdeck("run").arg(&source).run("").output(), "1");
    topdeck("build").arg(&source).arg("-o").arg(&cards).run("").output();
    assert_eq!(topdeck("run").arg(&cards).arg("--cores=4096").run("").output(), "4096");
    assert_eq!(topdeck("run").arg(&cards).run("").output(), "1");
    let bare = without_notes(&folder.read("a.cards"));
    let plain = topdeck("run").arg(folder.write("bare.cards", bare)).run("");
    assert_eq!((plain.code, plain.out.as_str()), (125, "error: this deck needs --cores N\n"));
}

#[test]
fn a_stack_that_overflows_reaches_neither_the_heap_nor_shared_memory() {
    let body = "TOPDECK_SHARED int all;\n\
                int down(int n) { volatile int kept[999]; kept[n % 999] = n; return down(n + 1) * kept[n % 999]; }\n\
                int main(void) { volatile int *p = malloc(400); *p = all = 9; return down(*p); }";
    let folder = Folder::new();
    let built = topdeck("build").arg(folder.write("a.c", program(body))).args(["-o", "-"]).run("").output();
    let bare: String = built.lines().flat_map(|line| [line.split('#').next().unwrap(), "\n"]).collect();
    let run = topdeck("run").arg(folder.write("a.cards", bare)).arg("--cores=2").run("");
    assert!(run.err.contains("past the 15728640 cells of private memory"), "{}", run.err);
}

#[test]
fn a_stack_that_could_pass_the_gap_stops_short_of_shared_memory() {
    let body = "TOPDECK_SHARED volatile int all[4000000];\n\
                __attribute__((noinline)) int down(int n) {\n\
                  volatile int kept[CELLS];\n\
                  kept[CELLS - 1 - n % 999] = n;\n\
                  return n == DEPTH ? 0 : down(n + 1) * 3 + kept[CELLS - 1 - n % 999];\n\
                }\n\
                int main(void) {\n\
                  all[down(topdeck_core()) & 1] = 0;\n\
                  for (int i = 0; i < 4000000; i++) if (all[i]) return 1;\n\
                }";
    let folder = Folder::new();
    let source = folder.write("a.c", program(body));
    for (cells, fitting, too_deep, memory) in [(999, 16_000, 17_000, "16777216"), (3_000_000, 4, 5, "15728640")] {
        let build = |depth: u32| {
            let sizes = [format!("-DCELLS={cells}"), format!("-DDEPTH={depth}")];
            topdeck("build").arg(&source).args(sizes).args(["--memory", memory, "-o", "-"]).run("").output()
        };
        let play = |cards: &str| {
            topdeck("run").arg(folder.write("a.cards", cards)).args(["--cores=1", "--memory", memory]).run("")
        };
        let overflowing = build(too_deep);
        play(&overflowing).says(125, &["stack exhausted in down (", "a.c:"]);
        assert_eq!(play(&without_notes(&overflowing)).code, 134, "frames of {cells}");
        assert_eq!(play(&without_notes(&build(fitting))).code, 0, "frames of {cells}");
    }
}

#[test]
fn a_core_sees_its_own_writes_and_loses_no_neighbour_s() {
    for flags in [&["-O0"][..], &["-O2", "--simulator=plain"], &["-Oz", "-g0"], &["-O2", "-m64"]] {
        let output = topdeck("run").arg(fixture("cores/own_writes.c")).arg("--cores=4").args(flags).run("").output();
        assert_eq!(output, "55\n");
    }
}

#[test]
fn stops_name_their_core_and_place() {
    let cores = &["--cores=8", "--max-steps=100000"];
    assert_ends("int main(void) {\n puts(\"hi\"); }", cores, 125, &["core 1: only core 0 may write", "a.c:6"]);
    let skips = "int main(void) { if (topdeck_core() != 3) topdeck_barrier(); }";
    assert_ends(skips, cores, 125, &["barrier can never complete", "core 0 waits", "core 3 has halted"]);
    let spins = "TOPDECK_SHARED int go;\nint main(void) { if (topdeck_core() != 2) go = 1; while (!go) {} }";
    assert_ends(spins, cores, 124, &["core 2: the game is still going"]);
    let strays = "TOPDECK_SHARED int a[4];\nint main(void) { return a[topdeck_core()]; }";
    assert_ends(strays, cores, 125, &["core 4: cell 7 is past the 7 cells of shared memory"]);
    assert_ends(strays, &["--shared=6"], 2, &["needs 7 cells of shared memory"]);
    let exits = "int main(void) { if (topdeck_core() > 4) exit(topdeck_core()); topdeck_barrier(); }";
    assert_ends(exits, cores, 5, &[]);
    let message = assert_ends("int main(void) { assert(topdeck_core() < 2); }", cores, 134, &["topdeck_core() < 2"]);
    assert_eq!(message.lines().count(), 1, "{message}");
}

#[test]
fn what_cannot_be_right_is_refused() {
    let cases = [
        ("int n;", "topdeck_atomic_add(&n, 1);", "not TOPDECK_SHARED"),
        ("TOPDECK_SHARED double n;", "topdeck_atomic_add(&n, 1);", "integer of 32 or 64 bits"),
        ("TOPDECK_SHARED int n;", "topdeck_atomic_add(&n, 1); return *(char *)&n;", "smaller pieces"),
        ("TOPDECK_SHARED int n;", "return __sync_fetch_and_add(&n, 1);", "use topdeck_atomic_fetch_add"),
        ("unsigned n[4];", "topdeck_show(n, 2, 2);", "not TOPDECK_SHARED"),
        ("TOPDECK_SHARED char n[16];", "topdeck_show(n, 2, 2); return n[topdeck_core()];", "whole 32-bit words"),
        ("", "TOPDECK_SHARED int n; return n;", "section"),
    ];
    for (variable, statements, words) in cases {
        assert_ends(&format!("{variable}\nint main(void) {{ {statements} }}"), &[], 125, &["error:", "a.c:6", words]);
    }
    let either = "TOPDECK_SHARED int all; int own;\n\
                  int main(void) { topdeck_atomic_add(topdeck_core() == 1 ? &own : &all, 1); }";
    assert_ends(either, &["--cores=1"], 0, &[]);
    assert_ends(either, &["--cores=2"], 134, &["not TOPDECK_SHARED"]);
}
