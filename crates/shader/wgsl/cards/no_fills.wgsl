// In place of `fills.wgsl`, for a computer whose decks have no such loops.

fn skip_laps() {}

fn filled_line(core: u32, line: u32, before: vec4u) -> vec4u {
    return before;
}

fn filled_patch(core: u32) -> vec2u {
    return vec2u(NOWHERE);
}
