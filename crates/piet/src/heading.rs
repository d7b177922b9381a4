//! The direction pointer and the codel chooser.

use crate::Codel;

const OFFSETS: [(i16, i16); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// The index is twice the direction pointer (right, down, left, up) plus the codel chooser (left, right).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heading(u8);

impl Heading {
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// With the direction pointer turned clockwise.
    pub fn turned(self, quarters: u8) -> Self {
        Self((self.0 + quarters % 4 * 2) % 8)
    }

    /// With the codel chooser toggled.
    pub fn switched(self, times: u8) -> Self {
        Self(self.0 ^ (times % 2))
    }

    /// The next codel along the direction pointer. Off the top or the left, that is one beyond any picture.
    pub fn ahead(self, codel: Codel) -> Codel {
        let (right, down) = OFFSETS[self.index() / 2];
        Codel { x: codel.x.wrapping_add_signed(right), y: codel.y.wrapping_add_signed(down) }
    }

    /// Orders a block's codels, so that the greatest is its exit: furthest ahead, and then to the chooser's side.
    pub(crate) fn rank(self, codel: Codel) -> (i32, i32) {
        let along = |heading: Self| {
            let (right, down) = OFFSETS[heading.index() / 2];
            i32::from(right) * i32::from(codel.x) + i32::from(down) * i32::from(codel.y)
        };
        (along(self), along(self.turned(if self.0.is_multiple_of(2) { 3 } else { 1 })))
    }
}
