//! Finds out how a program uses memory, and changes nothing.

mod choices;
mod classes;
mod differences;
mod multiples;
mod new_objects;
mod points_to;
mod provenance;
mod residues;
mod roots;
mod scan;
mod strays;

pub use classes::{Classes, Node, Traits};
use differences::Differences;
use multiples::Multiples;
pub use new_objects::{NewObjects, Stored};
pub use points_to::{Fact, PointsTo};
pub use provenance::Provenance;
pub use residues::Residue;
pub use roots::{Path, paths};
pub use strays::Strays;

use crate::Level;
use crate::analysis::CallGraph;
use crate::ir::*;

/// How often the analysis is repeated with weaker guesses about differences of pointers, before it drops them all.
const MOST_ATTEMPTS: usize = 5;

pub struct Analysis {
    pub calls: CallGraph,
    pub points_to: PointsTo,
    pub provenance: Provenance,
    pub strays: PrimaryMap<FuncId, Strays>,
    pub new_objects: PrimaryMap<FuncId, NewObjects>,
    pub residues: PrimaryMap<FuncId, Vec<Residue>>,
}

pub fn analyse(program: &Program, level: Level) -> Analysis {
    let calls = CallGraph::new(program);
    let mut points_to = points_to(program, &calls);
    let provenance = Provenance::new(program, &calls, &points_to);
    // These two add to what is known of each class, and join none.
    let strays = strays::find(program, &calls, &mut points_to, &provenance, level);
    roots::note_floors(program, &calls, &mut points_to, &provenance);
    let new_objects = program.function_ids().map(|id| NewObjects::of(program, &calls, id)).collect();
    let residues = residues::find(program, &calls, &points_to);
    Analysis { calls, points_to, provenance, strays, new_objects, residues }
}

fn points_to(program: &Program, calls: &CallGraph) -> PointsTo {
    let (plain, mut differences) = (Multiples::new(program, calls), Differences::new(program));
    for _ in 0..MOST_ATTEMPTS {
        let points_to = solve(program, calls, plain.refined(program, calls, &differences));
        if differences.hold_in(&points_to) {
            return points_to;
        }
    }
    solve(program, calls, plain)
}

fn solve(program: &Program, calls: &CallGraph, multiples: Multiples) -> PointsTo {
    let mut points_to = PointsTo::new(program, calls, multiples);
    calls.callees_first().for_each(|id| scan::Scan::new(&mut points_to, program, calls, id).run());
    points_to.solve();
    points_to
}

/// Which functions each pointer may point to.
pub struct FunctionReach {
    points_to: PointsTo,
    is_reached: SecondaryMap<FuncId, bool>,
}

impl FunctionReach {
    pub fn new(program: &Program) -> FunctionReach {
        let calls = CallGraph::new(program);
        FunctionReach {
            // This is asked many times, so it makes no guesses.
            points_to: solve(program, &calls, Multiples::new(program, &calls)),
            is_reached: calls.reached_from(|id| id == program.entry),
        }
    }

    pub fn may_hold(&self, id: FuncId, pointer: Value, function: Object) -> bool {
        let classes = &self.points_to.classes;
        let (pointer, function) = (self.points_to.value(id, pointer), self.points_to.object(function));
        let is_forged = classes.traits(pointer).intersects(Traits::MADE_FROM_INTEGER)
            && classes.traits(function).intersects(Traits::READ_AS_INTEGER);
        self.is_reached[id] && (is_forged || classes.class(pointer) == classes.class(function))
    }
}
