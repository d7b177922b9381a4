//! Gives each class its cells, and each object its address. It changes nothing in the program.

mod class;
mod packing;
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
use crate::Options;
use crate::ir::Program;

pub fn choose_cells<'a>(program: &Program, analysis: &'a Analysis, options: &Options) -> Layouts<'a> {
    let mut layouts = Layouts::new(&analysis.points_to, program, program.map.size);
    for (class, packing) in packing::packed_classes(program, analysis, &layouts, options) {
        layouts.pack(class, packing, program);
    }
    trust::untrusted_classes(program, analysis, &layouts).into_iter().for_each(|class| layouts.distrust(class));
    layouts
}
