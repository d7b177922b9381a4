// Plays one operation. It either happens whole or changes nothing. A fused one that cannot happen whole gives way to its
// first instruction alone, so faults, limits and stalls come at the very step.
//
// An older Mesa pays for every branch on every trip, so each dear thing (a wide product, a cache access, a write to
// `slots`) stands in one place. A *quick* trip leaves out the code of all that is rare, and defers such an operation.

// Why a trip completes no operation, beside the modes that a core stops in.
const STOP_NONE = MODE_RUNNING;
const STOP_BUSY = 64u;
const STOP_UNFUSE = 65u;
const STOP_STALL = 66u;
// The outbox is full, the host has yet to take another stream, the dice are used up, or the deck sleeps.
const STOP_YIELD = 67u;
const STOP_DEFER = 68u;

// What an operation does, if `stop` is STOP_NONE.
struct Effect {
    stop: u32,
    slot: u32,
    value: vec4u,
    writes_flag: bool,
    flag: bool,
    // It goes to the instruction `forward` after the next, and ends any combining.
    leaps: bool,
    forward: u32,
    // The mode that it leaves the core in.
    mode: u32,
    // A watch writes its slot, though it completes nothing.
    answers: bool,
}

// The registers, the constants and the sink.
var<private> slots: array<vec4u, SINK + 1u>;
// Nearly every operation touches r0, so it stays out of the array, whose first slot may be stale.
var<private> r0: vec4u;
var<private> held: vec4u;
var<private> me: Core;
var<private> thread: Thread;
var<private> own_outbox: vec4u;
var<private> deck: Deck;

// What a tick reads once about the devices.
struct DeviceState {
    numbers: bool,
    received: u32,
    input_ended: bool,
    output_end: u32,
    taken_by_host: u32,
    host_tells_streams: bool,
    dice_end: u32,
}

fn play_simple(op: Op, a: vec4u, b: vec4u, e: ptr<function, Effect>) {
    let subtracts = (op.kind == KIND_SUBTRACT) | (op.kind == KIND_LESS);
    let sum = add_or_subtract(a, b, subtracts);
    let halves = op.kind == KIND_HALVE;
    e.value = select(select(sum.value, a, sum.spills), halved(a), halves);
    e.value.x = select(e.value.x, me.flag ^ op.variant, op.kind == KIND_FLAG);
    e.stop = select(STOP_NONE, MODE_TOO_WIDE, sum.spills & !subtracts);
    e.writes_flag = subtracts | halves;
    e.flag = select(sum.spills, (a.x & 1u) != 0u, halves);
    e.leaps = op.kind == KIND_FLAG;
}

fn play_input(op: Op, devices: DeviceState, e: ptr<function, Effect>) {
    let has_input = me.bytes_read != devices.received;
    me.player = op.variant;
    e.value = wide(select(END_OF_INPUT, input_byte(me.bytes_read), has_input));
    e.stop = select(MODE_WANTS_INPUT, STOP_NONE, has_input | devices.input_ended);
    wait_in_asked_mode(!has_input);
    e.stop = select(select(e.stop, MODE_READING_NUMBER, devices.numbers), MODE_NOT_FIRST_CORE, thread.core != 0u);
    me.bytes_read += u32(has_input & (e.stop == STOP_NONE));
}

fn write_byte(stream: u32, byte: u32) {
    own_outbox = with_output(own_outbox, thread.quad, me.bytes_written, byte);
    me.bytes_written++;
    me.stream = stream;
}

// Standard error carries messages, so it is text even when the output is numbers.
fn play_output(op: Op, a: vec4u, devices: DeviceState, e: ptr<function, Effect>) {
    let stream = select(STREAM_OUTPUT, STREAM_ERRORS, writes_errors);
    let must_wait = (stream != me.stream) & devices.host_tells_streams & (me.bytes_written != devices.taken_by_host);
    e.stop = select(STOP_NONE, STOP_YIELD, must_wait | (me.bytes_written == devices.output_end));
    e.stop = select(e.stop, MODE_WRITING_NUMBER, devices.numbers & !writes_errors);
    e.stop = select(e.stop, MODE_NOT_FIRST_CORE, thread.core != 0u);
    if e.stop == STOP_NONE {
        write_byte(stream, a.x - u32((op.variant == OUTPUT_OF_ROW) & any(a != vec4u())));
    }
}

fn play_rare(op: Op, a: vec4u, b: vec4u, devices: DeviceState, e: ptr<function, Effect>) {
    if op.kind == KIND_OUTPUT {
        play_output(op, a, devices, e);
    } else if op.kind == KIND_INPUT {
        play_input(op, devices, e);
    } else if question_of(op) != 0u {
        play_question(op, a, devices, e);
    } else if op.kind == KIND_WATCH {
        play_watch(op, a, b, e);
    } else if op.kind == KIND_ROLL {
        play_roll(op, devices.dice_end, e);
    } else {
        e.stop = select(MODE_UNDEFINED, STOP_NONE, op.kind == KIND_HALT);
        e.mode = MODE_DRAW + op.variant;
    }
}

// Indexing an array is dear, and about half of all operands and results can do without.
fn operand(slot: u32, zeroth: vec4u) -> vec4u {
    var value = select(wide(u32(slot == ONE)), zeroth, slot == 0u);
    if (slot != 0u) & (slot != ZERO) & (slot != ONE) {
        value = slots[slot];
    }
    return value;
}

fn complete(op: Op, e: Effect) {
    me.flag = select(me.flag, u32(e.flag) | (me.flag & me.combining), e.writes_flag);
    me.combining = select(me.combining | u32(op.kind == KIND_LESS), 0u, e.leaps);
    if has(op, OP_COMPARES) {
        me.flag = u32(is_less(operand(op.compared_a, r0), operand(op.compared_b, r0))) | (me.flag & me.combining);
        me.combining = 1u;
    }
    r0 = select(r0, wide(distance_of(op)), has(op, OP_LEAVES_DISTANCE));
    me.combining = select(me.combining, 0u, op.condition != 0u);
    me.chaining = u32(has(op, OP_ENDS_ON_DIGIT));
    me.mode = e.mode;
    me.resume_at = 0u;
    let last = me.counter + op.steps - 1u;
    let jumps = ((op.condition >> me.flag) & 1u) != 0u;
    me.counter = select(select(skipping(last, e.forward, deck.instructions), op.jump_to, jumps), last, has_halted(e.mode));
}

// One trip. Returns why `op` is not complete, or STOP_NONE.
fn play(op: Op, steps_left: u32, devices: DeviceState, is_quick: bool) -> u32 {
    let zeroth = select(r0, raised(wide(op.constant), op.constant_limb).value, has(op, OP_SETS_R0));
    let a = operand(select(op.a, op.compared_a, question_of(op) != 0u), zeroth);
    let b = operand(op.b, zeroth);
    var e = Effect(STOP_NONE, op.destination, a, false, false, false, 0u, MODE_RUNNING, false);
    if (op.steps > steps_left) | (has(op, OP_STARTS_ON_DIGIT) & (me.chaining != 0u)) | !guard_holds(op, a, b) {
        e.stop = STOP_UNFUSE;
    } else if op.kind <= KIND_FLAG {
        play_simple(op, a, b, &e);
    } else if op.kind <= KIND_RETURN {
        play_memory(op, a, b, is_quick, &e);
    } else if op.kind <= KIND_LEAP {
        play_long(op, a, b, &e);
    } else if op.kind == KIND_CHECK {
        play_check(op, a, &e);
    } else if is_quick {
        e.stop = STOP_DEFER;
    } else {
        play_rare(op, a, b, devices, &e);
    }
    if (e.stop == STOP_NONE) | e.answers {
        // Also for r0 and the sink. Mesa never skips so short a branch, and a store that it masks is slower still.
        slots[e.slot] = e.value;
        r0 = select(select(zeroth, b, has(op, OP_COPIES_B)), e.value, e.slot == 0u);
    }
    if e.stop == STOP_NONE {
        complete(op, e);
    }
    let gives_way = ((e.stop != STOP_NONE) & (e.stop < STOP_BUSY)) | (e.stop == STOP_STALL);
    return select(e.stop, STOP_UNFUSE, (op.steps > 1u) & gives_way);
}
