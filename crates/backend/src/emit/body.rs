//! The form in which the emitter works on routines.
//!
//! It differs from [`Routine`] in what must survive when blocks move between routines or disappear: frequencies count
//! for the whole run, a branch knows its own odds, and every place names a function.

use rustc_hash::FxHashMap;
use topdeck_machine::assembly::Origin;
use topdeck_machine::{Instruction, Reg};

use super::effects::{ALL_REGISTERS, R0};
use crate::Error;
use crate::code::{CodeBlock, End, RegSet, Routine, Step};
use crate::int::Int;
use crate::ir::{FuncId, Place, Program};

pub type Steps = Vec<(Step, Place)>;

/// Combining is off wherever a block starts, and the flag carries nothing into one.
#[derive(Clone, Debug)]
pub struct Block {
    pub steps: Steps,
    /// `Unreachable` stands only after a call that never returns, and becomes no cards.
    pub end: End,
    pub end_place: Place,
    pub frequency: f64,
    /// How likely a branch is to find the flag set.
    pub set_odds: f64,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    /// The first is the entry, and jumps may lead back to it. After layout they stand in the order of the deck.
    pub blocks: Vec<Block>,
    pub live_out: RegSet,
}

/// What a call does to the registers.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub reads: RegSet,
    pub clobbers: RegSet,
}

/// The whole program. A `FuncId` is an index into `bodies` and `signatures`, and the first body starts the deck.
#[derive(Clone, Debug)]
pub struct Unit {
    /// One that nothing calls any more has no blocks.
    pub bodies: Vec<Body>,
    pub signatures: Vec<Signature>,
    pub origins: Vec<Origin>,
    /// Whether the program is for many cores.
    pub is_parallel: bool,
}

impl Block {
    pub fn new(steps: Steps, end: End, end_place: Place, frequency: f64) -> Block {
        Block { steps, end, end_place, frequency, set_odds: 0.5 }
    }

    pub fn targets(&self) -> impl Iterator<Item = usize> + '_ {
        let (pair, table) = match &self.end {
            End::Jump(target) => ([Some(*target), None], &[][..]),
            End::Branch { set, clear } => ([Some(*set), Some(*clear)], &[][..]),
            End::Table(_, targets) => ([None; 2], &targets[..]),
            _ => ([None; 2], &[][..]),
        };
        pair.into_iter().flatten().chain(table.iter().copied())
    }

    /// Each target, with how often the way to it is taken.
    pub fn edges(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.targets().enumerate().map(|(position, target)| {
            let odds = match &self.end {
                End::Branch { .. } if position == 0 => self.set_odds,
                End::Branch { .. } => 1.0 - self.set_odds,
                End::Table(_, targets) => 1.0 / targets.len() as f64,
                _ => 1.0,
            };
            (target, self.frequency * odds)
        })
    }

    pub fn retarget(&mut self, mut new_target: impl FnMut(usize) -> usize) {
        match &mut self.end {
            End::Jump(target) => *target = new_target(*target),
            End::Branch { set, clear } => (*set, *clear) = (new_target(*set), new_target(*clear)),
            End::Table(_, targets) => targets.iter_mut().for_each(|target| *target = new_target(*target)),
            _ => {}
        }
    }

    /// Goes on with the steps and the end of another block.
    pub fn append(&mut self, other: Block) {
        self.steps.extend(other.steps);
        (self.end, self.end_place, self.set_odds) = (other.end, other.end_place, other.set_odds);
    }

    /// Leaves nothing behind that costs cards or leads anywhere.
    pub fn take(&mut self) -> Block {
        std::mem::replace(self, Block::new(Vec::new(), End::Unreachable, self.end_place, 0.0))
    }

    pub fn callees(&self) -> impl Iterator<Item = usize> + '_ {
        self.steps.iter().filter_map(|(step, _)| if let Step::Call(id) = step { Some(id.index()) } else { None })
    }

    /// A check rides on the next instruction, which must then be one that no other path reaches.
    pub fn ends_in_check(&self) -> bool {
        matches!(
            self.steps.last(),
            Some((Step::CheckStack(_) | Step::CheckAllocas(_) | Step::Check(..) | Step::Ask(..), _))
        )
    }
}

impl Body {
    /// Keeps only these blocks, in this order.
    pub fn reorder(&mut self, order: &[usize]) {
        let mut positions = vec![usize::MAX; self.blocks.len()];
        order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
        self.blocks = order.iter().map(|&block| self.blocks[block].take()).collect();
        self.blocks.iter_mut().for_each(|block| block.retarget(|target| positions[target]));
    }

    pub fn add_block(&mut self, block: Block) -> usize {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    /// How many ways lead to each block. Being called is one of them.
    pub fn entrances(&self) -> Vec<usize> {
        let mut counts = vec![0; self.blocks.len()];
        self.blocks.iter().flat_map(Block::targets).chain([0]).for_each(|target| counts[target] += 1);
        counts
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            block.targets().for_each(|target| predecessors[target].push(index));
        }
        predecessors
    }

    /// The reachable blocks, each before its targets but for the ways back in loops.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.blocks.len()]);
        let mut path = vec![(0, self.blocks[0].targets())];
        seen[0] = true;
        while let Some((block, targets)) = path.last_mut() {
            match targets.find(|&target| !seen[target]) {
                Some(target) => {
                    seen[target] = true;
                    path.push((target, self.blocks[target].targets()));
                }
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

impl Unit {
    pub fn new(program: &Program, routines: Vec<Routine>) -> Result<Unit, Error> {
        if routines.is_empty() || routines.iter().any(|routine| routine.blocks.is_empty()) {
            return Err(Error::Internal("there is a routine with no code".into()));
        }
        let numbers: FxHashMap<FuncId, usize> = routines.iter().map(|routine| routine.id).zip(0..).collect();
        let mut unit =
            Unit { bodies: Vec::new(), signatures: Vec::new(), origins: program.origins.clone(), is_parallel: false };
        for routine in routines {
            let name = program[routine.id].name.clone();
            let mut blocks = convert_blocks(routine.blocks, routine.frequency, unit.add_place(&name));
            for (step, _) in blocks.iter_mut().flat_map(|block| &mut block.steps) {
                if let Step::Call(callee) = step {
                    let missing = || Error::Internal(format!("`{name}` calls a function that was not compiled"));
                    *callee = FuncId::at(*numbers.get(callee).ok_or_else(missing)?);
                }
            }
            let signature = Signature { reads: routine.reads, clobbers: routine.clobbers };
            unit.add_body(name, blocks, signature, routine.live_out);
        }
        for block in unit.bodies[0].blocks.iter_mut().filter(|block| block.end == End::Return) {
            block.end = End::Halt(Instruction::HaltD);
        }
        Ok(unit)
    }

    /// Callers may read the results, and every register that is not clobbered.
    pub fn add_body(&mut self, name: String, blocks: Vec<Block>, signature: Signature, results: RegSet) -> FuncId {
        self.signatures.push(Signature { clobbers: signature.clobbers | R0, ..signature });
        self.bodies.push(Body { name, blocks, live_out: (results | ALL_REGISTERS & !signature.clobbers) & !R0 });
        FuncId::at(self.bodies.len() - 1)
    }

    /// A place of which only the function is known.
    pub fn add_place(&mut self, function: &str) -> Place {
        self.origins.push(Origin { function: function.into(), file: String::new(), line: 0 });
        Place::at(self.origins.len() - 1)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.bodies.iter().flat_map(|body| &body.blocks)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.bodies.iter_mut().flat_map(|body| &mut body.blocks)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.blocks().flat_map(|block| &block.steps).map(|(step, _)| step)
    }

    /// Runs a pass on each body that is still in use.
    pub fn for_each_body(&mut self, mut pass: impl FnMut(&mut Body, &[Signature], usize)) {
        for (index, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.blocks.is_empty()) {
            pass(body, &self.signatures, index);
        }
    }
}

fn convert_blocks(blocks: Vec<CodeBlock>, calls: f32, somewhere: Place) -> Vec<Block> {
    let bounded = |frequency: f32| if frequency > 1e-9 { f64::from(frequency).min(1e30) } else { 1e-9 };
    let known = |place| if place == Place::UNKNOWN { somewhere } else { place };
    let convert = |block: CodeBlock| {
        let steps = block.steps.into_iter().filter(|(step, _)| !moves_onto_itself(step));
        let end = match block.end {
            End::Unreachable => End::Abort(Some("the program reached code that is marked as unreachable".into())),
            end => end,
        };
        let frequency = bounded(calls) * bounded(block.frequency);
        Block::new(steps.map(|(step, place)| (step, known(place))).collect(), end, known(block.end_place), frequency)
    };
    let mut blocks: Vec<Block> = blocks.into_iter().map(convert).collect();
    for index in 0..blocks.len() {
        if let End::Branch { set, clear } = blocks[index].end {
            blocks[index].set_odds = blocks[set].frequency / (blocks[set].frequency + blocks[clear].frequency);
        }
    }
    blocks
}

pub fn moves_onto_itself(step: &Step) -> bool {
    matches!(step, Step::Plain(Instruction::Move(to, from)) if to == from)
}

pub fn constant(number: impl Into<Int>) -> Step {
    Step::Constant(number.into())
}

pub fn registers() -> impl DoubleEndedIterator<Item = Reg> {
    (0..Reg::COUNT as u8).map(Reg::new)
}
