// One triangle over the whole target; the host's scissor cuts a pass's rectangle from it. UV (0, 0) is the top left.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u) * 2.0, f32(index & 2u));
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
