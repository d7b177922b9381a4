//! What a program gives on a 32-bit x86 at -O0 with `-fwrapv`, where clang and gcc agree on that.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::generate;
use crate::error::Result;
use crate::native;

const FLAGS: &[&str] = &["-m32", "-O0", "-fwrapv", "-w"];
const NATIVE_SECONDS: u32 = 2;
/// Ends the recorded output of a program that dies of a signal.
const DIED: &str = "(died of a signal)\n";
/// Stands for the output of a program that has no one answer.
const DISPUTED: &str = "(gcc and clang disagree)\n";

pub struct Case {
    pub seed: u64,
    pub source: PathBuf,
    pub input: PathBuf,
    pub output: String,
    pub dies: bool,
}

/// Writes `SEED.c`, `SEED.in` and `SEED.out`, unless they are there from an earlier run of the same generator.
pub fn case(folder: &Path, seed: u64) -> Result<Option<Case>> {
    let [source, input, record] = ["c", "in", "out"].map(|extension| folder.join(format!("{seed}.{extension}")));
    let program = generate(seed);
    let holds = |path, text: &str| fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
    if !(holds(&source, &program.text) && holds(&input, &program.input) && record.exists()) {
        if record.exists() {
            fs::remove_file(&record)?;
        }
        fs::write(&source, &program.text)?;
        fs::write(&input, &program.input)?;
        let by_clang = record_of(native::clang(), &source, &input)?;
        let by_gcc = record_of(Command::new("gcc"), &source, &input)?;
        fs::write(&record, if by_clang == by_gcc { &by_clang } else { DISPUTED })?;
    }
    let record = fs::read_to_string(record)?;
    let (output, dies) = record.strip_suffix(DIED).map_or((&record[..], false), |output| (output, true));
    Ok((output != DISPUTED).then(|| Case { seed, source, input, output: output.into(), dies }))
}

fn record_of(mut compiler: Command, source: &Path, input: &Path) -> Result<String> {
    let ran =
        native::build_and_run(compiler.args(FLAGS).arg(source), source, NATIVE_SECONDS, File::open(input)?.into())?;
    Ok(String::from_utf8_lossy(&ran.stdout).into_owned() + ran.status.signal().map_or("", |_| DIED))
}
