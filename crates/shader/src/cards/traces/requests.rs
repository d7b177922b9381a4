//! Outlines the accesses of a trace that is played less often, as their searches would be most of its code.
//!
//! Such a trace is cut into *segments*. One ends by leaving a *request*, which the traces' loop serves before it goes on
//! with the next. A request has at most one store, and then the loads whose addresses are known by then.
//!
//! The segment's commit stops short of the request's first instruction. So if the request or a later guard fails, the
//! interpreter plays that instruction, and a store that was served only happens again.

use std::mem::{replace, take};

use super::body::{Body, Word};
use super::path::Writer;
use super::tree::Leaf;

shader_constants! {
    /// In `live[NEXT]`, the bits that say what is requested lie above the number of the next segment.
    const REQUESTS_STORE: u32 = 1 << 20;
    const REQUESTS_WIDE_STORE: u32 = 2 * REQUESTS_STORE;
    /// The first of a bit for each of [`LANES`].
    const REQUESTS_LOAD: u32 = 4 * REQUESTS_STORE;
}

/// The most loads of a request. The last lane is for a number of any width, and the others are for words.
/// `serve_request` in `traces.wgsl` has code for each.
pub const LANES: usize = 4;
const WIDE_LANE: usize = LANES - 1;

/// The steps from the start of the trace to an instruction, and its address.
pub type Moment = (usize, usize);
/// For each lane, its load and the word.
type Loads = [Option<(Moment, Word)>; LANES];

/// `value` is a quad if it is wide, and otherwise a word.
pub struct Store {
    pub at: Word,
    pub value: String,
    pub is_wide: bool,
}

/// The loads of a request, as far as a look ahead has found them.
#[derive(Default)]
pub struct Lookahead {
    loads: Loads,
    pub is_over: bool,
}

impl Writer<'_> {
    fn moment(&self) -> Moment {
        (self.path.length, self.path.at.address)
    }

    /// Whether the present instruction's load has yet to be requested.
    pub fn must_request(&self) -> bool {
        self.is_outlined && self.lookahead.is_none() && !self.path.served.contains(&Some(self.moment()))
    }

    /// The expression for a word that has been requested, or for the whole number that it stands for.
    pub fn served(&mut self, at: &Word, is_wide: bool) -> String {
        let moment = self.moment();
        if let Some(lookahead) = &mut self.lookahead {
            let lanes = if is_wide { WIDE_LANE..LANES } else { 0..WIDE_LANE };
            let free = lookahead.loads[lanes].iter_mut().find(|load| load.is_none());
            match free.filter(|_| !self.body.is_unknown(at)) {
                Some(load) => *load = Some((moment, at.clone())),
                None => lookahead.is_over = true,
            }
            return Body::UNKNOWN.into();
        }
        let lane = self.path.served.iter().position(|&load| load == Some(moment)).expect("it has been requested");
        let is_foreseen = self.body.truth(format!("live[REQUESTED + {lane}u] == {at}"));
        self.guard(&is_foreseen);
        if is_wide { "wide_number".into() } else { format!("live[LOADED + {lane}u]") }
    }

    /// Ends the segment with a request, and goes on in the next. Loads are looked for only if `looks_ahead`.
    pub fn request(&mut self, store: Option<Store>, looks_ahead: bool) {
        self.commit_pinned_words();
        self.path.cells.clear();
        let loads = if looks_ahead { self.look_ahead(store.is_some()) } else { Default::default() };
        let mut next = self.segments.len() as u32;
        if let Some(Store { at, value, is_wide }) = store {
            let variable = if is_wide { "wide_number" } else { "live[STORED]" };
            self.path.assignments.extend([("live[STORED_AT]".into(), at.to_string()), (variable.into(), value)]);
            next |= if is_wide { REQUESTS_WIDE_STORE } else { REQUESTS_STORE };
        }
        for (lane, (_, at)) in loads.iter().enumerate().filter_map(|(lane, load)| Some((lane, load.as_ref()?))) {
            self.path.assignments.insert(format!("live[REQUESTED + {lane}u]"), at.to_string());
            next |= REQUESTS_LOAD << lane;
        }
        self.commit(Some(&Word::Known(next)));
        self.interrupted.push((self.segments.len(), take(&mut self.body)));
        self.segments.push(Leaf { weight: self.path.weight, wgsl: String::new() });
        self.resume();
        self.path.served = loads.map(|load| load.map(|(moment, _)| moment));
    }

    /// Follows the path for as long as it only computes and loads. That leaves nothing but names in the body.
    fn look_ahead(&mut self, skips_store: bool) -> Loads {
        let before = (self.path.clone(), self.size, *self.spare);
        self.lookahead = Some(Lookahead::default());
        if skips_store {
            self.advance(self.plan.code.after(self.path.at.address));
        }
        self.finish_block();
        (self.path, self.size, *self.spare) = before;
        self.lookahead.take().expect("it was set above").loads
    }

    /// Finishes segments, and goes back to the bodies that they interrupted, until only so many wait.
    pub fn finish_segments(&mut self, waiting: usize) {
        for (number, body) in self.interrupted.split_off(waiting).into_iter().rev() {
            self.segments[number].wgsl = replace(&mut self.body, body).finish();
        }
    }

    /// Ends a look ahead, and says whether this is one.
    pub fn stops_lookahead(&mut self) -> bool {
        self.lookahead.as_mut().map(|lookahead| lookahead.is_over = true).is_some()
    }
}
