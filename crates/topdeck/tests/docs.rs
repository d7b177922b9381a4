//! The manual's commands run, and its links lead somewhere. `CONTRIBUTING.md` has the conventions.

use crate::rig::{Folder, Ran, Run, TOPDECK, checkout};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::{env, fs, mem, thread};

/// Stands in for `./dev`: it passes topdeck's commands on, and sees that the real one lists any other.
const DEV: &str = r#"#!/bin/bash
case $1 in
  run | build | export | table | doctor | completions) exec topdeck "$@" ;;
  *) "$CHECKOUT/dev" --help | grep -q -- "^  $1 " ;;
esac
"#;

/// Checks the flags, and stops before it looks for any file.
const FLAGS_ONLY: &str = r#"topdeck() { command topdeck "$@" --help > /dev/null; }"#;

/// What runs shaders needs no mark to be slow.
const SLOW: [&str; 3] = ["--on shader", "--screenshot", "doctor"];

struct Page {
    path: PathBuf,
    examples: Vec<Example>,
    anchors: Vec<String>,
    /// The targets of links and pictures, other than those on the web.
    links: Vec<String>,
}

/// A command, and for a transcript the lines that it is shown to print.
struct Example {
    line: String,
    shown: Vec<String>,
}

fn pages() -> Vec<Page> {
    let files = ["", "docs"].into_iter().flat_map(|folder| fs::read_dir(checkout(folder)).unwrap());
    let files = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md"));
    files.map(Page::read).collect()
}

impl Page {
    fn read(path: PathBuf) -> Page {
        let markdown = fs::read_to_string(&path).unwrap();
        let mut page = Page { path, examples: Vec::new(), anchors: Vec::new(), links: Vec::new() };
        // The text since the start of the latest heading or block of code.
        let (mut text, mut language) = (String::new(), String::new());
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    (text, language) = (String::new(), name.into_string())
                }
                Event::Text(more) | Event::Code(more) => text += &more,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&text)),
                Event::End(TagEnd::CodeBlock) => page.examples.extend(examples_in(&mem::take(&mut language), &text)),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string())
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    page.links.extend(
                        html.split("src=\"").skip(1).filter_map(|rest| rest.split('"').next()).map(String::from),
                    );
                }
                _ => {}
            }
        }
        page.links.retain(|target| !target.contains("://"));
        page
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap().display().to_string()
    }
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !"-_ ".contains(c), "").replace(' ', "-")
}

fn examples_in(language: &str, block: &str) -> Vec<Example> {
    let mut examples = Vec::<Example>::new();
    for line in block.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match (language, line.strip_prefix("$ "), examples.last_mut()) {
            ("sh", _, Some(last)) if last.line.ends_with('\\') => last.line += &format!("\n{line}"),
            ("sh", ..) => examples.push(Example { line: line.into(), shown: Vec::new() }),
            ("console", Some(command), _) => examples.push(Example { line: command.into(), shown: Vec::new() }),
            ("console", None, Some(last)) => last.shown.push(line.into()),
            _ => {}
        }
    }
    examples
}

impl Example {
    /// The words in brackets that end its comment.
    fn mark(&self) -> &str {
        let comment = self.line.rsplit_once(" # ").map_or("", |(_, comment)| comment);
        comment.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).map_or("", |(_, mark)| mark)
    }

    /// Whether it has one of topdeck's commands, whose flags can be checked alone.
    fn topdeck_command(&self) -> Option<String> {
        let line = self.line.rsplit("| ").next()?.replacen("./dev ", "topdeck ", 1);
        let command = line.strip_prefix("topdeck ")?.split([' ', '\n']).next()?;
        let is_ours = ["run", "build", "export", "table", "doctor", "completions"].contains(&command);
        is_ours.then(|| line.split([';', '&', '<', '>']).next().unwrap_or_default().into())
    }

    /// Says what is wrong.
    fn try_in(&self, folder: &Folder, runs_slow_ones: bool) -> Option<String> {
        let is_slow = self.mark() == "slow" || SLOW.iter().any(|words| self.line.contains(words));
        let is_skipped = matches!(self.mark(), "installs" | "your files") || is_slow && !runs_slow_ones;
        let script = match is_skipped {
            true if self.line.starts_with("./dev ") && self.topdeck_command().is_none() => self.line.clone(),
            true => format!("{FLAGS_ONLY}\n{}", self.topdeck_command()?),
            false => self.line.clone(),
        };
        let path = format!("{}:{}", folder.path("bin").display(), env::var("PATH").unwrap());
        let mut command = folder.shell(&format!("exec 2>&1\n{script}"));
        let Ran { code, out, .. } = command.env("PATH", path).env("CHECKOUT", checkout("")).run("");

        let expected = self.mark().strip_prefix("exits ").map_or(0, |code| code.parse().unwrap());
        let mut printed = out.lines();
        let mut shown = self.shown.iter().filter(|line| *line != "..." && !is_skipped);
        match shown.find(|line| !printed.any(|printed| printed.trim() == *line)) {
            _ if code != expected => Some(format!("`{}` exits with {code}:\n{out:.1000}", self.line)),
            missing => missing.map(|line| format!("`{}` does not print `{line}`:\n{out:.2000}", self.line)),
        }
    }
}

fn scratch_checkout() -> Folder {
    let folder = Folder::with("dev", DEV);
    fs::set_permissions(folder.path("dev"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(folder.path("bin")).unwrap();
    symlink(TOPDECK, folder.path("bin/topdeck")).unwrap();
    folder.copy(&checkout("examples"), "examples");
    folder
}

/// Each page's examples run in order, in a folder of the page's own.
fn try_all(pages: &[(String, Vec<Example>)], make_folder: fn() -> Folder, runs_slow_ones: bool) {
    assert!(pages.iter().map(|(_, examples)| examples.len()).sum::<usize>() >= 15, "the examples are found");
    // Made before any is run, since a script that is open for writing in a forked process cannot be run.
    let folders: Vec<Folder> = pages.iter().map(|_| make_folder()).collect();
    let try_page = |(name, examples): &(String, Vec<Example>), folder| {
        let faults = examples.iter().filter_map(|example| example.try_in(folder, runs_slow_ones));
        faults.map(|fault| format!("{name}: {fault}\n")).collect::<String>()
    };
    let faults: String = thread::scope(|scope| {
        let runs: Vec<_> =
            pages.iter().zip(&folders).map(|(page, at)| scope.spawn(move || try_page(page, at))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{faults}");
}

fn try_the_manual(runs_slow_ones: bool) {
    let pages: Vec<_> = pages().into_iter().map(|page| (page.name(), page.examples)).collect();
    try_all(&pages, scratch_checkout, runs_slow_ones);
}

#[test]
fn the_manual_s_commands_run() {
    try_the_manual(false);
}

#[test]
#[ignore = "runs shaders and benchmarks"]
fn the_manual_s_slow_commands_run_too() {
    try_the_manual(true);
}

#[test]
fn the_examples_in_help_run() {
    let examples_of = |command: &str| {
        let help = Folder::new().run(format!("{command} --help").trim_start(), "").output();
        let lines = help.split_once("Examples:\n").expect("help has examples").1.lines();
        let example = |line: &str| {
            let mark = if line.contains('~') { " # (installs)" } else { "" };
            Example { line: format!("{}{mark}", line.trim()), shown: Vec::new() }
        };
        (format!("{command} --help"), lines.take_while(|line| !line.is_empty()).map(example).collect())
    };
    let flat_folder = || {
        let folder = scratch_checkout();
        for examples in ["examples", "examples/brainfuck", "examples/calculator"] {
            folder.copy(&checkout(examples), "");
        }
        folder
    };
    try_all(&["", "run", "build", "export", "table", "doctor", "completions"].map(examples_of), flat_folder, false);
}

#[test]
fn the_manual_s_links_and_pictures_resolve() {
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages() {
        for link in &page.links {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !path.exists() || !anchor.is_empty() && !Page::read(path).anchors.iter().any(|known| known == anchor) {
                broken.push(format!("{}: {link}", page.name()));
            }
            count += 1;
        }
    }
    assert!(count > 30 && broken.is_empty(), "of {count} links, these are broken: {broken:#?}");
}
