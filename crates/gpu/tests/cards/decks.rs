//! Seeded decks.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Card, Deck, Instruction, Program, Reg, Triple};
use topdeck_shader::cartridge::Cartridge;

/// The NumBuilds that leave `value` in r0.
pub fn constant(value: u128) -> Vec<Instruction> {
    let rests = std::iter::successors(Some(value), |&rest| (rest >= 144).then_some(rest / 144));
    let mut digits: Vec<Instruction> = rests.map(|rest| Instruction::NumBuild((rest % 144) as u8)).collect();
    digits.reverse();
    digits
}

pub fn deck_of(instructions: &[Instruction]) -> Program {
    Deck::new(instructions.iter().map(|it| it.encode().unwrap()).collect()).unwrap().into()
}

/// As the cartridge of a deck that leaves no room for them.
pub fn without_operations(mut cartridge: Cartridge) -> Cartridge {
    const COUNT_AT: usize = 13;
    const HEADER: usize = 18;
    let count = std::mem::take(&mut cartridge.folded[COUNT_AT]) as usize;
    cartridge.folded.drain(HEADER..HEADER + 4 * count);
    cartridge
}

/// Of any length, and often at the edge of a limb.
pub fn number(random: &mut ChaCha8Rng) -> u128 {
    let limb = |random: &mut ChaCha8Rng| match random.random_range(0..6) {
        0 => 0,
        1 => u32::MAX,
        2 => 1 << random.random_range(0..32),
        _ => random.random(),
    };
    match random.random_range(0..8) {
        0 => (1u128 << (32 * random.random_range(0..4))) + random.random_range(0..3) - 1,
        1..4 => (0..random.random_range(1..=4)).fold(0, |value, _| value << 32 | u128::from(limb(random))),
        _ => random.random::<u128>() >> random.random_range(0..128),
    }
}

/// Any three cards, with what would end the game at once made rare, and what gets fused made common.
pub fn random_deck(random: &mut ChaCha8Rng) -> Program {
    use Instruction::*;
    let length = *[1, 2, 3, 7, 12, 30, 60, 150].choose(random).unwrap();
    let registers = *[3, 7, 12].choose(random).unwrap();
    let mut triples: Vec<Triple> = Vec::new();
    while triples.len() < length {
        let triple = Triple([(); 3].map(|()| Card::new(random.random_range(0..12)).unwrap()));
        let [a, b] = [(); 2].map(|()| Reg::new(random.random_range(0..registers)));
        let small = constant(random.random_range(1..length as u128 + 2));
        let (before, instruction) = match triple.decode() {
            None | Some(HaltD | HaltA | HaltB) if random.random_ratio(1, 60) => {
                triples.push(triple);
                continue;
            }
            None | Some(HaltD | HaltA | HaltB) => {
                let rare = [CallFwd, CallBwd, CallBwdR, Divide(a), Output(a), Halve(a), Add1(a), SetF(a), Return(0)];
                (small, *rare.choose(random).unwrap())
            }
            Some(Load(..)) if random.random_ratio(9, 10) => (small, Load(a, Reg::R0)),
            Some(Store(..)) if random.random_ratio(9, 10) => (small, Store(Reg::R0, a)),
            Some(DivCeil(..)) if random.random_ratio(9, 10) => (vec![Add1(b)], DivCeil(a, b)),
            Some(Mult(..)) => {
                (vec![Move(a, b)], *[Mult(a, b), Add(a, b), Divide(b), SubCond(a, Reg::R0)].choose(random).unwrap())
            }
            Some(NumBuild(_)) if random.random_ratio(1, 4) => (constant(number(random) >> 32), Move(a, Reg::R0)),
            Some(Jump(condition, direction, _)) if random.random() => (small, Jump(condition, direction, 0)),
            Some(Add(..)) => (Vec::new(), Add(a, b)),
            Some(instruction) => (Vec::new(), instruction),
        };
        triples.extend(before.into_iter().chain([instruction]).filter_map(Instruction::encode));
    }
    triples.truncate(length);
    Deck::new(triples).unwrap().into()
}
