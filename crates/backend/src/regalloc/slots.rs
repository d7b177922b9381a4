//! Finds a cell for each value that is ever spilled, and decides when it is stored.
//!
//! A value that is live across a call that may enter the function again goes on the stack. Any other gets a spare
//! cell that no callee uses. A slot belongs to its value for as long as that is live, so it is right to store the
//! value at any time. A parameter shares a slot with its arguments where it can, which saves copying.

use std::cmp::Reverse;

use super::live::Liveness;
use super::moves::Location;
use super::plan::{Action, Operand, Plan, operand};
use super::select::Selected;
use super::spans::{Group, Groups, Span, SpanSet};
use crate::ir::{SecondaryMap, Value};

/// How many slots are tried at each end of the row before a new one is opened, which bounds the time.
const SLOTS_TRIED: usize = 48;
/// A value is stored at its definition only if that is clearly cheaper, and not on a tie that rounding decides.
const EAGER_MARGIN: f32 = 1.01;

pub struct Slots {
    homes: SecondaryMap<Value, Option<Location>>,
    /// Whether a value is stored once when it is defined, and not each time it leaves a register.
    eager: SecondaryMap<Value, bool>,
    /// The positions at which each slot on the stack is in use.
    stack: Vec<SpanSet>,
    frame_cells: u64,
    pub spares_used: usize,
}

impl Slots {
    pub fn new(body: &Selected, live: &Liveness, plan: &Plan, mut spare: impl FnMut(usize) -> u64) -> Slots {
        let traffic = Traffic::new(body, live, plan);
        let values: Vec<Value> =
            body.known.keys().filter(|&value| traffic.visits[value] > 0.0 && !body.is_known(value)).collect();
        let (mut stacked, mut fixed): (Vec<_>, Vec<_>) =
            share(&values, live, plan).into_iter().partition(|group| crosses(&group.spans, &body.reentries));
        // What lives longest lies lowest, so that the stack pointer mostly moves a cell at a time.
        stacked.sort_by_key(|group| Reverse(group.spans.iter().next_back().map(|span| span.end)));
        fixed.sort_by_cached_key(|group| {
            Reverse(group.members.iter().map(|&member| traffic.visits[values[member]]).sum::<f32>().to_bits())
        });

        let mut homes = SecondaryMap::new();
        let mut settle = |group: &Group, home| group.members.iter().for_each(|&at| homes[values[at]] = Some(home));
        let stack = pack(&stacked, |group, slot| settle(group, Location::Stack(body.frame_cells + slot as u64)));
        let spares_used = pack(&fixed, |group, slot| settle(group, Location::Cell(spare(slot)))).len();
        let mut eager = SecondaryMap::new();
        for &value in &values {
            eager[value] = body.blocks[live.home(value)].weight * EAGER_MARGIN < traffic.saves[value];
        }
        Slots { homes, eager, stack, frame_cells: body.frame_cells, spares_used }
    }

    pub fn home(&self, value: Value) -> Option<Location> {
        self.homes[value]
    }

    pub fn is_eager(&self, value: Value) -> bool {
        self.eager[value]
    }

    /// The cells of the frame at its largest.
    pub fn frame_size(&self) -> u64 {
        self.frame_cells + self.stack.len() as u64
    }

    /// A number of cells that covers all that the frame holds from this position to the next.
    pub fn frame_size_across(&self, position: u32) -> u64 {
        let is_unused = |slot: &&SpanSet| !slot.spans_across(position);
        self.frame_size() - self.stack.iter().rev().take(SLOTS_TRIED).take_while(is_unused).count() as u64
    }
}

/// For each value, the weight of the operands and results that name its slot, and of the stores when it leaves a register.
struct Traffic {
    visits: SecondaryMap<Value, f32>,
    saves: SecondaryMap<Value, f32>,
}

impl Traffic {
    fn new(body: &Selected, live: &Liveness, plan: &Plan) -> Traffic {
        let (mut visits, mut saves) = (SecondaryMap::with_default(0.0), SecondaryMap::with_default(0.0));
        let mut visit = |operand: Operand, weight: f32| {
            if let Operand::Spilled(value) = operand {
                visits[value] += weight.max(f32::MIN_POSITIVE);
            }
        };
        for &param in body.blocks[0].params.iter().filter(|&&param| live.is_used(param)) {
            visit(operand(&plan.blocks[0].entry, param), body.blocks[0].weight);
        }
        for (block, planned) in body.blocks.iter().zip(&plan.blocks) {
            for action in &planned.actions {
                match action {
                    Action::Save(residents) => residents.iter().for_each(|one| saves[one.value] += block.weight),
                    Action::Fetch(resident) => visit(Operand::Spilled(resident.value), block.weight),
                    Action::Perform(task) => {
                        task.args
                            .iter()
                            .chain(task.results.iter().flatten())
                            .for_each(|&operand| visit(operand, block.weight));
                    }
                }
            }
            for edge in &planned.edges {
                edge.saves.iter().for_each(|resident| saves[resident.value] += edge.weight);
                edge.transfers
                    .iter()
                    .flat_map(|one| [one.from, one.to])
                    .for_each(|operand| visit(operand, edge.weight));
            }
        }
        Traffic { visits, saves }
    }
}

/// Groups the values, which are in order, by their indices.
fn share(values: &[Value], live: &Liveness, plan: &Plan) -> Vec<Group> {
    let mut copies = Vec::new();
    for edge in plan.blocks.iter().flat_map(|block| &block.edges) {
        for transfer in &edge.transfers {
            if let Operand::Spilled(param) = transfer.to
                && let (Ok(to), Ok(from)) = (values.binary_search(&param), values.binary_search(&transfer.value))
            {
                copies.push((edge.weight, to, from));
            }
        }
    }
    copies.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut groups = Groups::new(values.iter().map(|&value| live.spans(value).iter().copied().collect()));
    for (_, to, from) in copies {
        groups.join(to, from);
    }
    groups.finish()
}

/// Whether one of the spans outlives an operation at one of the positions, which are in order.
fn crosses(spans: &SpanSet, positions: &[u32]) -> bool {
    let next = |span: Span| positions.get(positions.partition_point(|&position| position < span.start));
    spans.iter().any(|span| next(span).is_some_and(|&position| position + 1 < span.end))
}

/// Gives each group a slot that is free for it, and returns the positions at which each slot is in use.
fn pack(groups: &[Group], mut settle: impl FnMut(&Group, usize)) -> Vec<SpanSet> {
    let mut slots: Vec<SpanSet> = Vec::new();
    for group in groups {
        let low = slots.len().min(SLOTS_TRIED);
        let mut tried = (0..low).chain(low.max(slots.len().saturating_sub(SLOTS_TRIED))..slots.len());
        let slot = tried.find(|&slot| !slots[slot].meets(&group.spans)).unwrap_or(slots.len());
        if slot == slots.len() {
            slots.push(SpanSet::default());
        }
        slots[slot].extend(group.spans.iter());
        settle(group, slot);
    }
    slots
}
