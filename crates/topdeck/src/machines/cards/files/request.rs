//! Requests and replies, which are rows of numbers.

use super::errno::Errno;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// The most bytes in one read or write.
pub const BLOCK: usize = 32_768;
/// With its 0.
pub const PATH_MAX: usize = 4096;
/// Two paths, or a block, and the numbers before them.
const MOST_NUMBERS: usize = 2 * PATH_MAX + 16;

#[derive(Clone, Copy)]
pub enum Operation {
    OnHandle(OnHandle),
    OnPath(OnPath),
    Reserve,
    Explain,
    FollowDeck,
}

#[derive(Clone, Copy)]
pub enum OnHandle {
    Close,
    Read,
    Write,
    Flush,
    Seek,
    Resize,
    NextEntry,
    SetAppends,
    LockWhole,
    LockRange,
}

#[derive(Clone, Copy)]
pub enum OnPath {
    Open,
    Status,
    SetMode,
    SetTimes,
    MakeFolder,
    Remove,
    Rename,
    Link,
    Symlink,
    ReadLink,
    RealPath,
    EnterFolder,
    MakeParents,
}

#[derive(Default)]
pub struct Request {
    numbers: Vec<u64>,
    taken: usize,
}

impl Request {
    /// What does not fit is dropped. Only a path can be that long, and it then fails as too long.
    pub fn push(&mut self, number: u64) {
        if self.numbers.len() < MOST_NUMBERS {
            self.numbers.push(number);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn cleared(mut self) -> Request {
        self.numbers.clear();
        Request { taken: 0, ..self }
    }

    pub fn number(&mut self) -> Result<u64, Errno> {
        self.taken += 1;
        self.numbers.get(self.taken - 1).copied().ok_or(Errno::INVAL)
    }

    pub fn flag(&mut self) -> Result<bool, Errno> {
        Ok(self.number()? != 0)
    }

    /// Stored decks hold these numbers.
    pub fn operation(&mut self) -> Result<Operation, Errno> {
        use self::{OnHandle::*, OnPath::*};
        Ok(match self.number()? {
            1 => Operation::OnPath(Open),
            2 => Operation::OnHandle(Close),
            3 => Operation::OnHandle(Read),
            4 => Operation::OnHandle(Write),
            5 => Operation::OnHandle(Flush),
            6 => Operation::OnHandle(Seek),
            7 => Operation::OnHandle(Resize),
            8 => Operation::OnHandle(NextEntry),
            9 => Operation::OnPath(Status),
            10 => Operation::OnPath(SetMode),
            11 => Operation::OnPath(SetTimes),
            12 => Operation::OnPath(MakeFolder),
            13 => Operation::OnPath(Remove),
            14 => Operation::OnPath(Rename),
            15 => Operation::OnPath(Link),
            16 => Operation::OnPath(Symlink),
            17 => Operation::OnPath(ReadLink),
            18 => Operation::OnPath(RealPath),
            19 => Operation::OnPath(EnterFolder),
            20 => Operation::Reserve,
            21 => Operation::Explain,
            22 => Operation::OnHandle(SetAppends),
            23 => Operation::OnHandle(LockWhole),
            24 => Operation::OnHandle(LockRange),
            25 => Operation::FollowDeck,
            26 => Operation::OnPath(MakeParents),
            _ => return Err(Errno::NOSYS),
        })
    }

    pub fn length(&mut self) -> Result<usize, Errno> {
        self.number()?.try_into().ok().filter(|&length| length <= BLOCK).ok_or(Errno::INVAL)
    }

    pub fn data(&mut self) -> Result<Vec<u8>, Errno> {
        let length = self.length()?;
        let words = self.numbers.get(self.taken..self.taken + length.div_ceil(8)).ok_or(Errno::INVAL)?;
        let mut bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        bytes.truncate(length);
        Ok(bytes)
    }

    pub fn text(&mut self) -> Result<PathBuf, Errno> {
        let mut bytes = Vec::new();
        while bytes.len() < PATH_MAX {
            match self.number()? as u8 {
                0 => return path_of(bytes),
                byte => bytes.push(byte),
            }
        }
        Err(Errno::NAMETOOLONG)
    }

    /// Texts up to an empty one.
    pub fn names(&mut self) -> Result<Vec<PathBuf>, Errno> {
        let texts = std::iter::repeat_with(|| self.text());
        texts.take_while(|text| !text.as_ref().is_ok_and(|it| it.as_os_str().is_empty())).collect()
    }
}

#[cfg(unix)]
fn path_of(bytes: Vec<u8>) -> Result<PathBuf, Errno> {
    Ok(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into())
}

#[cfg(not(unix))]
fn path_of(bytes: Vec<u8>) -> Result<PathBuf, Errno> {
    String::from_utf8(bytes).map(PathBuf::from).or(Err(Errno::INVAL))
}

#[derive(Default)]
pub struct Reply {
    numbers: Vec<u64>,
    taken: usize,
}

impl Reply {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.taken = 0;
    }

    pub fn is_taken(&self) -> bool {
        self.taken == self.numbers.len()
    }

    /// Zeros follow the last, and the first of them ends a text.
    pub fn next(&mut self) -> u64 {
        let number = self.numbers.get(self.taken).copied();
        self.taken += usize::from(number.is_some());
        number.unwrap_or(0)
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        self.numbers.extend(numbers);
    }

    pub fn data(&mut self, bytes: &[u8]) {
        let word = |part: &[u8]| part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        self.numbers([bytes.len() as u64].into_iter().chain(bytes.chunks(8).map(word)));
    }

    /// Each name of a path as a text.
    pub fn last_names(&mut self, path: &Path) {
        for name in path.components().filter(|it| matches!(it, Component::Normal(_))) {
            self.last_text(name);
            self.numbers([0]);
        }
    }

    pub fn last_text(&mut self, text: impl AsRef<OsStr>) {
        self.numbers(text.as_ref().as_encoded_bytes().iter().map(|&byte| byte.into()));
    }
}
