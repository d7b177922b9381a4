// A core's state. It is a block of quads, 8 wide so that it fills whole tiles of a GPU: the record, the registers,
// and what the latest tick leaves for the passes after it.

const REGISTERS_AT = CORE_RECORD_QUADS;
// What a waiting core holds on to: a number partly read, or its fetch.
const HELD_AT = REGISTERS_AT + 12u;
const TAGS_AT = HELD_AT + 1u;
const CACHE_AT = TAGS_AT + CACHE_SETS;
const WRITES_AT = CACHE_AT + CACHE_SETS * 4u;
const OUTBOX_AT = WRITES_AT + SHARED_WRITES;
const_assert OUTBOX_AT + OUTBOX_BYTES / 16u <= BLOCK_WIDTH * BLOCK_HEIGHT;

// One of the pixels that play a core, and the quad of the core's block that it keeps.
struct Thread {
    core: u32,
    quad: u32,
}

fn thread_of(index: u32) -> Thread {
    let at = vec2u(index % (BLOCKS_A_ROW * BLOCK_WIDTH), index / (BLOCKS_A_ROW * BLOCK_WIDTH));
    let core = at.y / BLOCK_HEIGHT * BLOCKS_A_ROW + at.x / BLOCK_WIDTH;
    // With one core, a driver then sees that all pixels play alike.
    return Thread(select(core, 0u, CORES == 1u), at.y % BLOCK_HEIGHT * BLOCK_WIDTH + at.x % BLOCK_WIDTH);
}

fn core_quad(core: u32, quad: u32) -> vec4u {
    let corner = vec2u(core % BLOCKS_A_ROW * BLOCK_WIDTH, core / BLOCKS_A_ROW * BLOCK_HEIGHT);
    return load_core_at(corner + vec2u(quad % BLOCK_WIDTH, quad / BLOCK_WIDTH));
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

// A core's cells are followed by its return stack, four entries to a cell, and by the shared writes that it keeps.
fn private_cell(core: u32, address: u32) -> vec4u {
    return load_memory(core * CELLS_A_CORE + address);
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
        let message = fault_message(state.mode);
        status.state = STATE_ERROR;
        status.message = message.x;
        status.detail = message.y;
    }
    return status;
}

fn machine_outbox(quad: u32) -> vec4u {
    return core_quad(0u, OUTBOX_AT + quad);
}
