//! What a compiled deck is made for.

/// How hard to optimise. The default, `O2`, gives the fewest steps, and `Oz` the fewest cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    O0,
    O1,
    #[default]
    O2,
    Os,
    Oz,
}

impl Level {
    /// Whether cards count for more than steps.
    pub fn for_size(self) -> bool {
        matches!(self, Level::Os | Level::Oz)
    }
}
