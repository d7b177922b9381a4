//! A card computer under test.

use std::sync::LazyLock;

use topdeck_gpu::{Gpu, Running};
use topdeck_machine::{Program, State as CardState, assembly};
use topdeck_shader::cards::{self, Computer, Core, Settings, Snapshot};
use topdeck_shader::cartridge::Cartridge;
use topdeck_shader::console::Devices;
use topdeck_shader::{Encoding, Report, State};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap_or_else(|error| panic!("{error}")));

/// Small memories, and rings that soon fill.
pub fn small(mut computer: Computer, encoding: Encoding) -> Computer {
    computer.devices = Devices { encoding, visible: false, input_bytes: 64, output_bytes: 128, ..computer.devices };
    (computer.instructions, computer.cells, computer.call_depth) = (512, 200, 40);
    computer.annex_quads = 1024;
    computer
}

pub fn program(text: &str) -> Program {
    assembly::assemble(&assembly::parse(&text.replace('|', "\n"), "test.s").unwrap()).unwrap()
}

pub struct Rig {
    pub design: Computer,
    pub computer: Running,
    pub snapshot: Snapshot,
    pub report: Report,
    /// Since the machine last started.
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub notice: Vec<u8>,
    /// Which buffers each frame runs, given how many there are.
    pub schedule: Box<dyn FnMut(usize) -> Vec<usize>>,
    inserted: u32,
}

impl Rig {
    pub fn new(design: Computer) -> Self {
        let graph = cards::graph(&design).unwrap_or_else(|error| panic!("{error}"));
        let snapshot = Snapshot::new(&design, &graph);
        let (computer, schedule) = (Running::new(&GPU, graph).unwrap(), Box::new(|count| (0..count).collect()));
        let (report, output, errors, notice) = Default::default();
        Self { design, computer, snapshot, report, output, errors, notice, schedule, inserted: 0 }
    }

    pub fn settings(&self) -> Settings {
        Settings { cores: self.design.cores, ..Settings::default() }
    }

    pub fn frame(&mut self) {
        let order = (self.schedule)(self.computer.host.graph().buffers.len());
        self.frame_in_order(&order);
    }

    fn frame_in_order(&mut self, order: &[usize]) {
        let report = self.computer.advance_in_order(1, order).unwrap();
        if report.session != self.report.session {
            (self.output, self.errors, self.notice) = Default::default();
        }
        self.output.extend(&report.output);
        self.errors.extend(&report.errors);
        self.notice.extend(&report.notice);
        self.report = report;
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        for _ in 0..20_000 {
            self.frame();
            if holds(self) {
                return;
            }
        }
        panic!("the computer never got there: {:?}", self.report);
    }

    /// Waits for the computer to start the cartridge, and holds it before its first step.
    pub fn insert(&mut self, cartridge: &Cartridge) {
        // Sizes mean nothing to a running computer, and make the same deck a new cartridge.
        self.inserted += 1;
        let cartridge = Cartridge { settings: cartridge.settings | (self.inserted % 2) << 16, ..cartridge.clone() };
        let session = self.report.session;
        self.computer.link.limit_steps(Some(0));
        self.computer.insert(&cartridge.to_picture().unwrap());
        self.until(|rig| {
            let [control] = rig.computer.host.read(["control"]).unwrap();
            let field = |name| rig.computer.host.graph().region("control").1.field(&control, name);
            rig.report.session != session && field("session") == rig.report.session && field("loaded") != 0
        });
    }

    pub fn play_on(&mut self, max_steps: Option<u64>) {
        self.computer.link.limit_steps(max_steps);
        // The report of the old limit may still be on its way.
        for _ in 0..2 {
            let all: Vec<usize> = (0..self.computer.host.graph().buffers.len()).collect();
            self.frame_in_order(&all);
        }
        self.until(|rig| matches!(rig.report.state, State::Halted | State::Error | State::Limit));
    }

    pub fn play(&mut self, cartridge: &Cartridge, input: &[u8], max_steps: Option<u64>) {
        self.insert(cartridge);
        self.computer.link.send_input(input);
        self.computer.link.end_input();
        self.play_on(max_steps);
    }

    /// With fused operations, and dice of seed 0.
    pub fn play_program(&mut self, program: &Program, input: &[u8]) {
        self.play(&cards::cartridge(program, self.settings(), Some(0)), input, None);
    }

    pub fn words(&self, region: &str) -> Vec<u32> {
        let [words] = self.computer.host.read([region]).unwrap();
        words
    }

    pub fn core(&self, number: u32) -> Core {
        self.snapshot.core(&self.words("core"), number)
    }

    pub fn states(&self) -> Vec<CardState> {
        let [cores, memory] = self.computer.host.read(["core", "memory"]).unwrap();
        (0..self.design.cores.unwrap_or(1)).map(|number| self.snapshot.state(&cores, &memory, number)).collect()
    }

    pub fn message(&self) -> &str {
        self.report.message.as_deref().unwrap_or_default()
    }
}
