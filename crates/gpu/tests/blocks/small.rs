//! Small pictures. Compiling shaders takes longer than running them, so each encoding has one rig for all cases.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_gpu::Colours;
use topdeck_piet::{Codels, Colour, Picture};
use topdeck_shader::blocks::Capacity;
use topdeck_shader::{Encoding, brainfuck};

use super::shapes::{families, noise};
use super::support::{ANALYSIS, Rig};

const CAPACITY: Capacity = Capacity { side: 130, codels: 2048 };

/// How long a new picture of the old one's size may go unnoticed.
const SWEEP_FRAMES: u32 = 32;

#[test]
fn blocks_equal_the_cpus_in_rgba32uint() {
    let rig = &mut Rig::analysing(CAPACITY, Encoding::Rgba32Uint);
    boots_from_garbage(rig);
    every_family(rig, &[(64, 32), (45, 45), (15, 129), (7, 6)]);
    random_pictures(rig, 80);
    thin_pictures(rig);
    codel_sizes(rig);
    unknown_colours_and_srgb(rig);
    one_changed_pixel_is_noticed(rig);
    pictures_that_are_too_large(rig);
    cartridges_are_not_taken_for_piet(rig);
    any_order_of_buffers(rig);
}

#[test]
fn blocks_equal_the_cpus_in_rgba8() {
    let rig = &mut Rig::analysing(Capacity { codels: 512, ..CAPACITY }, Encoding::Rgba8);
    boots_from_garbage(rig);
    every_family(rig, &[(32, 16)]);
    unknown_colours_and_srgb(rig);
    any_order_of_buffers(rig);
}

fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn paint(pixels: &mut Picture, x: u32, y: u32, rgb: [u8; 3]) {
    pixels.rgba[(y * pixels.width + x) as usize * 4..][..3].copy_from_slice(&rgb);
}

/// The frames from the survey of a picture to its blocks, as the documentation gives them.
fn frames_for(width: u32, height: u32) -> u32 {
    2 * (2 * width * height).next_power_of_two().ilog2().div_ceil(2) + 4
}

fn boots_from_garbage(rig: &mut Rig) {
    let rng = &mut seeded(1);
    rig.scramble(1);
    assert!(!rig.status().ready);
    rig.run(&["blocks"; 8]);
    rig.analyse(8);
    let status = rig.status();
    assert_eq!((status.serial, status.refusal, status.ready), (0, None, false), "with an empty slot");

    let pixels = noise(20, 20, 0.7, rng).to_pixels(2);
    rig.check("the first picture", &pixels);
    rig.scramble(2);
    rig.check("a picture that was there at the start", &pixels);
}

fn every_family(rig: &mut Rig, sizes: &[(u32, u32)]) {
    for &(width, height) in sizes {
        for (index, (name, codels)) in families(width, height, 2).into_iter().enumerate() {
            let frames = rig.check(&format!("{name}, {width}×{height}"), &codels.to_pixels(1));
            let unnoticed = if index == 0 { 0 } else { SWEEP_FRAMES };
            assert!(frames <= frames_for(width, height) + unnoticed, "{name} took {frames} frames");
        }
    }
}

fn random_pictures(rig: &mut Rig, count: u64) {
    for seed in 0..count {
        let rng = &mut seeded(seed);
        let (width, height, share) = (rng.random_range(5..46), rng.random_range(2..46), rng.random_range(0.4..0.95));
        rig.check(&format!("seed {seed}"), &noise(width, height, share, rng).to_pixels(1));
    }
}

fn thin_pictures(rig: &mut Rig) {
    for (width, height) in [(1, 1), (2, 1), (1, 2), (128, 1), (1, 128), (130, 2), (2, 3), (3, 3)] {
        let name = format!("{width}×{height}");
        rig.check(&name, &Codels::from_fn(width, height, |_, _| Colour::ALL[5]).to_pixels(1));
        let stripes = Codels::from_fn(width, height, |x, y| Colour::ALL[(x + y).isqrt() as usize]);
        rig.check(&name, &stripes.to_pixels(1));
    }
}

fn codel_sizes(rig: &mut Rig) {
    let rng = &mut seeded(3);
    for size in [2, 3, 5, 12, 16, 17, 32, 43] {
        rig.check(&format!("codels of {size}"), &noise(130 / size, 60 / size, 0.5, rng).to_pixels(size));
        assert_eq!(rig.status().codel_size, size);
    }
    // A single boundary, before, on and after the edge of a tile, and at the ends.
    for (at, size) in [(15, 3), (16, 16), (17, 1), (32, 16), (30, 6), (1, 1), (47, 1)] {
        for upright in [false, true] {
            let colour = |x, y| Colour::ALL[usize::from(if upright { x } else { y } < at)];
            let (width, height) = if upright { (48, 96) } else { (96, 48) };
            let pixels = Codels::from_fn(width, height, colour).to_pixels(1);
            if size == 1 {
                rig.arrive(&pixels);
                assert!(rig.status().refusal.is_some(), "a boundary at {at} leaves too many codels");
            } else {
                rig.check(&format!("a boundary at {at}"), &pixels);
                assert_eq!(rig.status().codel_size, size);
            }
        }
    }
}

fn unknown_colours_and_srgb(rig: &mut Rig) {
    // Decoded, E1 looks like a plain C0; and a plain 86 or 87 is close to a decoded C0.
    let levels = [0, 0xC0, 0xFF, 1, 0x86, 0x87, 0xBF, 0xC1, 0xE1, 0xFE];
    let mut mixtures = Picture { width: 50, height: 10, rgba: Vec::new() };
    mixtures.rgba.extend((0..500).flat_map(|at| [levels[at % 10], levels[at / 10 % 10], levels[at / 100 * 2], 255]));
    let known = noise(11, 9, 0.3, &mut seeded(4)).to_pixels(4);
    let mut blemished = Codels::from_fn(3, 2, |x, _| Colour::ALL[17 + x as usize]).to_pixels(6);
    paint(&mut blemished, 7, 5, [0xC0; 3]);
    blemished.rgba[43] = 0;
    let mut almost_black = Codels::from_fn(5, 3, |_, _| Colour::BLACK).to_pixels(1);
    paint(&mut almost_black, 4, 2, [0, 1, 0]);

    for colours in [Colours::Linearised, Colours::Raw] {
        rig.colours = colours;
        for (name, pixels) in [("mixtures", &mixtures), ("known", &known), ("01", &almost_black), ("grey", &blemished)]
        {
            rig.check(&format!("{name}, {colours:?}"), pixels);
        }
        assert_eq!(rig.status().codel_size, 6, "an unknown colour beside white is no boundary");
    }
}

fn one_changed_pixel_is_noticed(rig: &mut Rig) {
    let mut pixels = Codels::from_fn(13, 13, |x, y| if x == y { Colour::BLACK } else { Colour::WHITE }).to_pixels(10);
    rig.check("unchanged", &pixels);
    let before = rig.status();
    for _ in 0..2 * SWEEP_FRAMES {
        rig.analyse(1);
        assert_eq!(rig.status(), before, "a picture that stays is left alone");
    }
    rig.assert_holds("after idle frames", &pixels);
    for (x, y) in [(129, 0), (0, 129), (128, 112), (64, 15), (119, 129)] {
        paint(&mut pixels, x, y, [0xFF, 0xFF, 0xFE]);
        let frames = rig.check(&format!("a change at ({x}, {y})"), &pixels);
        assert!(frames <= SWEEP_FRAMES + frames_for(13, 13), "{frames} frames");
    }
}

fn pictures_that_are_too_large(rig: &mut Rig) {
    let rng = &mut seeded(5);
    let largest = noise(64, 32, 0.7, rng).to_pixels(2);
    rig.check("the largest", &largest);
    for (width, height, limit) in
        [(131, 2, "130 pixels a side"), (2, 131, "130 pixels a side"), (50, 41, "2048 codels")]
    {
        rig.arrive(&noise(width, height, 0.5, rng).to_pixels(1));
        assert_eq!(rig.status().refusal, Some(format!("the picture is too large: this computer takes up to {limit}")));
        rig.analyse(4);
        rig.assert_holds("the picture before a refused one", &largest);
    }
    rig.check("the largest again", &largest);
}

fn cartridges_are_not_taken_for_piet(rig: &mut Rig) {
    let cartridge = brainfuck::source_cartridge(b"+[.+]", Default::default()).to_picture().unwrap();
    for (colours, picture) in [(Colours::Linearised, cartridge.flipped()), (Colours::Raw, cartridge)] {
        rig.colours = colours;
        rig.arrive(&picture);
        assert_eq!(rig.status().refusal.unwrap(), "the cartridge is meant for another machine");
    }
    let magenta_and_green = Codels::from_fn(9, 1, |x, _| Colour::ALL[[16, 7, 18][x as usize % 3]]);
    rig.check("a program that starts like the marker", &magenta_and_green.to_pixels(1));
}

/// Buffers are shuffled, doubled and skipped, and each picture comes while another is half done.
fn any_order_of_buffers(rig: &mut Rig) {
    let (mut order, buffers) = (seeded(6), rig.indices(&ANALYSIS));
    rig.schedule =
        Box::new(move |_| (0..order.random_range(0..6)).map(|_| *buffers.choose(&mut order).unwrap()).collect());
    let rng = &mut seeded(7);
    for trial in 0..12 {
        let [wanted, other] = [21, 21 + trial % 2].map(|width| noise(width, 20, 0.7, rng).to_pixels(1));
        for pixels in [&wanted, &other] {
            rig.show(pixels);
            rig.analyse(trial * 2);
        }
        rig.show(&wanted);
        rig.run(&["program", "survey"].repeat(6));
        while rig.status().serial == 0 {
            rig.analyse(1);
        }
        rig.assert_holds(&format!("trial {trial}"), &wanted);
    }
}
