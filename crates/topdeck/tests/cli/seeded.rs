//! Each reader on the fuzzers' seeds, cut, spliced and scribbled on.

use super::readers;
use crate::rig::checkout;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::{fs, panic};

const CASES: usize = 4000;

/// What tends to break a reader of text.
const ODDITIES: &[&[u8]] = &[
    b"\r",
    b"\n",
    b"\0",
    b":",
    b" x",
    b"(",
    b"[",
    b"]",
    b"99999999999999999999",
    b"\xFF\xFE",
    b"\x95\\",
    b"\xE5\xB3\xB6",
];

fn mutant(seeds: &[Vec<u8>], rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = seeds.choose(rng).unwrap().clone();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..3_usize).pow(3));
        let other = seeds.choose(rng).unwrap();
        let lines: Vec<&[u8]> = other.split_inclusive(|&byte| byte == b'\n').collect();
        match rng.random_range(0..9) {
            0 => bytes.truncate(start),
            1 | 2 => drop(bytes.splice(start..end, ODDITIES.choose(rng).unwrap().iter().copied())),
            3 | 4 => bytes[start..end].iter_mut().for_each(|byte| *byte = rng.random()),
            5 => drop(bytes.drain(start..end)),
            _ => bytes.extend(*lines.choose(rng).unwrap()),
        }
    }
    bytes
}

fn try_mutants(folder: &str, reader: fn(&[u8]) -> bool) {
    let mut files: Vec<_> = fs::read_dir(checkout(folder)).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let seeds: Vec<Vec<u8>> = files.iter().map(|file| fs::read(file).unwrap()).collect();
    assert!(seeds.iter().all(|seed| reader(seed)), "every seed is sound");
    let mut rng = StdRng::seed_from_u64(8);
    let is_taken = |bytes: &Vec<u8>| {
        panic::catch_unwind(|| reader(bytes)).unwrap_or_else(|_| panic!("the input was b\"{}\"", bytes.escape_ascii()))
    };
    let taken = (0..CASES).map(|_| mutant(&seeds, &mut rng)).filter(is_taken).count();
    assert!((CASES / 50..CASES - CASES / 50).contains(&taken), "{taken} of {CASES} were taken");
}

#[test]
fn assembly_is_read_or_refused() {
    try_mutants("fuzz/seeds/assembly", readers::assembly);
}

#[test]
fn cards_are_read_or_refused() {
    try_mutants("fuzz/seeds/cards", readers::cards);
}

#[test]
fn brainfuck_is_read_or_refused() {
    try_mutants("examples/brainfuck", readers::brainfuck);
}

#[test]
fn cartridges_are_read_or_refused() {
    try_mutants("fuzz/seeds/cartridge", readers::cartridge);
}

#[test]
fn piet_is_read_or_refused() {
    try_mutants("fuzz/seeds/piet", readers::piet);
}
