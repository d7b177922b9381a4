// Gives every codel its block's size and exits, by two walks with pointer jumping. docs/piet-passes.md has the proof.
//
// Keeping to one side of the ties, the nodes form loops: one around each block, and one in each of its holes. The
// first walk finds each loop's leftmost node, its leader, and the block's left and right edges. Each hole then cuts
// its leader's rung, which leaves one tour through all of a block's nodes. The second walk follows that to the
// outline's leader, the root, counting codels and finding the top and bottom edges.
//
// The record and the nodes are one pass, so that Unity copies the buffer only once a frame.

// A jump follows this many pointers, so a node then reaches four times as far.
const NODE_HOPS = 3u;

// Two walks, each with a stage to start it, and a stage to hand out the results.
fn blocks_stages(blocks: Blocks) -> u32 {
    return 2u * (1u + blocks.jumps) + 1u;
}

// The base-4 logarithm, rounded up.
fn blocks_jumps(nodes: u32) -> u32 {
    let powers = vec4u(1u, 4u, 16u, 64u);
    let below = vec4u(powers < vec4u(nodes)) + vec4u(powers * 0x100u < vec4u(nodes))
        + vec4u(powers * 0x10000u < vec4u(nodes));
    return below.x + below.y + below.z + below.w;
}

fn blocks_after(blocks: Blocks) -> Blocks {
    let s = current_survey();
    if blocks.magic != MAGIC || blocks.serial != s.serial {
        let jumps = blocks_jumps(2u * s.width * s.height);
        return Blocks(MAGIC, 0u, jumps, s.serial, s.width, s.height, s.codel_size, s.unknown_colours);
    }
    var after = blocks;
    after.stages_done = min(blocks.stages_done + 1u, blocks_stages(blocks));
    return after;
}

// Whether `node`, at the end of the first walk, leads its loop.
fn node_leads(node: Node, at: vec2u, side: u32) -> bool {
    return node.low.level == at.x * 2u + side && node.low.first == at.y;
}

// Where a side's path goes on: along the run, clockwise, or around its end to the codel's other side.
fn node_along(codel: u32, side: u32, ties: u32) -> u32 {
    if side == NODE_UPPER {
        return select(codel * 2u + NODE_LOWER, (codel + 1u) * 2u + NODE_UPPER, (ties & CODEL_TIED_RIGHT) != 0u);
    }
    return select(codel * 2u + NODE_UPPER, (codel - 1u) * 2u + NODE_LOWER, (ties & CODEL_TIED_LEFT) != 0u);
}

// A node at the start of a walk. Where its side has a rung, the path crosses it and goes on along the facing side.
fn node_start(blocks: Blocks, index: u32, old: Node, second_walk: bool) -> Node {
    let codel = index / 2u;
    let side = index % 2u;
    let is_upper = side == NODE_UPPER;
    let at = vec2u(codel % blocks.width, codel / blocks.width);
    let facing = select(codel + blocks.width, codel - blocks.width, is_upper);
    let ties = codel_byte(codel, blocks.width * blocks.height);
    let facing_ties = codel_byte(facing, blocks.width * blocks.height);

    var crosses = (select(facing_ties, ties, is_upper) & CODEL_RUNG_UP) != 0u;
    if crosses && second_walk {
        let rung_top = select(codel, facing, is_upper);
        crosses = !node_leads(node_at(rung_top * 2u + NODE_LOWER), at - vec2u(0u, u32(is_upper)), NODE_LOWER);
    }
    let next = select(node_along(codel, side, ties), node_along(facing, 1u - side, facing_ties), crosses);
    let colour = ties & CODEL_COLOUR;
    if colour == CODEL_WHITE {
        let along = select(at.yx, at, is_upper);
        let own = Edge(along.x * 2u, along.y, along.y);
        return Node(index, colour, true, false, 1u, own, own);
    }
    if !second_walk {
        return Node(next, colour, false, false, 0u, Edge(at.x * 2u + side, at.y, at.y), Edge(at.x * 2u, at.y, at.y));
    }
    if is_upper && node_leads(old, at, side) {
        // No node takes in the root, so it can keep what the first walk found. Its lower side stands for its codel.
        return Node(next, colour, true, true, 0u, old.low, old.high);
    }
    let row = Edge(at.y * 2u, at.x, at.x);
    return Node(next, colour, false, false, u32(!is_upper), row, row);
}

fn node_jump(old: Node, second_walk: bool) -> Node {
    var node = old;
    for (var hop = 0u; hop < NODE_HOPS && !node.settled; hop++) {
        let ahead = node_at(node.next);
        // Two stretches in a row with the same leader have been all around their loop.
        let lapped = !second_walk && ahead.low.level == node.low.level && ahead.low.first == node.low.first;
        if !ahead.is_root {
            node = node_join(node, ahead);
        }
        node.settled = ahead.settled || lapped;
    }
    return node;
}

// Every node now points at its root, and the root at the node that has summed up the whole tour.
fn node_result(index: u32, old: Node) -> Node {
    var result = node_at(select(old.next, index, old.is_root));
    let tour = node_at(result.next);
    if index % 2u == NODE_LOWER {
        result = tour;
    }
    result.codels = tour.codels;
    return result;
}

// A white codel takes no walk. It doubles its reach along its row (the upper node) or its column, to the run's ends.
fn node_glide(blocks: Blocks, index: u32, old: Node) -> Node {
    let is_upper = index % 2u == NODE_UPPER;
    let stride = select(blocks.width, 1u, is_upper) * 2u;
    let line_start = old.low.first * select(1u, blocks.width, is_upper) * 2u + index % 2u;
    let ends = vec2u(old.low.level, old.high.level) / 2u;
    let beyond = vec2u(max(ends.x, 1u) - 1u, min(ends.y + 1u, select(blocks.height, blocks.width, is_upper) - 1u));
    let before = node_at(line_start + beyond.x * stride);
    let after = node_at(line_start + beyond.y * stride);
    var node = old;
    node.low.level = select(old.low.level, before.low.level, before.colour == CODEL_WHITE);
    node.high.level = select(old.high.level, after.high.level, after.colour == CODEL_WHITE);
    return node;
}

fn analyse_blocks(quad: u32) -> vec4u {
    let blocks = load_blocks_record();
    if quad < BLOCKS_RECORD_QUADS {
        return pack_blocks(blocks_after(blocks), quad);
    }
    let index = quad - BLOCKS_RECORD_QUADS;
    if blocks.magic != MAGIC || index >= 2u * blocks.width * blocks.height {
        return vec4u();
    }
    let old = node_quad(index);
    if is_ready(blocks) {
        return old;
    }
    if blocks.stages_done != 0u && node_unpack(old).colour == CODEL_WHITE {
        return node_pack(node_glide(blocks, index, node_unpack(old)));
    }
    if blocks.stages_done + 1u == blocks_stages(blocks) {
        return node_pack(node_result(index, node_unpack(old)));
    }
    let second_walk = blocks.stages_done > blocks.jumps;
    if blocks.stages_done == 0u || blocks.stages_done == blocks.jumps + 1u {
        return node_pack(node_start(blocks, index, node_unpack(old), second_walk));
    }
    return node_pack(node_jump(node_unpack(old), second_walk));
}
