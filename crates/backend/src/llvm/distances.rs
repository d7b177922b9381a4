//! Hides from LLVM where the distance between two pointers may lead.
//!
//! Adding that distance leads from one object into the other, which LLVM's alias analysis takes to be impossible. So
//! the pointer that it is added to goes through a function that LLVM cannot see into, and that the import leaves out.

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ffi::{Node, Opcode::*, Type, TypeKind, symbols};
use super::undefined::{HEAP_FUNCTIONS, call_opaque};
use crate::int::*;

pub const HIDE: &str = "__topdeck_hide";

/// How many sums back to look for an address.
const DEPTH: u32 = 3;
/// A pointer with more sources than this is taken to point anywhere.
const SEARCH_LIMIT: usize = 64;

/// How the names of the functions in C++'s namespace `std` begin.
const STANDARD_LIBRARY: [&str; 3] = ["_ZSt", "_ZNSt", "_ZNKSt"];

/// What may hold a distance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'m> {
    /// A value. A function stands for its result, and a variable for its contents.
    Value(Node<'m>),
    /// That member of every structure of a type.
    Member(Type<'m>, Node<'m>),
    /// Integers of a type that are stored through a plain pointer, and those that are loaded so.
    Stored(Type<'m>),
    Loaded(Type<'m>),
    /// The arguments of calls through pointers, and their results.
    Argument(usize),
    Result,
}

/// The module's local variables must be in SSA values.
pub fn hide_objects(module: &Module) -> Result<(), crate::Error> {
    let functions: Vec<_> = symbols(module).into_iter().filter(|symbol| symbol.is_function()).collect();
    let parameters = functions.iter().flat_map(|&it| it.parameters().into_iter().zip((0..).map(move |at| (it, at))));
    let parameters: FxHashMap<_, _> = parameters.collect();
    // A container's size is a distance within one object, and it would reach nearly every index of a C++ program.
    let is_standard = |function: &Node| STANDARD_LIBRARY.iter().any(|prefix| function.name().starts_with(prefix));
    let own: Vec<_> = functions.iter().copied().filter(|it| !is_standard(it)).flat_map(Node::body).collect();
    // Between globals, the distance is a constant expression.
    let sums = own.iter().flat_map(|inst| inst.operands()).filter(|value| value.opcode().is_some());
    let may_cross = |&sum: &Node| {
        let ends = ends_of(sum, DEPTH).map(|ends| ends.map(|end| objects(end, &parameters)));
        ends.is_some_and(|[a, b]| a.is_none() || a != b)
    };
    // An address that is kept as an integer may be subtracted anywhere.
    let keeps = |inst: &&Node| inst.is_call() || [LLVMStore, LLVMRet, LLVMPHI].into_iter().any(|it| inst.is(it));
    let kept = own.iter().filter(keeps).flat_map(|inst| inst.operands()).filter(|value| value.is(LLVMPtrToInt));
    let mut pending: Vec<_> = sums.filter(may_cross).chain(kept).map(Holder::Value).collect();
    if pending.is_empty() {
        return Ok(());
    }
    let (flows, mut holders) = (flows(&functions), FxHashSet::default());
    while let Some(holder) = pending.pop() {
        pending.extend(flows.get(&holder).filter(|_| !holders.contains(&holder)).into_iter().flatten());
        holders.insert(holder);
    }
    let builder = module.get_context().create_builder();
    let is_offset = |inst: &Node| inst.is(LLVMGetElementPtr) && inst.ty().kind() == TypeKind::LLVMPointerTypeKind;
    let all: Vec<_> = functions.iter().copied().flat_map(Node::body).collect();
    for offset in all.into_iter().filter(|inst| is_offset(inst) && !finds_virtual_base(*inst)) {
        if offset.operands().skip(1).any(|index| holders.contains(&Holder::Value(index))) {
            let (base, of) = (offset.operand(0).as_value(), offset.ty().as_basic());
            builder.position_before(&offset.as_instruction());
            let hidden = call_opaque((module, &builder), HIDE, Some(base), of)?;
            offset.as_instruction().set_operand(0, hidden);
        }
    }
    Ok(())
}

/// Whether this adds to a C++ object an offset from before the start of its table of virtual functions.
fn finds_virtual_base<'m>(offset: Node<'m>) -> bool {
    let loaded_from = |value: Node<'m>| value.is(LLVMLoad).then(|| value.operand(0));
    let slot = (offset.operand_count() == 2).then(|| offset.operand(1)).and_then(loaded_from);
    let Some(slot) = slot.filter(|slot| slot.is(LLVMGetElementPtr) && slot.operand_count() == 2) else { return false };
    let bytes = slot.operand(1).number().zip(slot.operand(1).ty().bits()).map(|(bytes, width)| bytes.signed(width));
    bytes.is_some_and(|bytes| bytes.is_negative()) && loaded_from(slot.operand(0)) == Some(offset.operand(0))
}

/// For each holder, those that an integer may go to from there.
fn flows<'m>(functions: &[Node<'m>]) -> FxHashMap<Holder<'m>, Vec<Holder<'m>>> {
    use Holder::*;
    let mut flows: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut flow = |from, to| flows.entry(from).or_default().push(to);
    let is_integer = |value: Node| value.ty().kind() == TypeKind::LLVMIntegerTypeKind;
    for &function in functions {
        if function.users().any(|user| !user.is_call() || user.callee() != function) {
            function.parameters().into_iter().zip(0..).for_each(|(parameter, at)| flow(Argument(at), Value(parameter)));
            flow(Value(function), Result);
        }
        for inst in function.body() {
            match inst.opcode() {
                Some(LLVMAdd | LLVMSub | LLVMMul | LLVMSDiv | LLVMUDiv | LLVMAShr | LLVMShl | LLVMLShr)
                | Some(LLVMSExt | LLVMZExt | LLVMTrunc | LLVMPHI | LLVMSelect) => {
                    inst.operands().for_each(|operand| flow(Value(operand), Value(inst)));
                }
                Some(LLVMStore) if is_integer(inst.operand(0)) => {
                    let (value, of) = (Value(inst.operand(0)), inst.operand(0).ty());
                    flow(value, place(inst.operand(1)).unwrap_or(Stored(of)));
                    flow(value, Loaded(of));
                }
                Some(LLVMLoad) if is_integer(inst) => {
                    flow(place(inst.operand(0)).unwrap_or(Loaded(inst.ty())), Value(inst));
                    flow(Stored(inst.ty()), Value(inst));
                }
                Some(LLVMRet) => inst.operands().for_each(|result| flow(Value(result), Value(function))),
                _ if inst.is_call() && inst.callee().is_function() => {
                    let passed = inst.arguments().into_iter().zip(inst.callee().parameters());
                    passed.for_each(|(argument, parameter)| flow(Value(argument), Value(parameter)));
                    flow(Value(inst.callee()), Value(inst));
                }
                _ if inst.is_call() => {
                    inst.arguments()
                        .into_iter()
                        .zip(0..)
                        .for_each(|(argument, at)| flow(Value(argument), Argument(at)));
                    flow(Result, Value(inst));
                }
                _ => {}
            }
        }
    }
    flows
}

/// The variable or the member that a pointer names, if it names one.
fn place(mut pointer: Node) -> Option<Holder> {
    while pointer.is(LLVMGetElementPtr) {
        if pointer.indexed_type().kind() == TypeKind::LLVMStructTypeKind && pointer.operand_count() > 2 {
            return Some(Holder::Member(pointer.indexed_type(), pointer.operand(2)));
        }
        pointer = pointer.operand(0);
    }
    // A part of a larger variable may also be reached as a member.
    (pointer.is_variable() && pointer.content_type().kind() == TypeKind::LLVMIntegerTypeKind)
        .then_some(Holder::Value(pointer))
}

/// The two addresses, if the integer is one less the other.
fn ends_of(sum: Node, depth: u32) -> Option<[Node; 2]> {
    fn address_in(term: Node, depth: u32) -> Option<Node> {
        match term.opcode().filter(|_| depth > 0)? {
            LLVMPtrToInt => Some(term),
            LLVMAdd | LLVMSub | LLVMSExt | LLVMZExt | LLVMTrunc => {
                term.operands().find_map(|it| address_in(it, depth - 1))
            }
            _ => None,
        }
    }
    let is_sum = sum.is(LLVMSub) || sum.is(LLVMAdd);
    Some([address_in(is_sum.then(|| sum.operand(0))?, depth)?, address_in(sum.operand(1), depth)?])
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
