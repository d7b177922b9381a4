//! Gives each class its cells, and each object its address. It changes nothing in the program.

mod class;
mod placement;
mod segments;
pub mod services;
mod survey;
mod trust;

pub use class::{Layout, Position};
pub use placement::{Home, Placement};
pub use segments::Cell;
pub use survey::Layouts;
pub use trust::FEW_CELLS;

use super::analysis::Analysis;
use crate::ir::Program;

pub fn choose_cells<'a>(program: &Program, analysis: &'a Analysis) -> Layouts<'a> {
    let mut layouts = Layouts::new(&analysis.points_to, program, program.map.size);
    trust::untrusted_classes(program, analysis, &layouts).into_iter().for_each(|class| layouts.distrust(class));
    layouts
}
