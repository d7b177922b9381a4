// A *fill* is a store of one word into many cells at a fixed stride, which the commit does for all of them at once. A tick
// that stalls in a loop of such stores skips the loop's remaining *laps* and leaves a fill. `traces/fills.rs` writes the
// code that counts those laps.

// For how many laps `a < b` keeps its outcome. Each is given for the first two, and goes on in a straight line.
fn laps_of_outcome(a: vec2u, b: vec2u) -> u32 {
    let is_below = a < b;
    let slack = select(a - b, b - a - 1u, is_below);
    let laps = select(NOWHERE, slack.x / max(slack.x - slack.y, 1u) + 1u, slack.y < slack.x);
    return select(1u, laps, is_below.x == is_below.y);
}

fn is_straight(points: vec3u) -> bool {
    return (points.y - points.x == points.z - points.y) & ((points.y < points.x) == (points.z < points.y));
}

// For how many laps a register fits a word, given what it holds before each of the first three.
fn laps_of_register(points: vec3u) -> u32 {
    let laps = select(NOWHERE, ~points.x / max(points.y - points.x, 1u), points.y > points.x);
    return select(0u, laps, is_straight(points));
}

// Leaves the fill for as many of these laps as stay in one run of cells, and gives their number. `addresses` are those of
// the first two stores.
fn leave_fill(most_laps: u32, stores_a_lap: u32, addresses: vec2u, word: u32) -> u32 {
    let descends = addresses.y < addresses.x;
    let stride = select(addresses.y - addresses.x, addresses.x - addresses.y, descends);
    let cell = cell_for(addresses.x);
    let later_run = select(vec2u(deck.low_end, deck.middle_end), vec2u(deck.middle_end, CELLS), cell >= deck.middle_end);
    let run = select(vec2u(0u, deck.low_end), later_run, cell >= deck.low_end);
    let room = select(run.y - 1u - cell, cell - run.x, descends) / max(stride, 1u) + 1u;
    let is_possible = (cell < CELLS) & (stride - 1u < LONGEST_STRIDE) & is_plain(word);
    let laps = select(0u, min(most_laps, room / stores_a_lap), is_possible);
    let distance = (laps * stores_a_lap - 1u) * stride;
    fill = vec4u(cell - select(0u, distance, descends), stride, distance + 1u, word) * u32(laps > 0u);
    return laps;
}

// After a stall at a store.
fn skip_laps() {
    slots[0] = r0;
    progress.done += fill_at((deck.resident << DECK_SHIFT) | me.counter, progress.allowed - progress.done);
    r0 = slots[0];
}

// A line of a core's memory after its fill, which is later than all stores in the cache.
fn filled_line(core: u32, line: u32, before: vec4u) -> vec4u {
    let latest = core_quad(core, FILL_AT);
    let offsets = word_of(4u * line) + vec4u(0u, 4u, 8u, 12u) - latest.x;
    let is_inside = offsets < vec4u(latest.z);
    var quad = before;
    if any(is_inside) {
        quad = select(quad, vec4u(latest.w), is_inside & (offsets % max(latest.y, 1u) == vec4u()));
    }
    return quad;
}

// The first and the last line of the pages that a core's fill changes, among all cores' lines.
fn filled_patch(core: u32) -> vec2u {
    let latest = core_quad(core, FILL_AT);
    let pages = vec2u(latest.x, latest.x + latest.z - 1u) / PAGE_CELLS;
    return select(vec2u(NOWHERE), core * LINES_A_CORE + pages * 4u + vec2u(0u, 3u), latest.z != 0u);
}
