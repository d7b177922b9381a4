//! Archives and shared libraries of objects, and which of their members a program takes.
//!
//! An archive is what `ar` makes. A deck cannot load code, so a shared library joins the program when that is linked. It
//! is a wrapped tar file with one object for each library that it uses, and then one for itself.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{FileKind, archive};
use topdeck_backend::{Input, Level, Symbols};

use crate::{Error, Language, Source, Warning, wrapper};

/// Where a tar file says what it is.
const TAR_MAGIC: (usize, &[u8]) = (257, b"ustar  \0");

/// A program starts at one of these.
const ENTRY_POINTS: [&str; 2] = ["main", "_start"];

/// A module, whose symbols are read once for all that a link asks.
pub struct Object {
    pub input: Input,
    pub symbols: Symbols,
}

impl Object {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Result<Object, Error> {
        let input = Input { name: path.display().to_string(), bytes };
        Ok(Object { symbols: Symbols::of(&input)?, input })
    }
}

pub fn inputs(objects: Vec<Object>) -> Vec<Input> {
    objects.into_iter().map(|object| object.input).collect()
}

/// The objects that the files give a program.
#[derive(Default)]
pub struct Objects {
    /// Those that it takes in any case.
    pub taken: Vec<Object>,
    /// The members of archives and of shared libraries, in order, each with whether it is shared.
    offered: Vec<(Object, bool)>,
}

impl Objects {
    /// Adds an object, an archive or a shared library.
    pub fn add(&mut self, source: &Source, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        let is_shared = wrapper::unwrap(&source.bytes).is_some_and(|contents| is_tar(&contents));
        for member in members(source)? {
            if FileKind::parse(&*member.bytes).is_ok() {
                return Err(Error::NativeObject { file: member.path });
            }
            let object = Object::new(&member.path, member.module(warnings)?)?;
            if !is_shared && !is_archive(&source.bytes) {
                self.taken.push(object);
            } else if !is_shared
                || !self
                    .offered
                    .iter()
                    .any(|(known, was_shared)| *was_shared && known.input.bytes == object.input.bytes)
            {
                self.offered.push((object, is_shared));
            }
        }
        Ok(())
    }

    /// All of them, whether or not the program takes them.
    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.taken.iter().chain(self.offered.iter().map(|(object, _)| object))
    }

    /// The level that they were compiled for, if those that say agree. Makefiles often give it only there.
    pub fn level(&self) -> Option<Level> {
        let mut levels = self.iter().filter_map(|object| object.symbols.level);
        levels.next().filter(|&first| levels.all(|level| level == first))
    }

    /// The shared libraries, whose constructors must run first, and the program's own objects. It takes a member of an
    /// archive only for a symbol that it lacks. As with lld, their order matters only where two define one symbol.
    pub fn resolve(mut self) -> (Vec<Object>, Vec<Object>) {
        let (mut defined, mut wanted) = (BTreeSet::new(), ENTRY_POINTS.to_vec());
        for Object { symbols, .. } in &self.taken {
            defined.extend(symbols.defined.iter().map(String::as_str));
            wanted.extend(symbols.undefined.iter().map(String::as_str));
        }
        let tables = Vec::from_iter(self.offered.iter().map(|(object, _)| &object.symbols));
        let mut is_taken = Vec::from_iter(self.offered.iter().map(|&(_, is_shared)| is_shared));
        let mut first_definitions = BTreeMap::new();
        for (index, table) in tables.iter().enumerate().rev() {
            first_definitions.extend(table.defined.iter().map(|name| (name.as_str(), index)));
            wanted.extend(table.undefined.iter().filter(|_| is_taken[index]).map(String::as_str));
        }
        while let Some(name) = wanted.pop() {
            if let Some(&index) = first_definitions.get(name).filter(|&&it| !is_taken[it] && !defined.contains(name)) {
                is_taken[index] = true;
                defined.extend(tables[index].defined.iter().map(String::as_str));
                wanted.extend(tables[index].undefined.iter().map(String::as_str));
            }
        }
        let mut libraries = Vec::new();
        for ((object, is_shared), _) in self.offered.into_iter().zip(is_taken).filter(|&(_, is_taken)| is_taken) {
            (if is_shared { &mut libraries } else { &mut self.taken }).push(object);
        }
        (libraries, self.taken)
    }
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(TAR_MAGIC.0..).is_some_and(|rest| rest.starts_with(TAR_MAGIC.1))
}

/// Whether `ar` made the file.
pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&archive::MAGIC) || bytes.starts_with(&archive::THIN_MAGIC)
}

/// The objects in an archive or a shared library, or else the file itself.
pub fn members(source: &Source) -> Result<Vec<Source>, Error> {
    let Source { path, bytes, .. } = source;
    let member = |outer: &Path, (name, bytes): (PathBuf, Vec<u8>)| {
        let path = format!("{}({})", outer.display(), name.display()).into();
        Source { path, bytes, language: Language::Llvm, encoding: None }
    };
    let files = match is_archive(bytes) {
        true => {
            archive_members(path, bytes).map_err(Error::reading(path))?.into_iter().map(|it| member(path, it)).collect()
        }
        false => vec![source.clone()],
    };
    let mut objects = Vec::new();
    for mut file in files {
        file.bytes = wrapper::unwrap(&file.bytes).unwrap_or(file.bytes);
        if is_tar(&file.bytes) {
            let found = library_members(&file.bytes).map_err(Error::reading(&file.path))?;
            objects.extend(found.into_iter().map(|it| member(&file.path, it)));
        } else {
            objects.push(file);
        }
    }
    Ok(objects)
}

fn archive_members(path: &Path, bytes: &[u8]) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let members = ArchiveFile::parse(bytes).map_err(io::Error::other)?.members();
    let read = |member: object::Result<object::read::archive::ArchiveMember>| {
        let member = member.map_err(io::Error::other)?;
        let name = PathBuf::from(&*String::from_utf8_lossy(member.name()));
        let contents = match member.is_thin() {
            true => topdeck_text::read(&path.with_file_name(&name))?,
            false => member.data(bytes).map_err(io::Error::other)?.into(),
        };
        Ok((name, contents))
    };
    members.map(read).collect()
}

fn library_members(bytes: &[u8]) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let read = |entry: io::Result<tar::Entry<_>>| {
        let (mut entry, mut contents) = (entry?, Vec::new());
        entry.read_to_end(&mut contents)?;
        Ok((entry.path()?.into(), contents))
    };
    tar::Archive::new(bytes).entries()?.map(read).collect()
}

/// One object or one shared library, of these objects and of what they need from these archives.
pub fn join(sources: &[Source], is_shared: bool, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
    let (mut objects, mut library) = (Objects::default(), tar::Builder::new(Vec::new()));
    sources.iter().try_for_each(|source| objects.add(source, warnings))?;
    let (libraries, own) = objects.resolve();
    let (mut libraries, own) = (inputs(libraries), inputs(own));
    if !is_shared {
        return Ok(wrapper::wrap(topdeck_backend::join(&own, false)?));
    }
    if let Some(Input { name, .. }) = own.first() {
        libraries.push(Input { name: name.clone(), bytes: topdeck_backend::join(&own, true)? });
    }
    for Input { name, bytes } in libraries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        let name = Path::new(&name).file_name().unwrap_or("object".as_ref());
        library.append_data(&mut header, name, &*bytes).map_err(Error::Temporary)?;
    }
    library.into_inner().map(wrapper::wrap).map_err(Error::Temporary)
}
