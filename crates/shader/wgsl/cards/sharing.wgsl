// A core's loads, stores and adds in shared memory, where it sees its own writes since the barrier and no others.
//
// It keeps its view of each cell that it writes in one of KEPT_CELLS private cells, where another may push it out.
// By then routing has brought the write to the shared cell, which knows its only writer and its leading store. So
// a view is lost only if other cores have written the same cell, and to need that view is a race.

// A kept view is a quad: one more than the offset, with these marks; the count of barriers then; and the value.
const KEPT_OFFSET = (2u << WINDOW_BITS) - 1u;
// The core has stored, so its adds count as stores of their sums.
const HAS_STORED = 1u << 27u;
// Only the shared cell's leading store is known, and that may have hidden one of this core's.
const MAY_HAVE_STORED = 1u << 28u;
const IS_NARROW = 1u << 29u;
const IS_LOST = 1u << 30u;
// Since the barrier, the private cell has kept the views of other offsets too.
const HAS_PUSHED_OUT = 1u << 31u;

// In place of a waiting fetch's offset: it is of the core's own store, so `held` has what it gives.
const HAS_TICKET = NOWHERE;

// This pixel's own entry of the tick's shared writes, in the form of `routing.wgsl`; how many there are; the last key.
var<private> thread_write: vec4u;
var<private> writes_made: u32;
var<private> last_key: u32;
var<private> barriers: u32;

struct View {
    value: vec2u,
    marks: u32,
}

fn keeper_of(offset: u32) -> u32 {
    let spread = (((offset * 0x9E3779B1u) >> 16u) * KEPT_CELLS) >> 16u;
    return CELLS_A_CORE - KEPT_CELLS + select(spread, offset, KEPT_CELLS == SHARED_CELLS);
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

// A store that follows one to the same cell takes its place.
fn send_write(write: vec4u) {
    writes_made += u32((write.x != last_key) | (write.x < KEY_OF_STORES));
    thread_write = select(thread_write, write, thread.quad == WRITES_AT + writes_made - 1u);
    last_key = write.x;
}

// A load's effect is its value, and a store's the new content of the private cell `kept`.
fn play_shared(stores: bool, address: u32, value: vec4u, kept: Found, e: ptr<function, Effect>) {
    let window = address >> WINDOW_BITS;
    let offset = address % (1u << WINDOW_BITS);
    let tag = select(0u, kept.value.x, kept.value.y == barriers);
    let is_kept = (tag & KEPT_OFFSET) == offset + 1u;
    var view = View(kept.value.zw, tag & ~(KEPT_OFFSET | HAS_PUSHED_OUT));
    if !is_kept {
        view = recalled_view(offset, (tag & HAS_PUSHED_OUT) != 0u);
    }
    if !stores {
        e.value = vec4u(view.value, 0u, 0u);
        e.stop = select(STOP_NONE, MODE_RACE, (view.marks & IS_LOST) != 0u);
        return;
    }

    let adds = window != WINDOW_SHARED;
    // A view that changed in this tick is not routed yet, so it must stay.
    let pushes_out = (tag != 0u) & !is_kept;
    let has_no_room = (writes_made == SHARED_WRITES) | (kept.way == 4u) | (pushes_out & kept.has_changed);
    e.stop = select(STOP_NONE, STOP_STALL, has_no_room);
    e.stop = select(e.stop, MODE_RACE, adds & ((view.marks & MAY_HAVE_STORED) != 0u));
    e.stop = select(e.stop, MODE_TOO_WIDE_TO_SHARE, (value.z | value.w) != 0u);
    if e.stop != STOP_NONE {
        return;
    }
    let narrow = (window == WINDOW_ADD32) | (window == WINDOW_FETCH32);
    let sum = after_add(view, value.xy, narrow);
    let after = View(select(value.xy, sum.value, adds), select(HAS_STORED, sum.marks, adds));
    let has_stored = (after.marks & HAS_STORED) != 0u;
    let add = vec4u(offset, (thread.core << ADDER_SHIFT) | u32(narrow), value.xy);
    send_write(select(add, vec4u(offset + KEY_OF_STORES, thread.core, after.value), has_stored));
    let history = select(tag & HAS_PUSHED_OUT, HAS_PUSHED_OUT, pushes_out);
    e.value = vec4u((offset + 1u) | after.marks | history, barriers, after.value);
    if window >= WINDOW_FETCH32 {
        e.mode = MODE_FETCHING;
        held = select(vec4u(offset + 1u, u32(narrow), value.xy), vec4u(HAS_TICKET, u32(narrow), view.value), has_stored);
    }
}

fn own_write() -> vec4u {
    return select(NO_WRITE, thread_write, thread.quad < WRITES_AT + writes_made);
}
