//! Random programs, on which every stage must agree with the IR interpreter.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::generate::{inputs, program};
use super::{MEMORY, at};
use crate::Level;
use crate::analysis::{Range, Ranges};
use crate::int::*;
use crate::ir::{MemoryMap, Program, Stage, verify::verify};
use crate::pipeline::Unit;
use crate::tests::interpret::run;

const LIMIT: u64 = 10_000_000;

/// `TOPDECK_SEEDS` asks for a longer search.
fn cases() -> impl Iterator<Item = (u64, Program, Vec<Vec<Int>>)> {
    let count = std::env::var("TOPDECK_SEEDS").map_or(300, |count| count.parse().unwrap());
    (0..count).map(|seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let program = program(&mut random);
        verify(&program, Stage::Cells).unwrap();
        (seed, program, (0..4).map(|_| inputs(&mut random)).collect())
    })
}

fn output(program: &Program, input: &[Int]) -> Vec<Int> {
    run(program, input, LIMIT, &mut |_, _, _| {}).unwrap().output
}

#[test]
fn every_value_lies_in_its_range() {
    for (seed, original, inputs) in cases() {
        let mut program =
            super::run("cells", "branches", Unit::Ir(original.clone()), &at(Level::O2)).unwrap().into_ir();
        let ranges = Ranges::new(&mut program, MEMORY);
        for input in inputs {
            let observed = run(&program, &input, LIMIT, &mut |id, value, number| {
                let range = ranges.of(id).defined(&program[id], value);
                assert!(
                    range.meet(&Range::constant(number, range.width)).is_some(),
                    "seed {seed}: {value} = {number} is not in {range:?}\n{}",
                    program.function_text(id)
                );
            });
            assert_eq!(observed.unwrap().output, output(&original, &input), "seed {seed}");
        }
    }
}

#[test]
fn naturals_give_the_same_output_within_the_width_limit() {
    for (seed, original, inputs) in cases() {
        let mut program = original.clone();
        program.map = MemoryMap {
            spread_table: (seed % 4 == 0).then_some(seed % 8 / 4 * crate::ir::SPREAD_CELLS),
            size: MEMORY,
            ..MemoryMap::default()
        };
        program.statics.end = 512;
        let options = at(if seed % 3 == 0 { Level::Oz } else { Level::O2 });
        let lowered = super::run("cells", "naturals", Unit::Ir(program), &options).unwrap();
        let program = lowered.reparsed().unwrap().into_ir();
        for input in inputs {
            let lowered = run(&program, &input, LIMIT, &mut |id, value, number| {
                assert!(
                    number.bit_length() <= 128,
                    "seed {seed}: {value} = {number} is too wide\n{}",
                    program.function_text(id)
                );
            });
            assert_eq!(lowered.unwrap().output, output(&original, &input), "seed {seed}\n{original}\n{program}");
        }
    }
}
