// A core's loads, stores and adds in shared memory, where it sees its own writes since the barrier and no others.
//
// It keeps its view of each cell that it writes in one of KEPT_CELLS private lines, where another may push it out.
// By then routing has brought the write to the shared cell, which knows its only writer and its leading store. So
// a view is lost only if other cores have written the same cell, and to need that view is a race.
//
// A kept view is a quad: its tag, which `sharing.rs` describes; the barriers by then; and the value.

// This pixel's own entry of the tick's shared writes, in the form of `routing.wgsl`, and how many there are.
var<private> thread_write: vec4u;
var<private> writes_made: u32;
var<private> barriers: u32;

struct View {
    value: vec2u,
    marks: u32,
}

fn keeper_of(offset: u32) -> u32 {
    let spread = (((offset * GOLDEN_RATIO) >> 16u) * KEPT_CELLS) >> 16u;
    return LINES_A_CORE - KEPT_CELLS + select(spread, offset, KEPT_CELLS == SHARED_CELLS);
}

// The view of a cell that the core does not keep.
fn recalled_view(offset: u32, may_have_written: bool) -> View {
    let cell = shared_cell(offset);
    let own = thread.core + 1u;
    let leads = may_have_written & (cell.storer == own);
    let is_alone = may_have_written & (cell.writer == own);
    let is_lost = may_have_written & (cell.writer == SEVERAL_WRITERS);
    var marks = select(0u, IS_NARROW, is_alone & (cell.narrow != 0u));
    marks = select(marks, IS_LOST | select(0u, MAY_HAVE_STORED, cell.storer > own), is_lost);
    let value = select(select(cell.published, coming_value(cell), is_alone), cell.stored, leads);
    return View(value, select(marks, HAS_STORED, leads));
}

fn after_add(view: View, amount: vec2u, narrow: bool) -> View {
    let sum = add_pairs(view.value, amount);
    let wraps = narrow | ((view.marks & IS_NARROW) != 0u);
    let stays_narrow = wraps & ((view.marks & HAS_STORED) == 0u);
    return View(vec2u(sum.x, select(sum.y, 0u, wraps)), view.marks | select(0u, IS_NARROW, stays_narrow));
}

// If the tick has sent a write with this key, a store takes its place, and an add joins it.
fn send_write(write: vec4u, is_new: bool) {
    let sum = vec4u(write.x, write.y | thread_write.y, add_pairs(write.zw, thread_write.zw));
    let joined = select(thread_write, select(write, sum, write.x < KEY_OF_STORES), thread_write.x == write.x);
    thread_write = select(joined, select(thread_write, write, thread.quad == WRITES_AT + writes_made), is_new);
    writes_made += u32(is_new);
}

fn shared_area_bit(offset: u32) -> u32 {
    return 1u << (offset / ((SHARED_CELLS + 31u) / 32u));
}

fn access_shared(window: u32, offset: u32, stores: bool, value: vec4u) -> Access {
    if !stores & ((me.written_areas & shared_area_bit(offset)) == 0u) {
        return Access(STOP_NONE, vec4u(load_shared(offset).xy, 0u, 0u), MODE_RUNNING);
    }
    let place = find_line(keeper_of(offset));
    let kept = line_at(place, keeper_of(offset));
    let tag = select(0u, kept.x, kept.y == barriers);
    let is_kept = (tag & KEPT_OFFSET) == offset + 1u;
    var view = View(kept.zw, tag & ~(KEPT_OFFSET | HAS_PUSHED_OUT));
    let adds = window != WINDOW_SHARED;
    // A store replaces the view whole. Another cell's marks matter to it only where it stalls anyway.
    if !is_kept & (adds | !stores) {
        view = recalled_view(offset, (tag & HAS_PUSHED_OUT) != 0u);
    }
    if !stores {
        return Access(select(STOP_NONE, MODE_RACE, (view.marks & IS_LOST) != 0u), vec4u(view.value, 0u, 0u), MODE_RUNNING);
    }

    // A view that changed in this tick is not routed yet, so it must stay.
    let pushes_out = (tag != 0u) & !is_kept;
    // A view that this tick has changed has been sent too, but a store after adds has another key.
    let is_new = !is_cached(place) | (!adds & ((view.marks & HAS_STORED) == 0u));
    let has_no_room = (is_new & (writes_made == SHARED_WRITES)) | !has_room(place) | (pushes_out & is_cached(place));
    var stop = select(STOP_NONE, STOP_STALL, has_no_room);
    stop = select(stop, MODE_RACE, adds & ((view.marks & MAY_HAVE_STORED) != 0u));
    stop = select(stop, MODE_TOO_WIDE_TO_SHARE, (value.z | value.w) != 0u);
    if stop == STOP_NONE {
        let narrow = (window == WINDOW_ADD32) | (window == WINDOW_FETCH32);
        let sum = after_add(view, value.xy, narrow);
        let after = View(select(value.xy, sum.value, adds), select(HAS_STORED, sum.marks, adds));
        let has_stored = (after.marks & HAS_STORED) != 0u;
        let add = vec4u(offset, (thread.core << ADDER_SHIFT) | u32(narrow), value.xy);
        send_write(select(add, vec4u(offset + KEY_OF_STORES, thread.core, after.value), has_stored), is_new);
        me.written_areas |= shared_area_bit(offset);
        let history = select(tag & HAS_PUSHED_OUT, HAS_PUSHED_OUT, pushes_out);
        cache_quad(claim(place), vec4u((offset + 1u) | after.marks | history, barriers, after.value));
        let request = select(vec4u(offset + 1u, u32(narrow), value.xy), vec4u(HAS_TICKET, u32(narrow), view.value), has_stored);
        held = select(held, request, window >= WINDOW_FETCH32);
    }
    return Access(stop, value, select(MODE_RUNNING, MODE_FETCHING, window >= WINDOW_FETCH32));
}

fn own_write() -> vec4u {
    return select(NO_WRITE, thread_write, thread.quad < WRITES_AT + writes_made);
}
