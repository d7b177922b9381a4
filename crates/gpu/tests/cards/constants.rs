//! Cells that never changed in a trial, and whose numbers the traces take as known.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Dice, Interpreter, Limits, Program, Script};
use topdeck_shader::Design;
use topdeck_shader::cards::{self, CardsDesign, Tailored};
use topdeck_sim::{Simulator, Start, Survey, Tuning};

use super::compiled::{build, inlined, outlined, play};
use super::one_core::{assert_agrees, cramped, usual};
use super::support::{Rig, program};

const POOL: [u128; 5] = [144 * 144, 1 << 31, 1 << 32, Survey::RESERVED_WORDS[0] as u128, 7 << 64 | 5];

/// The first byte of input is added to one of the pool's numbers, and each later one is the address of a store.
fn pooling_deck(changed: usize) -> (Program, u64) {
    let set = |(cell, number)| {
        let change = if cell == changed { "AInput r2|Add r1, r2|" } else { "" };
        format!("{}Move r1, r0|{change}NumBuild {}|Store r0, r1|", build(number), 2 * cell)
    };
    let set_up: String = POOL.into_iter().enumerate().map(set).collect();
    let sum: String = (0..POOL.len()).map(|cell| format!("NumBuild {}|Load r0, r0|Add r4, r0|", 2 * cell)).collect();
    let deck = program(&format!(
        "{set_up}again: AInput r3|Move r5, r3|{sum}Store r3, r5|{sum}NumBuild 101|Divide r4|Output r4|Jump again"
    ));
    (deck, program(&set_up).deck.triples().len() as u64)
}

fn change_constants(design: CardsDesign) {
    let mut computer = Tailored::new(design);
    let decks = Vec::from_iter((0..POOL.len()).map(|number| {
        let (deck, set_up_steps) = pooling_deck(number);
        let mut earlier = Interpreter::new(&deck, Limits::with_steps(set_up_steps), Dice::new(0));
        earlier.run(&mut Script::from_bytes(&[0])).unwrap_err();
        let tuning = Tuning { warm_up: None, ..Tuning::default() };
        let mut trial = Simulator::new(&deck, Limits::with_steps(2000), Dice::new(0), tuning);
        trial.survey(&[]);
        trial.restore(earlier.state()).unwrap();
        // Its stores lie among the constants, or above them.
        trial.run(&mut Script::from_bytes(&[[3, 50], [20, 50]][number % 2].repeat(50))).unwrap_err();
        let cartridge = cards::cartridge(&deck, Default::default(), Some(0));
        let first = Start { address: earlier.state().address, combining: false };
        computer.add(&cartridge, None).unwrap();
        computer.compile(
            &cartridge,
            &mut trial.into_code(),
            first,
            if number < 3 { inlined(50) } else { outlined(50) },
        );
        (deck, cartridge)
    }));
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    assert_eq!(rig.graph().wgsl.matches("u)); check_constant(").count(), POOL.len() * (POOL.len() - 1));
    for ((deck, cartridge), seed) in decks.iter().cycle().zip(0..30) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        // Stalls start new ticks, which check the pool again.
        let addresses = (0..150).map(|turn| random.random_range(if turn < 60 { 9..200 } else { 0..60 }));
        let input = Vec::from_iter([u8::from(seed % 3 == 0)].into_iter().chain(addresses));
        play(&mut rig, cartridge, &input, 5000);
        assert_agrees(&rig, deck, Script::from_bytes(&input), 0, 5000);
    }
}

#[test]
fn a_deck_may_change_what_was_constant_in_its_trial() {
    change_constants(usual());
}

#[test]
fn it_may_in_bytes_and_short_ticks_too() {
    change_constants(cramped());
}
