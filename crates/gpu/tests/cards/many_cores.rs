use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::Instruction::{self, *};
use topdeck_machine::cores::{self, Fault, Reason, Sizes, address};
use topdeck_machine::{Condition, Direction, Limits, Outcome, Program, Reg, Script, Stream};
use topdeck_shader::cards::{self, CardsDesign, Mode, Settings, Tailored};
use topdeck_shader::{Design, Encoding, State};
use topdeck_sim::{FastCores, Start, Tuning};

use super::compiled::{inlined, outlined};
use super::decks::{constant, deck_of};
use super::one_core::mode_of;
use super::support::{Rig, small};

const SHARED_CELLS: u32 = 300;
const R0: Reg = Reg::R0;
pub const CORE: Reg = Reg::new(2);
const PLACE: Reg = Reg::new(3);
const VALUE: Reg = Reg::new(4);
/// Gathers all that the core has read.
pub const SEEN: Reg = Reg::new(5);
const LEFT: Reg = Reg::new(7);

pub fn computer(cores: u32, encoding: Encoding) -> CardsDesign {
    let mut computer = small(CardsDesign::with_cores(cores), encoding);
    // These decks race, so every core keeps all its writes.
    (computer.cells, computer.shared_cells, computer.kept_writes) = (40, SHARED_CELLS, SHARED_CELLS);
    computer
}

pub fn sizes_of(design: CardsDesign) -> Sizes {
    Sizes { cores: design.cores.unwrap(), private_cells: design.cells, shared_cells: design.shared_cells }
}

pub fn with(value: impl Into<u128>, then: &[Instruction]) -> Vec<Instruction> {
    [constant(value.into()), then.to_vec()].concat()
}

pub fn port(offset: u32, access: Instruction) -> Vec<Instruction> {
    with(address(cores::WINDOW_PORTS, offset), &[access])
}

pub fn barrier() -> Vec<Instruction> {
    port(cores::PORT_BARRIER, Store(R0, R0))
}

/// Plays `body` on the cores whose number leaves no remainder by `divisor`.
fn on_every(divisor: u32, body: Vec<Instruction>) -> Vec<Instruction> {
    let skip = with(body.len() as u32, &[Jump(Condition::FlagSet, Direction::Forward, 0)]);
    [vec![Move(PLACE, CORE)], with(divisor, &[Divide(PLACE)]), skip, body].concat()
}

/// A run of accesses through one window, as many as the core's number decides, to one cell, a few or any.
/// With `own_cells`, each core stays within so many cells of its own.
fn burst(random: &mut ChaCha8Rng, own_cells: Option<u32>) -> Vec<Instruction> {
    let window = *[1, 1, 1, 2, 3, 3, 4, 5].choose(random).unwrap();
    let reads = window == cores::WINDOW_SHARED && random.random_ratio(1, 3);
    let fetches = window >= cores::WINDOW_FETCH32;
    let all = own_cells.unwrap_or(SHARED_CELLS);
    let span = all.min(*[1, 1, 3, 40, SHARED_CELLS].choose(random).unwrap());
    let first = address(window, random.random_range(0..=(all - span).min(4)));
    let mut body = [
        vec![Rand20(PLACE), Add(VALUE, PLACE), Add(VALUE, CORE)],
        with(random.random::<u64>() | 1, &[Mult(VALUE, R0)]),
        with(1u128 << 64, &[Divide(VALUE), Move(PLACE, VALUE)]),
        with(span, &[Divide(PLACE)]),
        with(own_cells.unwrap_or(0), &[Mult(R0, CORE), Add(PLACE, R0)]),
        with(first, &[Add(PLACE, R0)]),
        if reads { vec![Load(PLACE, PLACE), Add(SEEN, PLACE)] } else { vec![Store(PLACE, VALUE)] },
    ]
    .concat();
    if fetches {
        body.extend([port(cores::PORT_FETCHED, Load(PLACE, R0)), vec![Add(SEEN, PLACE)]].concat());
    }
    body.extend(with(random.random_range(0..40u32), &[Store(R0, SEEN), Sub1Cond(LEFT)]));
    body.extend(with(body.len() as u32 + 2, &[Jump(Condition::FlagClear, Direction::Backward, 0)]));
    let most = if fetches { 3 } else { random.random_range(1..40u32) };
    [vec![Move(LEFT, CORE)], with(random.random_range(0..99u32), &[Add(LEFT, R0)]), with(most, &[Divide(LEFT)]), body]
        .concat()
}

pub fn scatter(random: &mut ChaCha8Rng, own_cells: Option<u32>) -> Program {
    let mut deck = port(cores::PORT_CORE, Load(CORE, R0));
    while deck.len() < 330 {
        let part = match random.random_range(0..9) {
            0 => barrier(),
            2 => on_every(1 << 20, vec![AInput(PLACE), Add(SEEN, PLACE), Output(SEEN)]),
            3 => on_every(random.random_range(2..5), burst(random, own_cells)),
            _ => burst(random, own_cells),
        };
        deck.extend(part);
    }
    deck_of(&[deck, port(cores::PORT_CORES, Load(PLACE, R0)), vec![HaltA]].concat())
}

/// Plays on the shader and on the oracle.
#[track_caller]
fn assert_agrees(rig: &mut Rig, program: &Program, seed: u64, steps: Option<u64>) {
    let sizes = sizes_of(rig.design);
    let (limits, mut script) = (Limits { steps, ..Limits::DEFAULT }, Script::from_bytes(b"scatter"));
    let game = cores::play(program, sizes, limits, seed, &mut script);
    rig.play(&cards::cartridge(program, rig.settings(), Some(seed)), b"scatter", steps);

    assert_eq!(rig.shared(), game.shared, "seed {seed}");
    for (core, (found, expected)) in rig.states().iter().zip(&game.states).enumerate() {
        assert_eq!(found, expected, "seed {seed}, core {core}");
    }
    assert_eq!((rig.report.steps, &rig.output), (game.steps, &script.bytes(Stream::Output)), "seed {seed}");
    let named = rig.game().named;
    let (state, mode) = match game.outcome.map_err(|stop| stop.reason) {
        Ok(Outcome::Draw) => (State::Halted, Mode::Draw),
        Ok(Outcome::Alice) => (State::Halted, Mode::Alice),
        Ok(Outcome::Bob) => (State::Halted, Mode::Bob),
        Err(Reason::Plain(cause)) if cause.is_limit() => return assert_eq!(rig.report.state, State::Limit),
        Err(Reason::Plain(cause)) => (State::Error, mode_of(&cause)),
        Err(Reason::Barrier { .. }) => (State::Error, Mode::Draw),
        Err(Reason::Fault(Fault::PastPrivate { .. })) => (State::Error, Mode::BeyondMemory),
        Err(Reason::Fault(Fault::PastShared { .. })) => (State::Error, Mode::BeyondShared),
        Err(Reason::Fault(Fault::NoLoad(_) | Fault::NoStore(_))) => (State::Error, Mode::NoSuchAddress),
        Err(Reason::Fault(Fault::Race(_))) => (State::Error, Mode::Race),
        Err(Reason::Fault(Fault::TooWide(_))) => (State::Error, Mode::TooWideToShare),
        Err(Reason::Fault(Fault::Input | Fault::Output)) => (State::Error, Mode::NotFirstCore),
    };
    assert_eq!((rig.report.state, named, rig.core(named).mode), (state, game.core, mode), "seed {seed}");
}

fn check_scatter(rig: &mut Rig, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let steps = (seed % 4 == 3).then(|| random.random_range(0..2000));
        assert_agrees(rig, &scatter(&mut random, None), seed, steps);
    }
}

#[test]
fn scattered_writes_and_faults_match_the_oracle() {
    let rig = &mut Rig::new(computer(7, Encoding::Rgba32Uint));
    check_scatter(rig, 0..16);
    faults_and_a_hopeless_barrier_are_reported(rig);
}

#[test]
fn they_do_in_bytes_from_garbage_and_in_short_rounds() {
    let mut design = computer(3, Encoding::Rgba8);
    (design.work_a_round, design.rounds, design.cache_lines) = (45, 3, 4);
    let mut rig = Rig::new(design);
    rig.scramble(0);
    check_scatter(&mut rig, 16..20);
}

#[test]
fn they_do_in_the_tick_for_software_renderers() {
    let mut design = computer(4, Encoding::Rgba32Uint);
    (design.is_for_mesa, design.cache_lines) = (true, 14);
    let rig = &mut Rig::for_software(design);
    check_scatter(rig, 20..28);
    faults_and_a_hopeless_barrier_are_reported(rig);
}

#[test]
fn they_do_from_compiled_traces() {
    let mut design = computer(5, Encoding::Rgba32Uint);
    design.kept_writes = 30;
    let sizes = sizes_of(design);
    let mut computer = Tailored::new(design);
    let mut decks =
        Vec::from_iter((40..44).map(|seed| (scatter(&mut ChaCha8Rng::seed_from_u64(seed), Some(40)), seed)));
    // The count of cores is a constant, and WGSL refuses one that is shifted out of its word.
    let ports = [port(cores::PORT_CORE, Load(CORE, R0)), port(cores::PORT_CORES, Load(PLACE, R0))].concat();
    decks.push((
        deck_of(&[ports, with(1u64 << 32, &[Mult(PLACE, R0), Halve(PLACE), Add(PLACE, CORE), HaltA])].concat()),
        44,
    ));
    for (deck, seed) in &decks {
        let mut trial = FastCores::new(deck, sizes, Limits::DEFAULT, 0, Tuning { warm_up: None, ..Tuning::default() });
        trial.survey(&[]);
        cores::run(&mut trial, sizes, &mut Script::default());
        // As the rig will show it.
        let mut cartridge = cards::cartridge(deck, Settings { cores: Some(5), ..Settings::default() }, Some(*seed));
        cartridge.settings |= (*seed as u32 % 2) << 16;
        computer.add(&cartridge, None).unwrap();
        let budget = if *seed < 42 { inlined(170) } else { outlined(170) };
        computer.compile(&cartridge, &mut trial.into_code(), Start::default(), budget);
    }
    let mut rig = Rig::of_graph(design, computer.graph().unwrap());
    let accesses = ["access_shared(1u", "write_shared(1u", "write_shared(2u", "write_shared(3u"];
    assert!(accesses.iter().all(|access| rig.graph().wgsl.contains(access)));
    for ((deck, seed), number) in decks.iter().zip(1..) {
        assert_agrees(&mut rig, deck, *seed, None);
        assert_eq!(rig.record::<cards::records::Deck>().resident, number);
    }
}

#[test]
fn a_core_sees_more_of_its_own_writes_than_it_keeps() {
    let mut design = computer(7, Encoding::Rgba32Uint);
    design.kept_writes = 3;
    let mut rig = Rig::new(design);
    for seed in 20..36 {
        assert_agrees(&mut rig, &scatter(&mut ChaCha8Rng::seed_from_u64(seed), Some(12)), seed, None);
    }

    // Every core writes the same cells. Adds need no view, and a read of a lost one stops.
    let to_all = |window| (0..20).flat_map(move |cell| with(address(window, cell), &[Store(R0, CORE)]));
    let start = port(cores::PORT_CORE, Load(CORE, R0));
    let read = with(address(cores::WINDOW_SHARED, 0), &[Load(SEEN, R0), HaltD]);
    let adds = to_all(cores::WINDOW_ADD32).chain(to_all(cores::WINDOW_ADD32)).collect();
    assert_agrees(&mut rig, &deck_of(&[start.clone(), adds, barrier(), read.clone()].concat()), 0, None);
    rig.play_program(&deck_of(&[start, to_all(cores::WINDOW_SHARED).collect(), read].concat()), b"");
    assert_eq!((rig.core(0).mode, rig.core(6).state.registers[SEEN.index()].clone()), (Mode::Race, 6u8.into()));
}

#[test]
fn no_write_is_lost_when_a_thousand_cores_write_one_cell() {
    let to = |window, offset| with(address(window, offset), &[Store(R0, CORE); 18]);
    let ticket = [
        with(address(cores::WINDOW_FETCH32, 2), &[Add1(VALUE), Store(R0, VALUE)]),
        port(cores::PORT_FETCHED, Load(SEEN, R0)),
    ];
    let parts = [
        port(cores::PORT_CORE, Load(CORE, R0)),
        to(cores::WINDOW_SHARED, 0),
        to(cores::WINDOW_ADD64, 1),
        ticket.concat(),
    ];
    let mut rig = Rig::new(computer(1024, Encoding::Rgba32Uint));
    assert_agrees(&mut rig, &deck_of(&[parts.concat(), barrier(), vec![HaltD]].concat()), 0, None);
    assert_eq!(rig.shared()[..3], [1023, 18 * 1023 * 512, 1024]);
    assert_eq!(rig.core(1000).state.registers[SEEN.index()], 1000u32.into());
}

#[test]
#[ignore = "a longer search, on more cores"]
fn scattered_writes_match_it_on_any_number_of_cores() {
    for (cores, seeds) in [(1, 100..140), (100, 140..150), (1024, 150..152), (cores::MAX_CORES, 152..153)] {
        check_scatter(&mut Rig::new(computer(cores, Encoding::Rgba32Uint)), seeds);
    }
}

fn faults_and_a_hopeless_barrier_are_reported(rig: &mut Rig) {
    let wide_store = [with(1u128 << 64, &[Move(VALUE, R0)]), with(address(3, 0), &[Store(R0, VALUE)])].concat();
    for (body, message) in [
        (vec![HaltD], "the barrier can never complete, because core 2 has halted, at instruction 11"),
        (vec![HaltB], ""),
        (vec![Output(CORE)], "only core 0 may use input and output, on core 2 at instruction 11"),
        (vec![BInput(CORE)], "only core 0 may use input and output"),
        (with(40u32, &[Load(R0, R0)]), "an address lies beyond the shader's memory of 40 cells, on core 2"),
        (with(address(1, 300), &[Store(R0, R0)]), "an address lies beyond the shared memory of 300 cells"),
        (with(address(2, 0), &[Load(R0, R0)]), "an address is neither memory nor a port"),
        (with((1u128 << 32) + (1 << 24), &[Load(R0, R0)]), "an address is neither memory nor a port"),
        (port(cores::PORT_CORE, Store(R0, R0)), "an address is neither memory nor a port"),
        (port(cores::PORT_BARRIER, Load(R0, R0)), "an address is neither memory nor a port"),
        (wide_store, "a number is too large for a shared cell's 64 bits"),
    ] {
        // Cores 2 and 5 go astray.
        let start = [port(cores::PORT_CORE, Load(CORE, R0)), vec![Add1(CORE)]].concat();
        assert_agrees(rig, &deck_of(&[start, on_every(3, body), barrier(), vec![HaltD]].concat()), 0, None);
        assert!(rig.message().starts_with(message), "{}", rig.message());
    }
}
