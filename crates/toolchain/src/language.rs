//! A file to compile, and its language.

use std::path::{Path, PathBuf};
use std::{fs, io};

use topdeck_text::{Encoding, Text};

use crate::{Error, Warning};

/// How deep brackets may nest. Well beyond this, clang and LLVM overflow their stacks.
pub const MAX_NESTING: usize = 1024;

/// What a [`Source`] is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    /// As text or as bitcode, or an archive or a shared library of that.
    Llvm,
}

/// A file that has been read already, since a pipe can be read only once.
#[derive(Clone)]
pub struct Source {
    /// Any name will do for what is not on the disk.
    pub path: PathBuf,
    pub language: Language,
    /// As saved.
    pub bytes: Vec<u8>,
    /// That of the file and of its headers, unless it is to be guessed for each.
    pub encoding: Option<&'static Encoding>,
}

impl Source {
    /// Whether a compiler would find these bytes under its name. It would not inherit what `/dev/stdin` stands for.
    pub(crate) fn is_on_disk(&self) -> bool {
        let is_inherited = self.path.starts_with("/dev/fd") || self.path == Path::new("/dev/stdin");
        !is_inherited && self.path.is_file() && fs::read(&self.path).is_ok_and(|found| found == self.bytes)
    }

    pub(crate) fn text(&self, warnings: &mut Vec<Warning>) -> Result<Text, Error> {
        let text = topdeck_text::decode(&self.bytes, self.encoding).map_err(Error::reading(&self.path))?;
        if text.is_doubtful {
            warnings.push(Warning::DoubtfulEncoding { file: self.path.clone(), read_as: text.encoding });
        }
        Ok(text)
    }

    pub(crate) fn is_bitcode(&self) -> bool {
        [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"].iter().any(|magic| self.bytes.starts_with(*magic))
    }

    /// LLVM IR as the back end takes it.
    pub(crate) fn module(&self, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
        if self.is_bitcode() {
            return Ok(self.bytes.clone());
        }
        let text = self.text(warnings)?.bytes;
        if nesting(&text) > MAX_NESTING {
            let cause = io::Error::other(format!("its brackets nest more than {MAX_NESTING} deep"));
            return Err(Error::reading(&self.path)(cause));
        }
        Ok(text)
    }
}

/// The deepest that brackets go in LLVM's text, whose strings hold no quotation marks.
fn nesting(text: &[u8]) -> usize {
    let (mut depth, mut deepest, mut bytes) = (0_usize, 0, text.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => _ = bytes.find(|&&byte| byte == b'"'),
            b';' => _ = bytes.find(|&&byte| byte == b'\n'),
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
