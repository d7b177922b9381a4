//! A computer at work: a host with its link and its clock.

use std::time::{Instant, SystemTime};

use topdeck_shader::{Graph, Input, Link, Picture, Report, Role};

use crate::{Colours, Gpu, GpuError, Host};

/// Unless a run keeps real time, frames count as this long whatever they take, so that a run is the same on any adapter.
const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// The work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub frames: u64,
    pub rounds: u64,
    pub passes: u64,
    pub texels: u64,
}

/// A computer at work.
pub struct Running {
    pub host: Host,
    pub link: Link,
    counts: Counts,
    /// When the clock read 0, if it keeps real time.
    start: Option<Instant>,
}

impl Running {
    /// Boots the computer with an empty slot.
    pub fn new(gpu: &Gpu, graph: Graph) -> Result<Self, GpuError> {
        Ok(Self { host: Host::new(gpu, graph)?, link: Link::default(), counts: Counts::default(), start: None })
    }

    /// Makes the computer's clock a true one, and tells it the date. Call it before the first frame.
    pub fn keep_real_time(&mut self) {
        let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.link.surroundings.date = date.as_secs() as u32;
        self.link.surroundings.date_milliseconds = date.subsec_millis();
        self.start = Some(Instant::now());
    }

    /// Puts a picture in the cartridge slot.
    pub fn insert(&mut self, cartridge: &Picture) {
        self.host.set_picture(Input::Cartridge, cartridge, Colours::Raw);
    }

    /// Runs `frames` frames, but at least one, and reports.
    pub fn advance(&mut self, frames: u32) -> Result<Report, GpuError> {
        let order: Vec<usize> = (0..self.host.graph().buffers.len()).collect();
        self.advance_in_order(frames, &order)
    }

    /// The same, with each frame running the buffers in `order`, which may repeat some and leave others out.
    pub fn advance_in_order(&mut self, frames: u32, order: &[usize]) -> Result<Report, GpuError> {
        self.host.set_picture(Input::Link, &self.link.picture(), Colours::Raw);
        for _ in 1..frames {
            self.begin_frame(order);
            self.host.run(order.iter().copied());
        }
        self.begin_frame(order);
        let regions = self.host.run_and_read(order.iter().copied(), Link::REGIONS)?;
        Ok(self.link.receive(self.host.graph(), &regions))
    }

    fn begin_frame(&mut self, order: &[usize]) {
        let passes = order.iter().flat_map(|&buffer| &self.host.graph().buffers[buffer].passes);
        self.counts.frames += 1;
        for pass in passes.filter(|pass| self.host.runs(pass)) {
            self.counts.rounds += u64::from(pass.role == Role::Tick);
            self.counts.passes += 1;
            self.counts.texels += pass.rect.area();
        }
        let seconds =
            self.start.map_or(self.counts.frames as f64 * FRAME_SECONDS, |start| start.elapsed().as_secs_f64());
        self.host.set_clock(seconds as f32);
    }

    /// Of all frames so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }
}
