//! Picks the values that are in registers when a block starts. Any choice is right, because edges fetch and store
//! what they must; the aim is to leave that work to the edges that are seldom taken.

use std::collections::BTreeSet;

use super::convention::IN_REGISTERS;
use super::live::SLOT_STEPS;
use super::plan::{Resident, find};
use super::select::{Kind, SelectedBlock};
use super::spill::Spiller;
use crate::ir::Value;

/// A value is worth fetching for a join on the other edges if it is resident on this share of them.
const WORTHWHILE_SHARE: f32 = 0.25;
/// The steps that each further crowded operation of a block is taken to lose for want of a register.
const CROWDING_STEPS: f32 = 0.2;
/// A value is pinned only for a clear gain, and not on a tie that rounding decides.
const PINNING_MARGIN: f32 = 1.01;

/// In a loop with more parameters than this, as an interpreter has, one that is needed in less than this share of the
/// iterations stays in its slot.
const FEW_PARAMS: usize = 4;
const IDLE_SHARE: f32 = 0.1;

/// A resident, and whether its slot must hold it too.
type Choice = (Value, bool);

impl Spiller<'_> {
    pub fn choose_residents(&mut self) -> Vec<Choice> {
        let block = &self.body.blocks[self.block];
        if self.block == 0 {
            return self.used_params().take(IN_REGISTERS).map(|param| (param, false)).collect();
        }
        match block.loop_id.filter(|&loop_id| self.body.loops[loop_id].blocks.start == self.block) {
            Some(loop_id) => self.choose_for_header(loop_id),
            None => self.choose_for_join(),
        }
    }

    fn used_params(&self) -> impl Iterator<Item = Value> {
        self.body.blocks[self.block].params.iter().copied().filter(|&param| self.live.is_used(param))
    }

    /// The predecessors that are planned already.
    fn earlier(&self) -> impl Iterator<Item = usize> {
        self.body.blocks[self.block].predecessors.iter().copied().filter(|&before| before < self.block)
    }

    /// The weight of the earlier edges that have the property.
    fn weight_of_edges(&self, property: impl Fn(usize, &[Resident]) -> bool) -> f32 {
        let edges = self.earlier().filter(|&before| property(before, &self.plan.blocks[before].exit));
        edges.map(|before| self.body.blocks[before].weight).sum()
    }

    /// The values that come in by some earlier edge in a register, and are still of use.
    fn arrivals(&self) -> BTreeSet<Value> {
        let values = self.earlier().flat_map(|before| &self.plan.blocks[before].exit).map(|resident| resident.value);
        let stays = |&value: &Value| match self.body.is_known(value) {
            true => self.is_pinned(value),
            false => self.live.enters(self.body, value, self.block),
        };
        values.filter(stays).collect()
    }

    fn arrives_saved(&self, value: Value) -> bool {
        self.earlier().all(|before| find(&self.plan.blocks[before].exit, value).is_none_or(|resident| resident.saved))
    }

    fn choose_for_join(&self) -> Vec<Choice> {
        let block = &self.body.blocks[self.block];
        let total = self.weight_of_edges(|_, _| true);
        let mut candidates: Vec<(f32, Choice)> = Vec::new();
        for value in self.arrivals() {
            let share = self.weight_of_edges(|_, exit| find(exit, value).is_some()) / total;
            candidates.push((share, (value, self.arrives_saved(value))));
        }
        for (index, &param) in block.params.iter().enumerate().filter(|(_, param)| self.live.is_used(**param)) {
            let is_at_hand = |before: usize, exit: &[Resident]| {
                let arg = self.body.blocks[before].terminator().args[index];
                self.body.is_known(arg) || find(exit, arg).is_some()
            };
            candidates.push((self.weight_of_edges(is_at_hand) / total, (param, false)));
        }
        let start = block.positions.start;
        candidates.retain(|&(share, (value, _))| {
            share > 1.0 - WORTHWHILE_SHARE
                || share >= WORTHWHILE_SHARE && (self.is_near(value, start) || self.is_pinned(value))
        });
        candidates.sort_by_cached_key(|&(share, (value, _))| {
            (((1.0 - share) / WORTHWHILE_SHARE) as u32, self.distance(value, start).to_bits())
        });
        candidates.into_iter().take(self.env.capacity()).map(|(_, choice)| choice).collect()
    }

    /// Parameters come first. Then come values from outside the loop, for as long as they save more steps than
    /// their registers would save elsewhere in it.
    fn choose_for_header(&mut self, loop_id: usize) -> Vec<Choice> {
        let start = self.body.blocks[self.block].positions.start;
        let mut chosen: Vec<Choice> = self.used_params().map(|param| (param, false)).collect();
        if chosen.len() > FEW_PARAMS {
            chosen.retain(|&(param, _)| {
                self.weight_of_work(loop_id, param) >= IDLE_SHARE * self.body.blocks[self.block].weight
            });
        }
        chosen.sort_by_cached_key(|&(param, _)| self.distance(param, start).to_bits());
        chosen.truncate(self.env.capacity());

        let blocks = &self.body.blocks[self.body.loops[loop_id].blocks.clone()];
        let operands = blocks.iter().flat_map(|block| &block.operations).flat_map(|operation| &operation.args).copied();
        let mut outsiders = self.arrivals();
        outsiders
            .extend(operands.filter(|&arg| self.body.is_known(arg) || self.live.enters(self.body, arg, self.block)));
        let mut candidates: Vec<_> = outsiders.into_iter().map(|value| (self.benefit(loop_id, value), value)).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));

        let prices = self.register_prices(loop_id);
        let entries = self.weight_of_edges(|_, _| true);
        for (benefit, value) in candidates {
            if chosen.len() == self.env.capacity() {
                break;
            }
            let price = prices[self.pinned[loop_id].len()];
            if benefit > price * self.fetch_steps(value) / SLOT_STEPS * PINNING_MARGIN {
                // If it will have to make way again and again, one store beforehand serves for every time.
                chosen.push((value, self.arrives_saved(value) || price > entries * SLOT_STEPS));
                self.pinned[loop_id].push(value);
            }
        }
        chosen
    }

    /// The weight of a value's uses in a loop, other than to be passed on.
    fn weight_of_work(&self, loop_id: usize, value: Value) -> f32 {
        let uses = self.live.uses_in(value, self.body.positions_of(loop_id)).iter();
        let blocks = uses.map(|used| (&self.body.blocks[used.block], used.position));
        let is_jump = |block: &SelectedBlock, position| {
            block.terminator().kind == Kind::Jump && block.terminator().position == position
        };
        blocks.filter(|&(block, position)| !is_jump(block, position)).map(|(block, _)| block.weight).sum()
    }

    fn fetch_steps(&self, value: Value) -> f32 {
        match self.body.known(value) {
            Some(_) if self.body.is_number(value, 0) => 1.0,
            _ => SLOT_STEPS,
        }
    }

    /// The block, or else the loop directly inside `loop_id` that holds it: its first block, and how often it is entered.
    fn part_of(&self, loop_id: usize, block: usize) -> (usize, f32) {
        let Some(inner) = self.body.loops_around(block).take_while(|&other| other != loop_id).last() else {
            return (block, self.body.blocks[block].weight);
        };
        let header = self.body.loops[inner].blocks.start;
        let entering = self.body.blocks[header].predecessors.iter().filter(|&&before| before < header);
        (header, entering.map(|&before| self.body.blocks[before].weight).sum())
    }

    /// The steps saved by having a value from outside the loop resident at its header.
    fn benefit(&self, loop_id: usize, value: Value) -> f32 {
        let is_known = self.body.is_known(value);
        let mut last_part = None;
        let mut benefit = 0.0;
        for used in self.live.uses_in(value, self.body.positions_of(loop_id)).iter().filter(|used| used.saving > 0.0) {
            // A part can fetch a value once for all its uses.
            let (part, weight) = self.part_of(loop_id, used.block);
            let is_first = last_part.replace(part) != Some(part);
            benefit += match self.body.blocks[used.block].loop_id == Some(loop_id) {
                true if is_known => weight * used.saving,
                _ if is_first => weight * SLOT_STEPS,
                _ => 0.0,
            };
        }
        let absent = self.weight_of_edges(|_, exit| find(exit, value).is_none());
        let present = self.weight_of_edges(|_, exit| find(exit, value).is_some());
        let is_needed_later = if is_known { self.is_pinned(value) } else { true };
        let kept = if is_needed_later {
            present * SLOT_STEPS * if self.arrives_saved(value) { 1.0 } else { 2.0 }
        } else {
            0.0
        };
        benefit + kept - absent * self.fetch_steps(value)
    }

    /// The steps that the loop loses if a first, a second, and so on, register is taken for a value from outside.
    fn register_prices(&self, loop_id: usize) -> Vec<f32> {
        let capacity = self.env.capacity();
        let outsiders = self.live.count_older(self.body.blocks[self.block].positions.start);
        let mut prices = vec![0.0; capacity];
        for index in self.body.loops[loop_id].blocks.clone() {
            let block = &self.body.blocks[index];
            let mut steps = vec![0.0f32; capacity];
            for operation in &block.operations {
                let position = operation.position;
                let spare = |room: usize, live: usize| room.saturating_sub(live.saturating_sub(outsiders));
                let free = spare(self.room_across(operation).0, self.live.count_across(position))
                    .min(spare(capacity, self.live.count_at(position)));
                let loss = if matches!(operation.kind, Kind::Call(_)) { SLOT_STEPS / 2.0 } else { CROWDING_STEPS };
                steps[free..].iter_mut().for_each(|steps| *steps = (*steps + loss).max(SLOT_STEPS));
            }
            let weight = block.weight.min(self.part_of(loop_id, index).1);
            prices.iter_mut().zip(steps).for_each(|(price, steps)| *price += weight * steps);
        }
        prices
    }
}
