//! Arguments, an environment and files that go into the cards. They become a module whose variables replace the C
//! library's empty ones, so a program that never looks at them pays no card.

use super::strings;
use crate::error::{Error, Result};
use crate::options::{CompilerOptions, Mount};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};
use topdeck_machine::MAX_CARDS;

/// The most cards for a word of eight bytes: nine digits, a store and an advance of the address.
const CARDS_A_WORD: u64 = 33;
/// A name takes a cell for each byte, and its size another.
const CARDS_A_CELL: u64 = 12;
const SIZE_OF_A_FOLDER: u32 = u32::MAX;
/// Where the deck's relative paths start, and what else it has from the start.
const OWN_FOLDERS: [&str; 3] = ["/deck", "/tmp", "/"];

/// The module's text, or `None` if nothing is to be built in. `program` is the file that names the program.
pub fn module(options: &CompilerOptions, program: &Path) -> Result<Option<String>> {
    let (invocation, mut text) = (&options.invocation, String::new());
    if !invocation.arguments.is_empty() {
        let bytes = strings::arguments(invocation, program.file_stem().unwrap_or_default().as_ref())?;
        define_bytes(&mut text, "built_in_arguments = constant", &bytes);
        define_number(&mut text, "built_in_argument_count", invocation.arguments.len() + 1);
        define_number(&mut text, "built_in_argument_bytes", bytes.len());
    }
    if !invocation.environment.is_empty() {
        let bytes = strings::environment(invocation)?;
        define_bytes(&mut text, "built_in_environment = constant", &bytes);
        define_number(&mut text, "built_in_environment_bytes", bytes.len());
    }
    if !options.embedded.is_empty() {
        let mut tree = Tree::default();
        options.embedded.iter().try_for_each(|mount| tree.add_mount(mount))?;
        tree.define(&mut text)?;
    }
    // Any module of IR settles the program's target, unless one before it has.
    let target =
        if options.has_64_bit_pointers == Some(true) { "target triple = \"x86_64-unknown-elf\"\n" } else { "" };
    Ok((!text.is_empty()).then(|| format!("{target}{text}")))
}

fn define_number(text: &mut String, name: &str, number: usize) {
    writeln!(text, "@__topdeck_{name} = constant i32 {number}").expect("a string takes any text");
}

fn define_bytes(text: &mut String, definition: &str, bytes: &[u8]) {
    write!(text, "@__topdeck_{definition} [{} x i8] c\"", bytes.len()).expect("a string takes any text");
    let digit = |digit: u8| char::from(b"0123456789ABCDEF"[usize::from(digit)]);
    text.extend(bytes.iter().flat_map(|byte| ['\\', digit(byte / 16), digit(byte % 16)]));
    *text += "\", align 8\n";
}

/// What is to be embedded. All is listed before any is read, so that too much is refused at once.
#[derive(Default)]
struct Tree {
    /// The host's file, or `None` for a folder, by its path from the deck's root.
    entries: BTreeMap<PathBuf, Option<PathBuf>>,
    cards: u64,
}

impl Tree {
    fn add_mount(&mut self, Mount { host, guest }: &Mount) -> Result<()> {
        let mut path = PathBuf::from(OWN_FOLDERS[0]);
        for component in guest.as_ref().unwrap_or(host).components() {
            self.add_entry(&path, None, host)?;
            match component {
                Component::ParentDir => _ = path.pop(),
                Component::Normal(_) | Component::RootDir => path.push(component),
                Component::CurDir | Component::Prefix(_) => {}
            }
        }
        let root = host.canonicalize().map_err(Error::cannot("embed", host))?;
        self.add(host, &path, &root, &mut Vec::new())
    }

    /// `above` has the real paths of the folders that are being listed.
    fn add(&mut self, host: &Path, path: &Path, root: &Path, above: &mut Vec<PathBuf>) -> Result<()> {
        let cannot = Error::cannot("embed", host);
        let refuse = |why: &str| Err(cannot(io::Error::other(why)));
        let (real, status) = (host.canonicalize().map_err(&cannot)?, host.metadata().map_err(&cannot)?);
        // A deck is for giving away, so it must not carry off what nobody named.
        if !real.starts_with(root) {
            return refuse("it is a link that leads out of the embedded folder");
        }
        if status.is_file() {
            self.cards += status.len().div_ceil(8).saturating_mul(CARDS_A_WORD).min(u32::MAX.into());
            return self.add_entry(path, Some(host), host);
        }
        if !status.is_dir() {
            return refuse("it is neither a file nor a folder");
        }
        if above.contains(&real) {
            return refuse("it is a link to a folder that holds it");
        }
        self.add_entry(path, None, host)?;
        above.push(real);
        for entry in fs::read_dir(host).map_err(&cannot)? {
            let entry = entry.map_err(&cannot)?;
            self.add(&entry.path(), &path.join(entry.file_name()), root, above)?;
        }
        above.pop();
        Ok(())
    }

    fn add_entry(&mut self, path: &Path, file: Option<&Path>, host: &Path) -> Result<()> {
        let is_own = OWN_FOLDERS.map(Path::new).contains(&path);
        let was_folder = if is_own {
            Some(true)
        } else {
            self.entries.insert(path.into(), file.map(PathBuf::from)).map(|it| it.is_none())
        };
        if was_folder.is_some_and(|was_folder| was_folder != file.is_none()) {
            return Err(Error::cannot("embed", host)(io::Error::other("a file and a folder would have the same path")));
        }
        self.cards += (path.as_os_str().len() as u64 + 1) * CARDS_A_CELL;
        if self.cards > MAX_CARDS as u64 {
            return Err(Error::TooMuchEmbedded { file: host.into(), cards: self.cards });
        }
        Ok(())
    }

    fn define(&self, text: &mut String) -> Result<()> {
        let (mut paths, mut sizes, mut words) = (Vec::new(), Vec::new(), Vec::new());
        for (path, file) in &self.entries {
            let names = path.strip_prefix(OWN_FOLDERS[0]).unwrap_or(path).iter();
            let names = names.map(|name| if Path::new(name).has_root() { &[] } else { name.as_encoded_bytes() });
            paths.extend(Vec::from_iter(names).join(&b'/').into_iter().chain([0]));
            let bytes = file.as_ref().map(|file| fs::read(file).map_err(Error::cannot("embed", file))).transpose()?;
            sizes.extend(bytes.as_ref().map_or(SIZE_OF_A_FOLDER, |bytes| bytes.len() as u32).to_le_bytes());
            words.extend(bytes.into_iter().flatten());
            words.resize(words.len().next_multiple_of(8), 0);
        }
        // An embedded folder that is empty still means that the deck keeps its files in memory.
        if self.entries.is_empty() {
            (paths, sizes) = (b".\0".into(), SIZE_OF_A_FOLDER.to_le_bytes().into());
        }
        define_number(text, "embedded_count", self.entries.len().max(1));
        define_bytes(text, "embedded_paths = constant", &paths);
        define_bytes(text, "embedded_sizes = constant", &sizes);
        define_bytes(text, "embedded_words = global", &[words, vec![0; 8]].concat());
        Ok(())
    }
}
