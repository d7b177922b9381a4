//! Sorts a C compiler's command line into what to make, of what, and how.

use crate::arguments::ProgramArguments;
use crate::failure::{Failure, Result};
use crate::respell::{self, respell};
use clap::{CommandFactory, Parser};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use topdeck::{Error, Kind};

/// The driver's own flags whose value is either joined to them or the next argument.
const WITH_VALUE: &[&str] = &["-o", "-x", "-l", "-L", "-MF", "-MT", "-MQ"];
/// clang's flags whose value is the next argument.
const FOR_CLANG: &[&str] = &["-Xclang", "-Xpreprocessor", "-iprefix", "-iwithprefix", "-mllvm"];
/// Flags about this computer's linker or assembler whose value is the next argument.
const IDLE_WITH_VALUE: &[&str] = &["-Xassembler", "-z", "-rpath", "-isysroot", "-arch", "-install_name", "--param"];
/// Flags about this computer's linker.
const IDLE: &[&str] = &["-rdynamic", "-static-", "-shared-", "-Wa,", "-fuse-ld=", "--param=", "-pipe", "-Winvalid-pch"];
/// The linker's flags that would change what the program does, so that they cannot be passed over. Each takes one dash
/// or two.
const REFUSED: &[&str] = &["wrap", "defsym", "entry", "undefined", "require-defined", "script", "e", "u"];
/// The linker's flags that start as `-e` and `-u` do with their values joined.
const NOT_JOINED: &[&str] = &["-ex", "-enable", "-end", "-eh", "-error", "-emit", "-un"];
/// Questions about the compiler, which clang answers.
const QUERIES: &[&str] = &["-dumpversion", "-dumpmachine", "-print-", "--print-"];

/// Response files may name each other in a circle.
const MAX_RESPONSE_FILES: usize = 1000;

/// Where to stop. Of several, the earliest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// `-M`
    Dependencies,
    /// `-E`
    Preprocessed,
    /// `-fsyntax-only`
    Nothing,
    /// `-S`
    Assembly,
    /// `-c`
    Object,
    /// `-r`
    JoinedObject,
    /// `-shared`
    SharedLibrary,
    #[default]
    Executable,
}

pub enum Name {
    File(PathBuf),
    /// `-l`
    Library(String),
}

pub struct Input {
    pub name: Name,
    /// `-x`
    pub kind: Option<Kind>,
    pub mode: Mode,
}

/// How the linker takes the libraries from here on.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    /// `--whole-archive`
    pub is_whole: bool,
    /// `-Bstatic`
    pub is_static: bool,
}

/// How to write a Makefile's rule for the headers that a file reads.
#[derive(Default)]
pub struct Rule {
    /// `-MD`
    pub is_wanted: bool,
    /// `-MF`
    pub file: Option<PathBuf>,
    /// `-MT` and `-MQ`
    pub targets: Vec<String>,
    /// `-MP`
    pub has_empty_rules: bool,
}

#[derive(Default)]
pub struct Flags {
    pub goal: Goal,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub library_folders: Vec<PathBuf>,
    pub rule: Rule,
    /// `-static`
    pub is_static: bool,
    pub emits_llvm: bool,
    pub shows_version: bool,
    pub is_verbose: bool,
    pub queries: Vec<String>,
    /// Those that `topdeck build` takes too.
    common: Vec<OsString>,
    kind: Option<Kind>,
    mode: Mode,
    /// `--push-state`
    earlier_modes: Vec<Mode>,
    /// The linker's last word.
    for_linker: String,
}

#[derive(Parser)]
#[command(name = "topdeck cc")]
struct Common {
    #[command(flatten)]
    program: ProgramArguments,
}

impl Flags {
    pub fn parse(arguments: &[OsString]) -> Result<Flags> {
        let (mut flags, mut rest) = (Flags::default(), VecDeque::from(arguments.to_vec()));
        let mut response_files = 0..MAX_RESPONSE_FILES;
        while let Some(argument) = rest.pop_front() {
            let flag = argument.to_string_lossy();
            if let Some(file) = flag.strip_prefix('@') {
                response_files.next().ok_or_else(|| Failure::usage(format!("{file} leads back to itself")))?;
                words_in(Path::new(file))?.into_iter().rev().for_each(|word| rest.push_front(word.into()));
            } else if flag.starts_with('-') && flag != "-" {
                flags
                    .take(&flag, || rest.pop_front().ok_or_else(|| Failure::usage(format!("{flag} needs a value"))))?;
            } else {
                flags.add_input(Name::File(argument.into()));
            }
        }
        Ok(flags)
    }

    /// The files and flags that describe the program, as `topdeck build` would have them.
    pub fn program(&self) -> ProgramArguments {
        let command = ["topdeck cc", "-"].map(OsString::from);
        let mut program = Common::parse_from(respell(command.into_iter().chain(self.common.iter().cloned()))).program;
        let named = |input: &Input| if let Name::File(file) = &input.name { Some(file.clone()) } else { None };
        program.files = self.inputs.iter().filter_map(named).collect();
        program
    }

    fn add_input(&mut self, name: Name) {
        self.inputs.push(Input { name, kind: self.kind, mode: self.mode });
    }

    fn take(&mut self, flag: &str, mut next: impl FnMut() -> Result<OsString>) -> Result<()> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.starts_with(prefix));
        if let Some(name) = WITH_VALUE.iter().find(|name| flag.starts_with(*name)) {
            let value = if flag == *name { next()? } else { flag[name.len()..].into() };
            return self.take_with_value(name, value);
        }
        match flag {
            "-M" | "-MM" => self.goal = Goal::Dependencies,
            "-E" => self.goal = self.goal.min(Goal::Preprocessed),
            "-fsyntax-only" => self.goal = self.goal.min(Goal::Nothing),
            "-S" => self.goal = self.goal.min(Goal::Assembly),
            "-c" => self.goal = self.goal.min(Goal::Object),
            "-r" => self.goal = self.goal.min(Goal::JoinedObject),
            "-static" => self.is_static = true,
            "-target" => {
                let target = format!("--target={}", next()?.to_string_lossy());
                if target != "--target=mtg" {
                    return Err(Failure::usage(format!("{target} is not the card machine")));
                }
            }
            "-shared" | "-dynamiclib" => self.goal = self.goal.min(Goal::SharedLibrary),
            "-MD" | "-MMD" => self.rule.is_wanted = true,
            "-MP" => self.rule.has_empty_rules = true,
            "-emit-llvm" => self.emits_llvm = true,
            "--version" => self.shows_version = true,
            "-v" | "--verbose" => self.is_verbose = true,
            "-Xlinker" => self.take_for_linker(&next()?.to_string_lossy())?,
            _ if starts(&["-Wl,"]) => flag.split(',').skip(1).try_for_each(|flag| self.take_for_linker(flag))?,
            _ if starts(&["-Wp,-MD,", "-Wp,-MMD,"]) => {
                (self.rule.is_wanted, self.rule.file) = (true, flag.split(',').nth(2).map(PathBuf::from));
                self.rule.has_empty_rules |= flag.split(',').any(|word| word == "-MP");
            }
            _ if ["-e", "-u"].contains(&flag) || flag.starts_with("-T") => self.take_for_linker(flag)?,
            _ if starts(QUERIES) => self.queries.push(flag.into()),
            _ if IDLE_WITH_VALUE.contains(&flag) => drop(next()?),
            _ if starts(IDLE) => {}
            _ if FOR_CLANG.contains(&flag) => {
                self.common.extend(["--clang".into(), flag.into(), "--clang".into(), next()?]);
            }
            _ if takes_value(flag) => self.common.extend([flag.into(), next()?]),
            _ if is_common(flag) => self.common.push(flag.into()),
            // clang knows which of the rest exist, and a `configure` script may be asking just that.
            _ => self.common.extend(["--clang".into(), flag.into()]),
        }
        Ok(())
    }

    fn take_with_value(&mut self, flag: &str, value: OsString) -> Result<()> {
        let text = value.to_string_lossy();
        match flag {
            "-o" => self.output = Some(value.into()),
            "-l" => self.add_input(Name::Library(text.into())),
            "-L" => self.library_folders.push(value.into()),
            "-MF" => self.rule.file = Some(value.into()),
            "-MT" => self.rule.targets.push(text.into()),
            "-MQ" => self.rule.targets.push(super::rule::escaped(Path::new(&value))),
            _ => {
                self.kind = match &*text {
                    "c" | "cpp-output" => Some(Kind::C),
                    "c++" | "c++-cpp-output" => Some(Kind::Cpp),
                    "ir" => Some(Kind::Llvm),
                    "none" => None,
                    _ => return Err(Failure::usage(format!("-x takes c, c++, ir or none, and not {text}"))),
                }
            }
        }
        Ok(())
    }

    fn take_for_linker(&mut self, word: &str) -> Result<()> {
        let previous = std::mem::replace(&mut self.for_linker, word.into());
        let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')) else {
            let is_value = previous.ends_with("-out-implib") || previous.ends_with("-exclude-libs");
            if !is_value && (word.ends_with(".a") || word.ends_with(".o")) {
                self.add_input(Name::File(word.into()));
            }
            return Ok(());
        };
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
        match flag.split('=').next().unwrap_or(flag) {
            "whole-archive" | "no-whole-archive" => self.mode.is_whole = flag == "whole-archive",
            "Bstatic" | "static" | "dn" | "non_shared" => self.mode.is_static = true,
            "Bdynamic" | "dy" | "call_shared" => self.mode.is_static = false,
            "push-state" => self.earlier_modes.push(self.mode),
            "pop-state" => self.mode = self.earlier_modes.pop().unwrap_or_default(),
            name if REFUSED.contains(&name) || starts(&["-T", "-e", "-u"]) && !starts(NOT_JOINED) => {
                return Err(Failure::usage(format!("the linker's {word} is not supported")));
            }
            _ if word.len() > 2 && starts(&["-l", "-L"]) => self.take_with_value(&word[..2], word[2..].into())?,
            _ => {}
        }
        Ok(())
    }
}

/// topdeck's own flag of this name.
fn own(flag: &str) -> Option<clap::Arg> {
    let name = flag.strip_prefix("--")?.split('=').next();
    Common::command().get_arguments().find(|known| known.get_long() == name).cloned()
}

fn takes_value(flag: &str) -> bool {
    let is_own = !flag.contains('=') && own(flag).is_some_and(|known| known.get_action().takes_values());
    is_own || ["-I", "-D", "-U"].contains(&flag) || respell::WITH_VALUE.contains(&flag)
}

fn is_common(flag: &str) -> bool {
    let is_respelt = respell([OsString::from(flag)]) != [flag];
    is_respelt || own(flag).is_some() || ["-I", "-D", "-U", "-O"].iter().any(|start| flag.starts_with(start))
}

fn words_in(response_file: &Path) -> Result<Vec<String>> {
    let text = topdeck_text::read(response_file).and_then(|bytes| topdeck_text::decode(&bytes, None));
    let text = text.map_err(Error::cannot("read", response_file))?;
    let unclosed = || Failure::usage(format!("{} has a quotation that is never closed", response_file.display()));
    shlex::split(&String::from_utf8_lossy(&text.bytes)).ok_or_else(unclosed)
}
