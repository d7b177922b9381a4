//! Refuses what the parallel machine cannot do with the layout that a variable has.

use topdeck_machine::assembly::Origin;

use super::class::Position;
use super::survey::Layouts;
use crate::Error;
use crate::analysis::CallGraph;
use crate::ir::*;
use crate::memory::analysis::Traits;
use crate::memory::cores::PIXEL_BYTES;

pub fn check(program: &Program, calls: &CallGraph, layouts: &Layouts) -> Result<(), Error> {
    for id in calls.callees_first() {
        for inst in program[id].insts() {
            let Op::Call(callee) = inst.op else { continue };
            let Some(service) = program[callee].service else { continue };
            if let Some(construct) = inst.args.first().and_then(|&to| objection(service, layouts.of_value(id, to))) {
                let origin = program.origins[inst.loc].clone();
                let unknown = Origin { function: program[id].name.clone(), ..origin.clone() };
                let origin = if inst.loc == SourceLoc::UNKNOWN { unknown } else { origin };
                return Err(Error::Unsupported { construct: construct.into(), origin });
            }
        }
    }
    Ok(())
}

fn objection(service: Service, position: Position) -> Option<&'static str> {
    let is_shared = position.layout.traits.intersects(Traits::HOLDS_SHARED);
    let is_one_cell = |bytes: u64| position.cells(bytes).next().is_some_and(|(at, cell)| (at, cell.size) == (0, bytes));
    match service {
        Service::Add { .. } if !is_shared => Some("an atomic add to memory that is not TOPDECK_SHARED"),
        Service::Add { width, .. } if !is_one_cell((width / 8).into()) => {
            Some("an atomic add to an integer that is also accessed in smaller pieces, as by a `char *`,")
        }
        Service::Show if !is_shared => Some("showing pixels that are not TOPDECK_SHARED"),
        Service::Show if !is_one_cell(PIXEL_BYTES) || position.layout.scale != PIXEL_BYTES => Some(
            "showing pixels that are not an array of whole 32-bit words (one is accessed in smaller pieces, or lies \
             in a struct with smaller members, or its address is used as a number)",
        ),
        _ => None,
    }
}
