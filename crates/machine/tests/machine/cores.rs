//! Each rule of the parallel machine, on decks small enough to follow by hand.

use crate::program;
use num_bigint::BigUint;
use topdeck_machine::cores::*;
use topdeck_machine::{Cause, Dice, Limits, Outcome, Script, Stream};

const SIZES: Sizes = Sizes { cores: 3, private_cells: 10, shared_cells: 4 };

/// Puts a number in r0.
fn number(value: u128) -> String {
    BigUint::from(value).to_radix_be(144).iter().fold("Zero r0|".into(), |code, it| format!("{code}NumBuild {it}|"))
}

fn load(register: u8, window: u32, offset: u32) -> String {
    format!("{}Load r{register}, r0|", number(address(window, offset).into()))
}

fn store(window: u32, offset: u32, register: u8) -> String {
    format!("{}Store r0, r{register}|", number(address(window, offset).into()))
}

fn barrier() -> String {
    store(WINDOW_PORTS, PORT_BARRIER, 0)
}

/// The deck starts with the core's number in r1.
fn run(source: &str) -> Game {
    let program = program(&format!("{}{source}", load(1, WINDOW_PORTS, PORT_CORE)));
    play(&program, SIZES, Limits::with_steps(200), 9, &mut Script::default())
}

fn registers(game: &Game, register: usize) -> Vec<u64> {
    game.states.iter().map(|state| u64::try_from(&state.registers[register]).unwrap()).collect()
}

fn stop(source: &str) -> (u32, Reason) {
    run(source).outcome.map_err(|stop| (stop.core, stop.reason)).unwrap_err()
}

#[test]
fn a_core_sees_its_own_store_until_the_barrier_and_then_the_highest_core_s() {
    let (write, read) = (store(WINDOW_SHARED, 2, 1), |register| load(register, WINDOW_SHARED, 2));
    let game = run(&format!("{write}Add1 r1|{write}{}{}{}Store r4, r1|HaltA", read(2), barrier(), read(3)));
    assert_eq!((registers(&game, 2), registers(&game, 3)), (vec![1, 2, 3], vec![3; 3]));
    assert_eq!(game.states[1].memory, [(0u8.into(), 2u8.into())].into());
    assert_eq!((game.outcome, game.steps), (Ok(Outcome::Alice), 3 * game.states[0].steps));
}

#[test]
fn no_other_core_sees_a_write_before_the_barrier() {
    let writes = store(WINDOW_SHARED, 0, 2) + &store(WINDOW_ADD32, 1, 2);
    let reads = load(3, WINDOW_SHARED, 0) + &load(4, WINDOW_SHARED, 1);
    let game = run(&format!("Add1 r2|FIsZero r1|JumpNF read|{writes}read: {reads}HaltD"));
    assert_eq!((registers(&game, 3), registers(&game, 4)), (vec![1, 0, 0], vec![1, 0, 0]));
}

#[test]
fn a_core_keeps_its_view_while_others_write_during_its_fetch() {
    let writes = store(WINDOW_SHARED, 0, 1) + &store(WINDOW_ADD64, 1, 1) + &store(WINDOW_FETCH64, 1, 1);
    let game = run(&format!("Add1 r1|{writes}{}{}HaltD", load(2, WINDOW_SHARED, 0), load(3, WINDOW_SHARED, 1)));
    assert_eq!((registers(&game, 2), registers(&game, 3)), (vec![1, 2, 3], vec![2, 4, 6]));
    assert_eq!(game.shared[..2], [3, 12]);
}

#[test]
fn a_cell_with_one_writer_is_ordinary_memory() {
    let write = |window| store(window, 0, 2);
    let writes = [WINDOW_ADD32, WINDOW_SHARED, WINDOW_ADD32, WINDOW_FETCH32].map(write).concat();
    let reads = load(3, WINDOW_PORTS, PORT_FETCHED) + &load(4, WINDOW_SHARED, 0);
    let game = run(&format!("FIsZero r1|JumpNF end|NumBuild 5|Move r2, r0|{writes}{reads}end: HaltD"));
    assert_eq!((registers(&game, 3)[0], registers(&game, 4)[0], game.shared[0]), (10, 15, 15));
}

#[test]
fn a_lower_core_loses_even_if_it_stores_after_a_fetch() {
    let write = store(WINDOW_SHARED, 0, 1);
    let game = run(&format!("FIsZero r1|JumpNF late|{}late: {write}HaltD", store(WINDOW_FETCH32, 1, 1)));
    assert_eq!(game.shared[0], 2);
}

#[test]
fn adds_go_on_top_of_the_winning_store_and_wrap_at_their_width() {
    let writes = [(WINDOW_ADD32, 0), (WINDOW_ADD64, 1), (WINDOW_ADD64, 2), (WINDOW_ADD32, 2), (WINDOW_ADD64, 3)];
    let adds = writes.map(|(window, cell)| store(window, cell, 2)).concat();
    let game = run(&format!("{}Move r2, r0|{adds}{}HaltD", number(u64::MAX.into()), store(WINDOW_SHARED, 3, 1)));
    assert_eq!(game.shared, [(1 << 32) - 3, u64::MAX - 2, (1 << 32) - 6, u64::MAX]);
}

#[test]
fn fetches_give_tickets_in_core_order_after_all_plain_adds() {
    let fetch = |register| store(WINDOW_FETCH64, 0, 1) + &load(register, WINDOW_PORTS, PORT_FETCHED);
    let game = run(&format!("Add1 r1|{}{}{}HaltD", store(WINDOW_ADD64, 0, 1), fetch(2), fetch(3)));
    assert_eq!((registers(&game, 2), registers(&game, 3), game.shared[0]), (vec![6, 7, 9], vec![12, 13, 15], 18));
}

#[test]
fn a_fetch_that_is_never_served_has_still_added() {
    let game = run(&format!("FIsZero r1|JumpF fail|{}fail: HaltB", store(WINDOW_FETCH32, 0, 1)));
    assert_eq!((game.outcome, game.core, game.shared[0]), (Ok(Outcome::Bob), 0, 3));
}

#[test]
fn what_the_windows_do_not_offer_is_a_fault() {
    let at = |window, offset| u128::from(address(window, offset));
    let cases = [
        (load(2, WINDOW_PRIVATE, 10), Fault::PastPrivate { offset: 10, cells: 10 }),
        (store(WINDOW_ADD32, 4, 1), Fault::PastShared { offset: 4, cells: 4 }),
        (load(2, WINDOW_ADD64, 0), Fault::NoLoad(at(3, 0))),
        (load(2, WINDOW_PORTS, PORT_BARRIER), Fault::NoLoad(at(6, 2))),
        (store(WINDOW_PORTS, PORT_CORE, 1), Fault::NoStore(at(6, 0))),
        (store(7, 0, 1), Fault::NoStore(at(7, 0))),
        (format!("{}Load r2, r0|", number(1 << 32 | 1 << 24)), Fault::NoLoad(1 << 32 | 1 << 24)),
        (format!("{}Move r2, r0|{}", number(1 << 64), store(WINDOW_SHARED, 1, 2)), Fault::TooWide(1)),
    ];
    for (source, fault) in cases {
        assert_eq!(stop(&format!("{source}HaltD")), (0, fault.into()));
    }
    assert_eq!(stop("Output r1|HaltD"), (1, Fault::Output.into()));
    assert_eq!(stop("BInput r1|HaltD"), (1, Fault::Input.into()));
}

#[test]
fn a_fault_comes_before_the_limit_and_that_before_bob_s_win() {
    let by_core = |a: &str, b: &str, c: &str| format!("JumpTable r1, a, b, c|a: {a}|b: {b}|c: {c}");
    let wait = format!("{}HaltD", barrier());
    assert_eq!(stop(&by_core("HaltB", "Jump b", "Output r1")), (2, Fault::Output.into()));
    assert_eq!(stop(&by_core("HaltB", "Jump b", "Jump c")), (1, Cause::StepLimit(200).into()));
    assert_eq!(stop(&by_core(&wait, "HaltA", "HaltD")), (1, Reason::Barrier { waiting: 0 }));
    let ending = |source: String| Some(run(&source)).map(|game| (game.outcome, game.core));
    assert_eq!(ending(by_core(&wait, "HaltB", "HaltB")), Some((Ok(Outcome::Bob), 1)));
    assert_eq!(ending(by_core("HaltD", "HaltA", "HaltA")), Some((Ok(Outcome::Draw), 0)));
}

#[test]
fn core_0_has_the_plain_machine_s_dice_and_the_others_their_own() {
    let rolls = "Rand20 r2|NumBuild 20|Mult r3, r0|Add r3, r2|".repeat(8);
    let rolled = registers(&run(&format!("{rolls}HaltD")), 3);
    let mut dice = Dice::new(9);
    assert_eq!(rolled[0], (0..8).fold(0, |all, _| all * 20 + u64::from(dice.roll(20))));
    assert!(rolled[0] != rolled[1] && rolled[1] != rolled[2]);
}

#[test]
fn the_most_cores_can_all_add_to_one_cell() {
    let count = format!("Add1 r2|{}{}{}", store(WINDOW_ADD32, 0, 2), barrier(), load(2, WINDOW_SHARED, 0));
    let program = program(&format!("{count}{}FIsZero r1|JumpNF end|Output r2|end: HaltD", load(1, WINDOW_PORTS, 0)));
    let mut script = Script::default();
    let game = play(&program, Sizes { cores: MAX_CORES, ..SIZES }, Limits::DEFAULT, 0, &mut script);
    assert_eq!((game.outcome, script.outputs), (Ok(Outcome::Draw), vec![(Stream::Output, MAX_CORES.into())]));
}
