use crate::model::Model;
use crate::{program, run};
use num_bigint::{BigInt, BigUint};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use topdeck_machine::assembly::Watch;
use topdeck_machine::*;

fn random_deck(random: &mut ChaCha8Rng, defined: &[Triple], all: &[Triple]) -> Deck {
    let kind = |triple: &Triple| triple.decode().map(Instruction::mnemonic);
    let triples = (0..random.random_range(1..40)).map(|_| match random.random_range(0..100) {
        0 => *all.choose(random).unwrap(),
        // Calls and halts have one triple each, which would seldom come up by chance.
        1..6 => *defined
            .iter()
            .filter(|triple| matches!(triple.symbols(), [3, 6, _] | [4, 0, _]))
            .collect::<Vec<_>>()
            .choose(random)
            .copied()
            .unwrap(),
        6..20 => Instruction::Add1(Reg::new(random.random_range(0..12))).encode().unwrap(),
        20..28 => Instruction::NumBuild(random.random_range(1..9)).encode().unwrap(),
        _ => *defined.choose_weighted(random, |triple| if kind(triple) == Some("DivCeil") { 1 } else { 6 }).unwrap(),
    });
    Deck::new(triples.collect()).unwrap()
}

#[test]
fn random_decks_agree_with_the_model() {
    let all: Vec<Triple> = Triple::all().collect();
    let defined: Vec<Triple> = all.iter().copied().filter(|triple| triple.decode().is_some()).collect();
    let mut endings = BTreeMap::<&str, u32>::new();
    for seed in 0..2000 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let program = Program::from(random_deck(&mut random, &defined, &all));
        let inputs: Vec<BigUint> =
            (0..5).map(|_| (random.random::<u128>() >> random.random_range(0..128)).into()).collect();

        let mut script = Script::new(inputs.clone());
        let limits = Limits { number_bits: 4000, ..Limits::with_steps(300) };
        let mut interpreter = Interpreter::new(&program, limits, Dice::new(seed));
        let ending = match interpreter.run(&mut script) {
            Ok(outcome) => ["draw", "alice", "bob"][outcome as usize],
            Err(stop) if stop.cause.is_limit() => "limit",
            Err(_) => "fault",
        };
        let state = interpreter.into_state();
        let big = |value: &BigUint| BigInt::from(value.clone());
        let actual = Model {
            r: state.registers.each_ref().map(big),
            memory: state.memory.iter().map(|(address, value)| (big(address), big(value))).collect(),
            stack: state.return_stack.iter().map(|&entry| entry as i64).collect(),
            flag: state.flag,
            output: script.numbers(Stream::Output).map(big).collect(),
            steps: state.steps,
        };

        let (mut model, mut dice, mut inputs) = (Model::default(), Dice::new(seed), inputs.iter().map(big));
        let symbols: Vec<_> = program.deck.triples().iter().map(|triple| triple.symbols()).collect();
        let ask = |sides: Option<u32>| match sides {
            Some(sides) => dice.roll(sides).into(),
            None => inputs.next().unwrap_or(u32::MAX.into()),
        };
        let expected = model.play(&symbols, if ending == "limit" { state.steps } else { 300 }, ask);
        assert_eq!((ending, actual), (expected, model), "seed {seed}\n{}", program.deck.disassemble());
        *endings.entry(ending).or_default() += 1;
    }
    assert!(endings.len() == 5 && endings.values().all(|&count| count > 20), "{endings:?}");
}

fn output(source: &str) -> Vec<u8> {
    let game = run(source);
    assert_eq!(game.outcome, Ok(Outcome::Draw));
    game.output
}

#[test]
fn a_label_does_not_break_a_chain_but_a_jump_does() {
    assert_eq!(output("NumBuild 1|here:|NumBuild 2|Output r0|HaltD"), [146]);
    assert_eq!(output("NumBuild 1|JumpFwdF 1|NumBuild 2|Output r0|HaltD"), [2]);
}

#[test]
fn combining_lasts_until_the_flag_is_read() {
    assert_eq!(
        output("FIsZero r1|Add1 r2|Add1 r2|Halve r2|SetF r3|Output r3|FIsZero r2|SetF r3|Output r3|HaltD"),
        [1, 0]
    );
}

#[test]
fn a_fault_names_its_instruction_and_step() {
    let stop = |source| run(source).outcome.unwrap_err().to_string();
    assert_eq!(
        stop("JumpFwd 1|HaltD|Cards 4 6 0"),
        "undefined instruction (Forest, Snow-Covered Plains, Plains), at instruction 2 in step 2"
    );
    assert_eq!(stop("Divide r1"), "division by zero, at instruction 0 in step 1");
    assert_eq!(run("CallFwd|HaltD").outcome.unwrap_err().cause, Cause::CallDistance);
}

#[test]
fn a_halt_on_the_last_allowed_step_counts() {
    assert_eq!(play(&program("Add1 r1|HaltB"), b"", 2).outcome, Ok(Outcome::Bob));
    assert_eq!(play(&program("Add1 r1|HaltB"), b"", 1).outcome.unwrap_err().cause, Cause::StepLimit(1));
}

#[test]
fn runaway_decks_meet_their_limits() {
    let limits = Limits { steps: Some(100_000), memory_bytes: 1 << 20, number_bits: 1000, call_depth: 50 };
    let cause = |source| {
        Interpreter::new(&program(source), limits, Dice::new(0)).run(&mut Script::default()).unwrap_err().cause
    };
    assert_eq!(cause("Add1 r1|Mult r1, r1"), Cause::NumberLimit(1000));
    assert_eq!(cause("Add1 r1|Store r1, r1"), Cause::MemoryLimit(1 << 20));
    assert_eq!(cause("again: Call again"), Cause::DepthLimit(50));
}

#[test]
fn watches_act_before_their_instruction_and_cost_no_step() {
    let mut program = program("Add1 r1|Output r1|Output r1");
    program.watches.insert(1, vec![Watch::StackLimit { register: Reg::R1, limit: 2 }, Watch::ErrorOutput]);
    program.watches.insert(2, vec![Watch::Abort("why".into())]);
    let game = play(&program, b"", 100);
    assert_eq!(game.outcome, Err(Stop { cause: Cause::StackExhausted, address: 1, step: 8 }));
    assert_eq!((game.output, game.error_output, game.aborts), (vec![1, 2], vec![1, 2], vec!["why".into(); 2]));
}

#[test]
fn the_largest_value_outlives_its_register() {
    assert_eq!(run("NumBuild 100|Mult r0, r0|Zero r0|HaltD").largest, 10_000u32.into());
}

#[test]
fn dice_show_every_face_and_no_other() {
    let faces = |source| std::collections::BTreeSet::from_iter(play(&program(source), b"", 2000).output);
    assert_eq!(faces("Rand6 r1|Output r1"), (0..6).collect());
    assert_eq!(faces("Rand20 r1|Output r1"), (0..20).collect());
}
