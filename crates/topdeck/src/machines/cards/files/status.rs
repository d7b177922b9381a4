//! What `stat` is told of a file: its device, inode, mode, links and size, and then three times.

use cap_std::fs::{Metadata, Permissions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;

pub use system::*;

const S_IFDIR: u64 = 0o40000;

/// For a folder that can only be passed through. They tell nothing of the host's.
pub fn numbers_on_the_way(path: &Path) -> Vec<u64> {
    vec![0, made_up_inode(path), S_IFDIR | 0o111, 1]
}

fn made_up_inode(identity: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(identity)
}

#[cfg(unix)]
mod system {
    use super::*;
    use cap_std::fs::{MetadataExt, PermissionsExt};

    pub fn inode_of(status: &Metadata) -> u64 {
        status.ino()
    }

    pub fn mode_of(status: &Metadata) -> u64 {
        status.mode().into()
    }

    pub fn with_mode(mut permissions: Permissions, mode: u64) -> Permissions {
        permissions.set_mode(mode as u32);
        permissions
    }

    /// Device 0 is the deck's memory.
    pub fn numbers_of(it: &Metadata) -> Vec<u64> {
        let times = [it.atime(), it.atime_nsec(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
        [&[it.dev().max(1), it.ino(), mode_of(it), it.nlink(), it.len()][..], &times.map(i64::cast_unsigned)].concat()
    }
}

#[cfg(not(unix))]
mod system {
    use super::*;

    pub fn inode_of(status: &Metadata) -> u64 {
        made_up_inode(status.created().ok().map(|time| time.into_std()))
    }

    pub fn mode_of(status: &Metadata) -> u64 {
        let kind = if status.is_dir() {
            S_IFDIR | 0o111
        } else if status.is_symlink() {
            0o120000
        } else {
            0o100000
        };
        kind | if status.permissions().readonly() { 0o444 } else { 0o644 }
    }

    pub fn with_mode(mut permissions: Permissions, mode: u64) -> Permissions {
        permissions.set_readonly(mode & 0o200 == 0);
        permissions
    }

    pub fn numbers_of(it: &Metadata) -> Vec<u64> {
        let since =
            it.modified().ok().and_then(|time| time.into_std().duration_since(std::time::SystemTime::UNIX_EPOCH).ok());
        let time = since.map_or([0, 0], |since| [since.as_secs(), since.subsec_nanos().into()]);
        [&[1, inode_of(it), mode_of(it), 1, it.len()][..], &time, &time, &time].concat()
    }
}
