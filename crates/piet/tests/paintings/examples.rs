//! The pictures in `examples/piet`, and how they are made. `TOPDECK_REPAINT=1` writes them anew.

use image::ImageFormat;
use std::{env, fs};
use topdeck_piet::{Codels, Picture};

use crate::painter::{ribbon, spiral};
use crate::readers::{encoded, image_of};
use crate::run;

const GREETING: &str = "Hello, Piet!\n";

/// The stack holds the product and n. Multiplying by n + (not n) lets 0 go round once.
const FACTORIAL: &str = "1 in-number
    [ dup dup not add 3 2 roll mul swap 1 sub dup 0 greater ]
    pop out-number 10 out-char";

/// The inner loop tries divisors d of n, and the middle one goes on to the next prime.
const PRIMES: &str = "1 [
    [ 1 add 1
        [ 1 add dup2 dup mul greater 3 1 roll dup2 mod not not 4 3 roll mul ]
        dup2 greater 3 1 roll over swap mod not 3 2 roll mul
    ]
    dup out-number 10 out-char dup 2999 sub not not
]";

fn example(name: &str, painted: &Codels, codel_size: u32) -> Codels {
    let path = format!("{}/../../examples/piet/{name}", env!("CARGO_MANIFEST_DIR"));
    let pixels = painted.to_pixels(codel_size);
    if env::var_os("TOPDECK_REPAINT").is_some() {
        fs::write(&path, encoded(image_of(&pixels).into_rgb8(), ImageFormat::Png)).unwrap();
    }
    let saved = Picture::decode(&fs::read(&path).unwrap()).unwrap();
    assert!(saved == pixels, "{name} is not what the painter makes");
    Codels::from_pixels(&saved, None).unwrap()
}

/// Under some seeds, two blocks of one colour meet at a corner of the spiral.
#[test]
fn hello_greets() {
    assert_eq!(run(&example("hello.png", &spiral(GREETING, 32, 6), 8), b"").0, GREETING);
}

#[test]
fn factorial_reads_a_number() {
    let codels = example("factorial.png", &ribbon(FACTORIAL), 8);
    for (input, output) in [("0", "1\n"), ("1\n", "1\n"), ("5", "120\n"), ("25", "15511210043330985984000000\n")] {
        assert_eq!(run(&codels, input.as_bytes()).0, output);
    }
}

#[test]
fn primes_lists_those_below_3000() {
    let primes = (2..3000).filter(|n| (2..*n).all(|divisor| n % divisor != 0));
    let expected: String = primes.map(|prime| format!("{prime}\n")).collect();
    assert_eq!(run(&example("primes.png", &ribbon(PRIMES), 4), b"").0, expected);
}
