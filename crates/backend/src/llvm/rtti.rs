//! C++'s type information, as the Itanium ABI lays it out, and what knowing all of it saves.

use inkwell::module::Module;
use rustc_hash::FxHashSet;

use super::ffi::{Layout, Node, Opcode::*, TypeKind, definitions, symbols};
use super::undefined::UNOPTIMISED;
use crate::Error;
use crate::int::*;

/// A value of `__dynamic_cast`'s last argument that the ABI leaves free: the cast cannot move the pointer.
const SINGLE_INHERITANCE: i64 = -4;

/// A `std::type_info` object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeInfo<'m>(pub Node<'m>);

impl<'m> TypeInfo<'m> {
    pub fn of(value: Node<'m>) -> Option<TypeInfo<'m>> {
        (value.is_variable() && value.name().starts_with("_ZTI")).then_some(TypeInfo(value))
    }

    pub fn all(module: &'m Module) -> Vec<TypeInfo<'m>> {
        symbols(module).into_iter().filter_map(TypeInfo::of).collect()
    }

    fn fields(self) -> impl Iterator<Item = Node<'m>> {
        self.0.initialiser().into_iter().flat_map(Node::parts)
    }

    /// Whether the object's own class has this in its name, as `si_class` is in `__si_class_type_info`.
    fn has_kind(self, kind: &str) -> bool {
        let vtable = self.fields().next().filter(|address| address.is_expression());
        vtable.is_some_and(|address| address.operand(0).name().contains(&format!("_{kind}_type_info")))
    }

    pub fn is_class(self) -> bool {
        self.has_kind("class")
    }

    /// Whether it is a pointer to an object, a function or a member, or the type of `nullptr`.
    pub fn is_pointer(self) -> bool {
        self.has_kind("pointer") || self.has_kind("pointer_to_member") || self.0.name() == "_ZTIDn"
    }

    /// The type, and all the classes that it derives from.
    pub fn with_bases(self) -> FxHashSet<TypeInfo<'m>> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![self]);
        while let Some(next) = pending.pop() {
            if found.insert(next) && next.is_class() {
                pending.extend(next.fields().filter_map(TypeInfo::of));
            }
        }
        found
    }

    /// Whether all its bases are public, and start where it starts.
    pub fn has_single_inheritance(self) -> bool {
        self.with_bases().into_iter().all(|class| !class.0.is_declaration() && !class.has_kind("vmi_class"))
    }

    /// The variable that holds the mangled name.
    pub fn name(self) -> Option<Node<'m>> {
        self.fields().nth(1)
    }

    /// The name as source code has it.
    pub fn demangled(self) -> String {
        super::names::type_name(&self.name().and_then(Node::string_literal).unwrap_or_default())
    }
}

/// The module's local variables must be in SSA values.
pub fn simplify(module: &Module) -> Result<(), Error> {
    let types = TypeInfo::all(module);
    if types.is_empty() {
        return Ok(());
    }
    mark_simple_casts(module, &types);
    let word = u64::from(Layout::of(module).pointer_width() / 8);
    if !definitions(module).any(|function| function.body().any(|inst| may_find_type(function, inst, word))) {
        let is_vtable = |it: &Node| it.is_variable() && ["_ZTV", "_ZTC"].iter().any(|at| it.name().starts_with(at));
        for vtable in symbols(module).into_iter().filter(is_vtable) {
            vtable.initialiser().inspect(|&contents| vtable.set_initialiser(without_types(contents)));
        }
    }
    Ok(())
}

/// A general cast adds an unknown number of bytes to its pointer, and all its objects would get a slow layout.
fn mark_simple_casts(module: &Module, types: &[TypeInfo]) {
    let Some(cast) = super::ffi::symbol(module, "__dynamic_cast") else { return };
    let complex = types.iter().filter(|class| !class.has_single_inheritance());
    let in_complex: FxHashSet<_> = complex.flat_map(|class| class.with_bases()).collect();
    for call in cast.users().filter(|user| user.is_call() && user.callee() == cast) {
        if let [_, _, target, hint] = call.arguments()[..]
            && TypeInfo::of(target).is_some_and(|target| !in_complex.contains(&target))
        {
            let simple = hint.as_value().into_int_value().get_type().const_int(SINGLE_INHERITANCE as u64, true);
            call.as_instruction().set_operand(3, simple);
        }
    }
}

/// `typeid` and `dynamic_cast` read the word before the one that an object points to. An optimiser counts that distance
/// in bytes, and may move the load away from it.
fn may_find_type(function: Node, inst: Node, word: u64) -> bool {
    if !inst.is(LLVMGetElementPtr) || inst.operand_count() != 2 {
        return false;
    }
    let (index, element) = (inst.operand(1), inst.indexed_type());
    let Some(index) = index.number().zip(index.ty().bits()).map(|(index, width)| index.signed(width)) else {
        return false;
    };
    if element.kind() == TypeKind::LLVMPointerTypeKind {
        index == (-1).into() && (!function.has_marker(UNOPTIMISED) || inst.users().any(|user| user.is(LLVMLoad)))
    } else {
        element.bits() == Some(8) && index == -Int::from(word)
    }
}

fn without_types(constant: Node) -> Node {
    match constant.ty().part_count() {
        Some(_) if !constant.is_plain_data() => constant.with_parts(constant.parts().map(without_types).collect()),
        _ if TypeInfo::of(constant).is_some() => constant.zero_like(),
        _ => constant,
    }
}
