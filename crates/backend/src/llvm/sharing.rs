//! Keeps LLVM's optimiser from reasoning about shared memory.
//!
//! A load of shared memory sees other cores' stores after a barrier, and a store that the program did not make could
//! undo another core's. So every access that may be to a shared variable becomes volatile before anything is optimised.
//! Addresses are followed through values, arguments and results. Once one *escapes* into memory, so may be any pointer
//! that comes out of it.

// inkwell marks `build_gep` unsafe.
#![allow(unsafe_code)]

use inkwell::builder::BuilderError;
use inkwell::module::Module;
use inkwell::values::InstructionValue;
use rustc_hash::FxHashSet;
use topdeck_machine::assembly::Origin;

use super::Linked;
use super::ffi::{Layout, Node, Opcode::*, TypeKind, symbols};
use crate::Level;
use crate::error::Error;

/// `TOPDECK_SHARED` puts a variable in a section whose name starts so.
const SECTION: &str = "topdeck_shared";
pub const BARRIER: &str = "__topdeck_barrier";
/// The argument of the memory intrinsics that says whether they are volatile.
const VOLATILE_ARGUMENT: u32 = 3;

pub fn is_shared(symbol: Node) -> bool {
    symbol.is_variable() && symbol.section().starts_with(SECTION)
}

pub fn has_shared(module: &Module) -> bool {
    symbols(module).into_iter().any(is_shared)
}

/// The module must be whole.
pub fn protect(Linked { module, .. }: &mut Linked, _: Level) -> Result<(), Error> {
    if !has_shared(module) {
        return Ok(());
    }
    // The library's variables must be in SSA values too.
    super::ffi::run_passes(module, "globaldce,function(sroa)").map_err(Error::Internal)?;
    let mut flow = Flow::new(module);
    flow.solve();
    if flow.has_escaped {
        flow.distrusts_memory = true;
        flow.solve();
    }
    for (function, inst) in flow.instructions() {
        if (inst.is(LLVMAtomicRMW) || inst.is(LLVMAtomicCmpXchg)) && flow.may_be_shared(inst.operand(0)) {
            let construct = "an atomic operation of C's on what may be shared memory (use topdeck_atomic_fetch_add)";
            let (file, line) =
                super::names::location(inst).map(|(scope, line)| (scope.file(), line)).unwrap_or_default();
            let origin = Origin { function: function.name(), file, line };
            return Err(Error::Unsupported { construct: construct.into(), origin });
        }
        flow.make_volatile(module, function, inst)?;
    }
    Ok(())
}

struct Flow<'m> {
    functions: Vec<(Node<'m>, Vec<Node<'m>>)>,
    /// The instructions and parameters that may hold a shared address, and the functions that may return one.
    values: FxHashSet<Node<'m>>,
    returning: FxHashSet<Node<'m>>,
    has_escaped: bool,
    distrusts_memory: bool,
}

impl<'m> Flow<'m> {
    fn new(module: &'m Module) -> Flow<'m> {
        let defined = || symbols(module).into_iter().filter(|symbol| !symbol.is_declaration());
        let mut flow = Flow {
            functions: defined()
                .filter(|it| it.is_function())
                .map(|function| (function, function.body().collect()))
                .collect(),
            values: FxHashSet::default(),
            returning: FxHashSet::default(),
            has_escaped: false,
            distrusts_memory: false,
        };
        let mut initialisers = defined().filter(|symbol| symbol.is_variable()).filter_map(Node::initialiser);
        flow.has_escaped = initialisers.any(|initialiser| flow.may_be_shared(initialiser));
        flow
    }

    fn instructions(&self) -> impl Iterator<Item = (Node<'m>, Node<'m>)> {
        self.functions.iter().flat_map(|(function, body)| body.iter().map(|&inst| (*function, inst)))
    }

    fn may_be_shared(&self, value: Node<'m>) -> bool {
        if value.is_variable() || value.is_function() {
            is_shared(value)
        } else if value.is_constant() {
            value.operands().any(|operand| self.may_be_shared(operand))
        } else {
            self.values.contains(&value)
        }
    }

    fn solve(&mut self) {
        if self.distrusts_memory {
            let called_blindly = self.functions.iter().filter(|(function, _)| function.is_address_taken());
            self.values.extend(called_blindly.flat_map(|(function, _)| function.parameters()).filter(may_hold_address));
        }
        let instructions: Vec<_> = self.instructions().collect();
        let mut known = None;
        while known.replace((self.values.len(), self.returning.len())) != known {
            for &(function, inst) in &instructions {
                if self.follow(function, inst) {
                    self.values.insert(inst);
                }
            }
        }
    }

    /// Notes where the instruction sends shared addresses, and says whether its result may be one.
    fn follow(&mut self, function: Node<'m>, inst: Node<'m>) -> bool {
        let shared = |index| self.may_be_shared(inst.operand(index));
        let any = inst.operands().any(|operand| self.may_be_shared(operand));
        let from_memory = self.distrusts_memory && may_hold_address(&inst);
        match inst.opcode() {
            _ if inst.is_call() => return self.follow_call(inst),
            Some(LLVMStore) => self.has_escaped |= shared(0),
            Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) => {
                self.has_escaped |= shared(inst.operand_count() - 1);
                return from_memory;
            }
            Some(LLVMRet) if any => {
                self.returning.insert(function);
                self.has_escaped |= function.is_address_taken();
            }
            Some(LLVMLoad | LLVMVAArg) => return from_memory,
            Some(LLVMIntToPtr) => return any || from_memory,
            Some(LLVMGetElementPtr) if !(inst.operand(0).is_constant() && inst.operand(0).is_blank()) => {
                return shared(0);
            }
            Some(LLVMSub) => return shared(0) != shared(1),
            Some(LLVMICmp | LLVMAlloca) => {}
            _ => return any,
        }
        false
    }

    fn follow_call(&mut self, call: Node<'m>) -> bool {
        let callee = call.callee().without_aliases();
        let shared_arguments: Vec<usize> = (call.arguments().into_iter().enumerate())
            .filter(|&(index, argument)| self.may_be_shared(argument) && call.by_value_type(index).is_none())
            .map(|(index, _)| index)
            .collect();
        if callee.is_function() && callee.is_declaration() {
            return !shared_arguments.is_empty() && may_hold_address(&call);
        }
        let parameters = if callee.is_function() { callee.parameters() } else { Vec::new() };
        for index in shared_arguments {
            self.values.extend(parameters.get(index));
            self.has_escaped |= index >= parameters.len();
        }
        self.returning.contains(&callee) || !callee.is_function() && self.distrusts_memory && may_hold_address(&call)
    }

    fn make_volatile(&self, module: &Module, function: Node<'m>, inst: Node<'m>) -> Result<(), BuilderError> {
        let address = match inst.opcode() {
            Some(LLVMLoad) => inst.operand(0),
            Some(LLVMStore) => inst.operand(1),
            _ if inst.is_call() => return self.make_call_volatile(module, function, inst),
            _ => return Ok(()),
        };
        if self.may_be_shared(address) {
            inst.as_instruction().set_volatile(true).expect("it accesses memory");
            narrow_to_element(module, inst)?;
        }
        Ok(())
    }

    fn make_call_volatile(&self, module: &Module, function: Node<'m>, call: Node<'m>) -> Result<(), BuilderError> {
        let context = module.get_context();
        let set_flag =
            |call: InstructionValue| call.set_operand(VOLATILE_ARGUMENT, context.bool_type().const_all_ones());
        let is_bulk =
            ["llvm.memcpy", "llvm.memmove", "llvm.memset"].iter().any(|it| call.callee().name().starts_with(it));
        for (index, argument) in call.arguments().into_iter().enumerate().filter(|it| self.may_be_shared(it.1)) {
            if is_bulk {
                set_flag(call.as_instruction());
            } else if let Some(of) = call.by_value_type(index) {
                // The copy that such an argument implies cannot be made volatile, so it is made from a private one.
                let (builder, size) = (context.create_builder(), Layout::of(module).size(of));
                let align = call.argument_alignment(index).unwrap_or(1);
                let first = function.blocks()[0].instructions().next().expect("a block has an instruction");
                builder.position_before(&first.as_instruction());
                let copy = builder.build_alloca(context.i8_type().array_type(size as u32), "")?;
                copy.as_instruction().map(|alloca| alloca.set_alignment(align));
                builder.position_before(&call.as_instruction());
                builder.build_memcpy(
                    copy,
                    align,
                    argument.as_pointer(),
                    align,
                    context.i32_type().const_int(size, false),
                )?;
                call.as_instruction().get_previous_instruction().map(set_flag);
                call.as_instruction().set_operand(index as u32, copy);
            }
        }
        Ok(())
    }
}

fn may_hold_address(value: &Node) -> bool {
    value.ty().kind() == TypeKind::LLVMPointerTypeKind || value.ty().part_count().is_some()
}

/// Clang assigns one element of a vector by loading the whole, inserting and storing. That would undo what other cores
/// write to the other elements, so only the one is stored.
fn narrow_to_element(module: &Module, store: Node) -> Result<(), BuilderError> {
    let follows = |later: Node, earlier: Node, opcode| {
        earlier.is_instruction()
            && earlier.is(opcode)
            && later.as_instruction().get_previous_instruction() == Some(earlier.as_instruction())
    };
    if !store.is(LLVMStore) || !follows(store, store.operand(0), LLVMInsertElement) {
        return Ok(());
    }
    let (insertion, address) = (store.operand(0), store.operand(1));
    let load = insertion.operand(0);
    let has_whole_bytes = insertion.operand(1).ty().bits().is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    if !follows(insertion, load, LLVMLoad) || load.operand(0) != address || !has_whole_bytes {
        return Ok(());
    }
    let operand =
        |index| insertion.as_instruction().get_operand(index).and_then(|it| it.value()).expect("it has three");
    let (element, index, whole) = (operand(1), operand(2), store.as_instruction());
    let builder = module.get_context().create_builder();
    builder.position_before(&whole);
    // SAFETY: the one index steps over elements, and leads into none.
    let place = unsafe { builder.build_gep(element.get_type(), address.as_pointer(), &[index.into_int_value()], "")? };
    whole.set_operand(0, element);
    whole.set_operand(1, place);
    let size = Layout::of(module).size(insertion.operand(1).ty()) as u32;
    whole.set_alignment(whole.get_alignment().map_or(1, |align| align.min(size))).expect("it accesses memory");
    Ok(())
}
