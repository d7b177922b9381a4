//! The passes, in order.

use topdeck_machine::Footprint;
use topdeck_machine::assembly::Assembly;

use crate::analysis::CallGraph;
use crate::ir::{Function, Program, verify::verify};
use crate::memory::MemoryMap;
use crate::{Error, Level, Options, emit, lower, memory, passes, regalloc};

pub fn generate(mut program: Program, options: &Options) -> Result<(Assembly, Footprint), Error> {
    let cells = memory::memory_size(&program, options);
    passes::define_dispatchers(&mut program, cells);
    check(&program, "import", options)?;
    passes::lower_setjmp(&mut program);
    each_function(&mut program, passes::tidy);
    each_function(&mut program, passes::promise_forward_indices);
    let mut map = memory::assign_cells(&mut program, cells, options.level)?;
    check(&program, "cells", options)?;
    to_naturals(&mut program, &mut map, options)?;
    let routines = regalloc::allocate(&program, &mut map, options.level);
    let assembly = emit::emit(&program, routines, &mut map, options)?;
    Ok((assembly, map.footprint))
}

/// Leaves only branches and operations that lowering knows.
pub fn expand(function: &mut Function, level: Level) {
    passes::tidy(function);
    passes::narrow_bitwise(function);
    passes::expand_signed_division(function);
    passes::expand_switches(function, level);
    passes::expand_choices(function);
    passes::tidy(function);
    passes::sink(function);
}

pub fn to_naturals(program: &mut Program, map: &mut MemoryMap, options: &Options) -> Result<(), Error> {
    each_function(program, |function| expand(function, options.level));
    check(program, "branches", options)?;
    lower::lower(program, map, options).map_err(Error::Internal)?;
    each_function(program, passes::tidy);
    let graph = CallGraph::new(program);
    for id in graph.callees_first() {
        let function = &mut program[id];
        passes::number_values(function);
        passes::tidy(function);
        passes::hoist(function, |callee| graph.reenters(id, callee));
        passes::number_values(function);
        passes::tidy(function);
        passes::sink(function);
    }
    check(program, "naturals", options)
}

fn each_function(program: &mut Program, pass: impl FnMut(&mut Function)) {
    program.functions.iter_mut().for_each(pass);
}

/// Verifies the program, and prints it if the options name this stage.
fn check(program: &Program, stage: &str, options: &Options) -> Result<(), Error> {
    if let Some(dump) = options.dump.as_ref().filter(|dump| dump.after == stage) {
        (dump.show)(&program.to_string());
    }
    verify(program).map_err(|cause| Error::Internal(format!("after {stage}: {cause}")))
}
