// Keeps out a cartridge that cannot run here, so that it does not cost the program in the editor. Where there is none
// to lose it is let in, since the message can then point to the place.

fn cartridge_source_word(cartridge: Cartridge, index: u32) -> u32 {
    return select(0u, cartridge_word(cartridge, HEADER_WORDS + index), index < (cartridge.source_bytes + 3u) / 4u);
}

// The tokens in one of TALLIES parts of a new cartridge's source.
fn tally_tokens(part: u32) -> vec4u {
    let cartridge = load_cartridge_record();
    let words = (min(cartridge.source_bytes, SOURCE_BYTES) + 3u) / 4u;
    let share = (words + TALLIES - 1u) / TALLIES;
    let is_due = cartridge.summing_all != 0u && cartridge.kind == PICTURE_CARTRIDGE;
    let end = select(0u, min((part + 1u) * share, words) + 2u, is_due);
    // A word with the one before and the one after. The first two trips only fill it.
    var window = vec4u();
    var tokens = 0u;
    for (var next = part * share; next < end; next++) {
        window = vec4u(window.yz, cartridge_source_word(cartridge, next - 1u), 0u);
        for (var at = 0u; next >= part * share + 2u && at < 4u; at++) {
            let before = vec2u(byte_of(window, at + 2u), byte_of(window, at + 3u));
            let onward = vec3u(byte_of(window, at + 4u), byte_of(window, at + 5u), byte_of(window, at + 6u));
            tokens += u32(token_among((next - 2u) * 4u + at, before, onward).starts);
        }
    }
    return vec4u(tokens, 0u, 0u, 0u);
}

fn machine_refusal(cartridge: Cartridge) -> vec2u {
    var tokens = 0u;
    for (var part = 0u; SOURCE_BYTES > MAX_OPS && part < TALLIES; part++) {
        tokens += load_tallies(part).x;
    }
    let size = unpack_dialect(cartridge.settings).cell_size;
    var refusal = vec2u();
    if tokens > MAX_OPS && usable_folded_ops(cartridge) == 0u {
        refusal = vec2u(TEXT_NO_ROOM_FOR_OPS, MAX_OPS);
    } else if FOLDS == 0u && size != 0u {
        refusal = vec2u(TEXT_CELLS_TOO_WIDE, 8u << min(size, 2u));
    }
    return select(refusal, vec2u(), current_control().source_bytes == 0u);
}
