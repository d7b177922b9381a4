//! How a program gets into a machine.

use super::records::{Cartridge, Control, Drive, Input};
use super::{Devices, Interface, Machine, SOURCE};
use crate::builder::{Builder, Plan, list, record};
use crate::{Packed, Record, cartridge};

shader_constants! {
    /// The checksum adds up chunks, then groups of chunks, then the groups.
    const CHUNK_WORDS: u32 = 128;
    const SUM_GROUPS: u32 = 64;
    /// A node of the editor's outline sums up so many of the level below.
    const FAN: u32 = 32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loading {
    /// Text from a cartridge, which the console can edit.
    Source,
    /// Bytes from a cartridge.
    Cartridge,
    /// A plain picture, which the machine's own passes watch and judge.
    Picture,
}

impl Loading {
    pub(super) fn shaders(self) -> &'static [&'static str] {
        const CARTRIDGE: &str = include_str!("../../wgsl/devices/cartridge.wgsl");
        const NO_EDITOR: &str = include_str!("../../wgsl/devices/no_editor.wgsl");
        match self {
            Self::Source => &[
                CARTRIDGE,
                include_str!("../../wgsl/devices/editor.wgsl"),
                include_str!("../../wgsl/devices/outline.wgsl"),
                include_str!("../../wgsl/console/source.wgsl"),
            ],
            Self::Cartridge => &[CARTRIDGE, NO_EDITOR],
            Self::Picture => &[include_str!("../../wgsl/devices/arrival.wgsl"), NO_EDITOR],
        }
    }
}

/// Adds the drive, the loader, the control, the input buffer and the editor. They share a buffer, so each pass sees what
/// the one before did in the same frame.
pub(super) fn add_buffer(builder: &mut Builder, machine: &(impl Machine + ?Sized), face: Interface, devices: Devices) {
    let (mut plan, source) = (Plan::default(), SOURCE.list(devices.source_bytes / 16));
    builder.constants(SHADER_CONSTANTS);
    plan.load("choose_picture", record::<Drive>());
    if face.loading != Loading::Picture {
        let words = cartridge::words_needed(devices.source_bytes as usize, face.folded_words as usize);
        let words = words.min(cartridge::MAX_WORDS) as u32;
        builder.constant("CARTRIDGE_WORDS", words);
        plan.load("read_header", record::<Cartridge>());
        plan.load("sum_chunks", list("chunk_sums", words.div_ceil(CHUNK_WORDS)));
        plan.load("sum_groups", list("group_sums", SUM_GROUPS));
    }
    machine.inspect(builder, &mut plan);
    let control = Control::REGION.grid(Control::LAYOUT.quads().next_power_of_two(), 1);
    plan.device("run_control", control).beside("take_input", Input::REGION.list(devices.input_bytes / 16));
    match face.loading {
        Loading::Source => add_outline(builder, plan.device("edit_source", source), devices.source_bytes),
        Loading::Cartridge => _ = plan.load("copy_source", source),
        Loading::Picture => {}
    }
    machine.prepare(builder, &mut plan);
    builder.buffer("program", &plan);
}

/// The top level is the first that one loop can cover.
fn add_outline(builder: &mut Builder, plan: &mut Plan, source_bytes: u32) {
    let levels = std::iter::successors(Some(source_bytes.div_ceil(FAN)), |&n| (n > FAN).then(|| n.div_ceil(FAN)));
    let levels: Vec<u32> = levels.collect();
    builder.constant("OUTLINE_LEVELS", levels.len() as u32);
    for _ in &levels {
        plan.device("summarise", list("outline", levels.iter().sum()));
    }
}
