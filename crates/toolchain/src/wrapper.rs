//! Objects and shared libraries are 32-bit ELF files, with all that they hold in one section.
//!
//! `ar` and `ranlib` hand bare bitcode to whichever LLVM they were built with, and an older one refuses it. And if our
//! `libz.so.1` is on `LD_LIBRARY_PATH`, the system's loader passes over it only if it is ELF for another processor.

use object::write;
use object::{Architecture, BinaryFormat, Endianness, Object, ObjectSection, SectionKind};

const SECTION: &str = ".topdeck";

pub fn wrap(contents: Vec<u8>) -> Vec<u8> {
    let mut file = write::Object::new(BinaryFormat::Elf, Architecture::I386, Endianness::Little);
    let section = file.add_section(Vec::new(), SECTION.into(), SectionKind::Other);
    file.set_section_data(section, contents, 4);
    file.write().expect("such a file is valid")
}

/// The contents, if this is one of ours.
pub fn unwrap(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(object::File::parse(bytes).ok()?.section_by_name(SECTION)?.data().ok()?.into())
}
