//! Tells a painting from a photograph, or from what is left of a cartridge. As Piet, either would run and print
//! nothing, since every unknown colour counts as white.

use std::collections::HashSet;
use topdeck_piet::{Codel, Codels, Colour, Picture};

/// A background or a signature brings a painting fewer unknown colours than this.
const MANY_UNKNOWN: usize = 4;

/// Why the picture is no painting, if it is none.
pub fn objection(pixels: &Picture, codels: &Codels) -> Option<&'static str> {
    if !has_many_unknown_colours(pixels) {
        None
    } else if has_marker(pixels) {
        Some("the picture has a cartridge's marker, but it has been resized, cropped, turned or damaged")
    } else if !has_command(codels) {
        Some(
            "the picture is not a topdeck cartridge, or it has been resized or recompressed; nor is it Piet, as no \
             two of Piet's 18 colours touch",
        )
    } else {
        None
    }
}

fn has_many_unknown_colours(pixels: &Picture) -> bool {
    let (mut seen, mut last, mut unknown) = (HashSet::new(), None, 0);
    pixels.rgba.chunks(4).map(rgb).any(|rgb| {
        let is_new = last.replace(rgb) != Some(rgb) && seen.insert(rgb);
        unknown += usize::from(is_new && Colour::of_rgb(rgb).is_none());
        unknown >= MANY_UNKNOWN
    })
}

/// Whether any row or column has magenta, green and grey running, at any size and either way round.
fn has_marker(pixels: &Picture) -> bool {
    let (width, height) = (pixels.width as usize, pixels.height as usize);
    let is_marker = |[first, second, third]: [[u8; 3]; 3]| {
        first == [255, 0, 255] && second == [0, 255, 0] && third == [third[0]; 3] && Colour::of_rgb(third).is_none()
    };
    let in_line = |start: usize, step: usize, length: usize| {
        let mut runs: Vec<_> = pixels.rgba.chunks(4).skip(start).step_by(step).take(length).map(rgb).collect();
        runs.dedup();
        runs.array_windows().any(|&[a, b, c]| is_marker([a, b, c]) || is_marker([c, b, a]))
    };
    (0..height).any(|y| in_line(y * width, 1, width)) || (0..width).any(|x| in_line(x, width, height))
}

fn has_command(codels: &Codels) -> bool {
    codels.all().any(|Codel { x, y }| {
        let [here, right, below] = [(x, y), (x + 1, y), (x, y + 1)].map(|(x, y)| codels.colour(Codel { x, y }));
        here.is_chromatic() && [right, below].iter().any(|&next| next.is_chromatic() && next != here)
    })
}

fn rgb(pixel: &[u8]) -> [u8; 3] {
    [pixel[0], pixel[1], pixel[2]]
}
