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

// A corner of a triangle in a region of this size, which fills the viewport. It covers one quad, or the rows from a first
// quad's to a last one's and more. NOWHERE has no area.
fn patch_corner(corner: u32, quads: vec2u, size: vec2u) -> vec4f {
    let leg = vec2f(vec2u(corner & 1u, corner >> 1u));
    let rows = quads / size.x;
    let over_quad = vec2f(vec2u(quads.x % size.x, rows.x)) + leg * 1.75;
    let over_rows = vec2f(0.0, f32(rows.x)) + leg * 2.0 * vec2f(vec2u(size.x, rows.y - rows.x + 1u));
    let uv = select(over_rows, over_quad, quads.x == quads.y) * f32(quads.x != NOWHERE) / vec2f(size);
    return vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
}
