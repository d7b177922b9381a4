// What a machine and its view read of the analysis. Nothing here has a loop, so a tick may call it.

struct Analysis {
    // Names the picture; 0 before the first.
    serial: u32,
    ready: bool,
    stages_done: u32,
    stages: u32,
    // In codels.
    size: vec2u,
    codel_size: u32,
    unknown_colours: bool,
}

// A white or black codel is a block of its own. A white one's exits are the ends of its straight runs of white.
struct Block {
    colour: u32,
    size: u32,
    left_and_right: vec4u,
    top_and_bottom: vec4u,
}

fn current_analysis() -> Analysis {
    var b = load_blocks_record();
    if b.magic != MAGIC || b.serial == 0u {
        b = Blocks();
    }
    let stages = blocks_stages(b);
    let size = vec2u(b.width, b.height);
    let ready = b.stages_done == stages;
    return Analysis(b.serial, ready, b.stages_done, stages, size, b.codel_size, b.unknown_colours != 0u);
}

// A refusal leaves the analysis of the picture before as it is.
fn blocks_arrival() -> Arrival {
    let survey = current_survey();
    if survey.message != 0u {
        return Arrival(survey.refused_serial, survey.message, survey.detail);
    }
    let analysis = current_analysis();
    return Arrival(select(0u, survey.serial, analysis.ready && analysis.serial == survey.serial), 0u, 0u);
}

// Outside the picture, a black one.
fn codel_node(analysis: Analysis, at: vec2u, side: u32) -> vec4u {
    let is_inside = all(at < analysis.size) && analysis.stages_done != 0u;
    let quad = node_quad(select(0u, (at.y * analysis.size.x + at.x) * 2u + side, is_inside));
    return select(node_pack(Node(0u, CODEL_BLACK, true, true, 1u, Edge(), Edge())), quad, is_inside);
}

// Holds from the first stage on.
fn codel_colour(analysis: Analysis, at: vec2u) -> u32 {
    return node_unpack(codel_node(analysis, at, NODE_UPPER)).colour;
}

fn load_block(analysis: Analysis, at: vec2u) -> Block {
    let upper = codel_node(analysis, at, NODE_UPPER);
    let node = node_unpack(upper);
    return Block(node.colour, node.codels, upper, codel_node(analysis, at, NODE_LOWER));
}

// The block's own codel from which the pointer leaves. `dp` is right, down, left or up, and `cc` left or right.
fn block_exit(block: Block, dp: u32, cc: u32) -> vec2u {
    let is_vertical = (dp & 1u) != 0u;
    let node = node_unpack(select(block.left_and_right, block.top_and_bottom, is_vertical));
    let low = vec3u(node.low.level, node.low.first, node.low.last);
    let edge = select(low, vec3u(node.high.level, node.high.first, node.high.last), dp < 2u);
    let exit = vec2u(edge.x / 2u, select(edge.y, edge.z, (cc != 0u) != (dp == 1u || dp == 2u)));
    return select(exit, exit.yx, is_vertical);
}
