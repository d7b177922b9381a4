//! Writes the code for one path through a trace.
//!
//! The code works ahead on named values, and gathers *guards*: that all is as in the trial. Only a *commit* changes the
//! core, and only if every guard so far holds. If one does not, the interpreter goes on from the last commit. A store,
//! a call or an output is *attempted* likewise, and happens whole or not at all. A commit follows each, and ends the path.

use std::collections::BTreeMap;

use topdeck_machine::{Instruction, Reg};
use topdeck_sim::{Sightings, Site, Start};

use super::Plan;
use super::body::{Body, Truth, Word, ZERO};
use super::limbs::{MOST_LIMBS, Number, largest};
use super::requests::{LANES, Lookahead, Moment};
use super::tree::Leaf;

/// `live[WIDE]` marks the registers that have more than one limb, and then those that have more than two.
const MARKED_LIMBS: usize = 2;

/// What is known before an instruction.
#[derive(Clone)]
pub struct Path {
    pub at: Start,
    pub chaining: bool,
    /// Those that the path has read or written.
    pub registers: [Option<Number>; Reg::COUNT],
    pub flag: Truth,
    /// The height of the return stack, and the entries that the path has pushed on it.
    pub depth: Word,
    pub pushed: Vec<u32>,
    /// The cells whose contents are at hand, by address.
    pub cells: Vec<(Word, Number)>,
    holds: Truth,
    /// The bits of `live[WIDE]` that must be clear for the guards to hold, and those that then are.
    assumed_narrow: u32,
    narrow: u32,
    /// How many limbs each register had in the trial when it was last written. One that is overwritten needs no guard.
    limbs_written: [usize; Reg::COUNT],
    /// The core as of the last commit, and what has happened since.
    committed: Committed,
    written: u32,
    pub steps: u32,
    pub has_attempted: bool,
    /// Further variables and their values, such as pinned words.
    pub assignments: BTreeMap<String, String>,
    /// Since the start of the trace: the steps, the branches, and how often in a step of the trial play comes this way.
    pub length: usize,
    pub nesting: usize,
    pub weight: f64,
    /// The block, and the `length` at its end.
    pub block: usize,
    block_end: usize,
    /// For each lane of the latest request, its load, until the path stores.
    pub served: [Option<Moment>; LANES],
}

impl Path {
    fn written_registers(&self) -> impl Iterator<Item = usize> + use<> {
        let written = self.written;
        (0..Reg::COUNT).filter(move |index| written >> index & 1 == 1)
    }
}

/// The bits of `live[WIDE]` that say whether a register has more than so many limbs.
fn bits_past(limbs: usize, index: usize) -> u32 {
    (limbs.max(1)..=MARKED_LIMBS).map(|limbs| bit_past(limbs, index)).sum()
}

fn bit_past(limbs: usize, index: usize) -> u32 {
    1 << ((limbs - 1) * Reg::COUNT + index)
}

#[derive(Clone)]
struct Committed {
    flag: Truth,
    depth: Word,
    combining: bool,
    chaining: bool,
}

pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub body: Body,
    pub path: Path,
    /// The instructions written so far.
    pub size: usize,
    /// How many more instructions may be copied from other traces.
    pub spare: &'a mut usize,
    /// Whether it leaves its searches of the cache to [requests](super::requests).
    pub is_outlined: bool,
    /// Of all traces so far.
    pub segments: &'a mut Vec<Leaf>,
    /// The bodies that wait for the rest of their code, each with the number of the segment that it has led to.
    pub interrupted: Vec<(usize, Body)>,
    pub lookahead: Option<Lookahead>,
}

/// The code of the trace that starts with this block, and how many instructions it holds.
pub fn trace(
    plan: &Plan,
    block: usize,
    weight: f64,
    spare: &mut usize,
    is_outlined: bool,
    segments: &mut Vec<Leaf>,
) -> (Leaf, usize) {
    let mut body = Body::default();
    let (flag, depth) = (body.truth("live[FLAG] != 0u".into()), body.word("live[DEPTH]".into()));
    let path = Path {
        at: plan.region.blocks[block].start,
        chaining: false,
        registers: Default::default(),
        committed: Committed { flag: flag.clone(), depth: depth.clone(), combining: false, chaining: false },
        flag,
        depth,
        pushed: Vec::new(),
        cells: Vec::new(),
        holds: Truth::Known(true),
        assumed_narrow: 0,
        narrow: 0,
        limbs_written: [MOST_LIMBS; Reg::COUNT],
        written: 0,
        steps: 0,
        has_attempted: false,
        assignments: BTreeMap::new(),
        length: 0,
        nesting: 0,
        weight,
        block,
        block_end: 0,
        served: Default::default(),
    };
    let mut writer =
        Writer { plan, body, path, size: 0, spare, is_outlined, segments, interrupted: Vec::new(), lookahead: None };
    writer.block(block);
    writer.finish_segments(0);
    (Leaf { weight, wgsl: writer.body.finish() }, writer.size)
}

impl Writer<'_> {
    pub fn site(&self) -> Site {
        self.plan.code.sites[self.path.at.address]
    }

    pub fn seen(&self) -> Sightings {
        self.plan.code.survey().sites[self.path.at.address]
    }

    pub fn block(&mut self, index: usize) {
        (self.path.block, self.path.block_end) = (index, self.path.length + self.plan.region.blocks[index].length);
        self.finish_block();
    }

    /// Writes the rest of the path.
    pub fn finish_block(&mut self) {
        let index = self.path.block;
        while self.path.length < self.path.block_end {
            let instruction = self.site().instruction.expect("a block holds only defined instructions");
            let has_effect = matches!(instruction, Instruction::Store(..) | Instruction::Output(_));
            if self.lookahead.as_ref().is_some_and(|lookahead| lookahead.is_over || has_effect) {
                return;
            }
            if !self.check_watches() {
                return self.commit(None);
            }
            self.size += 1;
            if !self.site().properties.is_sequential {
                return self.transfer(index, instruction);
            }
            self.compute(instruction);
            self.advance(self.plan.code.after(self.path.at.address));
            if self.path.has_attempted {
                self.commit(None);
            }
        }
        self.go_on(index);
    }

    pub fn advance(&mut self, address: usize) {
        let (properties, path) = (self.site().properties, &mut self.path);
        path.at = Start { address, combining: properties.combining_after(path.at.combining) };
        (path.chaining, path.steps) = (properties.chains, path.steps + 1);
        path.length += 1;
    }

    pub fn guard(&mut self, condition: &Truth) {
        self.path.holds = self.body.both(&self.path.holds, condition);
    }

    pub fn guard_not(&mut self, condition: &Truth) {
        let opposite = self.body.not(condition);
        self.guard(&opposite);
    }

    fn guard_assumptions(&mut self) {
        for index in self.path.written_registers() {
            let number = self.path.registers[index].take().expect("a register that is written is known");
            self.path.registers[index] = Some(self.narrowed(&number, self.path.limbs_written[index]));
        }
        let assumed = std::mem::take(&mut self.path.assumed_narrow);
        if assumed != 0 {
            let are_narrow = self.body.truth(format!("(live[WIDE] & {assumed}u) == 0u"));
            self.guard(&are_narrow);
        }
    }

    /// If the guards hold, runs a call that has an effect, and guards that it says so.
    pub fn attempt(&mut self, function: &str, arguments: String) {
        self.guard_assumptions();
        self.path.holds = self.body.attempt(function, &arguments, &self.path.holds);
        self.path.has_attempted = true;
    }

    /// Brings the core up to date if the guards hold, without a branch. `next` is the trace to go on with.
    pub fn commit(&mut self, next: Option<&Word>) {
        if self.stops_lookahead() {
            return;
        }
        self.guard_assumptions();
        let (path, body) = (&mut self.path, &mut self.body);
        let (mut changes, mut wide, mut cleared) = (BTreeMap::new(), ZERO, 0);
        for index in path.written_registers() {
            let number = path.registers[index].as_ref().expect("a register that is written is known");
            changes.insert(format!("live[{index}]"), number.limb(0).to_string());
            changes.extend(match number.limb_count() {
                0 | 1 => None,
                2 => Some((format!("slots[{index}].y"), number.limb(1).to_string())),
                _ => Some((format!("slots[{index}]"), number.to_quad())),
            });
            for limbs in 1..=MARKED_LIMBS {
                let fits = body.fits(number, limbs);
                let bit = body.choose(&fits, &ZERO, &Word::Known(bit_past(limbs, index)));
                wide = body.or(&wide, &bit);
            }
            cleared |= bits_past(1, index) & !path.narrow;
            path.narrow = path.narrow & !bits_past(1, index) | bits_past(number.limb_count(), index);
        }
        let Committed { flag, depth, combining, chaining } = &path.committed;
        let fields = [
            (cleared != 0 || wide != ZERO, "live[WIDE]", format!("(live[WIDE] & {}u) | {wide}", !cleared)),
            (*flag != path.flag, "live[FLAG]", format!("u32({})", path.flag)),
            (*depth != path.depth, "live[DEPTH]", path.depth.to_string()),
            (*combining != path.at.combining, "live[COMBINING]", format!("u32({})", path.at.combining)),
            (*chaining != path.chaining, "live[CHAINING]", format!("u32({})", path.chaining)),
            (true, "live[COUNTER]", format!("{}u", path.at.address)),
            (true, "live[STEPS]", format!("live[STEPS] + {}u", path.steps)),
            (next.is_some(), "live[NEXT]", next.unwrap_or(&ZERO).to_string()),
        ];
        changes.extend(fields.into_iter().filter(|field| field.0).map(|(_, name, value)| (name.into(), value)));
        changes.append(&mut path.assignments);
        body.line(
            changes.iter().map(|(name, value)| format!("{name} = select({name}, {value}, {}); ", path.holds)).collect(),
        );
        let (flag, depth) = (path.flag.clone(), path.depth.clone());
        path.committed = Committed { flag, depth, combining: path.at.combining, chaining: path.chaining };
        (path.written, path.steps, path.has_attempted) = (0, 0, false);
    }

    /// Goes on in a new body from the latest commit, which has happened. Only constants and bounds are still known.
    pub fn resume(&mut self) {
        let (path, body) = (&mut self.path, &mut self.body);
        for (index, register) in path.registers.iter_mut().enumerate() {
            if let Some(number) = register.as_mut().filter(|number| number.value().is_none()) {
                *number = live_register(body, index, number.limb_count()).at_most(number.most);
            }
        }
        if let Truth::Named(_) = path.flag {
            path.flag = body.truth("live[FLAG] != 0u".into());
        }
        (path.depth, path.holds) = (body.word("live[DEPTH]".into()), Truth::Known(true));
        (path.committed.flag, path.committed.depth) = (path.flag.clone(), path.depth.clone());
        path.nesting = 0;
    }

    fn narrowed(&mut self, number: &Number, limbs: usize) -> Number {
        let fits = self.body.fits(number, limbs.max(1));
        self.guard(&fits);
        number.at_most(largest(limbs))
    }

    /// Guards that a number has this value.
    pub fn assumed(&mut self, actual: &Number, value: u128) -> Number {
        let known = Number::known(value);
        for place in 0..MOST_LIMBS {
            let is_equal = self.body.equal(&actual.limb(place), &known.limb(place));
            self.guard(&is_equal);
        }
        known
    }

    pub fn read(&mut self, register: Reg) -> Number {
        self.read_limbs(register, MOST_LIMBS)
    }

    pub fn read_word(&mut self, register: Reg) -> Word {
        self.read_limbs(register, 1).limb(0)
    }

    /// A register, with no more limbs than this or than the trial saw.
    pub fn read_limbs(&mut self, register: Reg, limbs: usize) -> Number {
        let index = register.index();
        let limbs = limbs.min(self.seen().limbs_before(register));
        let number = self.path.registers[index].take().unwrap_or_else(|| {
            self.path.assumed_narrow |= bits_past(limbs, index);
            self.path.narrow |= bits_past(limbs, index);
            let number = live_register(&mut self.body, index, limbs);
            // A loop keeps 2³² in a register to wrap its sums.
            let power = self.seen().power_before(register).filter(|&power| power > largest(1));
            power.map_or(number.clone(), |power| self.assumed(&number, power))
        });
        let number = self.narrowed(&number, limbs);
        self.path.registers[index].insert(number).clone()
    }

    pub fn write(&mut self, register: Reg, number: &Number) {
        let index = register.index();
        (self.path.registers[index], self.path.limbs_written[index]) =
            (Some(number.clone()), self.seen().limbs_after(register));
        self.path.written |= 1 << index;
    }
}

/// A register as of the last commit, given that it has no more limbs than this.
fn live_register(body: &mut Body, index: usize, limbs: usize) -> Number {
    if limbs <= 1 {
        return Number::of(body.word(format!("live[{index}]")));
    }
    let whole = Number::of_quad(&body.name(format!("whole_register({index}u, live[{index}])")));
    if limbs <= MARKED_LIMBS { whole.at_most(largest(limbs)) } else { whole }
}
