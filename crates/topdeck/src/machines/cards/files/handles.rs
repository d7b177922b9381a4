//! The files and folders that a deck has open.

use super::buffered::Buffered;
use super::errno::{Errno, Failure};
use super::grants::Grants;
use super::locks;
use super::request::{OnHandle, Reply, Request};
use super::status::{inode_of, mode_of};
use cap_std::fs::ReadDir;
use std::fs::File;
use std::io::{self, SeekFrom};
use std::path::PathBuf;

/// As many as the C library has descriptors.
const MOST_HANDLES: usize = 1024;
/// A mode over this is the type that `readdir` gives.
const MODES_IN_A_TYPE: u64 = 0o10000;

pub struct Handle {
    /// As the deck sees it, from its root.
    pub path: PathBuf,
    pub kind: Kind,
}

pub enum Kind {
    File(Buffered),
    /// It is reached by its path each time, which has no links and follows the deck's renames.
    Folder {
        entries: Option<ReadDir>,
        /// Opened at the first `flock`, to hold that.
        locked: Option<File>,
    },
}

/// They are numbered from 1.
#[derive(Default)]
pub struct Handles(Vec<Option<Handle>>);

impl Handles {
    /// Makes sure of room first, so that no file is made or emptied in vain.
    pub fn add(&mut self, open: impl FnOnce() -> Result<Handle, Failure>) -> Result<u64, Failure> {
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        if index == MOST_HANDLES {
            return Err(Errno::MFILE.into());
        }
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index] = Some(open()?);
        Ok(index as u64 + 1)
    }

    fn slot(&mut self, number: u64) -> Result<&mut Option<Handle>, Errno> {
        usize::try_from(number.wrapping_sub(1)).ok().and_then(|index| self.0.get_mut(index)).ok_or(Errno::BADF)
    }

    pub fn has_any(&self) -> bool {
        self.0.iter().any(Option::is_some)
    }

    pub fn get(&mut self, number: u64) -> Result<&mut Handle, Errno> {
        self.slot(number)?.as_mut().ok_or(Errno::BADF)
    }

    pub fn file(&mut self, number: u64) -> Result<&mut Buffered, Errno> {
        match &mut self.get(number)?.kind {
            Kind::File(file) => Ok(file),
            Kind::Folder { .. } => Err(Errno::ISDIR),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Buffered> {
        self.0.iter().flatten().filter_map(|handle| if let Kind::File(file) = &handle.kind { Some(file) } else { None })
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0.iter_mut().flatten().map(|handle| &mut handle.path)
    }

    /// Tries them all, and gives the first failure.
    pub fn flush_all(&mut self) -> io::Result<()> {
        let flush = |Handle { path, kind }: &mut Handle| match kind {
            Kind::File(file) => file
                .settle()
                .map(drop)
                .map_err(|cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))),
            Kind::Folder { .. } => Ok(()),
        };
        self.0.iter_mut().flatten().map(flush).fold(Ok(()), io::Result::and)
    }

    pub fn carry_out(
        &mut self,
        operation: OnHandle,
        request: &mut Request,
        reply: &mut Reply,
        grants: &Grants,
    ) -> Result<(), Failure> {
        let number = request.number()?;
        let Handle { path, kind } = self.get(number)?;
        match (operation, kind) {
            (OnHandle::Close, _) => {
                if let Some(Handle { kind: Kind::File(mut file), .. }) = self.slot(number)?.take() {
                    file.settle()?;
                }
            }
            (OnHandle::Read, Kind::File(file)) => {
                let reads_ahead = request.flag()?;
                reply.data(file.read(request.length()?, reads_ahead)?);
            }
            (OnHandle::Write, Kind::File(file)) => file.write(&request.data()?)?,
            (OnHandle::Flush, Kind::File(file)) => {
                let file = file.settle()?;
                if request.flag()? {
                    file.sync_all()?;
                }
            }
            (OnHandle::Flush, Kind::Folder { .. }) => {
                if request.flag()? && cfg!(unix) {
                    let (folder, name) = grants.within(path).ok_or(Errno::BADF)?;
                    folder.open(name)?.sync_all()?;
                }
            }
            (OnHandle::Seek, Kind::File(file)) => {
                let to = match (request.number()?, request.number()?.cast_signed()) {
                    (0, offset @ 0..) => SeekFrom::Start(offset.cast_unsigned()),
                    (1, offset) => SeekFrom::Current(offset),
                    (2, offset) => SeekFrom::End(offset),
                    _ => return Err(Errno::INVAL.into()),
                };
                reply.numbers([file.seek(to)?]);
            }
            (OnHandle::SetAppends, Kind::File(file)) => set_appends(file.settle()?, request.flag()?)?,
            (OnHandle::Seek | OnHandle::SetAppends, Kind::Folder { .. }) => {}
            (OnHandle::Resize, Kind::File(file)) => file.settle()?.set_len(request.number()?)?,
            (OnHandle::LockWhole, Kind::File(file)) => locks::lock_whole(file.settle()?, request)?,
            (OnHandle::LockWhole, Kind::Folder { locked, .. }) => {
                let (folder, name) = grants.within(path).ok_or(Errno::BADF)?;
                let file = locked.take().map_or_else(|| folder.open(name).map(cap_std::fs::File::into_std), Ok)?;
                locks::lock_whole(locked.insert(file), request)?;
            }
            (OnHandle::LockRange, Kind::File(file)) => locks::lock_range(file.settle()?, request, reply)?,
            (OnHandle::LockRange, Kind::Folder { .. }) => return Err(Errno::NOLCK.into()),
            (OnHandle::NextEntry, Kind::Folder { entries, .. }) => {
                if request.flag()? {
                    let (folder, name) = grants.within(path).ok_or(Errno::BADF)?;
                    *entries = Some(folder.read_dir(name)?);
                }
                if let Some(entry) = entries.as_mut().and_then(Iterator::next).transpose()? {
                    // An entry may have gone since the folder was read.
                    let found = entry.metadata().map(|it| [inode_of(&it), mode_of(&it) / MODES_IN_A_TYPE]);
                    reply.numbers(found.unwrap_or([1, 0]));
                    reply.last_text(entry.file_name());
                }
            }
            (OnHandle::NextEntry, Kind::File(_)) => return Err(Errno::NOTDIR.into()),
            (_, Kind::Folder { .. }) => return Err(Errno::ISDIR.into()),
        }
        Ok(())
    }
}

#[cfg(unix)]
fn set_appends(file: &File, appends: bool) -> io::Result<()> {
    let mut flags = rustix::fs::fcntl_getfl(file)?;
    flags.set(rustix::fs::OFlags::APPEND, appends);
    Ok(rustix::fs::fcntl_setfl(file, flags)?)
}

#[cfg(not(unix))]
fn set_appends(_: &File, _: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
