// Runs the compiled traces that `traces/mod.rs` writes, and has what their code calls.
//
// While they run, the core's state is in `live`, which starts with each register's lowest limb. A register's other limbs
// are in its slot. The second counts only if its bit of WIDE is set, and the last two only if its bit past LONG is.

const WIDE = 12u;
const COUNTER = 13u;
const FLAG = 14u;
const DEPTH = 15u;
const COMBINING = 16u;
const CHAINING = 17u;
const STEPS = 18u;
// The number of a trace, a request with the number of a segment, or NOWHERE.
const NEXT = 19u;
// A request's store, the words that it is to load, and what they hold.
const STORED_AT = 20u;
const STORED = 21u;
const REQUESTED = 22u;
const LOADED = 26u;
const LIVE_WORDS = 29u;

var<private> live: array<u32, LIVE_WORDS>;
// What a request stores or loads that may have more than one limb.
var<private> wide_number: vec4u;
var<private> segment_number: u32;
// The count of bytes written at which the interpreter must take over the output.
var<private> output_stop: u32;
var<private> has_written: bool;

// The trace that starts at an instruction of a deck that the computer was made for, or NOWHERE.
fn find_trace(resident: u32, instruction: u32) -> u32 {
    let key = (resident << DECK_SHIFT) | instruction;
    var found = 0u;
    for (var left = TRACES; left > 1u; left -= left / 2u) {
        found += select(0u, left / 2u, rom_word(ROM_TRACE_KEYS + found + left / 2u) <= key);
    }
    return select(NOWHERE, found, rom_word(ROM_TRACE_KEYS + found) == key);
}

fn trace_at(instruction: u32) -> u32 {
    let op = unpack_op(load_code(operations_of(instruction)));
    return select(NOWHERE, op.constant, op.kind == KIND_ENTER);
}

fn take_register(number: u32) -> u32 {
    live[WIDE] |= (u32(!fits_limb(slots[number])) | (u32(any(slots[number].zw != vec2u())) << LONG)) << number;
    return slots[number].x;
}

fn whole_register(number: u32, low: u32) -> vec4u {
    let second = select(0u, slots[number].y, (live[WIDE] & (1u << number)) != 0u);
    return vec4u(low, second, select(vec2u(), slots[number].zw, (live[WIDE] & (1u << (LONG + number))) != 0u));
}

fn put_register(number: u32, low: u32) {
    slots[number] = whole_register(number, low);
}

fn high_product(a: u32, b: u32) -> u32 {
    return high_products(wide(a), b).x;
}

// The quotient and the remainder of two limbs, of which the higher is less than the divisor. The first estimate falls
// short by less than 2¹⁵, and the second by at most 1.
fn divide_pair(low: u32, high: u32, divisor: u32) -> vec2u {
    let scale = UNDERESTIMATE / f32(divisor);
    let first = u32((f32(high) * LIMB + f32(low)) * scale);
    let rest = subtract_pairs(vec2u(low, high), vec2u(first * divisor, high_product(first, divisor)));
    let second = u32((f32(rest.y) * LIMB + f32(rest.x)) * scale);
    let last = subtract_pairs(rest, vec2u(second * divisor, high_product(second & 0xFFFFu, divisor)));
    let is_short = (last.y != 0u) | (last.x >= divisor);
    return vec2u(first + second + u32(is_short), last.x - select(0u, divisor, is_short));
}

// The same for a divisor of at most 2¹⁶.
fn divide_by_short(low: u32, high: u32, divisor: u32) -> vec2u {
    let upper = (high << 16u) | (low >> 16u);
    let first = upper / divisor;
    let lower = ((upper - first * divisor) << 16u) | (low & 0xFFFFu);
    let second = lower / divisor;
    return vec2u((first << 16u) | second, lower - second * divisor);
}

fn check_constant(cell: u32, number: vec4u) {
    let has_word = committed_word(thread.core, word_of(cell)) == word_for(number);
    let has_box = (word_for(number) != BOXED) | all(committed_line(thread.core, BOXES_AT + cell) == number);
    intact_constants |= select(0u, constant_bit(cell), has_word & has_box);
}

fn is_intact(cell: u32) -> bool {
    return (intact_constants & constant_bit(cell)) != 0u;
}

fn pin_line(line: u32, first: u32) {
    note_line(line, first / 4u);
    cache_quad(first, committed_line(thread.core, line) ^ vec4u(select(0u, UNWRITTEN, line < BOXES_AT)));
}

// The number in a pinned cell, and the word for one that is stored there.
fn pinned_number(at: u32, box: u32) -> vec4u {
    let word = cache_words[at] ^ UNWRITTEN;
    return select(wide(word), cached_quad(box), word == BOXED);
}

// Pinned words that follow each other, in memory and in `cache_words`.
struct PinnedRun {
    at: u32,
    words: u32,
    cached_at: u32,
}

// These are for a word that is likely to lie in the run.
fn read_near(run: PinnedRun, at: u32) -> u32 {
    let offset = at - run.at;
    if offset >= run.words {
        cached_word = read_word(at);
    }
    return select(cached_word, cache_words[run.cached_at + min(offset, run.words - 1u)] ^ UNWRITTEN, offset < run.words);
}

fn write_near(run: PinnedRun, at: u32, word: u32, happens: bool) -> bool {
    let offset = at - run.at;
    if offset >= run.words {
        let place = find_line(at / 4u);
        has_written = happens & has_room(place);
        if has_written {
            claimed = claim(place);
        }
    }
    let fits = select(has_written, happens, offset < run.words);
    let cached_at = select(claimed + at % 4u, run.cached_at + offset, offset < run.words);
    cache_words[select(SPARE_WORD, cached_at, fits)] = word ^ UNWRITTEN;
    return fits;
}

fn word_for(number: vec4u) -> u32 {
    return select(BOXED, number.x, fits_limb(number) & is_plain(number.x));
}

fn write_output(byte: u32, happens: bool) -> bool {
    let has_room = happens & (me.bytes_written != output_stop);
    if has_room {
        write_byte(STREAM_OUTPUT, byte);
    }
    return has_room;
}

fn serve_store(at: u32, word: u32) {
    if HINTS > 1u {
        let place = look_up(at / 4u);
        if is_cached(place) {
            cache_words[first_word(place) + at % 4u] = word ^ UNWRITTEN;
            return;
        }
    }
    has_written = write_word(at, word, true, true);
}

// Does what `requests.rs` says, and goes on with the next segment.
fn serve_request(request: u32) {
    live[NEXT] = NOWHERE;
    has_written = true;
    if (request & REQUESTS_STORE) != 0u {
        serve_store(live[STORED_AT], live[STORED]);
    }
    if (request & REQUESTS_WIDE_STORE) != 0u {
        has_written = access_cell(live[STORED_AT], word_of(live[STORED_AT]), true, wide_number, false).stop == STOP_NONE;
    }
    if (request & REQUESTS_LOAD) != 0u {
        live[LOADED] = read_word(live[REQUESTED]);
    }
    if (request & (REQUESTS_LOAD << 1u)) != 0u {
        live[LOADED + 1u] = read_word(live[REQUESTED + 1u]);
    }
    if (request & (REQUESTS_LOAD << 2u)) != 0u {
        live[LOADED + 2u] = read_word(live[REQUESTED + 2u]);
    }
    if (request & (REQUESTS_LOAD << 3u)) != 0u {
        wide_number = access_cell(live[REQUESTED + 3u], word_of(live[REQUESTED + 3u]), false, vec4u(), false).value;
    }
    segment_number = select(NOWHERE, request % REQUESTS_STORE, has_written);
    play_segment();
}

fn take_core(first: u32) {
    // One variable index keeps the array out of Mesa's registers, which halves its time to compile many segments.
    if IS_FOR_MESA != 0u && SEGMENTS > 0u {
        live[first % LIVE_WORDS] = 0u;
    }
    slots[0] = r0;
    live[WIDE] = 0u;
    take_registers();
    live[COUNTER] = me.counter;
    live[FLAG] = me.flag;
    live[DEPTH] = me.depth;
    live[COMBINING] = 0u;
    live[CHAINING] = 0u;
    live[STEPS] = 0u;
    live[NEXT] = first;
}

fn put_core() {
    put_registers();
    r0 = slots[0];
    me.counter = live[COUNTER];
    me.flag = live[FLAG];
    me.depth = live[DEPTH];
    me.combining = live[COMBINING];
    me.chaining = live[CHAINING];
}

// Plays from a trace on, and leaves at least one of `steps_left`. A request takes about as long as a dispatch.
fn play_traces(first: u32, steps_left: u32, work_left: u32, trips_left: u32, devices: DeviceState) -> Played {
    if (me.combining | me.chaining) != 0u || steps_left <= LONGEST_TRIP {
        return Played();
    }
    let most_steps = min(steps_left - LONGEST_TRIP, work_left * STEPS_A_DISPATCH);
    let may_write = (me.stream == STREAM_OUTPUT) & !devices.numbers & (thread.core == 0u);
    output_stop = select(me.bytes_written, devices.output_end, may_write);
    take_core(first);
    var trips = max(trips_left, 1u);
    var requests = 0u;
    loop {
        let is_request = SEGMENTS > 0u && live[NEXT] >= REQUESTS_STORE;
        if is_request {
            serve_request(live[NEXT]);
        }
        play_trace();
        trips--;
        requests += u32(is_request);
        if (live[NEXT] == NOWHERE) | (live[STEPS] >= most_steps) | (trips == 0u) | (is_request & (requests >= work_left)) {
            break;
        }
    }
    put_core();
    let dispatches = max(live[STEPS] / STEPS_A_DISPATCH, requests);
    return Played(live[STEPS], max(trips_left, 1u) - trips, dispatches, live[NEXT] != NOWHERE);
}

fn write_wide(at: u32, cell: u32, number: vec4u, happens: bool) -> bool {
    if happens {
        has_written = access_cell(at, cell, true, number, false).stop == STOP_NONE;
    }
    return happens & has_written;
}

fn write_shared(window: u32, offset: u32, number: vec4u, happens: bool) -> bool {
    if happens {
        has_written = access_shared(window, offset, true, number).stop == STOP_NONE;
    }
    return happens & has_written;
}
