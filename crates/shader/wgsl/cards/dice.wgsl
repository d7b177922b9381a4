// The CPU's dice, so that one seed gives one game: a stream of ChaCha8 for each core. Once a frame, a pass works out
// the words that each core will take next.

// A core's quads: its session, the end of its words and the time that seeds them; then a ring of words.
const DICE_QUADS = 1u + DICE_WORDS / 4u;

fn dice_end(core: u32, session: u32) -> u32 {
    let header = load_dice(min(core, CORES - 1u) * DICE_QUADS);
    return select(0u, header.y, header.x == session);
}

// The top of a word's product with the sides. Where the bottom is so high that the next word could carry into it,
// that word is taken too.
fn play_roll(op: Op, end: u32, e: ptr<function, Effect>) {
    let sides = select(6u, 20u, op.variant != 0u);
    let count = me.rolled + stage;
    let word = lane(load_dice(thread.core * DICE_QUADS + 1u + count % DICE_WORDS / 4u), count);
    let high = ((word >> 16u) * sides + (((word & 0xFFFFu) * sides) >> 16u)) >> 16u;
    let product = select(add_pairs(partial.xy, vec2u(high, 0u)), vec2u(word * sides, high), stage == 0u);
    partial = vec4u(product, 0u, 0u);
    e.value = wide(product.y);
    e.stop = select(STOP_NONE, STOP_BUSY, (stage == 0u) & (product.x > 0u - sides));
    e.stop = select(e.stop, STOP_YIELD, count == end);
    me.rolled = select(me.rolled, count + 1u, e.stop == STOP_NONE);
}

struct ChaCha {
    a: vec4u,
    b: vec4u,
    c: vec4u,
    d: vec4u,
}

fn rotated(words: vec4u, bits: u32) -> vec4u {
    return (words << vec4u(bits)) | (words >> vec4u(32u - bits));
}

fn half_mix(s: ChaCha, first: u32, second: u32) -> ChaCha {
    let a = s.a + s.b;
    let d = rotated(s.d ^ a, first);
    let c = s.c + d;
    return ChaCha(a, rotated(s.b ^ c, second), c, d);
}

fn chacha8_row(start: ChaCha, row: u32) -> vec4u {
    var s = start;
    for (var twice = 0u; twice < 4u; twice++) {
        s = half_mix(half_mix(s, 16u, 12u), 8u, 7u);
        s = half_mix(half_mix(ChaCha(s.a, s.b.yzwx, s.c.zwxy, s.d.wxyz), 16u, 12u), 8u, 7u);
        s = ChaCha(s.a, s.b.wxyz, s.c.zwxy, s.d.yzwx);
    }
    let upper = select(s.a + start.a, s.b + start.b, row == 1u);
    return select(upper, select(s.c + start.c, s.d + start.d, row == 3u), row >= 2u);
}

fn refill_dice(index: u32) -> vec4u {
    let core = min(index / DICE_QUADS, CORES - 1u);
    let session = current_control().session;
    let state = core_record(core);
    let rolled = select(0u, state.rolled, state.session == session);
    // With no key from the cartridge, the game depends on the moment of its first roll.
    let moment = select(load_dice(core * DICE_QUADS).z, now_milliseconds(), rolled == 0u);
    if index % DICE_QUADS == 0u {
        return vec4u(session, rolled / 4u * 4u + DICE_WORDS, moment, 0u);
    }
    let quad = rolled / 4u + (index % DICE_QUADS - 1u - rolled / 4u) % (DICE_WORDS / 4u);
    let key = select(vec4u(moment, session, 0u, 0u), load_deck(DECK_RECORD_QUADS), load_deck_record().has_key != 0u);
    let constants = vec4u(0x61707865u, 0x3320646Eu, 0x79622D32u, 0x6B206574u);
    return chacha8_row(ChaCha(constants, key, load_deck(DECK_RECORD_QUADS + 1u), vec4u(quad / 4u, 0u, core, 0u)), quad % 4u);
}
