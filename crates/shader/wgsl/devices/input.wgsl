// The input buffer: a ring that the host's stream and the keys fill, and the machine reads.

struct Input {
    session: u32,
    // Bytes received in this session, and whether they are all.
    received: u32,
    ended: u32,
    streamed: u32,
    // What arrived in this frame: first bytes of the stream, then perhaps a typed one.
    fresh_streamed: u32,
    fresh: u32,
}

fn input_byte(index: u32) -> u32 {
    return byte_of(load_input_ring(index % INPUT_BYTES / 16u), index);
}

fn count_input(index: u32) -> vec4u {
    let control = load_control_record();
    var input = load_input_record();
    if input.session != control.session {
        input = Input();
        input.session = control.session;
    }
    let room = select(INPUT_BYTES - (input.received - current_status().bytes_read), 0u, input.ended != 0u);
    let linked = link_word(LINK_SESSION) == control.session;
    let waiting = select(0u, link_word(LINK_INPUT_SENT) - input.streamed, linked);
    input.fresh_streamed = min(waiting, room);
    input.fresh = min(waiting + u32(control.action == ACTION_TYPE), room);
    input.streamed += input.fresh_streamed;
    input.received += input.fresh;
    let stream_ended = linked && link_word(LINK_INPUT_ENDED) != 0u && waiting <= room;
    input.ended |= u32(stream_ended || control.action == ACTION_END_INPUT);
    return pack_input(input, index);
}

fn fill_input(index: u32) -> vec4u {
    let input = load_input_record();
    let typed = load_control_record().argument;
    var quad = load_input_ring(index);
    for (var at = index * 16u; input.fresh > 0u && at < index * 16u + 16u; at++) {
        let order = (at - (input.received - input.fresh)) % INPUT_BYTES;
        let streamed = link_byte(LINK_INPUT, (input.streamed - input.fresh_streamed + order) % LINK_RING_BYTES);
        if order < input.fresh {
            quad = with_byte(quad, at, select(typed, streamed, order < input.fresh_streamed));
        }
    }
    return quad;
}
