//! Turns memory as C sees it, in bytes, into the machine's cells.
//!
//! A cell holds any natural, so a variable of any width can be one load and one store, provided that nothing ever
//! looks at a part of it. A points-to analysis sorts objects and pointers into *classes*, such that a pointer only
//! ever points into objects of its own class. Each class then gets the coarsest layout that suits all its accesses.
//! The worst case, a byte in each cell, is just the finest layout.

mod allocation;
mod bulk;
mod choices;
mod classes;
mod flow;
mod guards;
mod image;
mod layout;
mod map;
mod multiples;
mod placement;
mod points_to;
mod rewrite;
mod routines;
mod scan;
mod segments;
mod shared;
mod stale;
mod strays;
#[cfg(test)]
mod tests;

pub use map::choose_size;
pub use points_to::FunctionReach;
pub use shared::is_parallel;

use crate::analysis::{CallGraph, Cfg};
use crate::ir::{BlockData, Function, Program, Stage};
use crate::{Error, Options};
use flow::Flow;
use layout::Layouts;
use placement::Placement;
use points_to::PointsTo;
use stale::NewObjects;

/// Replaces every operation on bytes with operations on cells, and places the variables in memory.
pub fn assign_cells(program: &mut Program, options: &Options) -> Result<(), Error> {
    run(program, options, &mut |_, _| {})
}

pub fn describe_layouts(program: &Program, options: &Options) -> String {
    let mut text = String::new();
    _ = run(&mut program.clone(), options, &mut |layouts, program| text = layouts.describe(program));
    text
}

fn run(program: &mut Program, options: &Options, look: &mut dyn FnMut(&Layouts, &Program)) -> Result<(), Error> {
    let (size, level) = (program.map.size, options.level);
    program.functions.values_mut().for_each(empty_unreachable_blocks);
    if is_parallel(program) {
        program.functions.values_mut().for_each(shared::split_wide_accesses);
    }
    let calls = CallGraph::new(program);
    let reached = calls.reached_from(|function| function == program.entry);
    for (_, function) in program.functions.iter_mut().filter(|&(id, _)| !reached[id]) {
        if function.insts().any(|inst| inst.op.last_stage() == Stage::Bytes) {
            *function = Function::new(&function.name, &function.widths(function.params()), &function.result_widths);
        }
    }
    let mut points_to = PointsTo::new(program, &calls);
    let flow = Flow::new(program, &calls, &points_to);
    let strays = strays::find(program, &calls, &mut points_to, &flow, level);
    guards::note_floors(program, &calls, &mut points_to, &flow);
    let new: Vec<_> = program.function_ids().map(|id| NewObjects::of(program, &calls, id)).collect();
    let mut layouts = Layouts::new(&points_to, program, size);
    stale::untrusted_classes(program, &calls, &layouts, &new).into_iter().for_each(|class| layouts.distrust(class));
    look(&layouts, program);
    shared::check_services(program, &calls, &layouts)?;
    let placement = Placement::new(program, &calls, &layouts, size)?;
    image::fill(program, &layouts, &placement);
    guards::insert(program, &calls, &layouts, &flow, &strays);
    rewrite::rewrite(program, &calls, &layouts, &placement, (&strays, &new), level);
    program.objects.clear();
    Ok(())
}

fn empty_unreachable_blocks(function: &mut Function) {
    let cfg = Cfg::new(function);
    for block in function.block_ids().filter(|&block| !cfg.is_reachable(block)) {
        function[block] = BlockData::default();
    }
}
