//! Threads as contest entrants and the Rust book use them.

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

struct Visits(Vec<u32>);

impl Drop for Visits {
    fn drop(&mut self) {
        println!("visited {:?}", self.0);
    }
}

thread_local!(static VISITS: RefCell<Visits> = RefCell::new(Visits(Vec::new())));

fn visit(number: u32) {
    VISITS.with_borrow_mut(|visits| visits.0.push(number));
}

fn depth(n: u64) -> u64 {
    if n == 0 { 0 } else { black_box(depth(n - 1)) + 1 }
}

fn solve() -> u64 {
    visit(2);
    println!("{:?}", thread::current().name());
    thread::spawn(|| visit(3)).join().unwrap();
    visit(4);
    depth(300_000)
}

fn main() {
    visit(1);
    let solver = thread::Builder::new().name("solver".into()).stack_size(256 << 20).spawn(solve).unwrap();
    println!("{} {:?}", solver.join().unwrap(), thread::current().name());

    let (mut squares, total) = ([0; 4], Arc::new(Mutex::new(0)));
    thread::scope(|scope| {
        for (n, square) in squares.iter_mut().enumerate() {
            let total = Arc::clone(&total);
            scope.spawn(move || (*square, *total.lock().unwrap()) = (n * n, 7));
        }
    });
    println!("{squares:?} {}", total.lock().unwrap());

    // The sender stays, so only the message can end the wait.
    let ((jobs, queue), (results, done)) = (mpsc::channel::<u32>(), mpsc::channel());
    let sender = results.clone();
    thread::spawn(move || sender.send(queue.iter().sum::<u32>()));
    thread::spawn(move || (1..5).try_for_each(|job| jobs.send(job)));
    println!("{}", done.recv().unwrap());

    let failing = thread::spawn(|| panic!("in a thread"));
    while !failing.is_finished() {
        thread::sleep(Duration::from_millis(1));
    }
    println!("{} {}", failing.join().is_err(), thread::panicking());
    visit(5);
}
