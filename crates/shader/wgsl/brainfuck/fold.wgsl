// Turns source into operations, all at once: operation n finds the nth token in the outline, and its bracket's match.
// A cartridge that carries our own folded form is copied instead. For the classic machine each command is a token.

const PLUS = 0x2Bu;
const COMMA = 0x2Cu;
const MINUS = 0x2Du;
const DOT = 0x2Eu;
const LEFT = 0x3Cu;
const RIGHT = 0x3Eu;
const OPEN = 0x5Bu;
const CLOSE = 0x5Du;

// Runs break at multiples of this, which keeps them within an operation's reach.
const LONGEST_RUN = 512u;

fn load_op(index: u32) -> Op {
    return unpack_op(load_code(index));
}

fn has(op: Op, flag: u32) -> bool {
    return (op.flags & flag) != 0u;
}

fn is_add(byte: u32) -> bool {
    return byte == PLUS || byte == MINUS;
}

fn is_move(byte: u32) -> bool {
    return byte == LEFT || byte == RIGHT;
}

fn is_clear(first: u32, second: u32, third: u32) -> bool {
    return FOLDS != 0u && first == OPEN && is_add(second) && third == CLOSE;
}

fn machine_token(position: u32) -> Token {
    let onward = vec3u(source_byte(position), source_byte(position + 1u), source_byte(position + 2u));
    return token_among(position, vec2u(source_byte(position - 2u), source_byte(position - 1u)), onward);
}

// The token at `position`, given the two bytes before it and the three from it on.
fn token_among(position: u32, earlier: vec2u, onward: vec3u) -> Token {
    let before = earlier.y;
    let byte = onward.x;
    let opens_clear = is_clear(byte, onward.y, onward.z);
    let in_clear = is_clear(before, byte, onward.y) || is_clear(earlier.x, before, byte);
    let in_run = FOLDS != 0u && byte == before && position % LONGEST_RUN != 0u && (is_add(byte) || is_move(byte));
    let is_command = byte - PLUS < 4u || is_move(byte) || byte == OPEN || byte == CLOSE;
    let nesting = select(i32(byte == OPEN) - i32(byte == CLOSE), 0, opens_clear || in_clear);
    return Token(is_command && !in_clear && !in_run, nesting);
}

fn fold_token(position: u32) -> Op {
    let byte = source_byte(position);
    var run = 1u;
    while FOLDS != 0u && (position + run) % LONGEST_RUN != 0u && source_byte(position + run) == byte {
        run++;
    }
    var op = Op();
    op.position = position;
    if is_add(byte) {
        op.operand = select(0u - run, run, byte == PLUS);
    } else if is_move(byte) {
        op.left = select(0u, run, byte == LEFT);
        op.right = run - op.left;
        op.offset = op.right - op.left;
    } else if byte == DOT || byte == COMMA {
        op.flags = select(OP_INPUT, OP_OUTPUT, byte == DOT);
    } else if is_clear(byte, source_byte(position + 1u), source_byte(position + 2u)) {
        op.flags = OP_SET;
    } else {
        let opens = byte == OPEN;
        op.flags = select(OP_JUMP_UNLESS_ZERO, OP_JUMP_IF_ZERO, opens);
        // The classic machine scans for its brackets.
        if FOLDS != 0u {
            let goal = select(FIND_OPENING, FIND_CLOSING, opens);
            let partner = outline_find(goal, select(position - 1u, position + 1u, opens), 0u);
            op.jump_to = outline_before(partner + 1u).tokens;
        }
    }
    return op;
}

// The operations in a cartridge's folded form, or 0 if this machine cannot use it.
fn usable_folded_ops(cartridge: Cartridge) -> u32 {
    let ops = (cartridge.words - folded_start(cartridge)) / 4u;
    return select(0u, ops, FOLDS != 0u && cartridge.folded_version == FOLDED_VERSION && ops <= MAX_OPS);
}

// How many operations to copy from the cartridge in this frame, or 0 to fold the source.
fn ops_in_cartridge(control: Control) -> u32 {
    return select(0u, usable_folded_ops(load_cartridge_record()), control.action == ACTION_LOAD);
}

fn judge_source(index: u32) -> vec4u {
    let control = load_control_record();
    if !source_changed(control) {
        return load_verdict(index);
    }
    let whole = outline_before(control.source_bytes);
    let copied = ops_in_cartridge(control);
    var verdict = Verdict(select(whole.tokens, copied, copied > 0u), 0u, 0u, NOWHERE);
    var goal = FIND_TOKEN;
    if whole.lowest < 0 {
        verdict.message = TEXT_UNOPENED;
        goal = FIND_CLOSING;
    } else if whole.depth > 0 {
        verdict.message = TEXT_UNCLOSED;
        goal = FIND_OPENING;
    } else if verdict.ops > MAX_OPS {
        verdict.message = TEXT_TOO_MANY_OPS;
        verdict.detail = MAX_OPS;
    }
    if verdict.message != 0u {
        verdict.position = outline_find(goal, select(0u, control.source_bytes - 1u, goal == FIND_OPENING), MAX_OPS);
    } else if FOLDS == 0u && cell_bits(control) != 8u {
        verdict.message = TEXT_CELLS_TOO_WIDE;
        verdict.detail = cell_bits(control);
    }
    return pack_verdict(verdict, index);
}

fn fold_source(index: u32) -> vec4u {
    let control = load_control_record();
    let verdict = load_verdict_record();
    if !source_changed(control) || verdict.message != 0u || index >= verdict.ops {
        return load_code(index);
    }
    if ops_in_cartridge(control) > 0u {
        let cartridge = load_cartridge_record();
        return cartridge_quad(cartridge, folded_start(cartridge) + index * 4u);
    }
    return pack_op(fold_token(outline_find(FIND_TOKEN, 0u, index)));
}

// A cell takes `8 << cell_size(control)` bits.
fn cell_size(control: Control) -> u32 {
    return min(unpack_dialect(control.settings).cell_size, 2u);
}

fn cell_bits(control: Control) -> u32 {
    return 8u << cell_size(control);
}

fn cell_at_end_of_input(control: Control, cell: u32) -> u32 {
    return lane(vec4u(cell, 0u, 0xFFFFFFFFu, cell), unpack_dialect(control.settings).end_of_input);
}

// Puts what is wrong with the source before whatever the machine has to say.
fn with_verdict(machine: Status) -> Status {
    let verdict = load_verdict_record();
    var status = machine;
    if verdict.message != 0u || current_control().editing != 0u {
        status.state = STATE_ERROR;
        status.message = verdict.message;
        status.detail = verdict.detail;
        status.position = verdict.position;
    }
    return status;
}
