//! Control-flow graphs and call graphs, in the form that petgraph searches.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

pub type Graph = DiGraph<(), ()>;

/// Takes the successors of each node in turn. A depth-first search then follows them in that order.
pub fn from_successors(nodes: impl ExactSizeIterator<Item = impl IntoIterator<Item = usize>>) -> Graph {
    let mut graph = Graph::with_capacity(nodes.len(), 2 * nodes.len());
    (0..nodes.len()).for_each(|_| _ = graph.add_node(()));
    for (from, successors) in nodes.enumerate() {
        successors.into_iter().for_each(|to| _ = graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ()));
    }
    graph
}

/// The nodes that the root reaches, each after its successors but for the ways back in cycles.
pub fn postorder(graph: &Graph, root: usize) -> impl Iterator<Item = usize> {
    DfsPostOrder::new(graph, NodeIndex::new(root)).iter(graph).map(NodeIndex::index)
}

pub fn reverse_postorder(graph: &Graph, root: usize) -> Vec<usize> {
    let mut order: Vec<usize> = postorder(graph, root).collect();
    order.reverse();
    order
}
