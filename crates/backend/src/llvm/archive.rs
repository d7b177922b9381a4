//! Links a module as a linker does an archive: only the definitions that the program reaches are read and taken.

use std::collections::BTreeSet;

use super::ffi::{Linkage, Llvm, symbols};
use super::link::{self, Linked};
use crate::error::Error;
use crate::options::Input;

/// The symbols that some of the modules use, and none defines.
pub fn undefined_symbols<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Result<BTreeSet<String>, Error> {
    let llvm = Llvm::new();
    let (mut used, mut defined) = (BTreeSet::new(), BTreeSet::new());
    for input in inputs {
        let module = llvm.parse_lazily(&input.bytes).map_or_else(|| link::parse(&llvm, input), Ok)?;
        for symbol in symbols(&module) {
            if link::is_exported(symbol) {
                defined.insert(symbol.name());
            } else if symbol.is_declaration() || symbol.linkage() == Linkage::LLVMAvailableExternallyLinkage {
                used.insert(symbol.name());
            }
        }
    }
    Ok(&used - &defined)
}

/// What is taken counts as the program's own code from then on. A definition in the program wins over the archive's.
pub fn link<'c>(llvm: &'c Llvm, Linked { module, .. }: &mut Linked<'c>, archive: &Input) -> Result<(), Error> {
    let members = llvm.parse_lazily(&archive.bytes).map_or_else(|| link::parse(llvm, archive), Ok)?;
    for symbol in symbols(&members).into_iter().filter(|&symbol| link::is_exported(symbol)) {
        symbol.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
    }
    members.set_data_layout(&module.get_data_layout());
    llvm.link(module, members).map_err(|cause| Error::Link { file: archive.name.clone(), cause })
}
