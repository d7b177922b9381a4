//! The largest memories and longer runs. `./dev full-size` runs these.

use topdeck_brainfuck::{CellBits, Plain, Program, Settings};
use topdeck_shader::Encoding;
use topdeck_shader::brainfuck::{self, BrainfuckDesign, MAX_CELLS};
use topdeck_shader::console::Devices;

use super::machines::check_fast_machine;
use super::random::finish;
use super::support::{Rig, cartridge};

fn usual(encoding: Encoding) -> BrainfuckDesign {
    BrainfuckDesign {
        devices: Devices { encoding, visible: false, ..Devices::default() },
        ..BrainfuckDesign::default()
    }
}

#[test]
#[ignore = "full size"]
fn random_programs_match_the_cpu_at_the_usual_sizes() {
    Encoding::ALL.into_iter().for_each(|encoding| check_fast_machine(usual(encoding), 200));
}

#[test]
#[ignore = "full size"]
fn the_whole_tape_fills() {
    for encoding in Encoding::ALL {
        let outcome = Rig::new(usual(encoding)).run(&cartridge("+[>+]", Settings::default()), b"");
        assert_eq!(outcome.cells, (0..65_536).map(|address| (address, 1)).collect::<Vec<_>>());
        assert!(outcome.fault.unwrap().ends_with("right of cell 65535"));
    }
}

#[test]
#[ignore = "full size"]
fn millions_of_commands_run_to_the_end_of_the_longest_tape() {
    let source = format!("+[{}+{}-]", ">".repeat(MAX_CELLS as usize - 1), "<".repeat(MAX_CELLS as usize - 1));
    let settings = Settings { cell_bits: CellBits::ThirtyTwo, ..Settings::default() };
    let program = Program::read(source.as_bytes()).unwrap();
    let expected = finish(&mut Plain::new(&program, settings, MAX_CELLS), b"", u64::MAX).unwrap();
    let folded = cartridge(&source, settings);
    for encoding in Encoding::ALL {
        let mut rig =
            Rig::new(BrainfuckDesign { cells: MAX_CELLS, ops: 16_384, ..usual(encoding) }.sized_for(&folded, 16_384));
        assert_eq!(rig.run(&folded, b""), expected);
        assert_eq!(rig.run(&brainfuck::source_cartridge(source.as_bytes(), settings), b""), expected);
    }
}
