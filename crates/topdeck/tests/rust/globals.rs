//! What is made for threads, on one thread, and the clocks.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, OnceLock, RwLock};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{process, thread};

struct Log(Vec<u32>);

impl Drop for Log {
    fn drop(&mut self) {
        println!("the log ends with {:?}", self.0);
    }
}

thread_local! {
    static CALLS: Cell<u32> = const { Cell::new(0) };
    static LOG: RefCell<Log> = RefCell::new(Log(vec![7]));
}

static NAME: OnceLock<String> = OnceLock::new();
static SQUARES: LazyLock<RwLock<Vec<usize>>> = LazyLock::new(|| RwLock::new((0..5).map(|n| n * n).collect()));
static TICKETS: AtomicUsize = AtomicUsize::new(3);

fn main() {
    let total = Arc::new(Mutex::new(0));
    for round in 0..3 {
        CALLS.set(CALLS.get() + 2);
        LOG.with_borrow_mut(|log| log.0.push(CALLS.get()));
        SQUARES.write().unwrap().push(TICKETS.fetch_add(10, Ordering::SeqCst));
        *Arc::clone(&total).lock().unwrap() += SQUARES.read().unwrap().iter().sum::<usize>();
        println!("{} {}", NAME.get_or_init(|| format!("set in round {round}")), total.try_lock().unwrap());
    }

    let (start, pause) = (Instant::now(), Duration::from_millis(20));
    thread::sleep(pause);
    let (_guard, wait) = Condvar::new().wait_timeout(total.lock().unwrap(), pause).unwrap();
    let year = 1970 + SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 31_556_952;
    println!("{} {} {}", wait.timed_out(), start.elapsed() >= 2 * pause, year > 2024);
    print!("{:?} leaves a line unfinished", thread::current().name());
    process::exit(3);
}
