//! Breadth-first search of a grid, and the older ways of the 2015 edition.

use std::collections::VecDeque;
use std::io::{self, BufRead};

fn read_grid(input: &mut BufRead) -> io::Result<Vec<Vec<char>>> {
    let mut grid = Vec::new();
    for line in input.lines() {
        grid.push(try!(line).chars().collect());
    }
    Ok(grid)
}

fn main() {
    let mut grid = read_grid(&mut io::stdin().lock()).unwrap();
    let mut came_from = vec![vec![None; grid[0].len()]; grid.len()];
    let mut queue: VecDeque<(usize, usize)> = VecDeque::from(vec![(0, 0)]);
    while let Some((y, x)) = queue.pop_front() {
        for &(dy, dx) in &[(0, 1), (1, 0), (0, !0), (!0, 0)] {
            let (v, u) = (y.wrapping_add(dy), x.wrapping_add(dx));
            if grid.get(v).and_then(|row| row.get(u)) == Some(&'.') && came_from[v][u].is_none() {
                came_from[v][u] = Some((y, x));
                queue.push_back((v, u));
            }
        }
    }
    let mut at = (grid.len() - 1, grid[0].len() - 1);
    while let Some(before) = came_from[at.0][at.1] {
        grid[at.0][at.1] = '·';
        at = before;
    }
    for row in grid {
        println!("{}", row.into_iter().collect::<String>());
    }
    panic!("no way out");
}
