// A game may start from a state in the ROM, which `start.rs` lays out. `image` is its first word, and `start` that of
// one core's part. Both are 0 if there is none.

fn start_of(image: u32, core: u32) -> u32 {
    let place = rom_word(image + CORES_IN_IMAGE + min(core, rom_word(image + 1u) - 1u));
    return (image + place) * u32(HAS_STARTS != 0u && image != 0u);
}

fn take_start(start: u32) {
    if HAS_STARTS != 0u && start != 0u {
        me.counter = rom_word(start + START_COUNTER);
        me.depth = rom_word(start + START_DEPTH);
        me.boxes = rom_word(start + START_BOXES);
        me.steps_low = rom_word(start + START_STEPS_LOW);
        me.steps_high = rom_word(start + START_STEPS_HIGH);
        me.rolled = rom_word(start + START_ROLLED);
        me.flag = rom_word(start + START_FLAG);
        me.combining = rom_word(start + START_COMBINING);
        me.chaining = rom_word(start + START_CHAINING);
        me.mode = rom_word(start + START_MODE);
        me.written_areas = rom_word(start + START_WRITTEN_AREAS);
        held = starting_register(start, 12u);
        me.asked_mode = rom_word(start + START_TERMINAL_MODE);
        me.terminal_mode = me.asked_mode;
        me.time_low = rom_word(start + START_TIME_LOW);
        me.time_high = rom_word(start + START_TIME_HIGH);
        me.idle_low = rom_word(start + START_IDLE_LOW);
        me.idle_high = rom_word(start + START_IDLE_HIGH);
        if thread.core == 0u {
            let quad = thread.quad - OUTBOX_AT;
            own_outbox = rom_quad(start + PROMPT_IN_START + 4u * (quad % PROMPT_QUADS)) * u32(quad < PROMPT_QUADS);
            me.bytes_written = rom_word(start + START_PROMPT_BYTES);
        }
    }
}

fn starting_pair(start: u32, field: u32) -> vec2u {
    return vec2u(rom_word(start + field), rom_word(start + field + 1u)) * u32(HAS_STARTS != 0u && start != 0u);
}

fn starting_register(start: u32, number: u32) -> vec4u {
    return rom_quad(start + REGISTERS_IN_START + 4u * number) * u32(HAS_STARTS != 0u && start != 0u);
}

fn count_bits(word: u32) -> u32 {
    let pairs = word - ((word >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return (((nibbles + (nibbles >> 4u)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24u;
}

fn sparse_line(first: u32, line: u32) -> vec4u {
    let mask = rom_word(first + line / 32u * 2u + 1u);
    let before = count_bits(mask & ((1u << (line % 32u)) - 1u));
    return rom_quad(first + rom_word(first + line / 32u * 2u) + 4u * before) * ((mask >> (line % 32u)) & 1u);
}

fn starting_line(start: u32, line: u32) -> vec4u {
    if HAS_STARTS == 0u || start == 0u {
        return vec4u();
    }
    return sparse_line(start + LINES_IN_START, line);
}

fn starting_shared_line(image: u32, line: u32) -> vec4u {
    if HAS_STARTS == 0u || image == 0u || line >= 2u * SHARED_CELLS {
        return vec4u();
    }
    return sparse_line(image + rom_word(image), line);
}
