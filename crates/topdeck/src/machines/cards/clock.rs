//! The time, as a deck is told it.

use crate::host::Host;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// How long to wait before asking again whether the run is interrupted.
pub const POLL: Duration = Duration::from_millis(50);
/// How long after its timer has run out a program may go on without noticing.
const ALARM_GRACE: Duration = Duration::from_secs(2);

pub struct Clock {
    start: Instant,
    earlier: Duration,
    /// When the clock read 0, counted from 1970.
    pub start_time: Duration,
    pub idle: Duration,
    /// Of the latest pause.
    pub time_left: Duration,
    /// A second, counted from 1970, that the program has seeded `rand` with.
    seed_second: Option<u64>,
    /// The busy time by which the program's timer must have run out. A run that is suspended misses no alarm.
    alarm: Option<Duration>,
}

impl Clock {
    /// A game that is resumed has lasted some time already, of which it has waited `idle`.
    pub fn start(earlier: Duration, idle: Duration) -> Clock {
        let start_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(earlier);
        Clock {
            start: Instant::now(),
            earlier,
            start_time,
            idle,
            time_left: Duration::ZERO,
            seed_second: None,
            alarm: None,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.earlier + self.start.elapsed()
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

    /// Ends early if the run is interrupted, or a signal comes for the program.
    pub fn sleep(&mut self, length: Duration, host: &dyn Host) {
        let start = Instant::now();
        self.idle(|| {
            let goes_on = || !host.is_interrupted() && !host.has_signal();
            while let Some(left) = length.checked_sub(start.elapsed()).filter(|_| goes_on()) {
                thread::sleep(left.min(POLL));
            }
        });
        self.time_left = length.saturating_sub(start.elapsed());
    }

    pub fn set_alarm(&mut self, left: Duration) {
        self.alarm = (!left.is_zero()).then(|| self.busy() + left);
    }

    /// Only the C library can run a handler, so a program that just computes would wait for its alarm for ever.
    pub fn has_missed_alarm(&self) -> bool {
        self.alarm.is_some_and(|alarm| self.busy() > alarm + ALARM_GRACE)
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
