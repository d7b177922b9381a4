// A core's state. It is a block of quads, 8 wide so that it fills whole tiles of a GPU: the record, the registers,
// and what the latest tick leaves for the passes after it.

struct Core {
    session: u32,
    mode: u32,
    counter: u32,
    // Entries on the return stack.
    depth: u32,
    flag: u32,
    combining: u32,
    chaining: u32,
    // The session began in this round, so the memories are to be cleared.
    fresh: u32,
    bytes_read: u32,
    bytes_written: u32,
    spent: u32,
    // Words taken from the dice.
    rolled: u32,
    steps_low: u32,
    steps_high: u32,
    // Ticks cut short by the cache, or by too many shared writes.
    stalls: u32,
    // Whose input is awaited: 0 for Alice, 1 for Bob.
    player: u32,
    marks: u32,
    // One more than the instruction at which the program began to abort, or 0.
    abort_at: u32,
    // Of the latest output.
    stream: u32,
    // The byte of the annex at which the closing notice goes on, or 0 before it starts.
    told: u32,
}

// A number is partly read.
const MARK_DIGITS = 1u;
// `malloc` has refused a block. `snapshot.rs` reads this one.
const MARK_REFUSAL = 2u;

const REGISTERS_AT = CORE_RECORD_QUADS;
// What a waiting core holds on to: a number partly read, or its fetch.
const HELD_AT = REGISTERS_AT + 12u;
const TAGS_AT = HELD_AT + 1u;
const CACHE_AT = TAGS_AT + CACHE_SETS;
const WRITES_AT = CACHE_AT + CACHE_SETS * 4u;
const OUTBOX_AT = WRITES_AT + SHARED_WRITES;
const_assert OUTBOX_AT + OUTBOX_BYTES / 16u <= BLOCK_WIDTH * BLOCK_HEIGHT;

// A quad of a core's block.
struct Seat {
    core: u32,
    quad: u32,
}

fn seat_of(index: u32) -> Seat {
    let at = vec2u(index % (BLOCKS_A_ROW * BLOCK_WIDTH), index / (BLOCKS_A_ROW * BLOCK_WIDTH));
    let core = at.y / BLOCK_HEIGHT * BLOCKS_A_ROW + at.x / BLOCK_WIDTH;
    return Seat(core, at.y % BLOCK_HEIGHT * BLOCK_WIDTH + at.x % BLOCK_WIDTH);
}

fn core_quad(core: u32, quad: u32) -> vec4u {
    let corner = vec2u(core % BLOCKS_A_ROW * BLOCK_WIDTH, core / BLOCKS_A_ROW * BLOCK_HEIGHT);
    return load_core_at(corner + vec2u(quad % BLOCK_WIDTH, quad / BLOCK_WIDTH));
}

fn core_record(core: u32) -> Core {
    let a = core_quad(core, 0u);
    let b = core_quad(core, 1u);
    let c = core_quad(core, 2u);
    let d = core_quad(core, 3u);
    let e = core_quad(core, 4u);
    return Core(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w, e.x, e.y, e.z, e.w);
}

fn core_register(core: u32, number: u32) -> vec4u {
    return core_quad(core, REGISTERS_AT + number);
}

// A core's cells are followed by its return stack, four entries to a cell, and by the shared writes that it keeps.
fn private_cell(core: u32, address: u32) -> vec4u {
    return load_memory(core * CELLS_A_CORE + address);
}

fn core_steps(state: Core) -> vec2u {
    return vec2u(state.steps_low, state.steps_high);
}

fn has_halted(mode: u32) -> bool {
    return mode >= MODE_DRAW && mode <= MODE_BOB;
}

fn has_failed(mode: u32) -> bool {
    return mode > MODE_BOB;
}

// The status of a machine whose input and output are `first`'s, and whose state is that of core `number`.
fn status_of(first: Core, state: Core, number: u32) -> Status {
    var status = Status();
    status.session = first.session;
    status.position = NOWHERE;
    status.bytes_read = first.bytes_read;
    status.bytes_written = first.bytes_written;
    status.stream = first.stream;
    status.steps = core_steps(first);
    status.spent = first.spent;
    status.numbers = vec2u(state.counter, number);
    if state.mode == MODE_WANTS_INPUT || state.mode == MODE_READING_NUMBER {
        status.state = STATE_WANTS_INPUT;
        status.state_text = select(TEXT_ALICE_INPUT, TEXT_BOB_INPUT, state.player != 0u);
    } else if notice_owed(first, state) != NOWHERE {
        // The game is over, and no limit on steps can stop it now.
        status.judges_limit = true;
    } else if has_halted(state.mode) {
        status.state = STATE_HALTED;
        status.state_text = lane(vec4u(TEXT_DRAW, TEXT_ALICE, TEXT_BOB, 0u), state.mode - MODE_DRAW);
    } else if has_failed(state.mode) {
        let complaint = complaint_of(state.mode);
        status.state = STATE_ERROR;
        status.message = complaint.x;
        status.detail = complaint.y;
    }
    return status;
}

fn machine_outbox(quad: u32) -> vec4u {
    return core_quad(0u, OUTBOX_AT + quad);
}

// `outbox`, which is a seat's own quad of it, with byte number `count` of the output.
fn with_output(outbox: vec4u, quad: u32, count: u32, byte: u32) -> vec4u {
    let shifted = select(0u, (byte & 255u) << (count % 4u * 8u), count % OUTBOX_BYTES / 16u + OUTBOX_AT == quad);
    return outbox | (vec4u(vec4u(count / 4u % 4u) == vec4u(0u, 1u, 2u, 3u)) * shifted);
}
