//! The answers to what a deck asks about its terminal, its keys and its signals.

use super::clock::{Clock, POLL};
use crate::host::Run;
use crate::outcome::{Ending, Stop};
use std::io;
use std::time::{Duration, Instant};
use topdeck_machine::{Cause, Question, TerminalMode};

pub fn answer(
    question: Question,
    number: u64,
    input_has_ended: bool,
    clock: &mut Clock,
    run: &mut Run,
) -> Result<Option<u64>, Cause> {
    let flush = |run: &mut Run| run.host.flush().map_err(|cause| Cause::Write(cause.to_string()));
    let length = Duration::from_nanos(number);
    match question {
        Question::TerminalMode => {
            flush(run)?;
            let mode = TerminalMode(number as u8);
            run.host.set_terminal_mode(mode);
            if mode.has(TerminalMode::DISCARD) {
                run.input.discard_typed();
            }
        }
        Question::AwaitInput if input_has_ended || run.input.buffered() > 0 => clock.time_left = length,
        Question::AwaitInput => {
            flush(run)?;
            let start = Instant::now();
            let is_ready = clock.idle(|| await_input(length, run));
            clock.time_left = length.saturating_sub(start.elapsed());
            if run.host.is_interrupted() {
                return Err(Cause::Interrupted);
            }
            return Ok((!is_ready.map_err(|cause| Cause::Read(cause.to_string()))?).then_some(0));
        }
        Question::WindowSize => return Ok(Some(run.window_size(number).into())),
        Question::CatchSignals => run.host.catch_signals(number),
        Question::TakeSignal => return Ok(run.host.take_signal().map(u64::from)),
        // With a seed, the program's clocks are not ours.
        Question::Alarm | Question::TimeLeft if run.options.seed.is_some() => {}
        Question::Alarm => clock.set_alarm(length),
        Question::TimeLeft => return Ok(Some(clock.time_left.as_nanos() as u64)),
        _ => {}
    }
    Ok(None)
}

fn await_input(patience: Duration, run: &mut Run) -> io::Result<bool> {
    let start = Instant::now();
    while !run.input.wait(patience.saturating_sub(start.elapsed()).min(POLL))? {
        if start.elapsed() >= patience || run.host.is_interrupted() || run.host.has_signal() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A missed alarm stops a run as an interruption does.
pub fn explain(ending: Ending, clock: &Clock, run: &Run) -> Ending {
    match ending {
        Ending::Interrupted if clock.has_missed_alarm() && !run.host.is_interrupted() => {
            Ending::Stopped(Stop::MissedAlarm)
        }
        ending => ending,
    }
}
