//! The tree of paths that a deck sees: the granted folders, each at its own path, and nothing else.
//!
//! This module only chooses a granted folder and a path within it. cap-std follows that path, and never leaves the
//! folder, so a mistake here can reach nothing that was not granted.

use super::FileNotice;
use super::errno::{Errno, Failure};
use super::request::PATH_MAX;
use crate::error::{Error, Result};
use crate::options::Mount;
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::{Component, Path, PathBuf};
use std::{env, io};

/// Where a deck with no grant starts, as it does with no host.
const OWN_FOLDER: &str = "/deck";
/// A working folder and a path from it.
pub const LONGEST_PLACE: usize = 2 * PATH_MAX;
const TEMPORARY_FOLDER: &str = "/tmp";
const MOST_RESERVED_NAMES: usize = 1 << 20;
const LONGEST_TEMPORARY_PATH: usize = "/tmp/".len() + 255;
/// Libraries look for these and do without them, so the user is not told of them.
const PROBED_FOLDERS: [&str; 3] = ["/tmp", "/var/tmp", "/usr/tmp"];
const PROBED_TREES: [&str; 2] = ["/proc", "/sys"];

struct Grant {
    /// From the deck's root.
    path: PathBuf,
    folder: Dir,
}

pub struct Grants {
    grants: Vec<Grant>,
    start: PathBuf,
    pub working: PathBuf,
    /// The hashes of the paths of temporary files, which take little room however long those are.
    reserved: HashSet<u64>,
    last: Option<Wanted>,
}

/// A path as the user would give it, and how it fared.
struct Wanted {
    path: PathBuf,
    is_folder: bool,
    refusal: Option<Refusal>,
}

enum Refusal {
    NotGranted,
    LeadsOut,
}

/// Where a path has led.
pub struct Place {
    /// From the deck's root, with no `..`.
    pub path: PathBuf,
    /// What followed its last name, where that makes it a folder's.
    pub ending: Option<&'static str>,
}

impl Grants {
    /// Whether the deck has changed its working folder.
    pub fn has_moved(&self) -> bool {
        self.working != self.start
    }

    pub fn open(mounts: &[Mount]) -> Result<Grants> {
        let start = match mounts {
            [] => OWN_FOLDER.into(),
            // As with wasmtime, `--dir data::/` makes that the working folder.
            _ if mounts.iter().all(|mount| mount.guest.is_some()) => "/".into(),
            _ => env::current_dir().map_err(Error::cannot("find", Path::new(".")))?,
        };
        let mut grants = Vec::new();
        for mount in mounts {
            grants.extend(grants_of(mount, &start).map_err(Error::cannot("grant the folder", &mount.host))?);
        }
        Ok(Grants { grants, working: start.clone(), start, reserved: HashSet::new(), last: None })
    }

    /// The innermost granted folder that holds a path, and the path within that.
    pub fn within(&self, path: &Path) -> Option<(&Dir, PathBuf)> {
        let holders = self.grants.iter().filter_map(|grant| Some((grant, path.strip_prefix(&grant.path).ok()?)));
        let (grant, rest) = holders.max_by_key(|(grant, _)| grant.path.as_os_str().len())?;
        Some((&grant.folder, if rest.as_os_str().is_empty() { ".".into() } else { rest.into() }))
    }

    /// Whether a path is on the way to a granted folder or to the first working one. Programs walk through those.
    pub fn is_on_the_way(&self, path: &Path) -> bool {
        let mut ends = self.grants.iter().map(|grant| &grant.path).chain([&self.start]);
        self.within(path).is_none() && ends.any(|end| end.starts_with(path))
    }

    /// Follows `text` from a folder, or else from the working one.
    pub fn locate(&mut self, from: Option<&Path>, text: &Path) -> std::result::Result<Place, Failure> {
        let from = from.unwrap_or(&self.working);
        let as_given = if from == self.start { text.into() } else { from.join(text) };
        let shown =
            as_given.strip_prefix(&self.start).ok().filter(|it| !it.as_os_str().is_empty()).unwrap_or(&as_given);
        self.last = Some(Wanted { path: shown.into(), is_folder: false, refusal: None });

        let mut path = from.to_owned();
        for component in text.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => {
                    // The working folder has no links on its way, and may be one that only the deck's memory has.
                    if !self.working.starts_with(&path) {
                        path = self.real_folder(&path)?;
                    }
                    path.pop();
                }
                _ => path.push(component),
            }
        }
        if path.as_os_str().len() >= LONGEST_PLACE {
            return Err(Errno::NAMETOOLONG.into());
        }
        let ending = match text.as_os_str().as_encoded_bytes().rsplit(|&byte| byte == b'/').next() {
            Some(b"") => Some(""),
            Some(b"." | b"..") => Some("."),
            _ => None,
        };
        Ok(Place { path, ending })
    }

    /// The granted folder of a place, and its path within that.
    pub fn reach(&mut self, place: &Place) -> std::result::Result<(&Dir, PathBuf), Failure> {
        if self.within(&place.path).is_none() {
            return Err(self.refuse(&place.path));
        }
        let (folder, mut name) = self.within(&place.path).expect("it has just been found");
        // Such an ending follows a link, and asks for a folder, also where cap-std would pass over it.
        match place.ending.map(|_| folder.metadata(&name)) {
            Some(Ok(status)) if !status.is_dir() => return Err(Errno::NOTDIR.into()),
            Some(Err(cause)) if cause.kind() != io::ErrorKind::NotFound => return Err(cause.into()),
            _ => {}
        }
        name.extend(place.ending);
        Ok((folder, name))
    }

    pub fn leave_to_deck(&mut self) -> Failure {
        self.last = None;
        Failure::InMemory
    }

    fn refuse(&mut self, path: &Path) -> Failure {
        if self.is_reserved(path) {
            return self.leave_to_deck();
        }
        let is_probe =
            PROBED_TREES.iter().any(|tree| path.starts_with(tree)) || PROBED_FOLDERS.map(Path::new).contains(&path);
        if let Some(last) = self.last.as_mut().filter(|last| !is_probe || last.is_folder) {
            last.refusal = Some(Refusal::NotGranted);
        }
        Errno::NOENT.into()
    }

    /// The same path with no links in it.
    pub fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let Some((folder, name)) = self.within(path) else { return Ok(path.into()) };
        let root = path.ancestors().nth(name.components().filter(|&it| it != Component::CurDir).count());
        Ok(root.unwrap_or(path).join(folder.canonicalize(name)?).components().collect())
    }

    /// The same path with no links before its last name, where they can be followed.
    pub fn real_name(&self, path: PathBuf) -> PathBuf {
        let real = path.parent().and_then(|parent| Some(self.real_path(parent).ok()?.join(path.file_name()?)));
        real.unwrap_or(path)
    }

    pub fn real_folder(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some((folder, name)) = self.within(path) {
            folder.open_dir(name)?;
        }
        self.real_path(path)
    }

    /// The working folder's path among the files in the deck's memory, where the first one is [`OWN_FOLDER`].
    pub fn working_in_memory(&self) -> PathBuf {
        self.working.strip_prefix(&self.start).map_or(self.working.clone(), |rest| Path::new(OWN_FOLDER).join(rest))
    }

    /// The reverse, for a folder that the deck has entered in its memory. It need not exist here.
    pub fn follow_deck(&mut self, in_memory: &Path) -> std::result::Result<(), Errno> {
        let path = Path::new("/").join(in_memory);
        let path = without_dots(&path.strip_prefix(OWN_FOLDER).map_or(path.clone(), |rest| self.start.join(rest)));
        if path.as_os_str().len() >= LONGEST_PLACE {
            return Err(Errno::NAMETOOLONG);
        }
        self.working = path;
        Ok(())
    }

    /// Leaves a name in /tmp to the deck, unless that is granted.
    pub fn reserve(&mut self, path: &Path) {
        if path.parent() == Some(TEMPORARY_FOLDER.as_ref()) && self.reserved.len() < MOST_RESERVED_NAMES {
            self.reserved.insert(self.reserved.hasher().hash_one(path.as_os_str().as_encoded_bytes()));
        }
    }

    /// Programs also add to a temporary name, as in `name.c` or `name-journal`.
    fn is_reserved(&self, path: &Path) -> bool {
        let bytes = path.as_os_str().as_encoded_bytes();
        let starts = (0..=bytes.len().min(LONGEST_TEMPORARY_PATH)).map(|length| &bytes[..length]);
        starts.map(|start| self.reserved.hasher().hash_one(start)).any(|hash| self.reserved.contains(&hash))
    }

    pub fn note_folder(&mut self) {
        self.last.iter_mut().for_each(|last| last.is_folder = true);
    }

    pub fn note_escape(&mut self) {
        self.last.iter_mut().for_each(|last| last.refusal = Some(Refusal::LeadsOut));
    }

    /// What the user should hear of the last path, which the deck has failed to find or else writes in its memory.
    pub fn explain(&mut self, is_in_memory: bool) -> Option<FileNotice> {
        let Wanted { path, is_folder, refusal } = self.last.take()?;
        let is_below = path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
        let folder = match path.parent() {
            _ if is_below => ".".into(),
            Some(parent) if !is_folder && path.file_name().is_some() => parent.into(),
            _ => path.clone(),
        };
        match refusal {
            _ if is_in_memory => Some(FileNotice::KeptInMemory { path, folder }),
            Some(Refusal::NotGranted) => Some(FileNotice::NotGranted { path, folder }),
            Some(Refusal::LeadsOut) => Some(FileNotice::LinkLeadsOut(path)),
            None => None,
        }
    }
}

/// A folder that keeps its own path is found by the real one, and also by any that the user is likely to type.
fn grants_of(Mount { host, guest }: &Mount, start: &Path) -> io::Result<Vec<Grant>> {
    let folder = Dir::open_ambient_dir(host, ambient_authority())?;
    let mut paths = match guest {
        Some(guest) => vec![without_dots(&start.join(guest))],
        None => {
            let real = host.canonicalize()?;
            let starts = [start.into()].into_iter().chain(env::var_os("PWD").map(PathBuf::from));
            let typed = starts.map(|start: PathBuf| without_dots(&start.join(host)));
            let mut paths = Vec::from_iter(typed.filter(|path| path.canonicalize().is_ok_and(|it| it == real)));
            paths.push(real);
            paths
        }
    };
    paths.dedup();
    paths.into_iter().map(|path| Ok(Grant { path, folder: folder.try_clone()? })).collect()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
