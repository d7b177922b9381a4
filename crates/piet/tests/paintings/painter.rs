//! Paints programs that are written as text.
//!
//! A word is a command's name or an integer to push. `[` and `]` enclose a loop: `]` pops 1 to go round again, or 0.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::HashMap;
use topdeck_piet::{Codels, Colour, Command};

const NAMES: [&str; 18] = [
    "",
    "",
    "pop",
    "add",
    "sub",
    "mul",
    "div",
    "mod",
    "not",
    "greater",
    "pointer",
    "switch",
    "dup",
    "roll",
    "in-number",
    "in-char",
    "out-number",
    "out-char",
];

const SHORTHANDS: [(&str, &str); 3] =
    [("swap", "2 1 roll"), ("over", "swap dup 3 1 roll"), ("dup2", "dup 3 2 roll dup 4 1 roll swap")];

/// Larger numbers are worked out from smaller ones.
const LARGEST_BLOCK: i128 = 6;

/// The top row runs from left to right. A loop goes back through a white lane below those of its inner loops.
pub fn ribbon(program: &str) -> Codels {
    let mut ribbon = Ribbon { row: vec![Colour::ALL[1]], lanes: Vec::new(), open: vec![(0, 0)] };
    ribbon.words(program);
    // A hook with no way out.
    ribbon.rest();
    let Ribbon { row, lanes, .. } = ribbon;
    let (width, floor) = (row.len() as u32, lanes.iter().map(|&(_, _, depth)| depth).max().unwrap_or(1));
    Codels::from_fn(width, floor + 1, |x, y| {
        let in_lane = |&(left, right, depth): &(u32, u32, u32)| {
            (y <= depth && (x == left || x == right)) || (y == depth && (left..right).contains(&x))
        };
        match y {
            0 => row[x as usize],
            1 if x + 2 >= width => row[row.len() - 1],
            _ if lanes.iter().any(in_lane) => Colour::WHITE,
            _ => Colour::BLACK,
        }
    })
}

struct Ribbon {
    row: Vec<Colour>,
    /// The left and right columns and the bottom row of each.
    lanes: Vec<(u32, u32, u32)>,
    /// The left column of each open loop, and the deepest lane inside it.
    open: Vec<(u32, u32)>,
}

impl Ribbon {
    fn words(&mut self, program: &str) {
        for word in program.split_whitespace() {
            if let Some(index) = NAMES.iter().position(|&name| name == word) {
                self.command(Command::ALL[index]);
            } else if let Some((_, words)) = SHORTHANDS.iter().find(|(name, _)| *name == word) {
                self.words(words);
            } else if word == "[" {
                self.open.push((self.row.len() as u32, 0));
                self.rest();
            } else if word == "]" {
                self.close_loop();
            } else {
                self.number(word.parse().unwrap_or_else(|_| panic!("`{word}` is no word of the painter's")));
            }
        }
    }

    fn command(&mut self, command: Command) {
        self.row.push(then(self.row[self.row.len() - 1], command));
    }

    /// A white codel, and a fresh block.
    fn rest(&mut self) {
        self.row.extend([Colour::WHITE, then(self.row[self.row.len() - 1], Command::Add)]);
    }

    fn close_loop(&mut self) {
        self.command(Command::Pointer);
        let (left, inner) = self.open.pop().unwrap();
        self.lanes.push((left, self.row.len() as u32 - 1, inner + 2));
        let outer = self.open.last_mut().expect("the brackets match");
        outer.1 = outer.1.max(inner + 2);
        self.rest();
    }

    /// No value on the way is further from 0 than the number.
    fn number(&mut self, number: i128) {
        match number {
            ..0 => self.words(&format!("0 {} sub 1 sub", -1 - number)),
            0 => self.words("1 not"),
            1..=LARGEST_BLOCK => {
                self.row.extend(vec![self.row[self.row.len() - 1]; number as usize - 1]);
                self.command(Command::Push);
            }
            _ => match (number.isqrt(), number - number.isqrt().pow(2)) {
                (root, 0) => self.words(&format!("{root} dup mul")),
                (root, rest) => self.words(&format!("{root} dup mul {rest} add")),
            },
        }
    }
}

/// The width of the spiral's track. Blocks span it, so every number pushed is a multiple of it.
const TRACK: i32 = 3;

/// A stained-glass spiral that prints `text`. The pointer turns at each wall by itself.
pub fn spiral(text: &str, side: u32, seed: u64) -> Codels {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut slices = spiral_slices(side as i32).into_iter();
    let (mut painted, mut colour, mut last) = (HashMap::new(), Colour::ALL[1], 0);
    let mut paint = |colour, length: u32| {
        let block: Vec<_> = slices.by_ref().take(length as usize).flatten().collect();
        painted.extend(block.iter().map(|&codel| (codel, colour)));
        block
    };
    // Three times the latest character stays on the stack.
    for code in text.bytes().map(i32::from) {
        let mut blocks = change_by(code - std::mem::replace(&mut last, code));
        blocks.extend([(Command::Duplicate, 0), (Command::Push, 1), (Command::Divide, 0), (Command::OutChar, 0)]);
        for (command, length) in blocks {
            paint(colour, if length == 0 { random.random_range(1..=4) } else { length });
            colour = then(colour, command);
        }
    }
    // The last block is entered through a neck, between its two corners.
    paint(colour, 1);
    let neck = paint(colour, 1);
    let last_block = paint(then(colour, Command::Pop), u32::MAX);
    assert!(!last_block.is_empty(), "the text fits the spiral");
    painted.extend([neck[0], neck[2]].map(|codel| (codel, Colour::BLACK)));
    Codels::from_fn(side, side, |x, y| painted.get(&(x as i32, y as i32)).copied().unwrap_or(Colour::BLACK))
}

/// Commands that add three times `change`, each with the slices of the block before it, or 0 if any number will do.
fn change_by(change: i32) -> Vec<(Command, u32)> {
    let (size, apply) = (change.unsigned_abs(), (if change < 0 { Command::Subtract } else { Command::Add }, 0));
    let factor = (size / 3).isqrt();
    let (mut blocks, mut rest) = (Vec::new(), size);
    if factor >= 2 {
        let other = size / 3 / factor;
        blocks.extend([(Command::Push, factor), (Command::Push, other), (Command::Multiply, 0), apply]);
        rest -= 3 * factor * other;
    }
    blocks.extend([(Command::Push, rest), apply].into_iter().filter(|_| rest > 0));
    blocks
}

/// The track from the corner inwards, in slices across it. Black walls part its turns.
fn spiral_slices(side: i32) -> Vec<[(i32, i32); TRACK as usize]> {
    let (mut slices, (mut x, mut y), (mut right, mut down)) = (Vec::new(), (-1, 0), (1, 0));
    let lengths = (0..).map(|leg| if leg == 0 { side } else { side - TRACK - (leg - 1) / 2 * (TRACK + 1) });
    for length in lengths.take_while(|&length| length > TRACK) {
        for _ in 0..length {
            (x, y) = (x + right, y + down);
            slices.push([0, 1, 2].map(|inward| (x - down * inward, y + right * inward)));
        }
        (right, down) = (-down, right);
        (x, y) = (x + right * (TRACK - 1), y + down * (TRACK - 1));
    }
    slices
}

/// The colour to paint after a chromatic one, to run `command`. Each of the six hues has three lightnesses.
pub fn then(colour: Colour, command: Command) -> Colour {
    let (index, change) = (colour.index(), command as u8);
    Colour::ALL[usize::from((index / 3 + change / 3) % 6 * 3 + (index + change) % 3)]
}
