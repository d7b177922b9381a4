//! Removes *faint* variables: those that are read only to work out their own next value.
//!
//! LLVM keeps a counter that is raised and never shown. The C library has several that few programs look at.

use inkwell::module::Module;
use rustc_hash::FxHashSet;

use super::ffi::{Linkage, Node, Opcode::*, symbols};

/// Takes away the stores, which leaves the rest dead.
pub fn remove_variables(module: &Module) {
    for variable in symbols(module).into_iter().filter(|&symbol| is_faint(symbol)) {
        for store in Vec::from_iter(variable.users().filter(|user| user.is(LLVMStore))) {
            store.as_instruction().erase_from_basic_block();
        }
    }
}

fn is_faint<'m>(symbol: Node<'m>) -> bool {
    let is_plain = |access: Node| access.as_instruction().get_volatile() == Ok(false);
    let is_load = |user: Node| user.is(LLVMLoad) && is_plain(user);
    let is_store =
        |user: Node<'m>| user.is(LLVMStore) && user.operand(1) == symbol && user.operand(0) != symbol && is_plain(user);
    let is_own = symbol.is_variable() && symbol.linkage() == Linkage::LLVMInternalLinkage;
    if !is_own || !symbol.users().all(|user| is_load(user) || is_store(user)) {
        return false;
    }
    let (mut seen, mut values) = (FxHashSet::default(), Vec::from_iter(symbol.users().filter(|&user| is_load(user))));
    while let Some(value) = values.pop() {
        for user in value.users().filter(|&user| !is_store(user)) {
            let is_arithmetic = [LLVMAdd, LLVMSub, LLVMMul, LLVMSelect, LLVMPHI].into_iter().any(|it| user.is(it));
            if !is_arithmetic {
                return false;
            }
            values.extend(seen.insert(user).then_some(user));
        }
    }
    true
}
