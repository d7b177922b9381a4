// The deck as operations. Each instruction has two: the one that its own cards spell, from the ROM, and one from the
// cartridge that also plays some of those after it. So a jump may land anywhere. `op.rs` has the format.
//
// For an instruction with watches, the start of their chain stands in place of the first. The chains and the notices
// make the annex, which follows the operations.

fn distance_of(op: Op) -> u32 {
    return select(op.distance, unpack_guard(op.distance).distance, has(op, OP_GUARDED));
}

fn annex_word(index: u32) -> u32 {
    return lane(load_code(ANNEX_AT + index / 4u), index);
}

fn has(op: Op, flag: u32) -> bool {
    return (op.flags & flag) != 0u;
}

// The index `forward` instructions after the next, for up to twice the ring's length.
fn skipping(counter: u32, forward: u32, instructions: u32) -> u32 {
    let ahead = counter + 1u + forward;
    let once = ahead - select(0u, instructions, ahead >= instructions);
    return once - select(0u, instructions, once >= instructions);
}

// Where an instruction's two operations lie. Those that an abridged deck lacks share an undefined one.
fn operations_of(counter: u32) -> u32 {
    return min(counter * 2u, ANNEX_AT - 2u);
}

// The address that the user knows an instruction by. `abridgement.rs` says why the two may differ.
fn address_in_deck(counter: u32) -> u32 {
    let record = load_deck_record();
    return (counter + record.first_address) % max(record.instructions, 1u);
}

// A triple's place in the ROM's tables.
fn triple_number(symbols: vec3u) -> u32 {
    return (symbols.x * 12u + symbols.y) * 12u + symbols.z;
}

// What an instruction's cards spell, whatever watches it has.
fn decode(counter: u32) -> Op {
    let instructions = max(load_deck_record().instructions, 1u);
    let first = counter * 3u % max(current_control().source_bytes, 1u);
    let symbols = vec3u(source_byte(first), source_byte(first + 1u), source_byte(first + 2u));
    let entry = select(ROM_UNDEFINED, ROM_OPS + 4u * triple_number(symbols), all(symbols < vec3u(12u)));
    var op = unpack_op(rom_quad(entry));
    if op.condition != 0u {
        let forward = select(op.jump_to % instructions, instructions - min(op.jump_to, instructions), op.variant != 0u);
        op.jump_to = skipping(counter, forward, instructions);
        op.variant = 0u;
    }
    return op;
}

// How many words of folded form the cartridge brings, if we read their version.
fn folded_length(cartridge: Cartridge) -> u32 {
    return select(0u, cartridge.words - folded_start(cartridge), cartridge.folded_version - 1u < FOLDED_VERSION);
}

// One of the counts that end the header, or 0. Version 1 has none.
fn folded_count(cartridge: Cartridge, count: u32) -> u32 {
    let has_counts = cartridge.folded_version == FOLDED_VERSION && folded_length(cartridge) >= FOLDED_HEADER;
    return select(0u, cartridge_word(cartridge, folded_start(cartridge) + FIRST_HEADER + count), has_counts);
}

fn resident_row(index: u32) -> ResidentRow {
    return unpack_resident_row(rom_quad(ROM_RESIDENTS + 4u * index));
}

// Which of the decks that the computer was made for this is, from 1; or 0.
fn resident_number(cartridge: Cartridge) -> u32 {
    var number = 0u;
    for (var resident = 0u; resident < RESIDENTS; resident++) {
        number = select(number, resident + 1u, resident_row(resident).checksum == cartridge.checksum);
    }
    return number;
}

// A 64-bit number of the footprint, or as much of it as a word holds.
fn footprint_number(cartridge: Cartridge, word: u32) -> u32 {
    let at = cartridge.words - FOOTPRINT_WORDS + word;
    return select(cartridge_word(cartridge, at), NOWHERE, cartridge_word(cartridge, at + 1u) != 0u);
}

// The cells and the shared cells that a deck needs before its heap and stack get any, as far as its cartridge says.
fn least_cells(cartridge: Cartridge) -> vec2u {
    let length = folded_length(cartridge);
    if unpack_settings_word(cartridge.settings).has_footprint != 0u && length >= FOLDED_HEADER + FOOTPRINT_WORDS {
        return vec2u(footprint_number(cartridge, 0u), max(footprint_number(cartridge, FOOTPRINT_SHARED), 1u) - 1u);
    }
    return vec2u(select(0u, cartridge_word(cartridge, folded_start(cartridge) + PARTS_AT), length >= FIRST_HEADER), 0u);
}

fn length_refusal() -> vec2u {
    return vec2u(TEXT_DECK_TOO_LONG, SOURCE_BYTES / 3u);
}

fn machine_refusal(cartridge: Cartridge) -> vec2u {
    // Whoever gave a deck's own computer less memory meant to.
    let needed = least_cells(cartridge) * u32(resident_number(cartridge) == 0u);
    if needed.x > CELLS {
        return vec2u(TEXT_TOO_FEW_CELLS, needed.x);
    }
    if needed.y > SHARED_CELLS {
        return vec2u(TEXT_TOO_FEW_SHARED_CELLS, needed.y);
    }
    if folded_count(cartridge, COUNT_ANNEX_WORDS) > ANNEX_QUADS * 4u {
        return vec2u(TEXT_ANNEX_TOO_LARGE, ANNEX_QUADS * 16u);
    }
    let whole = cartridge.source_bytes > 0u && cartridge.source_bytes % 3u == 0u;
    return vec2u(select(TEXT_NO_DECK, 0u, whole), cartridge.source_bytes);
}

// A larger share than `share` for those of the three parts that need more, now that the others leave some of `room`.
fn fairer_share(lengths: vec3u, room: u32, share: u32) -> u32 {
    let is_long = vec3u(lengths > vec3u(share));
    let taken = lengths * (1u - is_long);
    return (room - taken.x - taken.y - taken.z) / max(is_long.x + is_long.y + is_long.z, 1u);
}

// A compiled deck's heap, arrays and stack start far apart. In a smaller memory than it was compiled for, each gets an
// equal share, or its length if that is less, and the addresses between them take no cells. `parts` is their starts
// and the end of the last.
fn share_memory(parts: vec4u, record: ptr<function, Deck>) {
    record.low_end = CELLS;
    record.middle_start = NOWHERE;
    record.middle_end = CELLS;
    record.high_start = NOWHERE;
    let is_in_order = parts.x < parts.y && parts.y <= parts.z && parts.z < parts.w;
    if is_in_order && parts.x < CELLS && CELLS < parts.w {
        let lengths = parts.yzw - parts.xyz;
        let room = CELLS - parts.x;
        let share = fairer_share(lengths, room, fairer_share(lengths, room, room / 3u));
        record.low_end = min(parts.x + share, parts.y);
        record.middle_start = parts.y;
        record.middle_end = record.low_end + min(share, parts.z - parts.y);
        record.high_start = parts.z;
    }
}

fn find_lists(cartridge: Cartridge, record: ptr<function, Deck>) {
    record.operations_at = folded_start(cartridge) + FOLDED_HEADER;
    record.operations = folded_count(cartridge, COUNT_OPERATIONS);
    if cartridge.folded_version == 1u {
        record.operations_at = folded_start(cartridge) + FIRST_HEADER;
        record.operations = (max(folded_length(cartridge), FIRST_HEADER) - FIRST_HEADER) / 4u;
    }
    record.watched_at = record.operations_at + record.operations * 4u;
    record.watched = folded_count(cartridge, COUNT_WATCHED);
    record.annex_at = record.watched_at + record.watched * 2u;
    record.annex_words = folded_count(cartridge, COUNT_ANNEX_WORDS);
    record.notices_at = folded_count(cartridge, COUNT_CHAINED) * 4u;
    record.notices = folded_count(cartridge, COUNT_NOTICES);
}

fn read_deck(index: u32) -> vec4u {
    let control = load_control_record();
    let cartridge = load_cartridge_record();
    if !source_changed(control) {
        return load_deck(index);
    }
    let start = folded_start(cartridge);
    let has_header = folded_length(cartridge) >= FIRST_HEADER;
    let quad = cartridge_quad(cartridge, start + select(PARTS_AT, (index - DECK_RECORD_QUADS) * 4u, index >= DECK_RECORD_QUADS));
    var record = Deck();
    // A deck of one instruction counts as two copies.
    record.instructions = max(control.source_bytes / 3u, 2u);
    record.has_key = u32(has_header && cartridge_word(cartridge, start + HAS_KEY_AT) != 0u);
    share_memory(quad * u32(has_header), &record);
    find_lists(cartridge, &record);
    record.resident = resident_number(cartridge);
    if record.resident != 0u {
        let row = resident_row(record.resident - 1u);
        record.start = row.start;
        record.left_out = row.left_out;
        record.first_address = row.first_address;
        record.instructions += row.left_out;
    }
    return select(quad, pack_deck(record, index), index < DECK_RECORD_QUADS);
}

// The cartridge's word at which an instruction's chain of watches starts, or NOWHERE.
fn chain_of(instruction: u32, cartridge: Cartridge, record: Deck) -> u32 {
    var low = 0u;
    var high = record.watched;
    var found = NOWHERE;
    while low < high {
        let middle = low + (high - low) / 2u;
        let watched = cartridge_word(cartridge, record.watched_at + middle * 2u);
        found = select(found, middle, watched == instruction);
        low = select(low, middle + 1u, watched < instruction);
        high = select(middle, high, watched < instruction);
    }
    let start = cartridge_word(cartridge, record.watched_at + found * 2u + 1u);
    return select(record.annex_at + start * 4u, NOWHERE, found == NOWHERE);
}

fn read_code(index: u32) -> vec4u {
    let control = load_control_record();
    if !source_changed(control) {
        return load_code(index);
    }
    let record = load_deck_record();
    let cartridge = load_cartridge_record();
    let trace = find_trace(record.resident, index / 2u);
    let kept = record.instructions - record.left_out;
    var first_word = record.annex_at + (index - ANNEX_AT) * 4u;
    if index >= ANNEX_AT {
        if (index - ANNEX_AT) * 4u >= record.annex_words {
            return vec4u();
        }
    } else if index / 2u >= kept {
        return rom_quad(ROM_UNDEFINED);
    } else if index % 2u == 0u && trace != NOWHERE {
        var entering = Op();
        entering.kind = KIND_ENTER;
        entering.constant = trace;
        return pack_op(entering);
    } else if index % 2u == 0u && record.operations == kept {
        first_word = record.operations_at + index * 2u;
    } else {
        first_word = chain_of(index / 2u, cartridge, record);
    }
    if first_word == NOWHERE {
        return pack_op(decode(index / 2u));
    }
    return cartridge_quad(cartridge, first_word);
}
