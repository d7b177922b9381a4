//! C++'s exceptions and type information.

mod hierarchies;

use std::path::Path;
use std::process::Command;

use crate::c::native::{assert_lines_agree, clang};
use crate::c::{fixture, run_source};
use crate::rig::{Folder, Ran, Run, topdeck};

/// The oracle has GCC's runtime, which shares nothing with ours or with libc++'s headers.
fn native_output(source: &Path) -> String {
    let folder = Folder::new();
    let program = folder.path("native");
    clang().args(["--driver-mode=g++", "-std=c++20", "-w", "-o"]).arg(&program).arg(source).run("").output();
    Command::new(program).run("").output()
}

fn assert_matches_native(source: &Path, builds: &[&str]) {
    let expected = native_output(source);
    for flags in builds {
        let ours = topdeck("run").args(["-std=c++20", "-w"]).args(flags.split(' ')).arg(source).run("").output();
        assert_lines_agree(&ours, &expected, &format!("{} {flags}", source.display()), str::eq);
    }
}

const NOISY: &str = "#include <cstdio>\n#include <cstdlib>\n#include <exception>\n#include <new>\n#include <stdexcept>
    struct Noisy { ~Noisy() { std::puts(\"destroyed\"); } };\n";

fn run(body: &str, flags: &[&str]) -> Ran {
    run_source("a.cpp", &format!("{NOISY}{body}"), flags)
}

#[test]
fn exceptions_unwind_as_they_do_natively() {
    assert_matches_native(&fixture("exceptions/unwinding.cpp"), &["-O0", "-O2", "-Oz -m64"]);
}

#[test]
fn handlers_and_typeid_tell_types_apart() {
    assert_matches_native(&fixture("exceptions/types.cpp"), &["-O0 -m64", "-Os"]);
}

#[test]
fn exceptions_come_from_the_library_and_pass_through_it() {
    assert_matches_native(&fixture("exceptions/library.cpp"), &["-O0", "-O2"]);
}

#[test]
fn random_hierarchies_are_cast_and_caught_as_they_are_natively() {
    let folder = Folder::new();
    assert_matches_native(&folder.write("many.cpp", hierarchies::program(0..12)), &["-O0"]);
    assert_matches_native(&folder.write("few.cpp", hierarchies::program(12..14)), &["-Oz"]);
}

#[test]
fn an_uncaught_exception_is_named_and_unwinds_nothing() {
    // The handler for it has been left, once by a return and once by `longjmp`.
    let body = "#include <csetjmp>
        namespace game { template <int> struct Lost : std::runtime_error { using runtime_error::runtime_error; }; }
        std::jmp_buf buffer;
        volatile int turn;
        void play() { if (++turn == 2) std::longjmp(buffer, 1); if (turn == 3) throw game::Lost<7>(\"no cards\"); }
        void safely() { try { play(); } catch (std::exception &) {} }
        int main() { safely(); if (!setjmp(buffer)) safely(); try { Noisy noisy; play(); } catch (int) {} }";
    for level in ["-O0", "-O2"] {
        assert_eq!(run(body, &[level]).says(134, &["uncaught exception of type game::Lost<7>: no cards"]).out, "");
    }
    run("int main() { throw 1ULL; }", &[]).says(134, &["uncaught exception of type unsigned long long\n"]);
    let body = "#include <vector>\nint main(int n, char **) { Noisy noisy; return std::vector<int>(1).at(n); }";
    assert_eq!(run(body, &[]).says(134, &["uncaught exception of type std::out_of_range: vector"]).out, "");
}

#[test]
fn no_exception_leaves_a_function_that_promises_so() {
    let body = "void fail() { throw std::logic_error(\"broken\"); }
        void promise() PROMISE { fail(); }
        int main() { try { promise(); } catch (...) { std::puts(\"caught\"); } }";
    for promise in ["-DPROMISE=noexcept", "-DPROMISE=throw(int)"] {
        assert_eq!(run(body, &["-std=c++14", promise]).says(134, &["std::logic_error: broken"]).out, "");
    }
    assert_eq!(run(body, &["-std=c++14", "-DPROMISE=throw(int, std::exception)"]).output(), "caught\n");
}

#[test]
fn a_handler_of_terminate_sees_the_exception() {
    let body = "#include <vector>
        void last() { try { throw; } catch (std::exception &error) { std::puts(error.what()); } std::exit(3); }
        int main(int n, char **) { std::set_terminate(last); return std::vector<int>(1).at(n); }";
    assert_eq!(run(body, &[]).says(3, &[]).out, "vector\n");
}

#[test]
fn a_full_heap_throws_bad_alloc() {
    let body = "char *volatile block, *volatile reserve;
        void fill() { for (;;) block = new char; }
        int main() {
          reserve = new char[100];
          try { fill(); } catch (std::bad_alloc &) {
            try { fill(); } catch (std::exception &again) { std::puts(again.what()); }
          }
          std::set_new_handler([] { std::puts(\"handler\"); delete[] reserve; std::set_new_handler(nullptr); });
          block = new char[50];
          std::printf(\"%d\\n\", !(block = new (std::nothrow) char[500]));
          fill();
        }";
    let ran = run(body, &["--memory=20000"]).says(134, &["uncaught exception of type std::bad_alloc"]);
    assert_eq!(ran.out, "std::bad_alloc\nhandler\n1\n");
}

#[test]
fn every_form_of_new_goes_through_the_program_s_own() {
    let body = "void *operator new(std::size_t size) { std::printf(\"%zu \", size); throw std::bad_alloc(); }
        char *volatile block;
        int main() { return !(block = new (std::nothrow) char[5]) ? 0 : 1; }";
    assert_eq!(run(body, &[]).output(), "5 ");
}

#[test]
fn exceptions_pass_through_c_and_come_in_ready_made_ir() {
    let folder = Folder::new();
    folder.write("twice.c", "int puts(const char *);\nvoid twice(void (*f)(void)) { f(); puts(\"between\"); f(); }");
    let source = "extern \"C\" { int puts(const char *); void twice(void (*)()); }
        struct Noisy { ~Noisy() { puts(\"destroyed\"); } };
        struct Base { virtual ~Base() {} };
        struct Derived : Base {};
        int main() {
          try { twice([] { Noisy noisy; throw Derived(); }); }
          catch (int) {} catch (Base &base) { puts(dynamic_cast<Derived *>(&base) ? \"derived\" : \"base\"); }
        }";
    folder.write("main.cpp", source);
    clang().current_dir(folder.root()).args(["-O2", "-c", "-emit-llvm", "main.cpp", "twice.c"]).run("").output();
    for files in ["main.cpp twice.c", "main.bc twice.bc"] {
        folder.run(&format!("run {files}"), "").prints("destroyed\nderived\n");
    }
}

#[test]
fn each_core_has_its_own_exceptions() {
    let body = "#include <topdeck.h>
        TOPDECK_SHARED int total;
        struct Waits { ~Waits() { topdeck_barrier(); } };
        void fail() { Waits waits; if (topdeck_core() % 2) throw 'd'; throw topdeck_core(); }
        int main() {
          try { fail(); } catch (int core) { topdeck_atomic_add(&total, core); } catch (char odd) { topdeck_atomic_add(&total, odd); }
          topdeck_barrier();
          if (topdeck_core() == 0) std::printf(\"%d\\n\", total);
        }";
    assert_eq!(run(body, &["--cores=5"]).output(), "206\n");
}

#[test]
fn a_program_that_catches_nothing_pays_nothing() {
    let source = "#include <cstdio>\n#include <memory>\n#include <vector>
        struct Shape { virtual int area() const = 0; virtual ~Shape() = default; };
        struct Square : Shape { int side = std::getchar(); int area() const override { return side * side; } };
        struct Dot : Shape { int area() const override { return 1; } };
        int main() {
          std::vector<std::unique_ptr<Shape>> shapes;
          for (int i = 0; i < 20; i++) shapes.emplace_back(i % 3 ? new Square : static_cast<Shape *>(new Dot));
          for (int i = 0; i < 20; i++) std::printf(\"%d \", shapes.at(i)->area());
        }";
    let folder = Folder::with("a.cpp", source);
    let [with, without] = ["-fexceptions", "-fno-exceptions -fno-rtti"].map(|flags| {
        folder.run(&format!("run a.cpp --report report.json {flags}"), "abcdefghijklm").output();
        ["steps", "cards"].map(|key| folder.json("report.json")[key].as_u64().unwrap())
    });
    assert!(with[0] <= without[0] && with[1] <= without[1], "steps and cards: {with:?} against {without:?}");
}
