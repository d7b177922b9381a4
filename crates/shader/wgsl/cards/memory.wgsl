// A core's cells and return stack. A tick's stores wait in a cache of four ways, and one that finds its set full
// ends the tick. In the commit, every cell looks itself up in that cache.

// A core that starts afresh leaves this in each set's first tag and its start in the second, which saves the commit reads.
const TAG_CLEARS = NOWHERE;

// One more than each way's address, or 0.
var<private> tags: array<vec4u, CACHE_SETS>;

// A cell, and its place in the cache.
struct Found {
    value: vec4u,
    // In this tick.
    has_changed: bool,
    tag: u32,
    set_number: u32,
    ways: vec4u,
    // It is 4 if the set has no room for the cell.
    way: u32,
    slot: u32,
}

// The golden ratio spreads runs of addresses evenly, whatever their stride.
fn cache_set(address: u32) -> u32 {
    return (((address * 0x9E3779B1u) >> 16u) * CACHE_SETS) >> 16u;
}

// The way of the one tag that matches.
fn way_of(matches: vec4<bool>) -> u32 {
    return u32(matches.y) + 2u * u32(matches.z) + 3u * u32(matches.w);
}

fn look_up(cell: u32) -> Found {
    let set_number = cache_set(cell);
    let ways = tags[set_number];
    let matches = ways == vec4u(cell + 1u);
    let hit = any(matches);
    // Ways fill in order.
    let used = vec4u(ways != vec4u());
    let way = select(used.x + used.y + used.z + used.w, way_of(matches), hit);
    let slot = FIRST_CACHE_SLOT + set_number * 4u + way % 4u;
    var value: vec4u;
    if hit {
        value = slots[slot];
    } else {
        // A trace may look up any number before its guards are tested.
        value = private_cell(thread.core, min(cell, CELLS_A_CORE - 1u));
    }
    return Found(value, hit, cell + 1u, set_number, ways, way, slot);
}

fn keep_tag(found: Found, is_kept: bool) {
    let way = select(4u, found.way, is_kept);
    tags[found.set_number] = select(found.ways, vec4u(found.tag), vec4u(way) == vec4u(0u, 1u, 2u, 3u));
}

// The cell that holds an address, or at least CELLS if none does.
fn cell_for(address: u32) -> u32 {
    let low = vec2u(address, deck.low_end);
    let middle = vec2u(address - deck.middle_start + deck.low_end, deck.middle_end);
    let high = vec2u(address - deck.high_start + deck.middle_end, CELLS);
    let found = select(select(low, middle, address >= deck.middle_start), high, address >= deck.high_start);
    return select(NOWHERE, found.x, found.x < found.y);
}

// The distance that a call goes forward, the entry that it pushes, and whether it is defined.
fn call_by(variant: u32, distance: vec4u) -> vec3u {
    let d = distance.x;
    let ring = deck.instructions;
    let forward = vec3u(d, ring - d, u32((d > 0u) & (d <= ring)));
    let backward = vec3u(ring - d, d + select(0u, ring, variant == 2u), u32(d < ring));
    return select(backward, forward, variant == 0u) * u32(fits_limb(distance));
}

// Makes the effect of a call or a return, given the cell that holds the top of the stack.
fn play_stack(op: Op, a: vec4u, cell: vec4u, e: ptr<function, Effect>) {
    e.leaps = true;
    if op.kind == KIND_CALL {
        let call = call_by(op.variant, a);
        e.forward = call.x;
        e.value = with_lane(cell, me.depth, call.y);
        e.stop = select(select(STOP_NONE, MODE_TOO_DEEP, me.depth == CALL_DEPTH), MODE_CALL_DISTANCE, call.z == 0u);
    } else {
        let length = select(select(NOWHERE, a.x, fits_limb(a)), distance_of(op), op.variant != 0u);
        let pushed = lane(cell, me.depth - 1u);
        e.forward = pushed - min(pushed, length);
        e.mode = select(MODE_RUNNING, MODE_DRAW, me.depth == 0u);
    }
}

fn play_memory(op: Op, a: vec4u, b: vec4u, e: ptr<function, Effect>) {
    let on_stack = op.kind >= KIND_CALL;
    let own_cell = cell_for(a.x);
    let is_far = !on_stack & !(fits_limb(a) & (own_cell < CELLS));
    let entry = min(me.depth - u32(op.kind == KIND_RETURN), CALL_DEPTH - 1u);
    var address = select(own_cell, CELLS + entry / 4u, on_stack);
    if is_far {
        address = play_far(op.kind == KIND_STORE, a, e);
        if address == NOWHERE {
            return;
        }
    }
    let found = look_up(address);
    e.value = select(found.value, b, op.kind == KIND_STORE);
    if on_stack {
        play_stack(op, a, found.value, e);
    } else if is_far {
        play_shared(op.kind == KIND_STORE, a.x, b, found, e);
    }
    if (e.stop == STOP_NONE) & (op.kind != KIND_LOAD) & any(e.value != found.value) {
        e.stop = select(STOP_NONE, STOP_STALL, found.way == 4u);
        e.slot = found.slot;
        keep_tag(found, true);
    }
    me.depth += u32((op.kind == KIND_CALL) & (e.stop == STOP_NONE));
    me.depth -= u32((op.kind == KIND_RETURN) & (me.depth > 0u));
}

fn commit(index: u32) -> vec4u {
    let core = min(index / CELLS_A_CORE, CORES - 1u);
    let address = index % CELLS_A_CORE;
    let set_number = cache_set(address);
    let ways = core_quad(core, TAGS_AT + set_number);
    let matches = ways == vec4u(address + 1u);
    let cached = core_quad(core, CACHE_AT + set_number * 4u + way_of(matches));
    if ways.x == TAG_CLEARS {
        return starting_cell(ways.y, address);
    }
    return select(load_memory(index), cached, any(matches));
}
