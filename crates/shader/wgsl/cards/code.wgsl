// The deck as operations. Each instruction has two: the one that its own cards spell, decoded here, and one from the
// cartridge that also plays some of those after it. So a jump may land anywhere. `op.rs` has the format.
//
// For an instruction with watches, the start of their chain stands in place of the first. The chains and the notices
// make the annex, which follows the operations.

// An operation without a guard has all of the word for its distance.
fn guard_of(op: Op) -> Guard {
    return unpack_guard(select(0u, op.distance, has(op, OP_GUARDED)));
}

fn distance_of(op: Op) -> u32 {
    return select(op.distance, unpack_guard(op.distance).distance, has(op, OP_GUARDED));
}

// What an instruction's cards spell, whatever watches it has.
fn decoded_op(counter: u32) -> Op {
    return unpack_op(decode(counter, max(load_deck_record().instructions, 1u), current_control().source_bytes));
}

fn annex_word(index: u32) -> u32 {
    return lane(load_code(ANNEX_AT + index / 4u), index);
}

fn has(op: Op, flag: u32) -> bool {
    return (op.flags & flag) != 0u;
}

fn one_step(kind: u32, destination: u32, a: u32, b: u32, variant: u32) -> vec4u {
    return pack_op(Op(kind, destination, a, b, variant, 1u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u));
}

fn undefined_op() -> vec4u {
    return one_step(KIND_UNDEFINED, SINK, 0u, 0u, 0u);
}

// The index `forward` instructions after the next, for up to twice the ring's length.
fn skipping(counter: u32, forward: u32, instructions: u32) -> u32 {
    let ahead = counter + 1u + forward;
    let once = ahead - select(0u, instructions, ahead >= instructions);
    return once - select(0u, instructions, once >= instructions);
}

fn decode_control(y: u32, z: u32, counter: u32, instructions: u32) -> vec4u {
    var op = undefined_op();
    var extra = Op();
    let condition = lane(vec4u(3u, 1u, 2u, 0u), y / 2u);
    let backward = y % 2u;
    if y < 6u && z == 0u {
        op = one_step(KIND_LEAP, SINK, 0u, RING_LENGTH, condition * 2u + backward);
    } else if y < 6u {
        let forward = select(z % instructions, instructions - min(z, instructions), backward != 0u);
        extra.jump_to = skipping(counter, forward, instructions);
        extra.condition = condition;
        op = one_step(KIND_ADD, SINK, ZERO, ZERO, 0u);
    } else if y == 6u && z < 3u {
        op = one_step(KIND_CALL, SINK, 0u, 0u, z);
    } else if y == 7u {
        op = one_step(KIND_RETURN, SINK, 0u, 0u, u32(z != 0u));
        extra.distance = z;
    }
    return op | pack_op(extra);
}

fn decode_unary(y: u32, z: u32) -> vec4u {
    var op = undefined_op();
    if y == 0u && z < 3u {
        op = one_step(KIND_HALT, SINK, 0u, 0u, z);
    } else if y == 1u {
        op = one_step(KIND_ADD, z, z, ONE, 0u);
    } else if y == 2u {
        op = one_step(KIND_HALVE, z, z, ZERO, 0u);
    } else if y == 3u {
        op = one_step(KIND_OUTPUT, SINK, z, ZERO, 0u);
    } else if y == 6u && z != 0u && z != 6u {
        op = one_step(KIND_DIVIDE, z, z, 0u, 0u);
    }
    return op;
}

fn decode(counter: u32, instructions: u32, cards: u32) -> vec4u {
    let first = counter * 3u % max(cards, 1u);
    let x = source_byte(first);
    let y = source_byte(first + 1u);
    let z = source_byte(first + 2u);
    var op = undefined_op();
    if max(y, z) >= 12u {
        return op;
    }
    switch x {
        case 0u: { op = one_step(KIND_ADD, y, y, z, 0u); }
        case 1u: { op = one_step(KIND_SUBTRACT, z, z, select(y, ONE, y == z), 0u); }
        case 2u: {
            let kind = lane(vec4u(KIND_INPUT, KIND_FLAG, KIND_ROLL, 0u), z / 2u);
            op = select(op, one_step(kind, y, ZERO, ZERO, z % 2u), z < 6u);
        }
        case 3u: { op = decode_control(y, z, counter, instructions); }
        case 4u: { op = decode_unary(y, z); }
        case 5u: { op = one_step(KIND_ADD, y, select(z, ZERO, y == z), ZERO, 0u); }
        case 6u: { op = one_step(KIND_MULTIPLY, z, z, y, 0u); }
        case 7u: { op = select(op, one_step(KIND_DIVIDE_UP, y, y, z, 0u), y != z); }
        case 8u: { op = one_step(KIND_STORE, SINK, z, y, 0u); }
        case 9u: { op = one_step(KIND_LOAD, y, z, ZERO, 0u); }
        case 10u: {
            var extra = Op();
            extra.flags = OP_ENDS_ON_DIGIT;
            extra.constant = 12u * y + z;
            op = one_step(KIND_DIGIT, 0u, 0u, ZERO, 0u) | pack_op(extra);
        }
        case 11u: { op = one_step(KIND_LESS, SINK, z, select(y, ONE, y == z), 0u); }
        default: {}
    }
    return op;
}

// A deck of one instruction counts as two copies.
fn ring_length(cards: u32) -> u32 {
    return max(cards / 3u, 2u);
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

fn machine_refusal(cartridge: Cartridge) -> vec2u {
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
    record.instructions = ring_length(control.source_bytes);
    record.has_key = u32(has_header && cartridge_word(cartridge, start + HAS_KEY_AT) != 0u);
    share_memory(quad * u32(has_header), &record);
    find_lists(cartridge, &record);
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
    var first_word = record.annex_at + (index - ANNEX_AT) * 4u;
    if index >= ANNEX_AT {
        if (index - ANNEX_AT) * 4u >= record.annex_words {
            return vec4u();
        }
    } else if index / 2u >= record.instructions {
        return vec4u();
    } else if index % 2u == 0u && record.operations == record.instructions {
        first_word = record.operations_at + index * 2u;
    } else {
        first_word = chain_of(index / 2u, cartridge, record);
    }
    if first_word == NOWHERE {
        return decode(index / 2u, record.instructions, control.source_bytes);
    }
    return cartridge_quad(cartridge, first_word);
}
