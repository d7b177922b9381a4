//! What the terminal makes of a program's output.

use topdeck_brainfuck::{EndOfInput, Settings};
use topdeck_shader::Encoding;
use topdeck_shader::console::keyboard::RESET;
use topdeck_shader::console::records::Terminal;
use topdeck_shader::console::{TERMINAL_CELLS, TERMINAL_COLUMNS, TERMINAL_ROWS};

use super::support::{Rig, cartridge, small, visible};

/// The cells from the top left, once `bytes` are printed.
fn cells(rig: &mut Rig, bytes: &[u8]) -> Vec<u32> {
    rig.press(&[RESET]);
    rig.feed(bytes);
    rig.run_to_end();
    rig.until(|rig| rig.report.all_shown);
    let mut cells = rig.words(TERMINAL_CELLS)[..(TERMINAL_COLUMNS * TERMINAL_ROWS) as usize].to_vec();
    cells.rotate_left((rig.record::<Terminal>().top * TERMINAL_COLUMNS) as usize);
    cells
}

/// Rows end in `|`, and the right half of a wide character is `_`.
fn text(rig: &mut Rig, bytes: &[u8]) -> String {
    let character = |&cell: &u32| match cell & 0x1F_FFFF {
        _ if cell >> 31 == 1 => '_',
        0 => ' ',
        10 => '↵',
        code => char::from_u32(code).unwrap(),
    };
    let row = |row: &[u32]| row.iter().map(character).collect::<String>().trim_end().to_owned() + "|";
    cells(rig, bytes).chunks(TERMINAL_COLUMNS as usize).map(row).collect::<String>().trim_end_matches('|').to_owned()
}

#[test]
fn text_wraps_scrolls_and_obeys_ansi_codes() {
    let mut rig = Rig::new(visible(small(Encoding::Rgba32Uint)));
    let copy = cartridge(",[.,]", Settings { end_of_input: EndOfInput::Zero, ..Settings::default() });
    rig.insert(&copy.to_picture().unwrap());
    let full_row = "x".repeat(80);
    let lines = |range: std::ops::Range<u32>, end: &str| range.map(|n| format!("{n}{end}")).collect::<String>();
    for (printed, shown) in [
        ("one\ntwo".to_owned(), "one↵|two".to_owned()),
        ("かなカナé!".into(), "か_な_カ_ナ_é!".into()),
        (format!("{full_row}\ny{full_row}"), format!("{full_row}|y{}|x", &full_row[1..])),
        (format!("{}か", &full_row[1..]), format!("{}|か_", &full_row[1..])),
        (lines(0..100, "\n") + "end", lines(77..100, "↵|") + "end"),
        ("abc\rX\n\tY\x08Z".into(), "Xbc|        Z".into()),
        ("\x1b[3;4Hx\x1b[Ay\x1b[3Dz\x1b[2B\x1b[2Cw\x1b[Hv".into(), "v|  z y|   x|     w".into()),
        ("gone\n\x1b[2J\x1b[Habcdef\x1b[3G\x1b[K".into(), "ab".into()),
        ("abc\ndef\nghi\x1b[2;2H\x1b[J\x1b[1K".into(), "abc↵".into()),
        ("a\x1b[sb\n\x1b[uc\x1b[?25l\x1b]0;title\x07\x1b(Bd".into(), "acd".into()),
        ("gone\x1b[?1049h\x1b[Habcde\x1b[?2004h\x1b[2G\x1b[2X".into(), "a  de".into()),
        ("\x1b[999;999Hx\x1b[999A\x1b[999Dy".into(), format!("y{}{}x", "|".repeat(23), " ".repeat(79))),
    ] {
        assert_eq!(text(&mut rig, printed.as_bytes()), shown, "{printed:?}");
    }
    assert_eq!(text(&mut rig, b"\xE3\x81a\x80\xFFb"), "�a��b");

    let coloured = cells(&mut rig, b"a\x1b[31mb\x1b[1;44mc\x1b[7md\x1b[0;92me\x1b[38;5;31mf\x1b[mg");
    let colours: Vec<_> = coloured[..7].iter().map(|cell| (cell >> 21 & 31, cell >> 26 & 31)).collect();
    let (ink, paper) = colours[0];
    assert_eq!(colours[1..], [(1, paper), (9, 4), (4, 9), (10, paper), (6, paper), (ink, paper)]);
    let many = cells(&mut rig, b"\x1b[38;2;250;10;0;48;2;0;0;130ma\x1b[38;5;244;48;5;226mb");
    assert_eq!(Vec::from_iter(many[..2].iter().map(|cell| (cell >> 21 & 31, cell >> 26 & 31))), [(9, 4), (8, 11)]);
}
