//! Past a limit the refusal is clear, and no output is left half written.

use crate::rig::Folder;
use std::fs::File;

#[test]
fn a_file_that_is_too_long_is_refused_unread() {
    let folder = Folder::new();
    for name in ["a.cards", "a.s", "a.b", "a.png"] {
        File::create(folder.path(name)).unwrap().set_len(topdeck_text::MAX_FILE_BYTES + 1).unwrap();
        folder.run(&format!("run {name}"), "").fails(125, &["longer than 1024 MiB"]);
    }
}

#[test]
fn a_huge_count_of_cards_is_refused() {
    for text in ["999999999999 Island", "59999999 Island\nIsland x2"] {
        Folder::with("a.cards", text).run("run a.cards", "").fails(125, &["more than 60000000 cards"]);
    }
}

#[test]
fn an_error_in_a_huge_line_is_short() {
    let padding = " ".repeat(1_000_000);
    for text in [format!("Nap{padding}r1"), format!("Add{padding}r1 x"), "x".repeat(1_000_000)] {
        let ran = Folder::with("a.s", text).run("run a.s", "");
        assert!(ran.err.len() < 5000, "{} bytes", ran.err.len());
        ran.fails(125, &["a.s:1"]);
    }
}

#[test]
fn brackets_nest_without_limit() {
    let source = format!("+{}-{}+.", "[".repeat(500_000), "]".repeat(500_000));
    assert_eq!(Folder::with("a.b", source).run("run a.b", "").output(), "\x01");
}

#[cfg(feature = "compiler")]
#[test]
fn brackets_in_c_and_llvm_ir_nest_a_thousand_deep() {
    let c = |depth| format!("int main(void) {{ return {}0{}; }}", "(".repeat(depth), ")".repeat(depth));
    let ir = |depth| {
        let array = format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
        format!("; {}\n@a = global {array} zeroinitializer\ndefine i32 @main() {{ ret i32 0 }}", "(".repeat(100))
    };
    for (name, fitting, deep) in [("a.c", c(1000), c(100_000)), ("a.ll", ir(1000), ir(100_000))] {
        Folder::with(name, fitting).run(&format!("run {name}"), "").output();
        Folder::with(name, deep).run(&format!("run {name}"), "").fails(125, &["1024"]);
    }
}

#[test]
fn a_number_that_never_ends_is_refused() {
    let folder = Folder::with("a.s", "AInput r1\nHaltD");
    folder.run("run a.s --numbers --max-number-bits 1000", "9".repeat(1000)).fails(124, &["past 1000 bits"]);
    folder.run("run a.s --numbers --max-number-bits 1000", "9".repeat(300)).output();
}

#[test]
fn a_report_with_no_folder_is_refused_before_the_run() {
    Folder::with("a.b", "+[]").run("run a.b --report nowhere/r.json", "").fails(125, &["cannot write nowhere/r.json"]);
}

#[cfg(unix)]
mod unix {
    use crate::rig::{Folder, Run};
    use std::fs;

    #[test]
    fn endless_input_is_refused() {
        let folder = Folder::with("a.s", "AInput r1\nHaltD");
        folder.run("run /dev/zero --kind cards", "").fails(125, &["longer than 128 MiB"]);
        folder.shell("$TOPDECK run - < /dev/zero").run("").fails(125, &["longer than 128 MiB"]);
        folder.shell("$TOPDECK run a.s --numbers < /dev/zero").run("").fails(125, &["must name a whole number"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn running_out_of_the_computer_s_memory_is_an_error() {
        // The second stores long numbers, which come from Rust's allocator.
        let long = "Add1 r1\nAdd1 r1\n".to_owned() + &"Mult r1, r1\n".repeat(19) + "a: Add1 r1\nStore r1, r1\nJump a";
        for source in ["a: NumBuild 100\nAdd r1, r0\nStore r1, r1\nJump a", &long] {
            let script = "ulimit -v 500000; $TOPDECK run a.s";
            Folder::with("a.s", source).shell(script).run("").fails(125, &["this computer has no more memory"]);
        }
    }

    #[cfg(all(target_os = "linux", feature = "compiler"))]
    #[test]
    fn so_it_is_in_llvm() {
        let ir = "@a = global <400000000 x ptr> splat (ptr @main)\ndefine i32 @main() { ret i32 0 }";
        Folder::with("a.ll", ir)
            .shell("ulimit -v 2000000; $TOPDECK run a.ll")
            .run("")
            .fails(125, &["has no more memory"]);
    }

    #[test]
    fn a_named_pipe_needs_a_writer() {
        let folder = Folder::new();
        folder.shell("mkfifo a.b; $TOPDECK run a.b").run("").fails(125, &["nothing is writing to it"]);
        assert_eq!(folder.shell("echo +++. > a.b & $TOPDECK run a.b").run("").output(), "\x03");
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::with("a.cards", "30000 Island");
        folder.write("out.cards", "old");
        folder
            .shell("trap '' XFSZ; ulimit -f 8; $TOPDECK build a.cards -o out.cards")
            .run("")
            .fails(125, &["cannot write"]);
        assert_eq!(folder.bytes("out.cards"), b"old");
        assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 2);
    }
}
