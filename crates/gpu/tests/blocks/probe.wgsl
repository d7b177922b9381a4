// Asks the analysis what a machine would ask, and leaves the answers where a test can read them.

fn probe_status(index: u32) -> vec4u {
    let a = current_analysis();
    let arrival = machine_arrival();
    if index == 0u {
        return vec4u(arrival.serial, arrival.message, arrival.detail, u32(is_ready(a)));
    }
    return vec4u(a.width, a.height, a.codel_size, a.unknown_colours);
}

// Eight words a codel. Each has an exit, and ten bits of something else.
fn probe_codels(index: u32) -> vec4u {
    let a = current_analysis();
    let at = vec2u(index / 2u % a.width, index / 2u / a.width);
    let block = load_block(a, at);
    let dp = index % 2u * 2u;
    let first = vec4u(block_exit(block, dp, 0u), block_exit(block, dp, 1u));
    let second = vec4u(block_exit(block, dp + 1u, 0u), block_exit(block, dp + 1u, 1u));
    let own = vec4u(block.size, block.size >> 10u, block.size >> 20u, block.colour);
    let around = vec4u(
        load_block(a, at + vec2u(1u, 0u)).colour,
        codel_colour(a, at + vec2u(0u, 1u)),
        codel_colour(a, at - vec2u(1u, 0u)),
        load_block(a, at - vec2u(0u, 1u)).colour,
    );
    return vec4u(first.xz, second.xz) | (vec4u(first.yw, second.yw) << vec4u(11u))
        | (select(own, around, dp != 0u) << vec4u(22u));
}
