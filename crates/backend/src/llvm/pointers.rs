//! Keeps as pointers those that LLVM has carried through phis as integers, as it does for a union or one of Rust's
//! enums. A pointer that is made from an integer would join the class of every address that has become one.

use inkwell::AddressSpace;
use inkwell::module::Module;
use inkwell::values::{BasicValue, BasicValueEnum};
use rustc_hash::FxHashMap;

use super::ffi::{Layout, Node, Opcode::*, definitions, run_passes};
use super::link::Linked;
use crate::{Error, Level};

/// This keeps the search linear.
const MOST_PHIS: usize = 32;

pub fn restore(Linked { module, .. }: &mut Linked, _: Level) -> Result<(), Error> {
    let width = Some(Layout::of(module).pointer_width());
    let is_conversion = |inst: &Node| inst.is(LLVMIntToPtr) && inst.operand(0).ty().bits() == width;
    let conversions: Vec<_> = definitions(module).flat_map(Node::body).filter(is_conversion).collect();
    let mut has_changed = false;
    for conversion in conversions.into_iter().filter(|&conversion| is_plain_pointer(module, conversion)) {
        if let Some(phis) = phis_of_addresses(module, conversion.operand(0)) {
            conversion.replace_uses(as_pointers(module, &phis)?);
            has_changed = true;
        }
    }
    if has_changed { run_passes(module, "function(adce)").map_err(Error::Internal) } else { Ok(()) }
}

fn is_plain_pointer(module: &Module, value: Node) -> bool {
    value.as_value().get_type() == module.get_context().ptr_type(AddressSpace::default()).into()
}

/// This phi and those that lead to it, if nothing but addresses and numbers enter them, and some address does.
fn phis_of_addresses<'m>(module: &Module, last: Node<'m>) -> Option<Vec<Node<'m>>> {
    let (mut phis, mut pending, mut has_address) = (Vec::new(), vec![last], false);
    while let Some(value) = pending.pop() {
        if value.is(LLVMPtrToInt) && is_plain_pointer(module, value.operand(0)) {
            has_address = true;
        } else if value.is(LLVMPHI) && phis.len() < MOST_PHIS {
            if !phis.contains(&value) {
                phis.push(value);
                pending.extend(value.operands());
            }
        } else if !value.is_constant() || value.is_expression() {
            return None;
        }
    }
    (has_address && !phis.is_empty()).then_some(phis)
}

/// Builds a twin of each phi, and gives the first.
fn as_pointers<'c>(module: &Module<'c>, phis: &[Node]) -> Result<BasicValueEnum<'c>, Error> {
    let context = module.get_context();
    let (builder, pointer) = (context.create_builder(), context.ptr_type(AddressSpace::default()));
    let mut twins = FxHashMap::default();
    for &phi in phis {
        builder.position_before(&phi.as_instruction());
        twins.insert(phi, builder.build_phi(pointer, "")?);
    }
    for phi in phis {
        for (block, value) in phi.incoming() {
            let twin = match twins.get(&value) {
                Some(twin) => twin.as_basic_value(),
                None if value.is(LLVMPtrToInt) => value.operand(0).as_value(),
                None => value.as_value().into_int_value().const_to_pointer(pointer).as_basic_value_enum(),
            };
            let block = block.instructions().next().and_then(|first| first.as_instruction().get_parent());
            twins[phi].add_incoming(&[(&twin, block.expect("a block has a terminator"))]);
        }
    }
    Ok(twins[&phis[0]].as_basic_value())
}
