//! The code that fills memory before the entry function runs.
//!
//! Most cells come from numbers in the cards: [`stores`]. Those that follow from others are left out: [`derived`]. At
//! `-Oz` the rest may be compressed: [`coding`].

mod coding;
mod derived;
mod stores;
mod stretches;
mod tail;

use stretches::stretches;

use crate::mir::*;
use crate::{Error, Level, Options};

/// Longer code goes into a function of its own, which the peepholes leave alone.
const LONG_CODE: usize = 20_000;
/// More cells are only stored, which takes the least time and memory.
const MOST_SEARCHED: usize = 1 << 20;

/// Puts the code before the entry function.
pub fn prepend(program: &mut Program, options: &Options) -> Result<(), Error> {
    let (mut cells, for_size) = (std::mem::take(&mut program.statics.image).into_cells(), options.level.for_size());
    let (loc, is_searched) = (program.add_loc("(start-up)"), cells.len() <= MOST_SEARCHED);
    let mut calls = if is_searched { derived::take(&mut cells, for_size) } else { Vec::new() };
    // A memory of fixed size may have no room for the scratch cells, and each of many cores would need its own.
    let has_room = options.memory.is_none() && !program.map.has_cores;
    if options.level == Level::Oz
        && is_searched
        && has_room
        && let Some(coded) = coding::code(&stretches(&cells, for_size), &mut program.statics, stores::size_of)
    {
        cells.retain(|cell| !coded.replaced.iter().any(|range| range.contains(&cell.0)));
        cells.extend(coded.cells);
        calls.splice(..0, coded.calls);
    }
    let (mut blocks, functions) = stores::write(&cells, for_size, program.functions.next_key(), loc);
    program.functions.extend(functions);
    if let [block] = &mut blocks[..]
        && block.insts.len() > LONG_CODE
    {
        let data = Block::new(std::mem::take(&mut block.insts), Terminator::Return, loc, 1.0);
        let signature = Signature { reads: bit(stores::ADDRESS), clobbers: ALL_REGISTERS };
        let data = Function::new("data".into(), vec![data], signature, 0);
        block.insts.push((Inst::Call(program.functions.push(Function { is_data: true, ..data })), loc));
    }
    blocks.last_mut().expect("there is a first block").insts.extend(tail::write(program, &calls, loc));
    let entry = &mut program.functions[ENTRY].blocks;
    entry.iter_mut().for_each(|block| block.retarget(|target| target + blocks.len()));
    blocks.append(entry);
    (*entry, program.has_startup) = (blocks, true);
    Ok(())
}
