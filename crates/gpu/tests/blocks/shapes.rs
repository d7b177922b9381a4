//! Pictures whose blocks are long, nested, or full of holes.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_piet::{Codels, Colour};

/// One picture of each family, by name.
pub fn families(width: u32, height: u32, seed: u64) -> Vec<(&'static str, Codels)> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let depth = |x: u32, y: u32| x.min(y).min(width - 1 - x).min(height - 1 - y);
    let two_tone = |is_red: &dyn Fn(u32, u32) -> bool| {
        Codels::from_fn(width, height, |x, y| Colour::ALL[if is_red(x, y) { 1 } else { 13 }])
    };
    vec![
        ("spiral", two_tone(&|x, y| (depth(x, y) % 2 == 0) != (x == depth(x, y) && y == x + 1))),
        ("maze", maze(width, height, 0.0, rng)),
        ("maze with loops", maze(width, height, 0.1, rng)),
        ("nested rings", two_tone(&|x, y| depth(x, y) % 2 == 0)),
        ("rings with a spoke", two_tone(&|x, y| depth(x, y) % 2 == 0 || y == height / 2 && x > width / 2)),
        ("nested diamonds", two_tone(&|x, y| (x.abs_diff(width / 2) + y.abs_diff(height / 2)) % 4 < 2)),
        ("snake", two_tone(&|x, y| x % 2 == 0 || y == if x % 4 == 1 { 0 } else { height - 1 })),
        ("combs", two_tone(&|x, y| y == 0 || x % 2 == 0 && y < height - 1)),
        ("lattice", two_tone(&|x, y| x % 2 == 0 || y % 2 == 0)),
        ("holes that touch at corners", two_tone(&|x, y| (x + y) % 4 != 0 || depth(x, y) == 0)),
        ("checkerboard", two_tone(&|x, y| (x + y) % 2 == 0)),
        ("one block but for a corner", two_tone(&|x, y| (x, y) != (width - 1, height - 1))),
        ("noise at the edge of percolation", noise(width, height, 0.6, rng)),
        ("sponge", noise(width, height, 0.8, rng)),
        ("every colour", noise(width, height, 0.0, rng)),
        ("rectangles", rectangles(width, height, rng)),
    ]
}

/// One colour takes `share` of the codels, and any colour the rest.
pub fn noise(width: u32, height: u32, share: f64, rng: &mut ChaCha8Rng) -> Codels {
    let main = Colour::ALL[rng.random_range(0..18)];
    Codels::from_fn(width, height, |_, _| if rng.random_bool(share) { main } else { *Colour::ALL.choose(rng).unwrap() })
}

fn rectangles(width: u32, height: u32, rng: &mut ChaCha8Rng) -> Codels {
    let mut span = |side: u32| {
        let start = rng.random_range(0..side);
        start..start + rng.random_range(1..=side.div_ceil(3))
    };
    let shapes: Vec<_> = (0..60).map(|_| (span(width), span(height))).collect();
    Codels::from_fn(width, height, |x, y| {
        let topmost = shapes.iter().position(|(columns, rows)| columns.contains(&x) && rows.contains(&y));
        topmost.map_or(Colour::ALL[4], |index| Colour::ALL[16 + index % 4])
    })
}

/// Corridors dug depth first, with the share `breaches` of the walls left open besides.
fn maze(width: u32, height: u32, breaches: f64, rng: &mut ChaCha8Rng) -> Codels {
    let index = |(x, y): (u32, u32)| (y * width + x) as usize;
    let mut open = vec![false; (width * height) as usize];
    let mut path = vec![(0u32, 0u32)];
    while let Some(&(x, y)) = path.last() {
        open[index((x, y))] = true;
        let rooms = [(x + 2, y), (x, y + 2), (x.wrapping_sub(2), y), (x, y.wrapping_sub(2))];
        let shut: Vec<_> = rooms.into_iter().filter(|&at| at.0 < width && at.1 < height && !open[index(at)]).collect();
        if let Some(&next) = shut.choose(rng) {
            open[index((x.midpoint(next.0), y.midpoint(next.1)))] = true;
            path.push(next);
        } else {
            path.pop();
        }
    }
    let colour = |x, y| Colour::ALL[if open[index((x, y))] || rng.random_bool(breaches) { 7 } else { 17 }];
    Codels::from_fn(width, height, colour)
}
