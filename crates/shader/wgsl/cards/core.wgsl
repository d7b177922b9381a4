// A core's state. It is a block of quads, 8 wide so that it fills whole tiles of a GPU: the record, the registers,
// and what the latest tick leaves for the passes after it.

const REGISTERS_AT = CORE_RECORD_QUADS;
// What a waiting core holds on to: a number partly read, or its fetch.
const HELD_AT = REGISTERS_AT + 12u;
const FILL_AT = HELD_AT + 1u;
const INDEX_AT = FILL_AT + 1u;
const CACHE_AT = INDEX_AT + CACHE_SETS;
const WRITES_AT = CACHE_AT + CACHE_LINES;
const BLOCK_QUADS = BLOCK_WIDTH * BLOCK_HEIGHT;
// Among many cores only the first has an outbox, in a further block after the last core's.
const OUTBOX_AT = select(WRITES_AT, BLOCK_QUADS, SHARED_WRITES > 0u);
const_assert WRITES_AT + SHARED_WRITES <= BLOCK_QUADS;

// One of the pixels that play a core, and the quad of the core's block that it keeps. A spare pixel's core is at
// least CORES.
struct Thread {
    core: u32,
    quad: u32,
}

fn thread_of(index: u32) -> Thread {
    let at = vec2u(index % GRID_WIDTH, index / GRID_WIDTH);
    if IS_SPREAD != 0u {
        let row = at.x / SPREAD * PART_HEIGHT + at.y;
        return Thread(at.x % SPREAD / BLOCK_WIDTH, row * BLOCK_WIDTH + at.x % BLOCK_WIDTH);
    }
    let block = at.y / BLOCK_HEIGHT * BLOCKS_A_ROW + at.x / BLOCK_WIDTH;
    let quad = at.y % BLOCK_HEIGHT * BLOCK_WIDTH + at.x % BLOCK_WIDTH;
    return Thread(select(block, 0u, block == CORES), quad + select(0u, BLOCK_QUADS, block == CORES));
}

fn core_quad(core: u32, quad: u32) -> vec4u {
    let corner = vec2u(core % BLOCKS_A_ROW * BLOCK_WIDTH, core / BLOCKS_A_ROW * BLOCK_HEIGHT);
    let at = corner + vec2u(quad % BLOCK_WIDTH, quad / BLOCK_WIDTH);
    return load_core_at(select(at, vec2u(at.x + at.y / PART_HEIGHT * SPREAD, at.y % PART_HEIGHT), IS_SPREAD != 0u));
}

fn core_record(core: u32) -> Core {
    return unpack_core(
        core_quad(core, 0u), core_quad(core, 1u), core_quad(core, 2u),
        core_quad(core, 3u), core_quad(core, 4u), core_quad(core, 5u),
    );
}

fn core_register(core: u32, number: u32) -> vec4u {
    return core_quad(core, REGISTERS_AT + number);
}

// A trace may ask for any line before its guards are tested.
fn committed_line(core: u32, line: u32) -> vec4u {
    return load_memory(core * LINES_A_CORE + min(line, LINES_A_CORE - 1u));
}

fn committed_word(core: u32, at: u32) -> u32 {
    return load_memory_lane(core * LINES_A_CORE + min(at / 4u, LINES_A_CORE - 1u), at);
}

fn has_halted(mode: u32) -> bool {
    return mode >= MODE_DRAW && mode <= MODE_BOB;
}

fn has_failed(mode: u32) -> bool {
    return mode > MODE_BOB;
}

// The status of a machine whose input and output are `first`'s, and whose state is that of core `number`.
fn status_of(first: Core, state: Core, number: u32) -> Status {
    var status = running_status(first);
    status.stream = first.stream;
    status.terminal_mode = first.terminal_mode;
    status.numbers = vec2u(address_in_deck(state.counter), number);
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
        let message = fault_message(state.mode);
        status.state = STATE_ERROR;
        status.message = message.x;
        status.detail = message.y;
    }
    return status;
}

fn machine_outbox(quad: u32) -> vec4u {
    return core_quad(OUTBOX_AT / BLOCK_QUADS * CORES, OUTBOX_AT % BLOCK_QUADS + quad);
}

fn empty_outbox(index: u32) -> vec4u {
    let control = current_control();
    let first = load_core_record();
    return routed_output(index, control.session, select(0u, first.bytes_written, first.session == control.session));
}
