//! Ctrl-C, other signals and closed pipes, in every engine.

use crate::rig::{Folder, PATIENCE, Run, example, text};
use signal_hook::consts::{SIGINT, SIGPIPE, SIGTERM};
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

const PRINT_AND_WAIT: &str = "NumBuild 65\nOutput r0\nwait: AInput r1\nHaltD";
const PRINT_FOR_EVER: &str = "NumBuild 65\nMove r1, r0\nagain: Output r1\nJump again";

/// The flags for each engine, of decks and of Brainfuck.
const DECK_ENGINES: &[&str] = &["--simulator fast", "--simulator plain", "--cores 1"];
const BRAINFUCK_ENGINES: &[&str] = &[
    "--on cpu",
    "--classic",
    #[cfg(feature = "gpu")]
    "--on shader",
];

/// Gives the program once it has printed something. Its input stays open.
fn start(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(&format!("run {arguments} --report r.json"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    if child.stdout.as_mut().unwrap().read_exact(&mut [0]).is_err() {
        panic!("{arguments}: {}", text(&child.wait_with_output().unwrap().stderr));
    }
    child
}

fn send(signal: i32, child: &Child) {
    assert!(Command::new("bash").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap().success());
}

fn finish(mut child: Child) -> Output {
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() {
        if Instant::now() > deadline {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.wait_with_output().unwrap()
}

#[track_caller]
fn interrupt(folder: &Folder, arguments: &str, place: &str) -> (u64, u64) {
    stop_with(SIGINT, folder, arguments, place)
}

/// Gives the steps, and how many bytes were printed.
#[track_caller]
fn stop_with(signal: i32, folder: &Folder, arguments: &str, place: &str) -> (u64, u64) {
    let mut child = start(folder, arguments);
    let mut printed = child.stdout.take().unwrap();
    let count = thread::spawn(move || 1 + io::copy(&mut printed, &mut io::sink()).unwrap());
    send(signal, &child);
    let (ended, report) = (finish(child), folder.json("r.json"));
    let (said, steps) = (text(&ended.stderr), report["steps"].as_u64().unwrap());
    assert_eq!(ended.status.signal(), Some(signal), "{arguments}: {said}");
    assert!(said.starts_with(&format!("error: interrupted after {steps} step")), "{arguments}: {said}");
    assert!(said.contains(place), "{arguments}: {said}");
    assert!(report["outcome"] == "limit" && report["interrupted"] == true, "{arguments}: {report}");
    (steps, count.join().unwrap())
}

#[track_caller]
fn close_the_pipe(folder: &Folder, arguments: &str) {
    let mut child = start(folder, arguments);
    drop(child.stdout.take());
    let ended = finish(child);
    assert_eq!((ended.status.signal(), text(&ended.stderr)), (Some(SIGPIPE), String::new()), "{arguments}");
    assert_eq!(folder.json("r.json")["interrupted"], true, "{arguments}");
}

#[cfg(feature = "compiler")]
#[test]
fn stores_to_a_shared_mapping_outlast_ctrl_c() {
    let source = r#"#include <fcntl.h>
        #include <stdio.h>
        #include <sys/mman.h>
        int main(void) {
          *(char *)mmap(0, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open("db", O_RDWR), 0) = 'a';
          puts("stored");
          return getchar();
        }"#;
    let folder = Folder::with_files(&[("a.c", source), ("db", "-")]);
    interrupt(&folder, "a.c --dir .", "main");
    assert_eq!(folder.read("db"), "a");
}

#[cfg(feature = "compiler")]
#[test]
fn a_shared_mapping_keeps_what_another_process_has_written() {
    let source = r#"#include <fcntl.h>
        #include <stdio.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
          int file = open("db", O_RDWR);
          char *bytes = mmap(0, 5, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), text[6] = "";
          bytes[0] = bytes[4] = 'a';
          putchar('.');
          getchar();
          read(file, text, 5);
          printf("%s", text);
        }"#;
    let folder = Folder::with_files(&[("a.c", source), ("db", "-----")]);
    let mut child = start(&folder, "a.c --dir .");
    folder.write("db", "bbbbb");
    drop(child.stdin.take());
    assert_eq!([text(&finish(child).stdout), folder.read("db")], ["abbba"; 2]);
}

#[cfg(feature = "compiler")]
#[test]
fn further_signals_wait_until_mappings_are_written() {
    let source = r#"#include <fcntl.h>
        #include <stdio.h>
        #include <unistd.h>
        unsigned long long has_ended(unsigned long long) __asm__("__topdeck_ask_28");
        int main(void) {
          static int gate, db;
          gate = open("gate", O_RDONLY), db = open("db", O_RDWR);
          if (!has_ended(0)) return putchar('.'), getchar();
          char byte = 'a';
          write(db, &byte, 1);
          read(gate, &byte, 1);
          write(db, &byte, 1);
          _exit(0);
        }"#;
    let folder = Folder::with_files(&[("a.c", source), ("db", "-")]);
    assert!(Command::new("mkfifo").arg(folder.path("gate")).status().unwrap().success());
    // With a writer there, the program can open it at once.
    let _writer = fs::File::options().read(true).write(true).open(folder.path("gate")).unwrap();
    let child = start(&folder, "a.c --dir .");
    send(SIGINT, &child);
    let deadline = Instant::now() + PATIENCE;
    while folder.read("db") == "-" && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    // A second signal counts only after a grace.
    thread::sleep(Duration::from_secs(1));
    send(SIGINT, &child);
    fs::write(folder.path("gate"), "b").unwrap();
    finish(child);
    assert_eq!(folder.read("db"), "ab");
}

#[test]
fn a_deck_stops_running_or_waiting() {
    for engine in DECK_ENGINES {
        let arguments = format!("a.s {engine}");
        let waiting = interrupt(&Folder::with("a.s", PRINT_AND_WAIT), &arguments, "in wait (a.s:3)");
        assert_eq!(waiting, (2, 1), "{engine}");
        let (steps, bytes) = interrupt(&Folder::with("a.s", PRINT_FOR_EVER), &arguments, "in again (a.s:");
        assert_eq!(bytes, (steps - 1) / 2, "{engine} lets all its output out");
        close_the_pipe(&Folder::with("a.s", PRINT_FOR_EVER), &arguments);
    }
}

#[cfg(feature = "gpu")]
#[test]
#[ignore = "compiles the card machine's shaders"]
fn a_deck_on_the_shader_stops_running_or_waiting() {
    interrupt(&Folder::with("a.s", PRINT_AND_WAIT), "a.s --on shader", "in wait (a.s:3)");
    interrupt(&Folder::with("a.s", PRINT_FOR_EVER), "a.s --on shader", "in again (a.s:");
    close_the_pipe(&Folder::with("a.s", PRINT_FOR_EVER), "a.s --on shader");
}

#[cfg(feature = "compiler")]
#[test]
fn c_stops_in_its_function_and_line() {
    let source = "#include <stdio.h>\nint main(void) {\n for (int i = 0; i < 9000; i++) putchar('A');\n for (volatile int i = 0;;) i++;\n}";
    interrupt(&Folder::with("a.c", source), "a.c", "in main (a.c:");
}

#[test]
fn brainfuck_stops_running_or_waiting() {
    for engine in BRAINFUCK_ENGINES {
        let arguments = format!("a.b {engine}");
        interrupt(&Folder::with("a.b", "+.\n [,\n+]"), &arguments, "at line 2, column 3 of a.b");
        interrupt(&Folder::with("a.b", "+.[\n]"), &arguments, "of a.b");
        close_the_pipe(&Folder::with("a.b", "+[.]"), &arguments);
    }
}

#[test]
fn piet_stops_running() {
    let folder = Folder::with("a.png", fs::read(example("piet/primes.png")).unwrap());
    interrupt(&folder, "a.png", "at codel (");
    close_the_pipe(&folder, "a.png");
}

#[test]
fn a_second_ctrl_c_ends_a_run_whose_output_nobody_takes() {
    let folder = Folder::with("a.b", "+[.]");
    let mut child = start(&folder, "a.b");
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        send(SIGINT, &child);
        thread::sleep(Duration::from_millis(200));
    }
    assert_eq!(finish(child).status.signal(), Some(SIGINT));
}

#[test]
fn nothing_printed_is_lost_on_sigterm() {
    for engine in DECK_ENGINES {
        let (steps, bytes) = stop_with(SIGTERM, &Folder::with("a.s", PRINT_FOR_EVER), &format!("a.s {engine}"), "");
        assert_eq!(bytes, (steps - 1) / 2, "{engine}");
    }
}

#[test]
fn one_sigterm_ends_a_run_whose_output_nobody_takes() {
    let folder = Folder::with("a.b", "+[.]");
    let child = start(&folder, "a.b");
    // By now the pipe is full.
    thread::sleep(Duration::from_millis(200));
    send(SIGTERM, &child);
    assert_eq!(finish(child).status.signal(), Some(SIGTERM));
}

#[cfg(target_os = "linux")]
#[test]
fn sighup_stops_a_run_unless_it_is_ignored() {
    use signal_hook::consts::SIGHUP;
    let folder = Folder::with("a.s", PRINT_AND_WAIT);
    for (flag, stopped_by) in [("--default-signal=HUP", Some(SIGHUP)), ("--ignore-signal=HUP", None)] {
        let mut command = Command::new("env");
        command.current_dir(folder.root()).args([flag, crate::rig::TOPDECK, "run", "a.s"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        send(SIGHUP, &child);
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), stopped_by);
        assert_eq!(text(&ended.stderr).starts_with("error: interrupted"), stopped_by.is_some());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_write_leaves_nothing_behind() {
    let folder = Folder::with("a.s", "Output r1\n".repeat(1000));
    // A file that outgrows this limit kills its writer.
    let mut command = folder.shell("ulimit -c 0 -f 1; exec \"$TOPDECK\" build a.s -o a.cards");
    assert_eq!(command.output().unwrap().status.signal(), Some(signal_hook::consts::SIGXFSZ));
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 1);
}

#[test]
fn every_other_command_ends_quietly_on_a_closed_pipe() {
    let folder = Folder::with("a.s", PRINT_AND_WAIT);
    for arguments in ["build a.s -o -", "table a.s -o -", "completions zsh", "doctor", "run --help"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let ended = folder.command(arguments).stdout(writer).output().unwrap();
        assert!(ended.status.success() || ended.status.signal() == Some(SIGPIPE), "{arguments}: {ended:?}");
        assert_eq!(text(&ended.stderr), "", "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_no_closed_pipe() {
    for (name, source) in [("a.s", PRINT_FOR_EVER), ("a.b", "+.")] {
        let folder = Folder::with(name, source);
        folder.shell(&format!("\"$TOPDECK\" run {name} > /dev/full")).run("").fails(125, &["No space left"]);
    }
}
