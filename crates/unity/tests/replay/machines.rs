//! The other machines, for both targets. `world.rs` has the fast Brainfuck machine.

use topdeck_machine::assembly;
use topdeck_machine::cores::{PORT_BARRIER, PORT_CORE, WINDOW_ADD32, WINDOW_PORTS, WINDOW_SHARED, address};
use topdeck_machine::{Dice, Limits, SavedGame, Script};
use topdeck_shader::{Design, Picture, cards, piet};
use topdeck_sim::{Simulator, Start, Tuning};
use topdeck_unity::Options;

use super::engine::Platform;
use super::engine::device::Device;
use super::exports::{Export, brainfuck_cartridge, brainfuck_design, devices, printer};
use super::readers::resolve_every_reference;
use super::udon::Scripted;
use super::visit::SCREEN;

/// A computer, and two programs for it with their outputs.
struct Case {
    design: Box<dyn Design>,
    shelved: (Picture, &'static str),
    other: (Picture, &'static str),
}

fn runs_from_the_shelf_and_the_material(platform: Platform, case: fn(Platform) -> Case) {
    let (device, Case { design, shelved, other }) = (Device::open(platform), case(platform));
    let export = Export::new(&*design, "machine", &[shelved.0], |options| options.udon = true);
    resolve_every_reference(&export.project());
    export.visit(&device).prints(shelved.1).unwrap();
    let mut visit = export.visit_with_dropped(&device, &other.0);
    visit.prints(other.1).unwrap();
    visit.frames(2).unwrap();
    visit.read_within(0.25, SCREEN, [other.1.trim_end()]);
}

fn runs_by_blit_and_takes_a_download(platform: Platform, case: fn(Platform) -> Case) {
    let Case { design, shelved, other } = case(platform);
    let mut scripted = Scripted::new(&Device::open(platform), &*design, shelved.0);
    scripted.visit.prints(shelved.1).unwrap();
    scripted.download(&other.0);
    scripted.visit.prints(other.1).unwrap();
}

fn classic(platform: Platform) -> Case {
    let (shelved, other) = ("++[>+++<-]>.", "+".repeat(49) + ".+.+.+.");
    let design = Box::new(brainfuck_design(platform, true));
    Case { design, shelved: (brainfuck_cartridge(shelved), "\u{6}"), other: (brainfuck_cartridge(&other), "1234") }
}

/// Sets r0.
fn number(value: u32) -> String {
    (0..4).rev().map(|place| format!("NumBuild {}\n", value / 144u32.pow(place) % 144)).collect()
}

fn decks(
    platform: Platform,
    mut computer: cards::CardsDesign,
    deck: impl Fn(u8) -> String,
    outputs: [&'static str; 2],
) -> Case {
    (computer.devices, computer.instructions) = (devices(platform), 128);
    (computer.cells, computer.call_depth, computer.rounds) = (if computer.cores.is_some() { 64 } else { 1024 }, 16, 2);
    let programs = [b'b', b'B'].map(|it| assembly::assemble(&assembly::parse(&deck(it), "deck.s").unwrap()).unwrap());
    let settings = cards::Settings { cores: computer.cores, ..Default::default() };
    let cartridges = programs.each_ref().map(|program| cards::cartridge(program, settings, None));
    let mut design = Box::new(cards::Tailored::new(computer));
    if computer.cores.is_none() {
        // The shelved deck is compiled, and starts in the middle of its first loop.
        let tuning = Tuning { warm_up: None, ..Tuning::default() };
        let [mut start, mut trial] =
            [100, 4000].map(|steps| Simulator::new(&programs[0], Limits::with_steps(steps), Dice::new(0), tuning));
        start.run(&mut Script::default()).unwrap_err();
        trial.survey(&[]);
        trial.restore(&start.state()).unwrap();
        trial.run(&mut Script::default()).unwrap();
        design.add(&cartridges[0], Some(&SavedGame { state: start.state(), ..SavedGame::default() })).unwrap();
        let budget = cards::Budget { instructions: 100, inlined: 10 };
        let first = Start { address: start.state().address, combining: start.state().combining };
        design.compile(&cartridges[0], &mut trial.into_code(), first, budget);
        let wgsl = design.graph().unwrap().wgsl;
        assert!(["fn trace_1(", "check_constant(0u", "laps = leave_fill("].iter().all(|it| wgsl.contains(it)));
    }
    let [shelved, other] = cartridges.map(|cartridge| cartridge.to_picture().unwrap());
    Case { design, shelved: (shelved, outputs[0]), other: (other, outputs[1]) }
}

/// Stores letters in 60 cells, more than the cache holds, and prints every tenth from the last down. Then it fills
/// cells with the letter before those, up to an address in its pool, and prints the last.
fn one_core(platform: Platform) -> Case {
    let deck = |first_letter: u8| {
        let (end, earlier_letter) = (number(1000), first_letter - 1);
        format!(
            "{end}Store r1, r0\nNumBuild {earlier_letter}\nMove r2, r0\nNumBuild 10\nMove r1, r0
            count: Move r3, r1\nNumBuild 10\nDivide r3\nAdd r6, r2\nStore r1, r6\nAdd1 r1
            NumBuild 70\nFLess r1, r0\nJumpF count
            show: NumBuild 10\nSubCond r1, r0\nFIsZero r1\nJumpF shown\nLoad r3, r1\nOutput r3\nJump show
            shown: NumBuild 0\nLoad r4, r0\nNumBuild 5\nMove r5, r0
            fill: Add r1, r5\nStore r1, r2\nFLess r1, r4\nJumpF fill
            Load r3, r4\nOutput r3\nHaltD"
        )
    };
    decks(platform, cards::CardsDesign::default(), deck, ["gfedcba", "GFEDCBA"])
}

/// Four cores add up their numbers, which gives 6. Each shares the letter so many places and its own number further on,
/// and core 0 prints the four.
fn many_cores(platform: Platform) -> Case {
    let [core, barrier] = [PORT_CORE, PORT_BARRIER].map(|port| number(address(WINDOW_PORTS, port)));
    let [add, sum] = [WINDOW_ADD32, WINDOW_SHARED].map(|window| number(address(window, 5)));
    let letters = number(address(WINDOW_SHARED, 8));
    let print_four = "Load r3, r4\nOutput r3\nAdd1 r4\n".repeat(4);
    let deck = |first_letter: u8| {
        format!(
            "{core}Load r2, r0\n{add}Store r0, r2\n{barrier}Store r0, r0\n{sum}Load r3, r0
            NumBuild {first_letter}\nAdd r3, r0\nAdd r3, r2\n{letters}Move r4, r0\nAdd r4, r2\nStore r4, r3
            {barrier}Store r0, r0\nFIsZero r2\nJumpNF done\n{print_four}done: HaltD"
        )
    };
    let mut computer = cards::CardsDesign::with_cores(4);
    computer.shared_cells = 64;
    decks(platform, computer, deck, ["hijk", "HIJK"])
}

fn painting(platform: Platform) -> Case {
    // A red block of eight is pushed and printed, and the magenta one has no way out.
    let colour = |letter| match letter {
        b'R' => [255, 0, 0, 255],
        b'r' => [192, 0, 0, 255],
        b'M' => [255, 192, 255, 255],
        _ => [0, 0, 0, 255],
    };
    let eight =
        Picture { width: 5, height: 3, rgba: ["RRR.M", "RRRrM", "RR..M"].concat().bytes().flat_map(colour).collect() };
    let hello = Picture::decode(include_bytes!("../../../../examples/piet/hello.png")).unwrap();
    let mut computer = piet::PietDesign::default();
    (computer.devices, computer.stack_entries, computer.work) = (devices(platform), 256, 256);
    (computer.capacity.side, computer.capacity.codels) = (hello.width, 35 * 35);
    Case { design: Box::new(computer), shelved: (eight, "8"), other: (hello, "Hello, Piet!\n") }
}

macro_rules! for_both_targets {
    ($($machine:ident),*) => {$(
        mod $machine {
            use super::*;

            #[test]
            fn on_pc() {
                runs_from_the_shelf_and_the_material(Platform::Windows, $machine);
            }

            #[test]
            fn on_quest() {
                runs_from_the_shelf_and_the_material(Platform::Android, $machine);
            }

            #[test]
            #[ignore = "compiles the machine's shaders once more"]
            fn with_udon() {
                runs_by_blit_and_takes_a_download(Platform::Windows, $machine);
                runs_by_blit_and_takes_a_download(Platform::Android, $machine);
            }
        }
    )*};
}

for_both_targets!(classic, one_core, many_cores, painting);

#[test]
fn a_computer_with_no_circle_runs() {
    runs_from_the_shelf_and_the_material(Platform::Android, |platform| {
        let mut design = brainfuck_design(platform, false);
        (design.cells, design.fewest_rounds) = (1 << 17, 16);
        let world = Options::new("machine", Vec::new()).world(design.devices.encoding);
        assert_eq!(design.graph_in(&world).unwrap().circles, 0);
        Case { design: Box::new(design), shelved: (printer("ONE"), "ONE"), other: (printer("TWO"), "TWO") }
    });
}
