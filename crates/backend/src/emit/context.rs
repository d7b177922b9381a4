//! What a pass on one function knows about the rest of the program.

use std::collections::BTreeMap;

use super::cost::Goal;
use crate::Level;
use crate::ir::FuncId;
use crate::mir::*;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub id: FuncId,
    pub level: Level,
    pub goal: Goal,
    pub signatures: &'a Signatures,
    pub pool: &'a BTreeMap<u128, u128>,
    /// Whether every register is zero when the function starts.
    pub starts_the_deck: bool,
    /// For each block, whether r0 survives its end. Empty until the blocks are laid out.
    pub keeps_r0: &'a [bool],
    /// Whether a cell outside private memory may be reached, which need not hold what was last seen there.
    pub is_parallel: bool,
}

/// Runs a pass on each function that is still in use, and drops what it returns.
pub fn for_each_function<T>(program: &mut Program, level: Level, mut pass: impl FnMut(&mut Function, Context) -> T) {
    let (signatures, pool) = (&program.signatures(), &program.pool);
    let (goal, is_parallel) = (Goal::new(level), program.map.shared_cells.is_some());
    for (id, function) in
        program.functions.iter_mut().filter(|(_, function)| !function.blocks.is_empty() && !function.is_data)
    {
        let starts_the_deck = program.has_startup && id == ENTRY;
        pass(function, Context { id, level, goal, signatures, pool, starts_the_deck, keeps_r0: &[], is_parallel });
    }
}
