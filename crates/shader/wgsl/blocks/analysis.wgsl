// What a machine and its view read of the analysis. Nothing here has a loop, so a tick may call it.

// A white or black codel is a block of its own. A white one's exits are the ends of its straight runs of white.
struct Block {
    colour: u32,
    size: u32,
    left_and_right: vec4u,
    top_and_bottom: vec4u,
}

// All zeros before the first picture.
fn current_analysis() -> Blocks {
    var analysis = load_blocks_record();
    if analysis.magic != MAGIC || analysis.serial == 0u {
        analysis = Blocks();
    }
    return analysis;
}

fn is_ready(analysis: Blocks) -> bool {
    return analysis.stages_done == blocks_stages(analysis);
}

// A refusal leaves the analysis of the picture before as it is.
fn machine_arrival() -> Arrival {
    let survey = current_survey();
    if survey.message != 0u {
        return Arrival(survey.refused_serial, survey.message, survey.detail);
    }
    let analysis = current_analysis();
    return Arrival(select(0u, survey.serial, is_ready(analysis) && analysis.serial == survey.serial), 0u, 0u);
}

// Outside the picture, a black one.
fn codel_node(analysis: Blocks, at: vec2u, side: u32) -> vec4u {
    let is_inside = all(at < vec2u(analysis.width, analysis.height)) && analysis.stages_done != 0u;
    let quad = node_quad(select(0u, (at.y * analysis.width + at.x) * 2u + side, is_inside));
    return select(node_pack(Node(0u, CODEL_BLACK, true, true, 1u, Edge(), Edge())), quad, is_inside);
}

// Holds from the first stage on.
fn codel_colour(analysis: Blocks, at: vec2u) -> u32 {
    return node_unpack(codel_node(analysis, at, NODE_UPPER)).colour;
}

fn load_block(analysis: Blocks, at: vec2u) -> Block {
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
