//! C++ with its standard library. The oracle is GCC with its own library, which shares nothing with libc++ or ours.

use std::fs;
use std::process::Command;

use crate::c::native::{assert_lines_agree, clang};
use crate::c::{fixture, run_source};
use crate::rig::{Folder, Run};

/// Each side runs in a folder of its own, for the programs that write files.
fn assert_matches_gcc(name: &str, standard: &str, flags: &str) {
    let source = fixture(&format!("cpp/{name}.cpp"));
    let input = fs::read(source.with_extension("in")).unwrap_or_default();
    let (native, folder) = (Folder::new(), Folder::new());
    Command::new("g++").args([standard, "-w", "-o"]).arg(native.path("native")).arg(&source).run("").output();
    let expected = Command::new(native.path("native")).current_dir(native.root()).env("TZ", "UTC").run(&input);
    let ours = folder.command(&format!("run --dir . -w {standard} {flags}")).arg(&source).run(&input);
    assert_eq!((ours.code, &ours.err), (0, &expected.err), "{name}");
    assert_lines_agree(&ours.out, &expected.output(), name, str::eq);
}

/// A test for each program, so that they share the cores. To keep CI short, each has one level and one width.
macro_rules! match_gcc {
    ($folder:literal: $($name:ident $standard:literal $flags:literal,)*) => {$(
        #[test]
        fn $name() {
            let standard = concat!("-std=gnu++", $standard);
            super::assert_matches_gcc(concat!($folder, "/", stringify!($name)), standard, $flags);
        }
    )*};
}

mod programs {
    match_gcc! { "programs":
        algorithms 17 "-O2",
        bank 17 "-O2",
        big_numbers 11 "-O0",
        cache 17 "-Os -m64",
        calculator 17 "-Oz",
        dates 17 "-Oz",
        dice 17 "-O2",
        dijkstra 17 "-O2",
        dynamic 17 "-O2 -m64",
        folders 17 "-Os",
        fractions 17 "-Oz",
        gcc_habits 17 "-O2",
        geometry 14 "-Os",
        grade_book 98 "-O2",
        huffman 17 "-O2",
        inventory 17 "-Oz -m64",
        life 14 "-O2",
        linked_list 14 "-O0 -m64",
        logger 11 "-Os",
        matrix 17 "-O2",
        maze 17 "-O2",
        menu 11 "-O0",
        modern 20 "-O2",
        number_theory 17 "-O2 -m64",
        ordered_set 17 "-O2",
        segment_tree 17 "-O2",
        shapes 14 "-Oz",
        smart_pointers 17 "-O2 -m64",
        strings 17 "-O2",
        tasks 17 "-Os",
        templates 20 "-Oz",
        university 11 "-O2",
        usaco 17 "-O2",
        variable_arrays 17 "-O2",
        wide_text 17 "-Os",
        word_count 17 "-O2",
    }
}

mod seeded {
    match_gcc! { "seeded":
        charconv 17 "-O2",
        containers 17 "-Oz",
        extraction 17 "-O2",
        formatting 17 "-Oz -m64",
        positions 17 "-O2",
    }
}

/// The cards and the steps of a run that must print this.
fn cost(name: &str, source: &str, input: &str, output: &str) -> [u64; 2] {
    let folder = Folder::with(name, source);
    folder.run(&format!("run -Oz {name} --report report.json"), input).prints(output);
    ["cards", "steps"].map(|key| folder.json("report.json")[key].as_u64().unwrap())
}

#[test]
fn hello_world_takes_few_cards() {
    for rest in [r#"<< "Hello, world!\n""#, r#"<< "Hello, world!" << std::endl"#] {
        let source = format!("#include <iostream>\nint main() {{ std::cout {rest}; }}");
        let [cards, _] = cost("a.cpp", &source, "", "Hello, world!\n");
        assert!(cards <= 300, "{rest} takes {cards} cards");
    }
}

#[test]
fn cin_and_cout_take_few_cards_and_steps() {
    let numbers: String = (-50..50).map(|n| format!("{}\n", n * 1234)).collect();
    let cpp = "#include <iostream>
        int main() { std::cin.tie(0)->sync_with_stdio(0); for (int n; std::cin >> n;) std::cout << n << '\\n'; }";
    let [cards, steps] = cost("a.cpp", cpp, &numbers, &numbers);
    assert!(cards <= 850 && steps <= 48_000, "{cards} cards and {steps} steps");
}

#[test]
fn containers_keep_a_word_in_a_cell() {
    let source = "#include <cstdio>\n#include <list>\n#include <map>\n#include <queue>\n#include <vector>
        int main() {
          std::vector<int> all; std::map<int, int> counts; std::list<int *> places;
          std::priority_queue<std::pair<long long, int>> heap;
          for (int c; (c = getchar()) > 0;) all.push_back(c), places.push_front(&++counts[c]), heap.push({c, c});
          heap.pop();
          printf(\"%d %d %d %d\", all[1], *places.back(), int(counts.size() + places.size()), heap.top().second);
        }";
    let ran = Folder::with("a.cpp", source).command("run a.cpp").env("TOPDECK_DUMP", "layouts").run("abca");
    // The heap as the allocator sees it is the one class of bytes.
    assert_eq!(ran.err.lines().filter(|class| class.starts_with("period 1,")).count(), 1, "{}", ran.err);
    assert_eq!(ran.output(), "98 2 7 98");
}

/// GCC 12 has no `<format>`, so the text is worked out from the standard.
#[test]
fn format_and_print_work() {
    let source = r#"#include <iostream>
        #include <print>
        int main() {
          std::println("{:>3}|{:#x}|{:+.2f}|{}|{}|{:*^7}", "é", 255, 3.14159, 0.1, 1e21, true);
          std::print(std::cout, "{1} {0:08.1e}", -1234.5f, 'c');
        }"#;
    run_source("a.cpp", source, &["-std=c++23", "-Oz"]).prints("  é|0xff|+3.14|0.1|1e+21|*true**\nc -1.2e+03");
}

#[test]
fn gcc_s_dialect_is_mended_in_headers_and_in_piped_source() {
    let folder = Folder::with("a.h", "int last(int n) { int all[n] = {1, 2}; return all[n - 1]; }");
    let source = "#include \"a.h\"\nmain() { return last(2) * 10 + last(3); }";
    folder.run("run -w -I. --kind cpp -", source).says(20, &[]);
    let rows = "int main(int n, char **) {\nint all[n][n] = {{1, 2}, {3}}; }";
    run_source("a.cpp", rows, &["-w"]).fails(125, &["a.cpp:2:", "variable-sized object"]);
}

#[test]
fn ready_made_bitcode_gets_the_cpp_library() {
    let source = "namespace std { inline namespace __1 { __SIZE_TYPE__ __next_prime(__SIZE_TYPE__); } }
        int main() { return *new int(std::__next_prime(90)); }";
    let folder = Folder::with("a.cpp", source);
    clang().current_dir(folder.root()).args(["-m32", "-c", "-emit-llvm", "a.cpp"]).run("").output();
    folder.run("run a.bc", "").says(97, &[]);
}

#[cfg(unix)]
#[test]
fn only_cpp_needs_libcxx_and_says_how_to_get_it() {
    use std::os::unix::fs::PermissionsExt;
    let script = format!(
        "#!/bin/sh\n[ $1 = -print-resource-dir ] && echo $PWD/lib/clang/0 || exec {:?} \"$@\"",
        clang().get_program()
    );
    let folder = Folder::with_files(&[("clang", &*script), ("a.c", "int main(void) {}"), ("a.cpp", "int main() {}")]);
    fs::set_permissions(folder.path("clang"), fs::Permissions::from_mode(0o755)).unwrap();
    let run = |arguments| folder.command(arguments).env("TOPDECK_CLANG", folder.path("clang")).run("");
    run("run a.c").prints("");
    run("run a.cpp").fails(125, &["headers of libc++", "include/c++/v1", "apt install libc++-"]);
}
