//! Lets a game that has ended write its shared mappings to their files. See [`Question::WriteBack`].
//!
//! Only the deck knows how its cells hold a mapping's bytes, so it plays once more, unseen and uncounted.

use super::files::Files;
use num_bigint::BigUint;
use topdeck_machine::{Cause, END_OF_INPUT, Io, Limits, Outcome, Player, Question, State, Stream};

/// A deck that was written by hand may never end. These are far more than the C library's takes at `-O0`.
const LEAST_STEPS: u64 = 10_000_000;
const STEPS_A_BYTE: u64 = 400;
/// The game may have stopped for want of memory.
const SPARE_MEMORY_BYTES: u64 = 16 << 20;

/// Goes back to a state in all but the cells, plays within the limits, and gives the outcome if there is one.
pub type Replay<'a> = &'a mut dyn FnMut(&State, Limits, &mut dyn Io) -> Option<Outcome>;

/// Says whether the deck has written all that it held. `limits` are those of the game.
pub fn play(files: &mut Files, point: &State, limits: Limits, replay: Replay) -> bool {
    let Some(bytes) = files.open_bytes() else { return true };
    files.forget_request();
    let steps = bytes.saturating_mul(STEPS_A_BYTE).saturating_add(LEAST_STEPS);
    let limits = Limits {
        steps: Some(point.steps.saturating_add(steps)),
        memory_bytes: limits.memory_bytes.saturating_add(SPARE_MEMORY_BYTES),
        call_depth: limits.call_depth.max(Limits::DEFAULT.call_depth),
        ..limits
    };
    replay(point, limits, &mut FileHost(files)) == Some(Outcome::Draw)
}

/// A host that has nothing but files.
struct FileHost<'a>(&'a mut Files);

impl Io for FileHost<'_> {
    fn input(&mut self, _: Player) -> Result<BigUint, Cause> {
        Ok(END_OF_INPUT.into())
    }

    fn output(&mut self, _: Stream, _: &BigUint) -> Result<(), Cause> {
        Ok(())
    }

    fn abort(&mut self, _: &str, _: usize, _: &[usize]) {}

    fn answer(&mut self, question: Question, number: u64) -> Result<Option<u64>, Cause> {
        Ok(if question == Question::WriteBack { Some(1) } else { self.0.answer(question, number) })
    }
}
