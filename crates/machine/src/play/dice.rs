//! The dice.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The same seed gives the same rolls on every computer.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Each core has its own stream, and core 0's is that of the plain machine.
    pub fn for_core(seed: u64, core: u32) -> Dice {
        let mut dice = Dice::new(seed);
        dice.0.set_stream(core.into());
        dice
    }

    /// How many words of their stream the rolls so far have taken.
    pub fn position(&self) -> u64 {
        self.0.get_word_pos() as u64
    }

    /// The same dice, at another position.
    pub fn at(mut self, position: u64) -> Dice {
        self.0.set_word_pos(position.into());
        self
    }

    /// A number below `sides`.
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(0..sides)
    }
}
