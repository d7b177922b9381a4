//! Loading while the computer runs, and the messages on its screen.

use topdeck_brainfuck::{CellBits, Settings};
use topdeck_gpu::Colours;
use topdeck_shader::brainfuck::{self, BrainfuckDesign, Verdict};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::console::keyboard;
use topdeck_shader::{Encoding, Input, Picture, State};

use super::support::{HANOI, HELLO, Rig, cartridge, small, visible};

fn picture(source: &str) -> Picture {
    brainfuck::source_cartridge(source.as_bytes(), Settings::default()).to_picture().unwrap()
}

#[test]
fn a_cartridge_loads_through_a_flip_and_srgb_and_without_a_foreign_folded_form() {
    let mut rig = Rig::new(small(Encoding::Rgba32Uint));
    for (flip, colours) in [(true, Colours::Raw), (false, Colours::Linearised), (true, Colours::Linearised)] {
        // Every byte value, in a leading comment loop.
        let comment: Vec<u8> = (0..=255).filter(|byte| !b"[]".contains(byte)).collect();
        let source = [b"[", &comment[..], b"]", HELLO.as_bytes()].concat();
        let upright = brainfuck::source_cartridge(&source, Settings::default()).to_picture().unwrap();
        rig.load("+.");
        rig.computer.host.set_picture(Input::Cartridge, &if flip { upright.flipped() } else { upright }, colours);
        rig.run_to_end();
        assert_eq!((rig.report.message.clone(), &rig.output[..]), (None, &b"Hello World!\n"[..]));
    }
    let foreign = Cartridge { folded_version: 99, folded: vec![7; 8], ..cartridge("++.", Settings::default()) };
    assert_eq!(rig.run(&foreign, b"").output, [2]);
}

#[test]
fn every_refusal_and_fault_shows_on_the_screen() {
    let mut rig = Rig::new(visible(BrainfuckDesign { cells: 100, ops: 600, ..small(Encoding::Rgba32Uint) }));
    let good = cartridge(HANOI, Settings::default());
    let damaged_at = |byte: usize| {
        let mut picture = good.to_picture().unwrap();
        picture.rgba[byte] ^= 2;
        picture
    };
    let other_machine = Cartridge { machine: *b"PIET", ..good.clone() }.to_picture().unwrap();
    let damaged = "the cartridge is damaged: its checksum is wrong (was the picture resized or recompressed?)";
    for (picture, message) in [
        (damaged_at(4000), damaged),
        (other_machine, "the cartridge is meant for another machine"),
        (damaged_at(17), "the cartridge has format version 3, which this computer does not read"),
        (Picture::blank(32, 32), "the picture is not a topdeck cartridge"),
        (
            picture(&" ".repeat(2049)),
            "the program is too large: this computer's memory ends after byte 2048 of the source",
        ),
        (picture(&"+>\n".repeat(301)), "the program is too large: it has more than 600 operations"),
        (picture("[]\nかな[[]"), "the [ at line 2, column 3 is never closed"),
        (picture("[-]]["), "the ] at line 1, column 4 closes nothing"),
        (picture("+\n><<"), "the pointer leaves the tape at line 2, column 3, left of cell 0"),
        (picture("+[>+]"), "the pointer leaves the tape at line 1, column 3, right of cell 99"),
    ] {
        rig.insert(&good.to_picture().unwrap());
        rig.show(&picture);
        rig.until(|rig| rig.report.state == State::Error);
        assert_eq!((rig.report.message.as_deref(), rig.shown_message().as_str()), (Some(message), message));
    }

    // Runs and clears are one operation each, wherever the parts that are counted meet.
    let of_ops = |ops: usize| picture(&(" ".to_owned() + &"[-]>><<".repeat(199) + &".".repeat(ops - 597)));
    let taken = (597..603).take_while(|&ops| {
        rig.load("+");
        rig.show(&of_ops(ops));
        rig.run_to_end();
        rig.report.state == State::Halted
    });
    let last = taken.last();
    assert_eq!(rig.source(), "+", "a program with too many operations leaves the old one alone");
    rig.insert(&of_ops(last.unwrap()));
    assert_eq!(rig.record::<Verdict>().ops, 600);
    rig.press(&[keyboard::NEW]);
    rig.insert(&picture(&"+>\n".repeat(301)));
    assert_eq!(rig.shown_message(), "the program is too large: it passes 600 operations at line 301, column 1");

    rig.load(HELLO);
    rig.show(&damaged_at(4000));
    rig.until(|rig| rig.report.state == State::Error);
    rig.press(&[keyboard::RESET]);
    rig.run_to_end();
    assert_eq!(rig.output, b"Hello World!\n", "a refused cartridge leaves the old program alone");
    rig.insert(&good.to_picture().unwrap());
    assert_eq!(rig.source(), HANOI, "a sound copy loads, though its header is the damaged one's");
}

#[test]
fn the_classic_machine_refuses_wide_cells_and_unbalanced_brackets() {
    let mut rig = Rig::new(BrainfuckDesign { classic: true, ..small(Encoding::Rgba8) });
    let wide = cartridge("+", Settings { cell_bits: CellBits::Sixteen, ..Settings::default() });
    assert_eq!(rig.run(&wide, b"").fault.unwrap(), "the program needs 16-bit cells, and the classic machine's have 8");
    let open = brainfuck::source_cartridge(b".[", Settings::default());
    assert_eq!(rig.run(&open, b"").fault.unwrap(), "the [ at line 1, column 2 is never closed");
    assert_eq!(rig.output, b"");
}
