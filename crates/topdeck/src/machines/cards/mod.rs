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
mod shader;
mod strings;
mod terminal;

pub(crate) use deck::is_source;
pub use deck::{Deck, Provenance};
pub use files::FileNotice;

use super::{Computer, Machine, with_shelf};
use crate::error::Result;
use crate::host::Run;
use crate::outcome::Outcome;
use topdeck_shader::{Picture, Purpose};

impl Machine for Deck {
    fn cartridge(&self) -> Result<Picture> {
        self.picture_of(&self.pack(&self.program, None)?)
    }

    fn computer(&self, shelf: &[&dyn Machine], purpose: Purpose) -> Result<Computer> {
        let decks = with_shelf(self, shelf)?;
        let packed: Vec<_> = decks.iter().map(|deck| deck.pack(&deck.program, None)).collect::<Result<_>>()?;
        let design = self.design(&packed, self.options.sizing(purpose)?)?;
        Computer::new(design, decks.iter().zip(&packed).map(|(deck, it)| deck.picture_of(it)).collect::<Result<_>>()?)
    }

    fn run_on_cpu(&self, run: &mut Run) -> Result<Outcome> {
        cpu::play(self, run)
    }

    #[cfg(feature = "gpu")]
    fn run_on_shader(&self, shader: &crate::gpu::Shader, run: &mut Run) -> Result<Outcome> {
        run.options.do_without_host("on the shader computer")?;
        shader::play(self, shader, run)
    }
}
