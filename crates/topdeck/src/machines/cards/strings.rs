//! Arguments and an environment as the C library takes them: strings that each end with a 0.

use crate::error::{Error, Result};
use crate::options::Invocation;
use std::ffi::OsStr;
use std::path::Path;

pub fn arguments(invocation: &Invocation, program: &Path) -> Result<Vec<u8>> {
    joined([program.as_os_str()].into_iter().chain(invocation.arguments.iter().map(AsRef::as_ref)))
}

/// Of two entries with one name, the later counts.
pub fn environment(Invocation { environment, .. }: &Invocation) -> Result<Vec<u8>> {
    let mut entries = Vec::new();
    for (index, (name, value)) in environment.iter().enumerate() {
        if name.is_empty() || name.as_encoded_bytes().contains(&b'=') {
            return Err(Error::NotAVariable(name.clone()));
        }
        if environment[index + 1..].iter().all(|later| later.0 != *name) {
            entries.push([name.as_os_str(), value].join(OsStr::new("=")));
        }
    }
    joined(entries.iter().map(AsRef::as_ref))
}

fn joined<'a>(strings: impl Iterator<Item = &'a OsStr>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for string in strings {
        if string.as_encoded_bytes().contains(&0) {
            return Err(Error::ZeroInString(string.into()));
        }
        bytes.extend(string.as_encoded_bytes().iter().chain([&0]));
    }
    Ok(bytes)
}

/// The answer to [`Question::Arguments`](topdeck_machine::Question::Arguments), or to its like for the environment.
pub fn answer(bytes: &[u8], number: u64) -> u64 {
    match number.checked_sub(1) {
        None => bytes.len() as u64,
        Some(index) => usize::try_from(index).ok().and_then(|index| bytes.get(index)).map_or(0, |&byte| byte.into()),
    }
}
