//! Calls through pointers, as the import leaves them for `passes::define_dispatchers`.

use std::collections::BTreeMap;

use super::*;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// Without the address of the variable arguments, which follows them.
    pub parameters: Vec<u32>,
    pub is_variadic: bool,
    /// Empty also for a call that ignores its results.
    pub results: Vec<u32>,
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
#[derive(Clone, Debug)]
pub struct Target {
    /// Stands for its address, until that has a number.
    pub object: Object,
    pub signature: Signature,
}

#[derive(Clone, Debug, Default)]
pub struct IndirectCalls {
    pub targets: BTreeMap<FuncId, Target>,
    /// Each takes the pointer last, so that the arguments can stay where they are.
    pub dispatchers: BTreeMap<CallShape, FuncId>,
}

impl Builder<'_> {
    /// The values as a processor's stack holds them. Those at the positions in `signed` keep their sign.
    pub fn split_into_words(&mut self, values: &[Value], signed: &[usize], word: u32) -> Values {
        let mut words = Values::new();
        for (index, &value) in values.iter().enumerate() {
            let view = if signed.contains(&index) { View::Signed } else { View::Unsigned };
            let whole = self.resize(value, self.width(value).next_multiple_of(word), view);
            words.extend((0..self.width(whole) / word).map(|at| self.extract_bits(whole, at * word, word)));
        }
        words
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
