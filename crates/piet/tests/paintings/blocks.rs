use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use topdeck_piet::{Blocks, Codel, Codels, Colour};

use crate::cases::{drawn, random_picture};

#[test]
fn a_block_has_eight_exits() {
    let codels = drawn("#aa## aaaaa aa#aa #aaa# ##b#a");
    let block = *Blocks::find(&codels).at(Codel { x: 1, y: 1 }).unwrap();
    assert_eq!(block.size, 14);
    assert_eq!(
        block.exits.map(|Codel { x, y }| (x, y)),
        [(4, 1), (4, 2), (3, 3), (1, 3), (0, 2), (0, 1), (1, 0), (2, 0)]
    );
}

#[test]
fn sizes_equal_those_of_a_slow_search() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for codels in (0..30).map(|_| random_picture(&mut random)) {
        let blocks = Blocks::find(&codels);
        for seed in codels.all() {
            let mut members = vec![seed];
            let touches = |a: Codel, b: Codel| a.x.abs_diff(b.x) + a.y.abs_diff(b.y) == 1;
            let alike = || {
                codels.all().filter(|&it| codels.colour(it) == codels.colour(seed) && codels.colour(it).is_chromatic())
            };
            while let Some(next) =
                alike().find(|it| !members.contains(it) && members.iter().any(|&member| touches(member, *it)))
            {
                members.push(next);
            }
            let expected = codels.colour(seed).is_chromatic().then_some(members.len() as u32);
            assert_eq!(blocks.at(seed).map(|block| block.size), expected);
        }
    }
}

#[test]
fn a_long_winding_block_needs_no_deep_recursion() {
    let is_path = |x: u32, y: u32| y.is_multiple_of(2) || x == if y % 4 == 1 { 999 } else { 0 };
    let codels = Codels::from_fn(1000, 1000, |x, y| if is_path(x, y) { Colour::ALL[0] } else { Colour::BLACK });
    assert_eq!(Blocks::find(&codels).at(Codel::default()).unwrap().size, 500_500);
}
