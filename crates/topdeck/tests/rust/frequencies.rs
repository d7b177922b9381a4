//! Hash maps and sets, sorting, and text that is not ASCII.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead};

fn main() {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        for word in line.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).filter(|it| !it.is_empty()) {
            *counts.entry(word.to_ascii_lowercase()).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = counts.iter().collect();
    ranked.sort_unstable_by(|a, b| b.1.cmp(a.1).then(a.0.cmp(b.0)));
    for (word, count) in ranked {
        println!("{word:.<12}{count:03} {}", word.chars().rev().collect::<String>());
    }

    let mut squares: HashSet<i32> = (-150..150).map(|n| n * n % 211).collect();
    squares.retain(|n| n % 3 != 0);
    println!("{} {} {}", squares.len(), squares.iter().sum::<i32>(), squares.remove(&4));
}
