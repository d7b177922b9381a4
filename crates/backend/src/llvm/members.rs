//! Marks the accesses whose type says where in a word they lie: members of structs, and pointers.
//!
//! Programs cast any address to `int *`, so LLVM's alignments alone say little. A struct's own type shows only before
//! LLVM has turned its members into offsets. The marks are alias tags, since LLVM keeps those and drops them when it
//! merges unlike accesses. Each has a root of its own, so they never tell LLVM that two accesses are apart.

use inkwell::module::Module;
use inkwell::values::MetadataValue;

use super::ffi::{Layout, Node, Opcode::*, TypeKind, definitions};
use crate::Error;
use crate::int::*;
use crate::ir::WORD_BYTES;

const WORD: u32 = WORD_BYTES as u32;

pub struct Marks<'c> {
    kind: u32,
    /// One for each residue.
    tags: Vec<MetadataValue<'c>>,
}

impl<'c> Marks<'c> {
    pub fn new(module: &Module<'c>) -> Marks<'c> {
        let context = module.get_context();
        let tag = |residue| {
            let (name, zero) =
                (context.metadata_string(&format!("residue {residue}")), context.i64_type().const_zero());
            let root = context.metadata_node(&[name.into()]);
            let scalar = context.metadata_node(&[name.into(), root.into(), zero.into()]);
            context.metadata_node(&[scalar.into(), scalar.into(), zero.into()])
        };
        Marks { kind: context.get_kind_id("tbaa"), tags: (0..WORD).map(tag).collect() }
    }

    /// LLVM gives a tag to each part of an access that it splits, but then lowers the part's alignment.
    pub fn residue(&self, access: Node) -> Option<u8> {
        let tag = access.as_instruction().get_metadata(self.kind)?;
        let residue = self.tags.iter().position(|known| *known == tag)? as u32;
        suits(residue, alignment(access)).then_some(residue as u8)
    }
}

pub fn mark(module: &Module) -> Result<(), Error> {
    let (marks, layout) = (Marks::new(module), Layout::of(module));
    for access in definitions(module).flat_map(Node::body) {
        if let Some(residue) = claim(access, layout).filter(|&residue| suits(residue, alignment(access))) {
            access.as_instruction().set_metadata(marks.tags[residue as usize], marks.kind).expect("a tag is a node");
        }
    }
    Ok(())
}

fn suits(residue: u32, alignment: u32) -> bool {
    alignment.min(WORD) == 1 << (residue | WORD).trailing_zeros()
}

fn alignment(access: Node) -> u32 {
    match access.is_call() {
        true => (0..block_pointers(access)).map(|at| access.argument_alignment(at).unwrap_or(1)).min().unwrap_or(1),
        false => access.alignment(),
    }
}

/// How many pointers the call takes, if it copies or fills a block.
fn block_pointers(call: Node) -> usize {
    match call.callee().name().split('.').take(2).collect::<Vec<_>>()[..] {
        ["llvm", "memcpy" | "memmove"] => 2,
        ["llvm", "memset"] => 1,
        _ => 0,
    }
}

fn claim(access: Node, layout: Layout) -> Option<u32> {
    let (address, value) = match access.opcode()? {
        LLVMLoad => (access.operand(0), access),
        LLVMStore => (access.operand(1), access.operand(0)),
        LLVMCall => {
            let is_typed = |address: Node| address.is(LLVMAlloca) || address.is_variable() || is_member(address);
            let count = block_pointers(access);
            return (count > 0 && access.operands().take(count).all(is_typed)).then_some(0);
        }
        _ => return None,
    };
    let is_pointer = value.ty().kind() == TypeKind::LLVMPointerTypeKind;
    match member(address, layout) {
        // clang lowers the alignment of a packed struct's members, but a cast raises it for any bytes.
        Some(Member { residue: 0, align: WORD.., .. }) if access.alignment() >= WORD => Some(0),
        Some(Member { residue, outer_align: WORD.., .. }) => Some(residue),
        _ => is_pointer.then_some(0),
    }
}

/// The `getelementptr`s that lead to an address, the last first. Each but the first stays within a struct or an array.
fn path(address: Node) -> impl Iterator<Item = Node> {
    let is_step = |node: &Node| node.is(LLVMGetElementPtr);
    std::iter::successors(Some(address).filter(is_step), move |step| {
        (step.operand_count() > 2 && step.operand(1).number() == Some(Int::ZERO))
            .then(|| step.operand(0))
            .filter(is_step)
    })
}

fn is_member(address: Node) -> bool {
    path(address).any(|step| step.indexed_type().kind() == TypeKind::LLVMStructTypeKind)
}

struct Member {
    /// Its offset within the outermost struct or array, modulo a word.
    residue: u32,
    /// The alignments of its own type and of the outermost one.
    align: u32,
    outer_align: u32,
}

fn member(address: Node, layout: Layout) -> Option<Member> {
    let (mut offset, mut align, mut outer_align) = (0, None, 1);
    for step in path(address) {
        let mut within = step.indexed_type();
        outer_align = layout.align(within);
        for index in step.operands().skip(2) {
            let whole_words = || layout.size(within.part(0)).is_multiple_of(WORD_BYTES).then_some(0);
            let index = index.number().map_or_else(whole_words, |index| index.unsigned(32).to_u64())?;
            offset += layout.offset(within, index) % WORD_BYTES;
            within = within.part(index);
        }
        align.get_or_insert(layout.align(within));
    }
    is_member(address).then_some(Member { residue: (offset % WORD_BYTES) as u32, align: align?, outer_align })
}
