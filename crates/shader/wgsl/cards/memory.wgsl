// A core's cells and return stack, as `memory.rs` lays them out. A cell is one word, and if that is BOXED, its number is
// in its box.

// What a load, a store or a port gives, if `stop` is STOP_NONE.
struct Access {
    stop: u32,
    value: vec4u,
    // The mode that it leaves the core in.
    mode: u32,
}

// A bit for each of the lowest cells that holds the number which traces take for granted. See `traces/constants.rs`.
var<private> intact_constants: u32;

fn constant_bit(cell: u32) -> u32 {
    return u32(cell < POOL_CELLS) << (cell % POOL_CELLS);
}

// A line holds every fourth cell of a page, so the words of a packed heap fill lines as an array does.
fn word_of(cell: u32) -> u32 {
    return (cell & ~15u) | ((cell & 3u) << 2u) | ((cell >> 2u) & 3u);
}

// Whether a cell's word can hold this by itself.
fn is_plain(word: u32) -> bool {
    return (word != BOXED) & (word != UNWRITTEN);
}

fn is_paged(cell: u32) -> bool {
    return (WIDE_CELLS < CELLS) & (cell >= LOW_CELLS);
}

// `page` is its word of the page table, which is where the page's boxes end, after those of the low cells.
fn box_of(cell: u32, page: u32) -> u32 {
    return BOXES_AT + select(cell, LOW_CELLS + page - PAGE_CELLS + cell % PAGE_CELLS, is_paged(cell));
}

fn committed_cell(core: u32, cell: u32) -> vec4u {
    let word = committed_word(core, word_of(cell));
    let boxed = committed_line(core, box_of(cell, committed_word(core, page_word(cell))));
    return select(wide(word), boxed, word == BOXED);
}

fn page_word(cell: u32) -> u32 {
    return PAGES_AT + cell / PAGE_CELLS;
}

// Loads or stores the word `at`, which is that of `cell` if it can be boxed. A store that stalls may have filled a box
// that nothing leads to yet.
fn access_cell(at: u32, cell: u32, stores: bool, value: vec4u, is_quick: bool) -> Access {
    var place = find_line(at / 4u);
    let old = latest_word(flipped_word(place, at), at);
    var access = Access(STOP_NONE, wide(old), MODE_RUNNING);
    let is_boxed = select(old == BOXED, !(fits_limb(value) & is_plain(value.x)), stores);
    if is_quick {
        access.stop = select(STOP_NONE, STOP_DEFER, is_boxed);
    } else if is_boxed {
        var page = PAGE_CELLS;
        if is_paged(cell) {
            page = read_word(page_word(cell));
        }
        let box = find_line(box_of(cell, page));
        access.value = line_at(box, box_of(cell, page));
        let is_stored = put_line(box, value, stores & (page != 0u) & any(value != access.value));
        access.stop = select(select(STOP_STALL, STOP_NONE, is_stored), STOP_BUSY, stores & (page == 0u));
        // The box may have taken the entry that was free.
        place.entry = cache_index[place.at];
    }
    let word = select(value.x, BOXED, is_boxed);
    let is_stored = put_word(place, at, word, stores & (access.stop == STOP_NONE) & (word != old));
    access.stop = select(STOP_STALL, access.stop, is_stored);
    return access;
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

// Makes the effect of a call or a return, given the entry at the top of the stack.
fn play_stack(op: Op, a: vec4u, call: vec3u, pushed: u32, e: ptr<function, Effect>) {
    e.leaps = true;
    if op.kind == KIND_CALL {
        e.forward = call.x;
        e.stop = select(select(e.stop, MODE_TOO_DEEP, me.depth == CALL_DEPTH), MODE_CALL_DISTANCE, call.z == 0u);
        me.depth += u32(e.stop == STOP_NONE);
    } else {
        let length = select(select(NOWHERE, a.x, fits_limb(a)), distance_of(op), op.variant != 0u);
        e.forward = pushed - min(pushed, length);
        e.mode = select(MODE_RUNNING, MODE_DRAW, me.depth == 0u);
        me.depth -= u32(me.depth > 0u);
    }
}

// A store that finds its page without boxes is busy. Its next stage gives it some, and the one after that tries again.
fn play_memory(op: Op, a: vec4u, b: vec4u, is_quick: bool, e: ptr<function, Effect>) {
    let on_stack = op.kind >= KIND_CALL;
    let cell = cell_for(a.x);
    var access: Access;
    let call = call_by(op.variant, a);
    if on_stack | (fits_limb(a) & (cell < CELLS)) {
        let gives_boxes = stage == 1u;
        let top = STACK_AT + min(me.depth - u32(op.kind == KIND_RETURN), CALL_DEPTH - 1u);
        let at = select(select(word_of(cell), page_word(cell), gives_boxes), top, on_stack);
        let value = select(b, wide(select(me.boxes + PAGE_CELLS, call.y, on_stack)), on_stack | gives_boxes);
        let stores = (op.kind == KIND_STORE) | ((op.kind == KIND_CALL) & (me.depth < CALL_DEPTH) & (call.z != 0u));
        intact_constants &= ~select(0u, constant_bit(cell), op.kind == KIND_STORE);
        access = access_cell(at, cell, stores, value, is_quick);
        access.stop = select(access.stop, MODE_TOO_MANY_WIDE, (access.stop == STOP_BUSY) & (LOW_CELLS + me.boxes >= WIDE_CELLS));
        let has_given = gives_boxes & (access.stop == STOP_NONE);
        me.boxes += select(0u, PAGE_CELLS, has_given);
        access.stop = select(access.stop, STOP_BUSY, has_given);
    } else if is_quick {
        access.stop = STOP_DEFER;
    } else {
        access = access_far(a, op.kind == KIND_STORE, b);
    }
    e.stop = access.stop;
    e.value = access.value;
    e.mode = access.mode;
    if on_stack & (access.stop != STOP_DEFER) {
        play_stack(op, a, call, access.value.x, e);
    }
}
