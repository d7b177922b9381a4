//! The devices that every machine shares, and how they join a machine to make a graph.

mod font;
pub mod keyboard;
mod loading;
mod machine;
pub(crate) mod rom;

use std::collections::BTreeMap;

pub(crate) use loading::Loading;
pub(crate) use machine::{Machine, Panes};
use rom::Rom;

use crate::builder::{Builder, Plan};
use crate::picture::WORDS_A_ROW;
use crate::{Display, Encoding, Graph, GraphError, Input, Picture, PictureSlot, Rect, cartridge, link, validate};

pub const TERMINAL_COLUMNS: u32 = 80;
pub const TERMINAL_ROWS: u32 = 24;
pub const SCREEN_COLUMNS: u32 = 144;
const SCREEN_ROWS: u32 = 43;
const SOURCE_COLUMNS: u32 = 55;
/// In font pixels.
const WIDTH: u32 = SCREEN_COLUMNS * 8;
const HEIGHT: u32 = KEYBOARD.y + KEYBOARD.height + 12;
const KEYBOARD: Rect = Rect { x: 18, y: SCREEN_ROWS * 16, width: WIDTH - 2 * 18, height: 240 };

/// How many characters the terminal draws in a frame. With its record, that is 128 quads.
const STROKES: u32 = 124;

pub(crate) const NO_WORLD: &str = include_str!("../../wgsl/world/none.wgsl");

const SHADERS: [&str; 13] = [
    NO_WORLD,
    include_str!("../../wgsl/devices/machine.wgsl"),
    include_str!("../../wgsl/devices/drive.wgsl"),
    include_str!("../../wgsl/devices/control.wgsl"),
    include_str!("../../wgsl/devices/input.wgsl"),
    include_str!("../../wgsl/devices/output.wgsl"),
    include_str!("../../wgsl/devices/port.wgsl"),
    include_str!("../../wgsl/devices/touch.wgsl"),
    include_str!("../../wgsl/devices/terminal.wgsl"),
    include_str!("../../wgsl/console/font.wgsl"),
    include_str!("../../wgsl/console/cells.wgsl"),
    include_str!("../../wgsl/console/screen.wgsl"),
    include_str!("../../wgsl/console/display.wgsl"),
];

/// Each becomes a constant `TEXT_NAME`.
pub(crate) type Texts<'a> = &'a [(&'a str, &'a str)];

const LABELS: Texts = &[
    ("TITLE", "t o p d e c k"),
    ("OUTPUT", "OUTPUT"),
    ("INPUT", "INPUT"),
    ("NUMBER", "{line}"),
    ("RUNNING", "► RUNNING"),
    ("PAUSED", "□ PAUSED"),
    ("EDITING", "◆ EDITING"),
    ("WANTS_INPUT", "● WAITING FOR INPUT"),
    ("HALTED", "■ FINISHED"),
    ("LIMIT", "■ STEP LIMIT"),
    ("ERROR", "▲ ERROR"),
    ("FULL_SPEED", "speed: full"),
    ("SLOW_SPEED", "speed: {detail} steps/s"),
    ("SHELF_SLOT", "from the cartridge slot"),
    ("EMPTY_HINT", "Waiting for a program."),
    ("EDIT_HINT", "Keys go to the source. RUN starts the program."),
];

const MESSAGES: Texts = &[
    ("NOT_A_CARTRIDGE", "the picture is not a topdeck cartridge"),
    ("OTHER_VERSION", "the cartridge has format version {detail}, which this computer does not read"),
    ("DAMAGED", "the cartridge is damaged: its checksum is wrong (was the picture resized or recompressed?)"),
    ("OTHER_MACHINE", "the cartridge is meant for another machine"),
    ("SOURCE_TOO_LARGE", "the program is too large: this computer's memory ends after byte {detail} of the source"),
    (
        "CARTRIDGE_TOO_LARGE",
        "the program is too large: this computer's memory ends after byte {detail} of the cartridge",
    ),
];

/// The parameters of the devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Devices {
    pub encoding: Encoding,
    /// Whether to run the touch panel, the terminal and the screen. Without them only a host's link sees the machine.
    pub visible: bool,
    /// The longest source, a multiple of 16.
    pub source_bytes: u32,
    /// The sizes of the two rings, powers of two from 64 up.
    pub input_bytes: u32,
    pub output_bytes: u32,
}

impl Default for Devices {
    fn default() -> Self {
        let encoding = Encoding::default();
        Self { encoding, visible: true, source_bytes: 65_536, input_bytes: 1024, output_bytes: 4096 }
    }
}

pub(crate) fn require(holds: bool, rule: impl Into<String>) -> Result<(), GraphError> {
    if holds { Ok(()) } else { Err(GraphError::Parameter(rule.into())) }
}

/// The validated graph of `machine` with the devices.
pub(crate) fn assemble(machine: &(impl Machine + ?Sized)) -> Result<Graph, GraphError> {
    machine.check()?;
    let devices = machine.devices();
    let is_ring = |bytes: u32| bytes.is_power_of_two() && (64..=1 << 20).contains(&bytes);
    require(
        is_ring(devices.input_bytes) && is_ring(devices.output_bytes),
        "a ring is a power of two, 64 to 2²⁰ bytes",
    )?;
    let loading = machine.loading();
    let source_fits = devices.source_bytes.is_multiple_of(16) && (16..=1 << 24).contains(&devices.source_bytes);
    require(
        source_fits || loading == Loading::Picture,
        "the source memory is a multiple of 16 bytes, and at most 16 MiB",
    )?;

    let mut builder = Builder::new(devices.encoding);
    SHADERS.iter().chain(loading.shaders()).for_each(|shader| builder.include(shader));
    cartridge::declare_format(&mut builder);
    link::declare_layout(&mut builder);
    declare_sizes(&mut builder, machine, devices);
    machine.panes().declare(&mut builder);

    let mut rom = Rom::new(&mut builder);
    declare_texts(&mut builder, &mut rom, &[LABELS, &[("RUN_HINT", hint(machine))]].concat());
    // The machine's labels are among these, as the port may name one for its state.
    let messages = declare_texts(&mut builder, &mut rom, &[MESSAGES, machine.messages(), &machine.labels()].concat());
    let panel = keyboard::declare(&mut builder, &mut rom, KEYBOARD, loading == Loading::Source);
    let rom = rom.finish(&mut builder);
    let pictures = [Input::Rom, Input::Cartridge, Input::Camera, Input::Link].map(|input| PictureSlot {
        input,
        binding: builder.texture(&format!("picture_{input:?}").to_lowercase(), "texture_2d<f32>"),
        initial: if input == Input::Rom { rom.clone() } else { Picture::blank(1, 1) },
    });

    add_buffers(&mut builder, machine, devices);
    let (wgsl, buffers) = builder.finish();
    let display = Display { entry: "draw_console".into(), width: WIDTH, height: HEIGHT };
    let display = devices.visible.then_some(display);
    let graph =
        Graph { encoding: devices.encoding, wgsl, pictures: pictures.into(), buffers, display, panel, messages };
    validate(&graph)?;
    Ok(graph)
}

fn hint(machine: &(impl Machine + ?Sized)) -> &'static str {
    match machine.loading() {
        Loading::Source => "Keys go to the program. EDIT changes it, and NEW starts a blank one.",
        _ if machine.takes_lines() => "ENTER sends a line to the program.",
        _ => "Keys go to the program.",
    }
}

fn declare_sizes(builder: &mut Builder, machine: &(impl Machine + ?Sized), devices: Devices) {
    builder.constants(&[
        ("MACHINE_ID", u32::from_le_bytes(machine.id())),
        ("HAS_CONSOLE", devices.visible.into()),
        ("SOURCE_BYTES", devices.source_bytes),
        ("INPUT_BYTES", devices.input_bytes),
        ("OUTPUT_BYTES", devices.output_bytes),
        ("WORDS_A_ROW", WORDS_A_ROW),
        ("TAKES_PICTURES", (machine.loading() == Loading::Picture).into()),
        ("TAKES_LINES", machine.takes_lines().into()),
        ("STROKES", STROKES),
        ("TERMINAL_COLUMNS", TERMINAL_COLUMNS),
        ("TERMINAL_ROWS", TERMINAL_ROWS),
        ("SOURCE_COLUMNS", SOURCE_COLUMNS),
        ("SOURCE_ROWS", TERMINAL_ROWS),
        ("SCREEN_COLUMNS", SCREEN_COLUMNS),
        ("CONSOLE_WIDTH", WIDTH),
        ("CONSOLE_HEIGHT", HEIGHT),
    ]);
}

/// Returns the texts by their place in the ROM.
pub(crate) fn declare_texts(builder: &mut Builder, rom: &mut Rom, texts: Texts) -> BTreeMap<u32, String> {
    let declare = |&(name, text): &(&str, &str)| {
        let text = text.replace("{first}", "{line}").replace("{second}", "{column}");
        let place = rom.text(&text);
        builder.constants(&[(&format!("TEXT_{name}"), place)]);
        (place, text)
    };
    texts.iter().map(declare).collect()
}

/// In the order that takes a touch to the screen within one frame.
fn add_buffers(builder: &mut Builder, machine: &(impl Machine + ?Sized), devices: Devices) {
    let add_visible = |builder: &mut Builder, name, plan: &mut Plan| {
        if !devices.visible {
            plan.switch_off();
        }
        builder.buffer(name, plan);
    };

    let mut touch = Plan::default();
    touch.region("tile_cover", keyboard::TILES).device("cover_tiles", "tile_cover");
    touch.region("slot_cover", keyboard::SLOTS).device("cover_slots", "slot_cover");
    touch.record("touch", 1).device("debounce", "touch");
    add_visible(builder, "touch", &mut touch);

    let program = loading::program_plan(builder, machine, devices);
    builder.buffer("program", &program);

    let mut output = Plan::default();
    output.record("output", devices.output_bytes / 16);
    machine.add_buffers(builder, output);

    builder.buffer("port", Plan::default().record("port", 0).device("report", "port"));

    let mut terminal = Plan::default();
    terminal.record("terminal", STROKES).device("read_output", "terminal");
    terminal.region("terminal_cells", TERMINAL_COLUMNS * TERMINAL_ROWS / 4).device("draw_strokes", "terminal_cells");
    add_visible(builder, "terminal", &mut terminal);

    let mut screen = Plan::default();
    if machine.loading() == Loading::Source {
        screen.region("source_rows", TERMINAL_ROWS + 1).device("find_rows", "source_rows");
    }
    machine.view(builder, &mut screen);
    screen.region("screen", SCREEN_COLUMNS * SCREEN_ROWS).device("compose", "screen");
    add_visible(builder, "screen", &mut screen);
}
