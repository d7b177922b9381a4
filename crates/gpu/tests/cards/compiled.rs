//! Compiled traces, and games that start from a saved state.

use std::ops::Range;

use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Dice, Interpreter, Limits, Program, SavedGame, Script};
use topdeck_shader::cards::{self, Budget, CardsDesign, Settings, Tailored};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::console::keyboard;
use topdeck_shader::{Design, Encoding};
use topdeck_sim::{Code, Simulator, Start, Tuning};

use super::decks::{constant, number, random_deck};
use super::one_core::{assert_agrees, cramped, usual};
use super::support::{Rig, program, small};
use super::watches::random_watch;

const STEPS: u64 = 1500;
/// The cells from 0 on that hold the numbers which input chooses.
const NUMBERS: u8 = 8;

pub fn build(value: u128) -> String {
    constant(value).iter().fold("Zero r0|".into(), |code, digit| format!("{code}{digit}|"))
}

/// A few instructions on r1 to r3, after which r10 depends on all of their result.
fn fragment(random: &mut ChaCha8Rng, labels: usize) -> String {
    let (a, b) = *[("r1", "r2"), ("r2", "r3"), ("r3", "r1"), ("r1", "r6")].choose(random).unwrap();
    let mut pick = |words: &[&'static str]| *words.choose(random).unwrap();
    let (binary, unary) =
        (pick(&["Add", "SubCond", "SubCond", "FLess"]), pick(&["Add1", "Sub1Cond", "Halve", "SetNF"]));
    let (dividing, jump) = (pick(&["Divide r4|Add r4, r6", "DivCeil r4, r0"]), pick(&["JumpF", "JumpNF"]));
    let [x, y, z] = [(); 3].map(|()| format!("l{}", random.random_range(0..labels)));
    let (bits, power) = (random.random_range(1..=32), build(1 << random.random_range(0..100)));
    let (short, long) = (build(random.random_range(1..1 << bits)), build(number(random) >> 64));
    let work = match random.random_range(0..12) {
        0 | 1 => format!("{binary} r4, {b}|SetF r5|Add r10, r5"),
        2 => format!("{unary} r4|FIsZero {b}|{jump} {x}"),
        3 => format!("{long}{binary} r4, r0|{jump} {x}"),
        4 => format!("{short}{dividing}"),
        5 => format!("{power}{dividing}"),
        6 => format!("Move r5, {b}|{}Divide r5|Add1 r5|Move r0, r5|{dividing}", build(1 << bits)),
        7 => format!("Move r5, {b}|{}Divide r4|Divide r5|Mult r4, r5", build(1 << (2 * bits))),
        8 => format!("{}Divide r4|{}Mult r4, r0", build(1 << 64), [short, long].choose(random).unwrap()),
        9 => format!("Move r5, r10|{}Divide r5|Store r5, r4|NumBuild 20|Store r0, r10|Load r4, r5", build(60)),
        10 => format!("Move r5, r10|{}Divide r5|JumpTable r5, {x}, {y}, {z}, l0, l1, {x}", build(6)),
        _ => format!("Move r7, r10|{}Divide r7|Call recursive|Call leaf", build(4)),
    };
    let digest = format!("{}Divide r4|Add r10, r4|Output r10", build(251));
    format!("Move r4, {a}|{work}|{digest}|")
}

/// A loop whose input chooses the numbers that it works on. A wider one than the trial met makes a guard fail. If it reads
/// them all at once, its fragments lead straight to each other.
fn looping_deck(random: &mut ChaCha8Rng, reads_at_once: bool) -> Program {
    let table = (0..NUMBERS).map(|cell| {
        let value = number(random) >> if cell < NUMBERS / 2 { 96 } else { 2 };
        format!("{}Move r1, r0|NumBuild {cell}|Store r0, r1|", build(value))
    });
    let (table, labels) = (table.collect::<String>(), random.random_range(2..5));
    let read = |number| format!("AInput r5|{}Divide r5|Load r{}, r5|", build(NUMBERS.into()), 1 + number % 3);
    let reading = |label| match (reads_at_once, label) {
        (false, _) => read(label),
        (true, 0) => (0..3).map(read).collect(),
        (true, _) => String::new(),
    };
    let body: String =
        (0..labels).map(|label| format!("l{label}: {}{}", reading(label), fragment(random, labels))).collect();
    let functions =
        "leaf: Add1 r10|Return leaf|recursive: Sub1Cond r7|JumpF out|Call recursive|Call leaf|out: Return recursive";
    program(&format!("{table}{body}Jump l0|{functions}"))
}

struct Resident {
    seed: u64,
    program: Program,
    cartridge: Cartridge,
    /// How many of its instructions the trial played.
    played: usize,
}

fn input(random: &mut ChaCha8Rng, choices: u8) -> Vec<u8> {
    (0..200).map(|_| random.random_range(0..choices)).collect()
}

pub fn trial<'a>(program: &'a Program, seed: u64, input: &[u8]) -> Code<'a> {
    let limits = Limits { number_bits: 128, ..Limits::with_steps(STEPS) };
    let mut game = Simulator::new(program, limits, Dice::new(seed), Tuning { warm_up: None, ..Tuning::default() });
    game.survey(&[]);
    game.run(&mut Script::from_bytes(input)).ok();
    game.into_code()
}

pub fn inlined(instructions: usize) -> Budget {
    Budget { instructions, inlined: usize::MAX }
}

pub fn outlined(instructions: usize) -> Budget {
    Budget { instructions, inlined: 0 }
}

fn resident(computer: &mut Tailored, seed: u64, budget: usize) -> Resident {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut program = if seed % 3 == 2 { random_deck(random) } else { looping_deck(random, seed % 3 == 1) };
    for (address, triple) in program.deck.triples().iter().enumerate() {
        if seed.is_multiple_of(4) && random.random_ratio(1, 30) {
            program.watches.entry(address).or_default().push(random_watch(random, triple.decode()));
        }
    }
    let cartridge = cards::cartridge(&program, Settings::default(), Some(seed));
    let choices = if seed.is_multiple_of(2) { NUMBERS } else { NUMBERS / 2 };
    computer.add(&cartridge, None).unwrap();
    let mut trial = trial(&program, !seed, &input(random, choices));
    let budget =
        [inlined(budget), outlined(budget), Budget { instructions: budget, inlined: 25 }][seed as usize % 5 % 3];
    computer.compile(&cartridge, &mut trial, Start::default(), budget);
    let played = trial.sites.iter().filter(|site| site.count > 0).count();
    Resident { seed, program, cartridge, played }
}

/// Plays a cartridge as it is, since the computer knows it by its checksum.
pub fn play(rig: &mut Rig, cartridge: &Cartridge, input: &[u8], steps: u64) {
    let session = rig.report.session;
    rig.computer.link.limit_steps(Some(0));
    rig.show(&cartridge.to_picture().unwrap());
    rig.until(|rig| rig.report.session != session && rig.report.state == topdeck_shader::State::Limit);
    rig.feed(input);
    rig.play_on(Some(steps));
}

/// Many decks share a computer, as its shaders are slow to compile.
fn tailor(design: CardsDesign, seeds: impl IntoIterator<Item = u64>, budget: usize) -> (Tailored, Vec<Resident>) {
    let mut computer = Tailored::new(design);
    let residents = Vec::from_iter(seeds.into_iter().map(|seed| resident(&mut computer, seed, budget)));
    assert!(computer.compiled_instructions() > 20 * residents.len());
    (computer, residents)
}

fn play_residents(design: CardsDesign, seeds: Range<u64>, budget: usize) {
    let (computer, residents) = tailor(design, seeds, budget);
    check_residents(Rig::of_graph(design, computer.graph().unwrap()), &residents);
}

fn check_residents(mut rig: Rig, residents: &[Resident]) {
    for Resident { seed, program, cartridge, .. } in residents {
        let random = &mut ChaCha8Rng::seed_from_u64(!seed);
        let (input, steps) = (input(random, NUMBERS), random.random_range(STEPS / 2..STEPS));
        play(&mut rig, cartridge, &input, steps);
        assert_agrees(&rig, program, Script::from_bytes(&input), *seed, steps);
    }
    let stranger = program("NumBuild 65|Output r0|HaltD");
    rig.play_program(&stranger, b"");
    assert_agrees(&rig, &stranger, Script::default(), 0, STEPS);
}

#[test]
fn compiled_decks_end_in_the_interpreter_s_state() {
    play_residents(usual(), 0..8, 60);
}

#[test]
fn compiled_decks_do_so_in_bytes_and_short_ticks_too() {
    play_residents(cramped(), 8..13, 60);
}

#[test]
fn they_do_when_traces_go_on_in_copies_of_others() {
    let (computer, residents) = tailor(usual(), [15, 16, 17, 49], 400);
    assert!(computer.compiled_instructions() > residents.iter().map(|it| it.played).sum::<usize>() + 400);
    check_residents(Rig::of_graph(usual(), computer.graph().unwrap()), &residents);
}

#[test]
fn they_do_where_a_software_renderer_interprets_them() {
    let (computer, residents) = tailor(cramped(), 20..40, 60);
    check_residents(Rig::of_graph(cramped(), computer.graph().unwrap().with_software_entries()), &residents);
}

/// A page changes from one tick to the other during a game.
#[test]
fn they_do_when_the_two_ticks_take_turns() {
    let mut design = cramped();
    design.rounds = 2;
    let (computer, residents) = tailor(design, 8..13, 60);
    let mut graph = computer.graph().unwrap();
    let mut passes = graph.buffers.iter_mut().flat_map(|buffer| &mut buffer.passes);
    let first = passes.find(|pass| pass.software_entry.is_some()).unwrap();
    first.entry = first.software_entry.take().unwrap();
    check_residents(Rig::of_graph(design, graph), &residents);
}

#[test]
#[ignore = "a longer search"]
fn many_more_compiled_decks_do() {
    for first in (100..700).step_by(30) {
        play_residents(if first % 60 == 40 { usual() } else { cramped() }, first..first + 30, 60);
    }
    for first in (700..800).step_by(5) {
        play_residents(if first % 10 == 0 { usual() } else { cramped() }, first..first + 5, 400);
    }
}

#[test]
fn a_game_goes_on_from_a_saved_state_and_its_loop_takes_few_rounds() {
    let source = format!(
        "{}Move r2, r0|NumBuild 50|Store r0, r2|Call work|HaltA\
        |work: Rand20 r3|again: Add1 r1|Add r3, r1|NumBuild 2|NumBuild 100|FLess r1, r0|JumpF again\
        |Rand20 r4|NumBuild 50|Load r5, r0|Return work",
        build(1 << 100)
    );
    let (deck, mut design) = (program(&source), small(CardsDesign::default(), Encoding::Rgba32Uint));
    (design.work_a_round, design.rounds) = (20, 1);
    let mut earlier = Interpreter::new(&deck, Limits::with_steps(100), Dice::new(5));
    earlier.run(&mut Script::default()).unwrap_err();
    let saved =
        SavedGame { state: earlier.state().clone(), dice_position: earlier.dice().position(), ..SavedGame::default() };
    assert!(saved.state.return_stack.len() == 1 && saved.state.memory[&50u8.into()] == BigUint::from(1u128 << 100));

    let (mut computer, cartridge) = (Tailored::new(design), cards::cartridge(&deck, Settings::default(), Some(5)));
    computer.add(&cartridge, Some(&saved)).unwrap();
    computer.compile(&cartridge, &mut trial(&deck, 0, b""), Start::default(), inlined(100));
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    play(&mut rig, &cartridge, b"", 100);
    assert_eq!(design.save(&rig.computer.host, &cartridge).unwrap().unwrap(), saved);
    rig.play_on(None);
    assert_agrees(&rig, &deck, Script::default(), 5, u64::MAX);
    // The interpreter takes two dispatches for each of the 375 iterations that are left.
    assert!(rig.core(0).rounds <= 12, "{}", rig.core(0).rounds);

    rig.computer.link.limit_steps(Some(100));
    rig.press(&[keyboard::RESET]);
    rig.play_on(Some(100));
    assert_eq!(design.save(&rig.computer.host, &cartridge).unwrap().unwrap(), saved);
}

#[test]
fn a_line_that_is_only_read_is_not_pinned_where_that_would_add_stalls() {
    let deck = program(
        "NumBuild 16|Move r4, r0|again: NumBuild 1|Load r1, r0|NumBuild 2|Store r0, r3|Add r3, r4|Store r3, r3|Jump again",
    );
    let cartridge = cards::cartridge(&deck, Settings::default(), None);
    for (cache_lines, expected) in [(24, [false, true]), (256, [true, true])] {
        let mut design = usual();
        design.cache_lines = cache_lines;
        let mut computer = Tailored::new(design);
        computer.add(&cartridge, None).unwrap();
        computer.compile(&cartridge, &mut trial(&deck, 0, b""), Start::default(), inlined(100));
        let wgsl = computer.graph().unwrap().wgsl;
        assert_eq!([1, 2].map(|line| wgsl.contains(&format!("pin_line({line}u"))), expected, "{cache_lines} lines");
    }
}

#[test]
fn a_return_to_one_of_many_places_goes_on_in_a_trace() {
    let leaf = "leaf: Add1 r2|Return leaf";
    let mostly_cold = format!("{}again: Call leaf|{}Jump again|{leaf}", "Call leaf|".repeat(4), "Add1 r1|".repeat(60));
    let all_hot = format!("again: {}Jump again|{leaf}", format!("Call leaf|{}", "Add1 r1|".repeat(10)).repeat(20));
    let mut design = usual();
    (design.work_a_round, design.rounds) = (50, 1);
    let mut computer = Tailored::new(design);
    let decks = [(mostly_cold, 65), (all_hot, 300)].map(|(source, budget)| {
        let deck = program(&source);
        let cartridge = cards::cartridge(&deck, Settings::default(), Some(0));
        computer.add(&cartridge, None).unwrap();
        computer.compile(&cartridge, &mut trial(&deck, 0, b""), Start::default(), inlined(budget));
        (deck, cartridge)
    });
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    for (deck, cartridge) in decks {
        play(&mut rig, &cartridge, b"", 10_000);
        assert_agrees(&rig, &deck, Script::default(), 0, 10_000);
        // The interpreter takes over 150.
        assert!(rig.core(0).rounds <= 30, "{}", rig.core(0).rounds);
    }
}
