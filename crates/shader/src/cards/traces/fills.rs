//! Finds the loops that may store one word at a fixed stride, as `memset` does, and writes the code that skips their laps.
//!
//! Such a loop only adds, subtracts, compares and stores. So while its comparisons keep their outcomes, a *lap* is an affine
//! map of the registers. The code works out two laps. If they move each register equally far, so do all later ones, and
//! every number in the loop runs along a straight line. One division then tells how long a comparison keeps its outcome.
//! `fills.wgsl` has the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use topdeck_machine::Instruction::{self, *};
use topdeck_machine::Reg;
use topdeck_machine::assembly::Watch;
use topdeck_sim::{Code, Stalls};

use super::body::{Body, Truth, Word, ZERO};
use super::instructions::{Check, is_guardable};

/// In instructions.
const LONGEST_LAP: usize = 40;
/// Fills take at most one part in so many of a deck's budget.
const BUDGET_SHARE: usize = 4;

/// The loops of a deck that get code, as the addresses of a lap from each of their stores on.
pub struct Fills(BTreeMap<usize, Vec<usize>>);

impl Fills {
    /// Those that have stalled the trial most. A fill cannot reach through the windows of many cores.
    pub fn choose(code: &Code, budget: usize, has_windows: bool) -> Fills {
        let mut stores = Vec::from_iter(&code.survey().repeated_stalls);
        stores.retain(|&(&store, _)| !(has_windows && code.survey().sites[store].is_in_windows()));
        stores.sort_by_key(|&(address, stalls)| (Reverse(stalls), address));
        let mut fills = Fills(BTreeMap::new());
        for lap in stores.into_iter().filter_map(|(&store, _)| shortest_lap(code, store)) {
            let is_new_store = |&(at, _): &(usize, usize)| is_store(code, at) && !fills.0.contains_key(&at);
            let starts = lap.iter().copied().zip(0..).filter(is_new_store);
            let laps = Vec::from_iter(starts.map(|(store, place)| (store, [&lap[place..], &lap[..place]].concat())));
            if fills.size() + laps.len() * 2 * lap.len() <= budget / BUDGET_SHARE {
                fills.0.extend(laps);
            }
        }
        fills
    }

    /// The instructions in their code.
    pub fn size(&self) -> usize {
        self.0.values().map(|lap| 2 * lap.len()).sum()
    }

    /// The address of each store, and the body of a function that skips laps from there and gives their steps.
    pub fn wgsl(&self, code: &Code) -> impl Iterator<Item = (usize, String)> {
        self.0.iter().map(|(&store, lap)| (store, skipping(code, lap)))
    }

    /// The stalls of the trial that they would have saved, with each of the survey's caches.
    pub fn saved_stalls(&self, code: &Code) -> Stalls {
        let saved = Vec::from_iter(self.0.keys().filter_map(|store| code.survey().repeated_stalls.get(store)));
        std::array::from_fn(|cache| saved.iter().map(|stalls| stalls[cache]).sum())
    }
}

fn is_store(code: &Code, address: usize) -> bool {
    matches!(code.sites[address].instruction, Some(Store(..)))
}

fn jump_target(code: &Code, address: usize) -> Option<usize> {
    let site = code.sites[address];
    Some(code.transfer(address, site.instruction?, site.operand?)?.target)
}

/// Where the trial may have gone on from an instruction, if a lap can hold that.
fn successors(code: &Code, address: usize) -> Vec<usize> {
    let (site, watches, next) = (code.sites[address], code.watches(address), code.after(address));
    let is_narrow = site.properties.operands.iter().all(|it| code.survey().sites[address].limbs_after(it) <= 1);
    let is_fit = site.count > 0 && is_narrow && watches.iter().all(|watch| is_guardable(watch) && *watch != Watch::Row);
    match site.instruction.filter(|_| is_fit) {
        Some(Jump(condition, ..)) => {
            let may_pass = !(condition.holds(true) && condition.holds(false));
            jump_target(code, address).into_iter().chain(may_pass.then_some(next)).collect()
        }
        Some(Add(..) | Add1(_) | SubCond(..) | Sub1Cond(_) | FLess(..) | FIsZero(_)) => vec![next],
        Some(Move(..) | Zero(_) | NumBuild(_) | Store(..)) => vec![next],
        _ => Vec::new(),
    }
}

fn shortest_lap(code: &Code, store: usize) -> Option<Vec<usize>> {
    let (mut paths, mut seen) = (VecDeque::from([vec![store]]), BTreeSet::new());
    while let Some(path) = paths.pop_front().filter(|path| path.len() <= LONGEST_LAP) {
        for next in successors(code, path[path.len() - 1]) {
            if next == store {
                return Some(path);
            }
            paths.extend(seen.insert(next).then(|| [&path[..], &[next]].concat()));
        }
    }
    None
}

fn skipping(code: &Code, lap: &[usize]) -> String {
    let properties = |&address: &usize| code.sites[address].properties;
    let combining = lap.iter().map(properties).fold(false, |before, it| it.combining_after(before));
    let chaining = properties(&lap[lap.len() - 1]).chains;
    let mut body = Body::default();
    let flag = body.truth("me.flag != 0u".into());
    let holds = body.truth(format!("(me.combining == u32({combining})) & (me.chaining == u32({chaining}))"));
    let mut laps = Laps { body, holds, flag: flag.clone(), registers: Default::default(), lap: Lap::default() };
    let first = laps.play(code, lap, combining);
    let keeps_flag = laps.body.truth(format!("{flag} == {}", laps.flag));
    laps.guard(&keeps_flag);
    let second = laps.play(code, lap, combining);
    laps.finish(lap.len(), first, second)
}

/// What a lap has met.
#[derive(Default)]
struct Lap {
    /// Each is of the first word with the second.
    comparisons: Vec<[Word; 2]>,
    /// Each an address and a word.
    stores: Vec<[Word; 2]>,
    /// The registers that it has written, as it leaves them.
    results: BTreeMap<usize, Word>,
}

/// Works laps out in words, and gathers guards that those are enough.
struct Laps {
    body: Body,
    holds: Truth,
    flag: Truth,
    registers: [Option<Word>; Reg::COUNT],
    lap: Lap,
}

impl Laps {
    fn guard(&mut self, condition: &Truth) {
        self.holds = self.body.both(&self.holds, condition);
    }

    fn guard_is(&mut self, condition: &Truth, outcome: bool) {
        let condition = if outcome { condition.clone() } else { self.body.not(condition) };
        self.guard(&condition);
    }

    fn guard_equal(&mut self, a: &Word, b: &Word) {
        let is_equal = self.body.equal(a, b);
        self.guard(&is_equal);
    }

    fn read(&mut self, register: Reg) -> Word {
        let index = register.index();
        self.registers[index].clone().unwrap_or_else(|| {
            let is_narrow = self.body.truth(format!("fits_limb(slots[{index}])"));
            self.guard(&is_narrow);
            self.registers[index].insert(self.body.word(format!("slots[{index}].x"))).clone()
        })
    }

    fn write(&mut self, register: Reg, word: Word) {
        // Only its lowest limb is written in the end.
        self.read(register);
        self.registers[register.index()] = Some(word.clone());
        self.lap.results.insert(register.index(), word);
    }

    fn below(&mut self, a: Word, b: Word) -> Truth {
        let is_below = self.body.below(&a, &b);
        self.lap.comparisons.push([a, b]);
        is_below
    }

    /// A bound that no word can pass gives way to the largest word, so that a later lap's wider number is seen.
    fn check(&mut self, check: &Check) {
        let [least, most] = [check.least, check.most].map(|it| u32::try_from(it).ok());
        let word = self.read(check.register);
        let is_smaller = least.map_or(Truth::Known(true), |least| self.below(word.clone(), Word::Known(least)));
        let is_larger = self.below(Word::Known(most.unwrap_or(u32::MAX)), word.clone());
        let is_outside = self.body.either(&is_smaller, &is_larger);
        self.guard_is(&is_outside, false);
        let is_in_step = check.is_in_step(&mut self.body, &word);
        self.guard(&is_in_step);
    }

    fn add(&mut self, register: Reg, amount: Word) {
        let word = self.read(register);
        let sum = self.body.plus(&word, &amount);
        let carries = self.body.below(&sum, &word);
        self.guard_is(&carries, false);
        self.write(register, sum);
    }

    fn subtract(&mut self, register: Reg, amount: Word) -> Truth {
        let word = self.read(register);
        let (difference, borrows) = (self.body.minus(&word, &amount), self.below(word.clone(), amount));
        let result = self.body.choose(&borrows, &word, &difference);
        self.write(register, result);
        borrows
    }

    fn build(&mut self, digit: u8, chaining: bool) {
        let Word::Known(earlier) = (if chaining { self.read(Reg::R0) } else { ZERO }) else {
            unreachable!("a lap starts at a store, so its chains are whole")
        };
        let number = u64::from(earlier) * u64::from(Instruction::BASE) + u64::from(digit);
        self.guard(&Truth::Known(number <= u32::MAX.into()));
        self.write(Reg::R0, Word::Known(number as u32));
    }

    /// Gives the truth that the instruction sets the flag by, if it does.
    fn compute(&mut self, instruction: Instruction, chaining: bool) -> Option<Truth> {
        let mut read = |a, b| [self.read(a), self.read(b)];
        match instruction {
            SubCond(a, b) => {
                let [_, amount] = read(a, b);
                return Some(self.subtract(a, amount));
            }
            Sub1Cond(a) => return Some(self.subtract(a, Word::Known(1))),
            FLess(a, b) => {
                let [a, b] = read(a, b);
                return Some(self.below(a, b));
            }
            FIsZero(a) => {
                let word = self.read(a);
                return Some(self.below(word, Word::Known(1)));
            }
            Add(a, b) => {
                let [_, amount] = read(a, b);
                self.add(a, amount);
            }
            Add1(a) => self.add(a, Word::Known(1)),
            Move(a, b) => {
                let word = self.read(b);
                self.write(a, word);
            }
            Zero(a) => self.write(a, ZERO),
            NumBuild(digit) => self.build(digit, chaining),
            Store(address, a) => {
                let store = read(address, a);
                self.lap.stores.push(store);
            }
            _ => unreachable!("no lap holds {instruction}"),
        }
        None
    }

    /// Guards that a jump leads to `next`.
    fn follow(&mut self, code: &Code, address: usize, next: usize) {
        let site = code.sites[address];
        let Some(Jump(condition, _, distance)) = site.instruction else { unreachable!("it is a jump") };
        let is_taken = jump_target(code, address) == Some(next);
        if condition.holds(true) != condition.holds(false) {
            self.guard_is(&self.flag.clone(), is_taken == condition.holds(true));
        }
        if is_taken && distance == 0 {
            let (actual, seen) = (self.read(Reg::R0), site.operand.and_then(|it| u32::try_from(it).ok()));
            seen.into_iter().for_each(|seen| self.guard_equal(&actual, &Word::Known(seen)));
            self.guard(&Truth::Known(seen.is_some()));
        }
    }

    fn play(&mut self, code: &Code, lap: &[usize], mut combining: bool) -> Lap {
        let mut chaining = false;
        for (&address, &next) in lap.iter().zip(lap.iter().cycle().skip(1)) {
            let site = code.sites[address];
            code.watches(address).iter().filter_map(Check::of).for_each(|check| self.check(&check));
            match site.instruction.filter(|_| site.properties.is_sequential) {
                Some(instruction) => {
                    if let Some(truth) = self.compute(instruction, chaining) {
                        self.flag = if combining { self.body.either(&truth, &self.flag) } else { truth };
                    }
                }
                None => self.follow(code, address, next),
            }
            (combining, chaining) = (site.properties.combining_after(combining), site.properties.chains);
        }
        std::mem::take(&mut self.lap)
    }

    fn finish(mut self, steps: usize, first: Lap, second: Lap) -> String {
        let stores = [&first.stores[..], &second.stores].concat();
        let ([address, word], [next_address, _]) = (&stores[0], &stores[1]);
        stores[1..].iter().for_each(|[_, other]| self.guard_equal(word, other));
        for [[a, _], [b, _], [c, _]] in stores.array_windows() {
            let is_straight = self.body.truth(format!("is_straight(vec3u({a}, {b}, {c}))"));
            self.guard(&is_straight);
        }
        self.body.line(format!("var laps = select(0u, steps_left / {steps}u, {});", self.holds));
        for ([a, b], [next_a, next_b]) in first.comparisons.iter().zip(&second.comparisons) {
            self.body.line(format!("laps = min(laps, laps_of_outcome(vec2u({a}, {next_a}), vec2u({b}, {next_b})));"));
        }
        for ((index, once), twice) in first.results.iter().zip(second.results.values()) {
            self.body.line(format!("laps = min(laps, laps_of_register(vec3u(slots[{index}].x, {once}, {twice})));"));
        }
        let count = first.stores.len();
        self.body.line(format!("laps = leave_fill(laps, {count}u, vec2u({address}, {next_address}), {word});"));
        for (index, once) in &first.results {
            self.body.line(format!("slots[{index}].x += laps * ({once} - slots[{index}].x);"));
        }
        self.body.line(format!("return laps * {steps}u;"));
        self.body.finish()
    }
}
