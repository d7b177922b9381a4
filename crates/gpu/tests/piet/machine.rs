use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_gpu::Colours;
use topdeck_piet::{BadRoll, Codels};
use topdeck_shader::piet::{Core, Limit};
use topdeck_shader::{Encoding, State};

use super::cases::{COMMANDS, ROUTES, drawn, random_input, random_picture};
use super::painter::ribbon;
use super::support::{Rig, small};

const ENDLESS: u64 = 1_000_000;

#[test]
fn the_usual_machine_agrees_with_the_cpu() {
    let mut design = small(Encoding::Rgba32Uint);
    design.work = 2048;
    let rig = &mut Rig::new(design);
    corner_cases(rig);
    random_pictures(rig, 1, 100);
    arithmetic(rig, 1, 150);
    rolls(rig, 1, 2200, 150);
    text(rig, 1);
    overflows(rig);
    assert!(rig.record::<Core>().stalls > 0);
}

/// Steps are cut into many ticks, and the cache holds next to nothing.
#[test]
fn a_cramped_machine_in_bytes_boots_from_garbage_and_agrees_too() {
    let mut design = small(Encoding::Rgba8);
    (design.work, design.cache_entries, design.stack_entries) = (61, 4, 301);
    let rig = &mut Rig::new(design);
    rig.scramble(2);
    rig.colours = Colours::Linearised;
    rig.frames(1);
    corner_cases(rig);
    random_pictures(rig, 2, 30);
    arithmetic(rig, 2, 20);
    rolls(rig, 2, 12, 40);
    overflows(rig);
}

#[test]
fn one_step_a_frame_in_any_order_of_buffers_agrees_too() {
    let mut design = small(Encoding::Rgba32Uint);
    (design.work, design.cache_entries, design.bad_roll) = (1, 8, BadRoll::Pop);
    let rig = &mut Rig::new(design);
    rig.shuffle_buffers(3);
    let program =
        "in-number in-char 1 2 3 4 5 7 3 roll 9 1 roll -1 1 roll 6 8 4 roll 5 div out-number 7 -1 roll out-char";
    let outcome = rig.check(&ribbon(program), "-9000000000000000000猫".as_bytes(), ENDLESS);
    assert_eq!(String::from_utf8(outcome.output).unwrap(), "-1800000000000000000猫");
    for &(rows, ..) in ROUTES {
        rig.check(&drawn(rows), b"", ENDLESS);
    }
}

#[test]
#[ignore = "takes minutes"]
fn many_more_programs_agree() {
    for (encoding, seed) in Encoding::ALL.into_iter().zip(10..) {
        let mut design = small(encoding);
        design.work = 1000;
        let rig = &mut Rig::new(design);
        random_pictures(rig, seed, 400);
        arithmetic(rig, seed, 800);
        rolls(rig, seed, 2400, 800);
    }
}

fn corner_cases(rig: &mut Rig) {
    let mut last = None;
    for &(program, input, output, stack) in COMMANDS {
        let codels = ribbon(program);
        let check = if last.replace(program) == Some(program) { Rig::check_again } else { Rig::check };
        let outcome = check(rig, &codels, input, ENDLESS);
        assert_eq!((&outcome.output[..], &outcome.stack[..]), (output.as_bytes(), stack), "{program}");
    }
    for &(rows, steps, stack) in ROUTES {
        let outcome = rig.check(&drawn(rows), b"", ENDLESS);
        assert_eq!((outcome.state, outcome.steps, &outcome.stack[..]), (State::Halted, steps, stack), "{rows}");
    }
}

/// The computer gets them as they are, with codels of several pixels.
fn random_pictures(rig: &mut Rig, seed: u64, count: usize) {
    let (mut random, mut halted, mut printed) = (ChaCha8Rng::seed_from_u64(seed), 0, 0);
    let pictures: Vec<Codels> = (0..).map(|_| random_picture(&mut random)).filter(is_fine).take(count).collect();
    for codels in &pictures {
        rig.computer.link.limit_steps(Some(0));
        rig.insert(&codels.to_pixels(random.random_range(1..=3)));
        let outcome = rig.finish(codels, &random_input(&mut random, 20), random.random_range(1..400));
        halted += usize::from(outcome.state == State::Halted);
        printed += usize::from(!outcome.output.is_empty());
    }
    assert!(halted > 0 && halted < count / 2 && printed > count / 5, "{halted} halted, and {printed} printed");
}

/// Not tiny, and not to be taken for one of larger codels.
fn is_fine(codels: &Codels) -> bool {
    codels.width() > 4 && codels.to_plain_pixels().height == codels.height()
}

/// Of any width, and often next to a power of two.
fn random_number(random: &mut impl Rng) -> i64 {
    let shift = random.random_range(0..64);
    let near_power = (1i64 << shift).wrapping_add(random.random_range(-1..=1));
    *[random.random::<i64>() >> shift, near_power, near_power.wrapping_neg()].choose(random).unwrap()
}

fn arithmetic(rig: &mut Rig, seed: u64, count: usize) {
    type Operation = fn(i64, i64) -> Option<i64>;
    let operations: [(&str, Operation); 6] = [
        ("add", i64::checked_add),
        ("sub", i64::checked_sub),
        ("mul", i64::checked_mul),
        ("div", i64::checked_div),
        ("mod", i64::checked_rem),
        ("greater", |_, _| Some(0)),
    ];
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for (name, operation) in operations {
        let pairs = std::iter::repeat_with(|| (random_number(&mut random), random_number(&mut random)));
        let pairs: Vec<_> = pairs.take(count * 10).filter(|&(_, divisor)| divisor != 0).collect();
        let (fitting, overflowing): (Vec<_>, Vec<_>) = pairs.iter().partition(|&&(a, b)| operation(a, b).is_some());
        let text = |pairs: &[&(i64, i64)]| pairs.iter().map(|(a, b)| format!("{a} {b} ")).collect::<String>();
        let body = format!("in-number in-number {name} out-number 10 out-char");
        let codels = ribbon(&format!("{count} [ {body} 1 sub dup not not ]"));
        assert_eq!(rig.check(&codels, text(&fitting[..count]).as_bytes(), ENDLESS).state, State::Halted);

        // Those that are nearest to fitting are the easiest to miss.
        let mut overflowing = overflowing;
        overflowing.sort_by_key(|(a, b)| u128::from(a.unsigned_abs()) * u128::from(b.unsigned_abs()));
        for pair in overflowing.chunks(1).take(count / 5).filter(|_| name != "mod") {
            assert_eq!(rig.check_again(&codels, text(pair).as_bytes(), ENDLESS).state, State::Error);
        }
    }
}

/// Fills the stack with different numbers, then rolls it at depths on both sides of the cache's size.
fn rolls(rig: &mut Rig, seed: u64, entries: u32, count: u32) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let roll = |_| {
        let deepest = *[6, rig.design.cache_entries + 2, entries].choose(&mut random).unwrap();
        let times = *[random.random_range(-40..40), random_number(&mut random)].choose(&mut random).unwrap();
        format!("{} {times} 1 ", random.random_range(0..=deepest))
    };
    let input = (0..count).map(roll).collect::<String>() + "0 0 0";
    let program = format!("{entries} [ dup 1 sub dup 1 greater ] [ 1 add in-number in-number roll in-number ]");
    let outcome = rig.check(&ribbon(&program), input.as_bytes(), ENDLESS);
    assert_eq!((outcome.state, outcome.stack.len()), (State::Halted, entries as usize));
}

fn text(rig: &mut Rig, seed: u64) {
    let input = random_input(&mut ChaCha8Rng::seed_from_u64(seed), 600);
    let expected = String::from_utf8_lossy(&input);
    let program = format!("{} [ in-char out-char 1 sub dup not not ]", expected.chars().count());
    assert_eq!(rig.check(&ribbon(&program), &input, ENDLESS).output, expected.as_bytes());
}

fn overflows(rig: &mut Rig) {
    let reader = ribbon("in-number in-number div");
    rig.check(&reader, b"", ENDLESS);
    let numbers = ["9223372036854775808", "-9223372036854775809", "18446744073709551617", "-9223372036854775808 -1"];
    for number in numbers {
        let message = rig.check_again(&reader, number.as_bytes(), ENDLESS).message;
        assert!(message.unwrap().contains("64 bits"), "{number}");
        assert_eq!(rig.design.snapshot(&rig.computer.host).unwrap().limit, Some(Limit::Number));
    }
    let full = rig.check(&ribbon("[ 1 1 ]"), b"", ENDLESS);
    assert_eq!((full.state, full.stack.len()), (State::Error, rig.design.stack_entries as usize));
    assert_eq!(rig.design.snapshot(&rig.computer.host).unwrap().limit, Some(Limit::Stack));
}
