// Decides what the computer does: takes a program, a key or a burst of text each frame, and grants the machine its steps.
//
// `action` lasts one frame. What carries it out stands beside this pass or follows it in the same buffer, so nothing can
// miss or repeat it.

const ACTION_NONE = 0u;
const ACTION_TYPE = 1u;
const ACTION_END_INPUT = 2u;
// These and later ones change the source.
const ACTION_LOAD = 3u;
const ACTION_CLEAR = 4u;
const ACTION_INSERT = 5u;
const ACTION_DELETE = 6u;

const SPEED_FULL = 0u;
const SPEEDS = 4u;

fn current_control() -> Control {
    var control = load_control_record();
    if control.magic != MAGIC {
        control = Control();
        control.session = MAGIC;
    }
    return control;
}

fn source_changed(control: Control) -> bool {
    return control.action >= ACTION_LOAD;
}

fn steps_a_second(speed: u32) -> u32 {
    return lane(vec4u(0u, 2u, 30u, 3000u), speed);
}

fn restart(c: ptr<function, Control>) {
    c.session++;
    c.granted = 0u;
    c.busy_at = now_milliseconds();
    c.started_at = now_milliseconds();
    c.editing = 0u;
}

fn start_program(c: ptr<function, Control>) {
    c.action = ACTION_LOAD;
    c.loaded = 1u;
    c.running = 1u;
    restart(c);
}

fn link_key(number: u32) -> u32 {
    return link_byte(LINK_KEYS, number % LINK_RING_BYTES);
}

// A byte of this frame's burst, or else of its key.
fn typed_byte(control: Control, order: u32) -> u32 {
    let in_burst = link_key(control.keys_taken - control.burst + order);
    return select(byte_of(vec4u(control.argument), order), in_burst, control.burst != 0u);
}

// How many of the link's next keys are characters that can go in together. For a program they end with a line, if they
// hold the end of one.
fn burst_length(control: Control, room: u32, mode: u32) -> u32 {
    let most = min(link_word(LINK_KEYS_SENT) - control.keys_taken, room);
    var count = 0u;
    var in_lines = 0u;
    while count < most {
        let key = link_key(control.keys_taken + count);
        if !is_character(key) || (key == NEWLINE && (mode & TERMINAL_RAW_ENTER) != 0u) {
            break;
        }
        count++;
        in_lines = select(in_lines, count, key == NEWLINE && control.editing == 0u);
    }
    return select(count, in_lines, in_lines != 0u);
}

// The host's next key, the last of a burst, or 0. Input waits for room only if the host reads back, since another
// could not know to take it out of the way of a RESET.
fn take_from_link(c: ptr<function, Control>, status: Status) -> u32 {
    var room = input_room(*c, status);
    if room == 0u && !is_command(link_key(c.keys_taken)) && link_word(LINK_CONNECTED) != 0u {
        return 0u;
    }
    // A full editor refuses a whole burst at once.
    if c.editing != 0u && c.source_bytes < SOURCE_BYTES {
        room = SOURCE_BYTES - c.source_bytes;
    }
    let count = burst_length(*c, room, status.terminal_mode);
    c.burst = select(0u, count, count > 1u);
    c.keys_taken += max(count, 1u);
    return link_key(c.keys_taken - 1u);
}

// The next key from the touch panel, the pads or the host's keyboard, or 0.
fn take_key(c: ptr<function, Control>, status: Status) -> u32 {
    var key = 0u;
    if c.touches_taken != current_touch().presses {
        key = byte_of(load_touch(TOUCH_RECORD_QUADS), c.touches_taken);
        c.touches_taken++;
    } else if c.pads_taken != pad_presses() {
        key = pad_key(c.pads_taken);
        c.pads_taken++;
    } else if link_word(LINK_KEYS_SENT) - c.keys_taken > LINK_RING_BYTES {
        // One side has started counting again, and what the ring holds is old.
        c.keys_taken = link_word(LINK_KEYS_SENT);
    } else if c.keys_taken != link_word(LINK_KEYS_SENT) {
        key = take_from_link(c, status);
    }
    return key;
}

fn press_key(c: ptr<function, Control>, key: u32, status: Status) {
    let was_editing = c.editing != 0u;
    let is_over = was_editing || status.state == STATE_HALTED || status.state == STATE_ERROR;
    c.message = 0u;
    if key == KEY_RESET {
        c.running |= u32(was_editing);
        restart(c);
    } else if key == KEY_RUN {
        c.running = u32(is_over || c.running == 0u);
        if is_over {
            restart(c);
        }
    } else if key == KEY_STEP {
        if is_over {
            restart(c);
        }
        c.running = 0u;
        c.granted++;
    } else if key == KEY_SPEED {
        c.speed = (c.speed + 1u) % SPEEDS;
    } else if key == KEY_NEXT {
        c.nexts++;
    } else if key == KEY_RELOAD {
        c.reloads++;
    } else if !editor_takes_key(c, key) {
        type_key(c, key, status.terminal_mode);
    }
}

fn type_key(c: ptr<function, Control>, key: u32, mode: u32) {
    var bytes = select(0u, key, is_character(key) || key == KEY_BACKSPACE);
    if (mode & TERMINAL_KEYS) != 0u {
        bytes = terminal_bytes(key, bytes, mode);
    }
    if key == KEY_END_OF_INPUT {
        c.action = ACTION_END_INPUT;
    } else if bytes != 0u {
        c.action = ACTION_TYPE;
        c.argument = bytes;
    }
}

// What a terminal sends for a key, with the first byte lowest.
fn terminal_bytes(key: u32, usual: u32, mode: u32) -> u32 {
    let sequence = ESCAPE | (0x5Bu << 8u); // [
    let arrow = lane(vec4u(0x44u, 0x43u, 0x41u, 0x42u), key - KEY_LEFT); // D, C, A, B
    var bytes = select(usual, sequence | (arrow << 16u), key - KEY_LEFT <= KEY_DOWN - KEY_LEFT);
    bytes = select(bytes, sequence | (0x7E33u << 16u), key == KEY_DELETE); // 3~
    bytes = select(bytes, ESCAPE, key == KEY_ESCAPE);
    bytes = select(bytes, 127u, key == KEY_BACKSPACE);
    return select(bytes, 13u, key == NEWLINE && (mode & TERMINAL_RAW_ENTER) != 0u);
}

fn is_character(key: u32) -> bool {
    return (key >= 32u && key != KEY_DELETE) || key == NEWLINE || key == 9u;
}

// Whether a key never takes room in the input.
fn is_command(key: u32) -> bool {
    return key - KEY_SHIFT <= KEY_NEW - KEY_SHIFT || key == KEY_NEXT || key == KEY_RELOAD || key == KEY_END_OF_INPUT;
}

fn grant_steps(c: ptr<function, Control>, status: Status) {
    let waited = min(now_milliseconds() - c.granted_at, 1000u);
    let due = waited * steps_a_second(c.speed) / 1000u;
    if c.running != 0u && due > 0u && status.session == c.session && status.spent == c.granted {
        c.granted += min(due, STEPS_A_FRAME);
        // The time that did not make up a whole step counts towards the next.
        c.granted_at = now_milliseconds() - waited + due * 1000u / max(steps_a_second(c.speed), 1u);
    }
}

// Starts a finished program again once its last output has been on the screen for a while.
fn loop_program(c: ptr<function, Control>, status: Status) {
    let ended = status.session == c.session && (status.state == STATE_HALTED || status.state == STATE_ERROR);
    let shown = HAS_CONSOLE == 0u || terminal_taken(c.session) == status.bytes_written;
    if !ended || !shown || c.running == 0u || c.message != 0u {
        c.busy_at = now_milliseconds();
    } else if now_milliseconds() - c.busy_at >= RESTART_MILLISECONDS {
        restart(c);
    }
}

fn next_control() -> Control {
    let status = current_status();
    var c = current_control();
    c.action = ACTION_NONE;
    c.burst = 0u;
    if c.magic != MAGIC {
        c.magic = MAGIC;
        c.touches_taken = current_touch().presses;
        c.pads_taken = pad_presses();
        restart(&c);
        boot_editor(&c);
    }
    c.last_frame_at = select(c.frame_at, c.last_frame_at, c.frame_at == now_milliseconds());
    c.frame_at = now_milliseconds();
    watch_program(&c);
    if c.action == ACTION_NONE {
        let key = take_key(&c, status);
        if key != 0u {
            press_key(&c, key, status);
        }
    }
    if RESTART_MILLISECONDS != NOWHERE {
        loop_program(&c, status);
    }
    grant_steps(&c, status);
    return c;
}

fn run_control(index: u32) -> vec4u {
    return pack_control(next_control(), index);
}
