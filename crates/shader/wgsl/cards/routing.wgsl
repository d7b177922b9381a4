// Brings every core's shared writes to their cells, by gathering alone.
//
// A write is a quad: its key, a note, and its value. One pass sorts each core's writes by key, and further ones merge
// them. That puts the adds first by cell, then the stores by cell, then the empty places. Merging is stable, so a cell's
// last store is that of its highest core, whose number is the note. An add holds the sum of the adds up to itself in its
// run, and its note counts the 32-bit ones among them, below its core's number; merging keeps both true at no cost. So
// each cell finds all that concerns it by four binary searches, however many cores wrote to it. A *directory* narrows
// those to the writes of the cell's chapter, which are mostly none.

const KEY_OF_STORES = 1u << 28u;
const ADDER_SHIFT = 20u;
const NO_WRITE = vec4u(NOWHERE, 0u, 0u, 0u);
const ALL_WRITES = CORES * SHARED_WRITES;

// Two quads of region `shared`, which has all first ones and then all second ones. Most writes change only one half.
struct SharedCell {
    // As of the last barrier.
    published: vec2u,
    added: vec2u,
    stored: vec2u,
    // One more than the core whose store leads, or 0.
    storer: u32,
    narrow: u32,
    // One more than the only core that has written, or 0, or SEVERAL_WRITERS.
    writer: u32,
}

fn shared_cell(offset: u32) -> SharedCell {
    let first = load_shared(offset);
    let second = load_shared(SHARED_CELLS + offset);
    return SharedCell(first.xy, first.zw, second.xy, second.z & 0xFFFFu, second.z >> 16u, second.w);
}

// What a barrier would make of the cell now.
fn coming_value(cell: SharedCell) -> vec2u {
    let sum = add_pairs(select(cell.published, cell.stored, cell.storer != 0u), cell.added);
    let merged = vec2u(sum.x, select(sum.y, 0u, cell.narrow != 0u));
    return select(merged, cell.stored, (cell.storer != 0u) & (cell.storer == cell.writer));
}

// A cell's writer, after a round's writes from the lowest to the highest of these cores.
fn with_writers(writer: u32, lowest: u32, highest: u32) -> u32 {
    return select(SEVERAL_WRITERS, lowest + 1u, lowest == highest && (writer == 0u || writer == lowest + 1u));
}

fn write_of(core: u32, number: u32) -> vec4u {
    return core_quad(core, WRITES_AT + number);
}

// A tick sends no key twice, and its empty places come last.
fn sort_writes(index: u32) -> vec4u {
    let core = min(index / SHARED_WRITES, CORES - 1u);
    let rank = index % SHARED_WRITES;
    if write_of(core, rank).x == NOWHERE {
        return NO_WRITE;
    }
    var writes: array<vec4u, SHARED_WRITES>;
    for (var number = 0u; number < SHARED_WRITES; number++) {
        writes[number] = write_of(core, number);
    }
    var chosen = NO_WRITE;
    for (var number = 0u; number < SHARED_WRITES; number++) {
        var lower = 0u;
        for (var other = 0u; other < SHARED_WRITES; other++) {
            lower += u32(writes[other].x < writes[number].x);
        }
        chosen = select(chosen, writes[number], lower == rank);
    }
    for (var number = 0u; number < SHARED_WRITES; number++) {
        chosen = after_adds(chosen, totals_of(writes[number]) * u32(writes[number].x < chosen.x));
    }
    return chosen;
}

// The count of 32-bit ones and the sum that an add holds.
fn totals_of(add: vec4u) -> vec3u {
    return vec3u(add.y % (1u << ADDER_SHIFT), add.zw);
}

// A write whose run has gained adds before it.
fn after_adds(write: vec4u, added: vec3u) -> vec4u {
    return select(write, vec4u(write.x, write.y + added.x, add_pairs(write.zw, added.yz)), write.x < KEY_OF_STORES);
}

fn write_at(index: u32) -> vec4u {
    return select(NO_WRITE, load_writes(min(index, ALL_WRITES - 1u)), index < ALL_WRITES);
}

// Of the first `count` writes from `start`, which are adds.
fn totals(start: u32, count: u32) -> vec3u {
    return totals_of(write_at(start + count - 1u)) * u32(count > 0u);
}

// The writes lie sorted in runs of 2^level.
fn merge_writes(index: u32, level: u32) -> vec4u {
    let run = 1u << level;
    let rank = index % (2u * run);
    let left = index - rank;
    let right = left + run;
    // Most places are empty, which the runs' middles show without a search.
    if write_at(left + rank / 2u).x == NOWHERE && write_at(right + rank / 2u).x == NOWHERE {
        return NO_WRITE;
    }
    // Finds how many of the writes before this one come from the left.
    var low = max(rank, run) - run;
    var high = min(rank, run);
    while low < high {
        let middle = (low + high) / 2u;
        let takes_more = write_at(left + middle).x <= write_at(right + rank - middle - 1u).x;
        low = select(low, middle + 1u, takes_more);
        high = select(middle, high, takes_more);
    }
    let from_left = select(NO_WRITE, write_at(left + low), low < run);
    let from_right = select(NO_WRITE, write_at(right + rank - low), rank - low < run);
    let goes_left = from_left.x <= from_right.x;
    let passed = totals(select(left, right, goes_left), select(low, rank - low, goes_left));
    return after_adds(select(from_right, from_left, goes_left), passed);
}

// The first of the sorted writes from `start` to `end` whose key is at least `key`.
fn first_write_from(key: u32, start: u32, end: u32) -> u32 {
    var low = start;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        let is_before = load_writes(middle).x < key;
        low = select(low, middle + 1u, is_before);
        high = select(middle, high, is_before);
    }
    return low;
}

// Where the adds to a chapter of cells start and end among the sorted writes, and where its stores do.
fn list_chapter(chapter: u32) -> vec4u {
    let keys = (chapter + vec4u(0u, 1u, 0u, 1u)) * CELLS_A_CHAPTER + vec4u(0u, 0u, 1u, 1u) * KEY_OF_STORES;
    let adds = first_write_from(keys.x, 0u, ALL_WRITES);
    let stores = first_write_from(keys.z, adds, ALL_WRITES);
    return vec4u(adds, first_write_from(keys.y, adds, stores), stores, first_write_from(keys.w, stores, ALL_WRITES));
}

fn with_adds(old: SharedCell, offset: u32, among: vec2u) -> SharedCell {
    var cell = old;
    let first = first_write_from(offset, among.x, among.y);
    if first < among.y && load_writes(first).x == offset {
        let before = totals(0u, first);
        let end = first_write_from(offset + 1u, first, among.y);
        let through = totals(0u, end);
        let adders = vec2u(load_writes(first).y, load_writes(end - 1u).y) >> vec2u(ADDER_SHIFT);
        cell.writer = with_writers(cell.writer, adders.x, adders.y);
        cell.added = add_pairs(cell.added, subtract_pairs(through.yz, before.yz));
        cell.narrow |= u32(through.x != before.x);
    }
    return cell;
}

fn with_stores(old: SharedCell, offset: u32, among: vec2u) -> SharedCell {
    var cell = old;
    let end = first_write_from(KEY_OF_STORES + offset + 1u, among.x, among.y);
    if end > among.x && load_writes(end - 1u).x == KEY_OF_STORES + offset {
        let last = load_writes(end - 1u);
        cell.writer = with_writers(cell.writer, load_writes(first_write_from(last.x, among.x, end)).y, last.y);
        cell.stored = select(cell.stored, last.zw, last.y + 1u >= cell.storer);
        cell.storer = max(cell.storer, last.y + 1u);
    }
    return cell;
}

fn deliver(index: u32) -> vec4u {
    let census = load_census_record();
    if census.fresh != 0u {
        return starting_shared_line(load_deck_record().start, index);
    }
    let is_second = index >= SHARED_CELLS;
    let publishes = census.verdict == VERDICT_PUBLISH;
    let offset = min(index - select(0u, SHARED_CELLS, is_second), SHARED_CELLS - 1u);
    let chapter = load_groups(DIRECTORY_AT + offset / CELLS_A_CHAPTER);
    let has_writes = (chapter.x != chapter.y) | (is_second & (chapter.z != chapter.w));
    if select(!has_writes, is_second, publishes) {
        return load_shared(index) * u32(!publishes);
    }
    let cell = with_stores(with_adds(shared_cell(offset), offset, chapter.xy), offset, chapter.zw);
    let first = select(vec4u(cell.published, cell.added), vec4u(coming_value(cell), 0u, 0u), publishes);
    return select(first, vec4u(cell.stored, cell.storer | (cell.narrow << 16u), cell.writer), is_second);
}
