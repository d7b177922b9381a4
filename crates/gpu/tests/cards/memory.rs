//! Cells that are narrow and wide in turn, in a memory with fewer boxes than cells.

use std::convert::identity;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Dice, Interpreter, Limits, Program, SavedGame, Script};
use topdeck_shader::cards::{self, CardsDesign, Mode, Tailored};
use topdeck_shader::{Design, Graph};
use topdeck_sim::{Start, Survey};

use super::compiled::{build, inlined, outlined, play, trial};
use super::one_core::{assert_agrees, cramped, usual};
use super::support::{Rig, program};

const STEPS: u64 = 6000;
/// The first few are narrow.
const NUMBERS: [u128; 8] = {
    let [boxed, unwritten] = Survey::RESERVED_WORDS;
    [0, 7, u32::MAX as u128, boxed as u128, unwritten as u128, 1 << 32, 1 << 64 | boxed as u128, u128::MAX]
};

/// Input chooses numbers, and the cells that they go through. Some of those are the ones at fixed addresses.
fn shuffling_deck(fixed: u128) -> Program {
    let fill = |(number, cell)| format!("{}Move r1, r0|{}Store r0, r1|", build(number), build(cell));
    let table: String = NUMBERS.into_iter().zip(700..).map(fill).collect();
    let (first, fixed, next) = (build(700), build(fixed), build(fixed + 4));
    program(&format!(
        "{table}again: AInput r1|{first}Add r1, r0|Load r2, r1|AInput r3|Add r3, r3|{fixed}Store r0, r2|Load r4, r3\
        |{next}Load r5, r0|Store r0, r4|AInput r6|Add r6, r6|Store r6, r5|Store r3, r2|{fixed}Load r7, r0\
        |Output r7|Output r4|Jump again"
    ))
}

fn input(seed: u64, numbers: u8, fixed: u128) -> Vec<u8> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let turn = |_| {
        let mut cell = || if random.random() { random.random() } else { (fixed / 2) as u8 + random.random_range(0..3) };
        [cell(), cell(), random.random_range(0..numbers)].into_iter().rev()
    };
    (0..STEPS / 10).flat_map(turn).collect()
}

fn shuffle(mut design: CardsDesign, adapt: fn(Graph) -> Graph) {
    (design.cells, design.wide_cells) = (1000, 600);
    let mut computer = Tailored::new(design);
    // The fixed cells have boxes from the start or not, and the trial meets wide numbers or not.
    let cases = [
        (20, 8, inlined(40)),
        (20, 3, inlined(40)),
        (300, 8, inlined(40)),
        (24, 8, outlined(40)),
        (304, 3, outlined(40)),
    ];
    let decks = cases.map(|(fixed, numbers, budget)| {
        let deck = shuffling_deck(fixed);
        let cartridge = cards::cartridge(&deck, Default::default(), Some(numbers.into()));
        computer.add(&cartridge, None).unwrap();
        computer.compile(&cartridge, &mut trial(&deck, 0, &input(0, numbers, fixed)), Start::default(), budget);
        (deck, cartridge, fixed)
    });
    let (deck, keys) = (shuffling_deck(200), input(9, 8, 200));
    let mut earlier = Interpreter::new(&deck, Limits::with_steps(STEPS / 20), Dice::new(0));
    earlier.run(&mut Script::from_bytes(&keys)).unwrap_err();
    let saved = SavedGame { state: earlier.state().clone(), ..SavedGame::default() };
    let resumed = cards::cartridge(&deck, Default::default(), Some(0));
    computer.add(&resumed, Some(&saved)).unwrap();

    let rig = &mut Rig::of_graph(design, adapt(computer.graph().unwrap()));
    for ((deck, cartridge, fixed), seed) in decks.iter().zip(1..) {
        let keys = input(seed, 8, *fixed);
        play(rig, cartridge, &keys, STEPS);
        assert_eq!(assert_agrees(rig, deck, Script::from_bytes(&keys), 0, STEPS), Mode::Limit);
    }
    play(rig, &resumed, b"", STEPS / 20);
    assert_eq!(design.save(&rig.computer.host, &resumed).unwrap().unwrap(), saved);

    let filling = program(&format!("{}again: Store r1, r0|Add1 r1|Jump again", build(1 << 40)));
    rig.play_program(&filling, b"");
    let message = "numbers of more than 32 bits have filled the shader's 608 cells for them, at instruction 7";
    assert_eq!((rig.message(), rig.states()[0].memory.len()), (message, 608));
}

#[test]
fn cells_keep_numbers_of_any_width_until_the_boxes_run_out() {
    shuffle(usual(), identity);
}

#[test]
fn they_do_in_bytes_and_a_cache_that_is_always_full() {
    shuffle(cramped(), identity);
}

#[test]
fn they_do_in_the_tick_for_software_renderers() {
    shuffle(cramped(), Graph::with_software_entries);
}

#[test]
fn the_last_address_of_one_word_lies_beyond_memory() {
    let mut rig = Rig::new(usual());
    for access in ["Store r0, r0", "Load r1, r0"] {
        let deck = program(&format!("{}{access}|HaltD", build(u32::MAX.into())));
        rig.play_program(&deck, b"");
        assert_eq!(assert_agrees(&rig, &deck, Script::default(), 0, STEPS), Mode::BeyondMemory);
    }
}

#[test]
fn traces_find_scattered_stores_in_a_large_cache_on_mesa() {
    let [factor, cells] = [7919, 40_009].map(build);
    let deck = program(&format!(
        "again: Move r4, r3|Move r3, r1|Add1 r1|{factor}Mult r1, r0|{cells}Divide r1|Add1 r2|Store r1, r2\
        |Load r5, r4|Add r2, r5|{cells}Divide r2|Store r3, r2|Jump again"
    ));
    let mut design = usual();
    (design.cells, design.cache_lines, design.is_for_mesa) = (40_009, 256, true);
    let mut computer = Tailored::new(design);
    let cartridges = [(inlined(40), 0), (outlined(40), 1)].map(|(budget, seed)| {
        let cartridge = cards::cartridge(&deck, Default::default(), Some(seed));
        computer.add(&cartridge, None).unwrap();
        computer.compile(&cartridge, &mut trial(&deck, 0, b""), Start::default(), budget);
        cartridge
    });
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    for cartridge in cartridges {
        play(&mut rig, &cartridge, b"", 30_000);
        assert_agrees(&rig, &deck, Script::default(), 0, 30_000);
    }
}

#[test]
fn scattered_stores_fill_nine_tenths_of_the_cache() {
    const STORES: u64 = 2000;
    let [factor, cells] = [7919, 40_009].map(build);
    let deck = program(&format!("again: Add1 r1|{factor}Mult r1, r0|{cells}Divide r1|Add1 r2|Store r1, r2|Jump again"));
    let (mut design, steps) = (usual(), STORES * deck.deck.triples().len() as u64);
    (design.cells, design.cache_lines) = (40_009, 44);
    let mut rig = Rig::of_graph(design, design.graph().unwrap());
    rig.play(&cards::cartridge(&deck, rig.settings(), Some(0)), b"", Some(steps));
    assert_agrees(&rig, &deck, Script::default(), 0, steps);
    assert!(rig.core(0).stalls as u64 <= STORES / 40, "{}", rig.core(0).stalls);
}

#[test]
fn a_trial_counts_the_stalls_of_a_deep_recursion() {
    let depth = build(300);
    let deck =
        program(&format!("{depth}Move r1, r0|Call down|HaltD|down: Sub1Cond r1|JumpF up|Call down|up: Return down"));
    let mut design = usual();
    (design.call_depth, design.cache_lines) = (400, Survey::CACHES[0]);
    let mut rig = Rig::of_graph(design, design.graph().unwrap());
    rig.play(&cards::cartridge(&deck, rig.settings(), Some(0)), b"", None);
    assert_eq!([rig.core(0).stalls, trial(&deck, 0, b"").survey().stalls[0]], [3, 3]);
}
