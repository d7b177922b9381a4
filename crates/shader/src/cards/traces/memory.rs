//! The loads and stores of a trace.

use topdeck_machine::Reg;
use topdeck_machine::cores::{self, PORT_CORE, WINDOW_BITS, WINDOW_PORTS};
use topdeck_sim::Survey;

use super::body::{Truth, Word};
use super::limbs::{MOST_LIMBS, Number};
use super::path::Writer;
use super::requests::Store;

/// A store looks at the old word first if one in so many has changed nothing.
const IDLE_SHARE: u64 = 8;

impl Writer<'_> {
    /// The cell that holds an address, which is taken to lie in the same run of cells as in the trial.
    fn cell(&mut self, address: &Word) -> Word {
        let map = self.plan.map;
        let (lowest, highest) = match *address {
            Word::Known(address) => (address.into(), address.into()),
            _ => self.seen().addresses.unwrap_or_default(),
        };
        let Some(run) = map.run_of(lowest).filter(|&run| Some(run) == map.run_of(highest)) else {
            let cell = self.body.word(format!("cell_for({address})"));
            let is_there = self.body.truth(format!("{cell} < CELLS"));
            self.guard(&is_there);
            return cell;
        };
        let distance = self.body.minus(address, &Word::Known(run.address));
        let is_there = self.body.below(&distance, &Word::Known(run.length));
        self.guard(&is_there);
        self.body.plus(&distance, &Word::Known(run.cell))
    }

    fn word_of(&mut self, cell: &Word) -> Word {
        match *cell {
            Word::Known(cell) => Word::Known(Survey::word_of(cell.into()) as u32),
            _ => self.body.word(format!("word_of({cell})")),
        }
    }

    /// The window and the offset, as arguments, if the address is taken to lie in a window on shared memory.
    fn shared_access(&mut self, address: &Word) -> Option<String> {
        let window = self.plan.shared_window(self.path.at.address)?;
        let offset = self.body.minus(address, &Word::Known(window << WINDOW_BITS));
        let is_there = self.body.truth(format!("{offset} < SHARED_CELLS"));
        self.guard(&is_there);
        Some(format!("{window}u, min({offset}, SHARED_CELLS - 1u)"))
    }

    /// Where `cache_words` has the cell at an address, and its box if it needs one.
    fn pinned(&self, address: &Word, is_wide: bool) -> Option<(usize, Option<usize>)> {
        let Word::Known(address) = *address else { return None };
        let (at, boxed) = self.plan.pins.of(self.plan.map.cell(address.into())?);
        Some((at?, if is_wide { Some(boxed?) } else { None }))
    }

    /// The pinned words in which the trial has found all that the instruction reaches.
    fn pinned_run(&self) -> Option<String> {
        self.plan.pins.run(self.plan.map, self.seen().addresses?)
    }

    /// A search of the cache must find the pinned words up to date.
    pub fn commit_pinned_words(&mut self) {
        if !self.path.assignments.is_empty() {
            self.commit(None);
        }
    }

    /// The cell at an address and its word, for a search of the cache.
    fn searched(&mut self, address: &Word) -> [Word; 2] {
        self.commit_pinned_words();
        let cell = self.cell(address);
        [self.word_of(&cell), cell]
    }

    pub fn load(&mut self, register: Reg, pointer: Reg) {
        let address = self.read_word(pointer);
        if let Some((_, number)) = self.path.cells.iter().find(|known| known.0 == address) {
            return self.write(register, &number.clone());
        }
        if let Word::Known(cell) = address
            && let Some(number) = self.plan.constants.at(cell.into())
        {
            let is_intact = self.body.truth(format!("is_intact({cell}u)"));
            self.guard(&is_intact);
            return self.write(register, &Number::known(number));
        }
        if let Some(port) = super::constant_port(self.plan.code, self.path.at.address, self.plan.map) {
            let is_port = self.body.equal(&address, &Word::Known(cores::address(WINDOW_PORTS, port)));
            self.guard(&is_port);
            let word =
                if port == PORT_CORE { self.body.word("thread.core".into()) } else { Word::Known(self.plan.cores) };
            return self.write(register, &Number::of(word));
        }
        if let Some(place) = self.shared_access(&address) {
            let access = self.body.name(format!("access_shared({place}, false, vec4u())"));
            let has_loaded = self.body.truth(format!("{access}.stop == STOP_NONE"));
            self.guard(&has_loaded);
            return self.write(register, &Number::of_quad(&format!("{access}.value")));
        }
        let is_wide = self.seen().limbs_after(register) > 1;
        let value = match self.pinned(&address, is_wide) {
            Some((at, Some(boxed))) => format!("pinned_number({at}u, {boxed}u)"),
            Some((at, None)) => format!("cache_words[{at}] ^ UNWRITTEN"),
            None => match self.searched(&address) {
                _ if self.must_request() => {
                    self.request(None, true);
                    return self.load(register, pointer);
                }
                [at, _] if self.is_outlined => self.served(&at, is_wide),
                [at, cell] if is_wide => format!("access_cell({at}, {cell}, false, vec4u(), false).value"),
                [at, _] => match self.pinned_run() {
                    Some(run) => format!("read_near({run}, {at})"),
                    None => format!("read_word({at})"),
                },
            },
        };
        let value = self.body.name(value);
        if is_wide {
            self.write(register, &Number::of_quad(&value));
        } else {
            let is_whole = self.body.truth(format!("{value} != BOXED"));
            self.guard(&is_whole);
            self.write(register, &Number::of(Word::Named(value)));
        }
        self.path.cells.extend(self.path.registers[register.index()].clone().map(|number| (address, number)));
    }

    /// Leaves a store to the interpreter if it would change a constant.
    fn spare_constants(&mut self, address: &Word) {
        let constants = &self.plan.constants;
        let may_hit = match *address {
            Word::Known(address) => Truth::Known(constants.at(address.into()).is_some()),
            _ if self.seen().addresses.is_some_and(|(lowest, _)| lowest >= constants.end().into()) => {
                self.body.below(address, &Word::Known(constants.end()))
            }
            _ => self.body.truth(format!("is_intact({address})")),
        };
        self.guard_not(&may_hit);
    }

    pub fn store(&mut self, address: Reg, register: Reg) {
        let (address, number) = (self.read_word(address), self.read(register));
        let (is_wide, word, quad) = (number.limb_count() > 1, number.limb(0), number.to_quad());
        self.path.served = Default::default();
        if let Some(place) = self.shared_access(&address) {
            return self.attempt("write_shared", format!("{place}, {quad}"));
        }
        self.spare_constants(&address);
        if !is_wide && Survey::RESERVED_WORDS.iter().any(|&reserved| number.most >= reserved.into()) {
            let is_plain = self.body.truth(format!("is_plain({word})"));
            self.guard(&is_plain);
        }
        if let Some((at, boxed)) = self.pinned(&address, is_wide) {
            let word = if is_wide { format!("word_for({quad})") } else { word.to_string() };
            let limbs = boxed.into_iter().flat_map(|first| first..first + MOST_LIMBS).zip(0..);
            let words = limbs.map(|(at, place)| (at, number.limb(place).to_string()));
            let words = words.chain([(at, format!("{word} ^ UNWRITTEN"))]);
            self.path.assignments.extend(words.map(|(at, value)| (format!("cache_words[{at}]"), value)));
        } else {
            let compares = self.seen().idle_stores * IDLE_SHARE > self.site().count;
            match self.searched(&address) {
                [at, _] if self.is_outlined => {
                    let value = if is_wide { quad } else { word.to_string() };
                    return self.request(Some(Store { at, value, is_wide }), true);
                }
                [at, cell] if is_wide => self.attempt("write_wide", format!("{at}, {cell}, {quad}")),
                [at, _] => match self.pinned_run() {
                    Some(run) => self.attempt("write_near", format!("{run}, {at}, {word}")),
                    None => self.attempt("write_word", format!("{at}, {word}, {compares}")),
                },
            }
        }
        self.path.cells.retain(|(other, _)| matches!((other, &address), (Word::Known(a), Word::Known(b)) if a != b));
        self.path.cells.push((address, number));
    }
}
