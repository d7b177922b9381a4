//! Stores to a `MAP_SHARED` mapping reach its file however the run ends, as they do on Linux.

use crate::rig::{Folder, Run};

const ENDINGS: &str = r#"#include <assert.h>
    #include <fcntl.h>
    #include <signal.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/mman.h>
    #include <unistd.h>
    static char *map(const char *name) {
      int file = open(name, O_RDWR);
      char *bytes = mmap(0, 5000, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
      close(file);
      return bytes;
    }
    static int recurse(volatile int *above) {
      volatile int here[50] = {*above};
      return recurse(here) + here[1];
    }
    int main(int argc, char **argv) {
      char *first = map("first"), *unmapped = map("unmapped"), *last = map("last"), ending = *argv[1];
      munmap(unmapped, 5000);
      first[0] = last[4999] = ending;
      assert(ending != 'a');
      switch (ending) {
        case 'b': abort();
        case 'c': raise(SIGTERM);
        case 'd': _exit(3);
        case 'e': return *argv[argc];
        case 'f': return 5 / (argc - 2);
        case 'g': return recurse(&argc);
        case 'h': for (;;) getchar();
        case 'i': return getc((FILE *)argv[argc]);
        case 'j': for (;;) *(volatile char *)malloc(1000) = 1;
        case 'k': return 0;
      }
      first[0] = last[4999] = '?';
    }"#;

#[test]
fn they_outlast_every_ending() {
    let (folder, blank) = (Folder::with("a.c", ENDINGS), "-".repeat(5000));
    let endings = [
        ("a", "", "ending != 'a'"),
        ("b", "", ""),
        ("c", "", ""),
        ("d", "", ""),
        ("e", "", "null"),
        ("f", "", "division by zero"),
        ("g", "", "stack exhausted"),
        ("g", "--max-call-depth 20", "nested more than 20"),
        ("h", "--max-steps 5000000", "still going"),
        ("h", "--max-steps 5000000 --save-state a.state", "cannot be saved"),
        ("i", "", "null"),
        ("j", "--max-memory 4", "more than 4 MiB"),
        ("k", "", ""),
    ];
    for (build, engine) in [
        ("-O0", "--simulator fast"),
        ("-O2", "--simulator fast"),
        ("-Oz", "--simulator plain"),
        ("--cores 1", "--cores 1"),
    ] {
        folder.run(&format!("build a.c -o a.cards --stack 100000 {build}"), "").output();
        for (ending, flags, said) in endings {
            ["first", "unmapped", "last"].into_iter().for_each(|name| _ = folder.write(name, &blank));
            let ran = folder
                .command(&format!("run a.cards {engine} --dir ."))
                .args(flags.split_whitespace())
                .args(["--", ending])
                .run("");
            assert!(ran.err.contains(said) && !ran.err.contains("shared mapping"), "{build} {ending}: {}", ran.err);
            assert_eq!(folder.read("first"), format!("{ending}{}", &blank[1..]), "{build}");
            assert_eq!(folder.read("last"), format!("{}{ending}", &blank[1..]), "{build}");
        }
    }
}

#[test]
fn a_stop_within_the_library_loses_none() {
    let source = r#"#include <fcntl.h>
        #include <stdio.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
          int file = open("db", O_RDWR);
          char *bytes = mmap(0, 3, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
          bytes[0] = 'a';
          putchar('.');
          pwrite(file, "b", 1, 1);
          munmap(mmap(0, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open("other", O_RDWR), 0), 1);
          msync(bytes, 3, MS_SYNC);
        }"#;
    let folder = Folder::with_files(&[("a.c", source), ("db", "---"), ("other", "-")]);
    folder.run("build a.c -o a.cards", "").output();
    folder.run("run a.cards --dir . --report r.json", "").prints(".");
    let steps = folder.json("r.json")["steps"].as_u64().unwrap();
    let mut stops_after_the_store = 0;
    for limit in (1..steps).step_by(steps as usize / 150) {
        folder.write("db", "---");
        let ran = folder.run(&format!("run a.cards --dir . --max-steps {limit}"), "");
        let allowed: &[&str] = if ran.out.is_empty() { &["---", "a--"] } else { &["a--", "ab-"] };
        assert!(allowed.contains(&&*folder.read("db")) && !ran.err.contains("shared mapping"), "{limit}: {}", ran.err);
        stops_after_the_store += ran.out.len();
    }
    assert!(stops_after_the_store > 50);
}

#[test]
fn a_deck_that_cannot_write_them_says_so() {
    let source = r#"#include <fcntl.h>
        #include <unistd.h>
        unsigned long long has_ended(unsigned long long) __asm__("__topdeck_ask_28");
        int main(int argc, char **argv) {
          open("db", O_RDWR);
          if (has_ended(0)) for (;;) write(1, "unseen", 6);
          return 5 / (argc - 1) - 5;
        }"#;
    let folder = Folder::with_files(&[("a.c", source), ("db", "-")]);
    folder.run("build a.c -o a.cards", "").output();
    let lost = "stores to a shared mapping could not all be written";
    folder.run("run a.cards --dir . -- ends", "").fails(125, &[lost]);
    folder.run("run a.cards --dir .", "").says(125, &[lost, "division by zero"]);
}
