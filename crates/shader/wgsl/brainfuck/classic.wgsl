// The original design: a 64×64 texture of 24-bit texels that runs one command a frame. Row 0 starts with the eight
// registers, and the other 63 rows are the tape. A jump scans for its bracket, one command a frame.

const COUNTER = 0u;
const POINTER = 1u;
const MODE = 2u;
const BYTES_READ = 3u;
const BYTES_WRITTEN = 4u;
const OUTPUT_DATA = 5u;
const DEPTH = 6u;
const OUTPUT_VALID = 7u;
// The next texels of row 0 are the machine's dealings with the devices.
const SESSION = 8u;
const FRAMES_LOW = 9u;
const FRAMES_HIGH = 10u;
const SPENT = 11u;
const WANTS_INPUT = 12u;
const TAPE = 64u;

const MODE_RUN = 0u;
const MODE_JUMP_FORWARD = 1u;
const MODE_JUMP_BACKWARD = 2u;
const MODE_HALTED = 3u;
const MODE_FAULT = 4u;

const TEXEL_MASK = 0xFFFFFFu;

// What every texel needs to know of this frame.
struct Frame {
    op: Op,
    mode: u32,
    cell: u32,
    // The frame counts: a command is run or passed over.
    advances: bool,
    runs: bool,
    faults: bool,
    starves: bool,
    has_input: bool,
}

// The texel's counter as 32 bits, given a full counter that is level with it or a little ahead.
fn widened(texel: u32, ahead: u32) -> u32 {
    return ahead - ((ahead - load_classic(texel)) & TEXEL_MASK);
}

fn bytes_read() -> u32 {
    return widened(BYTES_READ, load_input_record().received);
}

fn bytes_written(session: u32) -> u32 {
    return widened(BYTES_WRITTEN, output_stored(session) + OUTBOX_BYTES);
}

fn frames() -> vec2u {
    let high = load_classic(FRAMES_HIGH);
    return vec2u(load_classic(FRAMES_LOW) | (high << 24u), high >> 8u);
}

fn current_op() -> Op {
    return load_op(load_classic(COUNTER) % MAX_OPS);
}

fn this_frame(control: Control) -> Frame {
    let input = load_input_record();
    let pointer = load_classic(POINTER) % CELLS;
    var f = Frame();
    f.op = current_op();
    f.mode = load_classic(MODE);
    f.cell = load_classic(TAPE + pointer);
    f.has_input = bytes_read() != input.received;
    let granted = steps_allowed(control, frames(), widened(SPENT, control.granted)) > 0u;
    let may_step = granted && f.mode < MODE_HALTED && load_verdict_record().message == 0u;
    let may_run = may_step && f.mode == MODE_RUN;
    let blocked = may_run && has(f.op, OP_OUTPUT) && output_room(control.session, bytes_written(control.session)) == 0u;
    f.faults = may_run && pointer + f.op.offset >= CELLS;
    f.starves = may_run && has(f.op, OP_INPUT) && !f.has_input && input.ended == 0u;
    f.advances = may_step && !f.faults && !f.starves && !blocked;
    f.runs = f.advances && may_run;
    return f;
}

fn next_depth(f: Frame) -> u32 {
    let opens = u32(has(f.op, OP_JUMP_IF_ZERO));
    let closes = u32(has(f.op, OP_JUMP_UNLESS_ZERO));
    var change = select(closes - opens, opens - closes, f.mode == MODE_JUMP_FORWARD);
    if f.mode == MODE_RUN {
        change = select(closes, opens, f.cell == 0u);
    }
    return load_classic(DEPTH) + select(0u, change, f.advances);
}

// The mode, but for halting and faults.
fn next_direction(f: Frame) -> u32 {
    let started = select(MODE_JUMP_BACKWARD, MODE_JUMP_FORWARD, f.cell == 0u);
    return select(select(f.mode, started, f.mode == MODE_RUN), MODE_RUN, next_depth(f) == 0u);
}

fn next_counter(f: Frame) -> u32 {
    let counter = load_classic(COUNTER);
    return select(counter, select(counter + 1u, counter - 1u, next_direction(f) == MODE_JUMP_BACKWARD), f.advances);
}

fn next_mode(f: Frame) -> u32 {
    let advanced = select(next_direction(f), MODE_HALTED, next_counter(f) == load_verdict_record().ops);
    return select(select(f.mode, advanced, f.advances), MODE_FAULT, f.faults);
}

fn next_cell(f: Frame, control: Control) -> u32 {
    let read = select(cell_at_end_of_input(control, f.cell), input_byte(bytes_read()), f.has_input);
    return select(f.cell + f.op.operand, read, has(f.op, OP_INPUT)) & 255u;
}

fn classic_frame(texel: u32) -> u32 {
    let control = current_control();
    let old = load_classic(texel);
    if load_classic(SESSION) != (control.session & TEXEL_MASK) || control.magic != MAGIC {
        let halted = texel == MODE && load_verdict_record().ops == 0u;
        return select(select(0u, MODE_HALTED, halted), control.session & TEXEL_MASK, texel == SESSION);
    }
    if texel >= TAPE && texel != TAPE + load_classic(POINTER) {
        return old;
    }
    let f = this_frame(control);
    let prints = f.runs && has(f.op, OP_OUTPUT);
    var next = old;
    switch texel {
        case COUNTER: { next = next_counter(f); }
        case POINTER: { next += select(0u, f.op.offset, f.runs); }
        case MODE: { next = next_mode(f); }
        case BYTES_READ: { next += u32(f.runs && has(f.op, OP_INPUT) && f.has_input); }
        case BYTES_WRITTEN: { next += u32(prints); }
        case OUTPUT_DATA: { next = select(old, f.cell, prints); }
        case DEPTH: { next = next_depth(f); }
        case OUTPUT_VALID: { next = u32(prints); }
        case FRAMES_LOW: { next += u32(f.advances); }
        case FRAMES_HIGH: { next += u32(f.advances && load_classic(FRAMES_LOW) == TEXEL_MASK); }
        case SPENT: { next = spend_steps(control, old, u32(f.advances), f.starves); }
        case WANTS_INPUT: { next = select(old | u32(f.starves), 0u, f.advances); }
        default: { next = select(old, next_cell(f, control), f.runs && texel >= TAPE); }
    }
    return next & TEXEL_MASK;
}

fn machine_status() -> Status {
    let control = current_control();
    let mode = load_classic(MODE);
    var status = Status();
    status.session = widened(SESSION, control.session);
    status.position = current_op().position;
    status.bytes_read = bytes_read();
    status.bytes_written = bytes_written(control.session);
    status.steps = frames();
    status.spent = widened(SPENT, control.granted);
    if mode == MODE_HALTED {
        status.state = STATE_HALTED;
        status.position = NOWHERE;
    } else if mode == MODE_FAULT {
        status.state = STATE_ERROR;
        status.message = select(TEXT_OFF_RIGHT, TEXT_OFF_LEFT, current_op().left != 0u);
        status.detail = CELLS - 1u;
    } else if load_classic(WANTS_INPUT) != 0u {
        status.state = STATE_WANTS_INPUT;
    }
    return with_verdict(status);
}

// The output buffer goes by the count of bytes written rather than by OUTPUT_VALID, which lasts one frame, so it
// neither drops nor doubles a byte when a host runs the two at different rates.
fn machine_outbox(quad: u32) -> vec4u {
    return repeated(load_classic(OUTPUT_DATA));
}

fn machine_register(row: u32) -> vec2u {
    let texts = select(
        vec4u(TEXT_WRITTEN, TEXT_DATA, TEXT_DEPTH, TEXT_VALID),
        vec4u(TEXT_COUNTER, TEXT_POINTER, TEXT_MODE, TEXT_READ),
        row < 4u,
    );
    return vec2u(lane(texts, row), load_classic(row));
}

// The page of the tape that holds the pointer.
fn machine_memory(column: u32) -> vec2u {
    let pointer = load_classic(POINTER) % CELLS;
    let address = pointer / MEMORY_COLUMNS * MEMORY_COLUMNS + column;
    return vec2u(select(0u, load_classic(TAPE + address % CELLS), address < CELLS), u32(address == pointer));
}
