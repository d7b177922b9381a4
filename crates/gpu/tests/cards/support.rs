//! Loads and plays decks.

use topdeck_machine::{Program, State as CardState, assembly};
use topdeck_shader::cards::{self, CardsDesign, Core, Game, MEMORY, SHARED, Settings};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::console::Devices;
use topdeck_shader::console::records::Control;
use topdeck_shader::{Design, Encoding, State};

use crate::rig::in_order;

pub type Rig = crate::rig::Rig<CardsDesign>;

/// Small memories, and rings that soon fill.
pub fn small(mut computer: CardsDesign, encoding: Encoding) -> CardsDesign {
    computer.devices = Devices { encoding, visible: false, input_bytes: 64, output_bytes: 128, ..computer.devices };
    (computer.instructions, computer.cells, computer.call_depth) = (512, 200, 40);
    computer.annex_quads = 1024;
    computer
}

pub fn program(text: &str) -> Program {
    assembly::assemble(&assembly::parse(&text.replace('|', "\n"), "test.s").unwrap()).unwrap()
}

impl Rig {
    /// With the passes that a software renderer gets.
    pub fn for_software(design: CardsDesign) -> Rig {
        Rig::of_graph(design, design.graph().unwrap().with_software_entries())
    }

    pub fn settings(&self) -> Settings {
        Settings { cores: self.design.cores, ..Settings::default() }
    }

    /// Waits for the computer to start the cartridge, and holds it before its first step.
    pub fn insert(&mut self, cartridge: &Cartridge) {
        // Sizes mean nothing to a running computer, and make the same deck a new cartridge.
        let cartridge =
            Cartridge { settings: cartridge.settings | (self.pictures_shown % 2) << 16, ..cartridge.clone() };
        let session = self.report.session;
        self.computer.link.limit_steps(Some(0));
        self.show(&cartridge.to_picture().unwrap());
        self.until(|rig| {
            let control: Control = rig.record();
            rig.report.session != session && control.session == rig.report.session && control.loaded != 0
        });
    }

    pub fn play_on(&mut self, max_steps: Option<u64>) {
        self.computer.link.limit_steps(max_steps);
        // The report of the old limit may still be on its way.
        self.frames_in_order(2, &in_order(self.graph().buffers.len()));
        self.until(|rig| matches!(rig.report.state, State::Halted | State::Error | State::Limit));
    }

    pub fn play(&mut self, cartridge: &Cartridge, input: &[u8], max_steps: Option<u64>) {
        self.insert(cartridge);
        self.feed(input);
        self.play_on(max_steps);
    }

    /// With fused operations, and dice of seed 0.
    pub fn play_program(&mut self, program: &Program, input: &[u8]) {
        self.play(&cards::cartridge(program, self.settings(), Some(0)), input, None);
    }

    pub fn game(&self) -> Game {
        self.design.snapshot(&self.computer.host).unwrap()
    }

    pub fn core(&self, number: u32) -> Core {
        self.game().cores.swap_remove(number as usize)
    }

    /// Of every core, with its memory.
    pub fn states(&self) -> Vec<CardState> {
        let memory = self.words(MEMORY);
        let with_memory = |(core, number): (Core, u32)| {
            let used = self.design.cells_of(&memory, number).enumerate().filter(|&(_, value)| value != 0);
            CardState { memory: used.map(|(address, value)| (address.into(), value.into())).collect(), ..core.state }
        };
        self.game().cores.into_iter().zip(0..).map(with_memory).collect()
    }

    /// The shared cells, with the writes since the last barrier applied.
    pub fn shared(&self) -> Vec<u64> {
        let pair = |words: &[u32]| u64::from(words[1]) << 32 | u64::from(words[0]);
        let value = |(first, second): (&[u32; 4], &[u32; 4])| {
            let [.., marks, writer] = *second;
            let (storer, narrow) = (marks & 0xFFFF, marks >> 16);
            let start = pair(if storer == 0 { first } else { second });
            let sum = start.wrapping_add(pair(&first[2..]));
            match narrow {
                _ if storer != 0 && storer == writer => start,
                0 => sum,
                _ => sum & u64::from(u32::MAX),
            }
        };
        let words = self.words(SHARED);
        let (firsts, seconds) = words.as_chunks().0.split_at(self.design.shared_cells as usize);
        firsts.iter().zip(seconds).map(value).collect()
    }
}
