// When a game has ended in an abort or a fault, core 0 prints the cartridge's words for it. `code.rs` makes them.

// `Core.told` when all of the notice is out.
const ALL_TOLD = NOWHERE;

// The key of the notice that is still to be printed, or NOWHERE. `last` is the core that may have ended the game.
fn notice_owed(first: Core, last: Core) -> u32 {
    let aborted = select(NOWHERE, NOTICE_OF_ABORT + last.abort_at - 1u, has_halted(last.mode) && last.abort_at != 0u);
    let key = select(aborted, last.counter, has_failed(last.mode));
    return select(key, NOWHERE, first.told == ALL_TOLD || load_deck_record().notices == 0u);
}

// The byte of the annex at which the notice for a key starts, or NOWHERE.
fn find_notice(key: u32) -> u32 {
    let record = load_deck_record();
    var low = 0u;
    var high = record.notices;
    while low < high {
        let middle = low + (high - low) / 2u;
        let is_before = annex_word(record.notices_at + middle * 2u) <= key;
        low = select(low, middle + 1u, is_before);
        high = select(middle, high, is_before);
    }
    return select(NOWHERE, annex_word(record.notices_at + max(low, 1u) * 2u - 1u), low > 0u);
}

// Writes as much as there is room for.
fn tell_notice(key: u32) {
    let start = find_notice(key);
    for (var room = room_on(STREAM_NOTICE); room > 0u && me.told != ALL_TOLD; room--) {
        let at = start + me.told;
        let byte = (annex_word(at / 4u) >> (at % 4u * 8u)) & 255u;
        if byte == 0u || max(start, at) >= ANNEX_QUADS * 16u {
            me.told = ALL_TOLD;
        } else {
            write_byte(STREAM_NOTICE, byte);
            me.told++;
        }
    }
}
