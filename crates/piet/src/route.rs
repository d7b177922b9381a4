//! Where the pointer goes next.

use std::collections::{HashMap, HashSet};

use crate::{Blocks, Codel, Codels, Colour, Command, Heading};

/// Where a run stands, and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Where it entered its block.
    pub codel: Codel,
    pub heading: Heading,
}

/// A way into the next colour block.
pub(crate) struct Move {
    pub to: Pointer,
    pub command: Command,
    /// Of the block that was left.
    pub size: u32,
}

pub(crate) struct Routes<'a> {
    codels: &'a Codels,
    blocks: Blocks<'a>,
    /// Where each slide so far came out, as a loop takes the same ones again.
    slides: HashMap<Pointer, Option<Pointer>>,
}

impl<'a> Routes<'a> {
    pub fn new(codels: &'a Codels) -> Self {
        Self { codels, blocks: Blocks::find(codels), slides: HashMap::new() }
    }

    /// `None` if there is no way out.
    pub fn next(&mut self, from: Pointer) -> Option<Move> {
        let colour = self.codels.colour(from.codel);
        let Some(block) = self.blocks.at(from.codel) else {
            // Only the start can lie outside a block.
            return if colour == Colour::WHITE { self.slide(from) } else { None };
        };
        let mut heading = from.heading;
        for attempt in 0..8 {
            let to = Pointer { codel: heading.ahead(block.exits[heading.index()]), heading };
            match self.codels.colour(to.codel) {
                Colour::BLACK => heading = if attempt % 2 == 0 { heading.switched(1) } else { heading.turned(1) },
                Colour::WHITE => return self.slide(to),
                next => return Some(Move { to, command: colour.command_to(next), size: block.size }),
            }
        }
        None
    }

    fn slide(&mut self, from: Pointer) -> Option<Move> {
        let to = (*self.slides.entry(from).or_insert_with(|| end_of_slide(self.codels, from)))?;
        Some(Move { to, command: Command::Nothing, size: 0 })
    }
}

fn end_of_slide(codels: &Codels, mut pointer: Pointer) -> Option<Pointer> {
    let mut corners = HashSet::new();
    loop {
        let codel = pointer.heading.ahead(pointer.codel);
        match codels.colour(codel) {
            Colour::WHITE => pointer.codel = codel,
            Colour::BLACK if corners.insert(pointer) => pointer.heading = pointer.heading.switched(1).turned(1),
            Colour::BLACK => return None,
            _ => return Some(Pointer { codel, ..pointer }),
        }
    }
}
