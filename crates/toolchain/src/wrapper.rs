//! An object is an ELF file whose one section holds the bitcode. Bare bitcode would not do: `ar` and `ranlib` hand that
//! to whichever LLVM they were built with, and an older one refuses it.

use object::write;
use object::{Architecture, BinaryFormat, Endianness, Object, ObjectSection, SectionKind};

const SECTION: &str = ".topdeck";

pub fn wrap(bitcode: Vec<u8>) -> Vec<u8> {
    let mut file = write::Object::new(BinaryFormat::Elf, Architecture::I386, Endianness::Little);
    let section = file.add_section(Vec::new(), SECTION.into(), SectionKind::Other);
    file.set_section_data(section, bitcode, 4);
    file.write().expect("such a file is valid")
}

/// The bitcode, if this is one of our objects.
pub fn unwrap(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(object::File::parse(bytes).ok()?.section_by_name(SECTION)?.data().ok()?.into())
}
