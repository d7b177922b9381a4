//! The requests that name a path.

use super::buffered::Buffered;
use super::errno::{Errno, Failure};
use super::grants::{Grants, LONGEST_PLACE, Place};
use super::handles::{Handle, Handles, Kind};
use super::request::{OnPath, Reply, Request};
use super::status::{numbers_of, numbers_on_the_way, with_mode};
use cap_fs_ext::{DirExt, SystemTimeSpec};
use cap_std::fs::{Dir, DirBuilder, Metadata, OpenOptions};
#[cfg(unix)]
use cap_std::fs::{DirBuilderExt, OpenOptionsExt};
use std::fs::{File, FileTimes};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

// As the C library's headers have them.
const O_ACCMODE: u64 = 3;
const O_RDONLY: u64 = 0;
const O_WRONLY: u64 = 1;
const O_CREAT: u64 = 0x40;
const O_EXCL: u64 = 0x80;
const O_TRUNC: u64 = 0x200;
const O_APPEND: u64 = 0x400;
const O_DIRECTORY: u64 = 0x10000;
const O_NOFOLLOW: u64 = 0x20000;
const UTIME_NOW: u64 = 0x3fff_ffff;
const UTIME_OMIT: u64 = 0x3fff_fffe;
const NO_HANDLE: u64 = 4095;
/// A deck cannot make a file that runs as its owner.
const PERMISSIONS: u64 = 0o777;

type Result<T> = std::result::Result<T, Failure>;

struct Paths<'a> {
    request: &'a mut Request,
    grants: &'a mut Grants,
    handles: &'a mut Handles,
}

/// What a path names, where that may be the file of a handle.
enum Target {
    Place(Place),
    File(u64),
}

/// The same, once it is known to be granted.
enum Subject<'a> {
    File(&'a mut File),
    Named(&'a Dir, PathBuf),
}

pub fn carry_out(
    operation: OnPath,
    request: &mut Request,
    reply: &mut Reply,
    grants: &mut Grants,
    handles: &mut Handles,
) -> Result<()> {
    let mut paths = Paths { request, grants, handles };
    match operation {
        OnPath::Open => reply.numbers([paths.open()?]),
        OnPath::Status => reply.numbers(paths.status()?),
        OnPath::SetMode => paths.set_mode()?,
        OnPath::SetTimes => paths.set_times()?,
        OnPath::MakeFolder => paths.make_folder()?,
        OnPath::Remove => {
            let is_folder = paths.request.flag()?;
            let (folder, name) = paths.named()?;
            if is_folder { folder.remove_dir(name)? } else { remove_file(folder, &name)? }
        }
        OnPath::Rename => paths.rename()?,
        OnPath::Link => _ = paths.with_two(|from, old, to, new| from.hard_link(old, to, new))?,
        OnPath::Symlink => {
            let target = paths.request.text()?;
            let (folder, name) = paths.named()?;
            symlink(&target, folder, &name)?;
        }
        OnPath::ReadLink => {
            let place = paths.place()?;
            if paths.grants.is_on_the_way(&place.path) {
                return Err(Errno::INVAL.into());
            }
            let (folder, name) = paths.grants.reach(&place)?;
            reply.last_text(folder.read_link_contents(name)?);
        }
        OnPath::RealPath => {
            let path = paths.passable()?;
            reply.last_text(paths.grants.real_path(&path)?);
        }
        OnPath::EnterFolder => {
            let path = paths.passable()?;
            paths.grants.working = paths.grants.real_folder(&path)?;
            reply.last_names(&paths.grants.working_in_memory());
        }
        OnPath::MakeParents => {
            let (folder, name) = paths.named()?;
            name.parent().map_or(Ok(()), |parent| folder.create_dir_all(parent))?;
        }
    }
    Ok(())
}

impl Paths<'_> {
    fn place(&mut self) -> Result<Place> {
        let (start, text) = (self.request.number()?, self.request.text()?);
        self.place_from(start, &text)
    }

    fn place_from(&mut self, start: u64, text: &Path) -> Result<Place> {
        match start {
            0 => self.grants.locate(None, text),
            NO_HANDLE => Err(self.grants.leave_to_deck()),
            _ => match self.handles.get(start)? {
                Handle { path, kind: Kind::Folder { .. } } => self.grants.locate(Some(path), text),
                Handle { kind: Kind::File(_), .. } => Err(Errno::NOTDIR.into()),
            },
        }
    }

    fn named(&mut self) -> Result<(&Dir, PathBuf)> {
        let place = self.place()?;
        self.grants.reach(&place)
    }

    /// A path that is granted, or is on the way to one that is.
    fn passable(&mut self) -> Result<PathBuf> {
        let place = self.place()?;
        if !self.grants.is_on_the_way(&place.path) {
            self.grants.reach(&place)?;
        }
        Ok(place.path)
    }

    fn target(&mut self) -> Result<Target> {
        let (start, text) = (self.request.number()?, self.request.text()?);
        let is_file = text.as_os_str().is_empty() && self.handles.file(start).is_ok();
        if is_file { Ok(Target::File(start)) } else { self.place_from(start, &text).map(Target::Place) }
    }

    fn subject_of(&mut self, target: Target) -> Result<Subject<'_>> {
        match target {
            Target::Place(place) => self.grants.reach(&place).map(|(folder, name)| Subject::Named(folder, name)),
            Target::File(handle) => Ok(Subject::File(self.handles.file(handle)?.settle()?)),
        }
    }

    fn subject(&mut self) -> Result<Subject<'_>> {
        let target = self.target()?;
        self.subject_of(target)
    }

    /// Gives the two paths as they were from the deck's root.
    fn with_two(&mut self, act: impl Fn(&Dir, &Path, &Dir, &Path) -> io::Result<()>) -> Result<[PathBuf; 2]> {
        let mut owned = || -> Result<_> {
            let place = self.place()?;
            let (folder, name) = self.grants.reach(&place)?;
            Ok((folder.try_clone()?, name, self.grants.real_name(place.path)))
        };
        let first = owned();
        if let Err(failure @ (Failure::Errno(_) | Failure::LeadsOut)) = first {
            return Err(failure);
        }
        match (first, owned()) {
            (Ok((from, old, old_path)), Ok((to, new, new_path))) => {
                act(&from, &old, &to, &new)?;
                Ok([old_path, new_path])
            }
            (Ok(_), Err(Failure::InMemory)) | (Err(_), Ok(_)) => Err(Errno::XDEV.into()),
            (_, Err(failure)) => Err(failure),
        }
    }

    /// Open folders and the working one are known by their paths, which must move with them.
    fn rename(&mut self) -> Result<()> {
        let [old, new] = self.with_two(|from, old, to, new| from.rename(old, to, new))?;
        for path in self.handles.paths().chain([&mut self.grants.working]) {
            let moved = path.strip_prefix(&old).ok().map(|rest| PathBuf::from_iter(new.iter().chain(rest)));
            if let Some(moved) = moved.filter(|it| it.as_os_str().len() < LONGEST_PLACE) {
                *path = moved;
            }
        }
        Ok(())
    }

    fn open(&mut self) -> Result<u64> {
        let (flags, mode, place) = (self.request.number()?, self.request.number()?, self.place()?);
        if flags & O_DIRECTORY != 0 {
            self.grants.note_folder();
        }
        let (folder, name) = self.grants.reach(&place)?;
        let handle = self.handles.add(|| Ok(Handle { kind: open(folder, &name, flags, mode)?, path: place.path }))?;
        if let Handle { path, kind: Kind::Folder { .. } } = self.handles.get(handle)?
            && let Ok(real) = self.grants.real_path(path)
        {
            *path = real;
        }
        Ok(handle)
    }

    fn status(&mut self) -> Result<Vec<u64>> {
        let (follows_link, target) = (self.request.flag()?, self.target()?);
        if let Target::Place(place) = &target
            && self.grants.is_on_the_way(&place.path)
        {
            return Ok(numbers_on_the_way(&place.path));
        }
        let follows_link = follows_link || matches!(&target, Target::Place(place) if place.ending.is_some());
        let status = match self.subject_of(target)? {
            Subject::File(file) => Metadata::from_file(file)?,
            Subject::Named(folder, name) if follows_link => folder.metadata(name)?,
            Subject::Named(folder, name) => folder.symlink_metadata(name)?,
        };
        Ok(numbers_of(&status))
    }

    fn set_mode(&mut self) -> Result<()> {
        let mode = self.request.number()? & PERMISSIONS;
        Ok(match self.subject()? {
            Subject::File(file) => {
                file.set_permissions(with_mode(Metadata::from_file(file)?.permissions(), mode).into_std(file)?)
            }
            Subject::Named(folder, name) => {
                folder.set_permissions(&name, with_mode(folder.metadata(&name)?.permissions(), mode))
            }
        }?)
    }

    fn time(&mut self) -> Result<Option<SystemTime>> {
        let (seconds, nanoseconds) = (self.request.number()?.cast_signed(), self.request.number()?);
        let (epoch, whole) = (SystemTime::UNIX_EPOCH, Duration::from_secs(seconds.unsigned_abs()));
        let time = match nanoseconds {
            UTIME_OMIT => return Ok(None),
            UTIME_NOW => Some(SystemTime::now()),
            0..1_000_000_000 => {
                let second = if seconds < 0 { epoch.checked_sub(whole) } else { epoch.checked_add(whole) };
                second.and_then(|second| second.checked_add(Duration::from_nanos(nanoseconds)))
            }
            _ => None,
        };
        Ok(Some(time.ok_or(Errno::INVAL)?))
    }

    fn set_times(&mut self) -> Result<()> {
        let (follows_link, accessed, modified) = (self.request.flag()?, self.time()?, self.time()?);
        let [accessed_spec, modified_spec] = [accessed, modified]
            .map(|time| time.map(|it| SystemTimeSpec::Absolute(cap_std::time::SystemTime::from_std(it))));
        Ok(match self.subject()? {
            Subject::Named(folder, name) if follows_link => folder.set_times(name, accessed_spec, modified_spec),
            Subject::Named(folder, name) => folder.set_symlink_times(name, accessed_spec, modified_spec),
            Subject::File(file) => {
                let times = accessed.into_iter().fold(FileTimes::new(), FileTimes::set_accessed);
                file.set_times(modified.into_iter().fold(times, FileTimes::set_modified))
            }
        }?)
    }

    fn make_folder(&mut self) -> Result<()> {
        let (mode, place) = (self.request.number()? & PERMISSIONS, self.place()?);
        if self.grants.is_on_the_way(&place.path) {
            return Err(Errno::EXIST.into());
        }
        let (folder, name) = self.grants.reach(&place)?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        builder.mode(mode as u32);
        Ok(folder.create_dir_with(name, &builder)?)
    }
}

fn open(folder: &Dir, name: &Path, flags: u64, mode: u64) -> Result<Kind> {
    let (has, access) = (|flag| flags & flag != 0, flags & O_ACCMODE);
    let (writes, is_exclusive) = (access != O_RDONLY, has(O_CREAT) && has(O_EXCL));
    if has(O_NOFOLLOW) && !is_exclusive && folder.symlink_metadata(name).is_ok_and(|it| it.is_symlink()) {
        return Err(if has(O_DIRECTORY) { Errno::NOTDIR } else { Errno::LOOP }.into());
    }
    let existing = match folder.metadata(name) {
        _ if is_exclusive => None,
        Err(cause) if cause.kind() == ErrorKind::NotFound && has(O_CREAT) => None,
        status => Some(status?),
    };
    if existing.as_ref().is_some_and(Metadata::is_dir) {
        return if writes || has(O_CREAT) {
            Err(Errno::ISDIR.into())
        } else {
            Ok(Kind::Folder { entries: None, locked: None })
        };
    }
    if has(O_DIRECTORY) {
        return Err(Errno::NOTDIR.into());
    }
    // Rust makes a file only to write to it, and never both empties and appends.
    let (creates, appends) = (has(O_CREAT) && (writes || existing.is_none()), writes && has(O_APPEND));
    let mut options = OpenOptions::new();
    options.read(access != O_WRONLY).write(writes || creates).append(appends);
    options.create(creates).create_new(is_exclusive).truncate(writes && has(O_TRUNC) && !appends);
    #[cfg(unix)]
    options.mode((mode & PERMISSIONS) as u32);
    let file = folder.open_with(name, &options)?;
    if appends && has(O_TRUNC) && existing.is_some_and(|it| it.is_file()) {
        file.set_len(0)?;
    }
    Ok(Kind::File(Buffered::new(file.into_std())))
}

/// Only Linux itself says that a folder is one.
fn remove_file(folder: &Dir, name: &Path) -> Result<()> {
    if folder.symlink_metadata(name)?.is_dir() { Err(Errno::ISDIR.into()) } else { Ok(folder.remove_file(name)?) }
}

/// A deck cannot follow a link out, but other programs would. One that only leads down cannot, wherever it is moved.
fn symlink(target: &Path, folder: &Dir, name: &Path) -> Result<()> {
    match target.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)) {
        #[cfg(unix)]
        true => Ok(folder.symlink(target, name)?),
        _ => Err(Errno::PERM.into()),
    }
}
