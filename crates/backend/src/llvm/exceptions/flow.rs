//! Finds the live sites: what is thrown flows up the call graph, and what handlers want flows down it.
//!
//! A call through a pointer is taken to reach every function whose address is taken.

use std::collections::VecDeque;

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::analysis::graph::{NodeSet, reachable};

/// Each type that is thrown has a number.
type Kinds = NodeSet;
/// The number of what is thrown again, or by another language.
const UNKNOWN: usize = 0;
/// The node of the call graph that stands for the callee of every call through a pointer.
const POINTER: usize = 0;

/// What a landing pad catches: one type, or with `None` anything.
pub type Handler<'m> = Option<TypeInfo<'m>>;

pub struct Site<'m> {
    pub function: Node<'m>,
    pub call: Node<'m>,
    pub is_live: bool,
    /// Whether a search for a handler may be made during the call.
    pub may_raise: bool,
    /// Those of its landing pad that it can reach.
    pub handlers: Vec<Handler<'m>>,
}

pub struct Flow<'m> {
    /// Those of one function are together, and in order.
    pub sites: Vec<Site<'m>>,
    /// Each function, with whether an exception can leave it.
    functions: Vec<(Node<'m>, bool)>,
}

/// An edge of the call graph.
struct Edge {
    caller: usize,
    callee: usize,
    /// What is thrown here, where the call itself says so.
    stated: Option<Kinds>,
    may_catch: Kinds,
    stops: Kinds,
}

impl Edge {
    fn thrown<'a>(&'a self, escaping: &'a [Kinds]) -> &'a Kinds {
        self.stated.as_ref().unwrap_or(&escaping[self.callee])
    }
}

impl<'m> Flow<'m> {
    pub fn new(module: &'m Module) -> Flow<'m> {
        let functions: Vec<_> = definitions(module).collect();
        let nodes: FxHashMap<_, _> = functions.iter().copied().zip(POINTER + 1..).collect();
        // What the program does not define throws nothing, and shares one node.
        let (external, raise, count) = (functions.len() + 1, functions.len() + 2, functions.len() + 3);
        let (mut types, [raise_symbol, throw]) = (Types::new(module), [RAISE, THROW].map(|name| symbol(module, name)));

        let (mut sites, mut edges) = (Vec::new(), Vec::new());
        for (&function, caller) in functions.iter().zip(POINTER + 1..) {
            let catching = catching_blocks(function);
            for call in function.body().filter(|inst| inst.is_call() && !inst.callee().is_assembly()) {
                let target = call.callee().without_aliases();
                let (callee, stated) = match nodes.get(&target) {
                    Some(&callee) if Some(target) == throw => (callee, Some(types.thrown_by(call))),
                    Some(&callee) => (callee, None),
                    None if Some(target) == raise_symbol => (raise, Some(types.only(UNKNOWN))),
                    None if target.is_function() => (external, None),
                    None => (POINTER, call.has_call_attribute("nounwind").then(|| types.none())),
                };
                if callee == external && !call.is(LLVMInvoke) {
                    continue;
                }
                let mut edge = Edge { caller, callee, stated, may_catch: types.none(), stops: types.none() };
                let mut handlers = Vec::new();
                for handler in pads::landing_pad(call).into_iter().flat_map(pads::handlers) {
                    edge.stops.union_with(&types.surely_caught(handler));
                    // To catch anything and only terminate, as `noexcept` does, is no reason to unwind.
                    if handler.is_some() || catching.as_ref().is_none_or(|it| it.contains(&call.successors()[1])) {
                        edge.may_catch.union_with(types.possibly_caught(handler));
                        handlers.push(handler);
                    }
                }
                sites.push(Site { function, call, is_live: false, may_raise: false, handlers });
                edges.push(edge);
            }
        }
        for (_, callee) in functions.iter().zip(POINTER + 1..).filter(|(function, _)| function.is_address_taken()) {
            edges.push(Edge { caller: POINTER, callee, stated: None, may_catch: types.none(), stops: types.none() });
        }

        let escaping = solve(
            &edges,
            vec![types.none(); count],
            |edge| (edge.callee, edge.caller),
            |edge, escaping| {
                let mut passing = edge.thrown(escaping).clone();
                passing.difference_with(&edge.stops);
                passing
            },
        );
        let wanted_at = |edge: &Edge, wanted: &[Kinds]| &wanted[edge.caller] | &edge.may_catch;
        let wanted = solve(&edges, vec![types.none(); count], |edge| (edge.caller, edge.callee), wanted_at);
        let raising = reachable(count, edges.iter().map(|edge| (edge.callee, edge.caller)), [raise]);
        for (site, edge) in sites.iter_mut().zip(&edges) {
            let thrown = edge.thrown(&escaping);
            site.is_live = !thrown.is_disjoint(&wanted_at(edge, &wanted));
            site.may_raise = raising.contains(edge.callee);
            site.handlers.retain(|&handler| !thrown.is_disjoint(types.possibly_caught(handler)));
        }
        let unwinds = (POINTER + 1..).map(|node| !escaping[node].is_disjoint(&wanted[node]));
        Flow { sites, functions: functions.into_iter().zip(unwinds).collect() }
    }

    /// Puts `nounwind` where it holds, and only there.
    pub fn mark(&self) {
        for &(function, unwinds) in &self.functions {
            if unwinds { function.remove_attribute("nounwind") } else { function.add_attribute("nounwind") }
        }
        for Site { call, is_live, .. } in &self.sites {
            if *is_live { call.remove_call_attribute("nounwind") } else { call.add_call_attribute("nounwind") }
        }
    }
}

/// Grows the sets until each holds what its edges bring. `ends` gives the nodes that an edge reads and adds to.
fn solve(
    edges: &[Edge],
    mut sets: Vec<Kinds>,
    ends: impl Fn(&Edge) -> (usize, usize),
    brings: impl Fn(&Edge, &[Kinds]) -> Kinds,
) -> Vec<Kinds> {
    let mut readers = vec![Vec::new(); sets.len()];
    edges.iter().for_each(|edge| readers[ends(edge).0].push(edge));
    let mut pending: VecDeque<_> = edges.iter().collect();
    while let Some(edge) = pending.pop_front() {
        let (brought, to) = (brings(edge, &sets), ends(edge).1);
        if !brought.is_subset(&sets[to]) {
            sets[to].union_with(&brought);
            pending.extend(&readers[to]);
        }
    }
    sets
}

/// In a function of C++, the blocks that lead to the body of a `catch`.
fn catching_blocks(function: Node) -> Option<FxHashSet<Node>> {
    function.personality().filter(|personality| personality.name().starts_with("__gxx_"))?;
    let mut predecessors: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for end in function.blocks().into_iter().filter_map(|block| block.instructions().last()) {
        end.successors().into_iter().for_each(|to| predecessors.entry(to).or_default().push(end.block()));
    }
    let begins = function.body().filter(|inst| inst.is_call() && inst.callee().name() == BEGIN_CATCH);
    let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(begins.map(Node::block)));
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(predecessors.get(&block).into_iter().flatten());
        }
    }
    Some(found)
}

struct Types<'m> {
    numbers: FxHashMap<TypeInfo<'m>, usize>,
    possibly_caught: FxHashMap<Handler<'m>, Kinds>,
}

impl<'m> Types<'m> {
    fn new(module: &'m Module) -> Types<'m> {
        let numbers = thrown_types(module).into_iter().zip(UNKNOWN + 1..).collect();
        Types { numbers, possibly_caught: FxHashMap::default() }
    }

    fn none(&self) -> Kinds {
        Kinds::with_capacity(self.numbers.len() + 1)
    }

    fn only(&self, kind: usize) -> Kinds {
        let mut kinds = self.none();
        kinds.insert(kind);
        kinds
    }

    fn thrown_by(&self, throw: Node<'m>) -> Kinds {
        let named = throw.arguments().get(1).and_then(|&it| self.numbers.get(&TypeInfo::of(it)?));
        self.only(named.copied().unwrap_or(UNKNOWN))
    }

    fn surely_caught(&mut self, handler: Handler<'m>) -> Kinds {
        match handler {
            Some(own) => self.numbers.get(&own).map_or_else(|| self.none(), |&kind| self.only(kind)),
            None => self.possibly_caught(None).clone(),
        }
    }

    fn possibly_caught(&mut self, handler: Handler<'m>) -> &Kinds {
        let mut kinds = self.only(UNKNOWN);
        self.possibly_caught.entry(handler).or_insert_with(|| {
            let may_catch = |thrown: TypeInfo<'m>| {
                handler.is_none_or(|it| thrown.with_bases().contains(&it) || it.is_pointer() && thrown.is_pointer())
            };
            kinds.extend(self.numbers.iter().filter(|(thrown, _)| may_catch(**thrown)).map(|(_, &kind)| kind));
            kinds
        })
    }
}
