//! The host's end of a deck's requests about files. The C library's `files/host.h` describes them.
//!
//! A deck may be written by hand and ask anything. So only [`Grants`] turns a path into a file, and all that a deck can
//! make the host hold is bounded.

mod buffered;
mod errno;
mod grants;
mod handles;
mod locks;
mod paths;
mod request;
mod status;

use crate::error::Result;
use crate::options::Mount;
use buffered::Buffered;
use errno::{Errno, Failure};
use grants::Grants;
use handles::Handles;
use request::{Operation, Reply, Request};
use std::io;
use std::mem;
use std::path::PathBuf;
use topdeck_machine::Question;

/// The answer to a read of a byte at the end of a file. After a failure the errno is added.
const NO_BYTE: u64 = 256;

/// What the user should know of a deck's files. A run tells of one refusal, and of one file in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileNotice {
    /// It is in no granted folder, and `folder` would grant it.
    NotGranted { path: PathBuf, folder: PathBuf },
    /// A link on its way leads out of the granted folder.
    LinkLeadsOut(PathBuf),
    /// A deck with embedded files writes it in its memory, and `folder` would let it write a real one.
    KeptInMemory { path: PathBuf, folder: PathBuf },
    /// After another stop, there was a [`Stop::MappingsLost`](crate::Stop::MappingsLost) too.
    MappingsLost,
}

pub struct Files {
    grants: Grants,
    handles: Handles,
    request: Request,
    reply: Reply,
    has_told_refusal: bool,
    has_told_memory: bool,
    /// For the console to pass on.
    pub notice: Option<FileNotice>,
}

impl Files {
    pub fn new(folders: &[Mount]) -> Result<Files> {
        Ok(Files {
            grants: Grants::open(folders)?,
            handles: Handles::default(),
            request: Request::default(),
            reply: Reply::default(),
            has_told_refusal: false,
            has_told_memory: false,
            notice: None,
        })
    }

    /// Whether the deck relies on anything that is kept here.
    pub fn are_in_use(&self) -> bool {
        self.handles.has_any() || self.grants.has_moved() || !self.request.is_empty() || !self.reply.is_taken()
    }

    /// Only questions about files get an answer.
    #[inline]
    pub fn answer(&mut self, question: Question, number: u64) -> Option<u64> {
        match question {
            Question::FileRequest => self.request.push(number),
            Question::FileCall => return self.call(),
            Question::FileReply => return Some(self.reply.next()),
            Question::ReadByte => return Some(self.read_byte(number)),
            Question::WriteByte => return Some(self.write_byte(number)),
            _ => {}
        }
        None
    }

    /// Drops what the deck had begun to ask.
    pub fn forget_request(&mut self) {
        self.request = Request::default();
    }

    /// The lengths of the open files, summed, if there are any.
    pub fn open_bytes(&self) -> Option<u64> {
        self.handles.files().map(Buffered::length).reduce(u64::saturating_add)
    }

    /// Gives no answer for a path that is left to the files in the deck's memory.
    fn call(&mut self) -> Option<u64> {
        let mut request = mem::take(&mut self.request);
        self.reply.clear();
        let result = self.carry_out(&mut request);
        self.request = request.cleared();
        match result {
            Ok(()) => Some(0),
            Err(Failure::InMemory) => None,
            Err(Failure::Errno(errno)) => Some(errno.into()),
            Err(Failure::LeadsOut) => {
                self.grants.note_escape();
                Some(Errno::ACCES.into())
            }
        }
    }

    fn read_byte(&mut self, handle: u64) -> u64 {
        match self.handles.file(handle).and_then(|file| Ok(file.read_byte()?)) {
            Ok(byte) => byte.map_or(NO_BYTE, u64::from),
            Err(errno) => NO_BYTE + u64::from(errno),
        }
    }

    fn write_byte(&mut self, handle_and_byte: u64) -> u64 {
        let file = self.handles.file(handle_and_byte / 256);
        file.and_then(|file| Ok(file.write(&[handle_and_byte as u8])?)).err().map_or(0, u64::from)
    }

    /// Writes out what the deck has left unflushed, however its run has ended.
    pub fn finish(&mut self) -> io::Result<()> {
        self.handles.flush_all()
    }

    fn carry_out(&mut self, request: &mut Request) -> std::result::Result<(), Failure> {
        match request.operation()? {
            Operation::OnHandle(operation) => self.handles.carry_out(operation, request, &mut self.reply, &self.grants),
            Operation::OnPath(operation) => {
                paths::carry_out(operation, request, &mut self.reply, &mut self.grants, &mut self.handles)
            }
            Operation::Reserve => Ok(request.text().map(|path| self.grants.reserve(&path))?),
            Operation::FollowDeck => {
                Ok(self.grants.follow_deck(&request.names()?.iter().rev().collect::<PathBuf>())?)
            }
            Operation::Explain => {
                let is_in_memory = request.flag()?;
                let has_told = if is_in_memory { &mut self.has_told_memory } else { &mut self.has_told_refusal };
                self.notice = self.grants.explain(is_in_memory).filter(|_| !mem::replace(has_told, true));
                Ok(())
            }
        }
    }
}
