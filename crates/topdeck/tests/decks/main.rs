//! The command line, used on decks as a person would.

mod build;
#[cfg(feature = "compiler")]
mod compiled;
#[cfg(all(feature = "compiler", feature = "gpu"))]
mod on_shader;
mod run;
#[cfg(feature = "compiler")]
mod stored;

use assert_cmd::cargo::cargo_bin_cmd;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A folder to run topdeck in.
struct Desk(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::write(desk.path(name), text).unwrap();
        }
        desk
    }

    fn example(name: &str) -> String {
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)).unwrap()
    }

    fn with_example(name: &str) -> Desk {
        Desk::with(&[(name, &Desk::example(name))])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn topdeck(&self, arguments: &str, input: &str) -> Ran {
        let mut command = cargo_bin_cmd!("topdeck");
        let output = command.current_dir(&self.0).args(arguments.split(' ')).write_stdin(input).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// Gives the output.
    #[track_caller]
    fn succeeds(&self, arguments: &str, input: &str) -> String {
        let ran = self.topdeck(arguments, input);
        assert_eq!(ran.code, 0, "{}", ran.err);
        ran.out
    }

    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, phrases: &[&str]) {
        let ran = self.topdeck(arguments, "");
        assert_eq!(ran.code, code, "{}", ran.err);
        assert!(ran.err.starts_with("error:") && phrases.iter().all(|phrase| ran.err.contains(phrase)), "{}", ran.err);
    }
}
