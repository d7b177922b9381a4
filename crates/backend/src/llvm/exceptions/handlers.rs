//! Keeps a flag for each type that is caught, which says whether a handler for it is waiting.
//!
//! A function raises the flags of a site's handlers, and leaves the others as it found them. It stores a flag only when
//! something is about to look at it, so the calls of one `try` share a store.

use inkwell::module::{Linkage, Module};
use inkwell::values::PointerValue;
use rustc_hash::FxHashMap;

use super::flow::{Flow, Handler, Site};
use super::*;

pub struct Flag<'m, 'c> {
    pub handler: Handler<'m>,
    pub address: PointerValue<'c>,
}

/// What a flag holds at some place in a function.
#[derive(Clone, Copy, PartialEq)]
enum State {
    AsFound,
    Raised,
    Unknown,
}

pub fn track<'m, 'c>(module: &Module<'c>, flow: &Flow<'m>) -> Result<Vec<Flag<'m, 'c>>, Error> {
    let (of, mut flags) = (module.get_context().i8_type(), Vec::<Flag>::new());
    for &handler in flow.sites.iter().flat_map(|site| &site.handlers) {
        if flags.iter().all(|flag| flag.handler != handler) {
            let variable = module.add_global(of, None, "handler.waits");
            variable.set_linkage(Linkage::Internal);
            variable.set_initializer(&of.const_zero());
            flags.push(Flag { handler, address: variable.as_pointer_value() });
        }
    }
    let sites: FxHashMap<_, _> =
        flow.sites.chunk_by(|a, b| a.function == b.function).map(|sites| (sites[0].function, sites)).collect();
    for function in definitions(module) {
        let sites = sites.get(&function).copied().unwrap_or_default();
        // A `longjmp` skips the functions that would put their flags back.
        let is_jumped_to = function.body().any(returns_twice);
        for flag in &flags {
            if is_jumped_to || sites.iter().any(|site| site.handlers.contains(&flag.handler)) {
                track_in(module, function, sites, flag)?;
            }
        }
    }
    Ok(flags)
}

fn returns_twice(inst: Node) -> bool {
    inst.is_call() && inst.callee().is_function() && inst.callee().has_attribute("returns_twice")
}

fn track_in<'m>(module: &Module, function: Node<'m>, sites: &[Site<'m>], flag: &Flag<'m, '_>) -> Result<(), Error> {
    let need = |site: &Site| if site.handlers.contains(&flag.handler) { State::Raised } else { State::AsFound };
    let needs: FxHashMap<_, _> = sites.iter().filter(|site| site.may_raise).map(|it| (it.call, need(it))).collect();
    let state_after = |inst: Node<'m>| match inst.opcode() {
        Some(LLVMRet | LLVMResume) => Some(State::AsFound),
        _ if returns_twice(inst) => Some(State::Unknown),
        _ => needs.get(&inst).copied(),
    };

    let blocks = function.blocks();
    let (mut states, mut pending) = (FxHashMap::default(), vec![(blocks[0], State::AsFound)]);
    while let Some((block, arriving)) = pending.pop() {
        let state = if states.get(&block).is_some_and(|&known| known != arriving) { State::Unknown } else { arriving };
        if states.insert(block, state) != Some(state) {
            let leaving = block.instructions().filter_map(state_after).last().unwrap_or(state);
            pending.extend(block.instructions().last().into_iter().flat_map(Node::successors).map(|to| (to, leaving)));
        }
    }

    let (builder, of) = (module.get_context().create_builder(), module.get_context().i8_type());
    builder.position_before(&blocks[0].instructions().next().expect("a block has a terminator").as_instruction());
    let found = builder.build_load(of, flag.address, "")?.into_int_value();
    for block in blocks {
        let Some(&(mut state)) = states.get(&block) else { continue };
        for (inst, next) in block.instructions().filter_map(|inst| Some((inst, state_after(inst)?))) {
            if std::mem::replace(&mut state, next) != next && next != State::Unknown {
                builder.position_before(&inst.as_instruction());
                builder
                    .build_store(flag.address, if next == State::Raised { of.const_int(1, false) } else { found })?;
            }
        }
    }
    Ok(())
}
