//! Runs programs on topdeck and natively.

use std::path::{Path, PathBuf};
use std::process::Output;
use std::{env, fs};

use assert_cmd::Command;
use tempfile::TempDir;

/// A file of this folder.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/c").join(name)
}

pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)
}

pub fn topdeck(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_topdeck"));
    command.env("TOPDECK_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).arg(subcommand);
    command
}

pub fn clang() -> Command {
    Command::new(env::var_os("TOPDECK_CLANG").unwrap_or_else(|| "clang-22".into()))
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The standard output of a command that must succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().expect("the command starts");
    assert!(output.status.success(), "{command:?} ended with {}: {}", output.status, text(&output.stderr));
    text(&output.stdout)
}

pub fn native_output(source: &Path, flags: &[&str], input: &str) -> String {
    let folder = Folder::new();
    let program = folder.path("native");
    let old_style = ["implicit-int", "implicit-function-declaration", "int-conversion", "return-mismatch"];
    let mut build = clang();
    build.args(["-m32", "-msse2", "-mfpmath=sse", "-ffp-contract=off", "-fno-builtin", "-w"]).args(flags);
    build.args(old_style.map(|warning| format!("-Wno-{warning}")));
    output_of(build.arg(source).args(["-lm", "-latomic", "-o"]).arg(&program));
    output_of(Command::new(program).env("TZ", "UTC").write_stdin(input))
}

/// Names the first line on which `agree` fails, since whole outputs are too long to read.
pub fn assert_lines_agree(ours: &str, expected: &str, what: &str, agree: impl Fn(&str, &str) -> bool) {
    for (number, (ours, expected)) in ours.lines().zip(expected.lines()).enumerate() {
        assert!(agree(ours, expected), "{what}, line {}:\n topdeck: {ours}\nexpected: {expected}", number + 1);
    }
    assert_eq!(ours.lines().count(), expected.lines().count(), "{what}: the number of lines");
    assert!(!expected.is_empty(), "{what} prints nothing");
}

/// A temporary folder for a test's own sources.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().expect("a temporary folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a file is in a folder")).expect("the folder is writable");
        fs::write(&path, text).expect("the folder is writable");
        path
    }
}

/// Runs a program of one file.
pub fn run_source(name: &str, source: &str, flags: &[&str]) -> Output {
    let folder = Folder::new();
    topdeck("run").args(flags).arg(folder.write(name, source)).output().expect("topdeck starts")
}
