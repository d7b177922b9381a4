//! The oracle: a program built for this computer in 32 bits, and run.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use crate::error::{Error, Result};

/// The same floats and the same tolerance of old C as topdeck's own use of clang.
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

/// Makes the folder, and fails unless native programs can be built there. Otherwise every program would be dropped as
/// one that does not run natively.
pub fn prepare(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let source = folder.join("probe.c");
    fs::write(&source, "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n")?;
    match output_of(&source, &[], 10, &folder.join("probe"))? {
        Some(output) if output == b"ok\n" => Ok(()),
        _ => Err(Error::MissingPackage { fault: "clang -m32 cannot build a program here", package: "gcc-multilib" }),
    }
}

/// What the program prints, if it builds and exits with 0 within `seconds` of processor time. The answer is kept in
/// files named after `stem`.
pub fn output(source: &Path, flags: &[String], seconds: u32, stem: &Path) -> Result<Option<Vec<u8>>> {
    let (passed, failed) = (stem.with_added_extension("output"), stem.with_added_extension("failed"));
    if failed.exists() {
        return Ok(None);
    }
    if let Ok(output) = fs::read(&passed) {
        return Ok(Some(output));
    }
    let output = output_of(source, flags, seconds, stem)?;
    match &output {
        Some(output) => fs::write(passed, output)?,
        None => fs::write(failed, "")?,
    }
    Ok(output)
}

fn output_of(source: &Path, flags: &[String], seconds: u32, stem: &Path) -> Result<Option<Vec<u8>>> {
    match build_and_run(clang().args(flags).arg(source), stem, seconds, Stdio::null()) {
        Err(Error::Failed { .. }) => Ok(None),
        ran => ran.map(|ran| ran.status.success().then_some(ran.stdout)),
    }
}

/// Builds a program named after `stem`, and runs it for at most `seconds` of processor time, with no core dump.
pub fn build_and_run(compiler: &mut Command, stem: &Path, seconds: u32, input: Stdio) -> Result<Output> {
    let program = stem.with_added_extension("native");
    succeed(compiler.args(["-lm", "-o"]).arg(&program))?;
    let limited = format!("ulimit -c 0 && ulimit -t {seconds} && exec \"$0\"");
    let ran = Command::new("sh").args(["-c", &limited]).arg(&program).stdin(input).output()?;
    fs::remove_file(program)?;
    Ok(ran)
}

/// The output of a tool that must succeed.
pub fn succeed(command: &mut Command) -> Result<Vec<u8>> {
    let ran = command.output().map_err(|cause| Error::Unusable(command.get_program().into(), cause))?;
    let failure =
        || Error::Failed { command: format!("{command:?}"), messages: String::from_utf8_lossy(&ran.stderr).into() };
    if ran.status.success() { Ok(ran.stdout) } else { Err(failure()) }
}

pub fn clang() -> Command {
    let mut clang = Command::new(env::var_os("TOPDECK_CLANG").unwrap_or_else(|| "clang-22".into()));
    clang.args(ARGUMENTS);
    clang
}
