//! Any computer under test. Each machine's `support` adds how it loads and checks a program.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_gpu::{Colours, Gpu, Running};
use topdeck_shader::console::{SCREEN, SCREEN_COLUMNS};
use topdeck_shader::{Design, Graph, Input, Picture, ReadBack, Record, RegionId, Report, State};

const MOST_LOOKS: u32 = 20_000;

pub struct Rig<D> {
    pub design: D,
    pub computer: Running,
    pub report: Report,
    /// The three streams, since the machine last started.
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub notice: Vec<u8>,
    /// Which buffers each frame runs, given how many there are.
    pub schedule: Box<dyn FnMut(usize) -> Vec<usize>>,
    pub frames_a_look: u32,
    /// How the pictures for the slot arrive.
    pub colours: Colours,
    /// How many have.
    pub pictures_shown: u32,
}

impl<D: Design> Rig<D> {
    pub fn new(design: D) -> Self {
        let graph = design.graph().unwrap();
        Self::of_graph(design, graph)
    }
}

impl<D> Rig<D> {
    pub fn of_graph(design: D, graph: Graph) -> Self {
        let gpu = Gpu::open().unwrap_or_else(|error| panic!("{error}"));
        Self {
            design,
            computer: Running::new(&gpu, graph).unwrap(),
            report: Report::default(),
            output: Vec::new(),
            errors: Vec::new(),
            notice: Vec::new(),
            schedule: Box::new(in_order),
            frames_a_look: 1,
            colours: Colours::Raw,
            pictures_shown: 0,
        }
    }

    pub fn graph(&self) -> &Graph {
        self.computer.host.graph()
    }

    /// Fills all state with garbage.
    pub fn scramble(&mut self, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        self.computer.host.scramble(|| random.random());
    }

    /// From now on, each frame runs the buffers in any order, and doubles or skips some.
    pub fn shuffle_buffers(&mut self, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        self.schedule = Box::new(move |count| {
            let mut order: Vec<usize> = (0..count).flat_map(|it| vec![it; random.random_range(0..3)]).collect();
            order.shuffle(&mut random);
            order
        });
    }

    /// Puts a picture in the slot.
    pub fn show(&mut self, picture: &Picture) {
        self.pictures_shown += 1;
        self.computer.host.set_picture(Input::Cartridge, picture, self.colours);
    }

    /// Runs so many frames, and then takes a report.
    pub fn frames(&mut self, count: u32) {
        let buffers = self.graph().buffers.len();
        let order = (self.schedule)(buffers);
        self.frames_in_order(count, &order);
    }

    pub fn frames_in_order(&mut self, count: u32, order: &[usize]) {
        let report = self.computer.advance_in_order(count, order).unwrap();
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
        for _ in 0..MOST_LOOKS {
            self.frames(self.frames_a_look);
            if holds(self) {
                return;
            }
        }
        panic!("the computer never got there: {:?}", self.report);
    }

    #[track_caller]
    pub fn run_to_end(&mut self) {
        self.until(|rig| matches!(rig.report.state, State::Halted | State::Error));
    }

    /// Waits for the computer to take the keys.
    pub fn press(&mut self, keys: &[u8]) {
        self.computer.link.press(keys);
        self.until(|rig| rig.computer.link.is_drained());
    }

    /// Sends all the input that there will be.
    pub fn feed(&mut self, input: &[u8]) {
        self.computer.link.send_input(input);
        self.computer.link.end_input();
    }

    pub fn words(&self, region: RegionId) -> Vec<u32> {
        let [words] = self.computer.host.read_regions([region]).unwrap();
        words
    }

    pub fn record<R: Record>(&self) -> R {
        self.computer.host.record().unwrap()
    }

    pub fn message(&self) -> &str {
        self.report.message.as_deref().unwrap_or_default()
    }

    /// The rows of the console's screen, with `?` for all but ASCII.
    pub fn screen(&self) -> Vec<String> {
        let character = |cell: &[u32]| if cell[0] < 128 { char::from(cell[0] as u8) } else { '?' };
        self.words(SCREEN)
            .chunks(SCREEN_COLUMNS as usize * 4)
            .map(|row| row.chunks(4).map(character).collect())
            .collect()
    }
}

pub fn in_order(buffers: usize) -> Vec<usize> {
    (0..buffers).collect()
}
