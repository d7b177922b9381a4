// The input buffer: a ring that the host's stream and the keys fill, and the machine reads.
//
// With TAKES_LINES, keys gather in a line that BACK can shorten. ENTER hands it to the terminal, and the machine gets
// it once it is echoed there, so that no answer can show before it. A host's stream is neither gathered nor echoed.
// A program may turn off the gathering, the echo or both. A line that fills the ring is handed over as it stands.

// The most bytes that one key sends.
const LONGEST_KEY = 4u;

// How many bytes can be typed now with none dropped for want of room. 0 unless there is room for any key.
fn input_room(control: Control, status: Status) -> u32 {
    let input = load_input_record();
    let room = INPUT_BYTES - (input.typed - status.bytes_read);
    let is_in_use = input.session == control.session && input.closed == 0u && control.editing == 0u;
    return select(INPUT_BYTES, select(room, 0u, room < LONGEST_KEY), is_in_use);
}

fn input_byte(index: u32) -> u32 {
    return byte_of(load_input(INPUT_RECORD_QUADS + index % INPUT_BYTES / 16u), index);
}

// The bytes in the last character of the line being typed.
fn last_typed_bytes(input: Input) -> u32 {
    var count = 1u;
    while count < 4u && continues_character(input_byte(input.typed - count)) {
        count++;
    }
    return min(count, input.typed - input.entered);
}

// Takes what fits of the host's stream, unless typed bytes are on their way.
fn take_stream(input: ptr<function, Input>, room: u32) {
    let linked = link_word(LINK_SESSION) == input.session;
    let waiting = select(0u, link_word(LINK_INPUT_SENT) - input.streamed, linked);
    let count = select(0u, min(waiting, room), input.typed == input.received);
    input.fresh_streamed = count;
    input.fresh = count;
    input.streamed += count;
    input.received += count;
    input.entered += count;
    input.typed += count;
    input.closed |= u32(linked && link_word(LINK_INPUT_ENDED) != 0u && waiting == count);
}

fn typed_count(control: Control) -> u32 {
    let key = control.argument;
    let in_key = 1u + u32(key >> 8u != 0u) + u32(key >> 16u != 0u) + u32(key >> 24u != 0u);
    return select(0u, max(control.burst, in_key), control.action == ACTION_TYPE);
}

// Takes `count` bytes, of which `key` is all or the last.
fn take_typed(input: ptr<function, Input>, key: u32, count: u32, room: u32, takes_lines: bool) {
    let stays_in_line = takes_lines && key != NEWLINE;
    if stays_in_line && key == KEY_BACKSPACE {
        input.typed -= last_typed_bytes(*input);
    } else if room >= count {
        input.fresh += count;
        input.typed += count;
        input.entered = select(input.typed, input.entered, stays_in_line);
    }
}

fn next_input(control: Control) -> Input {
    var input = load_input_record();
    if input.session != control.session {
        input = Input();
        input.session = control.session;
    }
    let status = status_under(control);
    let takes_keys = (status.terminal_mode & TERMINAL_KEYS) != 0u;
    let echoes = TAKES_LINES != 0u && HAS_CONSOLE != 0u && (status.terminal_mode & TERMINAL_NO_ECHO) == 0u;
    let room = select(INPUT_BYTES - (input.typed - status.bytes_read), 0u, input.closed != 0u);
    let count = typed_count(control);
    take_stream(&input, room - min(count, room));
    if count != 0u {
        take_typed(&input, control.argument, count, room - input.fresh, TAKES_LINES != 0u && !takes_keys);
    }
    input.closed |= u32(control.action == ACTION_END_INPUT);
    let fills_ring = input.typed - input.entered > INPUT_BYTES - LONGEST_KEY;
    input.entered = select(input.entered, input.typed, input.closed != 0u || takes_keys || fills_ring);
    input.received = select(input.entered, echoed_input(input), echoes);
    input.ended = u32(input.closed != 0u && input.received == input.typed);
    return input;
}

// How far the input is received or echoed.
fn echoed_input(input: Input) -> u32 {
    let state = load_terminal_record();
    let is_ahead = state.session == input.session && state.echoed - input.received <= input.entered - input.received;
    return select(input.received, state.echoed, is_ahead);
}

// The ring follows the record. This stands beside `run_control`, so it works out the same for itself.
fn take_input(index: u32) -> vec4u {
    let control = next_control();
    let input = next_input(control);
    if index < INPUT_RECORD_QUADS {
        return pack_input(input, index);
    }
    let first = (index - INPUT_RECORD_QUADS) * 16u;
    var quad = load_input(index);
    for (var at = first; input.fresh > 0u && at < first + 16u; at++) {
        let order = (at - (input.typed - input.fresh)) % INPUT_BYTES;
        let streamed = link_byte(LINK_INPUT, (input.streamed - input.fresh_streamed + order) % LINK_RING_BYTES);
        if order < input.fresh {
            let key = typed_byte(control, order - input.fresh_streamed);
            quad = with_byte(quad, at, select(key, streamed, order < input.fresh_streamed));
        }
    }
    return quad;
}
