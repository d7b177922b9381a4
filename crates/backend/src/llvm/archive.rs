//! Links a module as a linker does an archive: only the definitions that the program reaches are read and taken.

use super::ffi::{Linkage, Llvm, symbols};
use super::link::{self, Linked};
use crate::error::Error;
use crate::options::Input;

/// What is taken counts as the program's own code from then on. A definition in the program wins over the archive's.
pub fn link<'c>(llvm: &'c Llvm, Linked { module, .. }: &mut Linked<'c>, archive: &Input) -> Result<(), Error> {
    let members = link::parse_lazily(llvm, archive)?;
    for symbol in symbols(&members).into_iter().filter(|&symbol| link::is_exported(symbol)) {
        symbol.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
    }
    members.set_data_layout(&module.get_data_layout());
    llvm.link(module, members).map_err(|cause| Error::Link { file: archive.name.clone(), cause })
}
