//! Programs that both engines are tested on: corner cases worked out by hand, and random pictures.

use super::painter::then;
use rand::Rng;
use rand::seq::IndexedRandom;
use topdeck_piet::{Codels, Colour, Command};

/// A program for the painter, its input, its output, and the stack that it leaves.
pub type Case = (&'static str, &'static [u8], &'static str, &'static [i64]);

const MIN: i64 = i64::MIN;
const MAX: i64 = i64::MAX;

pub const COMMANDS: &[Case] = &[
    ("pop add sub mul div mod not greater pointer switch dup roll out-number out-char", b"", "", &[]),
    ("5 add sub mul div mod greater roll", b"", "", &[5]),
    ("1 2 pop dup 3 4 add 3 4 sub -3 4 mul", b"", "", &[1, 1, 7, -1, -12]),
    ("7 2 div -7 2 div 7 -2 div -7 -2 div 1 -2 div", b"", "", &[3, -3, -3, 3, 0]),
    ("5 3 mod -5 3 mod 5 -3 mod -5 -3 mod -6 3 mod 6 -3 mod 0 -3 mod", b"", "", &[2, 1, -1, -2, 0, 0, 0]),
    ("5 0 div mod", b"", "", &[5, 0]),
    ("0 not 5 not -1 not 4294967296 not", b"", "", &[1, 0, 0, 0]),
    ("2 1 greater 1 1 greater 1 2 greater -1 1 greater 1 -1 greater -1 -2 greater", b"", "", &[1, 0, 0, 0, 1, 1]),
    ("1 2 3 4 3 1 roll", b"", "", &[1, 4, 2, 3]),
    ("1 2 3 4 3 -1 roll", b"", "", &[1, 3, 4, 2]),
    ("1 2 3 4 5 6 6 4 roll", b"", "", &[3, 4, 5, 6, 1, 2]),
    ("1 2 3 3 7 roll 3 -6 roll 1 5 roll 0 5 roll 2 0 roll", b"", "", &[3, 1, 2]),
    ("1 2 3 1 roll", b"", "", &[1, 2, 3, 1]),
    ("1 2 -1 1 roll", b"", "", &[1, 2, -1, 1]),
    ("1 2 4294967298 1 roll", b"", "", &[1, 2, 4_294_967_298, 1]),
    ("1 2 3 3 4294967297 roll", b"", "", &[2, 3, 1]),
    ("1 2 3 3 -9223372036854775808 roll 0 4294967296 roll", b"", "", &[3, 1, 2]),
    ("4294967295 1 add 4294967296 1 sub 4294967296 -2147483648 mul", b"", "", &[1 << 32, (1 << 32) - 1, MIN]),
    ("9223372036854775807 dup -1 mul 1 sub dup2 add 3 2 roll 1 div", b"", "", &[MIN, -1, MAX]),
    ("-9223372036854775808 dup 10 div swap dup 10 mod swap -1 mod", b"", "", &[-922_337_203_685_477_580, 2, 0]),
    ("1 -9223372036854775808 dup2 div 3 1 roll mod", b"", "", &[0, MIN + 1]),
    ("0 out-number -7 out-number 1000 out-number 4294967296 out-number", b"", "0-710004294967296", &[]),
    (
        "-9223372036854775808 out-number 9223372036854775807 out-number",
        b"",
        "-92233720368547758089223372036854775807",
        &[],
    ),
    ("0 out-char 127 out-char 128 out-char 2047 out-char 2048 out-char", b"", "\0\x7F\u{80}\u{7FF}\u{800}", &[]),
    ("65535 out-char 65536 out-char 1114111 out-char", b"", "\u{FFFF}\u{10000}\u{10FFFF}", &[]),
    ("-1 out-char 55296 out-char 57343 out-char 1114112 out-char", b"", "", &[-1, 0xD800, 0xDFFF, 0x11_0000]),
    ("4294967361 out-char", b"", "", &[(1 << 32) + 65]),
    ("in-number in-char", b"", "", &[]),
    ("in-number in-number in-number in-char in-char", b" \t12\r\n-034+5\n", "", &[12, -34, 5, 10]),
    ("in-number in-char in-number in-char in-number", b" x-y-0", "", &[120, 121, 0]),
    ("in-number in-number", b"-9223372036854775808 0009223372036854775807", "", &[MIN, MAX]),
    ("in-char in-char in-char in-char in-char", "aé猫🂡".as_bytes(), "", &[0x61, 0xE9, 0x732B, 0x1_F0A1]),
    ("in-char in-char in-char in-char in-char", b"\xE7\x8Ca\xFF\xF0\x9F", "", &[0xFFFD, 0x61, 0xFFFD, 0xFFFD]),
    ("in-char in-char in-char in-char", b"\xED\xA0\xC0\x80", "", &[0xFFFD; 4]),
    ("3 [ dup out-number 1 sub dup not not ] 4 pointer -4 pointer 2 switch", b"", "321", &[0]),
];

/// Pictures with the steps that each takes, and the stack that it leaves.
pub const ROUTES: &[(&str, u64, &[i64])] = &[
    ("#a", 1, &[]),
    (".", 1, &[]),
    ("a", 1, &[]),
    ("... ... ...", 1, &[]),
    // A start on white, then a push of 2 into a block with no way out.
    ("..aab ###bb", 3, &[2]),
    // No command runs across white.
    ("aa.b ##bb", 2, &[]),
    // Blocked in white, the pointer turns there and does not go back to the block. It enters `a` with the chooser
    // toggled, and so leaves it by the left of its two lower corners.
    ("c...### ###.### #aaaaa# #a###a# bbb#ccc", 3, &[7]),
    // A slide that falls into a circle which its start is not on.
    ("a..... ##.##. ##....", 1, &[]),
];

/// Rows are parted by spaces. `#` is black, `.` white, and the letters from `a` are the colours from light red on.
pub fn drawn(rows: &str) -> Codels {
    let rows: Vec<&[u8]> = rows.split(' ').map(str::as_bytes).collect();
    Codels::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| match rows[y as usize][x as usize] {
        b'#' => Colour::BLACK,
        b'.' => Colour::WHITE,
        letter => Colour::ALL[usize::from(letter - b'a')],
    })
}

/// Codels often take a neighbour's colour, or one that pushes, so that blocks have shapes and the stack fills.
pub fn random_picture(random: &mut impl Rng) -> Codels {
    let (width, height) = (random.random_range(1..=20), random.random_range(1..=20));
    let [white, black, same] = [0.6, 0.25, 0.5].map(|most| random.random::<f64>().powi(2) * most);
    // Some are mazes of white, which is where most traps are.
    let (white, black) = if random.random_bool(0.25) { (0.75, 0.8) } else { (white, black) };
    let mut colours: Vec<Colour> = Vec::new();
    Codels::from_fn(width, height, |_, _| {
        let back = *[1, width as usize].choose(random).unwrap();
        let neighbour = colours.len().checked_sub(back).map(|at| colours[at]).filter(|colour| colour.is_chromatic());
        colours.push(match neighbour {
            _ if random.random_bool(white) => Colour::WHITE,
            _ if random.random_bool(black) => Colour::BLACK,
            Some(colour) if random.random_bool(same) => colour,
            Some(colour) if random.random_bool(0.4) => then(colour, Command::Push),
            _ => Colour::ALL[random.random_range(0..18)],
        });
        colours[colours.len() - 1]
    })
}

/// Numbers of every width, characters, and broken ones.
pub fn random_input(random: &mut impl Rng, pieces: usize) -> Vec<u8> {
    let piece = |_| match random.random_range(0..5) {
        0 | 1 => format!("{} ", random.random::<i64>() >> random.random_range(0..64)).into_bytes(),
        2 => random.random::<char>().to_string().into_bytes(),
        3 => vec![*b"+-\n 0\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xE0\xED\xF0\xF4\xF5".choose(random).unwrap()],
        _ => vec![random.random()],
    };
    (0..pieces).flat_map(piece).collect()
}
