// The four commands that read and write, a byte or a digit a trip.

// What a tick knows of the input and the output.
struct Streams {
    received: u32,
    ended: bool,
    output_end: u32,
    // Only its own quad of the outbox matters to a pixel.
    own_quad: u32,
    outbox: vec4u,
}

const NO_BYTE = 256u;
const REPLACEMENT_CHARACTER = 0xFFFDu;
const ZERO = 0x30u;
const MINUS = 0x2Du;
const PLUS = 0x2Bu;
const MINUS_DIGIT = 15u;
// A tenth of 2⁶³.
const LARGEST_TENTH = vec2u(0xCCCCCCCCu, 0x0CCCCCCCu);

// The values of `count` while a number is read.
const SEEN_SPACE = 0u;
const SEEN_SIGN = 1u;
const SEEN_DIGIT = 2u;

var<private> streams: Streams;

fn open_streams(own_quad: u32) {
    let input = load_input_record();
    let is_current = input.session == core.session;
    let output_end = core.bytes_written + output_room(core.session, core.bytes_written);
    let received = select(0u, input.received, is_current);
    streams = Streams(received, is_current && input.ended != 0u, output_end, own_quad, vec4u());
}

fn read_on() -> Effect {
    let has_byte = core.bytes_read != streams.received;
    if !has_byte & !streams.ended {
        core.mode = MODE_WANTS_INPUT;
        return going_on();
    }
    let byte = select(NO_BYTE, input_byte(core.bytes_read), has_byte);
    if core.phase == PHASE_READ_NUMBER {
        return read_number(byte);
    }
    return read_char(byte);
}

// `held` is the magnitude so far, and `spare.x` whether it has a minus.
fn read_number(byte: u32) -> Effect {
    let is_space = (core.count == SEEN_SPACE) & ((byte == 32u) | (byte - 9u < 5u));
    let is_sign = (core.count == SEEN_SPACE) & ((byte == MINUS) | (byte == PLUS));
    let is_digit = byte - ZERO < 10u;
    let overflows = is_digit & wide_is_below(LARGEST_TENTH, held);
    let tenfold = add_pairs(wide_shifted(held, 3u), wide_shifted(held, 1u));
    held = select(held, add_pairs(tenfold, wide(byte - ZERO)), is_digit);
    spare.x |= u32(is_sign & (byte == MINUS));
    core.count = select(select(core.count, SEEN_SIGN, is_sign), SEEN_DIGIT, is_digit);

    let is_taken = is_space | is_sign | is_digit;
    let pushes = !is_taken & (core.count == SEEN_DIGIT);
    var number = with_sign(held, spare.x != 0u);
    number.fits = number.fits & !overflows;
    core.bytes_read += u32(is_taken);
    return Effect(!is_taken, core.depth + u32(pushes), pushes, core.depth, number);
}

// `count` is the bytes to come, `spare.xy` the range of the next one, and `held.x` the code so far.
fn read_char(byte: u32) -> Effect {
    let is_first = core.count == 0u;
    let can_lead = (byte < 0x80u) | ((byte >= 0xC2u) & (byte <= 0xF4u));
    let is_valid = select((byte >= spare.x) & (byte <= spare.y), can_lead, is_first);
    core.count = select(core.count - 1u, continuation_count(byte), is_first);
    held.x = select((held.x << 6u) | (byte & 0x3Fu), byte & (0x7Fu >> core.count), is_first);
    // These leads would otherwise allow overlong forms, surrogates and codes past Unicode's end.
    spare.x = select(select(0x80u, 0x90u, byte == 0xF0u), 0xA0u, byte == 0xE0u);
    spare.y = select(select(0xBFu, 0x8Fu, byte == 0xF4u), 0x9Fu, byte == 0xEDu);
    core.bytes_read += u32(is_valid | (is_first & (byte != NO_BYTE)));

    var effect = pushing(select(REPLACEMENT_CHARACTER, held.x, is_valid));
    effect.ends_step = !is_valid | (core.count == 0u);
    effect.writes = effect.ends_step & !(is_first & (byte == NO_BYTE));
    effect.depth = core.depth + u32(effect.writes);
    return effect;
}

fn write_on(value: vec2u) -> Effect {
    if core.phase == PHASE_SPLIT_DIGITS {
        split_on(value);
        return going_on();
    }
    if core.bytes_written == streams.output_end {
        core.mode = MODE_WANTS_ROOM;
        return going_on();
    }
    let is_char = core.phase == PHASE_WRITE_CHAR;
    let more = u32(value.x >= 0x80u) + u32(value.x >= 0x800u) + u32(value.x >= 0x10000u);
    let is_last = core.count == select(1u, more, is_char);
    let digit = select(ZERO + (spare.x & 15u), MINUS, (spare.x & 15u) == MINUS_DIGIT);
    let byte = select(digit, utf8_byte(value.x, more, core.count), is_char);
    streams.outbox = with_output(streams.outbox, streams.own_quad, core.bytes_written, byte);
    core.bytes_written++;
    spare = (spare >> vec3u(4u)) | (vec3u(spare.yz, 0u) << vec3u(28u));
    core.count = select(core.count - 1u, core.count + 1u, is_char);

    var effect = dropping(u32(is_last));
    effect.ends_step = is_last;
    return effect;
}

// Moves the last digit of `held`, or finally the minus, onto the `count` that `spare` holds at four bits each.
fn split_on(value: vec2u) {
    let only_sign_is_left = (core.count > 0u) & wide_is_zero(held);
    let split = split_digit(select(held, wide_magnitude(value), core.count == 0u));
    held = split.xy;
    spare = (spare << vec3u(4u)) | vec3u(select(split.z, MINUS_DIGIT, only_sign_is_left), spare.xy >> vec2u(28u));
    core.count++;
    let is_done = only_sign_is_left | (wide_is_zero(held) & !wide_is_negative(value));
    core.phase = select(PHASE_SPLIT_DIGITS, PHASE_WRITE_DIGITS, is_done);
}

// Byte `index` of a character that has `more` after its first.
fn utf8_byte(code: u32, more: u32, index: u32) -> u32 {
    let bits = code >> (((more - index) * 6u) & 31u);
    return select(0x80u | (bits & 0x3Fu), ((0xF0E0C000u >> (more * 8u)) & 255u) | bits, index == 0u);
}
