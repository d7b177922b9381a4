// A pixel cannot write to memory, so a tick's stores wait in a cache. In the commit, every line of memory looks itself up
// there. A line is a quad.
//
// Lines take the cache's slots in order, and a hashed index in sets of four finds them. The last set takes the lines whose
// own is full. A store that gets no slot or no entry ends the tick. The arrays are of words, as Mesa pays for each lane of
// an indexed quad.

// An entry of the index is one more than its line, above SLOT_BITS for its slot; or 0.
const SLOT_MASK = (1u << SLOT_BITS) - 1u;
// A core that starts afresh leaves this in each set's first entry and its start in the second.
const ENTRY_CLEARS = NOWHERE;
// Of `cache_words`, for a store that is not to happen.
const SPARE_WORD = CACHE_LINES * 4u;
const LINES_AN_AREA = 16u;
const OVERFLOW_AT = (CACHE_SETS - 1u) * 4u;
const HINTS = select(1u, 512u, IS_FOR_MESA != 0u && CORES == 1u && TRACES > 0u);

var<private> cache_index: array<u32, CACHE_SETS * 4u>;
// Below BOXES_AT, each word is flipped by UNWRITTEN, so a new slot needs nothing from memory. Other lines are whole.
var<private> cache_words: array<u32, SPARE_WORD + 1u>;
var<private> slots_used: u32;
var<private> is_full: bool;
// Has the `area_bit` of each cached line, so most loads from what a tick leaves alone need no search.
var<private> cached_areas: u32;
// The latest entry for each hash of a line. No pixel keeps these, so they can be far sparser than the index.
var<private> hints: array<u32, HINTS>;

// What the latest branch of each kind has found. Traces hold hundreds of these branches, and Mesa's time to compile grows
// with the square of the variables that branches set. So all copies of a branch share one, which is read right after it.
var<private> probed: Place;
var<private> claimed: u32;
var<private> cached_word: u32;
var<private> committed: u32;
var<private> committed_box: vec4u;

// A line's entry in the index. That is its own, or else a free one, or else another line's.
struct Place {
    tag: u32,
    at: u32,
    entry: u32,
}

fn home_entry(line: u32) -> u32 {
    return (((line * GOLDEN_RATIO) >> 16u) * OVERFLOW_AT) >> 16u;
}

// It is hashed, as arrays that are walked in step often lie a power of two apart.
fn area_bit(line: u32) -> u32 {
    return 1u << ((line / LINES_AN_AREA * GOLDEN_RATIO) >> 27u);
}

fn is_cached(place: Place) -> bool {
    return (place.entry ^ place.tag) <= SLOT_MASK;
}

fn is_taken(place: Place) -> bool {
    return (place.entry != 0u) & !is_cached(place);
}

fn has_room(place: Place) -> bool {
    return is_cached(place) | ((place.entry == 0u) & !is_full);
}

fn or_else(place: Place, at: u32) -> Place {
    return Place(place.tag, select(place.at, at, is_taken(place)), select(place.entry, cache_index[at], is_taken(place)));
}

fn find_line(line: u32) -> Place {
    let home = Place((line + 1u) << SLOT_BITS, home_entry(line), cache_index[home_entry(line)]);
    if is_taken(home) {
        let in_set = or_else(or_else(or_else(home, home.at ^ 1u), home.at ^ 2u), home.at ^ 3u);
        probed = or_else(or_else(or_else(or_else(in_set, OVERFLOW_AT), OVERFLOW_AT + 1u), OVERFLOW_AT + 2u), OVERFLOW_AT + 3u);
    }
    return Place(home.tag, select(home.at, probed.at, is_taken(home)), select(home.entry, probed.entry, is_taken(home)));
}

fn hint_of(line: u32) -> u32 {
    return (line ^ (line / HINTS)) % HINTS;
}

// Like `find_line`, but only `is_cached` and `first_word` can use the result.
fn look_up(line: u32) -> Place {
    if HINTS == 1u {
        return find_line(line);
    }
    let hint = Place((line + 1u) << SLOT_BITS, 0u, hints[hint_of(line)]);
    if is_taken(hint) {
        probed = find_line(line);
    }
    return Place(hint.tag, 0u, select(hint.entry, probed.entry, is_taken(hint)));
}

fn note_line(line: u32, slot: u32) {
    cached_areas |= area_bit(line);
    hints[hint_of(line)] = ((line + 1u) << SLOT_BITS) | slot;
}

// Where the words of a line start that is cached.
fn first_word(place: Place) -> u32 {
    return (place.entry & SLOT_MASK) * 4u;
}

// The same for one that has room. All that can stand in the branch does: Mesa plays one of fewer than eight instructions
// masked, and a masked write to an array costs as much as the rest of a store.
fn claim(place: Place) -> u32 {
    if place.entry == 0u {
        cache_index[place.at] = place.tag | slots_used;
        claimed = slots_used * 4u;
        note_line((place.tag >> SLOT_BITS) - 1u, slots_used);
        slots_used++;
        is_full = slots_used == CACHE_LINES;
    }
    return select(first_word(place), claimed, place.entry == 0u);
}

fn cached_quad(first: u32) -> vec4u {
    return vec4u(cache_words[first], cache_words[first + 1u], cache_words[first + 2u], cache_words[first + 3u]);
}

fn cache_quad(first: u32, quad: vec4u) {
    cache_words[first] = quad.x;
    cache_words[first + 1u] = quad.y;
    cache_words[first + 2u] = quad.z;
    cache_words[first + 3u] = quad.w;
}

fn index_quad(first: u32) -> vec4u {
    return vec4u(cache_index[first], cache_index[first + 1u], cache_index[first + 2u], cache_index[first + 3u]);
}

// 0 unless this tick has written the word.
fn flipped_word(place: Place, at: u32) -> u32 {
    return select(0u, cache_words[first_word(place) + at % 4u], is_cached(place));
}

fn latest_word(flipped: u32, at: u32) -> u32 {
    if flipped == 0u {
        committed = committed_word(thread.core, at);
    }
    return select(flipped ^ UNWRITTEN, committed, flipped == 0u);
}

fn read_word(at: u32) -> u32 {
    let may_be_cached = (cached_areas & area_bit(at / 4u)) != 0u;
    if may_be_cached {
        cached_word = flipped_word(look_up(at / 4u), at);
    }
    return latest_word(select(0u, cached_word, may_be_cached), at);
}

// These say whether there was room. What does not change needs none.
fn put_word(place: Place, at: u32, word: u32, changes: bool) -> bool {
    let fits = has_room(place);
    if fits & changes {
        cache_words[claim(place) + at % 4u] = word ^ UNWRITTEN;
    }
    return fits | !changes;
}

// A read of memory may save a slot, if the word is likely to be there already.
fn write_word(at: u32, word: u32, compares: bool, happens: bool) -> bool {
    let place = find_line(at / 4u);
    let looks = compares & !is_cached(place);
    if looks {
        committed = committed_word(thread.core, at);
    }
    return happens & put_word(place, at, word, happens & !(looks & (committed == word)));
}

fn put_line(place: Place, quad: vec4u, changes: bool) -> bool {
    let fits = has_room(place);
    if fits & changes {
        cache_quad(claim(place), quad);
    }
    return fits | !changes;
}

fn line_at(place: Place, line: u32) -> vec4u {
    if is_cached(place) {
        committed_box = cached_quad(first_word(place));
    }
    if !is_cached(place) {
        committed_box = committed_line(thread.core, line);
    }
    return committed_box;
}

// Or 0.
fn entry_among(entries: vec4u, line: u32) -> u32 {
    let own = entries * vec4u((entries >> vec4u(SLOT_BITS)) == vec4u(line + 1u));
    return own.x | own.y | own.z | own.w;
}

fn commit(index: u32) -> vec4u {
    let core = index / LINES_A_CORE;
    if core >= CORES {
        return vec4u();
    }
    let line = index % LINES_A_CORE;
    let entries = core_quad(core, INDEX_AT + home_entry(line) / 4u);
    if entries.x == ENTRY_CLEARS {
        return starting_line(entries.y, line);
    }
    var entry = entry_among(entries, line);
    if (entry == 0u) & all(entries != vec4u()) {
        entry = entry_among(core_quad(core, INDEX_AT + OVERFLOW_AT / 4u), line);
    }
    var quad = load_memory(index);
    if entry != 0u {
        let cached = core_quad(core, CACHE_AT + (entry & SLOT_MASK));
        quad = select(select(cached ^ vec4u(UNWRITTEN), quad, cached == vec4u()), cached, line >= BOXES_AT);
    }
    return filled_line(core, line, quad);
}

// The commit changes the line of each entry in an index and each core's fill, or all lines if the cores start afresh.
fn committed_patch(number: u32) -> vec2u {
    let core = number / (CACHE_SETS * 4u);
    if core >= CORES {
        return filled_patch(number - CORES * CACHE_SETS * 4u);
    }
    let entries = core_quad(core, INDEX_AT + number / 4u % CACHE_SETS);
    let entry = lane(entries, number);
    let line = select(NOWHERE, core * LINES_A_CORE + (entry >> SLOT_BITS) - 1u, entry != 0u);
    let all_lines = select(vec2u(NOWHERE), vec2u(0u, CORES * LINES_A_CORE - 1u), number == 0u);
    return select(vec2u(line), all_lines, entries.x == ENTRY_CLEARS);
}
