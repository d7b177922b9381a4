//! Arguments, the environment and files: granted, embedded and in memory.

#[cfg(unix)]
mod confinement;

use crate::c::native::{assert_lines_agree, clang};
use crate::c::{fixture, without_notes};
use crate::rig::{Folder, Run};
use rand::prelude::*;
use std::fs;
use std::process::Command;

/// Has `name.c`, and `name.cards` as built with these flags.
fn with_deck(name: &str, flags: &str) -> Folder {
    let folder = Folder::new();
    for file in [format!("{name}.c"), "check.h".into()] {
        folder.write(&file, fs::read(fixture("files").join(&file)).unwrap());
    }
    folder.run(format!("build {name}.c -o {name}.cards {flags}").trim_end(), "").output();
    folder
}

/// The cards alone, which no host answers.
fn strip(folder: &Folder, name: &str) {
    folder.write("bare.cards", without_notes(&folder.read(&format!("{name}.cards"))));
}

/// In a granted folder, where it must also leave the same files, and in memory.
fn matches_native(name: &str, flags: &str) {
    let folder = with_deck(name, flags);
    strip(&folder, name);
    let mut build = clang();
    build.current_dir(folder.root()).args(["-m32", "-w", &format!("{name}.c"), "-o", "native"]).args(flags.split(' '));
    build.run("").output();
    let [native, granted, ungranted] = [(); 3].map(|()| Folder::new());
    let expected = Command::new(folder.path("native")).current_dir(native.root()).run("").output();

    let ran = granted.command("run --dir .").arg(folder.path(format!("{name}.cards"))).run("");
    assert_eq!(ran.err, "");
    assert_lines_agree(&ran.output(), &expected, "granted", |ours, native| ours == native);
    assert!(granted.tree("") == native.tree(""));
    let output = ungranted.command("run").arg(folder.path("bare.cards")).run("").output();
    assert_lines_agree(&output, &expected, "in memory", |ours, native| ours == native);
    assert!(ungranted.tree("").is_empty());
}

#[test]
fn descriptors_match_a_native_build() {
    matches_native("descriptors", "-O2");
    matches_native("descriptors", "-Oz -D_FILE_OFFSET_BITS=64");
}

#[test]
fn paths_match_a_native_build() {
    matches_native("paths", "-O2");
    matches_native("paths", "-O0 -m64");
}

#[test]
fn streams_match_a_native_build() {
    matches_native("streams", "-Oz");
}

#[cfg(target_os = "linux")]
#[test]
fn locks_work_between_a_deck_and_a_native_program() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = with_deck("locks", "");
    clang().current_dir(folder.root()).args(["-m32", "-w", "locks.c", "-o", "native"]).run("").output();
    let contest = |holder: &str, rival: &str| {
        let start = |script| folder.shell(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut holder = start(holder);
        assert_eq!(BufReader::new(holder.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "held");
        let mut rival = start(rival);
        let lines = BufReader::new(rival.stdout.take().unwrap()).lines().map(Result::unwrap);
        let lines = Vec::from_iter(lines.inspect(|line| drop(holder.stdin.take_if(|_| line == "waiting"))));
        assert!(holder.wait().unwrap().success() && rival.wait().unwrap().success());
        lines
    };
    let (deck, expected) = (r#""$TOPDECK" run locks.cards --dir ."#, contest("./native hold", "./native"));
    assert_eq!(contest("./native hold", deck), expected);
    assert_eq!(contest(&format!("{deck} -- hold"), "./native"), expected);
}

#[test]
fn a_run_gives_arguments_and_an_environment() {
    let folder = with_deck("start", "");
    folder.run("run start.c", "").prints("[start][end] | kept A=kept NEW=set");
    let given = "--env A=0 --env GONE= --env PASSED --env UNSET --env A=1=2 -- a␣b  -O2 --é";
    let ran = folder.command(&format!("run start.cards {given}")).env("PASSED", "on").run("");
    ran.prints("[start.cards][a b][][-O2][--é][end] GONE= PASSED=on A=1=2 | 1=2 PASSED=on A=1=2 NEW=set");
    folder.run("run -- start.cards x", "").prints("[start.cards][x][end] | kept A=kept NEW=set");
    folder.run("run start.cards --env =1", "").fails(2, &["needs a name"]);
}

#[test]
fn a_build_puts_them_in_the_cards() {
    let folder = with_deck("start", "-m64 --env A=1 --env B=2 -- one two");
    strip(&folder, "start");
    for deck in ["bare.cards", "start.cards"] {
        folder.run(&format!("run {deck}"), "").prints("[start][one][two][end] A=1 B=2 | 1 A=1 B=2 NEW=set");
    }
    folder.run("run start.cards --env B=3 -- 4", "").prints("[start.cards][4][end] B=3 A=1 | 1 B=3 A=1 NEW=set");
}

#[test]
fn where_no_host_can_give_them_they_are_built_in_or_refused() {
    let source = "#include <stdio.h>\n#include <topdeck.h>\nint main(int argc, char **argv) {\
                  if (topdeck_core() == 0) puts(argv[1]); return argc != 2; }";
    let folder = Folder::with_files(&[("a.c", source), ("a.b", "+.")]);
    folder.run("run a.c --cores 2 -- many", "").prints("many\n");
    folder.run("build a.c --cores 2 -o a.cards", "").output();
    folder.run("run a.cards -- x", "").fails(125, &["many cores", "build it again"]);
    folder.run("run a.cards --dir .", "").fails(125, &["many cores", "--embed"]);
    folder.run("run a.c --on shader --dir .", "").says(2, &["--dir", "--embed"]);
    folder.run("run a.cards --on shader -- x", "").says(2, &["an argument", "finished deck"]);
    folder.run("table a.cards --embed a.b -o a.html", "").fails(2, &["--embed", "finished deck"]);
    folder.run("run a.b -- x", "").fails(2, &["an argument", "Brainfuck"]);
}

#[cfg(feature = "gpu")]
#[test]
fn the_shader_has_arguments_and_files() {
    let source = r#"#include <stdio.h>
        int main(int argc, char **argv) {
          FILE *file = fopen(argv[1], "a+");
          fputs(argv[2], file);
          rewind(file);
          for (int c; (c = getc(file)) != EOF;) putchar(c);
        }"#;
    let folder = Folder::with_files(&[("a.c", source), ("data", "embedded, and ")]);
    folder.run("run a.c -Oz --on shader --embed data -- data written", "").prints("embedded, and written");
}

#[test]
fn what_is_not_used_costs_no_card() {
    let body = r#"{ int c = getchar(); fprintf(c ? stdout : stderr, "%d", c); }"#;
    let folder = Folder::with("data", "unread");
    let cards = |parameters: &str, flags: &str| {
        folder.write("a.c", format!("#include <stdio.h>\nint main({parameters}) {body}"));
        without_notes(&folder.run(&format!("build a.c --emit cards -o - {flags}"), "").output())
    };
    // At -O0 the debugger shows `argv`.
    for level in ["-O1", "-Oz"] {
        let unused =
            cards("int argc, char **argv, char **environment", &format!("{level} --embed data --env A=1 -- x"));
        assert!(unused == cards("void", level), "{level}");
    }
    assert!(cards("void", "-O0 --embed data --env A=1 -- x") == cards("void", "-O0"));
}

#[test]
fn a_file_that_is_not_granted_is_named_once() {
    let folder = with_deck("tool", "");
    folder.write("data/a", "A");
    let ran = folder.run("run tool.cards -- read data/a write b B stat data", "");
    assert_eq!(ran.out, "errno 2\n".repeat(3));
    assert_eq!(ran.says(0, &["note: ", "`data/a`", "`--dir .`"]).err.lines().count(), 1);
    assert!(!folder.path("b").exists());
    folder.run("run tool.cards --dir data -- read data/a read data/none", "").prints("Aok\nerrno 2\n");
    folder.run("run tool.cards --dir data -- read ../up/a", "").says(0, &["`../up/a`", "`--dir ../up`"]);
    folder.run("run tool.cards -- temporary", "").prints("Tok\n");
    assert_eq!(folder.run("run tool.cards -- temporary write /tmp/filenameless x", "").out, "Tok\nerrno 2\n");
    folder.run("run tool.cards --dir data/a", "").fails(125, &["cannot grant", "data/a"]);
}

#[test]
fn granted_folders_are_found_by_any_path() {
    let folder = with_deck("tool", "");
    folder.write("one/a", "A");
    folder.write("two/b", "B");
    let from_one = |arguments: &str| {
        let arguments = arguments.replace("ROOT", folder.root().to_str().unwrap());
        folder.command(&format!("run ../tool.cards {arguments}")).current_dir(folder.path("one")).run("")
    };
    from_one("--dir . --dir ../two -- read ROOT/one/a read ../two/b read ../one/a").prints("Aok\nBok\nAok\n");
    from_one("--dir ROOT/two -- read ../two/b cd ROOT cd two read b").prints("Bok\nok\nok\nBok\n");
    from_one("--dir ../two::/ --dir .::/in/here -- read b read /in/here/a").prints("Bok\nAok\n");
    from_one("--dir . --dir ../two -- rename a ../two/a list ../two").prints("ok\na b ok\n");
}

#[test]
fn what_was_written_outlasts_any_ending() {
    let folder = with_deck("tool", "");
    for (ending, code) in [("stat .", 0), ("abort", 134), ("fault", 125), ("spin", 124)] {
        let ran = folder.run(&format!("run tool.cards --dir . --max-steps 1000000 -- write out {code} {ending}"), "");
        assert_eq!((ran.code, folder.read("out")), (code, code.to_string()), "{ending}");
    }
    folder.run("run tool.cards --dir . -- write out X close-all read out", "").prints("ok\nok\nXok\n");
    #[cfg(target_os = "linux")]
    folder.run("run tool.cards --dir /dev::d -- write d/full lost", "").fails(125, &["/d/full", "No space"]);
}

#[test]
fn embedded_files_are_the_same_with_a_host_or_without() {
    let folder = with_deck("tool", "");
    let bytes = Vec::from_iter((0..=255).chain(0..3));
    folder.write("data/deep/bytes", &bytes);
    folder.write("data/empty", "");
    folder.write("note", "eight by");
    let commands = "read data/deep/bytes list data append /etc/note tes flush read /etc/note write data/new N list .";
    folder.run(&format!("build tool.c -o tool.cards --embed data --embed note::/etc/note -- {commands}"), "").output();
    strip(&folder, "tool");
    fs::remove_dir_all(folder.path("data")).unwrap();

    let expected = [&bytes[..], b"ok\ndeep empty ok\nok\nok\neight bytesok\nok\ndata ok\n"].concat();
    folder.run("run bare.cards", "").prints(&expected);
    let ran = folder.run("run tool.cards", "").says(0, &["`/etc/note`", "own memory"]);
    assert!(ran.bytes == expected && ran.err.lines().count() == 1, "{}", ran.err);
    folder.run("run tool.cards -- read data/empty read note", "").says(0, &["`note`", "no granted folder"]);
    folder.write("data/deep/bytes", "the host's");
    folder.run("run tool.cards --dir . -- read data/deep/bytes read data/empty", "").prints("the host'sok\nok\n");
}

#[test]
fn writing_an_embedded_file_makes_it_in_a_granted_folder() {
    let folder = with_deck("tool", "");
    let old = String::from_iter((0..15_001).map(|number| format!("{number} ")));
    folder.write("db", &old);
    folder.run("build tool.c -o tool.cards --embed db", "").output();
    for (command, expected) in [
        ("append db N", format!("{old}N")),
        ("update db N", format!("N{}", &old[1..])),
        ("write db N", "N".into()),
        ("truncate db", String::new()),
    ] {
        fs::remove_file(folder.path("db")).unwrap();
        folder.run(&format!("run tool.cards --dir . -- {command}"), "").prints("ok\n");
        assert!(folder.read("db") == expected, "{command}");
    }
    fs::remove_file(folder.path("db")).unwrap();
    folder.run("run tool.cards --dir . -- create db N", "").prints("errno 17\n");
    assert!(!folder.path("db").exists());
    // What is found in memory needs no grant, whatever else is wrong.
    let ran = folder.run("run tool.cards -- list db mkdir db", "");
    assert_eq!((&*ran.out, &*ran.err), ("errno 20\nerrno 17\n", ""));
}

#[test]
fn embedded_folders_and_granted_ones_are_one_tree() {
    let folder = with_deck("tool", "");
    folder.write("data/deep/a", "A");
    folder.write("data/b", "B");
    folder.run("build tool.c -o tool.cards --embed data", "").output();
    let granted = Folder::with("real/inner/c", "C");
    let run = |commands: &str| {
        let commands = commands.replace("ROOT", granted.root().canonicalize().unwrap().to_str().unwrap());
        let mut command = granted.command("run --dir .");
        command.arg(folder.path("tool.cards")).arg("--").args(commands.split(' ')).run("").output().replace("ok\n", ".")
    };
    assert_eq!(run("cd real read data/b read ../data/b cd inner read ./../../data/b"), ".errno 2\nB..B.");
    assert_eq!(run("cd real/inner cd ROOT read data/b cd real cd .. read data/b"), "..B...B.");
    assert_eq!(run("cd real cd ../data/deep read a read ../../real/inner/c cd ../.. list ."), "..A.C..data real .");
    assert!(!granted.path("data").exists());

    assert_eq!(run("cd data/deep append a N write ../new N"), "...");
    assert_eq!([granted.read("data/deep/a"), granted.read("data/new")], ["AN", "N"]);
    assert_eq!(run("list data list data/deep"), "b deep new .a .");
    for command in ["mkdir data/deep/made", "rename real/inner/c data/deep/made"] {
        fs::remove_dir_all(granted.path("data")).unwrap();
        assert!(run(command) == "." && granted.path("data/deep/made").exists(), "{command}");
    }
}

#[test]
fn an_embedded_byte_takes_about_four_cards() {
    let source = r#"#include <stdio.h>
        int main(void) {
          char block[50];
          FILE *file = fopen("data", "r+");
          fwrite(block, 1, fread(block, 1, getc(file) % 50, file), file);
          return getc(file);
        }"#;
    let cards = |length: usize| {
        let folder = Folder::with("data", Vec::<u8>::from_iter(StdRng::seed_from_u64(1).random_iter().take(length)));
        folder.write("a.c", source);
        folder.run("run a.c --embed data --report out.json", "");
        folder.json("out.json")["cards"].as_u64().unwrap()
    };
    assert!((39_000..43_000).contains(&(cards(10_100) - cards(100))));
}

#[test]
fn data_that_would_pass_the_longest_deck_is_refused() {
    let array =
        "int main(void) { static short wad[] = {[0 ... 11000000] = -7}; int getchar(void); return wad[getchar()]; }";
    let folder = Folder::with("a.c", array);
    fs::File::create(folder.write("game/huge.wad", "")).unwrap().set_len(1 << 40).unwrap();
    folder.run("run a.c --embed game", "").fails(125, &["huge.wad", "60000000", "--dir"]);
    folder.run("run a.c --embed none", "").fails(125, &["cannot embed none"]);
    folder.run("run a.c", "").fails(125, &["wad", "60000000", "--dir"]);
}
