//! A card computer that is made for some decks, its *residents*. It knows them by their cartridges' checksums.

use topdeck_machine::SavedGame;
use topdeck_machine::cores::Waits;
use topdeck_sim::{Code, Start};

use super::cell_map::CellMap;
use super::demand::Demand;
use super::start::{self, Image};
use super::traces::{Coverage, Traces};
use super::{Abridgement, Budget, CardsDesign, Settings, SizingError, pace};
use crate::builder::{Area, Builder, Plan};
use crate::cartridge::Cartridge;
use crate::console::{Devices, Interface, Machine};
use crate::{Design, GraphError, Packed};

/// The ROM has 2²² words, and the console's take fewer than the rest.
const MOST_START_WORDS: usize = 4_000_000;

layouts! {
    /// In the ROM.
    struct ResidentRow { checksum, start, left_out, first_address }
}

#[derive(Clone, Debug)]
struct Resident {
    checksum: u32,
    image: Option<Image>,
    abridgement: Abridgement,
}

/// A computer that plays some decks from compiled traces, or from a later state than their first. It plays any other as
/// its design alone would.
#[derive(Clone, Debug)]
pub struct Tailored {
    /// Its sizes.
    pub design: CardsDesign,
    residents: Vec<Resident>,
    traces: Traces,
    /// Of the latest trial.
    coverage: Coverage,
    steps_a_frame: Option<u64>,
}

impl Tailored {
    /// With no residents.
    pub fn new(design: CardsDesign) -> Tailored {
        Tailored {
            design,
            residents: Vec::new(),
            traces: Traces::default(),
            coverage: Coverage::default(),
            steps_a_frame: None,
        }
    }

    /// Adds a deck, whose games begin at `start` if there is one.
    pub fn add(&mut self, cartridge: &Cartridge, start: Option<&SavedGame>) -> Result<(), SizingError> {
        let image = start.map(|game| Image::new(game, &self.design, self.map(cartridge))).transpose()?;
        let images = self.residents.iter().flat_map(|resident| &resident.image).chain(&image);
        if images.map(|image| image.words.len()).sum::<usize>() > MOST_START_WORDS {
            return Err(SizingError::StateTooLarge);
        }
        self.residents.push(Resident { checksum: cartridge.checksum(), image, abridgement: Abridgement::default() });
        Ok(())
    }

    /// Says what the cartridge that was added last lacks of its deck.
    pub fn abridge(&mut self, abridgement: Abridgement) {
        self.residents.last_mut().expect("a deck was added").abridgement = abridgement;
    }

    /// Compiles the deck that was added last. `trial` is the profile and the survey of a
    /// game that went on from `first`.
    pub fn compile(&mut self, cartridge: &Cartridge, trial: &mut Code, first: Start, budget: Budget) {
        let deck = self.residents.len() as u32;
        self.coverage = self.traces.add(deck, trial, first, &self.design, self.map(cartridge), budget);
    }

    /// Estimates the steps of a frame from the trial that was compiled last, unless an earlier one has done so.
    pub fn estimate_pace(&mut self, trial: &Code, waits: Option<Waits>) {
        let demand = Demand::of(trial, self.coverage);
        self.steps_a_frame.get_or_insert(pace::steps_a_frame(&self.design, &demand, waits));
    }

    /// How many instructions are compiled.
    pub fn compiled_instructions(&self) -> usize {
        self.traces.size
    }

    fn map(&self, cartridge: &Cartridge) -> CellMap {
        CellMap::new(&self.design, Settings::of(cartridge).parts)
    }

    fn declare(&self, builder: &mut Builder) {
        let row = |&Resident { checksum, ref image, abridgement }: &Resident| {
            let start = image.as_ref().map_or(0, |it| builder.rom.append(&it.words));
            let (left_out, first_address) = (abridgement.left_out as u32, abridgement.first as u32);
            ResidentRow { checksum, start, left_out, first_address }.to_words()
        };
        let rows: Vec<u32> = self.residents.iter().flat_map(row).collect();
        builder.table("ROM_RESIDENTS", &rows);
        builder.layout::<ResidentRow>();
        let has_starts = self.residents.iter().any(|resident| resident.image.is_some());
        builder.constants(&[("RESIDENTS", self.residents.len() as u32), ("HAS_STARTS", has_starts.into())]);
        start::declare_format(builder);
        self.traces.declare(builder, &self.design);
    }
}

impl Design for Tailored {
    fn devices(&self) -> Devices {
        self.design.devices()
    }

    fn work(&self) -> u32 {
        self.design.work()
    }

    fn rounds(&self) -> u32 {
        self.design.rounds()
    }

    fn steps_a_frame(&self) -> Option<u64> {
        self.steps_a_frame
    }
}

impl Machine for Tailored {
    fn interface(&self) -> Result<Interface, GraphError> {
        self.design.interface()
    }

    fn prepare(&self, builder: &mut Builder, program: &mut Plan) {
        self.design.prepare(builder, program);
    }

    fn add_buffers(&self, builder: &mut Builder, output: Area) {
        // In this order the machine's texts keep their places in the ROM, and a driver finds its shaders in its cache.
        self.design.add_machine(builder, output);
        self.declare(builder);
    }

    fn terminal_rounds(&self) -> u32 {
        self.design.terminal_rounds()
    }

    fn view(&self, builder: &mut Builder, screen: &mut Plan) {
        self.design.view(builder, screen);
    }
}
