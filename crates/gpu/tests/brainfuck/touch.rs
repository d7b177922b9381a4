//! The touch panel, with fingers painted in its camera's picture.

use topdeck_gpu::Colours;
use topdeck_shader::{Encoding, Input, Picture, Rect, State};

use super::support::{Rig, small, visible};

/// Shows the camera a patch for some frames, each a 60th of a second.
fn cover(rig: &mut Rig, patch: Rect, frames: u32) {
    let panel = &rig.graph().panel;
    let mut camera = Picture::blank(panel.camera_width, panel.camera_height);
    for y in patch.y..patch.y + patch.height {
        let row = &mut camera.rgba[(y * camera.width + patch.x) as usize * 4..][..patch.width as usize * 4];
        row.fill(90);
    }
    rig.computer.host.set_picture(Input::Camera, &camera, Colours::Raw);
    rig.frames(frames);
}

fn finger_on(rig: &Rig, label: &str) -> Rect {
    let key = rig.graph().panel.keys.iter().find(|key| key.label == label).unwrap().rect;
    Rect { x: key.x + key.width / 2 - 3, y: key.y + 3, width: 6, height: 6 }
}

fn tap(rig: &mut Rig, labels: &[&str]) {
    for label in labels {
        cover(rig, finger_on(rig, label), 3);
        cover(rig, Rect::default(), 3);
    }
}

#[test]
fn touches_are_debounced_into_keys() {
    let mut rig = Rig::new(visible(small(Encoding::Rgba8)));
    let keys = rig.graph().panel.keys.clone();
    let characters: Vec<&str> = keys.iter().map(|key| key.label.as_str()).filter(|label| label.len() == 1).collect();
    tap(&mut rig, &characters);
    tap(&mut rig, &["SHIFT", "a", "a", "SPACE", "ENTER"]);
    assert_eq!(rig.source(), characters.concat() + "Aa \n");

    tap(&mut rig, &["NEW"]);
    let (plus, minus, nothing) = (finger_on(&rig, "+"), finger_on(&rig, "-"), Rect::default());
    let speck = Rect { width: 2, height: 2, ..plus };
    let body = Rect { x: 0, y: 0, width: 200, height: 60 };
    for (patch, frames) in [(plus, 1), (nothing, 1), (plus, 1), (speck, 6), (body, 6), (nothing, 3)] {
        cover(&mut rig, patch, frames);
    }
    assert_eq!(rig.source(), "", "a flicker, a speck and a whole body press nothing");
    for (patch, frames) in [(plus, 40), (nothing, 1), (plus, 4), (minus, 4), (nothing, 3)] {
        cover(&mut rig, patch, frames);
    }
    assert_eq!(rig.source(), "+", "a finger that rests, trembles and slides presses once");
    for (patch, frames) in [(Rect { x: minus.x - 8, width: 12, ..minus }, 3), (nothing, 3)] {
        cover(&mut rig, patch, frames);
    }
    assert_eq!(rig.source(), "+-", "a finger on two keys presses the one that it covers more");

    tap(&mut rig, &["←", "BACK", "→", ".", "RUN / PAUSE"]);
    assert_eq!((&rig.output[..], rig.report.state), (&[255][..], State::Halted));
    let session = rig.report.session;
    tap(&mut rig, &["RESET"]);
    assert_eq!((&rig.output[..], rig.report.session), (&[255][..], session + 1));
}
