//! The file that holds a saved game. docs/formats.md describes it.

use super::deck::Deck;
use crate::error::{Error, Result};
use crate::host::Run;
use crate::source::Source;
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::{BufReader, Read};
use std::time::Duration;
use topdeck_machine::{Reg, SavedGame, State, TerminalMode};

const HEADING: &str = "topdeck state ";
const VERSION: u32 = 1;
/// Of the unpacked text.
const MOST_BYTES: u64 = 1 << 30;

/// Why a file holds no game of a deck.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    #[error("it is not a saved state")]
    NotAState,
    #[error("the state has format version {0}, and this topdeck reads version {VERSION}")]
    OtherVersion(u32),
    #[error("the state is damaged or cut short")]
    Damaged,
    #[error("the state was saved from another deck")]
    OtherDeck,
}

/// Numbers that may pass 64 bits are hexadecimal texts.
#[derive(Serialize, Deserialize)]
struct Contents {
    deck: String,
    steps: u64,
    address: usize,
    flag: bool,
    combining: bool,
    chaining: bool,
    registers: [String; Reg::COUNT],
    return_stack: Vec<usize>,
    /// Each run of cells is its first address and then their values, with spaces between.
    memory: Vec<String>,
    dice_position: u64,
    terminal_mode: u8,
    caught_signals: u64,
    closed_streams: [bool; 3],
    elapsed_nanoseconds: u64,
    idle_nanoseconds: u64,
}

fn hexadecimal(number: &BigUint) -> String {
    number.to_str_radix(16)
}

fn number(text: &str) -> Option<BigUint> {
    BigUint::parse_bytes(text.as_bytes(), 16)
}

impl Deck {
    fn fingerprint(&self) -> String {
        format!("{:x}", Sha256::digest(Vec::from_iter(self.program.deck.cards().map(|card| card.symbol()))))
    }

    pub(super) fn check_saving(&self, run: &Run) -> Result<()> {
        if run.options.saves_state && self.cores().is_some() { Err(Error::StateOfManyCores) } else { Ok(()) }
    }

    /// The file for a game of this deck.
    pub fn write_state(&self, game: &SavedGame) -> Vec<u8> {
        let (mut memory, mut next) = (Vec::<String>::new(), None);
        for (address, value) in &game.state.memory {
            let mut run = memory.pop_if(|_| next.as_ref() == Some(address)).unwrap_or_else(|| hexadecimal(address));
            run.extend([" ", &hexadecimal(value)]);
            memory.push(run);
            next = Some(address + 1u8);
        }
        let State { steps, address, flag, combining, chaining, .. } = game.state;
        let contents = Contents {
            deck: self.fingerprint(),
            steps,
            address,
            flag,
            combining,
            chaining,
            registers: game.state.registers.each_ref().map(hexadecimal),
            return_stack: game.state.return_stack.clone(),
            memory,
            dice_position: game.dice_position,
            terminal_mode: game.terminal_mode.0,
            caught_signals: game.caught_signals,
            closed_streams: game.is_closed,
            elapsed_nanoseconds: game.elapsed.as_nanos() as u64,
            idle_nanoseconds: game.idle.as_nanos() as u64,
        };
        let (json, mut bytes) =
            (serde_json::to_vec(&contents).expect("it is plain data"), format!("{HEADING}{VERSION}\n").into_bytes());
        GzEncoder::new(&json[..], Compression::fast()).read_to_end(&mut bytes).expect("memory can be read");
        bytes
    }

    /// Has every game of this deck go on from the one in a file, on any engine and in any export.
    pub fn resume(&mut self, source: &Source) -> Result<()> {
        if self.cores().is_some() {
            return Err(Error::StateOfManyCores);
        }
        let game = self.read_state(&source.bytes).map_err(|cause| Error::State { file: source.name.clone(), cause })?;
        self.start = Some(game);
        Ok(())
    }

    fn read_state(&self, bytes: &[u8]) -> std::result::Result<SavedGame, StateError> {
        let mut parts =
            bytes.strip_prefix(HEADING.as_bytes()).ok_or(StateError::NotAState)?.splitn(2, |&byte| byte == b'\n');
        let version = parts.next().and_then(|it| str::from_utf8(it).ok()?.parse().ok()).ok_or(StateError::Damaged)?;
        if version != VERSION {
            return Err(StateError::OtherVersion(version));
        }
        let text = BufReader::new(GzDecoder::new(parts.next().unwrap_or_default()).take(MOST_BYTES));
        let contents: Contents = serde_json::from_reader(text).map_err(|_| StateError::Damaged)?;
        if contents.deck != self.fingerprint() {
            return Err(StateError::OtherDeck);
        }
        game_of(contents, self.program.deck.ring().len()).ok_or(StateError::Damaged)
    }
}

fn game_of(contents: Contents, ring: usize) -> Option<SavedGame> {
    let Contents { steps, address, flag, combining, chaining, return_stack, dice_position, .. } = contents;
    let mut state = State { steps, address, flag, combining, chaining, return_stack, ..State::default() };
    for (register, text) in state.registers.iter_mut().zip(&contents.registers) {
        *register = number(text)?;
    }
    for run in &contents.memory {
        let mut numbers = run.split(' ').map(number);
        let first = numbers.next()??;
        for (value, distance) in numbers.zip(0u64..) {
            state.memory.insert(&first + distance, value.filter(|value| value.bits() > 0)?);
        }
    }
    let is_in_deck = address < ring && state.return_stack.iter().all(|&entry| entry < 2 * ring);
    let [elapsed, idle] = [contents.elapsed_nanoseconds, contents.idle_nanoseconds].map(Duration::from_nanos);
    let terminal_mode = TerminalMode(contents.terminal_mode % TerminalMode::DISCARD);
    let (caught_signals, is_closed) = (contents.caught_signals, contents.closed_streams);
    let game = SavedGame { state, dice_position, terminal_mode, caught_signals, is_closed, elapsed, idle };
    (is_in_deck && steps < 1 << 63 && idle <= elapsed).then_some(game)
}
