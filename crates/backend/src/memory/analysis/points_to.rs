//! The points-to analysis: unification with offsets and strides, after Steensgaard and Lattner's DSA.
//!
//! Integers have classes as pointers do, so a pointer that is copied as an integer or byte by byte is followed like any
//! other. Arithmetic is not followed. Instead, once some dereferenced pointer comes out of arithmetic, it joins every
//! object whose address has gone into arithmetic, at stride 1. Objects whose distance is taken share a class, since
//! that distance may lead from one to the other.
//!
//! The allocator is analysed apart from its callers. It touches only the headers between blocks, so each call can
//! stand for an object of its own.

use rustc_hash::FxHashSet;

use super::choices::Choices;
use super::classes::{Classes, Node, Traits};
use super::multiples::Multiples;
use crate::analysis::CallGraph;
use crate::analysis::graph::reachable;
use crate::ir::*;

/// A range of bytes that is accessed as a whole, so that no cell may straddle its ends.
pub struct Span {
    pub address: Node,
    /// Zero if it varies, as a multiple of the stride.
    pub size: u64,
    pub is_load: bool,
}

/// A fact about a class that is folded into its layout.
pub enum Fact {
    /// A variable index is multiplied by this.
    Scale(u64),
    /// A pointer steps back by this many bytes.
    BackStep(u64),
    /// This number must not be the address of anything.
    Mark(u64),
    /// A pointer to a member this many bytes into a struct is kept, and the struct's may be null.
    NullMember(u64),
    /// The same, for an element at any index.
    NullElement,
}

pub struct PointsTo {
    pub classes: Classes,
    pub choices: Choices,
    pub spans: Vec<Span>,
    pub facts: Vec<(Node, Fact)>,
    /// Whether blocks of the heap are ever used a second time.
    pub heap_is_reused: bool,
    /// For each object, whether all cores share it.
    pub is_shared: SecondaryMap<Object, bool>,
    first_values: PrimaryMap<FuncId, Node>,
    pub first_results: PrimaryMap<FuncId, Node>,
    pub in_allocator: SecondaryMap<FuncId, bool>,
    /// A block as the allocator sees it.
    pub block: Node,
    pub multiples: Multiples,
    /// Pointers that are subtracted as integers, each pair with its distance, and those that are compared so.
    pub subtracted: Vec<(Node, Node, Node)>,
    pub compared: Vec<(Node, Node)>,
    /// Integers, each with one that it leads to by arithmetic from which an address could be recovered.
    pub sums: Vec<(Node, Node)>,
    /// Indices, each with the pointer that it moves.
    pub indices: Vec<(Node, Node)>,
    /// The address, distance, size and contents of each slot.
    slots: Vec<(Node, i64, u64, Node)>,
}

impl PointsTo {
    /// With nothing recorded yet.
    pub fn new(program: &Program, calls: &CallGraph, multiples: Multiples) -> PointsTo {
        let mut classes = Classes::default();
        classes.add(program.objects.len());
        PointsTo {
            first_values: program.functions.values().map(|function| classes.add(function.value_count())).collect(),
            first_results: program
                .functions
                .values()
                .map(|function| classes.add(function.result_widths.len()))
                .collect(),
            in_allocator: calls.reached_from(|id| program[id].allocator.is_some()),
            heap_is_reused: calls.callees_first().any(|id| {
                matches!(
                    program[id].allocator,
                    Some(Allocator::Free | Allocator::Reallocate | Allocator::AllocateAligned)
                )
            }),
            is_shared: shared_objects(program),
            block: classes.add(1),
            classes,
            choices: Choices::default(),
            slots: Vec::new(),
            spans: Vec::new(),
            facts: Vec::new(),
            multiples,
            subtracted: Vec::new(),
            compared: Vec::new(),
            sums: Vec::new(),
            indices: Vec::new(),
        }
    }

    pub fn object(&self, object: Object) -> Node {
        Node(object.0)
    }

    pub fn value(&self, function: FuncId, value: Value) -> Node {
        self.first_values[function].plus(value.index())
    }

    /// The callee's part in managing the heap, unless the call is the allocator's own business.
    pub fn role(&self, caller: FuncId, callee: Option<Allocator>) -> Option<Allocator> {
        callee.filter(|_| !self.in_allocator[caller])
    }

    /// Records that `contents` is kept in the `size` bytes that start `distance` after `address`.
    pub fn keep(&mut self, address: Node, distance: u64, size: u64, contents: Node) {
        self.classes.keep(address, distance as i64, size, contents);
        self.slots.push((address, distance as i64, size, contents));
    }

    /// Draws the conclusions from what has been recorded.
    pub fn solve(&mut self) {
        self.choices.solve(&mut self.classes);
        for &(address, distance, size, contents) in &self.slots {
            for displacement in self.choices.displacements(address).iter().filter(|&&displacement| displacement != 0) {
                self.classes.keep(address, distance + displacement, size, contents);
            }
        }
        for &(a, b, _) in &self.subtracted {
            if self.classes.class(a) != self.classes.class(b) {
                self.classes.unify(a, b);
                // With a choice of offsets, neither can stand for the other.
                let steps = [a, b].map(|end| self.choices.displacements(end).len());
                self.classes.allow_stride(a, u64::from(steps != [1, 1]));
            }
            self.classes.mark(a, Traits::MEASURED);
        }
        self.classes.settle();
        self.join_moved_nulls();
        for &(a, b) in &self.compared {
            let same = self.classes.class(a) == self.classes.class(b);
            let traits = if same { Traits::ORDERED } else { Traits::READ_AS_INTEGER };
            self.classes.mark(a, traits);
            self.classes.mark(b, traits);
        }
        self.mark_moves_between_objects();
        while self.join_forged_pointers() {
            self.classes.settle();
            self.mark_moves_between_objects();
        }
        self.spread_through_sums(Traits::FROM_DISTANCE);
        self.choices.reduce(&self.classes);
    }

    /// A pointer that starts as null may get its object from a distance alone, as by `end += grown - old`.
    fn join_moved_nulls(&mut self) {
        let classes = &mut self.classes;
        let is_bare =
            |traits: Traits| traits.intersects(Traits::DEREFERENCED) && !traits.intersects(Traits::HOLDS_OBJECT);
        let mut moves: Vec<_> = self.indices.iter().copied().filter(|it| is_bare(classes.traits(it.1))).collect();
        let distances = self.subtracted.iter().map(|it| classes.class(it.2)).collect();
        let from_distance = reached(classes, self.sums.iter().copied(), distances);
        moves.retain(|&(index, _)| from_distance.contains(&classes.class(index)));
        let Some(&(_, first)) = moves.first() else { return };
        let indices = moves.iter().map(|it| classes.class(it.0)).collect();
        let terms = reached(classes, self.sums.iter().map(|&(from, to)| (to, from)), indices);
        let ends = self.subtracted.iter().filter(|it| terms.contains(&classes.class(it.2))).map(|it| it.0);
        for pointer in ends.chain(moves.iter().map(|it| it.1)).collect::<Vec<_>>() {
            classes.unify(pointer, first);
        }
        classes.allow_stride(first, 1);
        classes.settle();
    }

    fn spread_through_sums(&mut self, traits: Traits) {
        let classes = &mut self.classes;
        let marked =
            self.sums.iter().map(|sum| classes.class(sum.0)).filter(|&it| classes.traits(it).intersects(traits));
        for class in reached(classes, self.sums.iter().copied(), marked.collect()) {
            classes.mark(class, traits);
        }
    }

    /// A pointer that is moved by an integer made from addresses, its own among them, may arrive in any other object.
    fn mark_moves_between_objects(&mut self) {
        self.spread_through_sums(Traits::FROM_ADDRESS);
        let classes = &mut self.classes;
        for &(index, pointer) in &self.indices {
            if classes.traits(index).intersects(Traits::FROM_ADDRESS)
                && classes.traits(pointer).intersects(Traits::READ_AS_INTEGER)
            {
                classes.mark(pointer, Traits::MADE_FROM_INTEGER);
            }
        }
    }

    /// Lets pointers that come out of arithmetic reach every address that goes into it. Says whether that is news.
    fn join_forged_pointers(&mut self) -> bool {
        let classes = &mut self.classes;
        for node in classes.nodes() {
            if classes.traits(node).contains(Traits::LOW_BYTE_KNOWN | Traits::PART_WRITTEN) {
                classes.mark(node, Traits::MADE_FROM_INTEGER | Traits::READ_AS_INTEGER);
            }
        }
        let forged = |traits: Traits| traits.contains(Traits::MADE_FROM_INTEGER | Traits::DEREFERENCED);
        let exposed = |traits: Traits| traits.contains(Traits::READ_AS_INTEGER | Traits::HOLDS_OBJECT);
        // The allocator's sizes and links share a slot, but it never takes one for the other.
        let private = |traits: Traits| traits.intersects(Traits::HOLDS_HEAP) && !traits.intersects(Traits::PUBLIC);
        let members: Vec<Node> = classes
            .nodes()
            .filter(|&node| classes.class(node) == node)
            .filter(|&class| Some(classes.traits(class)).is_some_and(|t| (forged(t) || exposed(t)) && !private(t)))
            .collect();
        let Some(&first) = members.iter().find(|&&class| forged(classes.traits(class))) else { return false };
        let is_news = members.len() > 1 || classes.stride(first) != 1;
        members.iter().for_each(|&class| classes.unify(class, first));
        classes.allow_stride(first, 1);
        is_news
    }
}

/// The classes that the edges lead to from some classes, with those.
fn reached(classes: &Classes, edges: impl Iterator<Item = (Node, Node)>, roots: Vec<Node>) -> FxHashSet<Node> {
    let edges = edges.map(|(from, to)| (classes.class(from).index(), classes.class(to).index()));
    let found = reachable(classes.nodes().count(), edges, roots.into_iter().map(Node::index));
    found.ones().map(|index| Node(index as u32)).collect()
}

fn shared_objects(program: &Program) -> SecondaryMap<Object, bool> {
    let (entry, mut is_shared) = (&program[program.entry], SecondaryMap::new());
    let definitions = entry.definitions();
    let shares = |inst: &&Inst| matches!(inst.op, Op::Call(callee) if program[callee].service == Some(Service::Share));
    for share in entry.insts().filter(shares) {
        if let Some(Inst { op: Op::Address(object), .. }) = definitions[share.args[0]] {
            is_shared[*object] = true;
        }
    }
    is_shared
}
