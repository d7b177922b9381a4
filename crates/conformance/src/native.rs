//! The oracle: a program built for this computer in 32 bits, and run.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// The same floats and the same patience with old C as topdeck's own use of clang.
const ARGUMENTS: &[&str] = &[
    "-m32",
    "-msse2",
    "-mfpmath=sse",
    "-ffp-contract=off",
    "-w",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
];

/// Fails unless native programs can be built, lest every program be dropped as one that does not run natively.
pub fn check(folder: &Path) -> io::Result<()> {
    let source = folder.join("probe.c");
    fs::write(&source, "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n")?;
    match build_and_run(&source, &[], 10, &folder.join("probe"))? {
        Some(output) if output == b"ok\n" => Ok(()),
        _ => Err(io::Error::other("clang -m32 cannot build a program here: install Debian's gcc-multilib")),
    }
}

/// What the program prints, if it builds and exits with 0 within `seconds` of processor time. The answer is kept in
/// files named after `stem`.
pub fn output(source: &Path, flags: &[String], seconds: u32, stem: &Path) -> io::Result<Option<Vec<u8>>> {
    let (passed, failed) = (stem.with_added_extension("output"), stem.with_added_extension("failed"));
    if failed.exists() {
        return Ok(None);
    }
    if let Ok(output) = fs::read(&passed) {
        return Ok(Some(output));
    }
    let output = build_and_run(source, flags, seconds, stem)?;
    match &output {
        Some(output) => fs::write(passed, output)?,
        None => fs::write(failed, "")?,
    }
    Ok(output)
}

fn build_and_run(source: &Path, flags: &[String], seconds: u32, stem: &Path) -> io::Result<Option<Vec<u8>>> {
    let program = stem.with_added_extension("native");
    let mut clang = clang();
    clang.args(flags).arg(source).args(["-lm", "-o"]).arg(&program);
    if !clang.output().map_err(|error| io::Error::other(format!("cannot run clang: {error}")))?.status.success() {
        return Ok(None);
    }
    let ran = limited(&program, seconds).stdin(Stdio::null()).output()?;
    fs::remove_file(program)?;
    Ok(ran.status.success().then_some(ran.stdout))
}

pub fn clang() -> Command {
    let mut clang = Command::new(env::var_os("TOPDECK_CLANG").unwrap_or_else(|| "clang-22".into()));
    clang.args(ARGUMENTS);
    clang
}

/// Runs a program for at most `seconds` of processor time, with no core dump.
pub fn limited(program: &Path, seconds: u32) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("ulimit -c 0 && ulimit -t {seconds} && exec \"$0\"")).arg(program);
    shell
}
