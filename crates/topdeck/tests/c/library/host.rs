//! The parts of the C library that ask the host: streams, clocks and files. Also the library's cache.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::c::{fixture, without_notes};
use crate::rig::{Folder, Run, example, topdeck};

const HEADERS: [&str; 7] = ["errno", "math", "stdio", "stdlib", "sys/time", "time", "unistd"];

fn program(folder: &Folder, body: &str) -> PathBuf {
    let headers = HEADERS.map(|name| format!("#include <{name}.h>\n")).concat();
    folder.write("a.c", format!("{headers}int main(void) {{ {body} }}\n"))
}

fn run(file: &Path) -> Command {
    let mut command = topdeck("run");
    command.arg(file);
    command
}

fn bare_cards(folder: &Folder, source: &Path) -> PathBuf {
    let cards = topdeck("build").args(["--emit=cards", "-o", "-"]).arg(source).run("").output();
    folder.write("bare.cards", without_notes(&cards))
}

/// A running program with pipes at both ends.
struct Partner {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Partner {
    fn start(file: &Path) -> Partner {
        let mut child = run(file).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Partner { child, lines }
    }

    fn hear(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).expect("the program prints a line")
    }
}

impl Drop for Partner {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

const COUNT_READS: &str =
    r#"static char block[100000]; for (int n; (n = read(0, block, sizeof block));) printf("%d\n", n);"#;

#[test]
fn read_fills_its_block_from_a_file_or_a_pipe() {
    let folder = Folder::new();
    let (source, input) = (program(&folder, COUNT_READS), "line\n".repeat(30_000));
    let file = folder.write("input", &input);
    for deck in [bare_cards(&folder, &source), source.clone()] {
        assert_eq!(run(&deck).run_on_file(&file).output(), "100000\n50000\n");
    }
    assert_eq!(topdeck("run").arg(source).run("a\nb\nc").output(), "5\n");
}

#[test]
fn read_does_not_wait_for_a_partner_who_waits() {
    let folder = Folder::new();
    let mut partner = Partner::start(&program(&folder, COUNT_READS));
    for said in ["one\n", "no line end", "two\nlines\n"] {
        partner.child.stdin.as_ref().unwrap().write_all(said.as_bytes()).unwrap();
        assert_eq!(partner.hear(), said.len().to_string());
    }
    drop(partner.child.stdin.take());
    assert!(partner.child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn read_gives_a_line_at_a_time_on_a_terminal() {
    let folder = Folder::new();
    let body = r#"char block[99]; for (int i = 0; i < 2; i++) printf("[%d %d]\n", read(0, block, 99), isatty(0));"#;
    let mut terminal = rexpect::session::spawn_command(run(&program(&folder, body)), Some(60_000)).unwrap();
    terminal.send_line("a\nbcd").unwrap();
    terminal.exp_string("[2 1]").unwrap();
    terminal.exp_string("[4 1]").unwrap();
}

#[test]
fn input_from_a_file_has_positions() {
    let folder = Folder::new();
    let input = folder.write("input", "12 3\n".repeat(20_000));
    let expected = "0 at 2, 0, 32\n299988 at 100000, 1, -1\n0 at 0, 0, 49\n120 at 0, 0, 120\n0 at 2, 0, 32\n\
                    0 at 99998, 0, 51\n1 at 99999, 0, 10\n0 at 100005, 0, -1\n0 at 2, 0, 32\n";
    let source = fixture("library/seek.c");
    assert_eq!(run(&source).run_on_file(&input).output(), expected);
    let without_a_host = run(&bare_cards(&folder, &source)).run_on_file(&input);
    assert_eq!((without_a_host.code, without_a_host.out), (134, String::new()));
}

#[test]
fn what_cannot_be_done_stops_the_run() {
    let calls = [
        ("rewind(stdin)", "a pipe cannot be rewound"),
        (r#"fputs("lost", fopen("log", "w"))"#, "null pointer"),
        (r#"fprintf(fopen("absent", "r"), "%d", 1)"#, "null pointer"),
        (r#"fscanf(fopen("absent", "r"), "%*d")"#, "null pointer"),
    ];
    let cases = calls.iter().enumerate().map(|(index, (call, _))| format!("case '{index}': {call}; break;"));
    let folder = Folder::new();
    let source = program(&folder, &format!("switch (getchar()) {{ {} }}", cases.collect::<String>()));
    for (index, (_, reason)) in calls.iter().enumerate() {
        let ran = run(&source).run(index.to_string());
        let error = ran.err.lines().find(|line| !line.starts_with("note: the program wanted")).unwrap_or_default();
        assert!(ran.code != 0 && error.starts_with("error: ") && error.contains(reason), "{}", ran.err);
    }
}

#[test]
fn output_goes_out_when_the_program_says_so() {
    let folder = Folder::new();
    for call in [r#"puts("a"); fflush(stdout);"#, r#"setbuf(stdout, 0); puts("a");"#, r#"write(1, "a\n", 2);"#] {
        assert_eq!(Partner::start(&program(&folder, &format!("{call} for (;;) {{}}"))).hear(), "a", "{call}");
    }
}

#[test]
fn errno_is_set_by_math_in_another_file() {
    let folder = Folder::new();
    let other = folder.write("b.c", "#include <math.h>\nvoid work(double x) { log(x); }");
    let source = program(&folder, r#"void work(double); work(getchar()); perror("log");"#);
    for level in ["-O0", "-O2"] {
        let run = topdeck("run").args([level, "-w"]).args([&source, &other]).run("");
        assert_eq!(run.says(0, &[]).err, "log: Numerical argument out of domain\n");
    }
}

#[test]
fn the_clocks_advance_together_with_a_host_or_without() {
    let folder = Folder::new();
    let body = r#"struct timespec from, to; struct timeval day;
        clock_gettime(CLOCK_MONOTONIC, &from);
        for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;) {}
        clock_t busy = clock();
        usleep(400000);
        printf("%d", clock() - busy < 400000);
        clock_gettime(CLOCK_MONOTONIC, &to);
        gettimeofday(&day, 0);
        printf("%d", (to.tv_sec - from.tv_sec) * 1000 + (to.tv_nsec - from.tv_nsec) / 1000000 >= 419);
        printf("%d", (unsigned)(time(0) - day.tv_sec) < 5 && day.tv_sec > 1700000000);"#;
    let source = program(&folder, body);
    let start = Instant::now();
    assert_eq!(run(&source).arg("--seed=1").run("").output(), "111");
    assert!(start.elapsed() >= Duration::from_millis(400));
    assert_eq!(run(&source).run("").output(), "111");
    assert_eq!(run(&bare_cards(&folder, &source)).run("").output(), "111");
}

#[test]
fn a_seed_from_the_clock_gives_a_new_game_unless_the_run_has_a_seed() {
    let folder = Folder::new();
    let source = program(&folder, r#"time_t now = time(0); srand(now); printf("%ld %d %ld", now, rand(), clock());"#);
    let seeded = |deck: &Path, seed| run(deck).args(["--seed", seed]).run("").output();
    assert_eq!(seeded(&source, "1"), seeded(&bare_cards(&folder, &source), "1"));
    assert_ne!(seeded(&source, "1"), seeded(&source, "2"));

    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let before = now();
    let told: u64 = run(&source).run("").output().split(' ').next().unwrap().parse().unwrap();
    assert!((before..now()).contains(&told), "the time is true, and is past when the run ends");
}

#[test]
fn a_refusal_of_malloc_is_told_once() {
    let folder = Folder::new();
    let source = program(&folder, r#"for (int i = 0; i < 2; i++) printf("%p", malloc(1 << 30));"#);
    let said = run(&source).arg("--memory=65536").run("").err;
    assert!(said.starts_with("note: malloc") && said.contains("--memory") && said.lines().count() == 1, "{said}");
}

#[test]
fn a_damaged_cache_is_mended() {
    let folder = Folder::new();
    let hello = || topdeck("run").env("TOPDECK_CACHE", folder.path("cache")).arg(example("hello.c")).run("").output();
    hello();
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let library = entries(&folder.path("cache")).next().unwrap();
    let bitcode = entries(&library).find(|file| file.extension().is_some_and(|kind| kind == "bc")).unwrap();
    let whole = fs::read(&bitcode).unwrap();

    fs::write(&bitcode, &whole[..whole.len() / 2]).unwrap();
    fs::write(library.join("include/stdio.h"), "#error altered").unwrap();
    fs::remove_dir_all(library.join("include/bits")).unwrap();
    assert_eq!(hello(), "Hello, world!\n");
    assert!(fs::read(&bitcode).unwrap() == whole);
}
