//! Marks the accesses whose type says where in a word they lie: members of structs, and pointers.
//!
//! Programs cast any address to `int *`, so LLVM's alignments alone say little. A struct's own type shows only before
//! LLVM has turned its members into offsets. The marks are alias tags, since LLVM keeps those and drops them when it
//! merges unlike accesses. Each has a root of its own, so they never tell LLVM that two accesses are apart.

use inkwell::module::Module;
use inkwell::values::MetadataValue;
use rustc_hash::FxHashMap;

use super::ffi::{Layout, Node, Opcode::*, Type, TypeKind, definitions};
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
    let aligned = aligned_types(module, layout);
    for access in definitions(module).flat_map(Node::body) {
        if let Some(residue) = claim(access, layout, &aligned).filter(|&residue| suits(residue, alignment(access))) {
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

/// The address of a load or a store, and the value that it moves.
fn operands(access: Node) -> Option<(Node, Node)> {
    match access.opcode()? {
        LLVMLoad => Some((access.operand(0), access)),
        LLVMStore => Some((access.operand(1), access.operand(0))),
        _ => None,
    }
}

/// Whether each struct that shows its alignment is aligned to words. A `packed` one whose members need no padding has
/// the type of a plain one, and only the alignments of its accesses differ.
fn aligned_types<'m>(module: &'m Module, layout: Layout<'m>) -> FxHashMap<Type<'m>, bool> {
    let mut aligned = FxHashMap::default();
    for access in definitions(module).flat_map(Node::body) {
        let Some((address, value)) = operands(access) else { continue };
        let Some(member) = member(address, layout).filter(|member| member.residue == 0) else { continue };
        if access.alignment() < layout.align(value.ty()).min(WORD) {
            aligned.insert(member.outer, false);
        } else if access.alignment() >= WORD {
            aligned.entry(member.outer).or_insert(layout.align(member.outer) >= WORD);
        }
    }
    aligned
}

fn claim<'m>(access: Node<'m>, layout: Layout<'m>, aligned: &FxHashMap<Type<'m>, bool>) -> Option<u32> {
    if access.is(LLVMCall) {
        let is_typed = |address: Node| address.is(LLVMAlloca) || address.is_variable() || is_member(address);
        let count = block_pointers(access);
        return (count > 0 && access.operands().take(count).all(is_typed)).then_some(0);
    }
    let (address, value) = operands(access)?;
    match member(address, layout) {
        Some(member) if aligned.get(&member.outer) == Some(&true) => Some(member.residue),
        _ => (value.ty().kind() == TypeKind::LLVMPointerTypeKind).then_some(0),
    }
}

/// The `getelementptr`s that lead to an address, from its own back to the one that enters the outermost aggregate.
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

struct Member<'m> {
    /// The outermost struct or array, and the offset within it modulo a word.
    outer: Type<'m>,
    residue: u32,
}

fn member<'m>(address: Node<'m>, layout: Layout) -> Option<Member<'m>> {
    let (mut offset, mut outer) = (0, None);
    for step in path(address) {
        let mut within = *outer.insert(step.indexed_type());
        for index in step.operands().skip(2) {
            let whole_words = || layout.size(within.part(0)).is_multiple_of(WORD_BYTES).then_some(0);
            let index = index.number().map_or_else(whole_words, |index| index.unsigned(32).to_u64())?;
            offset += layout.offset(within, index) % WORD_BYTES;
            within = within.part(index);
        }
    }
    is_member(address).then_some(Member { outer: outer?, residue: (offset % WORD_BYTES) as u32 })
}
