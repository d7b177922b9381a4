//! The card machine.

#[cfg(feature = "compiler")]
mod built_in;
mod clock;
mod compile;
mod console;
mod cpu;
mod deck;
mod files;
mod listing;
mod profile;
mod saved;
mod shader;
mod strings;
mod terminal;
mod trial;
mod write_back;

pub(crate) use deck::is_source;
pub use deck::{Deck, Provenance};
pub use files::FileNotice;
pub use saved::StateError;

use super::{Computer, Machine, with_shelf};
use crate::error::Result;
use crate::host::Run;
use crate::outcome::Outcome;
use topdeck_shader::cards::DeckOptions;
use topdeck_shader::{Picture, Purpose};

impl Machine for Deck {
    fn cartridge(&self) -> Result<Picture> {
        self.picture_of(&self.pack(&self.program, DeckOptions::default())?)
    }

    fn computer(&self, shelf: &[&dyn Machine], purpose: Purpose) -> Result<Computer> {
        let decks = with_shelf(self, shelf)?;
        let sizing = self.options.sizing(purpose)?;
        let openings: Vec<_> = decks.iter().map(|deck| deck.open(&deck.program, None)).collect::<Result<_>>()?;
        let prepared = decks.iter().zip(&openings).map(|(deck, opening)| {
            let sample = || trial::Sample { bytes: deck.sample_input.clone(), is_whole: false };
            deck.prepare(opening, sizing, None, None, &mut { sample })
        });
        let mut prepared: Vec<_> = prepared.collect::<Result<_>>()?;
        let design = self.tailor(&mut prepared, sizing, !self.options.interprets)?;
        Computer::new(design, prepared.iter().map(|it| it.deck.picture_of(&it.packed)).collect::<Result<_>>()?)
    }

    fn run_on_cpu(&self, run: &mut Run) -> Result<Outcome> {
        run.go_on_from(self.start.as_ref());
        cpu::play(self, run)
    }

    #[cfg(feature = "gpu")]
    fn run_on_shader(&self, shader: &crate::gpu::Shader, run: &mut Run) -> Result<Outcome> {
        run.options.do_without_host("on the shader computer")?;
        run.go_on_from(self.start.as_ref());
        shader::play(self, shader, run)
    }
}
