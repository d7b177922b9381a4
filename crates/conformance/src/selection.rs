//! Which of a suite's programs to run.

use crate::each;
use crate::error::{Error, Result};

pub enum Selection<'a> {
    All,
    Sample,
    Only(&'a [String]),
}

impl Selection<'_> {
    /// The cases of a generator: those of the seeds named, or else the first `all` or `sample` that `make` gives.
    pub fn seeded<T: Send>(
        &self,
        all: usize,
        sample: usize,
        make: impl Fn(u64) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<T>> {
        let make = |seeds: Vec<u64>| each(&seeds, |&seed| make(seed)).map(|made| made.into_iter().flatten());
        if let Selection::Only(words) = self {
            let ranges = words.iter().map(|word| seeds_in(word).ok_or_else(|| Error::BadSeed(word.clone())));
            return Ok(make(ranges.collect::<Result<Vec<_>>>()?.concat())?.collect());
        }
        let wanted = if matches!(self, Selection::Sample) { sample } else { all };
        let (mut cases, mut tried) = (Vec::new(), 0);
        while cases.len() < wanted {
            let first = tried + 1;
            tried += (wanted - cases.len()) as u64;
            cases.extend(make((first..=tried).collect())?);
        }
        println!("of seeds 1 to {tried}, {wanted} have a native result");
        Ok(cases)
    }
}

/// A word is a seed, or a range such as `1-300`.
fn seeds_in(word: &str) -> Option<Vec<u64>> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    Some((first.parse().ok()?..=last.parse().ok()?).collect())
}
