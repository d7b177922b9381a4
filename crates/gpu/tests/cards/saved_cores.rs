//! Games of many cores that are saved on the CPU or the shader, and go on anywhere.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::Instruction::*;
use topdeck_machine::cores::{self, Cores, Fault, Game, Pause, PlainCores, SavedCores, Schedule, Sizes, Wait, address};
use topdeck_machine::{Limits, Program, Reg, Script};
use topdeck_shader::cards::{self, CardsDesign, Mode, Settings, Tailored};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::{Design, Encoding, State};
use topdeck_sim::{FastCores, Tuning};

use super::compiled::play;
use super::decks::deck_of;
use super::many_cores::{CORE, SEEN, barrier, computer, port, scatter, sizes_of, with};
use super::support::Rig;

/// Every byte is the same, so it does not matter how many were read before a pause.
const INPUT: [u8; 60] = [7; 60];

struct Case {
    deck: Program,
    seed: u64,
    design: CardsDesign,
    /// Played without a pause.
    whole: Game,
}

impl Case {
    fn new(deck: Program, seed: u64, design: CardsDesign) -> Case {
        let whole = cores::play(&deck, sizes_of(design), Limits::DEFAULT, seed, &mut Script::from_bytes(&INPUT));
        Case { deck, seed, design, whole }
    }

    fn scattered(seed: u64, design: CardsDesign, own_cells: Option<u32>) -> Case {
        Case::new(scatter(&mut ChaCha8Rng::seed_from_u64(seed), own_cells), seed, design)
    }

    fn cartridge(&self) -> Cartridge {
        let settings = Settings { cores: self.design.cores, ..Settings::default() };
        cards::cartridge(&self.deck, settings, Some(self.seed))
    }

    fn saved_on_cpu(&self, steps: u64) -> SavedCores {
        let sizes = sizes_of(self.design);
        let mut cores = PlainCores::new(&self.deck, sizes, Limits::with_steps(steps), self.seed);
        Schedule::new(sizes).run(&mut cores, &mut Script::from_bytes(&INPUT), true).saved.unwrap()
    }

    /// After each frame, for as long as it can go on.
    fn saved_on_shader(&self, rig: &mut Rig) -> Vec<SavedCores> {
        let (cartridge, mut saved) = (self.cartridge(), Vec::new());
        play(rig, &cartridge, &INPUT, 0);
        rig.computer.link.limit_steps(None);
        while !matches!(rig.report.state, State::Halted | State::Error) {
            saved.extend(self.design.save(&rig.computer.host, &cartridge).unwrap().map(|game| game.cores.unwrap()));
            rig.frames(1);
        }
        saved
    }

    fn finish(&self, cores: &mut dyn Cores, saved: &SavedCores) -> Game {
        let sizes @ Sizes { cores: count, .. } = sizes_of(self.design);
        let mut schedule = Schedule::new(sizes);
        schedule.resume(cores, saved);
        let cores::Ending { outcome, core, steps, shared, .. } =
            schedule.run(cores, &mut Script::from_bytes(&INPUT), false);
        Game { outcome, core, steps, shared, states: (0..count).map(|core| cores.state(core)).collect() }
    }

    fn finish_on_cpu(&self, saved: &SavedCores) -> Game {
        assert!(saved.is_sound());
        let Case { deck, seed, design, .. } = self;
        let plain = self.finish(&mut PlainCores::new(deck, sizes_of(*design), Limits::DEFAULT, *seed), saved);
        let tuning = Tuning { warm_up: None, ..Tuning::default() };
        let fast = self.finish(&mut FastCores::new(deck, sizes_of(*design), Limits::DEFAULT, *seed, tuning), saved);
        assert_eq!(plain, fast, "seed {seed}");
        plain
    }
}

/// Each game is the whole one, unless the shader stops it for a race. Gives how many it stopped.
fn finish_on_shader(games: &[(Case, SavedCores)]) -> usize {
    let design = games[0].0.design;
    let mut computer = Tailored::new(design);
    for (case, saved) in games {
        computer.add(&case.cartridge(), Some(&saved.clone().into())).unwrap();
    }
    let (mut rig, mut races) = (Rig::of_graph(design, computer.graph().unwrap()), 0);
    for (case @ Case { seed, whole, .. }, _) in games {
        play(&mut rig, &case.cartridge(), &INPUT, u64::MAX);
        if rig.core(rig.game().named).mode == Mode::Race {
            races += 1;
            continue;
        }
        assert_eq!((rig.report.steps, &rig.shared()), (whole.steps, &whole.shared), "seed {seed}");
        assert_eq!(rig.states(), whole.states, "seed {seed}");
    }
    races
}

fn assert_varied(saved: &[SavedCores]) {
    let cores = || saved.iter().flat_map(|game| &game.cores);
    assert!(cores().any(|core| core.fetch.is_some()) && cores().any(|core| core.views.len() > 3));
    assert!(cores().any(|core| core.pause == Some(Pause::Waiting(Wait::Fetch)) && core.fetch.is_none()));
    assert!(cores().any(|core| core.pause == Some(Pause::Waiting(Wait::Barrier))));
    assert!(saved.iter().flat_map(|game| &game.pending).any(|cell| cell.has_several_writers));
}

fn in_short_rounds(kept_writes: u32, encoding: Encoding) -> CardsDesign {
    let mut design = computer(5, encoding);
    (design.work_a_round, design.kept_writes) = (60, kept_writes);
    design
}

fn resume_from_cpu(design: CardsDesign, own_cells: Option<u32>, seeds: Range<u64>) -> Vec<SavedCores> {
    let games = Vec::from_iter(seeds.map(|seed| {
        let case = Case::scattered(seed, design, own_cells);
        let most = case.whole.states.iter().map(|it| it.steps).max().unwrap();
        let saved = case.saved_on_cpu(ChaCha8Rng::seed_from_u64(seed).random_range(0..most));
        assert_eq!(case.finish_on_cpu(&saved), case.whole, "seed {seed}");
        (case, saved)
    }));
    assert_eq!(finish_on_shader(&games), 0);
    games.into_iter().map(|game| game.1).collect()
}

/// Gives every saved game, and how many ended in a race.
fn resume_from_shader(design: CardsDesign, own_cells: Option<u32>, seeds: Range<u64>) -> (Vec<SavedCores>, usize) {
    let (mut rig, mut all, mut races) = (Rig::new(design), Vec::new(), 0);
    let games = Vec::from_iter(seeds.map(|seed| {
        let case = Case::scattered(seed, design, own_cells);
        let saved = case.saved_on_shader(&mut rig);
        for (frame, saved) in saved.iter().enumerate() {
            let game = case.finish_on_cpu(saved);
            match game.outcome.clone().map_err(|stop| stop.reason) {
                Err(cores::Reason::Fault(Fault::Race(_))) => races += 1,
                _ => assert_eq!(game, case.whole, "seed {seed}, frame {frame}"),
            }
        }
        let busiest = saved.iter().max_by_key(|game| game.pending.len()).unwrap().clone();
        all.extend(saved);
        (case, busiest)
    }));
    (all, races + finish_on_shader(&games))
}

#[test]
fn a_game_goes_on_from_any_step_on_the_cpu() {
    let mut design = computer(5, Encoding::Rgba32Uint);
    let mut saved = resume_from_cpu(design, None, 200..240);
    design.kept_writes = 3;
    saved.extend(resume_from_cpu(design, Some(12), 240..250));
    assert_varied(&saved);
}

#[test]
fn a_game_goes_on_from_any_frame_on_the_shader() {
    let (mut saved, races) = resume_from_shader(in_short_rounds(300, Encoding::Rgba32Uint), None, 250..266);
    let (more, more_races) = resume_from_shader(in_short_rounds(3, Encoding::Rgba8), Some(12), 266..272);
    saved.extend(more);
    assert_varied(&saved);
    assert_eq!(races + more_races, 0);
}

#[test]
fn a_race_for_a_forgotten_cell_is_right_or_stops() {
    let design = in_short_rounds(3, Encoding::Rgba32Uint);
    let (saved, races) = resume_from_shader(design, None, 272..290);
    let forgetful = saved.iter().filter(|game| game.forgotten().next().is_some()).count();
    assert!(0 < races && races < forgetful, "{races} of {forgetful}");
}

#[test]
fn adds_to_forgotten_cells_are_no_race() {
    let adds = (0..40).flat_map(|cell| with(address(cores::WINDOW_ADD32, cell % 20), &[Store(Reg::R0, CORE)]));
    let read = with(address(cores::WINDOW_SHARED, 0), &[Load(SEEN, Reg::R0), HaltD]);
    let deck = deck_of(&[port(cores::PORT_CORE, Load(CORE, Reg::R0)), adds.collect(), barrier(), read].concat());
    let case = Case::new(deck, 0, in_short_rounds(3, Encoding::Rgba32Uint));
    let saved = case.saved_on_shader(&mut Rig::new(case.design));
    saved.iter().for_each(|saved| assert_eq!(case.finish_on_cpu(saved), case.whole));
    let forgetful = saved.into_iter().find(|game| game.forgotten().count() == 20).unwrap();
    assert_eq!(finish_on_shader(&[(case, forgetful)]), 0);
}
