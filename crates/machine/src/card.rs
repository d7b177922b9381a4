//! The twelve basic lands that programs are written in.

use std::fmt;

const NAMES: [&str; Card::COUNT] = [
    "Plains",
    "Island",
    "Swamp",
    "Mountain",
    "Forest",
    "Wastes",
    "Snow-Covered Plains",
    "Snow-Covered Island",
    "Snow-Covered Swamp",
    "Snow-Covered Mountain",
    "Snow-Covered Forest",
    "Snow-Covered Wastes",
];

/// A land, which stands for a symbol from 0 to 11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card(u8);

impl Card {
    pub const COUNT: usize = 12;

    pub fn new(symbol: u8) -> Option<Card> {
        (usize::from(symbol) < Card::COUNT).then_some(Card(symbol))
    }

    pub fn all() -> impl Iterator<Item = Card> {
        (0..Card::COUNT as u8).map(Card)
    }

    pub fn symbol(self) -> u8 {
        self.0
    }

    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The three cards X, Y and Z of one instruction, defined or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Triple(pub [Card; 3]);

impl Triple {
    pub fn new(x: u8, y: u8, z: u8) -> Option<Triple> {
        Some(Triple([Card::new(x)?, Card::new(y)?, Card::new(z)?]))
    }

    pub fn all() -> impl Iterator<Item = Triple> {
        Card::all().flat_map(|x| Card::all().flat_map(move |y| Card::all().map(move |z| Triple([x, y, z]))))
    }

    pub fn symbols(self) -> [u8; 3] {
        self.0.map(Card::symbol)
    }
}

/// Writes the triple as assembly.
impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = self.symbols();
        match self.decode() {
            Some(instruction) => instruction.fmt(f),
            None => write!(f, "Cards {x}, {y}, {z}"),
        }
    }
}
