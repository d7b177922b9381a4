//! The library's own interface, with no process between.

use crate::rig::Folder;
use std::io::Cursor;
use std::time::Instant;
use topdeck::export::{self, PackageFolder, UnityOptions};
use topdeck::{Cpu, Ending, Engine, Error, Kind, Limits, Options, Outcome, Place, Program, Purpose};
use topdeck::{Recording, RunOptions, Simulator, Source, Stop, Warning};
use topdeck_machine::cores::{Fault, Reason};
use topdeck_machine::{Cause, Player};

const NEXT: &str = "AInput r1\nAdd1 r1\nOutput r1\nHaltA";

/// Pushes 1 for ever.
const PIET: &str = "P3 2 1 255  255 192 192  255 0 0";

fn try_load(name: &str, text: &str, options: &Options) -> Result<Program, Error> {
    Program::load(&[Source::new(name, text)], options, &mut Vec::new())
}

fn load(name: &str, text: &str) -> Program {
    try_load(name, text, &Options::default()).unwrap()
}

fn run(engine: &dyn Engine, program: &Program, options: &RunOptions, input: &str) -> (Outcome, Recording) {
    let mut host = Recording::default();
    (engine.run(program, options, &mut Cursor::new(input), &mut host).unwrap(), host)
}

fn engines() -> Vec<Box<dyn Engine>> {
    vec![
        Box::new(Cpu),
        #[cfg(feature = "gpu")]
        Box::new(topdeck::Shader::open().unwrap()),
    ]
}

#[test]
fn every_engine_gives_the_same_outcome() {
    for engine in engines() {
        let (outcome, host) = run(&*engine, &load("a.b", ",+.\n<"), &RunOptions::default(), "a");
        assert_eq!(host.output, b"b");
        assert!(matches!(&outcome.ending, Ending::Stopped(stop) if !stop.is_limit()), "{outcome:?}");
        assert!(matches!(&outcome.place, Some(Place::Command(at)) if at.to_string() == "a.b:2:1"), "{outcome:?}");
    }
}

#[test]
fn both_simulators_play_and_profile_a_deck() {
    for simulator in [Simulator::Fast, Simulator::Plain] {
        let options = RunOptions { simulator, profile: true, ..RunOptions::default() };
        let (outcome, host) = run(&Cpu, &load("a.s", NEXT), &options, "a");
        assert!(matches!(outcome.ending, Ending::Alice));
        assert_eq!((outcome.steps, host.output, outcome.game.unwrap().profile), (4, b"b".into(), vec![1; 4]));
    }
}

#[test]
fn an_interruption_is_no_limit_on_any_machine() {
    let many = try_load("a.s", "a: Add1 r1\nJump a", &Options { cores: Some(2), ..Options::default() }).unwrap();
    for program in [load("a.s", "a: Add1 r1\nJump a"), many, load("a.b", "+[]"), load("a.ppm", PIET)] {
        let mut host = Recording { deadline: Some(Instant::now()), ..Recording::default() };
        let outcome = Cpu.run(&program, &RunOptions::default(), &mut Cursor::new(""), &mut host).unwrap();
        assert!(matches!(outcome.ending, Ending::Interrupted) && outcome.place.is_some(), "{outcome:?}");
        let (outcome, _) = run(&Cpu, &program, &RunOptions { limits: Limits::with_steps(9), ..Default::default() }, "");
        assert!(matches!(&outcome.ending, Ending::Stopped(stop) if stop.is_limit()), "{outcome:?}");
    }
}

#[test]
fn an_interrupted_simulator_says_so() {
    let program = load("a.s", "a: Add1 r1\nJump a");
    let many = try_load("a.s", "a: Add1 r1\nJump a", &Options { cores: Some(2), ..Options::default() }).unwrap();
    for (program, simulator) in [(&program, Simulator::Plain), (&many, Simulator::Plain), (&many, Simulator::Fast)] {
        let mut host = Recording { deadline: Some(Instant::now()), ..Recording::default() };
        let options = RunOptions { simulator, ..RunOptions::default() };
        let outcome = Cpu.run(program, &options, &mut Cursor::new(""), &mut host).unwrap();
        assert!(matches!(outcome.ending, Ending::Interrupted) && outcome.steps == 0, "{outcome:?}");
    }
}

#[test]
fn a_word_in_place_of_a_number_is_a_typed_fault() {
    let program = try_load("a.s", NEXT, &Options { numbers: true, ..Options::default() }).unwrap();
    let (outcome, _) = run(&Cpu, &program, &RunOptions::default(), "six");
    let expected = Reason::Plain(Cause::NotANumber { player: Player::Alice, word: "six".into() });
    assert!(matches!(outcome.ending, Ending::Stopped(Stop::Deck { reason, step: 1 }) if reason == expected));
}

#[test]
fn a_core_s_fault_is_typed() {
    let program = try_load("a.s", "Output r1\nHaltD", &Options { cores: Some(2), ..Options::default() }).unwrap();
    let (outcome, _) = run(&Cpu, &program, &RunOptions::default(), "");
    assert!(matches!(outcome.ending, Ending::Stopped(Stop::Deck { reason: Reason::Fault(Fault::Output), step: 1 })));
    assert_eq!(outcome.game.unwrap().core, 1);
}

#[cfg(feature = "compiler")]
#[test]
fn c_from_memory_keeps_its_name_and_is_not_the_file_of_that_name() {
    let name = "tests/c/programs/overflow.c";
    assert!(Source::read(name).is_ok());
    let text = "#include <assert.h>\n#include <stdio.h>\nint main(void) {\n  getchar(), rewind(stdin);\n  \
                fputc(getchar(), stderr);\n  assert(getchar() == 'x');\n}";
    let program = load(name, text);
    let (outcome, host) = run(&Cpu, &program, &RunOptions::default(), "ab");
    assert!(matches!(outcome.ending, Ending::Bob));
    assert_eq!(host.errors, b"a");
    let [topdeck::Notice::Abort { trace, .. }] = &host.notices[..] else { panic!("{host:?}") };
    assert!(trace.to_string().ends_with("overflow.c:6)"), "{trace}");
    let Program::Deck(deck) = program else { panic!("C is compiled to a deck") };
    assert!(deck.to_assembly().contains("overflow.c:5  fputc(getchar(), stderr);"));
}

#[test]
fn a_program_comes_back_from_its_cartridge() {
    let source = Source {
        kind: Some(Kind::Picture),
        ..Source::new("saved.bin", load("a.s", NEXT).cartridge().unwrap().to_png())
    };
    let program = Program::load(&[source], &Options::default(), &mut Vec::new()).unwrap();
    assert_eq!(run(&Cpu, &program, &RunOptions::default(), "a").1.output, b"b");
}

#[test]
fn a_computer_is_sized_for_its_shelf_and_exported() {
    let program = load("a.b", "+.");
    assert!(export::page(&program, "One more").unwrap().contains("One more"));
    let computer = program.computer(&[load("b.b", "++.")], Purpose::World).unwrap();
    assert_eq!(computer.cartridges.len(), 2);
    let package = export::unity(computer, UnityOptions { name: "Two".into(), ..UnityOptions::default() }).unwrap();
    let folder = Folder::new();
    PackageFolder::claim(folder.root()).unwrap().write(&package, &mut Vec::new()).unwrap();
    assert_eq!(PackageFolder::claim(folder.root()).unwrap().earlier.unwrap().name, "Two");
}

#[test]
fn a_failed_load_still_gives_its_warnings() {
    let mut warnings = Vec::new();
    assert!(Program::load(&[Source::new("a.s", b"\x95\x5C")], &Options::default(), &mut warnings).is_err());
    assert!(matches!(warnings[..], [Warning::DoubtfulEncoding { .. }]));
}

#[test]
fn errors_say_what_is_wrong_and_name_no_flag() {
    let usual = Options::default;
    let several = |names: &[&str]| {
        Program::load(&Vec::from_iter(names.iter().map(|name| Source::new(name, ""))), &usual(), &mut Vec::new()).err()
    };
    let start = |program: Program| {
        Cpu.run(&program, &Default::default(), &mut Cursor::new(""), &mut Recording::default()).err()
    };
    let large_core = Options { cores: Some(1), memory: Some(1 << 25), ..usual() };
    let classic = Options { classic: true, cell_bits: Some(topdeck::CellBits::Sixteen), ..usual() };
    let quest = Options { target: Some(topdeck::Target::Quest), work: Some(20_000), ..usual() };
    for (error, text) in [
        (several(&[]), "a program needs at least one source"),
        (several(&["a.doc"]), "cannot tell what a.doc holds"),
        (several(&["a.c", "b.s"]), "b.s is a whole program, and cannot be linked with other files"),
        (try_load("a.s", "HaltD\n Nap", &usual()).err(), "unknown instruction `Nap`\n --> a.s:2:2"),
        (try_load("a.png", "", &usual()).err(), "a.png: the file is not a PNG, GIF, BMP, WebP or PNM picture"),
        (
            try_load("a.s", NEXT, &Options { cores: Some(0), ..usual() }).err(),
            "the number of cores must be from 1 to 4096",
        ),
        (
            try_load("a.b", "", &Options { memory: Some(1 << 40), ..usual() }).err(),
            "a Brainfuck tape has at most 268435456 cells",
        ),
        (try_load("a.b", "", &classic).err(), "the program has 16-bit cells, and those of the classic machine have 8"),
        (
            start(try_load("a.s", NEXT, &large_core).unwrap()),
            "each core can have a memory of at most 16777216 cells, not 33554432",
        ),
        (
            try_load("a.b", "", &quest).unwrap().computer(&[], Purpose::World).err(),
            "the work in a frame is 20000, and the limit for a Quest is 16384",
        ),
        (
            load("a.b", "").computer(&[load("a.s", NEXT)], Purpose::Page).err(),
            "one computer runs one kind of program: decks, Brainfuck or Piet",
        ),
    ] {
        assert_eq!(error.expect(text).to_string(), text);
    }
}

#[cfg(feature = "gpu")]
#[test]
fn a_deck_that_reads_the_date_is_compiled_alike_in_every_run() {
    let source = r#"#include <time.h>
        volatile unsigned v;
        #define BIT(n) if (now >> n & 1) { _Pragma("unroll") for (int i = 0; i < 1 << n; i++) v = i; }
        int main(void) { unsigned now = time(0); BIT(0) BIT(1) BIT(2) BIT(3) BIT(4) BIT(5) }"#;
    let (deck, mut shader) = (load("a.c", source), topdeck::Shader::open().unwrap());
    // A world's deck is compiled on any driver.
    shader.purpose = Purpose::World;
    let compiled = |()| {
        let (outcome, _) = run(&shader, &deck, &RunOptions::default(), "");
        outcome.counts.iter().find(|count| count.0 == "compiled").unwrap().1
    };
    let counts = [(); 3].map(compiled);
    assert!(counts[0] > 0 && counts == [counts[0]; 3], "{counts:?}");
}
