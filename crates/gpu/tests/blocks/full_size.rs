//! The largest pictures. These print the frames and passes that they take.

use std::time::Instant;

use topdeck_gpu::Colours;
use topdeck_piet::Picture;
use topdeck_shader::Encoding;
use topdeck_shader::blocks::Capacity;

use super::shapes::families;
use super::support::Rig;

/// Counts every pass of the analysis in every frame, whether it is small, idle or at work.
fn passes_taken(rig: &mut Rig, name: &str, pixels: &Picture) -> usize {
    let frames = rig.check(name, pixels) as usize;
    let buffers = rig.graph().buffers.iter().filter(|buffer| ["survey", "blocks"].contains(&buffer.name.as_str()));
    let passes = frames * buffers.map(|buffer| buffer.passes.len()).sum::<usize>();
    println!("{name}, {}×{} pixels: {frames} frames, {passes} passes", pixels.width, pixels.height);
    passes
}

fn print_idle_time(rig: &mut Rig) {
    let start = Instant::now();
    rig.analyse(32);
    assert!(rig.status().ready);
    println!("an idle frame takes {:.2?}", start.elapsed() / 32);
}

#[test]
#[ignore = "takes a minute without a GPU"]
fn every_512_square_picture_is_ready_within_400_passes() {
    let rig = &mut Rig::analysing(Capacity { side: 2048, codels: 512 * 512 }, Encoding::Rgba32Uint);
    for (name, codels) in families(512, 512, 1) {
        assert!(passes_taken(rig, name, &codels.to_pixels(1)) <= 400);
    }
    rig.colours = Colours::Linearised;
    let (name, codels) = families(512, 512, 2).swap_remove(2);
    assert!(passes_taken(rig, name, &codels.to_pixels(4)) <= 400);
    print_idle_time(rig);
}

#[test]
#[ignore = "takes a minute without a GPU"]
fn a_409_by_1163_picture_fits_both_encodings() {
    for encoding in Encoding::ALL {
        let rig = &mut Rig::analysing(Capacity { side: 2048, codels: 409 * 1163 }, encoding);
        let (name, codels) = families(409, 1163, 3).swap_remove(2);
        assert!(passes_taken(rig, name, &codels.to_pixels(1)) <= 400);
    }
}

#[test]
#[ignore = "takes a minute without a GPU"]
fn the_largest_capacity_holds_the_largest_blocks_and_places() {
    let rig = &mut Rig::analysing(Capacity::most(Encoding::Rgba32Uint), Encoding::Rgba32Uint);
    for (width, height, wanted) in [(2048, 1023, "sponge"), (1023, 2048, "one block but for a corner")] {
        let (name, codels) = families(width, height, 4).into_iter().find(|(name, _)| *name == wanted).unwrap();
        assert!(passes_taken(rig, name, &codels.to_pixels(1)) <= 400);
    }
}
