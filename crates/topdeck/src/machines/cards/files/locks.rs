//! Locks on granted files. They are topdeck's own, so other processes meet them as they would a native program's.
//!
//! None waits here. The deck tries again between sleeps, which a signal or Ctrl-C can end.

use super::errno::Errno;
use super::request::{Reply, Request};
use std::fs::File;
use std::io;

// As the C library's headers have them.
const LOCK_SH: u64 = 1;
const LOCK_EX: u64 = 2;
const LOCK_UN: u64 = 8;

/// `flock`
pub fn lock_whole(file: &File, request: &mut Request) -> Result<(), Errno> {
    Ok(match request.number()? {
        LOCK_SH => file.try_lock_shared().map_err(io::Error::from),
        LOCK_EX => file.try_lock().map_err(io::Error::from),
        LOCK_UN => file.unlock(),
        _ => return Err(Errno::INVAL),
    }?)
}

/// `fcntl`. The system drops these locks when any descriptor of the file is closed, so no handle's is ever duplicated.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn lock_range(file: &File, request: &mut Request, reply: &mut Reply) -> Result<(), Errno> {
    use std::os::fd::AsRawFd;
    // In the order of the C library's numbers.
    let kinds = [libc::F_RDLCK, libc::F_WRLCK, libc::F_UNLCK].map(|kind| kind as libc::c_short);
    let origins = [libc::SEEK_SET, libc::SEEK_CUR, libc::SEEK_END].map(|origin| origin as libc::c_short);
    let choose = |choices: [_; 3], number| choices.into_iter().zip(0..).find(|it| it.1 == number).ok_or(Errno::INVAL);
    let offset = |number: u64| libc::off_t::try_from(i128::from(number.cast_signed())).or(Err(Errno::INVAL));

    let only_tests = request.flag()?;
    // SAFETY: it holds only integers. Systems differ in which others it has.
    let mut lock: libc::flock = unsafe { std::mem::zeroed() };
    (lock.l_type, lock.l_whence) = (choose(kinds, request.number()?)?.0, choose(origins, request.number()?)?.0);
    (lock.l_start, lock.l_len) = (offset(request.number()?)?, offset(request.number()?)?);
    let command = if only_tests { libc::F_GETLK } else { libc::F_SETLK };
    // SAFETY: the descriptor is open, and both commands take a pointer to this structure.
    if unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut lock) } < 0 {
        return Err(io::Error::last_os_error().into());
    }
    let kind = kinds.iter().position(|&kind| kind == lock.l_type).ok_or(Errno::IO)?;
    reply.numbers([kind as u64, lock.l_start as u64, lock.l_len as u64, lock.l_pid as u64]);
    Ok(())
}

#[cfg(not(unix))]
pub fn lock_range(_: &File, _: &mut Request, _: &mut Reply) -> Result<(), Errno> {
    Err(Errno::NOLCK)
}
