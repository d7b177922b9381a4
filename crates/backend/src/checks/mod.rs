//! Random programs, on which every stage must agree with the IR interpreter.

mod generate;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::analysis::{Range, Ranges};
use crate::int::{Int, IntExt};
use crate::ir::interpret::run;
use crate::ir::{Program, parse, verify::verify};
use crate::memory::MemoryMap;
use crate::{Level, Options, pipeline};
use generate::{inputs, program};

const MEMORY: u64 = 1 << 22;
const STEPS: u64 = 10_000_000;

/// `TOPDECK_SEEDS` asks for a longer search.
fn cases() -> impl Iterator<Item = (u64, Program, Vec<Vec<Int>>)> {
    let count = std::env::var("TOPDECK_SEEDS").map_or(300, |count| count.parse().unwrap());
    (0..count).map(|seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let program = program(&mut random);
        verify(&program).unwrap();
        (seed, program, (0..4).map(|_| inputs(&mut random)).collect())
    })
}

fn output(program: &Program, input: &[Int]) -> Vec<Int> {
    run(program, input, STEPS, &mut |_, _, _| {}).unwrap().output
}

#[test]
fn every_value_lies_in_its_range() {
    for (seed, original, inputs) in cases() {
        let mut program = original.clone();
        program.functions.iter_mut().for_each(|function| pipeline::expand(function, Level::O2));
        let ranges = Ranges::new(&mut program, MEMORY);
        for input in inputs {
            let observed = run(&program, &input, STEPS, &mut |id, value, number| {
                let range = ranges.of(id).defined(&program[id], value);
                assert!(
                    range.meet(&Range::constant(number, range.width)).is_some(),
                    "seed {seed}: v{} = {number} is not in {range:?}\n{}",
                    value.0,
                    program[id]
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
        let mut map = MemoryMap { spread_table_is_free: seed % 4 == 0, size: MEMORY, end: 512, ..MemoryMap::default() };
        let options = Options { level: if seed % 3 == 0 { Level::Oz } else { Level::O2 }, ..Options::default() };
        pipeline::to_naturals(&mut program, &mut map, &options).unwrap();
        for input in inputs {
            let lowered = run(&program, &input, STEPS, &mut |id, value, number| {
                assert!(number.bits() <= 128, "seed {seed}: v{} = {number} is too wide\n{}", value.0, program[id]);
            });
            assert_eq!(lowered.unwrap().output, output(&original, &input), "seed {seed}\n{original}\n{program}");
        }
    }
}

struct NoNames;

impl parse::Names for NoNames {
    fn number(&mut self, _: &str) -> Option<Int> {
        None
    }

    fn function(&mut self, _: &str) -> Option<crate::ir::FuncId> {
        None
    }
}

fn parsed(text: &str) -> Program {
    let mut program = Program::new(32);
    program.add_function(parse::function(text, "main", &mut NoNames).unwrap());
    program
}

const COUNTED_LOOP: &str = "
function main
entry()
  jump 0:32 0:32 -> next
next(i:32 total:32)
  square:32 = mul i i
  more:32 = add total square
  following:32 = add i 1:32
  again:1 = ult following 100000:32
  branch again -> back done
back()
  jump following more -> next
done()
  output more
  draw";

#[test]
fn printed_functions_parse_to_the_same_text() {
    let text = parsed(&parsed(COUNTED_LOOP).to_string()).to_string();
    assert_eq!(parsed(&text).to_string(), text);
}

#[test]
fn a_counter_and_a_sum_are_reduced_only_after_their_loop() {
    let mut program = parsed(COUNTED_LOOP);
    pipeline::to_naturals(&mut program, &mut MemoryMap::default(), &Options::default()).unwrap();
    let ops: Vec<String> = program.insts().map(|inst| inst.op.to_string()).collect();
    assert_eq!(ops, ["product", "sum", "sum", "divrem", "output"]);
    assert_eq!(
        output(&program, &[]),
        [(0..100_000u32).fold(0u32, |sum, i| sum.wrapping_add(i.wrapping_mul(i))).into()]
    );
}

#[test]
fn the_verifier_names_a_use_that_its_definition_does_not_dominate() {
    let program = parsed("function main\na(c:1)\n branch c -> b d\nb()\n x:8 = zext c\n draw\nd()\n output x\n draw");
    assert!(verify(&program).unwrap_err().starts_with("v1 is not available in b2"));
}
