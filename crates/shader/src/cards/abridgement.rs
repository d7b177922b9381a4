//! A deck that is too long for a computer, without a run of instructions that its game has left behind for good.
//!
//! Every jump, call and return is relative, so a ring plays the same however it is turned. This one is turned until that
//! run comes last, and the computer keeps only what comes before. It still knows the ring's whole length, so the steps
//! and the return stack are the whole deck's.

use std::ops::Range;

use topdeck_machine::assembly::Watch;
use topdeck_machine::{Deck, Instruction, Program, SavedGame, Triple};

use super::MAX_INSTRUCTIONS;

/// Any other computer starts at the first instruction, with no data.
const ELSEWHERE: &str = "this cartridge plays only on the computer that it was exported with, since it lacks its data";

/// Which instructions of a deck a computer keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abridgement {
    /// The deck's address of the first that is kept.
    pub(super) first: usize,
    pub(super) kept: usize,
    pub(super) left_out: usize,
}

impl Abridgement {
    /// `None` if the deck fits a computer whole, or not even without the run that `find_unplayed` gives. The two ends
    /// of that run are kept, to stop a game that reaches them.
    pub fn new(program: &Program, find_unplayed: fn(&Program) -> Range<usize>) -> Option<Abridgement> {
        let (ring, most) = (program.deck.triples().len(), MAX_INSTRUCTIONS as usize);
        if ring <= most {
            return None;
        }
        let unplayed = find_unplayed(program);
        let left_out = unplayed.len().checked_sub(2)?;
        Some(Abridgement { first: unplayed.end - 1, kept: ring - left_out, left_out }).filter(|it| it.kept <= most)
    }

    fn ring(self) -> usize {
        self.kept + self.left_out
    }

    fn turned_address(self, address: usize) -> usize {
        (address + self.ring() - self.first) % self.ring()
    }

    /// Where an instruction of the turned ring lies in the deck.
    pub fn address_in_deck(self, turned: usize) -> usize {
        (turned + self.first) % self.ring()
    }

    /// The whole ring as the computer plays it. What is left out has no origins or watches.
    pub fn turn(self, program: &Program) -> Program {
        let mut triples = program.deck.triples().to_vec();
        triples.rotate_left(self.first);
        triples[0] = Instruction::HaltB.encode().expect("a halt has cards");
        triples[self.kept - 1] = Triple::all().find(|it| it.decode().is_none()).expect("some cards are undefined");
        let mut turned = Program::from(Deck::new(triples).expect("the deck is long"));
        let kept = |address: usize| Some(self.turned_address(address)).filter(|&address| address < self.kept);
        let origins = program.origins.range(..self.ring()).map(|(&address, origin)| (address, origin));
        // An origin holds until the next, so the first instruction may need one of its own.
        let origins = origins.chain(program.origin(self.first).map(|origin| (self.first, origin)));
        turned.origins = origins.filter_map(|(address, origin)| Some((kept(address)?, origin.clone()))).collect();
        let watches = program.watches.range(..self.ring());
        turned.watches = watches.filter_map(|(&address, watches)| Some((kept(address)?, watches.clone()))).collect();
        turned.watches.insert(0, vec![Watch::Abort(ELSEWHERE.into())]);
        turned
    }

    /// Makes a game of the deck into one of the turned ring.
    pub fn turn_game(self, game: &mut SavedGame) {
        game.states_mut().for_each(|state| state.address = self.turned_address(state.address));
    }
}
