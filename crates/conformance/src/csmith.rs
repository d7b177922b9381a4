//! Csmith's random programs, each of which prints a checksum of its state.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use crate::case::Case;
use crate::{Selection, native, parallel};

const HEADERS: &str = "-I/usr/include/csmith";
const PROGRAMS: usize = 1000;
const SAMPLE: usize = 6;
/// Csmith does not promise that its programs end. Nearly all that do take a few milliseconds.
const NATIVE_SECONDS: u32 = 1;

/// The programs of the first seeds, from 1 up, whose native builds end in time.
pub fn cases(folder: &Path, selection: &Selection, jobs: usize) -> io::Result<Vec<Case>> {
    fs::create_dir_all(folder)?;
    native::check(folder)?;
    let make = |seeds: &[String]| parallel::map(seeds, jobs, |seed| case(folder, seed));
    let wanted = match selection {
        Selection::All => PROGRAMS,
        Selection::Sample => SAMPLE,
        Selection::Only(seeds) => return Ok(make(seeds)?.into_iter().flatten().collect()),
    };
    let (mut cases, mut tried) = (Vec::new(), 0);
    while cases.len() < wanted {
        let seeds: Vec<String> = (tried + 1..).take(wanted - cases.len()).map(|seed| seed.to_string()).collect();
        tried += seeds.len();
        cases.extend(make(&seeds)?.into_iter().flatten());
    }
    println!("csmith: of seeds 1 to {tried}, {wanted} end natively within {NATIVE_SECONDS} s");
    Ok(cases)
}

fn case(folder: &Path, seed: &str) -> io::Result<Option<Case>> {
    let source = folder.join(format!("{seed}.c"));
    if !source.exists() {
        // Csmith reads the sizes of types from this file, and would otherwise write the host's there.
        let platform = folder.join(format!("{seed}.platform"));
        fs::create_dir_all(&platform)?;
        fs::write(platform.join("platform.info"), "integer size = 4\npointer size = 4\n")?;
        let generated = Command::new("csmith").args(["--seed", seed]).current_dir(&platform).output();
        let generated = generated.map_err(|error| io::Error::other(format!("cannot run csmith: {error}")))?;
        fs::remove_dir_all(platform)?;
        if !generated.status.success() {
            return Err(io::Error::other(format!("csmith failed on seed {seed}")));
        }
        fs::write(&source, generated.stdout)?;
    }
    if !Path::new(&HEADERS[2..]).is_dir() {
        return Err(io::Error::other("Csmith's headers are missing: install Debian's libcsmith-dev"));
    }
    let flags = vec![HEADERS.to_owned()];
    let output = native::output(&source, &flags, NATIVE_SECONDS, &folder.join(seed))?;
    Ok(output.is_some().then(|| Case {
        name: seed.into(),
        source,
        flags,
        output,
        is_narrow: true,
        known_failure: None,
    }))
}
