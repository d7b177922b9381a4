//! A computer under test.

use std::sync::LazyLock;

use topdeck_brainfuck::{Program, Settings};
use topdeck_gpu::{Gpu, Running};
use topdeck_shader::brainfuck::{self, Computer};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::console::Devices;
use topdeck_shader::{Encoding, Graph, Picture, Report, State};

use crate::random::{Outcome, nonzero};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap_or_else(|error| panic!("{error}")));

pub const HELLO: &str = include_str!("../../../../examples/brainfuck/hello.b");
pub const HANOI: &str = include_str!("../../../../examples/brainfuck/hanoi.b");

/// Small memories, and rings that soon fill.
pub fn small(encoding: Encoding) -> Computer {
    let devices = Devices { encoding, visible: false, source_bytes: 2048, input_bytes: 64, output_bytes: 128 };
    Computer { devices, classic: false, ops: 1024, cells: 4032, work: 500, fewest_rounds: 1, cache_words: 8 }
}

pub fn visible(computer: Computer) -> Computer {
    Computer { devices: Devices { visible: true, ..computer.devices }, ..computer }
}

pub fn cartridge(source: &str, settings: Settings) -> Cartridge {
    brainfuck::cartridge(&Program::read(source.as_bytes()).unwrap(), settings)
}

/// A program that prints `bytes`.
pub fn printer(bytes: &[u8]) -> String {
    let steps = bytes.iter().scan(0, |cell, &byte| Some(i32::from(byte) - std::mem::replace(cell, byte.into())));
    steps.map(|by| (if by < 0 { "-" } else { "+" }).repeat(by.unsigned_abs() as usize) + ".").collect()
}

pub struct Rig {
    pub computer: Running,
    pub report: Report,
    /// Since the machine last started.
    pub output: Vec<u8>,
    /// Which buffers each frame runs, given how many there are.
    pub schedule: Box<dyn FnMut(usize) -> Vec<usize>>,
    pub frames_a_look: u32,
    classic: bool,
}

impl Rig {
    pub fn new(computer: Computer) -> Self {
        Self { classic: computer.classic, ..Self::of_graph(brainfuck::graph(&computer).unwrap()) }
    }

    pub fn of_graph(graph: Graph) -> Self {
        Self {
            computer: Running::new(&GPU, graph).unwrap(),
            report: Report::default(),
            output: Vec::new(),
            schedule: Box::new(|count| (0..count).collect()),
            frames_a_look: 1,
            classic: false,
        }
    }

    pub fn frames(&mut self, count: u32) {
        let order = (self.schedule)(self.computer.host.graph().buffers.len());
        let report = self.computer.advance_in_order(count, &order).unwrap();
        if report.session != self.report.session {
            self.output.clear();
        }
        self.output.extend(&report.output);
        self.report = report;
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        for _ in 0..20_000 {
            self.frames(self.frames_a_look);
            if holds(self) {
                return;
            }
        }
        panic!("the computer never got there: {:?}", self.report);
    }

    /// Waits for the computer to start the cartridge.
    pub fn insert(&mut self, picture: &Picture) {
        let session = self.report.session;
        self.computer.insert(picture);
        self.until(|rig| rig.report.session != session && rig.report.state != State::Editing && rig.is_loaded(picture));
    }

    fn is_loaded(&self, picture: &Picture) -> bool {
        // With buffers skipped, the report may be older than the control.
        self.field("control", "session") == self.report.session
            && self.field("control", "source_bytes") as usize == Cartridge::from_picture(picture).unwrap().source.len()
    }

    pub fn load(&mut self, source: &str) {
        self.insert(&cartridge(source, Settings::default()).to_picture().unwrap());
    }

    pub fn run_to_end(&mut self) {
        self.until(|rig| matches!(rig.report.state, State::Halted | State::Error));
    }

    pub fn run(&mut self, cartridge: &Cartridge, input: &[u8]) -> Outcome {
        self.insert(&cartridge.to_picture().unwrap());
        self.computer.link.send_input(input);
        self.computer.link.end_input();
        self.run_to_end();
        let cells = nonzero(&self.tape(brainfuck::settings_of(cartridge).unwrap()));
        Outcome { output: self.output.clone(), cells, fault: self.report.message.clone() }
    }

    pub fn press(&mut self, keys: &[u8]) {
        self.computer.link.press(keys);
        self.until(|rig| rig.computer.link.is_drained());
    }

    pub fn words(&self, region: &str) -> Vec<u32> {
        let [words] = self.computer.host.read([region]).unwrap();
        words
    }

    pub fn bytes(&self, region: &str) -> Vec<u8> {
        self.words(region).iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    pub fn field(&self, region: &str, name: &str) -> u32 {
        self.computer.host.graph().region(region).1.field(&self.words(region), name)
    }

    pub fn source(&self) -> String {
        String::from_utf8(self.bytes("source")).unwrap().trim_end_matches('\0').to_owned()
    }

    /// A row of the console's screen, with `?` for all but ASCII.
    pub fn screen_row(&self, row: usize) -> String {
        let columns = topdeck_shader::console::SCREEN_COLUMNS as usize;
        let cells = self.words("screen");
        let tiles = cells.iter().step_by(4).skip(row * columns).take(columns);
        tiles.map(|&tile| if tile < 128 { char::from(tile as u8) } else { '?' }).collect()
    }

    pub fn shown_message(&self) -> String {
        self.screen_row(41).trim().to_owned()
    }

    fn tape(&self, settings: Settings) -> Vec<u32> {
        if self.classic {
            return self.words("classic")[64..].to_vec();
        }
        let cell = |bytes: &[u8]| bytes.iter().rev().fold(0, |cell, &byte| cell << 8 | u32::from(byte));
        self.bytes("tape").chunks(settings.cell_bits as usize / 8).map(cell).collect()
    }
}
