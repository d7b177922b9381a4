//! The time, as a deck is told it.

use crate::host::Host;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// How long to sleep before asking again whether the run is interrupted.
const POLL: Duration = Duration::from_millis(50);

pub struct Clock {
    start: Instant,
    /// The same moment, counted from 1970.
    pub start_time: Duration,
    idle: Duration,
    /// A second, counted from 1970, that the program has seeded `rand` with.
    seed_second: Option<u64>,
}

impl Clock {
    pub fn start() -> Clock {
        let start_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Clock { start: Instant::now(), start_time, idle: Duration::ZERO, seed_second: None }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn busy(&self) -> Duration {
        self.elapsed().saturating_sub(self.idle)
    }

    /// Does something whose time does not count as the program's work.
    pub fn idle<T>(&mut self, wait: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = wait();
        self.idle += start.elapsed();
        result
    }

    /// Ends early if the run is interrupted.
    pub fn sleep(&mut self, length: Duration, host: &dyn Host) {
        let start = Instant::now();
        self.idle(|| {
            while let Some(left) = length.checked_sub(start.elapsed()).filter(|_| !host.is_interrupted()) {
                thread::sleep(left.min(POLL));
            }
        });
    }

    pub fn note_seed(&mut self, seed: u64) {
        if (self.start_time.as_secs()..=self.now().as_secs()).contains(&seed) {
            self.seed_second = Some(seed);
        }
    }

    /// Waits until the time is no longer the program's seed, so that the next run of `srand(time(0))` gets a new game.
    /// Disturbing the time or the seed instead would give a wrong date, or a game that its seed does not repeat.
    pub fn outlast_seed(&mut self, host: &dyn Host) {
        if let Some(second) = self.seed_second {
            self.sleep(Duration::from_secs(second + 1).saturating_sub(self.now()), host);
        }
    }

    fn now(&self) -> Duration {
        self.start_time + self.elapsed()
    }
}
