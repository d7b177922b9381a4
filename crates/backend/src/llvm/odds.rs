//! Spares LLVM a guess that takes quadratic time.
//!
//! To guess the odds of a branch that compares a phi with a constant, LLVM visits every value that flows into the phi.
//! In a loop with a large switch, each arm has such branches and adds such values. LLVM does not guess odds that it is given.

use std::iter::successors;

use inkwell::module::Module;

use super::ffi::{Node, Opcode::*, definitions};

/// Up to this many cases the guess is quick enough.
const MOST_CASES: usize = 256;
/// Unreachable code may use its own result, so the search for a phi needs an end.
const LONGEST_CHAIN: usize = 8;

pub fn settle_in_large_switches(module: &Module) {
    let context = module.get_context();
    let (kind, one) = (context.get_kind_id("prof"), context.i32_type().const_int(1, false));
    let even = context.metadata_node(&[context.metadata_string("branch_weights").into(), one.into(), one.into()]);
    for function in definitions(module) {
        if function.body().any(|inst| inst.is(LLVMSwitch) && inst.successors().len() > MOST_CASES) {
            let branches = function.body().filter(|&inst| tests_a_phi(inst)).map(Node::as_instruction);
            for branch in branches.filter(|branch| branch.get_metadata(kind).is_none()) {
                branch.set_metadata(even, kind).expect("the weights are a node");
            }
        }
    }
}

/// Whether this branches on a phi that has met only constants since.
fn tests_a_phi<'m>(inst: Node<'m>) -> bool {
    let before = |value: &Node<'m>| {
        let has_constant = value.opcode().is_some() && value.operands().nth(1).and_then(Node::number).is_some();
        has_constant.then(|| value.operand(0))
    };
    inst.is(LLVMBr) && successors(Some(inst.operand(0)), before).take(LONGEST_CHAIN).any(|value| value.is(LLVMPHI))
}
