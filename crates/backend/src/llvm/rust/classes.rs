//! Keeps a program's vectors out of the class of its text, where each byte has a cell and a `u64` takes eight loads.

use inkwell::module::Module;
use inkwell::values::BasicValueEnum;
use rustc_hash::FxHashMap;

use super::path_of;
use crate::Error;
use crate::int::*;
use crate::llvm::ffi::{Layout, Node, Opcode::*, TypeKind, definitions};

/// Its methods allocate for vectors of every type, and take the size of an element last.
const UNTYPED_VECTOR: &str = "alloc::raw_vec::RawVecInner";

/// Inlines those methods for all but bytes, so that each type of vector has its own calls of `malloc`.
pub fn separate_vectors(module: &Module) {
    for function in definitions(module).filter(|&it| path_of(it).is_some_and(|path| path.contains(UNTYPED_VECTOR))) {
        function.remove_attribute("noinline");
        for call in function.users().filter(|user| user.is_call() && user.callee() == function) {
            if !call.arguments().last().and_then(|size| size.number()).is_some_and(|size| size.is_one()) {
                call.force_inlining();
            }
        }
    }
}

/// A function that formats a number, a `char` or a `bool`.
#[derive(Clone, Copy)]
struct Formatter<'m> {
    /// The one that takes the value's own address.
    direct: Node<'m>,
    bits: u32,
    takes_reference: bool,
}

/// `format_args!` makes an array of pairs, each the address of a value and a function that formats it. All that such
/// addresses point into would share a class, so a copy of the value takes its place.
pub fn copy_formatted_values(module: &Module) -> Result<(), Error> {
    let formatters: FxHashMap<_, _> = definitions(module).filter_map(|it| Some((it, formatter(it)?))).collect();
    let word = u64::from(Layout::of(module).pointer_width() / 8);
    for function in definitions(module) {
        for block in function.blocks() {
            // Those since the last call, by variable and offset.
            let mut stores: FxHashMap<(Node, u64), Node> = FxHashMap::default();
            for inst in block.instructions().collect::<Vec<_>>() {
                if inst.is(LLVMStore) {
                    stores.extend(place(inst.operand(1)).map(|place| (place, inst)));
                } else if inst.is_call() && !inst.callee().name().starts_with("llvm.") {
                    for array in inst.arguments() {
                        let pair =
                            |index: u64| Some((*stores.get(&(array, index))?, *stores.get(&(array, index + word))?));
                        for (value, format) in (0..).step_by(2 * word as usize).map_while(pair) {
                            if let Some(&formatter) =
                                formatters.get(&format.operand(0)).filter(|_| is_pointer(value.operand(0)))
                            {
                                let copy = copy_before(module, (function, inst), value.operand(0), formatter)?;
                                value.as_instruction().set_operand(0, copy);
                                format.as_instruction().set_operand(0, formatter.direct.as_value());
                            }
                        }
                    }
                    stores.clear();
                }
            }
        }
    }
    Ok(())
}

fn is_pointer(value: Node) -> bool {
    value.ty().kind() == TypeKind::LLVMPointerTypeKind
}

/// The local variable that an address points into, and the offset.
fn place(address: Node) -> Option<(Node, u64)> {
    if address.is(LLVMGetElementPtr) && address.operand_count() == 2 && address.indexed_type().bits() == Some(8) {
        let (variable, offset) = place(address.operand(0))?;
        return Some((variable, offset.checked_add(address.operand(1).number()?.to_u64()?)?));
    }
    address.is(LLVMAlloca).then_some((address, 0))
}

fn formatter(function: Node) -> Option<Formatter> {
    let path = path_of(function)?;
    let of = path.strip_suffix(">::fmt")?;
    // The two schemes of mangling spell an `impl` differently.
    let name = match of.strip_prefix("core::fmt::").and_then(|rest| rest.split_once("<impl core::fmt::")) {
        Some((_, rest)) => rest.split_once(" for ")?.1,
        None => of.strip_prefix('<')?.split_once(" as core::fmt::")?.0,
    };
    let bits = match name {
        "bool" => 8,
        "char" => 32,
        "usize" | "isize" => 64,
        _ if name.starts_with('&') => return through_reference(function),
        _ => name.strip_prefix(['u', 'i', 'f'])?.parse().ok().filter(|bits| [8, 16, 32, 64, 128].contains(bits))?,
    };
    Some(Formatter { direct: function, bits, takes_reference: false })
}

/// A path does not say what `&T` refers to, but the body only loads the reference and passes it on.
fn through_reference(function: Node) -> Option<Formatter> {
    let is_hint = |inst: &Node| inst.is_call() && inst.callee().name().starts_with("llvm.");
    let &[load, call, _] = &function.body().filter(|inst| !is_hint(inst)).collect::<Vec<_>>()[..] else { return None };
    let parameters = function.parameters();
    let passes_on = load.is(LLVMLoad) && call.is_call() && parameters.len() == 2 && load.operand(0) == parameters[0];
    let inner =
        (passes_on && call.arguments() == [load, parameters[1]] && call.callee() != function).then(|| call.callee())?;
    let is_direct = inner.is_function() && path_of(inner).is_some_and(|path| !path.starts_with("<&"));
    Some(Formatter { takes_reference: true, ..is_direct.then(|| formatter(inner))?? })
}

/// The value is borrowed until the call returns, so it cannot change in between.
fn copy_before<'c>(
    module: &Module<'c>,
    (function, call): (Node, Node),
    address: Node,
    formatter: Formatter,
) -> Result<BasicValueEnum<'c>, Error> {
    let context = module.get_context();
    let builder = context.create_builder();
    let of = match formatter.bits {
        8 => context.i8_type(),
        16 => context.i16_type(),
        32 => context.i32_type(),
        64 => context.i64_type(),
        _ => context.i128_type(),
    };
    builder.position_before(&function.body().next().expect("it has a body").as_instruction());
    let copy = builder.build_alloca(of, "")?;
    builder.position_before(&call.as_instruction());
    let mut address = address.as_value().into_pointer_value();
    if formatter.takes_reference {
        address = builder.build_load(address.get_type(), address, "")?.into_pointer_value();
    }
    builder.build_store(copy, builder.build_load(of, address, "")?)?;
    Ok(copy.into())
}
