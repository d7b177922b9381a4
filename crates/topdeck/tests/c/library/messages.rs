//! What depends on the program's name, its environment or its folder, and what cannot be done.

use std::process::Command;

use crate::c::native::clang;
use crate::c::{fixture, run_source};
use crate::rig::{Folder, Run};

#[test]
fn messages_and_globs_match_the_host() {
    let folder = Folder::with_files(&[("a.txt", ""), ("b.txt", ""), (".hidden", ""), ("sub/c.txt", ""), ("sub/*", "")]);
    let builds = Folder::new();
    let native = builds.path("tool");
    clang().args(["-m32", "-w"]).arg(fixture("library/tool.c")).arg("-o").arg(&native).run("").output();
    let arguments = ["*/", "-x", "*", "*/*.txt", "--long", ".h*", "[ab].???", "none*", "none/*", "sub/\\*", "-n"];
    let expected = Command::new(&native).current_dir(folder.root()).args(arguments).run("");
    let mut run = folder.command("run --dir .");
    let ours = run.arg(fixture("library/tool.c")).arg("--").args(arguments).run("");
    assert!(expected.out.contains("sub/c.txt") && expected.err.contains("tool: "), "{}", expected.err);
    assert_eq!((&ours.out, &ours.err), (&expected.out, &expected.err));
    ours.says(3, &[]);
}

#[test]
fn the_default_locale_is_utf8_unless_the_environment_says_otherwise() {
    let source = "#include <locale.h>\n#include <wchar.h>\n\
                  int main(void) { setlocale(LC_ALL, \"\"); wprintf(L\"é%lc\", L'♠'); }";
    run_source("a.c", source, &[]).prints("é♠");
    run_source("a.c", source, &["--env", "LANG=C"]).prints("??");
}

#[test]
fn what_the_machine_cannot_do_fails_at_run_time() {
    let ran = run_source("a.c", include_str!("refusals.c"), &[]);
    ran.prints("a deck cannot load shared libraries\n");
}
