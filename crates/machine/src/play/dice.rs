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

    /// A number below `sides`.
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(0..sides)
    }
}
