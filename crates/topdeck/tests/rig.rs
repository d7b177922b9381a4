//! A temporary folder to run topdeck in, and what a run gave.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;
use std::{fs, mem};
use tempfile::TempDir;

pub const TOPDECK: &str = env!("CARGO_BIN_EXE_topdeck");

/// Far more than anything needs, so that only a hang reaches it.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// A path within the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn example(name: &str) -> PathBuf {
    checkout("examples").join(name)
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Any program, with `$TOPDECK` naming the binary. All tests share a cache of the C library, and it is not the user's.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("TOPDECK", TOPDECK).env("TOPDECK_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

pub fn topdeck(subcommand: &str) -> Command {
    let mut command = command(TOPDECK);
    command.arg(subcommand);
    command
}

/// Runs tests that are written in JavaScript, from a path within the checkout.
#[track_caller]
pub fn node(script: &str, variables: &[(&str, &Path)]) {
    let output = command("node").arg(checkout(script)).envs(variables.iter().copied()).output();
    let Output { status, stdout, stderr } = output.expect("Node.js must be installed");
    assert!(status.success(), "{}{}\n(`./dev test` installs what this test needs)", text(&stdout), text(&stderr));
}

/// The contents of a folder's files by their paths within it. A folder inside has no contents.
pub type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub fn tree(root: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            tree.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).ok());
            folders.extend(path.is_dir().then_some(path));
        }
    }
    tree
}

/// A folder to run topdeck in, which goes when it is dropped.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Folder {
        Folder::with_files(&[(name, contents)])
    }

    pub fn with_files(files: &[(&str, impl AsRef<[u8]>)]) -> Folder {
        let folder = Folder::new();
        for (name, contents) in files {
            folder.write(name, contents);
        }
        folder
    }

    /// Each example is copied under its file name alone.
    pub fn with_examples(names: &[&str]) -> Folder {
        let files = names.iter().map(|name| (name.rsplit('/').next().unwrap(), fs::read(example(name)).unwrap()));
        Folder::with_files(&Vec::from_iter(files))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    /// Makes the folders on the way, and gives the file's path.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Copies all the files below `from` into the folder `to`.
    pub fn copy(&self, from: &Path, to: &str) {
        for (name, contents) in tree(from) {
            contents.map(|contents| self.write(Path::new(to).join(name), contents));
        }
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    /// A report without its time, which it must have.
    pub fn untimed_report(&self, name: &str) -> serde_json::Value {
        let mut report = self.json(name);
        assert!(report.as_object_mut().unwrap().remove("seconds").is_some_and(|seconds| seconds.is_f64()));
        report
    }

    pub fn tree(&self, name: &str) -> Tree {
        tree(&self.path(name))
    }

    /// topdeck, to be run here. Spaces part the arguments, and `␣` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(TOPDECK);
        command.current_dir(self.root()).args(arguments.split(' ').map(|argument| argument.replace('␣', " ")));
        command
    }

    /// A bash script, to be run here.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let mut command = command("bash");
        command.current_dir(self.root()).args(["-c", script]);
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.command(arguments).run(input)
    }
}

/// Runs a command to its end. topdeck treats a pipe and a file differently, so a test chooses.
pub trait Run {
    /// Gives it `input` through a pipe.
    fn run(&mut self, input: impl AsRef<[u8]>) -> Ran;

    /// Gives it the file at `input`.
    fn run_on_file(&mut self, input: &Path) -> Ran;
}

impl Run for Command {
    #[track_caller]
    fn run(&mut self, input: impl AsRef<[u8]>) -> Ran {
        let description = format!("{:?}", Vec::from_iter(self.get_args()));
        let mut command = assert_cmd::Command::from_std(mem::replace(self, Command::new("")));
        Ran::new(description, command.write_stdin(input.as_ref()).timeout(PATIENCE).output().unwrap())
    }

    #[track_caller]
    fn run_on_file(&mut self, input: &Path) -> Ran {
        let output = self.stdin(fs::File::open(input).unwrap()).output().unwrap();
        Ran::new(format!("{:?}", Vec::from_iter(self.get_args())), output)
    }
}

/// A command that exited of its own accord.
pub struct Ran {
    command: String,
    pub code: i32,
    /// Standard output, exactly.
    pub bytes: Vec<u8>,
    /// Standard output, as text.
    pub out: String,
    /// Standard error.
    pub err: String,
}

impl Ran {
    #[track_caller]
    fn new(command: String, Output { status, stdout, stderr }: Output) -> Ran {
        let err = text(&stderr);
        let Some(code) = status.code() else { panic!("{command} ended with {status}: {err}") };
        Ran { command, code, out: text(&stdout), bytes: stdout, err }
    }

    /// Checks the exit code, and that standard error has all the phrases.
    #[track_caller]
    pub fn says(self, code: i32, phrases: &[&str]) -> Ran {
        let is_right = self.code == code && phrases.iter().all(|phrase| self.err.contains(phrase));
        assert!(is_right, "{} should give {code} and {phrases:?}, and gave {}: {}", self.command, self.code, self.err);
        self
    }

    /// The same as [`Ran::says`], where standard error begins with an error.
    #[track_caller]
    pub fn fails(self, code: i32, phrases: &[&str]) -> Ran {
        assert!(self.err.starts_with("error:"), "{} gave {}: {}", self.command, self.code, self.err);
        self.says(code, phrases)
    }

    /// The output of a run that must succeed.
    #[track_caller]
    pub fn output(self) -> String {
        self.says(0, &[]).out
    }

    /// Checks for success, with this output and nothing on standard error.
    #[track_caller]
    pub fn prints(self, expected: impl AsRef<[u8]>) {
        assert_eq!((self.code, self.err.as_str()), (0, ""), "{}", self.command);
        assert!(self.bytes == expected.as_ref(), "{} printed {:?}", self.command, self.out);
    }
}
