//! `topdeck cc` and `topdeck c++`, by hand and under make and CMake.

use crate::rig::{Folder, Ran, Run};

const MAIN: &str = r#"#include <stdio.h>
#include "twice.h"
int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
  printf("%d\n", twice(argc));
  return argc == 2 ? 7 : 0;
}
"#;

fn project() -> Folder {
    Folder::with_files(&[
        ("main.c", MAIN),
        ("twice.h", "int twice(int);\n"),
        ("twice.c", "#include \"twice.h\"\nint add(int, int);\nint twice(int x) { return add(x, x); }\n"),
        ("add.c", "int add(int a, int b) { return a + b; }\n"),
        ("loud.c", "int puts(const char *);\n__attribute__((constructor)) static void greet(void) { puts(\"hi\"); }\n"),
        ("clash.c", "int missing(void);\nint main(void) { return missing(); }\n"),
    ])
}

/// Runs a script that stops at its first failure, and in which `cc` and `cxx` are topdeck's.
#[track_caller]
fn shell(folder: &Folder, script: &str) -> Ran {
    folder
        .shell(&format!("set -e; cc() {{ \"$TOPDECK\" cc \"$@\"; }}; cxx() {{ \"$TOPDECK\" c++ \"$@\"; }}\n{script}"))
        .run("")
}

#[test]
fn an_executable_gets_its_arguments_as_typed_and_gives_its_status() {
    let folder = project();
    let flags = "-O2 -g -Wall -fPIC -march=native -mavx2 -pthread -rdynamic -Wl,--as-needed -lm";
    shell(&folder, &format!("cc {flags} main.c twice.c add.c; ./a.out -- --help '' 'a b' -O2"))
        .prints("[--][--help][][a b][-O2]12\n");
    assert_eq!(shell(&folder, "./a.out x").says(7, &[]).out, "[x]4\n");
    shell(&folder, "\"$TOPDECK\" run a.out").prints("2\n");
    shell(&folder, "mv a.out twice5.4; \"$TOPDECK\" run twice5.4").prints("2\n");
}

#[test]
fn only_executing_a_deck_grants_it_the_current_folder() {
    let source = r#"#include <stdio.h>
        int main(int argc, char **argv) { puts(fopen(argv[1], "r") ? "found" : "refused"); }"#;
    let folder = Folder::with_files(&[("inner/look.c", source), ("inner/here", ""), ("outer", "")]);
    let script = r#"cd inner; cc look.c -o look; ./look here; ./look ../outer; "$TOPDECK" run look -- here
        TOPDECK_FLAGS='--dir ..' ./look "$(dirname "$PWD")/outer""#;
    assert_eq!(shell(&folder, script).says(0, &["TOPDECK_FLAGS=\"--dir"]).out, "found\nrefused\nrefused\nfound\n");
}

#[test]
fn an_archive_gives_only_the_members_that_are_needed() {
    let folder = project();
    shell(&folder, "cc -c main.c twice.c add.c loud.c clash.c; ar rcs libparts.a add.o clash.o loud.o twice.o")
        .prints("");
    shell(&folder, "cc main.o -L. -lparts -o a; ./a; cc libparts.a main.o -o b; cmp a b").prints("2\n");
    shell(&folder, "mkdir sub; ar rcsT sub/thin.a twice.o add.o main.o; cc sub/thin.a; ./a.out").prints("2\n");
    shell(&folder, "\"$TOPDECK\" run main.c libparts.a").prints("2\n");
    let whole = "ar rcs libloud.a loud.o; cc main.o -Wl,--whole-archive libloud.a -Wl,--no-whole-archive libparts.a";
    shell(&folder, &format!("{whole}; ./a.out")).prints("hi\n2\n");
}

#[test]
fn a_shared_library_joins_the_program_whole_and_once() {
    let script =
        "cc -shared -fPIC add.c loud.c -o libadd.so; cc -shared twice.c -L. -ladd -Wl,-soname,x -o libtwice.so.1
        cc main.c libtwice.so.1 -L. -ladd; cp libadd.so libc.so.6; LD_LIBRARY_PATH=. ./a.out
        cc -r twice.c add.c -o both.o; ar rcs both.a both.o; cc main.c both.a; ./a.out";
    shell(&project(), script).prints("hi\n2\n2\n");
}

#[test]
fn libraries_give_the_definitions_that_gcc_s_linker_chooses() {
    let folder = Folder::with_files(&[
        (
            "one.c",
            "int helper(void) { return 1; }\n__attribute__((visibility(\"default\"))) int f(void) { return helper(); }",
        ),
        (
            "two.c",
            "int helper(void) { return 2; }\n__attribute__((visibility(\"default\"))) int f(void) { return helper(); }",
        ),
        ("state.c", "int state;\n__attribute__((constructor)) static void set(void) { state = 5; }"),
        ("loud.c", "int puts(const char *);\n__attribute__((constructor)) static void greet(void) { puts(\"hi\"); }"),
        (
            "main.c",
            r#"#include <stdio.h>
            extern int state, f(void);
            static int seen;
            __attribute__((constructor)) static void look(void) { seen = state; }
            int main(void) { printf("%d %d\n", f(), seen); }"#,
        ),
    ]);
    let script = r#"$C -fPIC -fvisibility=hidden -c one.c two.c loud.c; rm -f *.a; ar rc libone.a one.o; ar rc libloud.a loud.o
        cp libone.a libtwo.a; $C -shared two.o -o libtwo.so; $C -shared one.o -o libfirst.so; $C -shared -fPIC state.c -o libstate.so
        for line in "-lone -ltwo" "-ltwo -lone" "one.o -ltwo" "-lfirst -ltwo" "-Wl,-Bstatic -ltwo -Wl,-Bdynamic" \
            "-lone -Wl,-whole-archive,libloud.a,-no-whole-archive" "-Wl,--push-state,--whole-archive -lone -Wl,--pop-state -lloud"
        do $C main.c -L. $line -lstate; LD_LIBRARY_PATH=. ./a.out; done"#;
    shell(&folder, &format!("C=cc; {script}")).prints(shell(&folder, &format!("C=gcc; {script}")).output());
}

#[test]
fn flags_for_the_preprocessor_and_for_warnings_act_as_in_gcc() {
    let folder = Folder::with_files(&[
        ("own/regex.h", "#define OWN 3"),
        ("old.c", "int main(void) { return undeclared(); }"),
        (
            "size.c",
            "#include <sys/stat.h>\nint main(void) { struct stat it; stat(\"own/regex.h\", &it); return it.st_size; }",
        ),
    ]);
    shell(&folder, "echo A B C | cc -E -P -UA -DA=1 -DB=2 -UB -U C -D C=3 -").prints("1 B 3\n");
    shell(&folder, "printf '#include <regex.h>\\nOWN' | cc -E -P -isystem own -").prints("3\n");
    shell(&folder, "cc -I/usr/include -isystem /usr/include size.c own/regex.h; ./a.out").says(13, &[]);
    folder.run("cc -Werror -c old.c", "").fails(1, &["undeclared"]);
    folder.run("cc -c old.c -MD -MF old.c", "").fails(1, &["is an input"]);
    folder.run("build size.c --embed old.c --emit cards -o old.c", "").fails(2, &["is an input"]);
    for flag in ["-Wl,-wrap,f", "-Wl,-Tscript", "-Wl,-uf", "-Wl,--require-defined=f"] {
        folder.run(&format!("cc size.c {flag}"), "").fails(1, &["not supported"]);
    }
}

#[test]
fn the_objects_level_holds_unless_the_link_has_its_own() {
    let script =
        "cc -Oz -c main.c twice.c add.c; cc main.o twice.o add.o -o follows; cc -Oz *.o -o small; cc -O2 *.o -o quick
        cmp follows small; ! cmp -s follows quick";
    shell(&project(), script).prints("");
}

#[test]
fn it_stops_after_each_stage() {
    let folder = project();
    folder.write("hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n");
    shell(&folder, "echo 'X __topdeck__' | cc -E -P -DX=5 -").prints("5 1\n");
    assert!(shell(&folder, "cc -dM -E -x c /dev/null").output().contains("#define __SIZEOF_LONG__ 4\n"));
    shell(&folder, "cc -fsyntax-only main.c; test ! -e main.o").prints("");
    shell(&folder, "cc -S hello.c; grep -q Output hello.s; cc hello.s; ./a.out").prints("hello\n");
    shell(&folder, "cc -S main.c twice.c add.c; cc -c add.s; cc main.s twice.s add.o; ./a.out").prints("2\n");
    folder.write("flags", "\u{feff}-c 'add.c'\r\n-o 'a b.o'\r\n");
    shell(&folder, "cc @flags; cmp 'a b.o' <(cc -c add.c -o -)").prints("");
}

#[test]
fn dependencies_name_the_program_s_own_headers() {
    let folder = project();
    folder.write("odd name.h", "");
    shell(&folder, "cc -MM main.c").prints("main.o: main.c \\\n  twice.h\n");
    shell(&folder, "mkdir out; cc -MD -MP -c main.c -o out/m.o; cat out/m.d")
        .prints("out/m.o: main.c \\\n  twice.h\ntwice.h:\n");
    shell(&folder, "cc -MMD -MF rule -MT t -include 'odd name.h' -c add.c; cat rule")
        .prints("t: add.c \\\n  odd\\ name.h\n");
}

#[test]
fn every_file_s_errors_are_reported() {
    let files = [("a.c", "int a = first;"), ("b.c", "int main(void) {}"), ("c.c", "int c = second;")];
    let folder = Folder::with_files(&files);
    folder.run("cc a.c b.c c.c", "").fails(1, &["a.c:1", "first", "c.c:1", "second"]);
    folder.run("run a.c b.c c.c", "").fails(125, &["a.c:1", "first", "c.c:1", "second"]);
    assert!(!folder.path("a.out").exists());
}

#[test]
fn what_is_missing_is_named_with_the_remedy() {
    let folder = project();
    folder.write("screen.c", "#include <curses.h>\n");
    folder.run("cc -c screen.c", "").fails(1, &["curses.h", "help:", "-I"]);
    folder.run("cc clash.c", "").fails(1, &["clash.c:2", "`missing`", "help:"]);
    folder.run("cc main.c -lcurses", "").fails(1, &["-lcurses", "help:"]);
    folder.run("cc -c add.c -fno-such-flag", "").fails(1, &["-fno-such-flag"]);
    folder.run("cc main.c -Wl,--wrap=twice", "").fails(1, &["--wrap"]);
    folder.run("cc", "").fails(1, &["no input files"]);
    folder.run("cc -c add.c twice.c -o both.o", "").fails(1, &["-o"]);
    folder.run("cc add.c -o add.c", "").fails(1, &["is an input"]);
    shell(&folder, "gcc -c add.c; cc main.c twice.c add.o").fails(1, &["add.o", "topdeck cc"]);
    shell(&folder, "cc -c add.c; ar rcs a.a add.o; head -c 200 a.a > cut.a; cc main.c twice.c cut.a")
        .fails(1, &["cut.a"]);
}

#[test]
fn make_rebuilds_what_a_header_changes() {
    let folder = project();
    folder.write("Makefile", "CFLAGS = -O2 -MD\nmain: main.o twice.o add.o\n-include *.d\n");
    shell(&folder, "make -s CC=\"$TOPDECK cc\"; ./main").prints("2\n");
    let again = shell(&folder, "touch -d '1 hour ago' *; touch twice.h; make CC=\"$TOPDECK cc\"").output();
    assert!(again.contains("twice.c") && again.contains("main.c") && !again.contains("add.c"), "{again}");
}

#[test]
fn cmake_learns_the_target_and_builds_c_with_cpp() {
    let folder = project();
    let program = r#"#include <iostream>
        extern "C" int twice(int);
        int main() { std::cout << twice(LONG_BYTES) << ' ' << __cplusplus << '\n'; }"#;
    folder.write("program.cpp", program);
    let lists = "cmake_minimum_required(VERSION 3.16)
        project(parts C CXX)
        set(CMAKE_CXX_STANDARD 20)
        include(CheckTypeSize)
        include(CheckFunctionExists)
        check_type_size(long LONG_BYTES)
        check_function_exists(strdup HAS_STRDUP)
        check_function_exists(epoll_wait HAS_EPOLL)
        message(STATUS \"facts: ${CMAKE_C_COMPILER_ID} ${CMAKE_SIZEOF_VOID_P} [${HAS_STRDUP}] [${HAS_EPOLL}]\")
        add_library(add STATIC add.c)
        add_library(twice SHARED twice.c)
        target_link_libraries(twice PRIVATE add)
        add_executable(program program.cpp)
        target_compile_definitions(program PRIVATE LONG_BYTES=${LONG_BYTES})
        target_link_libraries(program twice)";
    folder.write("CMakeLists.txt", lists);
    let log = shell(&folder, r#"CC="$TOPDECK cc" CXX="$TOPDECK c++" cmake -B build; cmake --build build"#).output();
    assert!(log.contains("facts: Clang 4 [1] []"), "{log}");
    shell(&folder, "build/program").prints("8 202002\n");
}

#[test]
fn a_program_for_the_other_back_end_builds_as_it_is() {
    let source = "#include <mtg.h>
        #ifdef __mtg__
        static int main(int x) { return x + 1; }
        void _start(void) { __mtg_output(main(__mtg_input_a())); __mtg_output(10); }
        #endif";
    let folder = Folder::with("t.c", source);
    folder.run("run --target=mtg -O1 -nostdlib -ffreestanding t.c", "a").prints("b\n");
    shell(&folder, "cc --target=mtg -nostdlib -ffreestanding -S t.c; echo a | \"$TOPDECK\" run t.s").prints("b\n");
}
