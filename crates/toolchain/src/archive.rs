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

/// The objects that the files give a program.
#[derive(Default)]
pub struct Objects {
    /// Those that it takes in any case.
    pub taken: Vec<Input>,
    /// The members of archives and of shared libraries, in order, each with whether it is shared.
    offered: Vec<(Input, bool)>,
}

impl Objects {
    /// Adds an object, an archive or a shared library.
    pub fn add(&mut self, source: &Source, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        let is_shared = wrapper::unwrap(&source.bytes).is_some_and(|contents| is_tar(&contents));
        for member in members(source)? {
            if FileKind::parse(&*member.bytes).is_ok() {
                return Err(Error::NativeObject { file: member.path });
            }
            let object = Input { name: member.path.display().to_string(), bytes: member.module(warnings)? };
            if !is_shared && !is_archive(&source.bytes) {
                self.taken.push(object);
            } else if !is_shared
                || !self.offered.iter().any(|(known, was_shared)| *was_shared && known.bytes == object.bytes)
            {
                self.offered.push((object, is_shared));
            }
        }
        Ok(())
    }

    /// All of them, to find their target by.
    pub fn iter(&self) -> impl Iterator<Item = &Input> {
        self.taken.iter().chain(self.offered.iter().map(|(object, _)| object))
    }

    /// The shared libraries, whose constructors must run first, and the program's own objects. It takes a member of an
    /// archive only for a symbol that it lacks. As with lld, their order matters only where two define one symbol.
    pub fn resolve(mut self) -> Result<(Vec<Input>, Vec<Input>), Error> {
        if self.offered.is_empty() {
            return Ok((Vec::new(), self.taken));
        }
        let (mut defined, mut wanted) = (BTreeSet::new(), ENTRY_POINTS.map(String::from).to_vec());
        for object in &self.taken {
            let symbols = Symbols::of(object)?;
            defined.extend(symbols.defined);
            wanted.extend(symbols.undefined);
        }
        let tables = self.offered.iter().map(|(object, _)| Symbols::of(object)).collect::<Result<Vec<_>, _>>()?;
        let mut is_taken = Vec::from_iter(self.offered.iter().map(|&(_, is_shared)| is_shared));
        let mut first_definitions = BTreeMap::new();
        for (index, table) in tables.iter().enumerate().rev() {
            first_definitions.extend(table.defined.iter().map(|name| (name, index)));
            wanted.extend(table.undefined.iter().filter(|_| is_taken[index]).cloned());
        }
        while let Some(name) = wanted.pop() {
            if let Some(&index) = first_definitions.get(&name).filter(|&&it| !is_taken[it] && !defined.contains(&name))
            {
                is_taken[index] = true;
                defined.extend(tables[index].defined.iter().cloned());
                wanted.extend(tables[index].undefined.iter().cloned());
            }
        }
        let mut libraries = Vec::new();
        for ((object, is_shared), _) in self.offered.into_iter().zip(is_taken).filter(|&(_, is_taken)| is_taken) {
            (if is_shared { &mut libraries } else { &mut self.taken }).push(object);
        }
        Ok((libraries, self.taken))
    }
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(TAR_MAGIC.0..).is_some_and(|rest| rest.starts_with(TAR_MAGIC.1))
}

fn is_archive(bytes: &[u8]) -> bool {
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
    let (mut libraries, own) = objects.resolve()?;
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

/// The level that the objects were compiled for, if those that say agree. Makefiles often give it only there.
pub fn level_of(sources: &[Source]) -> Option<Level> {
    let objects = sources.iter().filter(|source| source.language == Language::Llvm).flat_map(members).flatten();
    let bitcode = objects.filter(Source::is_bitcode).map(|object| Input { name: String::new(), bytes: object.bytes });
    let mut levels = bitcode.filter_map(|object| Symbols::of(&object).ok()?.level);
    levels.next().filter(|&first| levels.all(|level| level == first))
}
