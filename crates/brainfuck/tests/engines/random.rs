//! Seeded random programs, made of the pieces that folders and caches get wrong. The GPU's tests use them too.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use topdeck_brainfuck::{Engine, Io, RunError, Stop};

/// All that a run leaves behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub output: Vec<u8>,
    /// The cells that are not 0, by address.
    pub cells: Vec<(usize, u32)>,
    pub fault: Option<String>,
}

pub fn nonzero(tape: &[u32]) -> Vec<(usize, u32)> {
    tape.iter().copied().enumerate().filter(|&(_, cell)| cell != 0).collect()
}

/// `None` for a run that does not end within `limit` steps.
pub fn finish(engine: &mut dyn Engine, mut input: &[u8], limit: u64) -> Option<Outcome> {
    let mut output = Vec::new();
    let fault = match engine.run(&mut Io::new(&mut input, &mut output), limit) {
        Ok(Stop::Limit) => return None,
        Ok(Stop::Halted) => None,
        Err(RunError::Io(error)) => panic!("{error}"),
        Err(fault) => Some(fault.to_string()),
    };
    Some(Outcome { output, cells: nonzero(engine.tape()), fault })
}

pub fn source(rng: &mut ChaCha8Rng, pieces: usize) -> String {
    let start = ">".repeat(rng.random_range(0..12));
    (0..pieces).fold(start, |source, _| source + &piece(rng, 0))
}

fn moves(by: i32) -> String {
    (if by < 0 { "<" } else { ">" }).repeat(by.unsigned_abs() as usize)
}

fn adds(rng: &mut ChaCha8Rng) -> String {
    (if rng.random_bool(0.7) { "+" } else { "-" }).repeat(rng.random_range(1..5))
}

fn piece(rng: &mut ChaCha8Rng, depth: u32) -> String {
    let away = *[-3, -2, -1, 1, 2, 3, 4].choose(rng).unwrap();
    match rng.random_range(0..if depth < 2 { 12 } else { 9 }) {
        0..=2 => adds(rng),
        3 | 4 => moves(away),
        5 => (*[".", ",", ".", ",."].choose(rng).unwrap()).into(),
        6 => {
            (*["[-]", "[+]", "[---]", "[--]", "[-<>]", "<>", "+-", "\n", " note!# ", "か"].choose(rng).unwrap()).into()
        }
        7 => format!("[{}]", moves(away)),
        8 => {
            let step = ["-", "-", "-", "+", "---", "--"].choose(rng).unwrap();
            let next = rng.random_range(-3..4);
            format!("[{step}{}{}{}{}{}]", moves(away), adds(rng), moves(next), adds(rng), moves(-away - next))
        }
        9 => format!("[{}[-]]", piece(rng, depth + 1)),
        10 => format!("+++[-{}{}{}{}]", moves(away), piece(rng, depth + 1), piece(rng, depth + 1), moves(-away)),
        // Cells a multiple of 32 apart compete for the same slots of the smallest cache at every width.
        _ => {
            let stride = *[4, 32].choose(rng).unwrap();
            let count = rng.random_range(2..=40 / stride + 2);
            (adds(rng) + &moves(stride)).repeat(count as usize) + "+" + &moves(-stride * count)
        }
    }
}
