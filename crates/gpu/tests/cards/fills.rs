//! Loops of stores, which a stall turns into a fill if they store one word at a fixed stride.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::assembly::{Bounds, Trap, Watch};
use topdeck_machine::cores::{self, Sizes};
use topdeck_machine::{Instruction, Limits, Program, Reg, Script};
use topdeck_shader::cards::{self, CardsDesign, Settings, Tailored};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::{Design, Encoding};
use topdeck_sim::Start;

use super::compiled::{build, inlined, outlined, play, trial};
use super::one_core::{assert_agrees, cramped, usual};
use super::support::{Rig, program, small};

/// Each starts at the address r1, with a stride of r2, an end in r3 and the word r4. r9 is a number near 2³².
const FILLING: [&str; 10] = [
    "loop: Store r1, r4|Add r1, r2|FLess r1, r3|JumpF loop",
    "loop: SubCond r3, r2|Store r3, r4|FLess r1, r3|JumpF loop",
    "loop: FLess r1, r3|JumpNF out|Store r1, r4|Add r1, r2|Jump loop|out: Zero r5",
    "loop: Move r6, r1|Add r6, r5|Store r6, r4|Add r5, r2|NumBuild 4|NumBuild 7|FLess r5, r0|JumpF loop",
    "Move r7, r1|loop: Store r1, r4|Move r1, r7|Add r7, r2|FLess r7, r3|JumpF loop",
    "loop: Store r1, r4|Add r1, r2|Store r1, r4|Add r1, r2|FLess r1, r3|FIsZero r2|JumpF loop",
    "NumBuild 99|Move r5, r0|loop: Store r1, r4|Add r1, r2|Sub1Cond r5|JumpNF loop",
    "loop: Store r1, r4|Add1 r1|FLess r1, r3|FLess r3, r1|JumpF loop",
    "loop: Store r1, r4|Add r9, r2|Add r1, r2|FLess r1, r3|JumpF loop",
    "loop: Store r3, r4|SubCond r3, r2|JumpNF loop",
];

/// These are fills only while r8 is 0, as in the trial.
const OTHERS: [&str; 6] = [
    "loop: Store r1, r4|Add r4, r8|Add r1, r2|FLess r1, r3|JumpF loop",
    "loop: Store r1, r4|Add r1, r2|Add r1, r5|Add r5, r8|FLess r1, r3|JumpF loop",
    "loop: Store r1, r4|Add r1, r2|Add r1, r8|Store r1, r4|Add r1, r2|FLess r1, r3|JumpF loop",
    "Move r7, r8|loop: Store r1, r4|Move r6, r5|Move r5, r7|Move r7, r6|Add r1, r2|FLess r1, r3|JumpF loop",
    "NumBuild 99|Move r5, r0|loop: Store r1, r4|Add r1, r2|SubCond r5, r8|FLess r1, r3|JumpF loop",
    "loop: Store r1, r4|NumBuild 9|NumBuild 9|FLess r0, r1|JumpF on|Add r1, r8|on: Add r1, r2|FLess r1, r3|JumpF loop",
];

/// It makes each loop stall the trial, and none of them end.
const SAMPLE: [u8; 6] = [3, 5, 180, 1, 0, 0];

/// Six bytes of input choose each run of the loop.
fn deck_with(body: &str) -> Program {
    let [near_limit, wide] = [(1 << 32) - 3000, 1 << 25].map(build);
    program(&format!(
        "again: AInput r1|AInput r2|AInput r3|NumBuild 12|Mult r3, r0|AInput r4|{wide}Mult r4, r0\
        |AInput r9|NumBuild 12|Mult r9, r0|{near_limit}Add r9, r0|AInput r8|Zero r5|{body}|Output r1|Jump again"
    ))
}

fn check_address(deck: &mut Program, random: &mut ChaCha8Rng) {
    let stores = deck.deck.triples().iter().enumerate().filter_map(|(address, triple)| match triple.decode() {
        Some(Instruction::Store(register, _)) => Some((address, register)),
        _ => None,
    });
    for (address, register) in Vec::from_iter(stores) {
        let (most, trap) = (random.random_range(2200..2900), *Trap::ALL.iter().find(|it| it.step() == 1).unwrap());
        let watches = [
            Watch::Bounds { register, bounds: Bounds { least: 2, most, trap } },
            Watch::StackLimit { register: Reg::new(9), limit: (1 << 32) + most - 2200 },
        ];
        deck.watches.insert(address, vec![watches.choose(random).unwrap().clone()]);
    }
}

fn add(computer: &mut Tailored, deck: &Program, settings: Settings, sample: &[u8], is_inlined: bool) -> Cartridge {
    let cartridge = cards::cartridge(deck, settings, Some(0));
    computer.add(&cartridge, None).unwrap();
    let budget = if is_inlined { inlined(120) } else { outlined(120) };
    computer.compile(&cartridge, &mut trial(deck, 0, sample), Start::default(), budget);
    cartridge
}

fn play_loops(mut design: CardsDesign, seeds: Range<u64>) {
    (design.cells, design.wide_cells) = (2900, 2900);
    let (mut computer, mut earlier_fills) = (Tailored::new(design), 0);
    let decks = Vec::from_iter(FILLING.iter().chain(&OTHERS).zip(seeds.start..).map(|(body, seed)| {
        let mut deck = deck_with(body);
        if seed % 3 == 0 {
            check_address(&mut deck, &mut ChaCha8Rng::seed_from_u64(seed));
        }
        let cartridge = add(&mut computer, &deck, Settings::default(), &SAMPLE.repeat(4), seed % 2 == 0);
        let fills = computer.graph().unwrap().wgsl.matches("laps = leave_fill(").count();
        assert!(std::mem::replace(&mut earlier_fills, fills) < fills, "seed {seed}: {body}");
        (cartridge, deck)
    }));
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    for seed in seeds {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (cartridge, deck) = &decks[seed as usize % decks.len()];
        let mut run = || [2..255, 1..20, 0..245, 0..135, 0..255, 0..3].map(|range| random.random_range(range));
        let (input, mut steps) = (Vec::from_iter((0..12).flat_map(|_| run())), 0);
        play(&mut rig, cartridge, &input, steps);
        for _ in 0..3 {
            steps += random.random_range(0..3000);
            rig.play_on(Some(steps));
            assert_agrees(&rig, deck, Script::from_bytes(&input), seed, steps);
        }
    }
}

#[test]
fn loops_of_stores_end_in_the_interpreter_s_state() {
    play_loops(usual(), 0..48);
}

#[test]
fn they_do_in_bytes_and_a_cache_that_is_always_full() {
    play_loops(cramped(), 49..65);
}

#[test]
#[ignore = "a longer search"]
fn many_more_do() {
    play_loops(usual(), 100..600);
    play_loops(cramped(), 602..800);
}

#[test]
fn each_kind_of_fill_takes_one_stall() {
    let mut design = usual();
    design.cells = 100_000;
    let mut computer = Tailored::new(design);
    let decks = FILLING.map(|body| {
        let deck = deck_with(&format!("{body}|HaltD"));
        (add(&mut computer, &deck, Settings::default(), &SAMPLE, true), deck)
    });
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    assert!(rig.graph().passes().any(|pass| pass.patches.is_some()));
    for (cartridge, deck) in decks {
        play(&mut rig, &cartridge, &SAMPLE, u64::MAX);
        assert_agrees(&rig, &deck, Script::from_bytes(&SAMPLE), 0, u64::MAX);
        assert!(rig.states()[0].memory.len() >= 100 && rig.core(0).stalls == 1, "{}", deck.deck.disassemble());
    }
}

#[test]
fn short_rows_and_long_strides_count_as_the_stalls_that_they_are() {
    let [end, far] = [200_000, 1100].map(build);
    let rows = "again: NumBuild 8|Move r3, r0|row: Store r1, r2|Add1 r1|Sub1Cond r3|JumpNF row|Add r1, r4|Jump again";
    let strides = format!("{far}Move r4, r0|{end}again: Store r1, r2|Add r1, r4|FLess r1, r0|JumpF again|HaltD");
    for body in [rows, &strides] {
        let deck = program(&format!("Add1 r2|NumBuild 100|Move r4, r0|{body}"));
        let code = trial(&deck, 0, b"");
        assert!(code.survey().stalls[0] > 4 && code.survey().repeated_stalls.is_empty(), "{body}");
    }
}

#[test]
fn a_fill_stops_at_the_end_of_its_part_of_memory() {
    let mut design = usual();
    design.cells = 3000;
    let mut computer = Tailored::new(design);
    let settings = Settings { parts: [0, 100_000, 200_000, 300_000], ..Settings::default() };
    let first = build(100_000);
    let decks = [("Add r1, r2", 100_003..101_000), ("SubCond r1, r2", 100_000..100_900)].map(|(moving, filled)| {
        let start = build(if filled.start == 100_000 { 899 } else { 3 });
        let deck =
            program(&format!("AInput r2|{first}Move r1, r0|{start}Add r1, r0|again: Store r1, r2|{moving}|Jump again"));
        (add(&mut computer, &deck, settings, &[1], true), filled)
    });
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    for (cartridge, filled) in decks {
        play(&mut rig, &cartridge, &[1], u64::MAX);
        let game = design.save(&rig.computer.host, &cartridge).unwrap().unwrap();
        assert!(game.state.memory.into_keys().eq(filled.map(|address: u32| address.into())));
        assert_eq!((rig.core(0).mode, rig.core(0).stalls), (cards::Mode::BeyondMemory, 1));
    }
}

#[test]
fn each_of_many_cores_fills_its_own_memory() {
    let mut design = small(CardsDesign::with_cores(3), Encoding::Rgba32Uint);
    (design.cells, design.shared_cells) = (5000, 16);
    let (port, end) = (build(cores::address(cores::WINDOW_PORTS, cores::PORT_CORE).into()), build(4000));
    let deck = program(&format!(
        "{port}Load r2, r0|Add1 r2|{end}Move r3, r0|again: Store r1, r2|Add r1, r2|FLess r1, r3|JumpF again|HaltD"
    ));
    let mut computer = Tailored::new(design);
    let cartridge = add(&mut computer, &deck, Settings { cores: design.cores, ..Settings::default() }, b"", true);
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    play(&mut rig, &cartridge, b"", u64::MAX);
    let sizes = Sizes { cores: 3, private_cells: design.cells, shared_cells: design.shared_cells };
    assert_eq!(rig.states(), cores::play(&deck, sizes, Limits::DEFAULT, 0, &mut Script::default()).states);
    assert!(rig.game().cores.iter().all(|core| core.stalls == 1));
}
