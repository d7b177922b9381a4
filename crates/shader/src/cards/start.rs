//! A state from which a game starts, as the ROM holds it. `start.wgsl` reads it.
//!
//! It begins with where the shared lines lie, how many cores differ, and where each one's [`Start`] lies. Lines begin with
//! two words for each 32: where the first of them that is not 0 lies, and a bit for each that is not. Every place counts
//! from the start of its own part.

use std::collections::BTreeSet;

use topdeck_machine::cores::{SavedCore, SavedCores};
use topdeck_machine::{Reg, SavedGame, State};

use super::cell_map::CellMap;
use super::memory::{CoreMemory, limbs};
use super::records::Start;
use super::{CardsDesign, Mode, SizingError, sharing};
use crate::Packed;
use crate::builder::Builder;
use crate::cartridge::word_of;

shader_constants! {
    const CORES_IN_IMAGE: usize = 2;
    const PROMPT_IN_START: usize = Start::LAYOUT.words() as usize;
    const PROMPT_QUADS: usize = SavedGame::LONGEST_PROMPT / 16;
    const REGISTERS_IN_START: usize = PROMPT_IN_START + 4 * PROMPT_QUADS;
    const LINES_IN_START: usize = REGISTERS_IN_START + 4 * (Reg::COUNT + 1);
}

#[derive(Clone, Debug)]
pub struct Image {
    pub words: Vec<u32>,
}

impl Image {
    pub fn new(game: &SavedGame, design: &CardsDesign, map: CellMap) -> Result<Image, SizingError> {
        let alike = game.cores.is_none().then(|| SavedCore {
            state: game.state.clone(),
            dice_position: game.dice_position,
            ..SavedCore::default()
        });
        let cores = game.cores.as_ref().map_or(alike.as_slice(), |saved| &saved.cores);
        if game.cores.is_some() && cores.len() != design.core_count() as usize {
            return Err(SizingError::StateOfOtherCores(cores.len()));
        }
        let mut words = vec![0; CORES_IN_IMAGE + cores.len()];
        [words[0], words[1]] = [words.len(), cores.len()].map(|it| it as u32);
        words.extend(sparse(&sharing::shared_words(game.cores.as_ref(), design).ok_or(SizingError::StateTooLarge)?));
        let forgotten = game.cores.iter().flat_map(SavedCores::forgotten).collect();
        for (core, at) in cores.iter().zip(CORES_IN_IMAGE..) {
            words[at] = words.len() as u32;
            words.extend(core_words(game, core, &forgotten, design, map)?);
        }
        Ok(Image { words })
    }
}

fn core_words(
    game: &SavedGame,
    core: &SavedCore,
    forgotten: &BTreeSet<u32>,
    design: &CardsDesign,
    map: CellMap,
) -> Result<Vec<u32>, SizingError> {
    let State { registers, memory, return_stack, .. } = &core.state;
    let narrow = |number| u128::try_from(number).map_err(|_| SizingError::StateTooWide);
    let placed = |(address, value): (&_, _)| {
        let cell = u64::try_from(address).ok().and_then(|address| map.cell(address));
        Ok((cell.ok_or(SizingError::StateTooLarge)?, narrow(value)?))
    };
    let cells: Vec<_> = memory.iter().map(placed).collect::<Result<_, _>>()?;
    let (mut memory, boxes) = CoreMemory::of(design).fill(&cells, return_stack).ok_or(SizingError::StateTooLarge)?;
    let kept = sharing::kept_lines(core, forgotten, design);
    memory.extend(kept.as_flattened());

    let State { address, steps, flag, combining, chaining, .. } = core.state;
    let [
        [steps_low, steps_high, ..],
        [time_low, time_high, ..],
        [idle_low, idle_high, ..],
        [fetched_low, fetched_high, ..],
    ] = [steps.into(), game.elapsed.as_nanos(), game.idle.as_nanos(), core.fetched.into()].map(limbs);
    let start = Start {
        counter: address as u32,
        depth: return_stack.len() as u32,
        boxes,
        steps_low,
        steps_high,
        rolled: core.dice_position as u32,
        flag: flag.into(),
        combining: combining.into(),
        chaining: chaining.into(),
        mode: Mode::of_pause(core.pause).number(),
        terminal_mode: game.terminal_mode.0.into(),
        time_low,
        time_high,
        idle_low,
        idle_high,
        fetched_low,
        fetched_high,
        written_areas: if kept.iter().all(|line| *line == [0; 4]) { 0 } else { u32::MAX },
        prompt_bytes: game.prompt.len() as u32,
    };
    let mut words = start.to_words();
    words.extend(game.prompt.as_bytes().chunks(4).map(word_of));
    words.resize(REGISTERS_IN_START, 0);
    for register in registers {
        words.extend(limbs(narrow(register)?));
    }
    Ok([words, sharing::held(core).into(), sparse(&memory)].concat())
}

/// Lines without those that are 0.
fn sparse(words: &[u32]) -> Vec<u32> {
    let groups = words.as_chunks::<4>().0.chunks(u32::BITS as usize);
    let mut sparse = vec![0; 2 * groups.len()];
    for (group, at) in groups.zip((0..).step_by(2)) {
        sparse[at] = sparse.len() as u32;
        for (bit, line) in group.iter().enumerate().filter(|(_, line)| **line != [0; 4]) {
            sparse[at + 1] |= 1 << bit;
            sparse.extend(line);
        }
    }
    sparse
}

pub fn declare_format(builder: &mut Builder) {
    builder.constants(SHADER_CONSTANTS);
    builder.word_indices::<Start>("START");
}
