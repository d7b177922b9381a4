//! Counts the words of its input.
//!
//!     echo 'tap a land, untap a land' | topdeck run examples/word_count.rs

use std::collections::BTreeMap;
use std::io;

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?.to_ascii_lowercase();

    let mut counts = BTreeMap::new();
    for word in text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
        *counts.entry(word).or_insert(0) += 1;
    }
    for (word, count) in counts {
        println!("{count:>4} {word}");
    }
    Ok(())
}
