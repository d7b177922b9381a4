//! Changes the program to suit the layout: it adds the checks on pointers, and turns every operation on bytes into
//! operations on cells.

mod allocation;
mod bulk;
mod guards;
mod image;
mod packed;
mod ports;
mod rewriter;
mod routines;
mod services;

use super::analysis::Analysis;
use super::cores::stack_may_reach_shared;
use super::layout::{Layouts, Placement};
use crate::Level;
use crate::ir::Program;
use ports::PortFields;
use rewriter::{Plan, Rewriter};

pub fn rewrite(program: &mut Program, analysis: &Analysis, layouts: &Layouts, placement: Placement, level: Level) {
    (program.map, program.statics) = (placement.map, placement.statics.clone());
    image::fill(program, layouts, &placement);
    packed::settle_residues(program, analysis, layouts);
    guards::insert(program, analysis, layouts);
    let largest_frame = placement.frame_cells.values().copied().max().unwrap_or(0);
    let tests_stack = program.map.has_cores && stack_may_reach_shared(program.map.size, largest_frame);
    let plan = Plan {
        analysis,
        layouts,
        placement,
        objects: std::mem::take(&mut program.objects),
        roles: program.functions.values().map(|function| (function.allocator, function.service)).collect(),
        allocas_field: program.fields.push(Default::default()),
        port_fields: program.map.shared_cells.map(|_| PortFields::add_to(program)),
        heap_holds_words: allocation::heap_holds_words(program, analysis, layouts),
        frequencies: analysis.calls.frequencies(program),
        pointer_width: program.pointer_width,
        for_size: level.for_size(),
    };
    let mut routines = routines::Routines::new(program, layouts.raw_width, plan.placement.powers);
    for id in analysis.calls.callees_first() {
        let function = &mut program.functions[id];
        function.frame_cells += plan.placement.frame_cells[id];
        Rewriter::rewrite(&plan, &mut routines, id, function).add_prologue(function, id == program.entry);
        if tests_stack && analysis.calls.is_recursive(id) {
            allocation::test_stack(function, plan.pointer_width);
        }
    }
    program.statics.runs = image::static_runs(&plan.objects, layouts, &plan.placement, &routines.cleared_fields);
    program.functions.extend(routines.into_functions());
    if !analysis.calls.is_recursive(program.entry) {
        image::absorb_first_stores(program);
    }
    if let Some(fields) = plan.port_fields {
        ports::add_set_up(program, fields);
    }
}
