// The output buffer: a ring that the terminal and the host read at their own pace. The machine waits for the slower.

fn output_stored(session: u32) -> u32 {
    let output = load_output_record();
    return select(0u, output.stored, output.session == session);
}

fn output_byte(index: u32) -> u32 {
    return byte_of(load_output(OUTPUT_RECORD_QUADS + index % OUTPUT_BYTES / 16u), index);
}

fn taken_by_host(session: u32) -> u32 {
    return select(0u, link_word(LINK_OUTPUT_TAKEN), link_word(LINK_SESSION) == session);
}

// The ring holds no marks, so such a host must take all that is there before a machine turns to another stream.
fn host_tells_streams() -> bool {
    return (link_word(LINK_CONNECTED) & LINK_TELLS_STREAMS) != 0u;
}

// How many more bytes a machine that has written `written` may put in its outbox.
fn output_room(session: u32, written: u32) -> u32 {
    let unread_by_host = select(0u, written - taken_by_host(session), link_word(LINK_CONNECTED) != 0u);
    let unread_by_terminal = select(0u, written - terminal_taken(session), HAS_CONSOLE != 0u);
    let unread = min(max(unread_by_host, unread_by_terminal), OUTPUT_BYTES);
    return min(OUTBOX_BYTES - (written - output_stored(session)), OUTPUT_BYTES - unread);
}

fn route_output(index: u32) -> vec4u {
    let status = current_status();
    let stored = output_stored(status.session);
    if index < OUTPUT_RECORD_QUADS {
        return pack_output(Output(status.session, status.bytes_written), index);
    }
    let quad = index - OUTPUT_RECORD_QUADS;
    let fresh = ring_mask(quad, stored, status.bytes_written - stored, OUTPUT_BYTES);
    return merge(load_output(index), machine_outbox(quad % ((OUTBOX_BYTES + 15u) / 16u)), fresh);
}
