use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Cause, Dice, Instruction, Interpreter, Limits, Outcome, Program, Reg, Script, Stream};
use topdeck_shader::cards::{self, CardsDesign, Mode, Settings};
use topdeck_shader::console::keyboard;
use topdeck_shader::{Encoding, State};

use super::decks::{constant, deck_of, random_deck, without_operations};
use super::support::{Rig, program, small};

pub fn usual() -> CardsDesign {
    small(CardsDesign::default(), Encoding::Rgba32Uint)
}

/// Every tick is cut short by something.
pub fn cramped() -> CardsDesign {
    let mut computer = small(CardsDesign::default(), Encoding::Rgba8);
    (computer.work_a_round, computer.rounds, computer.cache_lines) = (37, 3, 4);
    computer.is_for_mesa = true;
    computer
}

/// Plays on the plain interpreter, stopping where the shader's stated limits say that it must.
fn expected(
    design: &CardsDesign,
    program: &Program,
    script: &mut Script,
    seed: u64,
    steps: u64,
) -> (Mode, topdeck_machine::State) {
    let limits = Limits { number_bits: 128, call_depth: design.call_depth as usize, ..Limits::with_steps(steps) };
    let (mut interpreter, ring) = (Interpreter::new(program, limits, Dice::new(seed)), program.deck.ring());
    let mode = loop {
        let state = interpreter.state();
        if let Some(Instruction::Load(_, address) | Instruction::Store(address, _)) = ring[state.address].decode()
            && state.registers[address.index()] >= design.cells.into()
            && state.steps < steps
        {
            // The instruction's watches come first.
            let state = state.clone();
            return (interpreter.step(script).map_or_else(|stop| mode_of(&stop.cause), |_| Mode::BeyondMemory), state);
        }
        match interpreter.step(script).map_err(|stop| stop.cause) {
            Ok(None) => {}
            Ok(Some(Outcome::Draw)) => break Mode::Draw,
            Ok(Some(Outcome::Alice)) => break Mode::Alice,
            Ok(Some(Outcome::Bob)) => break Mode::Bob,
            Err(cause) => break mode_of(&cause),
        }
    };
    (mode, interpreter.into_state())
}

pub fn mode_of(cause: &Cause) -> Mode {
    match cause {
        Cause::StepLimit(_) => Mode::Limit,
        Cause::NumberLimit(_) => Mode::TooWide,
        Cause::DepthLimit(_) => Mode::TooDeep,
        Cause::StackExhausted => Mode::StackExhausted,
        Cause::Undefined(_) => Mode::Undefined,
        Cause::DivisionByZero => Mode::DivisionByZero,
        Cause::CallDistance => Mode::CallDistance,
        Cause::Trap(trap) => Mode::Trapped(*trap),
        other => panic!("no deck here can stop for this: {other}"),
    }
}

#[track_caller]
pub fn assert_agrees(rig: &Rig, program: &Program, mut script: Script, seed: u64, steps: u64) -> Mode {
    let (mode, state) = expected(&rig.design, program, &mut script, seed, steps);
    let deck = program.deck.disassemble();
    assert_eq!((rig.core(0).mode, &rig.states()[0]), (mode, &state), "seed {seed}, {steps} steps:\n{deck}");
    assert_eq!((&rig.output, rig.report.steps), (&script.bytes(Stream::Output), state.steps), "seed {seed}:\n{deck}");
    assert_eq!(rig.errors, script.bytes(Stream::Error), "seed {seed}:\n{deck}");
    mode
}

/// Returns how many games ended in each way.
fn play_random_decks(rig: &mut Rig, seeds: std::ops::Range<u64>) -> BTreeMap<String, u32> {
    let mut endings = BTreeMap::new();
    for seed in seeds {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let program = random_deck(&mut random);
        let input: Vec<u8> = (0..random.random_range(0..100)).map(|_| random.random()).collect();
        let mut cartridge = cards::cartridge(&program, rig.settings(), Some(seed));
        if seed % 3 == 0 {
            // The shader then decodes every instruction itself.
            cartridge = without_operations(cartridge);
        }
        let steps = random.random_range(0..600);
        rig.play(&cartridge, &input, Some(steps));
        let mode = assert_agrees(rig, &program, Script::from_bytes(&input), seed, steps);
        *endings.entry(format!("{mode:?}")).or_default() += 1;
    }
    endings
}

#[test]
fn the_usual_machine_plays_as_the_interpreter_does() {
    plays_as_the_interpreter_does(&mut Rig::new(usual()));
}

#[test]
fn so_does_its_tick_for_software_renderers() {
    plays_as_the_interpreter_does(&mut Rig::for_software(usual()));
}

fn plays_as_the_interpreter_does(rig: &mut Rig) {
    random_decks_end_in_the_interpreter_s_state(rig);
    faults_name_their_cause_and_instruction(rig);
    the_step_key_plays_one_instruction_of_a_fused_run(rig);
    numbers_go_in_and_out_in_decimal(rig);
    dice_are_the_interpreter_s(rig);
    a_small_memory_is_shared_out_among_parts_that_lie_far_apart(rig);
    a_cartridge_without_a_deck_leaves_the_old_one_playing(rig);
}

fn random_decks_end_in_the_interpreter_s_state(rig: &mut Rig) {
    let endings = play_random_decks(rig, 0..400);
    let seen: BTreeSet<&str> = endings.keys().map(String::as_str).collect();
    let wanted = ["BeyondMemory", "CallDistance", "DivisionByZero", "Draw", "Limit", "TooDeep", "TooWide", "Undefined"];
    assert!(wanted.iter().all(|ending| seen.contains(ending)), "{endings:?}");
    assert!(endings["Limit"] > 100, "too few games last: {endings:?}");
}

#[test]
#[ignore = "a longer search"]
fn many_more_random_decks_do() {
    play_random_decks(&mut Rig::new(usual()), 1000..11_000);
    play_random_decks(&mut Rig::new(cramped()), 11_000..13_000);
}

#[test]
fn neither_garbage_nor_the_order_of_buffers_nor_the_sizes_matter() {
    let mut rig = Rig::new(cramped());
    rig.scramble(1);
    rig.shuffle_buffers(1);
    assert!(play_random_decks(&mut rig, 400..480)["Limit"] > 20);
}

fn faults_name_their_cause_and_instruction(rig: &mut Rig) {
    for (deck, message) in [
        ("NumBuild 2|again: Mult r0, r0|Jump again", "a number has grown past the shader's 128 bits, at instruction 1"),
        (
            "NumBuild 1|NumBuild 56|Load r1, r0",
            "an address lies beyond the shader's memory of 200 cells, at instruction 2",
        ),
        (
            "NumBuild 3|NumBuild 23|NumBuild 16|Mult r0, r0|Store r0, r0",
            "an address lies beyond the shader's memory of 200 cells, at instruction 4",
        ),
        ("NumBuild 2|CallBwdR|HaltD", "stack exhausted: calls are nested more than 40 deep, at instruction 1"),
        ("Add1 r1|NumBuild 0|Divide r1", "division by zero, at instruction 2"),
    ] {
        rig.play_program(&program(deck), b"");
        assert_eq!((rig.report.state, rig.message()), (State::Error, message));
    }
}

fn the_step_key_plays_one_instruction_of_a_fused_run(rig: &mut Rig) {
    let deck = program("NumBuild 1|NumBuild 2|Move r1, r0|Add r1, r1|FIsZero r1|JumpNF end|HaltA|end: HaltB");
    rig.insert(&cards::cartridge(&deck, rig.settings(), None));
    rig.press(&[keyboard::RUN]);
    rig.computer.link.limit_steps(None);
    for steps in 1..=7 {
        rig.computer.link.press(&[keyboard::STEP]);
        rig.frames(3);
        assert_eq!(rig.states()[0], expected(&rig.design, &deck, &mut Script::default(), 0, steps).1);
    }
    assert_eq!(rig.core(0).mode, Mode::Bob);
}

fn numbers_go_in_and_out_in_decimal(rig: &mut Rig) {
    let echo = program("again: AInput r1|Output r1|BInput r2|Output r2|Sub1Cond r2|JumpNF again|HaltA");
    let cartridge = cards::cartridge(&echo, Settings { numbers: true, ..Settings::default() }, None);
    let input = format!(" 7\t{}\r\n\n0010 1000000000{}4294967296 0", u128::MAX, " ".repeat(300));
    rig.play(&cartridge, input.as_bytes(), None);
    let output = format!("7\n{}\n10\n1000000000\n4294967296\n0\n", u128::MAX);
    assert_eq!((String::from_utf8_lossy(&rig.output), rig.report.steps), (output.into(), 19));

    rig.play(&cartridge, b"", Some(2));
    assert_eq!(rig.output, b"4294967295\n");
    rig.play(&cartridge, b"1 2x", None);
    assert_eq!(rig.message(), "a player must name a whole number of 0 or more, at instruction 2");
    rig.play(&cartridge, (BigUint::from(u128::MAX) + 1u8).to_string().as_bytes(), None);
    assert_eq!(rig.message(), "a number has grown past the shader's 128 bits, at instruction 0");
}

fn dice_are_the_interpreter_s(rig: &mut Rig) {
    let rolls = program("again: Rand20 r1|Output r1|Rand6 r2|Add r3, r2|Rand6 r2|Add r3, r2|Jump again");
    // The second seed's first word is one of the 19 in 2³² that make a roll of 20 take the next word too.
    for seed in [5, RARE_SEED] {
        rig.play(&cards::cartridge(&rolls, rig.settings(), Some(seed)), b"", Some(7000));
        assert_agrees(rig, &rolls, Script::default(), seed, 7000);
    }
    assert!(ChaCha8Rng::seed_from_u64(RARE_SEED).random::<u32>().wrapping_mul(20) > 20u32.wrapping_neg());
}

const RARE_SEED: u64 = 1071536349;

fn a_small_memory_is_shared_out_among_parts_that_lie_far_apart(rig: &mut Rig) {
    use Instruction::*;
    const R0: Reg = Reg::R0;
    const R1: Reg = Reg::R1;
    // Of 200 cells, 20 are fixed.
    let two = ([20, 1000, 1000, 5000], vec![0..110, 1000..1090]);
    let three = ([20, 1000, 3000, 5000], vec![0..80, 1000..1060, 3000..3060]);
    let short_first = ([20, 30, 30, 5000], Vec::from([0..200; 1]));
    let short_last = ([20, 1000, 3000, 3010], vec![0..105, 1000..1085, 3000..3010]);
    for (parts, runs) in [two, three, short_first, short_last] {
        let edges: Vec<u128> = runs.iter().flat_map(|run| [run.start, run.end - 1]).collect();
        let stores = edges.iter().flat_map(|&edge| [constant(edge), vec![Add1(R1), Store(R0, R1)]].concat());
        let loads = edges.iter().flat_map(|&edge| [constant(edge), vec![Load(R1, R0), Output(R1)]].concat());
        let start: Vec<Instruction> = stores.chain(loads).collect();
        for outside in runs.iter().flat_map(|run| [run.start.checked_sub(1), Some(run.end)]).flatten() {
            let deck = deck_of(&[start.clone(), constant(outside), vec![Store(R0, R0), HaltD]].concat());
            rig.play(&cards::cartridge(&deck, Settings { parts, ..Settings::default() }, None), b"", None);
            assert_eq!((rig.core(0).mode, &rig.output), (Mode::BeyondMemory, &(1..=edges.len() as u8).collect()));
        }
    }
}

fn a_cartridge_without_a_deck_leaves_the_old_one_playing(rig: &mut Rig) {
    let mut cartridge = cards::cards_cartridge(&program("Add1 r1|HaltA").deck, rig.settings());
    rig.play(&cartridge, b"", None);
    cartridge.source.pop();
    rig.show(&cartridge.to_picture().unwrap());
    rig.until(|rig| rig.report.state == State::Error);
    assert_eq!(rig.message(), "the cartridge holds no deck: its 5 cards do not make whole instructions");
    assert_eq!((rig.core(0).mode, rig.core(0).state.steps), (Mode::Alice, 2));
}

#[test]
#[ignore = "takes a buffer of 2048×2048"]
fn four_million_cells_and_a_deep_stack() {
    let mut design = usual();
    (design.cells, design.call_depth) = (4_000_000, 400_000);
    let mut rig = Rig::new(design);
    let deck = program("NumBuild 1|NumBuild 48|NumBuild 129|NumBuild 111|Store r0, r0|Load r1, r0|Add1 r0|Load r2, r0");
    rig.play_program(&deck, b"");
    assert_eq!(assert_agrees(&rig, &deck, Script::default(), 0, 100), Mode::BeyondMemory);
    assert_eq!(rig.core(0).state.registers[1], 3_999_999u32.into());

    design.cells = 100;
    let (mut rig, deck) = (Rig::new(design), program("NumBuild 2|CallBwdR|HaltD"));
    rig.play_program(&deck, b"");
    assert_eq!(assert_agrees(&rig, &deck, Script::default(), 0, 1_000_000), Mode::TooDeep);
}
