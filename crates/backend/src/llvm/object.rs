//! What a linker needs to know of an object: a module that was compiled on its own.

use std::collections::BTreeSet;

use super::ffi::{Linkage, Llvm, Node, symbols};
use super::link;
use crate::{Error, Input, Level};

/// The attribute with which an object's functions record the level that was asked for.
pub fn level_marker(level: Level) -> String {
    format!("topdeck-{level:?}")
}

/// An object's symbol table.
#[derive(Default)]
pub struct Symbols {
    /// Those that other objects can use.
    pub defined: BTreeSet<String>,
    /// Those that another object must define. Weak ones may stay undefined, and are left out.
    pub undefined: BTreeSet<String>,
    /// That of its [`level_marker`].
    pub level: Option<Level>,
    /// Whether some variable looks like a format with `%m`, which prints `errno` without naming it.
    pub has_error_format: bool,
}

impl Symbols {
    /// Reads no function's body, unless the module is text.
    pub fn of(input: &Input) -> Result<Symbols, Error> {
        let llvm = Llvm::new();
        let module = link::parse_lazily(&llvm, input)?;
        let mut table = Symbols::default();
        for symbol in symbols(&module) {
            match symbol.linkage() {
                _ if link::is_exported(symbol) => table.defined.insert(symbol.name()),
                Linkage::LLVMExternalLinkage | Linkage::LLVMAvailableExternallyLinkage => {
                    table.undefined.insert(symbol.name())
                }
                _ => false,
            };
            if table.level.is_none() && symbol.is_function() {
                let mut levels = [Level::O0, Level::O1, Level::O2, Level::Os, Level::Oz].into_iter();
                table.level = levels.find(|&level| symbol.has_marker(&level_marker(level)));
            }
            table.has_error_format = table.has_error_format || is_error_format(symbol);
        }
        Ok(table)
    }
}

/// Longer data is no format, and is sure to have `%m` by chance.
const LONGEST_FORMAT: usize = 1 << 16;

/// So could an embedded file. The zeros that are passed over are those of a wide string.
fn is_error_format(symbol: Node) -> bool {
    let is_own = symbol.is_variable() && !symbol.name().starts_with("__topdeck_embedded_");
    let data = is_own.then(|| symbol.initialiser()).flatten().filter(|data| data.is_plain_data());
    let is_error = |rest: &[u8]| rest.iter().find(|byte| !b"\x000123456789$*.-+ #'".contains(byte)) == Some(&b'm');
    let bytes = data.map(|data| data.plain_data()).filter(|bytes| bytes.len() <= LONGEST_FORMAT);
    bytes.is_some_and(|bytes| bytes.split(|&byte| byte == b'%').skip(1).any(is_error))
}

/// The symbols that some of the modules use, and none defines.
pub fn undefined_symbols<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Result<BTreeSet<String>, Error> {
    let mut all = Symbols::default();
    for input in inputs {
        let Symbols { defined, undefined, .. } = Symbols::of(input)?;
        all.defined.extend(defined);
        all.undefined.extend(undefined);
    }
    Ok(&all.undefined - &all.defined)
}

/// Joins objects into one. That of a shared library keeps its hidden names to itself, and gives way on the others to a
/// definition in the program or in an earlier library.
pub fn join(objects: &[Input], is_shared: bool) -> Result<Vec<u8>, Error> {
    let llvm = Llvm::new();
    let whole = link::join(&llvm, objects, link::verify)?;
    for symbol in symbols(&whole).into_iter().filter(|&symbol| is_shared && link::is_exported(symbol)) {
        if symbol.linkage() == Linkage::LLVMExternalLinkage {
            symbol.set_linkage(if symbol.is_hidden() {
                Linkage::LLVMInternalLinkage
            } else {
                Linkage::LLVMWeakAnyLinkage
            });
        }
    }
    Ok(link::bitcode(&whole))
}
