//! Prompts and reads a line at a time, and ends with an error from `main`.

use std::cmp::Ordering;
use std::error::Error;
use std::io::{self, Read, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let mut name = String::new();
    println!(
        "{:?} {:?} {name}",
        io::stdin().read_line(&mut name),
        io::stdin().read_line(&mut name).map_err(|it| it.kind())
    );
    for tries in 1.. {
        print!("guess {tries}: ");
        io::stdout().flush()?;
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        io::stdout().write_all(b"[")?;
        print!("{}", line.trim());
        io::stdout().lock().write_all(b"] ")?;
        match line.trim().parse::<i32>()?.cmp(&42) {
            Ordering::Less => println!("too small"),
            Ordering::Greater => println!("too big"),
            // This leaves the rest of the input in the library's buffer.
            Ordering::Equal => eprintln!("right, and then {:?}", io::stdin().read(&mut [0; 2])?),
        }
    }
    Ok(())
}
