//! Hides from LLVM the objects between which a program takes a distance.
//!
//! Adding that distance leads from one object into the other, which LLVM's alias analysis takes to be impossible. So
//! the addresses of both go through a function that it cannot see into, and that the import leaves out.

use std::collections::hash_map::Entry;

use inkwell::builder::BuilderError;
use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::door::{Node, Opcode::*, symbols};
use super::undefined::{HEAP_FUNCTIONS, declare_pure};

pub const HIDE: &str = "__topdeck_hide";

/// A pointer with more sources than this is one that LLVM knows little of either.
const SEARCH_LIMIT: usize = 64;

/// The module's local variables must be in SSA values.
pub fn hide_objects(module: &Module) -> Result<(), BuilderError> {
    let functions: Vec<_> = symbols(module).into_iter().filter(|symbol| symbol.is_function()).collect();
    let parameters = functions.iter().flat_map(|&it| it.parameters().into_iter().zip((0..).map(move |at| (it, at))));
    let parameters: FxHashMap<_, _> = parameters.collect();
    let mut hidden = FxHashSet::default();
    for user in functions.iter().flat_map(|&function| instructions(function)) {
        // Between globals, the distance is a constant expression.
        for difference in user.operands().filter(|it| it.is_expression()).chain([user]).filter(|it| it.is(LLVMSub)) {
            if let [Some(a), Some(b)] = [0, 1].map(|side| objects(difference.operand(side), &parameters))
                && a != b
            {
                hidden.extend(a.into_iter().chain(b));
            }
        }
    }
    functions.into_iter().filter(|_| !hidden.is_empty()).try_for_each(|function| hide_in(module, function, &hidden))
}

fn instructions(function: Node) -> impl Iterator<Item = Node> {
    function.blocks().into_iter().flat_map(Node::instructions)
}

/// The objects that an integer may be the address of, if all are known.
fn objects<'m>(address: Node<'m>, parameters: &FxHashMap<Node<'m>, (Node<'m>, usize)>) -> Option<FxHashSet<Node<'m>>> {
    let (mut found, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![address]);
    while let Some(value) = pending.pop() {
        if seen.len() > SEARCH_LIMIT {
            return None;
        } else if !seen.insert(value) || value.is_constant() && value.is_blank() {
            continue;
        }
        match (value.opcode(), parameters.get(&value)) {
            _ if value.is_variable() || value.is(LLVMAlloca) || is_allocation(value) => _ = found.insert(value),
            (Some(LLVMGetElementPtr | LLVMPtrToInt), _) => pending.push(value.operand(0)),
            (Some(LLVMPHI), _) => pending.extend(value.operands().take(SEARCH_LIMIT)),
            (Some(LLVMSelect), _) => pending.extend(value.operands().skip(1)),
            (_, Some(&(function, index))) => {
                for call in function.users().take(SEARCH_LIMIT) {
                    let is_direct = call.is_call() && call.callee() == function;
                    pending.push(*is_direct.then(|| call.arguments())?.get(index)?);
                }
            }
            _ => return None,
        }
    }
    (!found.is_empty()).then_some(found)
}

fn is_allocation(value: Node) -> bool {
    value.is(LLVMCall) && HEAP_FUNCTIONS.contains(&&*value.callee().name())
}

fn hide_in<'m>(module: &'m Module, function: Node<'m>, hidden: &FxHashSet<Node<'m>>) -> Result<(), BuilderError> {
    let builder = module.get_context().create_builder();
    let mut stand_ins = FxHashMap::default();
    let marks_lifetime = |inst: &Node| inst.is_call() && inst.callee().name().starts_with("llvm.lifetime");
    for inst in instructions(function).filter(|inst| !marks_lifetime(inst)).collect::<Vec<_>>() {
        for (index, pointer) in (0..).zip(inst.operands()).filter(|&(_, it)| hidden.contains(&without_offsets(it))) {
            if let Entry::Vacant(entry) = stand_ins.entry(pointer) {
                let first = instructions(function).next().map(Node::as_instruction);
                let next =
                    if pointer.is_instruction() { pointer.as_instruction().get_next_instruction() } else { first };
                builder.position_before(&next.expect("a block ends in a terminator"));
                let of = pointer.as_value().get_type();
                let hide = module.get_function(HIDE).unwrap_or_else(|| declare_pure(module, HIDE, of, of));
                let call = builder.build_call(hide, &[pointer.as_value().into()], "")?;
                entry.insert(call.try_as_basic_value().unwrap_basic());
            }
            inst.as_instruction().set_operand(index, stand_ins[&pointer]);
        }
    }
    Ok(())
}

fn without_offsets(mut pointer: Node) -> Node {
    while pointer.is_expression() && pointer.is(LLVMGetElementPtr) {
        pointer = pointer.operand(0);
    }
    pointer
}
