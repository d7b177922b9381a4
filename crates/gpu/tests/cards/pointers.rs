//! Decks that chase pointers. In outlined traces their loads are requested ahead, and their stores may be played twice.
//! In inlined ones, they mostly stay among pinned lines.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Program, Script};
use topdeck_shader::Design;
use topdeck_shader::cards::{self, Budget, CardsDesign, Tailored};
use topdeck_sim::Start;

use super::compiled::{build, inlined, outlined, play, trial};
use super::one_core::{assert_agrees, cramped, usual};
use super::support::{Rig, program};

/// So few that a store often changes what a load beside it reads.
const CELLS: u128 = 23;

/// Each of r1 to r4 holds a cell's address, and so does each cell, or that and a wide number from r9.
fn step(random: &mut ChaCha8Rng, label: usize) -> String {
    let [a, b, c] = [(); 3].map(|()| *["r1", "r2", "r3", "r4"].choose(random).unwrap());
    let (wrap, fixed) = (format!("Move r0, r8|Divide {a}"), build(random.random_range(0..CELLS)));
    match random.random_range(0..10) {
        0..4 => format!("Load {a}, {b}|Add r10, {a}|{wrap}"),
        4 => format!("{fixed}Load {a}, r0|Add {a}, {b}|{wrap}"),
        5 => format!("Store {a}, {b}"),
        6 => format!("Load r5, {b}|Add1 r5|Store {b}, r5|Load {a}, {c}|{wrap}"),
        7 => format!("Move r5, r9|Add r5, {b}|Store {a}, r5"),
        8 => format!("Move r5, {b}|FLess {a}, r5|JumpF l{label}|Load {a}, {c}|{wrap}|l{label}: Add1 r10"),
        _ => "Call leaf".into(),
    }
}

/// Of two bytes of input, the first may make r9 wide, and the second may add to the cells.
fn chasing_deck(random: &mut ChaCha8Rng) -> Program {
    let steps: Vec<_> = (0..14).map(|label| step(random, label)).collect();
    let [wide, cells] = [1 << 40, CELLS].map(build);
    program(&format!(
        "again: AInput r9|{wide}Mult r9, r0|AInput r8|Add1 r8|{cells}Mult r8, r0|Add1 r1|Move r0, r8|Divide r1\
        |{}|Output r10|Jump again\
        |leaf: Load r5, r2|Add r10, r5|Store r3, r1|Load r5, r4|Add r10, r5|Return leaf",
        steps.join("|")
    ))
}

/// Gives the shaders.
fn chase(design: CardsDesign, seeds: Range<u64>, budget: Budget) -> String {
    let input = |random: &mut ChaCha8Rng| Vec::from_iter((0..400).map(|_| u8::from(random.random_ratio(1, 8))));
    let mut computer = Tailored::new(design);
    let decks = Vec::from_iter(seeds.map(|seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let deck = chasing_deck(random);
        let cartridge = cards::cartridge(&deck, Default::default(), Some(seed));
        let sample = if seed % 2 == 0 { vec![0; 400] } else { input(random) };
        computer.add(&cartridge, None).unwrap();
        computer.compile(&cartridge, &mut trial(&deck, 0, &sample), Start::default(), budget);
        (seed, deck, cartridge)
    }));
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    for (seed, deck, cartridge) in &decks {
        let random = &mut ChaCha8Rng::seed_from_u64(!seed);
        let (input, mut steps) = (input(random), 0);
        play(&mut rig, cartridge, &input, steps);
        for _ in 0..6 {
            steps += random.random_range(300..900);
            rig.play_on(Some(steps));
            assert_agrees(&rig, deck, Script::from_bytes(&input), *seed, steps);
        }
    }
    rig.graph().wgsl.clone()
}

#[test]
fn outlined_decks_end_in_the_interpreter_s_state() {
    let wgsl = chase(usual(), 0..8, outlined(150));
    let requests = ["live[REQUESTED + 1u] = select", "live[REQUESTED + 3u] = select", "wide_number = select"];
    assert!(requests.iter().all(|request| wgsl.contains(request)));
}

#[test]
fn they_do_in_bytes_and_a_cache_that_is_always_full() {
    chase(cramped(), 8..14, outlined(150));
}

#[test]
fn inlined_ones_do_when_they_leave_their_pinned_pages() {
    let wgsl = chase(usual(), 14..19, inlined(150));
    assert!(wgsl.contains("read_near(PinnedRun(") && wgsl.contains("write_near(PinnedRun("));
}

#[test]
#[ignore = "a longer search"]
fn many_more_do() {
    for first in (100..220).step_by(20) {
        chase(if first % 40 == 0 { usual() } else { cramped() }, first..first + 15, outlined(150));
        chase(usual(), first + 15..first + 20, inlined(150));
    }
}
