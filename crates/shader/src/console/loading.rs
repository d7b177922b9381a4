//! How a program gets into a machine.

use super::{Devices, Machine};
use crate::builder::{Builder, Plan};
use crate::cartridge;

/// The checksum adds up chunks, then groups of chunks, then the groups.
const CHUNK_WORDS: u32 = 128;
const SUM_GROUPS: u32 = 64;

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

/// The drive, the loader, the control, the input buffer and the editor. They share a buffer, so each sees what the one
/// before did in the same frame.
pub(super) fn program_plan(builder: &mut Builder, machine: &(impl Machine + ?Sized), devices: Devices) -> Plan {
    let loading = machine.loading();
    let mut plan = Plan::default();
    plan.record("drive", 0).device("choose_picture", "drive");
    if loading != Loading::Picture {
        let words = cartridge::words_needed(devices.source_bytes as usize, machine.folded_words() as usize);
        add_checksum(builder, &mut plan, words.min(cartridge::MAX_WORDS) as u32);
    }
    machine.watch(builder, &mut plan);
    plan.record("control", 0).device("run_control", "control");
    plan.record("input", 0).device("count_input", "input");
    plan.region("input_ring", devices.input_bytes / 16).device("fill_input", "input_ring");
    match loading {
        Loading::Source => add_editor(builder, &mut plan, devices.source_bytes),
        Loading::Cartridge => _ = plan.region("source", devices.source_bytes / 16).device("copy_source", "source"),
        Loading::Picture => {}
    }
    machine.prepare(builder, &mut plan);
    plan
}

fn add_checksum(builder: &mut Builder, plan: &mut Plan, words: u32) {
    builder.constants(&[("CARTRIDGE_WORDS", words), ("CHUNK_WORDS", CHUNK_WORDS), ("SUM_GROUPS", SUM_GROUPS)]);
    plan.record("cartridge", 0).device("read_header", "cartridge");
    plan.region("chunk_sums", words.div_ceil(CHUNK_WORDS)).device("sum_chunks", "chunk_sums");
    plan.region("group_sums", SUM_GROUPS).device("sum_groups", "group_sums");
}

fn add_editor(builder: &mut Builder, plan: &mut Plan, source_bytes: u32) {
    // Each level of the outline is a 32nd of the one below, up to one that a loop can cover.
    let levels = std::iter::successors(Some(source_bytes.div_ceil(32)), |&n| (n > 32).then(|| n.div_ceil(32)));
    let levels: Vec<u32> = levels.collect();
    builder.constants(&[("OUTLINE_LEVELS", levels.len() as u32)]);
    plan.region("source", source_bytes / 16).device("edit_source", "source");
    plan.region("outline", levels.iter().sum());
    for _ in &levels {
        plan.device("summarise", "outline");
    }
}
