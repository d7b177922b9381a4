//! The console's pixels.

use topdeck_shader::brainfuck::BrainfuckDesign;
use topdeck_shader::console::keyboard::{RESET, RUN, STEP};
use topdeck_shader::{Encoding, Picture};

use super::support::{Rig, printer, small, visible};

/// Pixels across one of the font's.
const SCALE: u32 = 4;

/// Where the panes start, in cells.
const TERMINAL: (u32, u32) = (3, 4);
const SOURCE: (u32, u32) = (86, 4);
const TAPE: (u32, u32) = (3, 30);
const REGISTER_BITS: (u32, u32) = (97, 30);

/// The brightness of a cell's pixels, by row.
fn cell(picture: &Picture, pane: (u32, u32), column: u32, row: u32) -> Vec<Vec<u8>> {
    let (left, top) = ((pane.0 + column) * 8 * SCALE, (pane.1 + row) * 16 * SCALE);
    (0..16 * SCALE).map(|y| (0..8 * SCALE).map(|x| picture.pixel(left + x, top + y)[1]).collect()).collect()
}

fn at_font_pixels(cell: &[Vec<u8>]) -> impl Iterator<Item = ((usize, usize), u8)> {
    (0..16).flat_map(move |y| (0..8).map(move |x| ((x, y), cell[y * SCALE as usize + 2][x * SCALE as usize + 2])))
}

fn assert_shows(cell: &[Vec<u8>], character: char, threshold: u8) {
    let glyph = unifont::get_glyph(character).unwrap();
    for ((x, y), brightness) in at_font_pixels(cell) {
        assert_eq!(brightness > threshold, glyph.get_pixel(x, y), "{character} at {x}, {y}");
    }
}

#[test]
fn the_median_filter_mends_slopes_and_a_newline_is_a_faint_arrow() {
    let mut rig = Rig::new(visible(small(Encoding::Rgba32Uint)));
    rig.load(&format!("\n{}", printer("<|か\n".as_bytes())));
    rig.run_to_end();
    let picture = rig.computer.host.screenshot(SCALE).unwrap();

    // The upper arm of `<` is a staircase of four-pixel steps in the font. Here each row starts one pixel further.
    let slope = cell(&picture, TERMINAL, 0, 0);
    assert_shows(&slope, '<', 128);
    let edges: Vec<usize> = slope.iter().filter_map(|row| row.iter().position(|&pixel| pixel > 128)).collect();
    assert!(edges[3..15].windows(2).all(|pair| pair[0] == pair[1] + 1), "{edges:?}");
    let upright = cell(&picture, TERMINAL, 1, 0);
    assert!(upright[16..48].iter().all(|row| row.iter().filter(|&&pixel| pixel > 128).count() == SCALE as usize));

    let kana = unifont::get_glyph('か').unwrap();
    for half in 0..2 {
        for ((x, y), brightness) in at_font_pixels(&cell(&picture, TERMINAL, 2 + half as u32, 0)) {
            assert_eq!(brightness > 128, kana.get_pixel(half * 8 + x, y));
        }
    }
    for arrow in [cell(&picture, TERMINAL, 4, 0), cell(&picture, SOURCE, 0, 0)] {
        assert_shows(&arrow, '↵', 40);
        assert!(arrow.concat().iter().all(|&pixel| pixel < 80), "the arrow is faint");
    }
}

#[test]
fn state_shows_as_bits_and_the_current_command_is_marked() {
    let mut rig = Rig::new(visible(BrainfuckDesign { classic: true, ..small(Encoding::Rgba8) }));
    rig.load("+++++>->++.+++");
    rig.press(&[RUN, RESET]);
    rig.press(&[STEP; 11]);
    let picture = rig.computer.host.screenshot(SCALE).unwrap();
    let bit = |pane, column, row| match cell(&picture, pane, column, row)[32][16] {
        255 => 1,
        0..=40 => 0,
        grey => panic!("a bit is black or white, not {grey}"),
    };
    let tape: Vec<u32> = (0..4).map(|x| (0..8).fold(0, |byte, y| byte << 1 | bit(TAPE, x, y))).collect();
    assert_eq!(tape, [5, 255, 2, 0]);
    let registers: Vec<u32> = (0..8).map(|y| (0..32).fold(0, |word, x| word << 1 | bit(REGISTER_BITS, x, y))).collect();
    assert_eq!(registers, [11, 2, 0, 0, 1, 2, 0, 1]);
    let marked: Vec<u32> = (0..20).filter(|&column| cell(&picture, SOURCE, column, 0)[2][2] > 128).collect();
    assert_eq!(marked, [11]);
}
