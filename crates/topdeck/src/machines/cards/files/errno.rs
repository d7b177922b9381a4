//! Why a request fails, in Linux's numbers, which are the C library's on every host.

use std::io::{self, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(u8);

impl Errno {
    pub const PERM: Errno = Errno(1);
    pub const NOENT: Errno = Errno(2);
    pub const IO: Errno = Errno(5);
    pub const BADF: Errno = Errno(9);
    pub const AGAIN: Errno = Errno(11);
    pub const ACCES: Errno = Errno(13);
    pub const BUSY: Errno = Errno(16);
    pub const EXIST: Errno = Errno(17);
    pub const XDEV: Errno = Errno(18);
    pub const NOTDIR: Errno = Errno(20);
    pub const ISDIR: Errno = Errno(21);
    pub const INVAL: Errno = Errno(22);
    pub const MFILE: Errno = Errno(24);
    pub const FBIG: Errno = Errno(27);
    pub const NOSPC: Errno = Errno(28);
    pub const SPIPE: Errno = Errno(29);
    pub const ROFS: Errno = Errno(30);
    pub const NAMETOOLONG: Errno = Errno(36);
    pub const NOLCK: Errno = Errno(37);
    pub const NOSYS: Errno = Errno(38);
    pub const NOTEMPTY: Errno = Errno(39);
    pub const LOOP: Errno = Errno(40);
    pub const NOTSUP: Errno = Errno(95);
}

impl From<Errno> for u64 {
    fn from(errno: Errno) -> u64 {
        errno.0.into()
    }
}

impl From<io::Error> for Errno {
    fn from(cause: io::Error) -> Errno {
        let own = cause.raw_os_error().filter(|_| cfg!(target_os = "linux")).and_then(|number| number.try_into().ok());
        own.map(Errno).unwrap_or_else(|| match cause.kind() {
            ErrorKind::NotFound => Errno::NOENT,
            ErrorKind::PermissionDenied => Errno::ACCES,
            ErrorKind::WouldBlock => Errno::AGAIN,
            ErrorKind::AlreadyExists => Errno::EXIST,
            ErrorKind::NotADirectory => Errno::NOTDIR,
            ErrorKind::IsADirectory => Errno::ISDIR,
            ErrorKind::DirectoryNotEmpty => Errno::NOTEMPTY,
            ErrorKind::InvalidInput => Errno::INVAL,
            ErrorKind::InvalidFilename => Errno::NAMETOOLONG,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Errno::NOSPC,
            ErrorKind::FileTooLarge => Errno::FBIG,
            ErrorKind::NotSeekable => Errno::SPIPE,
            ErrorKind::ReadOnlyFilesystem => Errno::ROFS,
            ErrorKind::ResourceBusy => Errno::BUSY,
            ErrorKind::CrossesDevices => Errno::XDEV,
            ErrorKind::Unsupported => Errno::NOTSUP,
            _ => Errno::IO,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Errno(Errno),
    /// The path is for the deck to look up among the files in its memory.
    InMemory,
    /// A link leads out of its granted folder.
    LeadsOut,
}

impl From<Errno> for Failure {
    fn from(errno: Errno) -> Failure {
        Failure::Errno(errno)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Failure {
        // cap-std's own refusal, unlike the system's, has no number.
        let is_escape = cause.kind() == ErrorKind::PermissionDenied && cause.raw_os_error().is_none();
        if is_escape { Failure::LeadsOut } else { Failure::Errno(cause.into()) }
    }
}
