//! Why a game of many cores stops before its end.

use crate::Cause;

/// What a core may not do, though a plain machine may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("address {offset} is past the {cells} cells of private memory")]
    PastPrivate { offset: u32, cells: u32 },
    #[error("cell {offset} is past the {cells} cells of shared memory")]
    PastShared { offset: u32, cells: u32 },
    #[error("a load from {}, where there is nothing to load", describe(*.0))]
    NoLoad(u128),
    #[error("a store to {}, where nothing can be stored", describe(*.0))]
    NoStore(u128),
    #[error("a number of more than 64 bits does not fit shared cell {0}")]
    TooWide(u32),
    #[error("only core 0 may read input")]
    Input,
    #[error("only core 0 may write output")]
    Output,
    /// See [`Pending::is_forgotten`](super::Pending::is_forgotten).
    #[error("a race: several cores have written shared cell {0} since the last barrier")]
    Race(u32),
}

fn describe(address: u128) -> String {
    if address == u128::MAX { "an address of 128 bits or more".into() } else { format!("address {address:#x}") }
}

/// Why a core cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// What would stop a plain machine too.
    #[error(transparent)]
    Plain(#[from] Cause),
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The core has halted, and `waiting` is the lowest of those that wait for it.
    #[error("the barrier at which core {waiting} waits can never complete, because this core has halted")]
    Barrier { waiting: u32 },
}

impl Reason {
    /// Whether the deck might have gone on with higher limits.
    pub fn is_limit(&self) -> bool {
        matches!(self, Reason::Plain(cause) if cause.is_limit())
    }
}

/// A game of many cores that stopped before its end, and the core at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("core {core}: {reason}, at instruction {address} in its step {step}")]
pub struct Stop {
    pub core: u32,
    pub reason: Reason,
    pub address: usize,
    /// Counted from 1, on that core.
    pub step: u64,
}
