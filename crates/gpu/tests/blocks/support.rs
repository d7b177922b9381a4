//! The analysis under test, with probes that read it as a machine does.

use topdeck_piet::{Codels, Flaw, Picture, UnknownColours};
use topdeck_shader::blocks::Capacity;
use topdeck_shader::piet::PietDesign;
use topdeck_shader::{Buffer, Design, Encoding, Graph, Pass, Rect, Region, RegionId, Role};

use super::oracle::{Answer, answers};

pub type Rig = crate::rig::Rig<Capacity>;

/// The buffers that a frame runs. The machine stays still.
pub const ANALYSIS: [&str; 3] = ["program", "survey", "blocks"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub serial: u32,
    pub refusal: Option<String>,
    pub ready: bool,
    pub size: (u32, u32),
    pub codel_size: u32,
    pub unknown_colours: bool,
}

impl Rig {
    pub fn analysing(capacity: Capacity, encoding: Encoding) -> Self {
        let mut computer = PietDesign::default();
        (computer.capacity, computer.devices.encoding, computer.devices.visible) = (capacity, encoding, false);
        let mut graph = computer.graph().unwrap();
        graph.buffers.iter_mut().filter(|it| !ANALYSIS.contains(&it.name.as_str())).for_each(|it| it.passes.clear());
        // The analysis must be right for blocks of any shape and colour, also in pictures that would be refused.
        let least_square = |count| format!("const SURVEY_LEAST_SQUARE = {count}u;");
        graph.wgsl = graph.wgsl.replace(&least_square(Flaw::LEAST_SQUARE), &least_square(1 << 30));
        graph.wgsl = graph.wgsl.replace("survey_has_foreign_colours(found)", "false");
        graph.wgsl += include_str!("probe.wgsl");
        add_probe(&mut graph, "probe_status", 2);
        add_probe(&mut graph, "probe_codels", 2 * capacity.codels);
        let mut rig = Self::of_graph(capacity, graph);
        let order = rig.indices(&ANALYSIS);
        rig.schedule = Box::new(move |_| order.clone());
        rig
    }

    pub fn indices(&self, names: &[&str]) -> Vec<usize> {
        names.iter().map(|name| self.graph().buffers.iter().position(|it| it.name == *name).unwrap()).collect()
    }

    pub fn run(&mut self, names: &[&str]) {
        let order = self.indices(names);
        self.computer.host.run(order);
    }

    /// Runs frames with no link and no report.
    pub fn analyse(&mut self, frames: u32) {
        for _ in 0..frames {
            let order = (self.schedule)(ANALYSIS.len());
            self.computer.host.run(order);
        }
    }

    pub fn status(&mut self) -> Status {
        let [serial, message, detail, ready, width, height, codel_size, unknown, ..] = self.probe("probe_status")[..]
        else {
            panic!("the status has eight words");
        };
        let text = (message != 0).then(|| &self.graph().messages[&message]);
        let refusal = text.map(|text| text.replace("{detail}", &detail.to_string()));
        Status { serial, refusal, ready: ready != 0, size: (width, height), codel_size, unknown_colours: unknown != 0 }
    }

    /// Inserts a picture other than the last, and returns how many frames pass until it is ready or refused.
    #[track_caller]
    pub fn arrive(&mut self, pixels: &Picture) -> u32 {
        let before = self.status().serial;
        self.show(pixels);
        let has_arrived = |_: &u32| {
            self.analyse(1);
            ![0, before].contains(&self.status().serial)
        };
        (1..1000).find(has_arrived).expect("the picture arrives")
    }

    /// Analyses a picture, compares everything with the CPU, and returns the frames taken.
    #[track_caller]
    pub fn check(&mut self, name: &str, pixels: &Picture) -> u32 {
        let frames = self.arrive(pixels);
        assert_eq!(self.status().refusal, None, "{name}");
        self.assert_holds(name, pixels);
        frames
    }

    #[track_caller]
    pub fn assert_holds(&mut self, name: &str, pixels: &Picture) {
        let codels = Codels::from_pixels(pixels, None).unwrap();
        let status = self.status();
        let expected = Status {
            ready: true,
            size: (codels.width(), codels.height()),
            codel_size: codels.codel_size() as u32,
            unknown_colours: UnknownColours::find(pixels).is_some(),
            ..status.clone()
        };
        assert_eq!(status, expected, "{name}");
        let words = self.probe("probe_codels");
        for ((at, expected), words) in codels.all().zip(answers(&codels)).zip(words.as_chunks::<8>().0) {
            let [low, middle, high, colour, around @ ..] = words.map(|word| word >> 22);
            let exits = words.map(|word| (word & 0x7FF, word >> 11 & 0x7FF));
            let found = Answer { colour, size: low | middle << 10 | high << 20, exits, around };
            assert_eq!(found, expected, "{name}, at {at:?}");
        }
    }

    fn probe(&mut self, name: &'static str) -> Vec<u32> {
        self.run(&[name]);
        self.words(RegionId::new(name))
    }
}

/// Adds a buffer of `quads` that the WGSL function `name` fills.
fn add_probe(graph: &mut Graph, name: &'static str, quads: u32) {
    let side = if graph.encoding == Encoding::Rgba8 { 2 } else { 1 };
    let columns = quads.isqrt().next_power_of_two();
    let rect = Rect { x: 0, y: 0, width: columns * side, height: quads.div_ceil(columns) * side };
    let entry = format!("{name}_pass");
    graph.wgsl += &format!(
        "@fragment fn {entry}(@builtin(position) position: vec4f) -> @location(0) StateTexel {{
            let texel = vec2u(position.xy);
            return store_quad({name}(texel.x / {side}u + texel.y / {side}u * {columns}u), texel);
        }}"
    );
    let place = |word: u32| if side == 1 { word } else { word / 4 * 2 + word % 2 + word / 2 % 2 * rect.width };
    let row_order = (0..columns * 4).map(place).collect();
    graph.buffers.push(Buffer {
        name: name.into(),
        binding: 100 + graph.buffers.len() as u32,
        width: rect.width,
        height: rect.height,
        passes: vec![Pass { entry, software_entry: None, rect, role: Role::Device, patches: None, parts: Vec::new() }],
        regions: vec![Region { id: RegionId::new(name), rect, row_order, row_words: columns * 4 }],
    });
}
