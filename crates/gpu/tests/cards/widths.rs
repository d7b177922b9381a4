//! Registers that enter a trace with other numbers than its trial saw.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Program, Script};
use topdeck_shader::Design;
use topdeck_shader::cards::{self, CardsDesign, Tailored};
use topdeck_sim::Start;

use super::compiled::{build, inlined, outlined, play, trial};
use super::one_core::{assert_agrees, usual};
use super::support::{Rig, program};

/// By their widths. The later ones share their low limbs with earlier ones.
const NUMBERS: [u128; 9] = [
    7,
    1 << 32,
    (1 << 32) + 7,
    (1 << 33) - 1,
    (3 << 32) + 7,
    (1 << 40) - 1,
    1 << 64,
    (1 << 64) + (1 << 32),
    5 << 64 | 7,
];

/// Input chooses r1 and r2. Only the interpreter reads it, so a trace finds them in the registers.
fn deck_of(work: &str) -> Program {
    let set = |(cell, number)| format!("{}Move r1, r0|NumBuild {cell}|Store r0, r1|", build(number));
    let table: String = NUMBERS.into_iter().enumerate().map(set).collect();
    let digest = |register| format!("Move r7, {register}|{}Divide r7|Output r7|", build(251));
    program(&format!(
        "{table}again: AInput r5|Load r1, r5|AInput r5|Load r2, r5|AInput r5|{work}|AInput r5|{}Jump again",
        ["r3", "r4"].map(digest).concat()
    ))
}

fn check(design: CardsDesign, cases: &[(&str, Range<u8>)]) {
    let choices = |range: &Range<u8>, seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        Vec::from_iter((0..400).map(|_| random.random_range(range.clone())))
    };
    let mut computer = Tailored::new(design);
    let decks = Vec::from_iter(cases.iter().enumerate().map(|(number, (work, tried))| {
        let deck = deck_of(work);
        // The seed makes its checksum its own.
        let cartridge = cards::cartridge(&deck, Default::default(), Some(number as u64));
        let budget = if number % 2 == 0 { inlined(40) } else { outlined(40) };
        computer.add(&cartridge, None).unwrap();
        computer.compile(&cartridge, &mut trial(&deck, 0, &choices(tried, 0)), Start::default(), budget);
        (deck, cartridge)
    }));
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    for ((deck, cartridge), seed) in decks.iter().cycle().zip(0..3 * decks.len() as u64) {
        // The product of two long numbers ends the game, so most games have none.
        let input = choices(&(0..[4, 6, NUMBERS.len() as u8][seed as usize / decks.len()]), seed);
        play(&mut rig, cartridge, &input, 1200);
        assert_agrees(&rig, deck, Script::from_bytes(&input), 0, 1200);
    }
}

#[test]
fn a_register_may_differ_from_the_power_or_the_width_of_its_trial() {
    let (wrap, product) = ("Move r3, r1|SubCond r3, r2|SetF r4", "Move r3, r1|Mult r3, r2");
    // The product is overwritten, and the sum outlasts a store.
    let (unused, stored) = (
        "Move r3, r1|Mult r3, r2|FLess r3, r1|SetF r3",
        "Move r4, r1|Add r4, r2|NumBuild 40|Add r0, r5|Store r0, r5|Load r3, r0|Add r3, r4",
    );
    check(
        usual(),
        &[(wrap, 1..2), (wrap, 0..6), (product, 0..4), (stored, 0..1), (unused, 0..1), (stored, 0..6), (wrap, 0..9)],
    );
}

#[test]
fn hundreds_of_wide_accesses_fit_a_graphics_card_s_registers() {
    let copies = "Add1 r3|Store r3, r1|Load r1, r2|".repeat(400);
    let deck = program(&format!("{}Move r1, r0|Store r2, r1|again: Zero r3|{copies}Jump again", build(1 << 40)));
    let (mut computer, cartridge) =
        (Tailored::new(usual().for_graphics_card()), cards::cartridge(&deck, Default::default(), None));
    computer.add(&cartridge, None).unwrap();
    computer.compile(&cartridge, &mut trial(&deck, 0, b""), Start::default(), inlined(1300));
    let graph = computer.graph().unwrap();
    assert!(graph.wgsl.matches("= write_wide(").count() >= 300);
    assert_eq!(topdeck_shader::validate(&graph), Ok(()));
}
