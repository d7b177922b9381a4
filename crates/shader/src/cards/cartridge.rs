//! Decks as cartridges. The source is a byte for each card, and `docs/card-shader.md` lists the folded form.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Deck, Footprint, Program, Triple};

use super::code::{CALLER_FOLLOWS, Code, NOTICE_OF_ABORT, NOTICE_OF_CALL};
use super::notes;
use super::op::{Op, watches_in};
use crate::builder::Builder;
use crate::cartridge::{self, Cartridge, CartridgeError};

pub(super) const ONE_CORE_ID: [u8; 4] = *b"CARD";
pub(super) const MANY_CORES_ID: [u8; 4] = *b"CORE";
/// Raise this with any change to what the words mean. The earlier versions must still be read.
const FOLDED_VERSION: u32 = 2;
/// Eight words of key, the four of [`Settings::parts`], and whether the key counts. In version 1 the operations follow.
const FIRST_HEADER: usize = 13;
/// The rest of the header: how many operations, watched instructions, chained operations, notices and words of annex.
const COUNTS: [&str; 5] = ["OPERATIONS", "WATCHED", "CHAINED", "NOTICES", "ANNEX"];
pub(super) const FOLDED_HEADER: u32 = (FIRST_HEADER + COUNTS.len()) as u32;
/// For each quad of annex that a computer keeps, a cartridge may bring so many words beside its operations.
pub(super) const WORDS_AN_ANNEX_QUAD: u32 = 16;
const NUMBERS: u32 = 1;

/// How a deck is to be played, and the computer that it was made for. A running computer keeps its own sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub numbers: bool,
    /// `None` for the plain machine.
    pub cores: Option<u32>,
    /// A cartridge keeps these three rounded up to powers of two.
    pub cells: u32,
    pub shared_cells: u32,
    pub call_depth: u32,
    /// Where the parts of a compiled deck's memory that grow start, if there are several, and where the last ends.
    /// Of two parts, the second is named twice. A smaller computer shares its cells out among them.
    pub parts: [u32; 4],
}

impl Settings {
    fn to_word(self) -> u32 {
        let exponent = |size: u32| size.next_power_of_two().ilog2();
        let sizes = exponent(self.cells) | exponent(self.shared_cells) << 5 | exponent(self.call_depth) << 10;
        (u32::from(self.numbers) * NUMBERS) | self.cores.unwrap_or(0) << 1 | sizes << 16
    }

    fn of(cartridge: &Cartridge) -> Settings {
        let word = cartridge.settings;
        let parts = cartridge.folded.get(8..12).filter(|_| (1..=FOLDED_VERSION).contains(&cartridge.folded_version));
        let parts = parts.and_then(|parts| parts.try_into().ok()).unwrap_or_default();
        let size = |shift: u32| 1 << (word >> shift & 31);
        let cores = Some(word >> 1 & 0x7FFF).filter(|&cores| cores > 0);
        Settings {
            numbers: word & NUMBERS != 0,
            cores,
            cells: size(16),
            shared_cells: size(21),
            call_depth: size(26),
            parts,
        }
    }
}

/// A cartridge with only the cards, which the computer plays one at a time.
pub fn cards_cartridge(deck: &Deck, settings: Settings) -> Cartridge {
    let machine = if settings.cores.is_some() { MANY_CORES_ID } else { ONE_CORE_ID };
    let source = deck.cards().map(|card| card.symbol()).collect();
    Cartridge { machine, source, settings: settings.to_word(), folded_version: 0, folded: Vec::new() }
}

/// A cartridge with the program's watches and origins, and with fused operations if there is room for them. With a
/// seed, its dice roll as the CPU's do.
pub fn cartridge(program: &Program, settings: Settings, seed: Option<u64>) -> Cartridge {
    let plain = cards_cartridge(&program.deck, settings);
    let mut code = Code::of(program, settings.cores.is_some());
    let annex = code.annex();
    let rest = [code.watched.as_flattened(), &annex, &notes::write(program)].concat();
    let length = FOLDED_HEADER as usize + 4 * code.operations.len() + rest.len() + notes::FOOTPRINT_WORDS;
    if cartridge::words_needed(plain.source.len(), length) > cartridge::MAX_WORDS {
        code.operations.clear();
    }
    let key = seed.map_or([0; 32], |seed| ChaCha8Rng::seed_from_u64(seed).get_seed());
    let key = key.chunks(4).map(cartridge::word_of);
    let counts = [code.operations.len(), code.watched.len(), code.chains.len(), code.notices.len(), annex.len()];
    let header = key.chain(settings.parts).chain([seed.is_some().into()]).chain(counts.map(|count| count as u32));
    let folded = header.chain(code.operations.iter().flat_map(Op::words)).chain(rest).collect();
    Cartridge { folded_version: FOLDED_VERSION, folded, ..plain }
}

/// Lets what [`cartridge`] made give the footprint back too, so that the deck can be stored in another form.
pub fn add_footprint(cartridge: &mut Cartridge, footprint: &Footprint) {
    cartridge.folded.extend(notes::write_footprint(footprint).as_flattened());
}

/// The [`COUNTS`] of a folded form that has them.
fn counts_of(cartridge: &Cartridge) -> Option<[u64; COUNTS.len()]> {
    let words = cartridge.folded.get(FIRST_HEADER..).filter(|_| cartridge.folded_version == FOLDED_VERSION)?;
    words.first_chunk().map(|counts| counts.map(u64::from))
}

/// The least [`annex_quads`](super::CardsDesign::annex_quads) of a computer that takes the cartridge.
pub fn annex_quads(cartridge: &Cartridge) -> u32 {
    let [operations, .., annex] = counts_of(cartridge).unwrap_or_default();
    let beside_operations = (cartridge.folded.len() as u64).saturating_sub(4 * operations);
    annex.div_ceil(4).max(beside_operations.div_ceil(WORDS_AN_ANNEX_QUAD.into())) as u32
}

pub fn holds_deck(cartridge: &Cartridge) -> bool {
    [ONE_CORE_ID, MANY_CORES_ID].contains(&cartridge.machine)
}

pub fn deck_of(cartridge: &Cartridge) -> Result<(Deck, Settings), CartridgeError> {
    if !holds_deck(cartridge) {
        return Err(CartridgeError::OtherMachine(cartridge.machine));
    }
    let settings = Settings::of(cartridge);
    let (whole, rest) = cartridge.source.as_chunks();
    let triples: Option<Vec<Triple>> = whole.iter().map(|&[x, y, z]| Triple::new(x, y, z)).collect();
    let agrees = settings.cores.is_some() == (cartridge.machine == MANY_CORES_ID)
        && settings.cores.is_none_or(|cores| cores <= topdeck_machine::cores::MAX_CORES);
    let deck = triples.filter(|_| rest.is_empty() && agrees).and_then(Deck::new);
    Ok((deck.ok_or(CartridgeError::Damaged)?, settings))
}

/// The deck with all that the cartridge knows of it.
pub fn program_of(cartridge: &Cartridge) -> Result<(Program, Settings, Option<Footprint>), CartridgeError> {
    let (deck, settings) = deck_of(cartridge)?;
    let known = match cartridge.folded_version {
        1 => Some((with_watches_of_operations(deck, cartridge.folded.get(FIRST_HEADER..).unwrap_or_default()), None)),
        FOLDED_VERSION => counts_of(cartridge).and_then(|[operations, watched, .., annex]| {
            let start = u64::from(FOLDED_HEADER) + 4 * operations + 2 * watched + annex;
            notes::read(cartridge.folded.get(start.try_into().ok()?..)?, deck)
        }),
        _ => Some((deck.into(), None)),
    };
    let (program, footprint) = known.ok_or(CartridgeError::Damaged)?;
    Ok((program, settings, footprint))
}

fn with_watches_of_operations(deck: Deck, words: &[u32]) -> Program {
    let operations = if words.len() == 4 * deck.ring().len() { words.as_chunks().0 } else { &[] };
    let watches = operations.iter().map(watches_in).enumerate().filter(|(_, watches)| !watches.is_empty()).collect();
    Program { watches, ..deck.into() }
}

pub(super) fn declare_format(builder: &mut Builder) {
    builder.constants(&[
        ("FOLDED_VERSION", FOLDED_VERSION),
        ("FOLDED_HEADER", FOLDED_HEADER),
        ("FIRST_HEADER", FIRST_HEADER as u32),
        ("NOTICE_OF_ABORT", NOTICE_OF_ABORT),
        ("NOTICE_OF_CALL", NOTICE_OF_CALL),
        ("CALLER_FOLLOWS", CALLER_FOLLOWS.into()),
        ("SETTING_NUMBERS", NUMBERS),
    ]);
    builder.enumeration("COUNT", &COUNTS);
}
