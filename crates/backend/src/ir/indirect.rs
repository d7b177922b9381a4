//! Calls through pointers, as the import leaves them for `passes::define_dispatchers`.

use std::collections::BTreeMap;

use super::*;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// Without the address of the variable arguments, which follows them.
    pub parameters: Vec<u32>,
    /// The parameters that point to a structure passed by value, each with its size.
    pub structures: BTreeMap<usize, u64>,
    pub is_variadic: bool,
    /// Empty also for a call that ignores its results.
    pub results: Vec<u32>,
}

impl Signature {
    /// How many words of a processor's stack the parameters take.
    pub fn word_count(&self, word: u32) -> usize {
        let bits = |(at, &width): (usize, &u32)| self.structures.get(&at).map_or(u64::from(width), |size| size * 8);
        self.parameters.iter().enumerate().map(|it| bits(it).div_ceil(word.into()) as usize).sum()
    }
}

/// All that a call passes, for a callee of another type.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallShape {
    pub signature: Signature,
    /// The parameters that are narrower than a word, and signed.
    pub signed: Vec<usize>,
    /// The words that the variable arguments take.
    pub variable_words: u64,
}

/// A function whose address is taken.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    /// Stands for its address, until that has a number.
    pub object: Object,
    pub signature: Signature,
}

#[derive(Clone, Debug, Default)]
pub struct IndirectCalls {
    pub targets: BTreeMap<FuncId, Target>,
    /// One for each call. It takes the pointer last, so that the arguments can stay where they are.
    pub dispatchers: BTreeMap<FuncId, CallShape>,
}

impl Builder<'_> {
    /// The values as a processor's stack holds them.
    pub fn split_into_words(&mut self, values: &[Value], view: View, word: u32) -> Values {
        let mut words = Values::new();
        for &value in values {
            let whole = self.resize(value, self.width(value).next_multiple_of(word), view);
            words.extend((0..self.width(whole) / word).map(|at| self.extract_bits(whole, at * word, word)));
        }
        words
    }

    /// The words that a call leaves on a processor's stack.
    pub fn push_arguments(&mut self, values: &[Value], call: &CallShape, word: u32) -> Values {
        let mut words = Values::new();
        for (index, &value) in values.iter().enumerate() {
            let Some(&size) = call.signature.structures.get(&index) else {
                let view = if call.signed.contains(&index) { View::Signed } else { View::Unsigned };
                words.extend(self.split_into_words(&[value], view, word));
                continue;
            };
            for offset in (0..size).step_by(word as usize / 8) {
                let address = self.offset(value, offset);
                let part = self.load(address, (8 * (size - offset)).min(word.into()) as u32);
                words.push(self.resize(part, word, View::Unsigned));
            }
        }
        words
    }

    /// What a callee finds in the words. `homes` has the memory for each of its structures, in whole words.
    pub fn pop_arguments(
        &mut self,
        words: &mut impl Iterator<Item = Value>,
        callee: &Signature,
        homes: &BTreeMap<usize, Value>,
        word: u32,
    ) -> Values {
        let take = |(index, &width): (usize, &u32)| {
            let Some(&home) = homes.get(&index) else { return self.join_words(words, &[width], word)[0] };
            for (offset, part) in (0..callee.structures[&index]).step_by(word as usize / 8).zip(words.by_ref()) {
                let address = self.offset(home, offset);
                self.store(address, part);
            }
            home
        };
        callee.parameters.iter().enumerate().map(take).collect()
    }

    /// Takes values of these widths from the words, and zeros once those run out.
    pub fn join_words(&mut self, words: &mut impl Iterator<Item = Value>, widths: &[u32], word: u32) -> Values {
        let join = |&width: &u32| {
            let parts: Values = words.by_ref().take(width.div_ceil(word) as usize).collect();
            let whole = self.concatenate(&parts, width.next_multiple_of(word));
            self.resize(whole, width, View::Unsigned)
        };
        widths.iter().map(join).collect()
    }
}
