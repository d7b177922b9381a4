//! Control-flow graphs and call graphs, in the form that petgraph searches.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, Visitable, Walker};

pub type Graph = DiGraph<(), ()>;
/// A bit for each node.
pub type NodeSet = <Graph as Visitable>::Map;

/// Takes the successors of each node in turn. A depth-first search then follows them in that order.
pub fn from_successors(nodes: impl ExactSizeIterator<Item = impl IntoIterator<Item = usize>>) -> Graph {
    let mut graph = Graph::with_capacity(nodes.len(), 2 * nodes.len());
    (0..nodes.len()).for_each(|_| _ = graph.add_node(()));
    for (from, successors) in nodes.enumerate() {
        successors.into_iter().for_each(|to| _ = graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ()));
    }
    graph
}

/// The nodes that the root reaches, each before its successors but for the ways back in cycles.
pub fn reverse_postorder(graph: &Graph, root: usize) -> Vec<usize> {
    let mut order: Vec<usize> =
        DfsPostOrder::new(graph, NodeIndex::new(root)).iter(graph).map(NodeIndex::index).collect();
    order.reverse();
    order
}

/// Which of so many nodes the edges lead to from the roots, those included.
pub fn reachable(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
    roots: impl IntoIterator<Item = usize>,
) -> NodeSet {
    let mut graph = from_successors(std::iter::repeat_n([], count));
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (from as u32, to as u32)));
    let mut search = Dfs::empty(&graph);
    search.stack.extend(roots.into_iter().map(NodeIndex::new));
    while search.next(&graph).is_some() {}
    search.discovered
}
