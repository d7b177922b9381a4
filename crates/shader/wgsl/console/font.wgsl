// Draws a tile of the font: 8×16 bits in four texels of the ROM, a byte for each row. A wide character is two tiles.

const TILE_SIZE = vec2f(8.0, 16.0);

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

// The inked share of a pixel that is `extent` font pixels across, and smaller than one.
fn magnified_coverage(bits: vec4u, at: vec2f, extent: vec2f) -> f32 {
    let along = vec2f(0.375, 0.125) * extent;
    let across = vec2f(-0.125, 0.375) * extent;
    let inked = smoothed_bit(bits, at + along) + smoothed_bit(bits, at - along)
        + smoothed_bit(bits, at + across) + smoothed_bit(bits, at - across);
    return f32(inked) / 4.0;
}

// How much of each of the four font pixels from `first` on lies between `low` and `high`.
fn overlaps(first: f32, low: f32, high: f32) -> vec4f {
    let starts = first + vec4f(0.0, 1.0, 2.0, 3.0);
    return max(min(starts + 1.0, vec4f(high)) - max(starts, vec4f(low)), vec4f(0.0));
}

// The same for a larger pixel, whose samples would miss strokes and shimmer. This is the exact mean over its box.
fn minified_coverage(bits: vec4u, at: vec2f, extent: vec2f) -> f32 {
    let low = max(at - extent / 2.0, vec2f(0.0));
    let high = min(at + extent / 2.0, TILE_SIZE);
    let left = overlaps(0.0, low.x, high.x);
    let right = overlaps(4.0, low.x, high.x);
    var inked = 0.0;
    for (var row = u32(low.y); row < 16u && f32(row) < high.y; row++) {
        let byte = vec4u(byte_of(bits, row));
        let in_left = dot(left, vec4f((byte >> vec4u(7u, 6u, 5u, 4u)) & vec4u(1u)));
        let in_right = dot(right, vec4f((byte >> vec4u(3u, 2u, 1u, 0u)) & vec4u(1u)));
        inked += (in_left + in_right) * overlaps(f32(row), low.y, high.y).x;
    }
    return saturate(inked / max((high.x - low.x) * (high.y - low.y), 0.000001));
}

// `minified` goes from 0 to 1 as the display's pixels grow to the font's.
fn tile_coverage(bits: vec4u, at: vec2f, extent: vec2f, minified: f32) -> f32 {
    var inked = 0.0;
    if minified < 1.0 {
        inked = magnified_coverage(bits, at, extent) * (1.0 - minified);
    }
    if minified > 0.0 {
        inked += minified_coverage(bits, at, extent) * minified;
    }
    return inked;
}
