// Draws a tile of the font: 8×16 bits in four texels of the ROM, a byte for each row. A wide character is two tiles.

const TILE_SIZE = vec2f(8.0, 16.0);

fn load_tile(tile: u32) -> vec4u {
    let first = ROM_FONT + tile * 4u;
    return vec4u(rom_word(first), rom_word(first + 1u), rom_word(first + 2u), rom_word(first + 3u));
}

// The edge repeats outwards, so that lines run on into the next tile.
fn tile_bit(bits: vec4u, at: vec2i) -> u32 {
    let inside = vec2u(clamp(at, vec2i(0), vec2i(7, 15)));
    return (byte_of(bits, inside.y) >> (7u - inside.x)) & 1u;
}

fn median(a: u32, b: u32, c: u32) -> u32 {
    return max(min(a, b), min(max(a, b), c));
}

// Whether the point `at`, in font pixels, is inked. The four corners of a pixel, cut off at 45°, each take the median
// of the pixel and the two neighbours that they touch, which turns a staircase into a slope.
fn smoothed_bit(bits: vec4u, at: vec2f) -> u32 {
    let pixel = vec2i(floor(at));
    let within = fract(at) - 0.5;
    let toward = vec2i(sign(within));
    let own = tile_bit(bits, pixel);
    // A corner that meets an inked pixel diagonally stays, or thin slopes would break up.
    let beside = max(tile_bit(bits, pixel + vec2i(toward.x, 0)), min(own, tile_bit(bits, pixel + toward)));
    let corner = median(own, beside, tile_bit(bits, pixel + vec2i(0, toward.y)));
    return select(own, corner, abs(within.x) + abs(within.y) > 0.501);
}

// The inked share of a screen pixel that is `footprint` font pixels across.
fn tile_coverage(tile: u32, at: vec2f, footprint: vec2f) -> f32 {
    let bits = load_tile(tile);
    let along = vec2f(0.375, 0.125) * footprint;
    let across = vec2f(-0.125, 0.375) * footprint;
    let inked = smoothed_bit(bits, at + along) + smoothed_bit(bits, at - along)
        + smoothed_bit(bits, at + across) + smoothed_bit(bits, at - across);
    return f32(inked) / 4.0;
}
