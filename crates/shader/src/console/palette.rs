//! The console's colours, with which the ROM starts.

use crate::builder::Builder;

/// The terminal's sixteen colours.
const ANSI: [u32; 16] = [
    0x0B0F14, 0xE0565B, 0x58C26B, 0xD9B23F, 0x4F8FE8, 0xB878DC, 0x3FB6BF, 0xC3CAD4, // Normal
    0x66717F, 0xFF8085, 0x86F29A, 0xFFDC6B, 0x82B8FF, 0xF09BFF, 0x72E4EC, 0xFFFFFF, // Bright
];

/// The console's own colours, which follow.
const OWN: [(&str, u32); 12] = [
    ("PAPER", 0x0B0F14),
    ("INK", 0xDDF2E0),
    ("DIM", 0x76859A),
    ("FAINT", 0x2F3B4B),
    ("ACCENT", 0xFFB43C),
    ("ALARM", 0xFF6B6B),
    ("BIT_OFF", 0x1B222C),
    ("BIT_ON", 0xFFFFFF),
    ("CASE", 0x262C38),
    ("RIM", 0x454F62),
    ("LABEL", 0xA3B0C4),
    ("LEGEND", 0xF2F5FA),
];

/// The colours of key caps, which come last.
#[derive(Clone, Copy)]
pub enum Colour {
    Plain = (ANSI.len() + OWN.len()) as isize,
    ControlKey,
    CommandKey,
    RunKey,
}

const CAPS: [u32; 4] = [0x475164, 0x384153, 0x24707E, 0x2C7D4B];

pub fn declare(builder: &mut Builder) {
    for ((name, _), index) in OWN.iter().zip(ANSI.len() as u32..) {
        builder.constant(&format!("COLOUR_{name}"), index);
    }
    builder.constants(&[("COLOUR_BRIGHT_YELLOW", 11), ("COLOUR_BRIGHT_MAGENTA", 13), ("COLOUR_BRIGHT_CYAN", 14)]);
    let colours = ANSI.into_iter().chain(OWN.map(|(_, colour)| colour)).chain(CAPS);
    builder.table("ROM_PALETTE", &colours.map(|rgb| (rgb << 8 | 0xFF).swap_bytes()).collect::<Vec<_>>());
}
