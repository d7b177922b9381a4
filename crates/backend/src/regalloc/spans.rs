//! Sets of positions, and groups of things that can share a home because they are never needed at once.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

/// From `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn at(position: u32) -> Span {
        Span { start: position, end: position + 1 }
    }
}

/// Spans that do not overlap.
#[derive(Clone, Default)]
pub struct SpanSet(BTreeMap<u32, u32>);

impl SpanSet {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Span> {
        self.0.iter().map(|(&start, &end)| Span { start, end })
    }

    pub fn overlaps(&self, span: Span) -> bool {
        self.0.range(..span.end).next_back().is_some_and(|(_, &end)| end > span.start)
    }

    /// Whether one span holds both the position and the next.
    pub fn spans_across(&self, position: u32) -> bool {
        self.0.range(..=position).next_back().is_some_and(|(_, &end)| end > position + 1)
    }

    pub fn meets(&self, other: &SpanSet) -> bool {
        let (small, large) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        small.iter().any(|span| large.overlaps(span))
    }

    /// The start of the first span that starts at or after the position.
    pub fn next_start(&self, position: u32) -> Option<u32> {
        self.0.range(position..).next().map(|(&start, _)| start)
    }

    pub fn extend(&mut self, spans: impl IntoIterator<Item = Span>) {
        self.0.extend(spans.into_iter().map(|span| (span.start, span.end)));
    }
}

impl FromIterator<Span> for SpanSet {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> SpanSet {
        let mut set = SpanSet::default();
        set.extend(spans);
        set
    }
}

#[derive(Default)]
pub struct Group {
    pub members: Vec<usize>,
    pub spans: SpanSet,
}

/// A partition of numbered items. Each group is known by one member, its leader.
pub struct Groups {
    leaders: Vec<usize>,
    groups: Vec<Group>,
    /// Pairs of leaders whose groups overlap, so that large groups are not compared again and again.
    refused: FxHashSet<(usize, usize)>,
}

impl Groups {
    pub fn new(items: impl Iterator<Item = SpanSet>) -> Groups {
        let groups: Vec<_> = items.enumerate().map(|(item, spans)| Group { members: vec![item], spans }).collect();
        Groups { leaders: (0..groups.len()).collect(), groups, refused: FxHashSet::default() }
    }

    pub fn leader(&self, item: usize) -> usize {
        self.leaders[item]
    }

    /// Joins the groups of two items unless they overlap, and gives the leader if they were joined just now.
    pub fn join(&mut self, a: usize, b: usize) -> Option<usize> {
        let mut pair = [self.leader(a), self.leader(b)];
        pair.sort_by_key(|&leader| (self.groups[leader].members.len(), leader));
        let [small, large] = pair;
        if small == large || self.refused.contains(&(small, large)) {
            return None;
        }
        if self.groups[small].spans.meets(&self.groups[large].spans) {
            self.refused.insert((small, large));
            return None;
        }
        let absorbed = std::mem::take(&mut self.groups[small]);
        absorbed.members.iter().for_each(|&member| self.leaders[member] = large);
        self.groups[large].members.extend(absorbed.members);
        self.groups[large].spans.extend(absorbed.spans.iter());
        Some(large)
    }

    pub fn finish(self) -> Vec<Group> {
        self.groups.into_iter().filter(|group| !group.members.is_empty()).collect()
    }
}
