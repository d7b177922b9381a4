//! Dijkstra's algorithm, read and written as contest entrants do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, BufWriter, Read, Write};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (n, m) = (next(), next());
    let mut edges = vec![Vec::new(); n];
    for _ in 0..m {
        let (a, b, length) = (next() - 1, next() - 1, next() as u64);
        edges[a].push((b, length));
        edges[b].push((a, length));
    }

    let mut distance = vec![u64::MAX; n];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    distance[0] = 0;
    while let Some(Reverse((so_far, at))) = queue.pop() {
        for &(to, length) in &edges[at] {
            if so_far + length < distance[to] {
                distance[to] = so_far + length;
                queue.push(Reverse((distance[to], to)));
            }
        }
    }
    let mut out = BufWriter::new(io::stdout().lock());
    for (node, &length) in distance.iter().enumerate() {
        writeln!(out, "{} {}", node + 1, if length == u64::MAX { -1 } else { length as i64 }).unwrap();
    }
}
