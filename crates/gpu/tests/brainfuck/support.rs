//! Loads and runs Brainfuck.

use topdeck_brainfuck::{Program, Settings};
use topdeck_shader::brainfuck::{self, BrainfuckDesign, CLASSIC, TAPE};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::console::records::Control;
use topdeck_shader::console::{Devices, SOURCE};
use topdeck_shader::{Encoding, Picture, RegionId, State};

use super::random::{Outcome, nonzero};

pub type Rig = crate::rig::Rig<BrainfuckDesign>;

pub const HELLO: &str = include_str!("../../../../examples/brainfuck/hello.b");
pub const HANOI: &str = include_str!("../../../../examples/brainfuck/hanoi.b");

/// Small memories, and rings that soon fill.
pub fn small(encoding: Encoding) -> BrainfuckDesign {
    let rings = Devices { input_bytes: 64, output_bytes: 128, ..Devices::default() };
    let devices = Devices { encoding, visible: false, source_bytes: 2048, ..rings };
    BrainfuckDesign { devices, classic: false, ops: 1024, cells: 4032, work: 500, fewest_rounds: 1, cache_words: 8 }
}

pub fn visible(computer: BrainfuckDesign) -> BrainfuckDesign {
    BrainfuckDesign { devices: Devices { visible: true, ..computer.devices }, ..computer }
}

pub fn cartridge(source: &str, settings: Settings) -> Cartridge {
    brainfuck::cartridge(&Program::read(source.as_bytes()).unwrap(), settings)
}

/// A program that prints `bytes`.
pub fn printer(bytes: &[u8]) -> String {
    let steps = bytes.iter().scan(0, |cell, &byte| Some(i32::from(byte) - std::mem::replace(cell, byte.into())));
    steps.map(|by| (if by < 0 { "-" } else { "+" }).repeat(by.unsigned_abs() as usize) + ".").collect()
}

impl Rig {
    /// Waits for the computer to start the cartridge.
    pub fn insert(&mut self, picture: &Picture) {
        let session = self.report.session;
        self.show(picture);
        self.until(|rig| rig.report.session != session && rig.report.state != State::Editing && rig.is_loaded(picture));
    }

    fn is_loaded(&self, picture: &Picture) -> bool {
        // With buffers skipped, the report may be older than the control.
        self.record::<Control>().session == self.report.session
            && self.record::<Control>().source_bytes as usize == Cartridge::from_picture(picture).unwrap().source.len()
    }

    pub fn load(&mut self, source: &str) {
        self.insert(&cartridge(source, Settings::default()).to_picture().unwrap());
    }

    pub fn run(&mut self, cartridge: &Cartridge, input: &[u8]) -> Outcome {
        self.insert(&cartridge.to_picture().unwrap());
        self.feed(input);
        self.run_to_end();
        let cells = nonzero(&self.tape(brainfuck::settings_of(cartridge).unwrap()));
        Outcome { output: self.output.clone(), cells, fault: self.report.message.clone() }
    }

    fn bytes(&self, region: RegionId) -> Vec<u8> {
        self.words(region).iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    pub fn source(&self) -> String {
        String::from_utf8(self.bytes(SOURCE)).unwrap().trim_end_matches('\0').to_owned()
    }

    pub fn shown_message(&self) -> String {
        self.screen()[41].trim().to_owned()
    }

    fn tape(&self, settings: Settings) -> Vec<u32> {
        if self.design.classic {
            return self.words(CLASSIC)[64..].to_vec();
        }
        let cell = |bytes: &[u8]| bytes.iter().rev().fold(0, |cell, &byte| cell << 8 | u32::from(byte));
        self.bytes(TAPE).chunks(settings.cell_bits as usize / 8).map(cell).collect()
    }
}
