//! Plays random programs before and after each pass.

mod random;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use topdeck_machine::assembly::{Assembly, assemble, parse};
use topdeck_machine::{Cause, Game, Outcome};

use crate::int::Int;
use crate::mir::Program;
use crate::pipeline::Unit;
use crate::tests::{MEMORY, at, play_assembly, run, write};
use crate::{Level, Options};

const SEEDS: u64 = 200;
const INPUTS: [&[u8]; 3] = [&[1, 0, 9, 3, 3, 200, 0, 5], &[8, 7, 0, 1, 20, 2, 9, 9, 1], &[0, 0, 1, 0, 7, 6]];

fn assert_same_games(before: &Assembly, after: &Assembly, seed: u64) {
    let seen = |assembly, input| {
        let Game { outcome, output, error_output, mut memory, registers, .. } = play_assembly(assembly, input);
        memory.retain(|cell, _| *cell < random::CELLS.into());
        let status = (outcome == Ok(Outcome::Bob)).then(|| registers[1].clone());
        (outcome.unwrap(), output, error_output, memory, status)
    };
    for input in INPUTS {
        assert_eq!(seen(before, input), seen(after, input), "seed {seed}");
    }
}

fn apply(code: Program, name: &str, level: Level) -> Program {
    let (_, _, pass) = crate::tests::all_passes().find(|pass| pass.0 == name).unwrap();
    let unit = Unit::Machine(code).apply(pass, &at(level)).unwrap();
    unit.verify().unwrap();
    unit.into_machine()
}

/// No pass may change a game, and the last must change some programs.
fn check(level: Level, passes: &[&str]) {
    let (last, earlier) = passes.split_last().unwrap();
    let mut changed = 0;
    for seed in 0..SEEDS {
        let original = random::program(seed);
        let preparation = ["simplify-cfg", "remove-uncalled"].iter().chain(earlier);
        let before = preparation.fold(original.clone(), |code, name| apply(code, name, level));
        let after = write(&apply(before.clone(), last, level));
        assert_same_games(&write(&original), &after, seed);
        changed += u64::from(write(&before) != after);
    }
    assert!(changed >= 5, "{last} changed only {changed} programs");
}

#[test]
fn each_peephole_keeps_games() {
    for pass in ["propagate", "coalesce", "fuse-branches", "hoist-stores", "hoist-arms", "merge-tails"] {
        check(Level::Oz, &["start-up", pass]);
    }
}

#[test]
fn layout_keeps_games() {
    check(Level::O2, &["order-blocks"]);
    check(Level::O2, &["duplicate-tails"]);
    check(Level::O2, &["start-up", "duplicate-tails", "relay-jumps"]);
    check(Level::O2, &["start-up", "order-blocks", "carry-r0"]);
}

#[test]
fn each_pass_on_whole_programs_keeps_games() {
    ["inline", "outline", "pack-text", "spell-constants"].iter().for_each(|pass| check(Level::O2, &[pass]));
}

#[test]
fn every_level_keeps_games_and_prints_what_parses() {
    for seed in 0..SEEDS {
        let original = random::program(seed);
        for level in [Level::O2, Level::Oz] {
            let placed = run("cut-after-noreturn", "placed", Unit::Machine(original.clone()), &at(level)).unwrap();
            let assembly = run("write", "write", placed.reparsed().unwrap(), &at(level)).unwrap().into_assembly();
            assert_same_games(&write(&original), &assembly, seed);
            let read_back = parse(&assembly.to_string(), "test.s").unwrap();
            assert_eq!(assemble(&read_back).unwrap().deck, assemble(&assembly).unwrap().deck, "seed {seed}");
        }
    }
}

fn play(mut code: Program, options: &Options) -> Game {
    (code.map.size, code.statics.end) = (MEMORY, 1000);
    play_assembly(&run("machine", "write", Unit::Machine(code), options).unwrap().into_assembly(), b"")
}

#[test]
fn start_up_stores_the_image_packed_or_not() {
    let mut packed = 0;
    for seed in 0..SEEDS {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (span, bits) = (random.random_range(1..300), *[1, 7, 8, 16, 64].choose(&mut random).unwrap());
        let mut code: Program = "function @main\nb0()\n HaltD".parse().unwrap();
        for _ in 0..random.random_range(0..span) {
            let value = if random.random_ratio(1, 20) { u64::MAX } else { random.random::<u64>() >> (64 - bits) };
            code.statics.image.store([(random.random_range(0..span), Int::from(value.max(1)))]);
        }
        let [direct, small] = [Level::O2, Level::Oz].map(|level| {
            let game = play(code.clone(), &at(level));
            let cells = game.memory.iter().map(|(cell, value)| format!("{cell} {value}"));
            assert!(
                cells.eq(code.statics.image.cells().iter().map(|(cell, value)| format!("{cell} {value}"))),
                "seed {seed}"
            );
            assert!(game.outcome == Ok(Outcome::Draw) && game.largest.bits() <= 128);
            game.steps
        });
        packed += u64::from(small > direct);
    }
    assert!(packed > SEEDS / 4);
}

/// A table with a pattern that the start-up code can use, and the name of the routine for that.
fn patterned_table(seed: u64, random: &mut ChaCha8Rng) -> (Vec<u32>, &'static str) {
    let words: Vec<u32> = random.random_iter().take(40).collect();
    match seed % 3 {
        0 => {
            let bits = 8 * random.random_range(0..4);
            (words.iter().copied().chain(words.iter().map(|word| word.rotate_left(bits))).collect(), "repeat")
        }
        1 => {
            let entry = |index: usize| (0..6).filter(|bit| index >> bit & 1 == 1).fold(0, |all, bit| all ^ words[bit]);
            ((0..64).map(entry).collect(), "complete_linear")
        }
        _ => {
            let mask = *[0xff, 0xffff, u32::MAX].choose(random).unwrap();
            let skewed = |_| words[random.random::<u32>().leading_zeros() as usize] & mask;
            ((0..1200).map(skewed).collect(), "decode")
        }
    }
}

#[test]
fn start_up_derives_and_decodes_what_it_leaves_out() {
    const END: u64 = 10_000;
    for seed in 0..30 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (table, routine) = patterned_table(seed, &mut random);
        let (start, stride) = (4 * random.random_range(2..200), *[1, 4].choose(&mut random).unwrap());
        let cells = table.iter().zip(0..).filter(|it| *it.0 != 0).map(|(&word, at)| (start + at * stride, word.into()));
        let mut code: Program = "function @main\nb0()\n HaltD".parse().unwrap();
        code.statics.image.store(cells.chain([(END - 1, Int::from(7))]));
        (code.map.size, code.statics.end) = (MEMORY, END);

        let started = run("machine", "start-up", Unit::Machine(code.clone()), &at(Level::Oz)).unwrap();
        assert!(started.to_string().contains(&format!("function @{routine} ")), "seed {seed}");
        let assembly = run("place-regions", "write", started, &at(Level::Oz)).unwrap().into_assembly();
        let game = play_assembly(&assembly, b"");
        let cells = game.memory.range(..num_bigint::BigUint::from(END)).map(|(cell, value)| format!("{cell} {value}"));
        assert!(
            cells.eq(code.statics.image.cells().iter().map(|(cell, value)| format!("{cell} {value}"))),
            "seed {seed}"
        );
        assert!(game.outcome == Ok(Outcome::Draw) && game.largest.bits() <= 128);
    }
}

#[test]
fn the_stack_has_just_the_cells_asked_for() {
    let endless = "function @main\nb0()\n boundary stack_start\n Move r11 r0\n call @push\n HaltD
        function @push reads [r11]\nb0()\n checkstack 1\n Store r11 r11\n Add1 r11\n call @push\n return";
    let game = play(endless.parse().unwrap(), &Options { stack: Some(50), ..Options::default() });
    assert_eq!((game.outcome.unwrap_err().cause, game.memory.len()), (Cause::StackExhausted, 50));
}
